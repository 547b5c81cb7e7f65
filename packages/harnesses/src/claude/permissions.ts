import { getAt } from "@ws/repo";
import { DECISIONS, parseRule } from "../canon/rules.js";
import { stringsIn } from "../model/references.js";
import type { PermissionSpec } from "../model/target.js";

const SETTINGS = ".claude/settings.json";

export const CLAUDE_PERMISSIONS: PermissionSpec = {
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
