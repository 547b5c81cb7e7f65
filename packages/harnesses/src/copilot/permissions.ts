import type { Dialect } from "@ws/hook-runner";
import { domainOf } from "../canon/rules.js";
import type { PermissionSpec } from "../model/target.js";

const toolsAs = (tool: string, names: string): Record<string, string> =>
  Object.fromEntries(names.split(" ").map((name) => [name, tool]));

export const COPILOT_DIALECT: Dialect = {
  tools: {
    skill: "Skill",
    powershell: "Bash",
    web_fetch: "WebFetch",
    // The CLI gives a hook Claude Code's names for these, and its model these.
    bash: "Bash",
    view: "Read",
    create: "Write",
    edit: "Edit",
    grep: "Grep",
    glob: "Glob",
    task: "Agent",
    // VS Code's names.
    ...toolsAs("Bash", "run_in_terminal send_to_terminal create_and_run_task"),
    ...toolsAs(
      "Read",
      "read_file view_image read_notebook_cell_output copilot_getNotebookSummary run_notebook_cell vscode_listCodeUsages",
    ),
    ...toolsAs("Write", "create_file create_directory"),
    ...toolsAs(
      "Edit",
      "replace_string_in_file multi_replace_string_in_file insert_edit_into_file edit_notebook_file vscode_renameSymbol",
    ),
    ...toolsAs("Glob", "file_search list_dir"),
    grep_search: "Grep",
    fetch_webpage: "WebFetch",
    runSubagent: "Agent",
    manage_todo_list: "TodoWrite",
  },
  harmless:
    `read_bash stop_bash list_bash fetch_copilot_cli_documentation sql session_store_sql read_agent list_agents write_agent
create_new_jupyter_notebook create_new_workspace setup_tools_createNewWorkspace get_errors get_vscode_api github_repo
github_text_search install_extension memory resolve_memory_file_uri run_vscode_command vscode_askQuestions testFailure
vscode_searchExtensions_internal get_task_output get_terminal_output kill_terminal terminal_last_command terminal_selection`.split(
      /\s+/,
    ),
  hasEditor: true,
  fields: {
    path: "file_path",
    filePath: "file_path",
    dirPath: "file_path",
    oldString: "old_string",
    newString: "new_string",
    query: "pattern",
    includePattern: "glob",
    includeIgnoredFiles: "takes_ignored",
    paths: "path",
    file_text: "content",
    old_str: "old_string",
    new_str: "new_string",
  },
  patchTool: "Edit",
  mcp: { joint: "-", listedIn: [".mcp.json", ".github/mcp.json", ".vscode/mcp.json"] },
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
