import type { GrantsPlugin } from "../model/target.js";
import texts from "./plugin/grants-text.json";

// OpenCode joins its defaults, the person's rules and the agent's, and the last match decides. So any "allow" in an
// agent's file would overrule the person. The file therefore denies all, and names its tools under a key of ws's.

/** The text of `plugin/grants.js`, which a project's plugin and a packed one both hold. */
export const GRANTS_SOURCE: string = texts.grants;

/** Of two plugins with one file name OpenCode may load only one, so that in the home folder has another. */
export function grantsPluginAt(path: string): GrantsPlugin {
  return { key: "ws-grants", path, text: texts.plugin };
}
