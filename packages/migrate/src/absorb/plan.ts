import { encodeText } from "@ws/appdata";
import {
  amendRecords,
  diffOf,
  gistOf,
  hashComments,
  keyRecords,
  realOnRecord,
  recordPart,
  toDrift,
  type Drift,
  type Manifest,
  type PartRecord,
} from "@ws/outputs";
import { parseNote, type Note } from "@ws/overrides-render";
import { asList, findFrontmatter, splitTools } from "@ws/overrides-render/internal";
import type { PublishOptions } from "@ws/publish";
import { startPlan, type Work } from "@ws/publish/internal";
import { findWidenings, type MirroredNote } from "@ws/readers";
import {
  CONFIG_FILE,
  RenderError,
  changeFiles,
  childPath,
  decode,
  decodeLeniently,
  finding,
  folderOf,
  groupBy,
  hasErrors,
  hashContent,
  isInside,
  toDiagnostic,
  toLf,
  trimLines,
  unique,
  withLockOf,
  type Diagnostic,
} from "@ws/repo";
import { findSecretInNote, type LoadedNote, type Original, type Session, type Workspace } from "@ws/workspace";
import { readFileEdit, readPartEdit, type HandEdit } from "./edits.js";
import { assetWithEdits, noteWithEdits, type NoteFileChange } from "./into-note.js";

export interface AbsorbOptions extends Pick<PublishOptions, "targets" | "extraNotes" | "env" | "home"> {
  /** Outputs, or folders of them, from the workspace's root. Default: every edited output. */
  paths?: readonly string[];
  /** Also take an edit that lifts a limit. */
  allowWiden?: boolean;
}

/** One file that edits go to. */
export interface Absorbed {
  path: string;
  /** The outputs that were edited. */
  from: string[];
  /** A unified diff of the change. */
  diff: string;
  /** It is a mirrored file, which ws never writes. The diff is for a person to apply. */
  isMirrored: boolean;
  /** The file or an edited output is git-ignored, or readable by its owner alone. Show the diff only on request. */
  isPrivate?: boolean;
}

/** What `ws absorb` would do. Making one writes nothing. */
export interface AbsorbPlan {
  /** False when some edit was refused. The others are taken all the same. */
  ok: boolean;
  root: string;
  diagnostics: Diagnostic[];
  absorbed: Absorbed[];
}

/** An edited output or part, before it is read. */
interface Candidate {
  path: string;
  drift: Drift;
  read: (note: LoadedNote) => HandEdit;
  /** Puts it on record as it is now, so that the next publish may replace it. */
  adopt: (manifest: Manifest) => void;
}

function listCandidates({ session, wanted, compared }: Work): Candidate[] {
  const outputs = new Map(wanted.files.map((file) => [file.path, file]));
  const whole = compared.drift.flatMap((drift): Candidate[] => {
    const { path, state, part, before } = drift;
    const output = outputs.get(path);
    if (state !== "edited" || part !== undefined || !output || !Buffer.isBuffer(before)) return [];
    const real = realOnRecord(path, session.disk.resolve(path));
    const record = {
      hash: hashContent(before),
      gist: gistOf(before),
      real,
      note: output.note,
      targets: output.targets,
    };
    return [
      {
        path,
        drift,
        read: (note) => readFileEdit(session, note, output, before),
        adopt: ({ files }) => void (path in files && (files[path] = record)),
      },
    ];
  });
  const parts = compared.shared.flatMap(({ path, edited }) =>
    edited.map((match): Candidate => {
      const { found, record } = match;
      const adopt = (manifest: Manifest): void => {
        const isIt = (other: PartRecord): boolean => other.file === record?.file && other.hash === record.hash;
        const adopted = (other: PartRecord): PartRecord =>
          found ? { ...recordPart({ ...other, ...found }), real: other.real, comments: hashComments(found) } : other;
        manifest.parts = keyRecords(
          Object.values(manifest.parts).map((other) => (isIt(other) ? adopted(other) : other)),
        );
      };
      return { path, drift: toDrift(path, match), read: (note) => readPartEdit(session, note, match), adopt };
    }),
  );
  return [...whole, ...parts];
}

