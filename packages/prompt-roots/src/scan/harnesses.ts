/**
 * What each harness reads or runs from a repository. A pattern matches in any folder, since a harness can be started
 * in any, and in any letter case, since macOS and Windows would open it. A leading `/` ties it to the project's top.
 * Only `*`, a final `/**` and `{a,b}` (within one step) are special.
 */
export const HARNESS_ROOTS: Readonly<Record<string, readonly string[]>> = {
  claude: [
    "{CLAUDE,CLAUDE.local,AGENTS}.md",
    ".mcp.json",
    ".claude/{rules,skills,commands,agents,hooks,output-styles,workflows}/**",
    ".claude/{settings,settings.local,scheduled_tasks,launch}.json",
    ".claude/loop.md",
    ".claude-plugin/**",
  ],
  codex: [
    "{AGENTS,AGENTS.override}.md",
    ".codex/{config.toml,hooks.json}",
    ".codex/{rules,agents,skills,hooks}/**",
    ".agents/skills/**",
    ".agents/plugins/marketplace.json",
    "{.codex-plugin,.claude-plugin,.cursor-plugin}/**",
  ],
  "gemini-cli": [
    "GEMINI.md",
    ".gemini/{skills,agents,commands,hooks}/**",
    ".gemini/{settings.json,system.md}",
    ".agents/skills/**",
  ],
  opencode: [
    "{AGENTS,CLAUDE,CONTEXT}.md",
    "opencode.{json,jsonc}",
    ".opencode/{agent,command,skill,mode,plugin,tool}{,s}/**",
    ".opencode/package.json",
    "{.claude,.agents}/skills/**",
  ],
  copilot: [
    "{AGENTS,CLAUDE,GEMINI}.md",
    ".mcp.json",
    ".github/{copilot-instructions.md,mcp.json}",
    ".github/{instructions,prompts,agents,skills,hooks,extensions}/**",
    ".github/copilot/{settings,settings.local}.json",
    ".claude/{rules,agents,skills,commands}/**",
    ".claude/{settings,settings.local}.json",
    ".agents/skills/**",
    ".vscode/{mcp,settings}.json",
  ],
  cursor: [
    "{AGENTS.md,.cursorrules}",
    "/CLAUDE.md",
    ".cursor/{rules,skills,commands,agents,hooks}/**",
    ".cursor/{hooks,mcp,cli,environment}.json",
    ".cursor/BUGBOT.md",
    ".cursor-plugin/**",
    "{.claude,.codex}/{skills,agents}/**",
    ".claude/{settings,settings.local}.json",
    ".agents/skills/**",
  ],
  goose: [
    "{AGENTS.md,.goosehints}",
    "{.agents,.goose,.claude}/{skills,agents}/**",
    "{.goose,.agents}/recipes/**",
    ".agents/plugins/**",
  ],
  windsurf: ["{AGENTS.md,.windsurfrules}", "{.windsurf,.devin}/**"],
  cline: ["AGENTS.md", ".clinerules/**", ".cline/{rules,skills,agents}/**"],
  roo: ["{AGENTS.md,.roorules,.roorules-*,.roomodes}", ".roo/{rules,rules-*,commands,skills}/**", ".roo/mcp.json"],
  kiro: [
    "{AGENTS,AmazonQ}.md",
    ".kiro/{steering,prompts,skills,agents,hooks}/**",
    ".kiro/settings/mcp.json",
    ".amazonq/{rules,prompts,cli-agents}/**",
    ".amazonq/mcp.json",
  ],
  junie: [
    "AGENTS.md",
    ".junie/guidelines.md",
    ".junie/{guidelines,rules,commands,skills,agents}/**",
    ".junie/mcp/mcp.json",
  ],
  "amazon-q": ["{AGENTS,AmazonQ}.md", ".amazonq/{rules,prompts,cli-agents}/**", ".amazonq/mcp.json"],
  zed: [
    "/{.rules,.cursorrules,.windsurfrules,.clinerules,AGENT.md,AGENTS.md,CLAUDE.md,GEMINI.md}",
    "/.github/copilot-instructions.md",
    ".agents/skills/**",
    ".zed/settings.json",
  ],
  continue: [".continue/{rules,agents,mcpServers}/**"],
  aider: [".aider.conf.yml", "/CONVENTIONS.md"],
  amp: ["AGENTS.md", ".agents/{skills,checks}/**", ".amp/settings.{json,jsonc}", ".amp/plugins/**"],
  qwen: ["{QWEN,QWEN.local,AGENTS}.md", ".qwen/{rules,commands,agents,skills}/**", ".qwen/settings.json"],
};

/** Scoped rule text that ws publishes and `AGENTS.md` points to, so that whoever reads the one reads the other. */
export const POINTED_TO_BY_AGENTS_MD = ".ws/rules/**";

/** Read by a harness too, but changed so often for other reasons that they count only through `roots.include`. */
export const OPT_IN_ROOTS: Readonly<Record<string, readonly string[]>> = {
  claude: [".claude/{agent-memory,agent-memory-local}/**"],
  "gemini-cli": [".env"],
  kiro: ["/README.md"],
  "amazon-q": ["/README.md"],
};

/** Not searched, unless `roots.include` names them. */
export const DEPENDENCY_FOLDERS: readonly string[] = [
  ".git",
  "node_modules",
  "bower_components",
  ".pnpm-store",
  ".yarn",
  "vendor",
  ".venv",
  "venv",
  "site-packages",
  ".tox",
  "__pycache__",
  "Pods",
];

/** The ones that tools create inside a skill or a plugin. There, a `vendor` folder is part of the skill. */
export const INSTALLED_FOLDERS: readonly string[] = [".git", "node_modules", ".venv", "__pycache__"];

/** Copies of the project, or of its files, that no session in this project loads. */
export const COPY_FOLDERS: readonly string[] = [
  ".ws/backups",
  ".ws/template-base",
  ".claude/worktrees",
  ".claude/agent-memory",
  ".claude/agent-memory-local",
];
