import type { Target } from "@ws/harnesses";
import { pathsIn } from "@ws/outputs";
import { emitYaml } from "@ws/overrides-render/internal";
import { groupItems, readContextOf, readItems } from "@ws/readers";
import { CONFIG_FILE, finding, hasErrors, isSafePath, unique, uniqueBy, type Diagnostic } from "@ws/repo";
import {
  SKILL_FILE,
  asPlaced,
  configSchemaComment,
  editConfig,
  openSession,
  vaultSource,
  type ConfigEdit,
  type Session,
  type Workspace,
} from "@ws/workspace";
import { manifestWith } from "./adopt.js";
import { findSources, newConfigFor, type NewConfig } from "./detect.js";
import { withoutHarmful } from "./predict.js";
import { describeLeftAlone } from "./left-alone.js";
import { checkPaths, leaveMirror, selectFiles } from "./selection.js";
import { importGroup } from "./step.js";
import type { ImportCommit, ImportOptions, ImportPlan, ImportedNote, NoteWrite } from "./types.js";

function notAdopted({ id }: Target): Diagnostic {
  return finding("not-adopted", { target: id }, { target: id });
}

function describePersonal({ path, from: [file] }: ImportedNote): Diagnostic {
  return finding("ignored-source", { path }, { file });
}

function configChange(session: Session, edit: ConfigEdit | undefined, newConfig: NewConfig | undefined): NoteWrite[] {
  const { disk } = session;
  const real = disk.resolve(CONFIG_FILE);
  const after = newConfig
    ? Buffer.from(configSchemaComment(session.workspace) + emitYaml(newConfig))
    : edit && editConfig(disk, [edit]);
  return after ? [{ real, before: disk.seen(real), after, isPrecious: true }] : [];
}

/** Reads every harness's files, and works out the notes that stand for them. */
export function planImport(workspace: Workspace, options: ImportOptions = {}): ImportPlan {
  const { root, config } = workspace;
  const { paths } = options;
  const sources = findSources(workspace, options);
  const newConfig = workspace.configured ? undefined : newConfigFor(workspace, sources.targets, options.targets);
  const newTargets = newConfig?.targets;
  const { session, diagnostics } = openSession({ ...workspace, config: { ...config, ...newConfig } }, options);
  const opening = [...sources.diagnostics, ...diagnostics];
  const refused = (found: Diagnostic[]): ImportPlan => ({
    ok: false,
    root,
    diagnostics: found,
    notes: [],
    newTargets,
  });
  if (!session || hasErrors(opening)) return refused(opening);

  const { wants, reasonFor } = selectFiles(session, paths);
  const reading = readItems(
    readContextOf(session, { wants, moves: true }),
    paths && !options.from ? session.everyTarget : asPlaced(session, sources.targets),
  );
  // A broken note in the vault is for a publish to report. Here it is only in the way of a new note of its name.
  const inVault = reading.items.length > 0 ? vaultSource.list(session).notes : [];
  const grouped = groupItems(reading.items, inVault);
  const drafted = grouped.groups.map((group, index) => {
    options.onProgress?.(`Importing ${index + 1}/${grouped.groups.length}`);
    const step = importGroup(group, { ...session, left: reading.left });
    return options.adopts === false ? { ...step, adoptions: [] } : step;
  });
  const { steps, foresight } = withoutHarmful(session, drafted, inVault);

  const said = [reading, grouped, ...steps].flatMap((step) => step.diagnostics);
  const mentioned = said.flatMap(({ file }) => file ?? []);
  const imported = steps.flatMap(({ built }) => built?.items ?? []);
  // A file that has a finding of its own has been given its reason.
  const leftAlone = describeLeftAlone(session, [...imported.map(({ path }) => path), ...mentioned], reasonFor);
  const installed = leftAlone.flatMap(({ file = "" }) => (reasonFor(file) && SKILL_FILE.test(file) ? file : []));
  const mistyped = checkPaths(session, paths ?? [], [
    ...reading.items.map(({ path }) => path),
    ...mentioned,
    ...installed,
  ]);
  if (mistyped.length > 0) return refused([...opening, ...mistyped]);

  const found = [
    ...opening,
    ...said,
    ...steps.flatMap(({ isPersonal, listed }) =>
      isPersonal && listed?.action === "create" ? describePersonal(listed) : [],
    ),
    ...unique(steps.flatMap(({ idle }) => idle ?? [])).map(notAdopted),
    ...leftAlone,
  ];
  const adoptions = steps.flatMap((step) => step.adoptions ?? []);
  const edit = leaveMirror(
    session,
    paths ?? [],
    imported,
    mentioned.filter((file) => !imported.some(({ path }) => path === file)),
  );
  const manifest = adoptions.length > 0 ? manifestWith(session, adoptions, foresight) : undefined;
  const isIgnored = (path: string): boolean => isSafePath(path) && session.exposureAt(path).isIgnored;
  const commit: ImportCommit = {
    files: [...steps.flatMap(({ files }) => files ?? []), ...configChange(session, edit, newConfig)],
    record: manifest && { history: session.history, manifest, local: pathsIn(manifest).filter(isIgnored) },
    workspace,
    adopted: adoptions.flatMap(({ item }) => item.files),
  };
  const notes = steps.flatMap(({ listed }) => listed ?? []);
  return {
    ok: true,
    root,
    diagnostics: uniqueBy(found, ({ file, message }) => `${file} ${message}`),
    notes,
    newTargets,
    commit,
  };
}

/** The notes, and the files beside them, that a plan would write. */
export function plannedFiles({ commit }: ImportPlan): { path: string; bytes: Buffer; mode?: number }[] {
  return (commit?.files ?? []).map(({ real, after, mode }) => ({
    path: real,
    bytes: after,
    mode,
  }));
}
