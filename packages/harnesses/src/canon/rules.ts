// Permission rules are written as in Claude Code.

export const DECISIONS = ["deny", "ask", "allow"] as const;
export type Decision = (typeof DECISIONS)[number];

export interface PermissionRule {
  decision: Decision;
  /** As written, such as `Bash(git push *)`. */
  text: string;
  tool: string;
  /** What stands in the parentheses. */
  pattern?: string;
}

export function parseRule(decision: Decision, text: string): PermissionRule | undefined {
  const [, tool, pattern] = /^([\w*.-]+)(?:\((.+)\))?$/.exec(text) ?? [];
  return tool === undefined ? undefined : { decision, text, tool, pattern };
}

/** The words of a shell rule that has no wildcard but at its end. `isPrefix`: more may follow. */
export function shellWords({ tool, pattern = "" }: PermissionRule): { words: string[]; isPrefix: boolean } | undefined {
  const fixed = pattern.replace(/[ :]\*$/, "").trim();
  return tool === "Bash" && /^[\w ./:@,+=-]+$/.test(fixed)
    ? { words: fixed.split(/ +/), isPrefix: /\*$/.test(pattern) }
    : undefined;
}

/** The server of an MCP rule, and its tool unless it covers all. */
export function serverOf({ tool }: PermissionRule): { server: string; tool?: string } | undefined {
  const [, server, name] = /^mcp__([\w.-]+?)(?:__(?:\*|([\w.-]+)))?$/.exec(tool) ?? [];
  return server === undefined ? undefined : { server, tool: name };
}

export function domainOf({ tool, pattern }: PermissionRule): string | undefined {
  return tool === "WebFetch" ? /^domain:([\w.*-]+)$/.exec(pattern ?? "")?.[1] : undefined;
}
