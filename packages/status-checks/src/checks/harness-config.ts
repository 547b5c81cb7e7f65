import { join } from "node:path";
import { decodeText, type TextEncoding } from "@ws/appdata";
import type { CheckContext } from "../context.js";
import { messageOf } from "../errors.js";
import { isObject, listFolder, readStart, stat, withoutComments } from "../files.js";
import { userHookFile } from "../hook/commands.js";
import { ok, warn, type Check } from "../result.js";
import { findClaudeSettingsFault, findCodexHooksFault } from "./config-faults.js";

interface Reader {
  /** Whose file it is, and what a fault in it costs. */
  effect: string;
  /** The encodings known to fail. */
  refuses?: TextEncoding[];
  allowsComments?: boolean;
  /** An empty file counts as `{}`. */
  allowsEmpty?: boolean;
  findFault?: (content: Record<string, unknown>) => string | undefined;
}

const CLAUDE: Reader = { effect: "Claude Code ignores", allowsEmpty: true, findFault: findClaudeSettingsFault };
const CLAUDE_MCP: Reader = { effect: "Claude Code ignores" };
const CODEX: Reader = {
  effect: "Codex ignores",
  refuses: ["utf8-bom", "utf16le", "utf16be"],
  findFault: findCodexHooksFault,
};
const COPILOT: Reader = { effect: "Copilot ignores", allowsComments: true };
const CURSOR: Reader = { effect: "Cursor cannot read", allowsComments: true };
const GEMINI: Reader = { effect: "Gemini CLI cannot read", allowsComments: true };

/**
 * The `harness-config` check: warns of a settings or hooks file so broken that its harness drops all of it, deny
 * rules and guard hooks included. `root` defaults to the project's root. The user's own files are checked too.
 */
export function harnessConfigCheck(root?: string): Check {
  return {
    id: "harness-config",
    check(context) {
      const faults = [...filesToCheck(root ?? context.projectRoot ?? context.cwd, context)].flatMap(
        ([path, reader]) => {
          const fault = findFault(path, reader);
          return fault ? [`${reader.effect} all of ${path}: ${fault}.`] : [];
        },
      );
      return faults.length === 0 ? ok() : warn(faults.join(" "), "Correct the file, then restart the harness.");
    },
  };
}

function filesToCheck(root: string, context: CheckContext): Map<string, Reader> {
  const copilotHooks = listFolder(join(root, ".github/hooks")).filter(({ name }) => name.endsWith(".json"));
  return new Map([
    [join(root, ".claude/settings.json"), CLAUDE],
    [join(root, ".claude/settings.local.json"), CLAUDE],
    [join(root, ".mcp.json"), CLAUDE_MCP],
    [join(root, ".codex/hooks.json"), CODEX],
    [join(root, ".gemini/settings.json"), GEMINI],
    [join(root, ".cursor/hooks.json"), CURSOR],
    ...copilotHooks.map(({ name }): [string, Reader] => [join(root, ".github/hooks", name), COPILOT]),
    [userHookFile("claude", context), CLAUDE],
    [userHookFile("codex", context), CODEX],
    [userHookFile("gemini-cli", context), GEMINI],
    [userHookFile("cursor", context), CURSOR],
  ]);
}

function findFault(path: string, reader: Reader): string | undefined {
  const stats = stat(path);
  // Sandboxes mask settings files with /dev/null.
  if (!stats || stats.isCharacterDevice()) return undefined;
  const bytes = readStart(path);
  if (!bytes) return "it is not a readable file";
  if (bytes.length < stats.size) return "it is over the 64 MiB limit for a JSON file";
  const decoded = decodeText(bytes);
  if (decoded && reader.refuses?.includes(decoded.encoding)) return "it must be UTF-8 without a byte order mark";
  const text = decoded?.text ?? bytes.toString();
  if (reader.allowsEmpty && text.trim() === "") return undefined;

  let content: unknown;
  try {
    content = JSON.parse(reader.allowsComments ? withoutComments(text) : text);
  } catch (error) {
    // The parser's own message quotes the file, which may hold secrets.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const line = position ? ` at line ${text.slice(0, Number(position)).split("\n").length}` : "";
    const hint = !reader.allowsComments && withoutComments(text) !== text ? " (comments are not allowed)" : "";
    return `invalid JSON${line}${hint}`;
  }
  return isObject(content) ? reader.findFault?.(content) : "its top level is not an object";
}
