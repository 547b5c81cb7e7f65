import type { Dialect } from "@ws/hook-runner";
import { domainOf } from "../canon/rules.js";
import type { PermissionSpec } from "../model/target.js";

export const COPILOT_DIALECT: Dialect = {
  tools: {
    skill: "Skill",
    powershell: "Bash",
    web_fetch: "WebFetch",
    // VS Code's names, from its documentation.
    run_in_terminal: "Bash",
    read_file: "Read",
    create_file: "Write",
    replace_string_in_file: "Edit",
    insert_edit_into_file: "Edit",
    fetch_webpage: "WebFetch",
  },
  fields: {
    path: "file_path",
    filePath: "file_path",
    paths: "path",
    file_text: "content",
    old_str: "old_string",
    new_str: "new_string",
  },
  patchTool: "Edit",
  mcp: { joint: "-", listedIn: [".mcp.json", ".github/mcp.json"] },
  hasContextOnTop: true,
  canAsk: true,
  update: { key: "updatedInput" },
};

export const COPILOT_PERMISSIONS: PermissionSpec = {
  settings: [".github/copilot/settings.json"],
  express(rule) {
    const domain = rule.decision === "deny" ? domainOf(rule) : undefined;
    const urls = domain === undefined ? [] : [`https://${domain}`, `http://${domain}`];
    return urls.length > 0
      ? { entries: urls.map((value) => ({ type: "item", at: ["deniedUrls"], value })) }
      : undefined;
  },
  whyNoAllow: "Copilot takes none from a project but through a hook, which would overrule a person's own questions",
};
