// Nothing of a source runs, or lets something run unasked, until a person has said so.
import { parseNote, writeNote, type Note } from "@ws/overrides-render";
import { getAt, hashContent, hashData, isMap } from "@ws/repo";
import type { Candidate, Home } from "./convert.js";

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
  /** The note without it, where something is left. */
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

export function findRunning(candidate: Candidate, { vault, stem }: Home): Running | undefined {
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
  const hash = hashOf([inserts, keys.map((path) => [path, getAt(note.frontmatter, path)])]);
  if (inserts[0] !== undefined) return { what: `a shell command in its text (${inserts[0].trim()})`, hash };
  if (keys.length === 0) return undefined;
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
    harmless: rest.ok ? { ...candidate, note: rest.note } : undefined,
  };
}
