import type { Target } from "@ws/harnesses";
import { canonicalTarget } from "@ws/harnesses/targets";
import { parseNote, type Note } from "@ws/overrides-render";
import {
  DEFAULT_STEM,
  emitMarkdown,
  fieldOfKey,
  hasStem,
  isMeantFor,
  keyOf,
  namesOf,
  qualifiedName,
  render,
} from "@ws/overrides-render/internal";
import {
  CONFIG_FILE,
  didYouMean,
  finding,
  foldCase,
  getAt,
  isMap,
  joinFields,
  merge,
  readText,
  refusal,
  type Diagnostic,
  type Place,
  type Result,
} from "@ws/repo";
import { globTest, placeInConfig, type Config, type LoadedNote, type Session } from "@ws/workspace";
import type { MirroredNote } from "./read.js";
import type { servedTest } from "./served.js";

/** The globs under `amend` that name a note, in their order. */
export function amendersOf({ amend = {} }: Config, note: Note): string[] {
  const names = namesOf(note);
  return Object.keys(amend).filter((glob) => names.some(globTest([glob])));
}

export function placeInAmend({ workspaceDisk }: Session, ...steps: string[]): Place {
  return placeInConfig(readText(workspaceDisk, CONFIG_FILE) ?? "", ["amend", ...steps]);
}

/** With each block of overrides under its target's id, so that it merges with what the note has. */
function withTargetIds({ options }: Session, key: string, value: unknown): unknown {
  if (foldCase(key) !== keyOf("overrides", options.stem ?? DEFAULT_STEM) || !isMap(value)) return value;
  return joinFields(
    Object.entries(value).map(([name, block]) => ({ [canonicalTarget(name, options.targets) ?? name]: block })),
  );
}

type Amendable = LoadedNote & Pick<MirroredNote, "virtualPath">;

function applyOne(session: Session, { note, virtualPath }: Amendable, glob: string): Result<{ note: Note }> {
  const keys = Object.entries(session.workspace.config.amend?.[glob] ?? {}).filter(([key]) => hasStem(key, note.stem));
  const given = Object.fromEntries(keys.map(([key, value]) => [foldCase(key), withTargetIds(session, key, value)]));
  const parsed = parseNote(emitMarkdown(merge(note.frontmatter, given), note.body), {
    ...session.options,
    path: virtualPath,
  });
  const place = parsed.diagnostics.length > 0 ? placeInAmend(session, glob) : {};
  const diagnostics = parsed.diagnostics.map((found) => ({ ...found, ...place }));
  if (!parsed.ok) return { ok: false, diagnostics };
  if (parsed.note.kind !== note.kind || parsed.note.fields.dir !== note.fields.dir)
    return refusal(finding("wrong-shape.amend", {}, placeInAmend(session, glob)));
  return { ok: true, note: { ...parsed.note, path: note.path }, diagnostics };
}

/** The note with the keys that `amend` gives it, checked as in any note. */
export function amendNote<T extends Amendable>(
  session: Session,
  mirrored: T,
): { amended: T; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  let amended = mirrored;
  for (const glob of amendersOf(session.workspace.config, mirrored.note)) {
    const result = applyOne(session, amended, glob);
    diagnostics.push(...result.diagnostics);
    if (result.ok) amended = { ...amended, note: result.note };
  }
  return { amended, diagnostics };
}

/** Keys that are not ws's own, and entries that name no note. */
export function checkAmendments(session: Session, notes: readonly Note[]): Diagnostic[] {
  const { config } = session.workspace;
  const used = new Set(notes.flatMap((note) => amendersOf(config, note)));
  return Object.entries(config.amend ?? {}).flatMap(([glob, keys]) => {
    const overrides = keyOf("overrides", config.stem);
    const misplaced = Object.keys(keys)
      .filter((key) => !hasStem(key, config.stem))
      .map((key) =>
        finding(
          "misplaced-key.amend",
          { stem: config.stem, key, overrides },
          { ...placeInAmend(session, glob, key), severity: "error" },
        ),
      );
    return used.has(glob)
      ? misplaced
      : [
          ...misplaced,
          finding(
            "no-such-note.amend",
            { glob, hint: didYouMean(glob, notes.map(qualifiedName)) },
            { ...placeInAmend(session, glob), severity: "warning" },
          ),
        ];
  });
}

/** An override cannot reach a harness that reads the mirrored file itself. */
export function checkReach(
  session: Session,
  { note, originals, assets }: MirroredNote,
  isServed: ReturnType<typeof servedTest>,
): Diagnostic[] {
  const { config } = session.workspace;
  return amendersOf(config, note).flatMap((glob) => {
    const keys = Object.fromEntries(
      Object.entries(config.amend?.[glob] ?? {}).map(([key, value]) => [
        foldCase(key),
        withTargetIds(session, key, value),
      ]),
    );
    const isLimited = Object.keys(keys).some((key) => fieldOfKey(key, note.stem)?.limit);
    const isAffected = (target: Target): boolean =>
      isLimited ||
      getAt(keys, [keyOf("overrides", note.stem), target.id]) !== undefined ||
      (keyOf("targets", note.stem) in keys && !isMeantFor(note, target));
    const readsItself = (target: Target): boolean =>
      originals.some((original) => original.target === target.id) ||
      isServed(render(note, target, session.options, assets.length > 0), originals);
    return session.targets
      .filter((target) => isAffected(target) && readsItself(target))
      .map(({ id }) =>
        finding(
          "inert-override.mirrored",
          { path: originals[0]?.path },
          { ...placeInAmend(session, glob), target: id },
        ),
      );
  });
}
