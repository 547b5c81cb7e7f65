import type { Dialect } from "@ws/hook-runner";
import { orNothing, parseJsonc } from "@ws/repo";
import { parseRule, shellWords } from "../canon/rules.js";
import { stringsIn } from "../model/references.js";
import type { PermissionSpec } from "../model/target.js";

export const CODEX_DIALECT: Dialect = {
  tools: { spawn_agent: "Agent", collaborationspawn_agent: "Agent", view_image: "Read" },
  fields: { path: "file_path" },
  // What `exec` runs reaches a hook as calls of its own.
  harmless:
    `exec wait sleep request_user_input_async send_message_to_user_async list_agent_models followup_task interrupt_agent
list_agents send_message wait_agent`.split(/\s+/),
  update: { key: "updatedInput", beside: { permissionDecision: "allow" } },
};

const PREFIX_RULE = /^prefix_rule\(\s*pattern\s*=\s*(\[[^[\]]*\]),\s*decision\s*=\s*"(forbidden|prompt)"/gm;

/** Its profiles for files would overrule a person's sandbox mode, so those are left to the hook. */
export const CODEX_PERMISSIONS: PermissionSpec = {
  file: ".codex/rules/ws-{name}.rules",
  express(rule) {
    const { words = [], isPrefix } = shellWords(rule) ?? {};
    if (!isPrefix || rule.decision === "allow") return undefined;
    const [pattern, decision] = [
      words.map((word) => JSON.stringify(word)).join(", "),
      rule.decision === "deny" ? "forbidden" : "prompt",
    ];
    return {
      lines: `prefix_rule(pattern=[${pattern}], decision="${decision}", justification=${JSON.stringify(`This project's rule ${rule.text}`)})\n`,
    };
  },
  read: {
    paths: [".codex/rules/{name}.rules"],
    rules: (text) =>
      Array.from(text.matchAll(PREFIX_RULE)).flatMap(([, list = "", decision]) => {
        const words = stringsIn(orNothing(() => parseJsonc(list)));
        const rule = parseRule(decision === "prompt" ? "ask" : "deny", `Bash(${words.join(" ")} *)`);
        return rule && shellWords(rule)?.words.length === words.length ? { rule } : [];
      }),
  },
  whyNoAllow: "Codex would run the command outside its sandbox",
  lacks: ["WebFetch"],
  caveat: "Codex runs the hook that enforces these rules only once each person has approved it with /hooks.",
};
