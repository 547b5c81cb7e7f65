import { posix } from "node:path";
import { encodeText } from "@ws/appdata";
import { diagnostic, hasErrors, type Diagnostic } from "../diagnostics.js";
import { attempt } from "../errors.js";
import type { Kind } from "../note/fields.js";
import { trustedRecords } from "../publish/ledger.js";
import { loadVault } from "../publish/load-notes.js";
import { hashComments, recordKey, recordPart } from "../publish/match-parts.js";
import { readSettings } from "../publish/settings.js";
import type { StagedFile } from "../publish/staging.js";
import { keyedSpec } from "../targets/define.js";
import { templateFolder } from "../targets/locations.js";
import { allTargets, findTargets } from "../targets/registry.js";
import type { Target } from "../targets/types.js";
import { unique } from "../values.js";
import { CONFIG_FILE } from "../workspace/config.js";
import { decode, openDisk, type Disk } from "../workspace/disk.js";
import { hashContent } from "../workspace/hash.js";
import type { Workspace } from "../workspace/load.js";
import { emptyManifest, readHistory, type Manifest } from "../workspace/manifest.js";
import { listFiles } from "../workspace/walk.js";
import { emitYaml } from "../yaml/emit.js";
import { buildNote, type BuiltNote } from "./build-note.js";
import { detectTargets } from "./detect.js";
import { warnOfIgnored } from "./exposure.js";
import { groupItems } from "./group.js";
import { notImported, type Item, type Scan } from "./item.js";
import { readDocuments } from "./read-documents.js";
import { readHooks } from "./read-hooks.js";
import { readInstructions, withoutImportedRules } from "./read-instructions.js";
import { readServers } from "./read-servers.js";
import { leaveSettingsEntries } from "./read-settings.js";

export interface ImportOptions {
  /** The targets to read. Default: every one whose files are present. */
  from?: readonly string[];
  /** The caller's own targets. */
  targets?: readonly Target[];
  onProgress?: (message: string) => void;
}

export interface ImportedNote {
  path: string;
  kind: Kind;
  /** `adopt`: the note exists and already says the same. */
  action: "create" | "update" | "adopt";
  /** The harness files that it stands for. */
  from: string[];
}

/** What an import would do. Making one writes nothing. */
export interface ImportPlan {
  /** False when the workspace itself is at fault. One bad harness file gives an error diagnostic, and leaves this true. */
  ok: boolean;
  root: string;
  diagnostics: Diagnostic[];
  notes: ImportedNote[];
  /** The targets of the `ws.yaml` that the import creates, if there is none. */
  newTargets: string[] | undefined;
  /** For `applyImport`. Its shape is not part of the API. */
  bookkeeping: unknown;
}

export interface ImportWork {
  files: StagedFile[];
  manifest: Manifest;
  /** Originals that the next publish may rewrite or remove. */
  adopted: { path: string; bytes: Buffer }[];
  adoptedCount: number;
}

/** Makes an item's files and entries ws's own, as they are now, so that the next publish may replace them. */
function adopt(work: ImportWork, item: Item, note: string, noteTargets: string[]): void {
  const { manifest } = work;
  const { part, path, target } = item;
  const targets = part?.type === "text" ? noteTargets : [target.id];
  work.adoptedCount++;
  work.adopted.push(...item.files);
  if (!part) {
    for (const file of item.files) manifest.files[file.path] = { hash: hashContent(file.bytes), note, targets };
    return;
  }
  const record = recordPart({ ...part, file: path, note, targets });
  manifest.parts[recordKey(record)] = { ...record, adopted: true, comments: hashComments(part) };
  if (part.type === "text") return;
  // Lists and maps that the publish empties go, and so does a side file with nothing else in it.
  const holder = part.type === "hook" ? part.at : part.at.slice(0, -1);
  const containers = Object.fromEntries(holder.map((_, depth) => [`/${holder.slice(0, depth + 1).join("/")}`, null]));
  const scaffold = manifest.shared[path];
  const created = scaffold?.created ?? (path !== keyedSpec(target, item.kind)?.path || undefined);
  manifest.shared[path] = { ...scaffold, created, containers: { ...containers, ...scaffold?.containers } };
}

function addFiles(scan: Scan, work: ImportWork, built: BuiltNote, isNew: boolean): void {
  const { disk } = scan;
  const folder = posix.dirname(built.path);
  const encoding = isNew ? "utf8" : decode(disk.seen(disk.resolve(built.path)) ?? Buffer.alloc(0)).encoding;
  work.files.push({ real: disk.resolve(built.path), bytes: encodeText(built.text, encoding) });
  for (const { name, bytes, mode } of isNew ? built.assets : [])
    work.files.push({ real: disk.resolve(`${folder}/${name}`), bytes, mode });
}

