import { posix } from "node:path";
import { attempt } from "../errors.js";
import { placeOfField } from "../note/locate.js";
import { PROJECT_DIR } from "../render/hook.js";
import { report } from "../render/job.js";
import type { Rendering } from "../render/render.js";
import { TOOL_EVENTS } from "../targets/claude.js";
import { show } from "../text.js";
import { own, unique } from "../values.js";
import { isSafePath, readText, type Disk } from "../workspace/disk.js";

const SCRIPT_LIMIT = 1 << 20;
const MOST_SCRIPTS = 8;

/** The text of the repository's files that a command names. They are only searched, never run. */
function readScripts(disk: Disk, command: string): { where: string; text: string }[] {
  const words = command
    .replace(PROJECT_DIR, ".")
    .replace(/["']/g, "")
    .split(/[\s;&|<>()]+/);
  const paths = unique(words.filter((word) => /[./]/.test(word)).map((word) => posix.normalize(word)));
  return paths
    .filter(isSafePath)
    .slice(0, MOST_SCRIPTS)
    .map((where) => ({ where, text: attempt([], where, () => readText(disk, where, SCRIPT_LIMIT)) ?? "" }));
}

/** Warns where a hook on a tool, written for Claude Code, relies on input or output that another harness lacks. */
export function checkHookScripts(disk: Disk, renderings: readonly Rendering[]): void {
  const [first] = renderings;
  const { event = "", command } = first?.note.fields ?? {};
  if (command === undefined || !TOOL_EVENTS.includes(event)) return;
  const sources = [{ where: "the command", text: command }, ...readScripts(disk, command)];
  for (const rendering of renderings) {
    const { note, target } = rendering;
    if (own(note.overrides, target.id)?.command !== undefined) continue;
    for (const { pattern, effect } of target.kinds.hook?.hazards ?? []) {
      const source = sources.find(({ text }) => pattern.test(text));
      if (!source) continue;
      const found = show(pattern.exec(source.text)?.[0] ?? "");
      const message = `Here ${found} in ${source.where} would ${effect}. Overriding "command" ends this warning.`;
      report(rendering, "warning", "dropped-field", message, placeOfField(note, "command"));
    }
  }
}
