import { faultInKeys, type DocumentSpec, type Target } from "@ws/harnesses";
import type { Rendering } from "@ws/overrides-render/internal";
import { finding, getAt, own, placed, type Diagnostic } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import { leak } from "../findings.js";
import type { Routed } from "../routing.js";
import { isCopy, type Copy } from "./copy.js";
import { hidingSetting } from "./hide.js";
import { asCopy, type Placement } from "./placement.js";
import type { SearchPaths } from "./search-paths.js";

/** What follows from a harness reading other targets' copies of one note. */
export interface CrossReading extends Partial<Routed> {
  /** It gets the note although it was not to. */
  isLeak?: boolean;
}

/** A harness, looking at another target's copy. */
interface Encounter {
  reader: Target;
  /** How the reader takes files of that kind. */
  spec: DocumentSpec;
  /** What the reader was to get, if the note is meant for it. */
  mine: Rendering | undefined;
  copy: Copy;
  where: string;
}

/** Skills hide each other by name. A command file counts by its file name, and in a subfolder is not found at all. */
function nameAsSkill({ note, target, document }: Copy): string | undefined {
  if (document.spec === target.kinds.skill) return String(document.fields.name ?? note.name);
  return note.id.includes("/") ? undefined : note.id;
}

function differs(mine: Copy, other: Copy): boolean {
  const keys = ["name", "description", ...Object.keys(own(mine.note.overrides, mine.target.id) ?? {})];
  return mine.note.kind === "agent"
    ? false
    : keys.some((key) => getAt(mine.document.fields, [key]) !== getAt(other.document.fields, [key]));
}

const argsOf = ({ reader, where }: Encounter): { harness: string; where: string } => ({ harness: reader.label, where });

function reading({ reader, copy }: Encounter, found: Diagnostic): CrossReading {
  return { diagnostics: [placed(found, { file: copy.note.path, target: reader.id })] };
}

/** The reader's own copy hides the other, as long as the two have one name. */
function judgeHidden(encounter: Encounter, own: Copy): CrossReading {
  const { copy, spec, reader } = encounter;
  const name = spec === reader.kinds.skill ? nameAsSkill(copy) : undefined;
  if (name === undefined || name === nameAsSkill(own)) return {};
  return reading(encounter, finding("cross-read.other-name", { ...argsOf(encounter), kind: copy.note.kind, name }));
}

/** Undefined when this copy makes no difference to the reader. */
function judge(context: RouteContext, encounter: Encounter): CrossReading | undefined {
  const { reader, spec, mine, copy, where } = encounter;
  const { note } = copy;
  const own = mine && isCopy(mine) && mine.document.spec === spec ? mine : undefined;
  if (own && spec.ownCopyWins) return judgeHidden(encounter, own);
  const name = String(copy.document.fields.name ?? note.name);
  const isUnwanted = !mine && context.layout === "shared" && spec === reader.kinds.skill;
  const setting = isUnwanted ? hidingSetting(context, note, reader, name) : undefined;
  if (setting)
    return {
      ...reading(
        encounter,
        finding("cross-read.denied", { ...argsOf(encounter), file: setting.file }, { severity: "info" }),
      ),
      parts: [setting],
    };
  if (!mine || mine.withheld) return { diagnostics: [leak(note, reader, where, mine)], isLeak: true };
  if (own && spec.listsEveryCopy) return reading(encounter, finding("cross-read.listed-twice", argsOf(encounter)));
  if (own && differs(own, copy)) return reading(encounter, finding("cross-read.may-prefer", argsOf(encounter)));
  return undefined;
}

/** The first way in which it matters that `reader` loads a file that is not there for it. */
export function checkCrossRead(
  context: RouteContext,
  searchPaths: SearchPaths,
  placements: readonly Placement[],
  reader: Target,
  mine: Rendering | undefined,
): CrossReading {
  for (const placement of placements.filter(({ copies }) => !copies.some(({ target }) => target === reader))) {
    const copy = asCopy(placement);
    const seen = searchPaths.find(reader, copy);
    if (!seen || faultInKeys(seen.spec, seen.search, copy.document.fields)) continue;
    const verdict = judge(context, { reader, spec: seen.spec, mine, copy, where: seen.folder });
    if (verdict) return verdict;
  }
  return {};
}

/** For a harness that has the mirrored original: whether a copy that was changed for another could take its place. */
export function checkRivalCopies(
  searchPaths: SearchPaths,
  translated: readonly Placement[],
  mine: Rendering,
): CrossReading {
  for (const copy of isCopy(mine) ? translated.map(asCopy) : []) {
    const seen = searchPaths.find(mine.target, copy);
    if (!seen?.search.isRace || !differs(mine as Copy, copy)) continue;
    const encounter = { reader: mine.target, spec: seen.spec, mine, copy, where: seen.folder };
    return reading(encounter, finding("cross-read.may-prefer", argsOf(encounter)));
  }
  return {};
}
