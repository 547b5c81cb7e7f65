import { isTableRoot } from "@ws/harnesses";
import { nameOf } from "@ws/repo";

/** With free arguments, each of these runs whatever it is given, reaches the network, or destroys. */
const OPEN_ENDED =
  /^(?:(?:ba|z|da|k|fi|pw)?sh|powershell|cmd|python[\d.]*|node|deno|bunx?|ruby|perl|php|lua|n?awk|sed|find|xargs|env|eval|exec|source|sudo|su|doas|ssh|scp|rsync|curl|wget|nc|docker|npx|pnpx|uvx|rm|dd|chmod|chown|mv|cp|tee|ws|timeout|time|nohup|watch|command)$/;

/** A program whose first argument decides what it does. These arguments leave that open again. */
const RUNS_ANYTHING = /^(?:run|exec|dlx|x|eval|config|-.*)$/;

function isNarrowCommand(pattern: string): boolean {
  const fixed = pattern.replace(/(?::\*| \*|\*)$/, "");
  const [program = "", ...args] = fixed.trim().split(/\s+/);
  if (program === "" || /[*;&|`$<>(){}\n=]/.test(fixed) || OPEN_ENDED.test(nameOf(program))) return false;
  if (fixed === pattern) return true;
  const isToolbox = /^(?:git|gh|npm|pnpm|yarn|uv|poetry|cargo|go|make|pip3?|kubectl|aws|gcloud)$/.test(nameOf(program));
  return !isToolbox || (args.length > 0 && !RUNS_ANYTHING.test(args.at(-1) ?? ""));
}

/** Whether an allow rule covers one plain command, one site, one tool of a server, or files in one of the project's folders. */
export function isNarrowRule(rule: string): boolean {
  const [, tool = "", pattern] = /^([\w-]+)(?:\(([^]*)\))?$/.exec(rule) ?? [];
  if (pattern === undefined) return /^mcp__[\w-]+__[\w-]+$/.test(tool) || tool === "WebSearch";
  if (tool === "Bash") return isNarrowCommand(pattern);
  if (tool === "WebFetch") return /^domain:[\w.-]+$/.test(pattern);
  if (tool === "Skill") return /^[\w:-]+$/.test(pattern);
  return (
    /^(?:Read|Edit|Write)$/.test(tool) &&
    /^(?:\.?\/)?\w[\w.-]*(?:\/[\w*][\w.*-]*)*$/.test(pattern) &&
    !isTableRoot(pattern.replace(/^\.?\//, ""))
  );
}
