import { keySpec, keyedSpec, type Target } from "@ws/harnesses";
import { diagnostic, findSecret, getAt, isEmpty, own, sameData, unique, type Diagnostic, type Disk } from "@ws/repo";
import { keyOf } from "../note/fields.js";
import { isNeutralKey } from "../note/read-keys.js";
import type { Note } from "../note/types.js";
import type { NoteChange } from "../note/write.js";
import type { RenderOptions } from "../render/draft.js";
import { overrideBlockPath } from "../render/overrides.js";
import { render } from "../render/render.js";
import type { RouteContext } from "../route/routing.js";
import { findRestraint } from "./exposure.js";
import type { Item } from "./item.js";
import type { Member } from "./members.js";

/** Holds imported keys that would mislead if they stood bare. It reaches no output. */
const UNUSED_KEY = "imported";

/** Edits to a note's frontmatter, and what to tell people about them. */
export interface Amendment {
  changes: NoteChange[];
  diagnostics: Diagnostic[];
}

function setTargets({ stem }: Note, targets: string[]): NoteChange[] {
  return [{ path: [keyOf("targets", stem)], value: targets }];
}

/** Where an item restricts in a way that no canonical field can say, other harnesses would get it unrestricted. */
function pinOf({ item, variant }: Member): Item["pinned"] {
  const spec = keyedSpec(item.target, item.kind);
  const key = Object.keys(variant.override).find((name) => spec && keySpec(spec, name)?.restricts);
  return (
    item.pinned ??
    (key === undefined ? undefined : { targets: [item.target.id], reason: `no other harness could keep its "${key}"` })
  );
}

function warnOfRestraint(disk: Disk, { item, variant }: Member): Diagnostic[] {
  const restraint = findRestraint(disk, item, variant);
  const message = `Only ${item.target.label} holds this ${item.kind} back, by ${restraint}. If that matters, give it a limit or fewer targets.`;
  return restraint
    ? [diagnostic("warning", "unshared-restriction", message, { file: item.path, target: item.target.id })]
    : [];
}

/** Where a new note goes. `rivals` have something else of its name, which it must not be published over. */
export function chooseTargets(
  { disk, targets }: RouteContext,
  note: Note,
  members: readonly Member[],
  rivals: readonly Target[],
): Amendment {
  const pins = members.map(pinOf);
  const had = unique(members.flatMap(({ item }, index) => pins[index]?.targets ?? item.target.id));
  if (pins[0] && !pins.includes(undefined)) {
    const message = `This ${note.kind} goes to ${had.join(", ")} only: ${pins[0].reason}.`;
    return {
      changes: setTargets(note, had),
      diagnostics: [diagnostic("info", "kept-to-source", message, { file: members[0]?.item.path })],
    };
  }
  const excluded = rivals.map(({ id }) => id).filter((id) => !had.includes(id));
  const others = targets.map(({ id }) => id).filter((id) => !excluded.includes(id));
  return {
    changes: excluded.length > 0 ? setTargets(note, others) : [],
    diagnostics: members.flatMap((member) => warnOfRestraint(disk, member)),
  };
}

/** A note that exists, and names its targets, gains those that it is found in. */
export function joinTargets(note: Note, members: readonly Member[]): Amendment {
  const joined = unique([...(note.targets ?? []), ...members.map(({ item }) => item.target.id)]);
  return {
    changes: note.targets && joined.length > note.targets.length ? setTargets(note, joined) : [],
    diagnostics: [],
  };
}

/** A harness that had the note without enforcing its limits keeps it so. */
export function allowWidening(note: Note, members: readonly Member[], options: RenderOptions): Amendment {
  const { fields, stem } = note;
  const keepsWiderTools = ({ item: { target }, variant }: Member): boolean =>
    note.kind === "agent" &&
    !isEmpty(variant.override) &&
    render({ ...note, overrides: { [target.id]: variant.override } }, target, options).diagnostics.some(
      ({ code }) => code === "widening-override",
    );
  const before = fields["allow-widening"] ?? [];
  const value = unique([
    ...before,
    ...members.flatMap((member) => (member.variant.widen || keepsWiderTools(member) ? member.item.target.id : [])),
  ]);
  return {
    changes: value.length > before.length ? [{ path: [keyOf("allow-widening", stem)], value }] : [],
    diagnostics: [],
  };
}

function placeOfUnused(note: Note, { item }: Member, all: readonly Member[], key: string, value: unknown): string[] {
  const isUndisputed = [note.frontmatter, ...all.map(({ variant }) => variant.unused)].every((keys) =>
    sameData(own(keys, key) ?? value, value),
  );
  const mayStandBare = isUndisputed && key !== UNUSED_KEY && isNeutralKey(key, note.kind, note.stem);
  return mayStandBare ? [key] : [UNUSED_KEY, item.target.id, key];
}

function findSecretIn({ native, kind, assets }: Item): string | undefined {
  return (
    findSecret(native, [], kind === "hook") ?? assets.find(({ name }) => /(?:^|\/)\.env(?:\.local)?$/.test(name))?.name
  );
}

/** The overrides that give one harness back what it had, and its keys that do nothing there. */
export function keepVariant(note: Note, member: Member, all: readonly Member[], options: RenderOptions): Amendment {
  const { item, variant } = member;
  const { target, path } = item;
  const block = overrideBlockPath({ note, target, options });
  const overrides = Object.entries(variant.override).filter(
    ([key]) => getAt(note.frontmatter, [...block, key]) === undefined,
  );
  // Two harnesses may share a file, each with keys of its own.
  const unused = Object.entries(variant.unused).filter(([key]) =>
    all.every((other) => other.item.path !== path || Object.hasOwn(other.variant.unused, key)),
  );
  const secret = findSecretIn(item);
  const warning = (code: string, message: string): Diagnostic =>
    diagnostic("warning", code, message, { file: path, target: target.id });
  return {
    changes: [
      ...overrides.map(([key, value]) => ({ path: [...block, key], value })),
      ...unused.map(([key, value]) => ({ path: placeOfUnused(note, member, all, key, value), value })),
    ],
    diagnostics: [
      ...unused.map(([key]) =>
        warning(
          "dropped-field",
          `${target.label} does not act on "${key}" as written. It stays in the note and reaches no output.`,
        ),
      ),
      ...variant.gained.map((field) =>
        warning("import-conflict", `Here "${note.name}" gains "${field}" entries that it had only in another harness.`),
      ),
      ...(secret
        ? [
            warning(
              "literal-secret",
              `"${secret}" looks like a secret, and is copied into the note. Put a variable in its place.`,
            ),
          ]
        : []),
    ],
  };
}
