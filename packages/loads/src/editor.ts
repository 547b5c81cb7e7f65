import { hookOf, isStatusHookCommand, loadingOf, parseAt, stringsIn, type View } from "@ws/harnesses";
import { readRunnerCall } from "@ws/hook-runner";
import { finding, folderOf, isInside, type Diagnostic } from "@ws/repo";
import { textAt, type HarnessLoads } from "./surveys.js";

/** Where a harness's editor does something else with these files than its CLI, which the loads are of. */
export function findEditorDifferences(view: View, { target, loads, misses }: HarnessLoads): Diagnostic[] {
  const { editor } = loadingOf(target);
  const spec = target.kinds.hook;
  if (!editor || !spec) return [];
  const isOwnFile = (path: string): boolean => isInside(path, folderOf(spec.path));
  const say = (difference: string, file: string, severity: "info" | "warning"): Diagnostic =>
    finding("editor-differs", { editor, difference }, { file, target: target.id, severity });
  const hooks = loads.filter(({ kind }) => kind === "hook");
  const ofHooks = hooks.flatMap((load) => {
    const hook = hookOf(target, view, load);
    if (!hook || isStatusHookCommand(hook.action)) return [];
    if (!isOwnFile(load.path))
      return hooks.some(({ path, name }) => isOwnFile(path) && name === load.name) ||
        textAt(view, spec.path).includes(`$${spec.markerVariable}`)
        ? []
        : say("it does not run the hooks in this file", load.path, "info");
    if (readRunnerCall(String(hook.entry.command))) return [];
    if ((hook.group ?? hook.entry).matcher !== undefined)
      return say("it keeps no matcher, so this hook runs for every tool", load.path, "warning");
    return hook.action.includes("CLAUDE_PROJECT_DIR")
      ? say("CLAUDE_PROJECT_DIR is not set for this hook", load.path, "warning")
      : [];
  });
  const doubled = misses.filter(({ kind, cause, by }) => kind === "agent" && cause === "hidden" && by?.endsWith(".md"));
  const blind = loads.filter(({ kind, path }) => {
    const tools = kind === "agent" ? stringsIn(parseAt(view, path)?.fields?.tools) : [];
    return tools.some((tool) => /^(?:grep|glob)$/.test(tool)) && !tools.includes("search");
  });
  return [
    ...ofHooks,
    ...blind.map(({ path }) => say('this agent cannot search, since its tools lack "search"', path, "info")),
    ...doubled.map(({ path }) =>
      say("this agent is listed beside the one of its name that hides it in the CLI", path, "info"),
    ),
  ];
}
