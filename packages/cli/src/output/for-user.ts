import { stripVTControlCharacters } from "node:util";
import { ELSEWHERE, escapeRegExp, escapeText, isInside, mountOf, type Diagnostic } from "@ws/repo";
import { loadUserWorkspace, showPath, type Workspace } from "@ws/workspace";
import type { Context, Outcome } from "../command.js";

// The libraries speak of a project. With --user, their advice needs the flag and their paths the real folders.

const COMMAND =
  /(["`]|Run |run )ws ((?:roots \w+|init|mirror|import|add|update|outdated|remove|publish|check|preview|absorb|eject|loads)\b(?![^"`\n]{0,20} --user))/g;

export function withUserFlag(text: string): string {
  return text.replace(COMMAND, "$1ws $2 --user");
}

/** Lines of a diff are someone's own text, and stay as they are. */
function respell(workspace: Workspace, text: string): string {
  const moved = (workspace.mounts ?? []).map(({ path }) => path).sort((a, b) => b.length - a.length);
  const starts = new RegExp(
    `(?<=^|[\\s"'\`(]|\\x1b\\[\\d+m)(?:${ELSEWHERE}/[^\\s"'\`,:]*|(?:${moved.map(escapeRegExp).join("|")})(?![\\w-]|\\.\\w))`,
    "g",
  );
  let isInDiff = false;
  return text.replace(/^.*$/gm, (line) => {
    const plain = stripVTControlCharacters(line);
    isInDiff = plain.startsWith("@@ ") || (isInDiff && /^[-+ \\]/.test(plain));
    return isInDiff ? line : withUserFlag(line.replace(starts, (path) => escapeText(showPath(workspace, path))));
  });
}

export function forUser(outcome: Outcome, context: Context): Outcome {
  const workspace = loadUserWorkspace(context);
  const relocated = (found: Diagnostic): Diagnostic => ({
    ...found,
    message: respell(workspace, found.message),
    ...(found.file !== undefined && {
      file:
        mountOf(workspace, found.file) || isInside(found.file, ELSEWHERE)
          ? showPath(workspace, found.file)
          : found.file,
    }),
  });
  return {
    ...outcome,
    diagnostics: outcome.diagnostics.map(relocated),
    shown: outcome.shown?.map(relocated),
    text: outcome.isVerbatim ? outcome.text : outcome.text && respell(workspace, outcome.text),
    notice: outcome.notice && respell(workspace, outcome.notice),
  };
}
