import { CLAUDE_TOOLS, CLAUDE_TOOL_ALIASES, type NoteFields } from "@ws/harnesses";
import { allTargets } from "@ws/harnesses/targets";
import { didYouMean, finding, own, unique } from "@ws/repo";
import { defineField, keyOf, type FieldCheck } from "../../note/fields.js";
import { splitTools } from "../../render/tool-names.js";
import { ALLOW_WIDENING, DOCUMENT_FIELDS, LINKS_FROM, NOTE_FIELDS } from "../common-fields.js";

export const AGENT_FIELDS = [
  ...NOTE_FIELDS,
  LINKS_FROM,
  ...DOCUMENT_FIELDS,
  defineField("tools", "list", "The only tools it may use, in Claude Code's names. An empty list means none.", {
    limit: true,
    mistakenFor: ["tools", "allowed-tools", "allowedTools", "permission", "permissions"],
  }),
  defineField("deny-tools", "list", "Tools it may not use, in Claude Code's names.", {
    limit: true,
    mistakenFor: ["deny-tools", "disallowedTools", "disallowed-tools"],
  }),
  ALLOW_WIDENING,
];

function settleTools({ fields, stem, targets, report }: FieldCheck, field: "tools" | "deny-tools"): NoteFields {
  const known = [...CLAUDE_TOOLS, ...Object.keys(CLAUDE_TOOL_ALIASES)];
  const settle = (tool: string): string => {
    const [name = ""] = tool.split("(");
    const spelling = known.find((candidate) => candidate.toLowerCase() === name.toLowerCase());
    if (spelling) return spelling + tool.slice(name.length);
    if (tool === "*" || tool.startsWith("mcp__")) return tool;
    const [translation] = allTargets(targets).flatMap(
      (target) => own({ ...target.tools?.grants, ...target.tools?.aliases }, name) ?? [],
    );
    const hint = translation ? ` Did you mean "${translation}"?` : didYouMean(name, known);
    // A misspelt denial would deny nothing.
    const severity = field === "deny-tools" && hint && name !== "MultiEdit" ? "error" : "warning";
    report(finding("unknown-tool", { name, hint }, { severity }), [keyOf(field, stem)]);
    return tool;
  };
  return fields[field] ? { [field]: unique(splitTools(fields[field]).map(settle)) } : {};
}

export function settleAgent(check: FieldCheck): NoteFields {
  return { ...check.fields, ...settleTools(check, "tools"), ...settleTools(check, "deny-tools") };
}
