import { CONFIG } from "../../packages/workspace/src/config/definition.js";
import type { Shape } from "../../packages/workspace/src/config/shapes.js";

function typeOf({ type }: Shape<unknown>, indent: string): string {
  if (typeof type === "string") return type;
  const inner = `${indent}  `;
  const members = Object.entries(type).map(
    ([key, setting]) =>
      `${inner}/** ${setting.about.replaceAll("*/", "*\\/")} */\n` +
      `${inner}${key}${setting.fallback ? "" : "?"}: ${typeOf(setting, inner)};\n`,
  );
  return `{\n${members.join("")}${indent}}`;
}

/** Written out rather than inferred, so that the published type is a plain interface with its comments. */
export function configType(): string {
  return `// Written by \`npm run docs\` from definition.ts. Edit that file.
import type { PluginConfig } from "./plugin-config.js";

/** \`ws.yaml\`, with defaults filled in. */
export interface Config ${typeOf(CONFIG, "")}
`;
}