/** The change that a person is to make in a mirrored file: its text with the new body, or else the note's keys. */
function inOriginal({ note }: LoadedNote, original: Original, text: string): Omit<NoteFileChange, "path"> {
  const written = toLf(decodeLeniently(original.bytes));
  const start = findFrontmatter(text)?.bodyStart ?? 0;
  const [head, oldBody] = [text.slice(0, start), trimLines(note.body)];
  const changesBodyAlone = note.text.startsWith(head) && oldBody !== "" && written.includes(oldBody);
  const [before, after] = changesBodyAlone
    ? [written, written.replace(oldBody, () => trimLines(text.slice(start)))]
    : [note.text, text];
  return { before: Buffer.from(before), after: Buffer.from(after) };
}

/** How the note with this text would hold less back, or ask less. */
function findWideningsIn({ options }: Session, note: Note, text: string, path: string | undefined): string[] {
  const edited = parseNote(text, { ...options, path });
  if (!edited.ok) return [];
  const [before = [], after = []] = [note, edited.note].map(({ fields, overrides }) =>
    splitTools([fields, ...Object.values(overrides)].flatMap((keys) => asList(keys["allowed-tools"]))),
  );
  const approved = after.filter((tool) => !before.includes(tool));
  return [
    ...findWidenings(note, edited.note, options),
    ...(approved.length > 0 ? [`it lets ${approved.join(", ")} run without asking`] : []),
  ];
}

function changesFor(
  session: Session,
  loaded: LoadedNote,
  edits: readonly HandEdit[],
): { changes: NoteFileChange[]; widenings: string[] } {
  const { note, assets, originals: [original] = [] } = loaded;
  const path = original?.path ?? note.path ?? "";
  const ofAssets = edits.filter((edit) => "asset" in edit);
  const beside = [...groupBy(ofAssets, ({ asset }) => asset)].map(([name, same]) => {
    const before = assets.find((asset) => asset.name === name)?.bytes ?? Buffer.alloc(0);
    return { path: childPath(folderOf(path), name), before, after: assetWithEdits(before, same) };
  });
  const notePath = (loaded as Partial<MirroredNote>).virtualPath ?? note.path;
  const text = noteWithEdits(
    session,
    loaded,
    notePath,
    edits.filter((edit) => "target" in edit),
  );
  if (text === note.text) return { changes: beside, widenings: [] };
  const widenings = findWideningsIn(session, note, text, notePath);
  if (original) return { changes: [{ path, ...inOriginal(loaded, original, text) }, ...beside], widenings };
  const edited = parseNote(text, { ...session.options, path });
  const secret = edited.ok && findSecretInNote({ note: edited.note, assets: [] });
  if (secret) throw new RenderError(finding("literal-secret.edit", { reason: secret.reason }));
  const before = session.workspaceDisk.seen(session.workspaceDisk.resolve(path)) ?? Buffer.alloc(0);
  return { changes: [{ path, before, after: encodeText(text, decode(before).encoding) }, ...beside], widenings };
}

interface Outcome {
  diagnostics: Diagnostic[];
  absorbed?: Absorbed[];
  writes?: NoteFileChange[];
  taken?: readonly Candidate[];
}

