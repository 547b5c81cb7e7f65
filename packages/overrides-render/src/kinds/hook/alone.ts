import { launchersOf, type HookSpec, type Target } from "@ws/harnesses";
import { TARGETS } from "@ws/harnesses/targets";
import { formatJson, groupBy, merge } from "@ws/repo";
import { withhold } from "../../render/draft.js";
import { amended, type OutputFile, type RenderedFile, type Rendering } from "../../render/rendering.js";
import { guardData, needsGuard } from "../permission/guard-data.js";
import { permissionFiles, unenforcedRules } from "../permission/render.js";
import { hooksFile } from "./render.js";
import { adapted, dataName, guardEntry, isUnadaptedGuard, runnerFiles, warnOfOwnProtocol } from "./runner.js";

// Hooks and permission rules for a publisher that asks about one target, and writes what it is given.

/** The rendering as a publish would write it. A guard that would not hold is withheld, since no publish is there to warn. */
export function aloneInTarget(rendering: Rendering): Rendering {
  const unenforced = unenforcedRules(rendering).map(({ text }) => text);
  const refuse = (reason: string, fix: string): Rendering =>
    amended(rendering, (draft) => withhold(draft, reason, fix));
  if (unenforced.length > 0)
    return refuse(`this harness cannot enforce ${unenforced.join(", ")}`, "Give the other rules a note of their own.");
  if (isUnadaptedGuard(rendering) && rendering.note.fields.protocol === "claude")
    return refuse(
      "ws cannot give this harness's hooks the input of Claude Code",
      `If the script reads this harness's own, set "${rendering.note.stem}-protocol" to native.`,
    );
  return (
    adapted({}, rendering) ?? { ...rendering, diagnostics: [...rendering.diagnostics, ...warnOfOwnProtocol(rendering)] }
  );
}

/** What a hooks file needs beside it. The script serves every harness, so that the files for several can share a folder. */
export function filesBesideHooks(target: Target, renderings: readonly Rendering[]): RenderedFile[] {
  const spec = target.kinds.hook as HookSpec;
  const calls = renderings.flatMap(({ note, hooks = [] }) => hooks.map((hook) => ({ target, note, hook })));
  const events = calls.map(({ hook }) => hook.event);
  return [
    ...runnerFiles({}, calls, [...TARGETS, target]).map(({ path, text, fields }) => ({ path, text, fields })),
    ...launchersOf(spec, events).map((file) => ({ ...file, fields: {} })),
    ...Object.entries(spec.companions ?? {}).map(([path, fields]) => ({ path, text: formatJson(fields), fields })),
  ];
}

export function hookFiles(rendering: Rendering): OutputFile[] {
  const { note, target, hooks } = rendering;
  const spec = target.kinds.hook;
  if (!hooks || !spec) return [];
  const file = hooksFile(spec, hooks);
  // Two modules cannot be joined as two JSON files can, so each note has its own where the harness loads them all.
  const entries =
    spec.format === "plugin" && !spec.launcher
      ? { ...file, path: file.path.replace(/(?=\.\w+$)/, () => `-${note.kind}-${dataName(note)}`) }
      : { ...file, shared: true };
  return [entries, ...filesBesideHooks(target, [rendering])];
}

/** The harness's own rules, and the guard where those are not enough. */
export function enforcingFiles(rendering: Rendering): OutputFile[] {
  const { note, target } = rendering;
  const guard = needsGuard(rendering)
    ? [
        ...hookFiles({ ...rendering, hooks: [guardEntry({}, target)] }),
        guardData(`${dataName(note)}.${target.id}`, [rendering]),
      ]
    : [];
  return [...groupBy<OutputFile>([...permissionFiles(rendering), ...guard], ({ path }) => path).values()].map(
    ([first, ...others]) => {
      const fields = others.map((other) => other.fields).reduce(merge, first.fields);
      return others.length > 0 ? { ...first, fields, text: formatJson(fields) } : first;
    },
  );
}
