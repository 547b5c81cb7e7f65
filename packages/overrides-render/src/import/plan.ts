import { encodeText } from "@ws/appdata";
import type { Target } from "@ws/harnesses";
import { findTargets } from "@ws/harnesses/targets";
import type { StagedFile } from "@ws/outputs";
import {
  CONFIG_FILE,
  attempt,
  decode,
  diagnostic,
  folderOf,
  hasErrors,
  unique,
  uniqueBy,
  type Diagnostic,
  type Disk,
} from "@ws/repo";
import { openSession, type Session } from "../publish/session.js";
import type { LoadedNote } from "../sources/source.js";
import { vaultSource } from "../sources/vault.js";
import type { Workspace } from "../workspace/load.js";
import { emitYaml } from "../yaml/emit.js";
import { manifestWith, type Adoption } from "./adopt.js";
import { buildNote, type BuildContext, type BuiltNote } from "./build-note.js";
import { defaultTargets, detectTargets } from "./detect.js";
import { warnOfIgnored } from "./exposure.js";
import { groupItems, type Group } from "./group.js";
import { notImported, type Item } from "./item.js";
import { readItems } from "./read.js";
import type { ImportOptions, ImportPlan, ImportWork, ImportedNote } from "./types.js";

/** What importing one group comes to. */
interface Step {
  diagnostics: Diagnostic[];
  files?: StagedFile[];
  listed?: ImportedNote;
  /** The items that get a copy in the vault. */
  copied?: Item[];
  adoptions?: Adoption[];
  /** The targets whose items stay the user's, since they are switched off. */
  idle?: Target[];
}

function filesOf(disk: Disk, { path, note, assets }: BuiltNote, action: ImportedNote["action"]): StagedFile[] {
  if (action === "adopt") return [];
  const real = disk.resolve(path);
  if (action === "update")
    return [{ real, bytes: encodeText(note.text, decode(disk.read(real)?.bytes ?? Buffer.alloc(0)).encoding) }];
  const beside = assets.map(({ name, bytes, mode }) => ({
    real: disk.resolve(`${folderOf(path)}/${name}`),
    bytes,
    mode,
  }));
  return [{ real, bytes: Buffer.from(note.text) }, ...beside];
}

function actionFor({ note }: BuiltNote, existing: LoadedNote | undefined): ImportedNote["action"] {
  if (!existing) return "create";
  return note.text === existing.note.text ? "adopt" : "update";
}

function importGroup(group: Group, context: BuildContext): Step {
  const { disk, targets } = context;
  const { built, diagnostics } = buildNote(group, context);
  if (!built) return { diagnostics };
  const { path, note, items } = built;
  const action = actionFor(built, group.existing);
  const inTheWay = action === "create" && [path, path.replace(/\/SKILL\.md$/, "")].find((place) => disk.exists(place));
  if (inTheWay) {
    const reason = `${inTheWay} is in the way, and is not a valid note of that name.`;
    return { diagnostics: [...diagnostics, notImported(group.items[0].path, reason)] };
  }
  const files = attempt(diagnostics, path, () => filesOf(disk, built, action));
  if (!files) return { diagnostics };

  // Adopting the files of a target that is switched off would make the next publish remove them.
  const noteTargets = note.targets ?? targets.map(({ id }) => id);
  const adoptions = items
    .filter(({ target }) => targets.includes(target))
    .map((item) => ({ item, note: path, noteTargets }));
  const listed = { path, kind: note.kind, action, from: unique(items.map((item) => item.path)) };
  return {
    diagnostics,
    files,
    adoptions,
    listed: action !== "adopt" || adoptions.length > 0 ? listed : undefined,
    copied: action === "create" ? items : [],
    idle: items.map(({ target }) => target).filter((target) => !targets.includes(target)),
  };
}

function notAdopted({ id }: Target): Diagnostic {
  const message = `${id} is not among the targets in ${CONFIG_FILE}, so its files stay yours. Add it there and import again to hand them over.`;
  return diagnostic("warning", "not-adopted", message, { target: id });
}

function workOf({ disk, history }: Session, steps: readonly Step[], newTargets: string[] | undefined): ImportWork {
  const adoptions = steps.flatMap((step) => step.adoptions ?? []);
  const config = newTargets
    ? [{ real: disk.resolve(CONFIG_FILE), bytes: Buffer.from(emitYaml({ targets: newTargets })) }]
    : [];
  return {
    files: [...steps.flatMap(({ files }) => files ?? []), ...config],
    manifest: adoptions.length > 0 ? manifestWith(history, adoptions) : undefined,
    adopted: adoptions.flatMap(({ item }) => item.files),
  };
}

/** Reads every harness's files, and works out the notes that stand for them. */
export function planImport(workspace: Workspace, options: ImportOptions = {}): ImportPlan {
  const { root, config } = workspace;
  const sources = findTargets(options.from ?? detectTargets(root, options.targets), options.targets);
  const newTargets = workspace.configured ? undefined : defaultTargets(root, sources.targets, options.targets);
  const { session, diagnostics } = openSession(
    { ...workspace, config: { ...config, targets: newTargets ?? config.targets } },
    options,
  );
  const opening = [...sources.diagnostics, ...diagnostics];
  if (!session || hasErrors(opening))
    return { ok: false, root, diagnostics: opening, notes: [], newTargets, bookkeeping: undefined };

  const reading = readItems({ ...session, enabled: session.targets }, sources.targets);
  // A broken note in the vault is for a publish to report. Here it is only in the way of a new note of its name.
  const grouped = groupItems(reading.items, reading.items.length > 0 ? vaultSource.list(session).notes : []);
  const steps = grouped.groups.map((group, index) => {
    options.onProgress?.(`Importing ${index + 1}/${grouped.groups.length}`);
    return importGroup(group, { ...session, left: reading.left });
  });
  const found = [
    ...opening,
    ...[reading, grouped, ...steps].flatMap((step) => step.diagnostics),
    ...warnOfIgnored(
      root,
      steps.flatMap(({ copied }) => copied ?? []),
    ),
    ...unique(steps.flatMap(({ idle }) => idle ?? [])).map(notAdopted),
  ];
  return {
    ok: true,
    root,
    diagnostics: uniqueBy(found, ({ file, message }) => `${file} ${message}`),
    notes: steps.flatMap(({ listed }) => listed ?? []),
    newTargets,
    bookkeeping: workOf(session, steps, newTargets),
  };
}
