import type { Dialect } from "@ws/hook-runner";
import { getAt, isMap } from "@ws/repo";
import { domainOf, parseRule, serverOf, shellWords, type PermissionRule } from "../canon/rules.js";
import type { PermissionSpec } from "../model/target.js";

export const OPENCODE_DIALECT: Dialect = {
  tools: {
    bash: "Bash",
    read: "Read",
    edit: "Edit",
    apply_patch: "Edit",
    write: "Write",
    glob: "Glob",
    grep: "Grep",
    webfetch: "WebFetch",
    websearch: "WebSearch",
    task: "Agent",
    skill: "Skill",
    todowrite: "TodoWrite",
  },
  fields: {
    filePath: "file_path",
    oldString: "old_string",
    newString: "new_string",
    replaceAll: "replace_all",
    workdir: "cwd",
    include: "glob",
  },
  mcp: { joint: "_" },
};

/** Its `*` crosses slashes, so only the globs that mean the same with that are written. */
function pathPatterns(glob: string): string[] {
  const name = /^(?:\.\/|\*\*\/)?([\w.-]+)$/.exec(glob)?.[1];
  const folder = /^\.?\/?(\w[\w./-]*|\.\w[\w./-]*)\/\*\*$/.exec(glob)?.[1];
  if (name !== undefined) return [name, `*/${name}`];
  return folder === undefined ? [] : [`${folder}/*`];
}

/** A key that ends in `*` comes after a person's own rules for that tool, and does not replace them. */
function placesOfRule(rule: PermissionRule): string[][] {
  const { tool, pattern = "" } = rule;
  const [shell, mcp, domain] = [shellWords(rule), serverOf(rule), domainOf(rule)];
  if (shell) return [["bash*", shell.words.join(" ") + (shell.isPrefix ? " *" : "")]];
  if (mcp?.tool) return [[`${mcp.server}_${mcp.tool}`]];
  if (domain) return [["webfetch*", `*://${domain}/*`]];
  return tool === "Read" || tool === "Edit"
    ? pathPatterns(pattern).map((path) => [`${tool.toLowerCase()}*`, path])
    : [];
}

export function opencodePermissions(configs: string[]): PermissionSpec {
  return {
    settings: configs,
    // A project's ask would overrule a person's deny, as its allow would.
    express(rule) {
      const places = rule.decision === "deny" ? placesOfRule(rule) : [];
      return places.length > 0
        ? { entries: places.map((at) => ({ type: "key", at: ["permission", ...at], value: "deny" })) }
        : undefined;
    },
    read: {
      paths: configs,
      // The last match wins, so a rule is exact only where no allow follows it.
      rules(_text, data) {
        const bash = getAt(data, ["permission", "bash"]);
        const entries = Object.entries(isMap(bash) ? bash : {});
        return entries.slice(entries.findLastIndex(([, action]) => action !== "deny") + 1).flatMap(([pattern]) => {
          const rule = parseRule("deny", `Bash(${pattern})`);
          return rule && shellWords(rule) ? { rule } : [];
        });
      },
    },
    whyNoAllow: "in OpenCode it would overrule a person's own deny",
  };
}
