import { KINDS, configJsonSchema, noteJsonSchema } from "@ws/overrides-render";
import { cliPage } from "./cli.js";
import { codeMeanings } from "./codes.js";
import { frontmatterPage } from "./frontmatter.js";
import { harnessesPage } from "./harnesses.js";
import { pluginScript, runnerScript } from "./scripts.js";

const SCHEMAS = "packages/overrides-render/schemas";
const PLUGIN = "packages/harnesses/src/opencode/plugin";
const json = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;

/** Every generated file's text, by its path in the repository. */
export function generatedFiles(): Record<string, string> {
  return {
    [`${PLUGIN}/text.json`]: json(pluginScript()),
    "packages/hook-runner/src/text.json": json(runnerScript()),
    "packages/cli/src/output/codes.json": json(codeMeanings()),
    "docs/cli.md": cliPage(),
    "docs/frontmatter-reference.md": frontmatterPage(),
    "docs/harnesses.md": harnessesPage(),
    [`${SCHEMAS}/ws.schema.json`]: json(configJsonSchema()),
    ...Object.fromEntries(KINDS.map((kind) => [`${SCHEMAS}/${kind}.schema.json`, json(noteJsonSchema(kind))])),
  };
}
