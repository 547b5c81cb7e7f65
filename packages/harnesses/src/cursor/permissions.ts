import { domainOf, serverOf, shellWords, type PermissionRule } from "../canon/rules.js";
import type { PermissionSpec } from "../model/target.js";

function spell(rule: PermissionRule): string[] {
  const { tool, pattern = "" } = rule;
  const [shell, mcp, domain] = [shellWords(rule), serverOf(rule), domainOf(rule)];
  const [program, ...args] = shell?.words ?? [];
  if (shell?.isPrefix) return [args.length > 0 ? `Shell(${program}:${args.join(" ")}*)` : `Shell(${program})`];
  if (mcp) return [`Mcp(${mcp.server}:${mcp.tool ?? "*"})`];
  if (domain) return [`WebFetch(${domain})`];
  if ((tool !== "Read" && tool !== "Edit") || /^(?:~|\/\/|$)/.test(pattern)) return [];
  const glob = /^(?:\.\/)?[^/]+$/.test(pattern) ? `**/${pattern.replace("./", "")}` : pattern.replace(/^\.?\//, "");
  return [...(tool === "Read" ? [`Read(${glob})`] : []), `Write(${glob})`];
}

/** It cannot ask, so an ask is a deny. */
export const CURSOR_PERMISSIONS: PermissionSpec = {
  settings: [".cursor/cli.json"],
  base: { permissions: { allow: [], deny: [] } },
  express(rule) {
    const values = rule.decision === "allow" ? [] : spell(rule);
    return values.length > 0
      ? { entries: values.map((value) => ({ type: "item", at: ["permissions", "deny"], value })) }
      : undefined;
  },
  whyNoAllow: "ws has not seen how much Cursor would grant",
  caveat: "Only Cursor's CLI reads these rules, and ws has not seen it enforce them.",
};
