import type { Harness } from "../model/harness.js";
import type { Target } from "../model/target.js";
import { below } from "../model/user.js";
import { usualServers, usualSkill } from "../model/usual.js";
import type { Schemas } from "../targets/schemas.js";

const FOLDER = ".gemini/config";

function formats(schemas: Schemas): Target["kinds"] {
  const { text, oneOf } = schemas;
  return {
    skill: {
      ...usualSkill(schemas, ".agents"),
      alsoReads: undefined,
      required: ["description"],
      // It has retired its workflows, and offers each skill as a slash command.
      commandsAt: [".agents/workflows/{name}.md"],
      commandKeys: {},
    },
    command: "skill",
    rule: {
      reads: ["AGENTS.md", "GEMINI.md"],
      always: { trigger: "always_on" },
      file: {
        path: ".agents/rules/{name}.md",
        format: "markdown",
        fields: { paths: "globs" },
        joinLists: { paths: ", " },
        defaults: { trigger: "glob" },
        whenAbsent: { trigger: "manual" },
        keys: { trigger: oneOf("always_on glob manual model_decision"), globs: text, description: text },
        maxBodyLength: 24_000,
      },
    },
    mcp: {
      ...usualServers(schemas, ".agents/mcp_config.json", { serverUrl: text }),
      fields: { url: "serverUrl" },
      lacksVariables: "none",
    },
  };
}

export const antigravity: Harness = {
  id: "antigravity",
  target: {
    label: "Antigravity",
    version: "2026 documentation",
    verified: false,
    aliases: ["agy"],
    markers: [".agents/rules", ".agents/workflows", ".agents/mcp_config.json"],
    kinds: formats,
  },
  roots: {
    patterns: [
      "{AGENTS,GEMINI}.md",
      "{.agent,.agents}/{rules,skills,workflows,agents}/**",
      ".agents/{mcp_config,hooks}.json",
    ],
  },
  loading: { skill: { usesName: true } },
  user: {
    folder: FOLDER,
    kinds: (isMoved) => ({
      skill: { path: `${FOLDER}/skills/{name}/SKILL.md`, commandsAt: undefined },
      rule: {
        reads: [...below(FOLDER, "AGENTS.md GEMINI.md"), ...(isMoved("gemini-cli") ? [] : [".gemini/GEMINI.md"])],
        fileAt: `${FOLDER}/rules/{name}.md`,
      },
      mcp: { path: `${FOLDER}/mcp_config.json` },
    }),
    roots: below(FOLDER, "AGENTS.md GEMINI.md mcp_config.json hooks.json rules/ skills/"),
  },
};
