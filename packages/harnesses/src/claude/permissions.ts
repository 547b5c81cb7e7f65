import { getAt, own } from "@ws/repo";
import { DECISIONS, parseRule } from "../canon/rules.js";
import { stringsIn } from "../model/references.js";
import type { PermissionSpec } from "../model/target.js";

const SETTINGS = ".claude/settings.json";

/** The tools whose paths it never tests, with the one whose rules cover them. */
const COVERED_BY: Record<string, string> = { Write: "Edit", MultiEdit: "Edit", NotebookEdit: "Edit", Glob: "Read" };
const SYSTEM_FOLDER = /^\/(home|Users|root|etc|tmp|var|usr|opt)\//;

const findIdle: PermissionSpec["findIdle"] = ({ text }, all, has) => {
  const [, tool = "", pattern = ""] = /^(\w+)\((.+)\)$/s.exec(text) ?? [];
  const plain = (rule: string): string => rule.replace("(./", "(");
  const isThere = (...rules: string[]): boolean => all.some((other) => rules.map(plain).includes(plain(other.text)));
  const covering = own(COVERED_BY, tool);
  if (covering && !isThere(covering, `${covering}(${pattern})`, `Read(${pattern})`))
    return {
      why: `Claude Code tests paths only in ${covering} rules, which cover this tool too`,
      instead: `${covering}(${pattern})`,
    };
  const [, folder] = (/^(?:Read|Edit)$/.test(tool) && SYSTEM_FOLDER.exec(pattern)) || [];
  return folder && !has(folder) && !isThere(`${tool}(/${pattern})`)
    ? { why: "a path with one slash counts from the project's top", instead: `${tool}(/${pattern})` }
    : undefined;
};

export const CLAUDE_PERMISSIONS: PermissionSpec = {
  findIdle,
  settings: [SETTINGS],
  express: ({ decision, text }) => ({
    entries: [{ type: "item", at: ["permissions", decision], value: text }],
    isComplete: true,
  }),
  read: {
    paths: [SETTINGS],
    rules: (_text, data) =>
      DECISIONS.flatMap((decision) => {
        const at = ["permissions", decision];
        return stringsIn(getAt(data, at)).map((text) => ({
          rule: parseRule(decision, text) ?? { decision, text, tool: text },
          at,
        }));
      }),
  },
};
