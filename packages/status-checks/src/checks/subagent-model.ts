import { join } from "node:path";
import { CLAUDE_SETTINGS, judgeFields } from "@ws/harnesses";
import { isMap, parseObject, peekText } from "@ws/repo";
import type { CheckContext } from "../context.js";
import { userHookFile } from "../hook/commands.js";
import { ok, warn, type Check } from "../result.js";

const MODEL = "CLAUDE_CODE_SUBAGENT_MODEL";
const FORCE = "CLAUDE_CODE_SUBAGENT_MODEL_FORCE";

interface Variables {
  name: string;
  env: Readonly<Record<string, unknown>>;
}

export const subagentModelCheck: Check = {
  id: "subagent-model-env-override",
  check(context) {
    const sources = sourcesStrongestFirst(context);
    const model = lookUp(MODEL, sources);
    const force = lookUp(FORCE, sources);
    const overridden = model && !["", "inherit"].includes(model.value) ? model : undefined;

    if (force && /^(1|true|yes|on)$/i.test(force.value)) {
      const forcedModel = overridden ? overridden.text : "the session's model";
      return warn(
        `${force.text} makes every Claude Code subagent ignore its own model and use ${forcedModel}.`,
        `Remove ${FORCE} from ${force.source}.`,
      );
    }
    if (!overridden) return ok();
    return warn(
      `${overridden.text} replaces the model of every Claude Code subagent that names none.`,
      `Remove it from ${overridden.source}, or set it to "inherit" under "env" in .claude/settings.local.json.`,
    );
  },
};

function lookUp(variable: string, sources: Variables[]): { value: string; source: string; text: string } | undefined {
  for (const { name, env } of sources) {
    const value = env[variable];
    if (value === undefined || typeof value === "object") continue;
    return { value: String(value).trim(), source: name, text: `${variable}=${String(value)} (from ${name})` };
  }
  return undefined;
}

/** Claude Code reads the start folder's settings and the git root's local ones, but not the git root's shared ones. */
function sourcesStrongestFirst(context: CheckContext): Variables[] {
  const { cwd, projectRoot = cwd } = context;
  const files = new Set([
    join(cwd, ".claude/settings.local.json"),
    join(projectRoot, ".claude/settings.local.json"),
    join(cwd, ".claude/settings.json"),
    userHookFile("claude", context),
  ]);
  const fromFiles = [...files].flatMap((path) => {
    const settings = parseObject(peekText(path));
    return settings && isMap(settings.env) && judgeFields(CLAUDE_SETTINGS, settings).kept
      ? [{ name: path, env: settings.env }]
      : [];
  });
  return [...fromFiles, { name: "the environment", env: context.env }];
}
