// Notes name tools and events as Claude Code does.

/** The canonical tool names. */
export const CLAUDE_TOOLS: readonly string[] =
  `Agent AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode
  EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents Monitor NotebookEdit Read ReportFindings ScheduleWakeup
  SendMessage Skill TaskCreate TaskGet TaskList TaskStop TaskUpdate TeamCreate TeamDelete TodoWrite ToolSearch WebFetch
  WebSearch Workflow Write`.split(/\s+/);

/** Former names, and the tool that each stands for now. */
export const CLAUDE_TOOL_ALIASES: Readonly<Record<string, string>> = { Task: "Agent" };

/** The events whose matcher tests a tool's name. */
export const TOOL_EVENTS: readonly string[] = [
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "PermissionRequest",
  "PermissionDenied",
];

/** The events on which a hook can stop what is about to happen. */
export const GUARD_EVENTS: readonly string[] = ["PreToolUse", "PermissionRequest", "UserPromptSubmit"];

/** The tools that Claude Code uses without a question. */
export const UNASKED_TOOLS = ["Read", "Grep", "Glob", "TodoWrite"];
/** Those that change nothing. */
export const PLANNING_TOOLS = [...UNASKED_TOOLS, "WebFetch", "WebSearch"];

export const WRITE_TOOLS = ["Edit", "Write", "NotebookEdit"];

export const CLAUDE_EVENTS = `SessionStart SessionEnd UserPromptSubmit PreToolUse PermissionRequest PostToolUse
  PreCompact PostCompact SubagentStart SubagentStop Stop Interrupt PostToolUseFailure
  PostToolBatch Notification UserPromptExpansion StopFailure PreModelSwitch
  PostModelSwitch PermissionDenied Setup TeammateIdle TaskCreated TaskCompleted
  Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove
  InstructionsLoaded CwdChanged FileChanged DirectoryAdded MessageDisplay
  PreSkillShellCommand`;
