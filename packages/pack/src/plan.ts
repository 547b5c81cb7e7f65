import { resolve } from "node:path";
import { HARNESSES, PACKED_NOTES, type PluginInfo, type Target } from "@ws/harnesses";
import { holdsOthersWork, readSettingsFile, type FileOutput } from "@ws/outputs";
import {
  attempt,
  childPath,
  compareText,
  CONFIG_FILE,
  finding,
  firstOf,
  getAt,
  hasErrors,
  insidePath,
  leastExposure,
  listOf,
  openDisk,
  parseObject,
  readText,
  relativePath,
  uniqueBy,
  unlessFaulty,
  type Diagnostic,
  type Disk,
} from "@ws/repo";
import type { Destination, Workspace } from "@ws/workspace";
import { compare, driftError } from "./compare.js";
import { DEFAULT_FOLDER, diskAt, factsOf, pluginDestination } from "./destination.js";
import { chooseNotes, isMeantFor, type Chosen } from "./notes/choose.js";
import { copyNotes } from "./notes/copy.js";
import { openNotes, type WorkspaceNotes } from "./notes/open.js";
import { FILES_FOLDER } from "./notes/packable.js";
import { buildPlugin, type BuiltPlugin } from "./plugin/build.js";
import type { PackedPlugin, PackOptions, PackPlan } from "./types.js";
import { findSameVersion } from "./version.js";

interface Job {
  /** Reads the workspace. */
  disk: Disk;
  workspaceNotes: WorkspaceNotes;
  chosen: Chosen;
  destination: Destination;
  info: PluginInfo;
}

function refusedPlan({ root }: Workspace, { out = DEFAULT_FOLDER }: PackOptions, diagnostics: Diagnostic[]): PackPlan {
  return {
    ok: false,
    root,
    folder: resolve(root, out),
    diagnostics,
    plugins: [],
    files: [],
    drift: [],
    changes: [],
  };
}

