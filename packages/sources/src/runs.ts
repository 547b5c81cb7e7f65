// Nothing of a source runs, or lets something run unasked, until a person has said so.
import { HARNESSES, isTableRoot } from "@ws/harnesses";
import { parseNote, writeNote, type Note } from "@ws/overrides-render";
import { findWidenings } from "@ws/readers";
import { folderOf, getAt, hashContent, hashData, isInside, isMap } from "@ws/repo";
import type { Candidate, Home } from "./convert.js";
import { FILES_FOLDER, RUN_BY_NAME } from "./scripts.js";

/** A harness's keys that start a program or spare a question. */
const RUNNING_KEY = /^(?:hooks|mcp[-_]?servers|allowed-?tools|extensions|sub_recipes|retry|dependencies)\b/i;
const GRANTING_KEY = /^(?:permission(?:Mode)?|approval_policy|sandbox_mode)\b/i;
const GRANT = /allow|bypass|accept|auto|never|full-access/i;
const INSERT = /(?<!\S)!`[^`]+`|^\s*```!\s*\n[^]*?```/gm;
/** Other harnesses are less strict about what they run, and get such a note only where it says that they may. */
const LOOSE_INSERT = /!`[^`]+`|!\{[^}]*\}?/g;

/** What in a note would run. */
export interface Running {
  /** As a phrase. */
  what: string;
  /** Changes when that, or a script that it names, does. */
  hash: string;
  /** The note without it, where it only spares a question. A note never comes without a hook or a server of its own. */
  harmless?: Candidate;
}

function runningKeys({ frontmatter, stem }: Note): string[][] {
  const isRunning = (key: string, value: unknown): boolean =>
    (RUNNING_KEY.test(key) && value !== "") || (GRANTING_KEY.test(key) && GRANT.test(JSON.stringify(value)));
  const entries = (value: unknown): [string, unknown][] => Object.entries(isMap(value) ? value : {});
  return entries(frontmatter).flatMap(([key, value]): string[][] => {
    const name = key.toLowerCase();
    if (name === "allowed-tools" || name === `${stem}-allow`.toLowerCase()) return [[key]];
    if (![`${stem}-overrides`, `${stem}-native`].some((block) => block.toLowerCase() === name)) return [];
    return entries(value).flatMap(([target, keys]) =>
      entries(keys).flatMap(([inner, held]) => (isRunning(inner, held) ? [[key, target, inner]] : [])),
    );
  });
}

const MANIFESTS = HARNESSES.flatMap(({ plugin }) => plugin?.manifests ?? []);
const RUNNING_LINE = new RegExp(`^ *["']?${RUNNING_KEY.source.slice(1)}|${LOOSE_INSERT.source}|^\\s*\`\`\`!`, "im");

/** The files beside a skill that a harness acts on by itself: a plugin's, a project's, or those of a skill inside it. */
function findLiveFiles({ path: notePath, files }: Candidate): string[] {
  const beside = [...files].filter(([path]) => isInside(path, folderOf(notePath)));
  const isPlugin = beside.some(([path]) => MANIFESTS.some((name) => name.includes("/") && path.endsWith(`/${name}`)));
  const isLive = (path: string, text: () => string): boolean =>
    /(?:^|\/)(?:SKILL\.md|agents\/[^/]+\.ya?ml)$/i.test(path)
      ? RUNNING_LINE.test(text())
      : !/\.mdc?$/i.test(path) && isTableRoot(path);
  return beside.flatMap(([path, { bytes }]) => (isPlugin || isLive(path, () => bytes.toString()) ? path : []));
}

export function findRunning(candidate: Candidate, home: Home): Running | undefined {
  const tests = [...candidate.files].filter(([path]) => !isInside(path, FILES_FOLDER) && RUN_BY_NAME.test(path));
  if (tests.length === 0) return findRunningInNote(candidate, home);
  const rest = {
    ...candidate,
    files: new Map([...candidate.files].filter(([path]) => !tests.some(([other]) => other === path))),
  };
  const running = findRunningInNote(rest, home);
  return {
    what: [running?.what, `files that a project's own tools would run, such as ${tests[0]?.[0]}`]
      .filter(Boolean)
      .join(", and "),
    hash: hashData([running?.hash ?? "", ...tests.map(([path, { bytes }]) => [path, hashContent(bytes)])]),
    harmless: running ? running.harmless : rest,
  };
}

function findRunningInNote(candidate: Candidate, { vault, stem }: Home): Running | undefined {
  const { note, files } = candidate;
  const hashOf = (parts: unknown): string => {
    const scripts = [...files]
      .filter(([path]) => !path.endsWith(".md"))
      .map(([path, { bytes }]) => [path, hashContent(bytes)]);
    return hashData([parts, Object.fromEntries(scripts)]);
  };
  if (note.kind === "hook" || note.kind === "mcp") {
    const { description: _description, ...fields } = note.fields;
    const action = [fields.command ?? fields.url ?? "its own action", ...(fields.args ?? [])].join(" ");
    return {
      what: `${note.kind === "hook" ? "a hook" : "a server"} (${action})`,
      hash: hashOf([fields, note.overrides]),
    };
  }
  const inserts =
    note.kind === "rule" ? [] : (note.body.match(note.fields["allow-widening"] ? LOOSE_INSERT : INSERT) ?? []);
  const keys = runningKeys(note);
  const live = note.kind === "skill" ? findLiveFiles(candidate) : [];
  const hash = hashOf([
    inserts,
    keys.map((path) => [path, getAt(note.frontmatter, path)]),
    ...live.map((path) => hashContent(files.get(path)?.bytes as Buffer)),
  ]);
  const shown = live.find((path) => !/\.mdc?$/i.test(path)) ?? live[0];
  if (shown !== undefined) return { what: `files that a harness acts on by itself, such as ${shown}`, hash };
  if (inserts[0] !== undefined) return { what: `a shell command in its text (${inserts[0].trim()})`, hash };
  if (keys.length === 0) return undefined;
  const onlyApproves = keys.every((path) => /allow/i.test(path.at(-1) ?? "") || GRANTING_KEY.test(path.at(-1) ?? ""));
  const rest = parseNote(
    writeNote(
      note,
      keys.map((path) => ({ path, value: undefined })),
    ),
    { vault, stem, path: note.path },
  );
  return {
    what: `its ${keys.map((path) => `"${path.at(-1)}"`).join(" and ")}`,
    hash,
    harmless:
      rest.ok && onlyApproves && findWidenings(note, rest.note).length === 0
        ? { ...candidate, note: rest.note }
        : undefined,
  };
}
