import { CLAUDE_TOOLS } from "@ws/harnesses";
import { OPENCODE_DIALECT } from "../../packages/harnesses/src/opencode/permissions.js";
import type { Launcher } from "../harnesses/types.js";

/** The tools on offer that the guard neither knows by Claude Code's name nor holds to be harmless. A server's are left out. */
export function unclassedTools({ target }: Launcher, offered: readonly string[]): string[] {
  const { tools = {}, harmless = [] } =
    (target.id === "opencode" ? OPENCODE_DIALECT : target.kinds.hook?.runner?.dialect) ?? {};
  const classed = [...Object.keys(tools), ...harmless, ...CLAUDE_TOOLS, "apply_patch"];
  return offered.filter((name) => !classed.includes(name) && !name.endsWith("reveal"));
}