/** One word of a shell line. It is absolute, since a harness may take a relative one for a repository, or store it as it is. */
function spellPlace({ destination }: Job, path: string): string {
  const word = path === "." ? destination.root : `${destination.root}/${path}`;
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function disabledServersOf({ disk }: Job, { kinds }: Target): unknown[] {
  const list = kinds.mcp?.disabledIn;
  // A harness ignores settings that cannot be read, so they switch nothing off.
  return list ? listOf(unlessFaulty(() => getAt(readSettingsFile(disk, list.path), list.at))) : [];
}

/** A clone of the packed folder would lack these. Where git ignores all of it, that is meant. */
function findIgnoredFiles({ disk, destination, workspaceNotes }: Job, files: readonly FileOutput[]): Diagnostic[] {
  const folder = insidePath(disk.root, destination.root);
  if (folder === undefined || (folder !== "" && disk.exists(`${folder}/.git`))) return [];
  const ignored = files.map(({ path }) => childPath(folder, path)).filter(workspaceNotes.isIgnored);
  return ignored.length > 0 && ignored.length < files.length
    ? [finding("ignored-output.plugin", { paths: firstOf(ignored) }, { file: ignored[0], severity: "warning" })]
    : [];
}

function packFor(job: Job, usual: Target): (BuiltPlugin & { plugin: PackedPlugin }) | undefined {
  const { workspaceNotes, chosen, destination, info } = job;
  const facts = factsOf(usual);
  const packing = facts?.packing;
  if (!packing) return undefined;
  const notes = chosen.notes.filter(({ note }) => isMeantFor(note, usual));
  const build = {
    workspaceNotes,
    info,
    packing,
    usual,
    notes,
    disabledServers: disabledServersOf(job, usual),
    roots: packing.roots(info.name),
    target: destination.place(usual),
  };
  const built = buildPlugin(build, facts, chosen.included);
  const advice = built.hasHooks ? packing.hookAdvice : undefined;
  const plugin = {
    target: usual.id,
    label: usual.label,
    folder: packing.folder,
    noteCount: built.notes.length,
    install: packing.install(info.name, (path) => spellPlace(job, path)),
    ...(advice !== undefined && { advice }),
  };
  return { ...built, plugin };
}

function checkTargets(targets: readonly Target[]): Diagnostic[] {
  const others = targets.filter((target) => !factsOf(target)?.packing);
  const known = HARNESSES.flatMap(({ id, plugin }) => (plugin?.packing ? id : [])).join(", ");
  if (others.length === targets.length)
    return [finding("not-packed.no-target", { known }, { file: CONFIG_FILE, severity: "error" })];
  return others.map(({ id, label }) =>
    finding("not-packed.target", { harness: label }, { file: CONFIG_FILE, target: id }),
  );
}

function checkName({ name }: PluginInfo, targets: readonly Target[]): Diagnostic[] {
  return targets.flatMap((target) =>
    factsOf(target)?.packing?.reservedNames?.test(name)
      ? finding(
          "not-packed.reserved-name",
          { name, harness: target.label },
          { file: CONFIG_FILE, target: target.id, severity: "error" },
        )
      : [],
  );
}

/** Several notes may name one script. */
function distinctFiles(files: readonly FileOutput[]): FileOutput[] {
  return uniqueBy(files, ({ path, hash }) => `${path} ${hash}`).sort((a, b) => compareText(a.path, b.path));
}

/** Reads the notes, builds each target's plugin in memory, and holds the result against the packed folder. */
export function planPack(workspace: Workspace, options: PackOptions = {}): PackPlan {
  const workspaceNotes = openNotes(workspace);
  if (!workspaceNotes.ok) return refusedPlan(workspace, options, workspaceNotes.diagnostics);
  if (!workspace.config.plugin) {
    return refusedPlan(workspace, options, [finding("missing-field.plugin-name", {}, { file: CONFIG_FILE })]);
  }
  const { include: _include, exclude: _exclude, ...info } = workspace.config.plugin;
  const found = [
    ...workspaceNotes.diagnostics,
    ...checkTargets(workspaceNotes.targets),
    ...checkName(info, workspaceNotes.targets),
  ];
  const destination = attempt(found, undefined, () => pluginDestination(workspace, info.name, options.out));
  if (!destination) return refusedPlan(workspace, options, workspaceNotes.review(found).diagnostics);

  const chosen = chooseNotes(workspace, workspaceNotes);
  const job = { disk: openDisk(workspace.root), workspaceNotes, chosen, destination, info };
  const built = workspaceNotes.targets.flatMap((target) => packFor(job, target) ?? []);
  found.push(...chosen.diagnostics, ...built.flatMap(({ diagnostics }) => diagnostics));
  const packed = new Set(built.flatMap(({ notes }) => notes));
  const copies = copyNotes(
    info,
    chosen.notes.filter((note) => packed.has(note)),
    chosen.included,
  );
  const files = distinctFiles([...built.flatMap((one) => one.files), ...copies]);
  found.push(...findIgnoredFiles(job, files));

  // Settings and rule files hold the text of many notes, so the plugin as a whole has the readers of its most private file.
  const exposure = leastExposure([
    ...[...packed].map(({ note }) => workspaceNotes.exposureOf({ note: note.path ?? "", targets: [] })),
    ...files.map(workspaceNotes.exposureOf),
  ]);
  // After a refusal, a broken note's files would pass for orphans.
  const compared = hasErrors(found)
    ? undefined
    : attempt(found, undefined, () => compare(workspace, destination, files, exposure, options.force));
  const reviewed = workspaceNotes.review([...found, ...(compared?.diagnostics ?? [])]);
  return {
    ok: !hasErrors(reviewed.diagnostics),
    root: workspace.root,
    folder: destination.root,
    plugins: built.map(({ plugin }) => plugin),
    ...reviewed,
    files: files.map(({ path, bytes }) => ({ path, content: bytes })),
    drift: compared?.drift ?? [],
    changes: compared?.changes ?? [],
    commit: compared && { workspace, record: compared.commitment },
  };
}

function checkVersion({ folder, drift }: PackPlan): Diagnostic[] {
  const { manifest, vault } = PACKED_NOTES;
  const version = parseObject(readText(diskAt(folder), manifest) ?? "")?.version;
  if (typeof version !== "string" || drift.some(({ path }) => path === manifest)) return [];
  return drift.some(({ state }) => state === "stale")
    ? [finding("same-version", { version })]
    : findSameVersion(folder, manifest, version, [vault, `${PACKED_NOTES.folder}/${FILES_FOLDER}`]);
}

/** The findings of `ws pack --check`: the plan's, and an error for each file that is not as the notes say. */
export function checkPack(plan: PackPlan): Diagnostic[] {
  const { root, folder, diagnostics, drift } = plan;
  if (!plan.commit) return diagnostics;
  const isSaid = diagnostics.some(({ code }) => code === "edited-output" || code === "foreign-file");
  const due = drift.filter(({ state }) => !(isSaid && holdsOthersWork(state)));
  return [...diagnostics, ...due.map((item) => driftError(relativePath(root, folder), item)), ...checkVersion(plan)];
}
