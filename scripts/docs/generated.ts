import { KINDS, noteJsonSchema } from "@ws/overrides-render";
import { configJsonSchema } from "@ws/publish";
import { CLINE_DIALECT } from "../../packages/harnesses/src/cline/dialect.js";
import { OPENCODE_DIALECT } from "../../packages/harnesses/src/opencode/permissions.js";
import { PI_DIALECT } from "../../packages/harnesses/src/pi/dialect.js";
import { cliPage } from "./cli.js";
import { diagnosticsPage } from "./codes.js";
import { frontmatterPage } from "./frontmatter.js";
import { harnessesPage } from "./harnesses.js";
import { grantsScripts, pluginScript, runnerScript } from "./scripts.js";

const SCHEMAS = "packages/overrides-render/schemas";
const pluginOf = (harness: string): string => `packages/harnesses/src/${harness}/plugin/text.json`;
const CORE = ["model/plugin-core.js"];
const json = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;

/** Every generated file's text, by its path in the repository. */
export function generatedFiles(): Record<string, string> {
  return {
    [pluginOf("opencode")]: json(pluginScript("opencode", OPENCODE_DIALECT)),
    "packages/harnesses/src/opencode/plugin/grants-text.json": json(grantsScripts()),
    [pluginOf("pi")]: json(pluginScript("pi", PI_DIALECT, CORE)),
    [pluginOf("cline")]: json(pluginScript("cline", CLINE_DIALECT, CORE)),
    "packages/hook-runner/src/text.json": json(runnerScript()),

    "docs/cli.md": cliPage(),
    "docs/diagnostics.md": diagnosticsPage(),
    "docs/frontmatter-reference.md": frontmatterPage(),
    "docs/harnesses.md": harnessesPage(),
    [`${SCHEMAS}/ws.schema.json`]: json(configJsonSchema()),
    ...Object.fromEntries(KINDS.map((kind) => [`${SCHEMAS}/${kind}.schema.json`, json(noteJsonSchema(kind))])),
  };
}
