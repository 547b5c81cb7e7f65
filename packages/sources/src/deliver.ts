// From a source's files to the files that its folder in the vault should hold.
import { KIND_FOLDERS } from "@ws/harnesses";
import type { Diagnostic, Note } from "@ws/overrides-render";
import {
  findHiddenBytes,
  finding,
  folderOf,
  hashContent,
  hideSecretsInLine,
  inScratchFolder,
  isInside,
  LICENCE,
  nameOf,
  own,
  RenderError,
  uniqueBy,
} from "@ws/repo";
import {
  findSecretInNote,
  loadWorkspace,
  matchesNote,
  type Lock,
  type SourceFile,
  type SourceSpec,
} from "@ws/workspace";
import { convert, type Candidate, type Home } from "./convert.js";
import { discover, type Bundle } from "./discover.js";
import type { Download } from "./download.js";
import { GUARD_REMOVED, type Lift } from "./limits.js";
import { withProjectNames } from "./names.js";
import { findRunning } from "./runs.js";
import { FILES_FOLDER } from "./scripts.js";
import { describeSkipped, withoutPointers } from "./skipped.js";
import type { SourceItem } from "./types.js";

export const itemName = ({ kind, id }: Note): string => `${KIND_FOLDERS[kind]}/${id}`;

/** What a source offers, of what `only` picks. */
export interface Offer {
  candidates: Candidate[];
  remote: SourceItem[];
  licences: Map<string, SourceFile>;
  diagnostics: Diagnostic[];
}

function readTheirConfig({ files }: Download): { vault: string; stem: string } {
  const file = files.get("ws.yaml");
  return file
    ? inScratchFolder([["ws.yaml", file]], (root) => loadWorkspace(root).config)
    : { vault: "vault", stem: "ap" };
}

function isPluginNamed(glob: string, plugin: string | undefined): boolean {
  return (
    plugin !== undefined &&
    matchesNote(`skills/${glob.replace(/^plugins\//, "")}`, { kind: "skill", id: plugin, name: plugin })
  );
}

