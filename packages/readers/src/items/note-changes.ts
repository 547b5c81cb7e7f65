import { holdsBack, keySpec, keyedSpec, type Target } from "@ws/harnesses";
import type { Note, NoteChange, RenderOptions } from "@ws/overrides-render";
import { EDITOR_KEY, keyOf, limitMeantBy, overrideBlockPath, render } from "@ws/overrides-render/internal";
import { finding, getAt, isEmpty, pick, unique, type Diagnostic, type Disk, type Fields } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import type { Item } from "./item.js";
import type { Member } from "./members.js";
import { findRestraint } from "./restraints.js";

/** Edits to a note's frontmatter, and what to tell people about them. */
export interface Amendment {
  changes: NoteChange[];
  diagnostics: Diagnostic[];
}

function setTargets({ stem }: Note, targets: string[]): NoteChange[] {
  return [{ path: [keyOf("targets", stem)], value: targets }];
}

/** Where an item restricts in a way that no canonical field can say, other harnesses would get it unrestricted. */
function pinOf(disk: Disk, { item, variant }: Member): Item["pinned"] {
  const { target, kind } = item;
  const spec = keyedSpec(target, kind);
  // A list of tools says these too, and a command is manual everywhere.
  const isCarried = (key: string): boolean =>
    (spec && keySpec(spec, key)?.leaves) !== undefined ||
    (kind !== "agent" && key in (target.kinds.skill?.manual ?? {}));
  const [key] =
    Object.entries({ ...variant.override, ...variant.native }).find(
      ([name, value]) => holdsBack(spec, name, value) && !isCarried(name),
    ) ?? [];
  const file = findRestraint(disk, item);
  const reason = key ? `no other harness could keep its "${key}"` : file && `a setting in ${file} holds it back`;
  return item.pinned ?? (reason ? { targets: [target.id], reason } : undefined);
}

/** Where a new note goes. `rivals` have something else of its name, which it must not be published over. */
export function chooseTargets(
  { disk, targets }: RouteContext,
  note: Note,
  members: readonly Member[],
  rivals: readonly Target[],
): Amendment {
  const pins = members.map((member) => pinOf(disk, member));
  const had = unique(members.flatMap(({ item }, index) => pins[index]?.targets ?? item.target.id));
  // Where two harnesses read one entry, what holds it back in one is meant for it as a whole.
  const isHeld = ({ item }: Member): boolean =>
    members.some((other, index) => pins[index] && other.item.path === item.path);
  if (members.every(isHeld)) {
    return {
      changes: setTargets(note, had),
      diagnostics: [
        finding(
          "kept-to-source.note",
          { kind: note.kind, had, reason: pins.find(Boolean)?.reason },
          { file: members[0]?.item.path },
        ),
      ],
    };
  }
  const excluded = rivals.map(({ id }) => id).filter((id) => !had.includes(id));
  const others = targets.map(({ id }) => id).filter((id) => !excluded.includes(id));
  return { changes: excluded.length > 0 ? setTargets(note, others) : [], diagnostics: [] };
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

function describeNative({ kind, stem }: Note, { target, path }: Item, key: string): Diagnostic[] {
  const place = { file: path, target: target.id };
  const spec = keyedSpec(target, kind);
  const known = spec && keySpec(spec, key);
  const limit = known ? undefined : limitMeantBy(key, kind, stem);
  if (limit) {
    return [finding("unshared-restriction", { key, otherKey: keyOf(limit.name, stem) }, place)];
  }
  return known?.inert || key === EDITOR_KEY
    ? []
    : [
        finding(
          "kept-to-source.key",
          { isKnown: known !== undefined, key },
          { ...place, severity: known ? "warning" : "info" },
        ),
      ];
}

/** The keys that give one harness back what it had. */
export function keepVariant(
  note: Note,
  { item, variant }: Member,
  all: readonly Member[],
  options: RenderOptions,
): Amendment {
  const { target, path } = item;
  const changesIn = (block: string[], keys: Fields): NoteChange[] =>
    Object.entries(keys)
      .map(([key, value]) => ({ path: [...block, key], value }))
      .filter((change) => getAt(note.frontmatter, change.path) === undefined);
  // Two harnesses may share a file. A key that one of them knows stays there through that one.
  const sharers = all.filter((other) => other.item.path === path && other.item !== item);
  const native = pick(variant.native, (key) => !sharers.some((other) => Object.hasOwn(other.variant.override, key)));

  return {
    changes: [
      ...changesIn(overrideBlockPath({ note, target, options }), variant.override),
      ...changesIn([keyOf("native", note.stem), target.id], native),
    ],
    diagnostics: [
      ...Object.keys(native).flatMap((key) => describeNative(note, item, key)),
      ...variant.gained.map((field) =>
        finding("import-conflict.gained", { name: note.name, field }, { file: path, target: target.id }),
      ),
    ],
  };
}
