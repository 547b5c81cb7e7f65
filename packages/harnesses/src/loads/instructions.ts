import { posix } from "node:path";
import { childPath, folderOf, hashData, isInside, isPlainPath, nameOf } from "@ws/repo";
import { templateFolder } from "../model/locations.js";
import type { Target } from "../model/target.js";
import { settingsAt } from "./accepted.js";
import { findSwitch } from "./switches.js";
import { readPlainly } from "./take.js";
import type {
  Imports,
  InstructionReader,
  InstructionText,
  Load,
  Loaded,
  Loading,
  Taking,
  View,
  When,
} from "./types.js";
import { filesByTemplate, foldersDownTo, packagesBelow } from "./view.js";

function openReader(target: Target, view: View, found: Loaded): InstructionReader {
  const { tree, start } = view;
  const taken = new Set<string>();
  const has = (path: string): boolean => tree.kindOf(path) === "file";
  const text = (path: string): InstructionText => view.textOf(tree.read(path));
  const about = (path: string): Pick<Load, "target" | "kind" | "name" | "path"> => ({
    target: target.id,
    kind: "rule",
    name: path,
    path: tree.real(path) ?? path,
  });
  const miss: InstructionReader["miss"] = (path, cause, reason, by) => {
    if (has(path)) found.misses.push({ ...about(path), cause, reason, by });
  };

  function isSwitchedOff(path: string): boolean {
    const by = findSwitch(target, view, { kind: "rule", name: path, path });
    if (by && !found.misses.some(({ name }) => name === path)) miss(path, "hidden", `${by} switches it off`, by);
    return by !== undefined;
  }

  function add(path: string, { when, reason, budget = Infinity }: Taking, importedBy?: string): number {
    const size = tree.read(path)?.length ?? 0;
    const bytes = Math.min(size, budget);
    if (bytes < size) miss(path, "cut", `only the first ${bytes} of its ${size} bytes are read`);
    // Keys after a spread make an object slow to build, and a big repository has very many of these.
    const startBytes = when === "start" ? bytes : 0;
    if (bytes > 0)
      found.loads.push(
        Object.assign(about(path), { when, bytes, startBytes, reason }, importedBy ? { importedBy } : {}),
      );
    return bytes;
  }

  function follow(from: string, when: When, imports: Imports, chain: readonly string[]): void {
    if (chain.length > imports.hops) return;
    for (const written of imports.skipsComments ? text(from).importsOutsideComments : text(from).imports) {
      const path =
        view.pathOf?.(written) ??
        posix.join(folderOf(imports.startsAtRealFile ? (tree.real(from) ?? from) : from), written);
      const real = isPlainPath(path) && has(path) ? tree.real(path) : undefined;
      const identity = imports.countsApart ? `apart ${real}` : (real ?? "");
      if (real === undefined || chain.includes(real) || (!imports.repeats && (taken.has(real) || taken.has(identity))))
        continue;
      if (imports.staysBelowStart && start !== "." && !isInside(path, start)) {
        miss(
          path,
          "outside",
          `${from} imports it from outside the start folder, which needs each person's approval`,
          from,
        );
        continue;
      }
      if (!imports.repeats) taken.add(identity);
      add(path, { when, reason: `imported by ${from}` }, from);
      follow(path, when, imports, [...chain, real]);
    }
  }

  function take(path: string, how: Taking): number {
    const real = has(path) ? tree.real(path) : undefined;
    if (real === undefined || taken.has(how.identity ?? real) || isSwitchedOff(path)) return 0;
    taken.add(how.identity ?? real);
    const bytes = add(path, real === path ? how : { ...how, reason: `${how.reason}, as ${path}` });
    if (how.imports) follow(path, how.when, how.imports, [real]);
    return bytes;
  }

  function takeAbove(names: readonly string[]): string | undefined {
    const files = (view.around?.above ?? []).flatMap(({ way, view: { tree: outer } }) =>
      names.map((name) => ({ path: `${way}/${name}`, content: outer.read(name) })),
    );
    const taken = files.filter(({ path, content }) => !view.textOf(content).isBlank && !isSwitchedOff(path));
    for (const { path, content: { length: bytes } = [] } of taken)
      found.loads.push({
        target: target.id,
        kind: "rule",
        name: path,
        path,
        when: "start",
        bytes,
        startBytes: bytes,
        reason: "it lies above the project",
      });
    return taken[0]?.path;
  }

  function takeSetting(path: string, key: string): void {
    const value = String(settingsAt(target, view, path)?.[key] ?? "");
    const bytes = Buffer.byteLength(value);
    const entry = { at: [key], hash: hashData(value) };
    if (bytes > 0)
      found.loads.push({ ...about(path), when: "start", bytes, startBytes: bytes, reason: `set as "${key}"`, entry });
  }

  const folders = [
    ...foldersDownTo(start).map((folder) => ({ folder, when: "start" as const })),
    ...packagesBelow(view).map((folder) => ({ folder, when: "on-demand" as const })),
  ];
  return {
    target,
    view,
    folders,
    has,
    text,
    take,
    takeAbove,
    takeSetting,
    miss,
    isSwitchedOff,
    isTaken: (path) => taken.has(tree.real(path) ?? path),
  };
}

/** Whether a command is the one that prints a harness's rule files. Its folder may have been moved. */
export function printsRules({ kinds }: Target, command: string): boolean {
  const template = kinds.rule?.byHook?.path;
  return template !== undefined && command.includes(`/${nameOf(templateFolder(template))}`);
}

function takePrintedRules({ target, view, text, take }: InstructionReader): void {
  const { rule: { byHook } = {}, hook } = target.kinds;
  for (const folder of byHook && hook ? foldersDownTo(view.start) : [])
    if (printsRules(target, text(childPath(folder, hook?.path ?? "")).text))
      for (const path of filesByTemplate(view, folder, byHook?.path ?? ""))
        take(path, { when: "start", reason: "printed by a hook, once you have approved that" });
}

export function loadInstructions(target: Target, view: View, loading: Loading): Loaded {
  const found: Loaded = { loads: [], misses: [] };
  const reader = openReader(target, view, found);
  if (loading.instructions) loading.instructions(reader);
  else readPlainly(reader);
  takePrintedRules(reader);
  const loaded = new Set(found.loads.map(({ path }) => path));
  return { loads: found.loads, misses: found.misses.filter(({ path, cause }) => cause === "cut" || !loaded.has(path)) };
}
