import { RULE_TEXT_PATH, type DocumentSpec, type Target } from "@ws/harnesses";
import { readRunnerCall } from "@ws/hook-runner";
import {
  commandOf,
  findEarlierPart,
  hashPart,
  type FileOutput,
  type FoundPart,
  type GroupedEntry,
  type Match,
  type Part,
  type PartOutput,
  type PartRecord,
} from "@ws/outputs";
import { fillPath, render, withGrantsInPlace, withoutSpareTime, type Rendering } from "@ws/overrides-render/internal";
import { parseSource, respellMentions } from "@ws/readers";
import { RenderError, decode, finding, hashContent, isMap, toLf, trimLines, unfence, type Fields } from "@ws/repo";
import type { LoadedNote, Session } from "@ws/workspace";

/** A text as a kind reads it. */
export interface Version {
  keys: Fields;
  body?: string;
  comments: string[];
}

/** One hand edit in one output. */
export type HandEdit = { path: string; note: LoadedNote } & (
  { target: Target; base: Version; edited: Version; current: Version } | { asset: string; base: Buffer; edited: Buffer }
);

function documentVersion(path: string, bytes: Buffer, spec: DocumentSpec | undefined): Version {
  const text = toLf(decode(bytes).text);
  if (!spec) return { keys: {}, body: text, comments: [] };
  const scan = { diagnostics: [] };
  const isSidecar = spec.format === "markdown" && /\.ya?ml$/.test(path) && !/\.ya?ml$/.test(spec.path);
  const parsed = parseSource(scan, isSidecar ? "yaml" : spec.format, path, bytes);
  if (!parsed) throw new RenderError(finding("cannot-absorb.unparsed"));
  const { [spec.bodyKey ?? ""]: keyedBody, ...keys } = parsed.data;
  const body = spec.bodyKey ? String(keyedBody ?? "") : parsed.body;
  return { keys: withGrantsInPlace(spec, keys), body: isSidecar ? undefined : body, comments: parsed.comments };
}

/** What ws last wrote: today's rendering if the note is as it was, or else an earlier version that fits the record. */
function lastWritten({ disk, records, surroundings }: Session, { path, bytes, hash }: FileOutput): Buffer {
  const known = records.files.get(path) ?? [];
  if (known.some((record) => (record.standsFor ?? record.hash) === hash)) return bytes;
  const committed = surroundings.findEarlier(disk.resolve(path), (old) =>
    known.some((record) => record.hash === hashContent(old)),
  );
  if (!committed) throw new RenderError(finding("cannot-absorb.both-changed"));
  return committed;
}

function renderingsOf(
  { targets, options }: Session,
  { note, assets }: LoadedNote,
  ids: readonly string[],
): Rendering[] {
  return ids
    .flatMap((id) => targets.filter((target) => target.id === id))
    .map((target) => render(note, target, options, assets.length > 0));
}

export function readFileEdit(session: Session, note: LoadedNote, output: FileOutput, edited: Buffer): HandEdit {
  const { path } = output;
  if (output.notes || note.note.kind === "hook" || note.note.kind === "permission")
    throw new RenderError(finding("cannot-absorb.generated"));
  const base = lastWritten(session, output);
  const asset =
    output.mode === undefined
      ? undefined
      : note.assets.findLast(({ name, hash }) => path.endsWith(`/${name}`) && hash === output.hash);
  if (asset) return { path, note, asset: asset.name, base, edited };
  const renderings = renderingsOf(session, note, output.targets);
  const rendering =
    renderings.find(({ document }) => document?.path === path) ??
    renderings.find(({ document }) => document?.sidecars.length) ??
    renderings[0];
  const isPlainText = path === fillPath(RULE_TEXT_PATH, note.note.id);
  if (
    !rendering ||
    (!isPlainText &&
      !output.bytes.includes(trimLines(rendering.document?.body ?? "").slice(0, 40)) &&
      note.note.kind === "rule")
  )
    throw new RenderError(finding("cannot-absorb.pointer"));
  const spec = isPlainText ? undefined : rendering.document?.spec;
  const [before, after, current] = [base, edited, output.bytes].map((bytes) => documentVersion(path, bytes, spec)) as [
    Version,
    Version,
    Version,
  ];
  return { path, note, target: rendering.target, base: before, edited: after, current };
}

function partVersion({ type, at, value, comments = [] }: FoundPart): Version {
  if (type === "region") return { keys: {}, body: unfence(String(value)), comments: [] };
  if (type !== "hook") return { keys: isMap(value) ? value : {}, comments };
  const { group, entry } = value as GroupedEntry;
  return { keys: { event: at.at(-1), ...group, ...entry }, comments };
}

/** The same for a region or an entry. */
function lastWrittenPart({ surroundings }: Session, wanted: PartOutput, record: PartRecord | undefined): Part {
  if ((record?.standsFor ?? record?.hash) === hashPart(wanted)) return wanted;
  const committed = record && findEarlierPart(surroundings, wanted, record);
  if (!committed) throw new RenderError(finding("cannot-absorb.both-changed"));
  return committed;
}

const withoutPaths = (body: string): string => respellMentions(body, () => "");

export function readPartEdit(session: Session, note: LoadedNote, { wanted, found, record }: Match): HandEdit {
  const [rendering] = renderingsOf(session, note, wanted?.targets ?? []);
  if (!wanted || !found || !rendering) throw new RenderError(finding("cannot-absorb.unwanted"));
  const callsRunner = readRunnerCall(commandOf(wanted) ?? "") !== undefined;
  if (callsRunner && (note.note.kind !== "hook" || commandOf(found) !== commandOf(wanted)))
    throw new RenderError(finding("cannot-absorb.runner"));
  const current = partVersion(wanted);
  const holdsNote =
    wanted.type === "region"
      ? withoutPaths(current.body ?? "") === withoutPaths(trimLines(note.note.body))
      : note.note.kind === "hook" || note.note.kind === "mcp";
  const asMeant = (version: Version): Version =>
    callsRunner ? { ...version, keys: withoutSpareTime(rendering.target, version.keys) } : version;
  if (!holdsNote) throw new RenderError(finding("cannot-absorb.mixed"));
  return {
    path: wanted.file,
    note,
    target: rendering.target,
    base: asMeant(partVersion(lastWrittenPart(session, wanted, record))),
    edited: asMeant(partVersion(found)),
    current: asMeant(current),
  };
}
