// No command is advised that has not been tried.
import { instructionNames, isTableRoot, KIND_NOUNS, type Load, type Target, type View } from "@ws/harnesses";
import type { OutputPlan } from "@ws/outputs";
import { CONFIG_FILE, finding, groupBy, stableJson, unique, type Advice, type Diagnostic } from "@ws/repo";
import { asPlaced, type LoadedNote, type Session, type ShareKind } from "@ws/workspace";
import { plannedAuthorship } from "./authorship.js";
import { findGaps, type Gap } from "./gaps.js";
import { survey } from "./surveys.js";

/** What would have to be shared, and whether links would have to be turned on. */
export interface Wish {
  share: ShareKind[];
  links?: boolean;
}

/** A `ws mirror` and a `ws publish`, carried out in memory. */
export interface Simulation {
  session: Session;
  /** Absent where the publish would be refused. */
  plan?: Pick<OutputPlan, "changes" | "owned">;
  notes: readonly LoadedNote[];
  /** What the two commands would say. */
  said: Diagnostic[];
  /** The flags of `ws mirror` for one kind. Undefined where a publish alone will do. */
  flagsFor: (kind: ShareKind) => string[] | undefined;
}

export type Simulate = (session: Session, wish: Wish) => Simulation;

function shareKindOf({ targets }: View, { kind, name, path, importedBy }: Load): ShareKind {
  const isMain =
    (importedBy !== undefined && !isTableRoot(path)) ||
    instructionNames(targets).some((main) => `/${name}`.endsWith(`/${main}`));
  if (kind === "rule") return isMain ? "instructions" : "rules";
  return kind === "mcp" ? kind : `${kind}s`;
}

const EXPLAINING =
  /^(?:withheld|left-alone|kept-to-source|literal-secret|reserved-name|unsupported|not-loaded|import-conflict)/;

/** Why a gap stays, and what a person can do about it, if anything. */
function reasonFor(
  { load, target, miss, own }: Gap,
  { said = [], plan }: Partial<Simulation>,
  isTried: boolean,
): Advice {
  const isAboutIt = ({ file, target: id, code }: Diagnostic): boolean =>
    file === load.path && (id ?? target.id) === target.id && EXPLAINING.test(code);
  const refusal = isTried && !plan ? said.find(({ severity }) => severity === "error") : undefined;
  if (refusal) return { way: "refused", path: refusal.file ?? CONFIG_FILE };
  if (own !== undefined) return { way: "join", path: own };
  const word = said.find(isAboutIt);
  if (load.importedBy !== undefined) return { way: "move", path: load.importedBy };
  if (word) return { way: "none", why: word.message };
  if (miss) return { way: "none", why: `The cause: ${miss.reason}.` };
  return { way: "none", why: isTried ? "ws has no form of it that would be read there." : undefined };
}

export function adviseOn(
  session: Session,
  view: View,
  gaps: readonly Gap[],
  targets: readonly Target[],
  simulate?: Simulate,
): Diagnostic[] {
  const share = unique(gaps.map(({ load }) => shareKindOf(view, load)));
  const { configured, config } = session.workspace;
  const links =
    (configured && config.links === undefined && gaps.some(({ isOfSubfolder }) => isOfSubfolder)) || undefined;
  const tried = gaps.length > 0 ? simulate?.(session, { share, links }) : undefined;
  const left = new Map(
    (tried?.plan ? gapsAfter(tried, tried.plan, view, targets) : gaps).map((gap) => [keyOfGap(gap), gap]),
  );
  const advised = gaps.map((gap) => {
    const isFilled = tried !== undefined && !left.has(keyOfGap(gap));
    const advice: Advice = isFilled
      ? { way: "run", flags: tried.flagsFor(shareKindOf(view, gap.load)) }
      : reasonFor({ ...gap, own: gap.own ?? left.get(keyOfGap(gap))?.own }, tried ?? {}, tried !== undefined);
    return { ...gap, advice, isHopeless: tried !== undefined && advice.way === "none" };
  });
  // Harnesses that lack one thing for one reason share a message, so that they are shown as one.
  const alike = groupBy(advised, ({ load, isOfSubfolder, advice, miss }) =>
    stableJson([load.path, load.name, isOfSubfolder && miss?.reason, advice]),
  );
  return [...alike.values()].flatMap((same) => {
    const harnesses = new Intl.ListFormat("en-GB").format(unique(same.map(({ target }) => target.label)));
    return same.map(({ load, target, advice, isOfSubfolder, isHopeless, miss }) => {
      const about = { harnesses, isOne: same.length === 1, advice };
      const place = { file: load.path, target: target.id, severity: isHopeless ? "info" : "warning" } as const;
      return isOfSubfolder
        ? finding(
            "not-loaded.subfolder",
            { ...about, why: miss?.reason ?? "it reads the settings of the start folder alone" },
            place,
          )
        : finding("not-loaded.item", { ...about, noun: KIND_NOUNS[load.kind] }, place);
    });
  });
}

const keyOfGap = ({ target, load, isOfSubfolder }: Gap): string =>
  `${target.id} ${isOfSubfolder} ${load.kind} ${load.path} ${load.entry?.hash}`;

function gapsAfter(
  { session, notes }: Simulation,
  plan: NonNullable<Simulation["plan"]>,
  { start, around }: View,
  targets: readonly Target[],
): Gap[] {
  const authorship = plannedAuthorship(session.project.tree, plan, notes);
  const view = { ...session.project.view(start, authorship.tree), around };
  return findGaps({ session, view, authorship }, survey(asPlaced(session, targets), view));
}