/** All of one note's edits are taken, or none. */
function absorbInto(
  session: Session,
  loaded: LoadedNote | undefined,
  candidates: readonly Candidate[],
  allowWiden: boolean,
): Outcome {
  try {
    if (!loaded || loaded.note.path === CONFIG_FILE) throw new RenderError(finding("cannot-absorb.no-note"));
    const edits = candidates.map(({ read }) => read(loaded));
    const { changes, widenings } = changesFor(session, loaded, edits);
    const isMirrored = loaded.originals !== undefined;
    const isWidening = widenings.length > 0;
    if (isWidening && !allowWiden && !isMirrored)
      throw new RenderError(finding("widening-edit.refused", { widenings, path: loaded.note.path }));
    const isPrivate = candidates.some(({ drift }) => drift.isPrivate);
    const from = unique(candidates.map(({ path }) => path));
    const absorbed = changes.map(({ path, before, after }) => ({
      path,
      from,
      diff: diffOf({ before, after }),
      isMirrored,
      ...(isPrivate && { isPrivate }),
    }));
    return {
      diagnostics: isWidening
        ? from.map((file) => finding("widening-edit.taken", { widenings }, { file, severity: "warning" }))
        : [],
      absorbed,
      ...(!isMirrored && { writes: changes, taken: candidates }),
    };
  } catch (error) {
    return {
      diagnostics: candidates.map(({ path, drift }) => ({
        ...toDiagnostic(error, path),
        ...(!drift.isPrivate && { diff: diffOf({ before: drift.after, after: drift.before }, 40) }),
      })),
    };
  }
}

function prepare(
  workspace: Workspace,
  { paths, allowWiden = false, ...options }: AbsorbOptions,
): { plan: AbsorbPlan; apply?: () => void } {
  const { root } = workspace;
  const { plan: publish, work } = startPlan(workspace, { ...options, force: true });
  if (!publish.ok || !work)
    return {
      plan: {
        ok: false,
        root,
        diagnostics: publish.diagnostics.filter(({ severity }) => severity === "error"),
        absorbed: [],
      },
    };
  const { session, notes } = work;
  const isAt = (place: string, { path }: Candidate): boolean =>
    place === "." || isInside(path, place) || isInside(session.disk.resolve(path), session.disk.resolve(place));
  const all = listCandidates(work);
  const idle = (paths ?? []).filter((place) => place !== "." && !all.some((candidate) => isAt(place, candidate)));
  const chosen = all.filter((candidate) => paths?.some((place) => isAt(place, candidate)) ?? true);
  const outcomes = [...groupBy(chosen, ({ drift }) => drift.note)].map(([path, same]) =>
    absorbInto(
      session,
      notes.find(({ note }) => note.path === path),
      same,
      allowWiden,
    ),
  );
  const diagnostics = [
    ...idle.map((file) => finding("cannot-absorb.no-edit", {}, { file })),
    ...outcomes.flatMap((outcome) => outcome.diagnostics),
  ];
  function apply(): void {
    const taken = outcomes.flatMap((outcome) => outcome.taken ?? []);
    const disk = session.workspaceDisk;
    const writes = outcomes.flatMap((outcome) => outcome.writes ?? []);
    changeFiles(
      disk,
      writes.map(({ path, before, after }) => ({ real: disk.resolve(path), before, after, isPrecious: true })),
    );
    if (taken.length > 0)
      amendRecords(session.workspaceDisk, session.history, (manifest) => taken.forEach(({ adopt }) => adopt(manifest)));
  }
  return {
    plan: {
      ok: !hasErrors(diagnostics),
      root,
      diagnostics,
      absorbed: outcomes.flatMap(({ absorbed }) => absorbed ?? []),
    },
    apply,
  };
}

/** Works out how hand edits in outputs go back into their notes. */
export function planAbsorb(workspace: Workspace, options: AbsorbOptions = {}): AbsorbPlan {
  return prepare(workspace, options).plan;
}

/** Plans, and writes the notes, under the workspace lock. No output changes until the next publish. */
export function absorbEdits(workspace: Workspace, options: AbsorbOptions = {}): AbsorbPlan {
  if (!workspace.configured) return planAbsorb(workspace, options);
  return withLockOf(workspace, () => {
    const { plan, apply } = prepare(workspace, options);
    apply?.();
    return plan;
  });
}
