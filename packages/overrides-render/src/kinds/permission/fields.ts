import {
  CLAUDE_TOOLS,
  DECISIONS,
  domainOf,
  parseRule,
  type Decision,
  type NoteFields,
  type PermissionRule,
} from "@ws/harnesses";
import { didYouMean, finding, show, unique } from "@ws/repo";
import { defineField, keyOf, type FieldCheck, type FieldDefinition } from "../../note/fields.js";
import { NOTE_FIELDS } from "../common-fields.js";

const ruleList = (name: Decision, description: string, mistakenFor: string[]): FieldDefinition =>
  defineField(name, "list", `${description} Each is in Claude Code's syntax.`, {
    limit: name !== "allow",
    mistakenFor,
  });

export const PERMISSION_FIELDS = [
  ...NOTE_FIELDS,
  ruleList("deny", "What agents must not do.", ["deny", "permissions", "permission"]),
  ruleList("ask", "What agents may do only once a person has said yes.", ["ask"]),
  ruleList("allow", "What agents may do without a question.", ["allow"]),
];

const TAKES_PATTERN = ["Bash", "Read", "Edit", "WebFetch", "Agent", "Task", "Skill", "PowerShell", "Monitor"];

/** Why Claude Code would not act on a rule as it is written, if it would not. */
export function findFault(text: string): string | undefined {
  const rule = parseRule("deny", text);
  if (!rule) return 'it must be a tool, or a tool with a pattern in parentheses, such as "Bash(git push *)"';
  const { tool, pattern } = rule;
  if (tool.startsWith("mcp__"))
    return pattern === undefined && tool !== "mcp__"
      ? undefined
      : 'an MCP rule is "mcp__server" or "mcp__server__tool", with no parentheses';
  const known = [...CLAUDE_TOOLS, ...TAKES_PATTERN];
  if (!known.includes(tool))
    return `"${tool}" is not one of Claude Code's tools${didYouMean(tool, known).replace(" Did", ". Did").replace(/\?$/, "")}`;
  if (pattern === undefined) return undefined;
  if (pattern.trim() === "") return "its parentheses are empty";
  if (!TAKES_PATTERN.includes(tool))
    return `${tool} takes no pattern. For a path, use ${/Write|Edit/.test(tool) ? "Edit" : "Read"}(${pattern})`;
  if (tool === "WebFetch" && !domainOf(rule)) return 'it must name a site, as in "WebFetch(domain:example.com)"';
  return tool === "Bash" && /:\*./.test(pattern) ? '":*" can only end a pattern. Write "*" inside one' : undefined;
}

export function rulesOf(fields: NoteFields): PermissionRule[] {
  return DECISIONS.flatMap((decision) =>
    unique(fields[decision] ?? []).flatMap((text) => parseRule(decision, text) ?? []),
  );
}

export function checkRules({ fields, stem, report }: FieldCheck): NoteFields {
  if (DECISIONS.every((decision) => fields[decision] === undefined))
    report(
      finding("missing-field.rules", {
        denyKey: keyOf("deny", stem),
        askKey: keyOf("ask", stem),
        allowKey: keyOf("allow", stem),
      }),
      [],
    );
  for (const decision of DECISIONS)
    for (const [index, text] of (fields[decision] ?? []).entries()) {
      const fault = findFault(text);
      if (fault) report(finding("malformed-rule", { text: show(text), fault }), [keyOf(decision, stem), String(index)]);
    }
  return fields;
}