function readItems(scan: Scan, sources: readonly Target[]): Item[] {
  const { disk } = scan;
  for (const target of sources) leaveSettingsEntries(scan, target);
  const found = sources.flatMap((target) => [
    ...readDocuments(scan, target),
    ...readHooks(scan, target),
    ...readServers(scan, target),
  ]);
  for (const item of found)
    if (item.part) item.files = [{ path: item.path, bytes: disk.read(item.path)?.bytes ?? Buffer.alloc(0) }];
  // A file that an enabled harness reaches through a link is that harness's, not a second copy.
  const reached = new Set(
    found.filter(({ target }) => scan.enabled.includes(target)).map(({ path }) => disk.resolve(path)),
  );
  const distinct = found.filter(
    ({ target, part, path }) => part ?? (scan.enabled.includes(target) || !reached.has(disk.resolve(path))),
  );
  return withoutImportedRules(scan, [...distinct, ...readInstructions(scan, sources)]);
}

/** Whether another source's skills are links to this one's. As two targets, they would fight over one file. */
function isLinkedTo(disk: Disk, target: Target, sources: readonly Target[]): boolean {
  const skillsOf = ({ kinds }: Target): string[] =>
    kinds.skill ? listFiles(disk, templateFolder(kinds.skill.path), []).map((path) => disk.resolve(path)) : [];
  const mine = new Set(skillsOf(target));
  return sources.some((other) => other.verified && skillsOf(other).some((path) => mine.has(path)));
}

/** Reads every harness's files, and works out the notes that stand for them. */
export function planImport(workspace: Workspace, options: ImportOptions = {}): ImportPlan {
  const { root, configured } = workspace;
  const disk = openDisk(root);
  const diagnostics = [...workspace.diagnostics];
  const everyTarget = allTargets(options.targets);
  const sources = unique(
    findTargets(options.from ?? detectTargets(root, options.targets), options.targets, diagnostics),
  );
  const newTargets = configured
    ? undefined
    : everyTarget
        .filter((target) => target.verified || (sources.includes(target) && !isLinkedTo(disk, target, sources)))
        .map(({ id }) => id);
  const settings = readSettings(
    { ...workspace, config: { ...workspace.config, targets: newTargets ?? workspace.config.targets } },
    disk,
    options.targets,
    diagnostics,
  );
  const history = attempt(diagnostics, undefined, () => readHistory(disk));
  const plan: ImportPlan = { ok: false, root, diagnostics, notes: [], newTargets, bookkeeping: undefined };
  if (!history || hasErrors(diagnostics)) return plan;

  const scan: Scan = {
    disk,
    records: trustedRecords(history, everyTarget, diagnostics),
    enabled: settings.targets,
    left: [],
    diagnostics,
  };
  const items = readItems(scan, sources);
  const manifest = emptyManifest();
  for (const old of history.manifests.toReversed())
    for (const section of ["sources", "files", "parts", "shared"] as const)
      Object.assign(manifest[section], old[section]);
  const work: ImportWork = { files: [], manifest, adopted: [], adoptedCount: 0 };
  const groups = groupItems(scan, items, items.length > 0 ? loadVault(disk, settings.render, []).notes : []);
  const idle = new Set<Target>();
  const copied: Item[] = [];

  for (const [index, { items: same, existing }] of groups.entries()) {
    options.onProgress?.(`Importing ${index + 1}/${groups.length}`);
    const built = buildNote(scan, settings, same, existing);
    if (!built) continue;
    const inTheWay = existing
      ? undefined
      : [built.path, built.path.replace(/\/SKILL\.md$/, "")].find((path) => disk.exists(path));
    if (inTheWay) {
      diagnostics.push(notImported(same[0].path, `${inTheWay} is in the way, and is not a valid note of that name.`));
      continue;
    }
    const action = !existing ? "create" : built.text === existing.note.text ? "adopt" : "update";
    if (action !== "adopt" && !attempt(diagnostics, built.path, () => (addFiles(scan, work, built, !existing), true)))
      continue;
    if (!existing) copied.push(...built.items);
    // Adopting the files of a target that is switched off would make the next publish remove them.
    const adoptable = built.items.filter(({ target }) => settings.targets.includes(target) || !idle.add(target));
    for (const item of adoptable)
      adopt(work, item, built.path, built.note.targets ?? settings.targets.map(({ id }) => id));
    if (action !== "adopt" || adoptable.length > 0)
      plan.notes.push({
        path: built.path,
        kind: built.note.kind,
        action,
        from: unique(built.items.map(({ path }) => path)),
      });
  }
  diagnostics.push(...warnOfIgnored(root, copied));
  for (const { id } of idle) {
    diagnostics.push(
      diagnostic(
        "warning",
        "not-adopted",
        `${id} is not among the targets in ${CONFIG_FILE}, so its files stay yours. Add it there and import again to hand them over.`,
        { target: id },
      ),
    );
  }
  if (newTargets)
    work.files.push({ real: disk.resolve(CONFIG_FILE), bytes: Buffer.from(emitYaml({ targets: newTargets })) });
  const distinct = [...new Map(diagnostics.map((item) => [`${item.file} ${item.message}`, item])).values()];
  return { ...plan, ok: true, diagnostics: distinct, bookkeeping: work };
}
