import { isMap, mapValues, own, type Fields } from "@ws/repo";
import { DECISIONS } from "../canon/rules.js";
import type { OwnRule, Policy } from "../model/policy.js";
import { OPENCODE_CONFIGS } from "./formats.js";
import { OPENCODE_DIALECT } from "./permissions.js";
import { OPENCODE_SETTINGS } from "./settings.js";

const entriesOf = (value: unknown): [string, unknown][] => Object.entries(isMap(value) ? value : { "*": value });

/** ws closes a key with `*`, so that it comes after a person's own. */
const toolOf = (key: string): string => own(OPENCODE_DIALECT.tools, key.replace(/(?<=.)\*$/, "")) ?? key;

function rulesIn(path: string, { tools, permission }: Fields): OwnRule[] {
  const switches = mapValues(isMap(tools) ? tools : {}, (isOn) => (isOn ? "allow" : "deny"));
  return [...Object.entries(switches), ...entriesOf(permission)].flatMap(([key, rules]) =>
    entriesOf(rules).flatMap(([pattern, action]) => {
      const decision = DECISIONS.find((one) => one === action);
      const written = pattern === "*" ? key : `${key}(${pattern})`;
      return decision
        ? {
            decision,
            written,
            tool: toolOf(key).replace("Write", "Edit"),
            pattern: pattern === "*" ? undefined : pattern,
            path,
          }
        : [];
    }),
  );
}

export const OPENCODE_POLICY: Policy = {
  rules: ({ isUsers, files, settings }) =>
    ((isUsers ? OPENCODE_SETTINGS[0]?.userPaths : OPENCODE_CONFIGS) ?? [])
      .flatMap(files)
      .flatMap((path) => rulesIn(path, settings(path))),
  winner: "last",
  shell: "written",
  allowsRedirects: true,
  ruleKeys: /^(?:permission|tools|instructions)\b/,
  loosening:
    /^(?:plugin\b|share=auto|(?:agent|mode)\..*\.(?:permission.*=allow|tools\..*=true)$|(?:formatter|lsp)\..*\.command|provider\..*baseURL|skills\.urls|shell=)/,
  tightening: /^(?:share=disabled|(?:agent|mode)\..*\.(?:permission.*=(?:deny|ask)|tools\..*=false)$)/,
};