/** Converting is the slow part, so the kinds that no glob can pick are left out before it. */
function narrowed(bundle: Bundle, only: readonly string[]): Bundle {
  const folders = Object.values(KIND_FOLDERS);
  if (only.some((glob) => isPluginNamed(glob, bundle.plugin) || /^[^/]*[*{]/.test(glob))) return bundle;
  const isOtherKind = (path: string): boolean =>
    folders.some((folder) => path.split("/")[1] === folder && !only.some((glob) => glob.startsWith(`${folder}/`)));
  return { ...bundle, project: new Map([...bundle.project].filter(([path]) => !isOtherKind(path))) };
}

function licencesOf({ files }: Download, bundles: readonly Bundle[]): Map<string, SourceFile> {
  const inFolder = (folder: string, suffix: string): [string, SourceFile][] =>
    [...files].flatMap(([path, { bytes }]): [string, SourceFile][] =>
      folderOf(path) === folder && LICENCE.test(nameOf(path))
        ? [[nameOf(path).replace(/\.md$/i, "") + suffix, { bytes, executable: false }]]
        : [],
    );
  return new Map([
    ...inFolder(".", ""),
    ...bundles.flatMap(({ folder, plugin }) => (folder === "." ? [] : inFolder(folder, `-${plugin}`))),
  ]);
}

function refuseUnsafeParts({ unsafe }: Download, candidates: readonly Candidate[], picksAll: boolean): Diagnostic[] {
  const skills = candidates.flatMap(({ note, origin }) => (note.kind === "skill" ? folderOf(origin) : []));
  const matters = (path: string): boolean =>
    skills.some((folder) => folder === "." || isInside(path, folder)) ||
    (picksAll && path.split("/").some((step) => [...Object.values(KIND_FOLDERS), "scripts"].includes(step)));
  return [...unsafe].flatMap(([path, problem]) =>
    matters(path) ? finding("unsafe-path.source-file", { path: JSON.stringify(path), problem }) : [],
  );
}

function refuseSecret({ note, files }: Candidate): Diagnostic | undefined {
  const found = findSecretInNote({ note, assets: Array.from(files, ([name, { bytes }]) => ({ name, bytes })) });
  return (
    found && finding("literal-secret.source", { item: itemName(note), reason: found.reason }, { severity: "warning" })
  );
}

function isExcluded(glob: string, { note, plugin }: Candidate): boolean {
  const inPlugin = glob.startsWith(`${plugin}/`) && matchesNote(glob.slice(`${plugin}/`.length), note);
  return inPlugin || matchesNote(glob, note) || isPluginNamed(glob, plugin);
}

export function readOffer(fetched: Download, { only, exclude = [], prefix }: SourceSpec, home: Home): Offer {
  const isKept = (one: Candidate): boolean => !exclude.some((glob) => isExcluded(glob, one));
  const theirs = readTheirConfig(fetched);
  const found = discover(fetched.files, nameOf(home.folder), theirs.vault);
  const bundles = found.bundles
    .map((bundle) => (only ? narrowed(bundle, only) : bundle))
    .filter(({ project }) => project.size > 0);
  const picks = (glob: string, { note, plugin }: Candidate): boolean =>
    matchesNote(glob, note) || isPluginNamed(glob, plugin);
  const converted = bundles.map((bundle) => {
    const { candidates, diagnostics } = convert(fetched.files, bundle, home, theirs.stem);
    const asked = candidates.filter(isKept).filter((one) => only?.some((glob) => picks(glob, one)) ?? true);
    const refusals = asked.map(refuseSecret);
    const picked = asked.filter((_, index) => !refusals[index]);
    const isAboutPicked = ({ code, detail }: Diagnostic): boolean =>
      !only ||
      code === "literal-secret" ||
      only.some((glob) => isPluginNamed(glob, bundle.plugin)) ||
      picked.some(({ origin }) => detail?.inSource?.file.startsWith(origin));
    return {
      bundle,
      offered: candidates,
      picked,
      diagnostics: [...diagnostics.filter(isAboutPicked), ...refusals.flatMap((found) => found ?? [])],
    };
  });
  // Plugins of one marketplace often carry the very same note.
  const candidates = uniqueBy(
    converted.flatMap(({ picked }) => picked),
    ({ path, note }) => `${path} ${note.text}`,
  );
  const remote = found.remote.filter(({ plugin }) => only?.some((glob) => isPluginNamed(glob, plugin)) ?? true);
  const idle = (only ?? []).filter((glob) => !candidates.some((one) => picks(glob, one)));
  // Beside `only`, the kinds and plugins that it cannot pick are not read, so only a glob for a kind that was read can be judged.
  const offered = converted.flatMap((one) => one.offered);
  const isJudged = (glob: string): boolean =>
    !only || offered.some(({ note }) => glob.startsWith(`${KIND_FOLDERS[note.kind]}/`));
  const idleExcludes = exclude.filter((glob) => isJudged(glob) && !offered.some((one) => isExcluded(glob, one)));
  const diagnostics = [
    ...converted.flatMap((one) => one.diagnostics),
    ...refuseUnsafeParts(fetched, candidates, !only),
    ...describeSkipped(
      fetched,
      found.bundles.filter(({ plugin }) => only?.some((glob) => isPluginNamed(glob, plugin)) ?? true),
      candidates,
      !only,
    ),
    ...(candidates.length > 0 ? [...idle, ...idleExcludes] : []).map((glob) =>
      finding("no-such-note.source", { glob }, { severity: "warning" }),
    ),
  ];
  return {
    candidates: withProjectNames(
      candidates.map((one) => withoutPointers(fetched, one)),
      home,
      prefix,
    ),
    remote,
    diagnostics,
    licences: licencesOf(
      fetched,
      converted.flatMap(({ bundle, picked }) => (picked.length > 0 ? bundle : [])),
    ),
  };
}

export function requireSomething({ candidates, remote }: Offer, { only }: SourceSpec): void {
  if (candidates.length > 0) return;
  throw new RenderError(finding("source-empty", { only, name: remote[0]?.name, remote: remote[0]?.remote }));
}

/** The files that a source's folder should hold, but for its lock. */
export interface Delivery {
  files: Map<string, SourceFile>;
  notes: Candidate[];
  allowed: Record<string, string>;
  /** Files that stay as they are, since nobody has agreed to their change. */
  held: Set<string>;
  /** The notes among those. */
  waiting: string[];
  /** The notes of which something that would run has never been taken. */
  leftOut: string[];
  diagnostics: Diagnostic[];
}

/** Keeps a note as it is, with the scripts that it names. */
function hold(delivery: Delivery, home: Home, { allowed, files }: Consent, { path, note, phrases }: Lift): void {
  const isNamed = (file: string): boolean =>
    isInside(file, FILES_FOLDER) && note.text.replace(/\\?["']/g, "").includes(`${home.folder}/${folderOf(file)}`);
  for (const file of [path, ...Object.keys(files).filter(isNamed)]) delivery.held.add(file);
  if (Object.hasOwn(allowed, path)) delivery.allowed[path] = allowed[path] as string;
  delivery.waiting.push(path);
  const awaitsHeir =
    delivery.leftOut.some((other) => folderOf(other) === folderOf(path)) && phrases.includes(GUARD_REMOVED);
  delivery.diagnostics.push(finding("needs-allow-widen", { item: itemName(note), phrases, awaitsHeir }));
}

/** What has been delivered and allowed so far. */
type Consent = Pick<Lock, "allowed" | "files" | "waiting"> & { isAtSameCommit?: boolean };

/** The source has not changed since a person allowed this note. Only the way in which ws delivers it has. */
function isSettled({ allowed, files, waiting, isAtSameCommit }: Consent, { path, files: scripts }: Candidate): boolean {
  const isAsLocked = ([file, { bytes }]: [string, SourceFile]): boolean =>
    file.endsWith(".md") || (own(files, file) ?? hashContent(bytes)) === hashContent(bytes);
  return (
    isAtSameCommit === true &&
    Object.hasOwn(allowed, path) &&
    !waiting?.includes(path) &&
    [...scripts].every(isAsLocked)
  );
}

/** With `allowRun`, all that runs is allowed as it is now. The notes of `lifts` stay as they are. */
export function deliver(
  offer: Offer,
  home: Home,
  consent: Consent,
  allowRun: boolean,
  lifts: readonly Lift[] = [],
): Delivery {
  const { allowed } = consent;
  const delivery: Delivery = {
    waiting: [],
    leftOut: [],
    files: new Map(offer.licences),
    notes: [],
    allowed: {},
    held: new Set(),
    diagnostics: [],
  };
  for (const candidate of offer.candidates) {
    const { path, note } = candidate;
    if (lifts.some((lift) => lift.path === path || lift.heir === path)) {
      for (const file of candidate.files.keys()) delivery.held.add(file);
      continue;
    }
    const [running, before] = [findRunning(candidate, home), Object.hasOwn(allowed, path) ? allowed[path] : undefined];
    const isAllowed = !running || allowRun || running.hash === before;
    const taken = isAllowed ? candidate : running.harmless;
    // One that has come to run something stays too, since it may hold a limit.
    const staysAsItWas = !taken && Object.hasOwn(consent.files, path);
    const hash = isAllowed ? running?.hash : before;
    if (hash !== undefined && (isAllowed || staysAsItWas)) delivery.allowed[path] = hash;
    if (staysAsItWas) for (const file of [path, ...candidate.files.keys()]) delivery.held.add(file);
    if (taken) {
      delivery.notes.push(taken);
      for (const [file, content] of [
        [path, { bytes: Buffer.from(taken.note.text), executable: false }] as const,
        ...taken.files,
      ])
        delivery.files.set(file, content);
    }
    if (isAllowed || (staysAsItWas && isSettled(consent, candidate))) continue;
    delivery[staysAsItWas ? "waiting" : "leftOut"].push(path);
    delivery.diagnostics.push(
      finding("needs-allow-run", {
        item: itemName(note),
        staysAsItWas,
        isTaken: taken !== undefined,
        what: hideSecretsInLine(running.what),
      }),
    );
  }
  for (const lift of lifts) hold(delivery, home, consent, lift);
  // Another note may bring the same folder, and a new file there could be loaded by a script that waits.
  for (const path of delivery.held)
    if (isInside(path, FILES_FOLDER) && !Object.hasOwn(consent.files, path)) delivery.files.delete(path);
  for (const [path, { bytes }] of delivery.files) {
    const hidden = findHiddenBytes(path, bytes).find(({ severity }) => severity === "warning");
    if (hidden)
      delivery.diagnostics.push(
        finding("hidden-text.in-source", { line: hidden.line, path, what: hidden.message }, { severity: "error" }),
      );
  }
  return delivery;
}
