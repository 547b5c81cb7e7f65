import { canonicalTarget } from "@ws/harnesses/targets";
import { emitInline, namesOf } from "@ws/overrides-render/internal";
import { CONFIG_FILE, finding, readText, type Diagnostic } from "@ws/repo";
import { globTest, placeInConfig, type Config, type LoadedNote, type Session } from "@ws/workspace";
import type { Plan } from "./types.js";

type Acknowledgement = NonNullable<Config["acknowledge"]>[number];

const ABOUT_PROMPT_ROOTS = /^(?:prompt-root-|hidden-text$|baseline-|no-baseline$|seal-)/;

/** `ws pack` gives these too, so with a plugin a publish cannot tell that an entry for one is unused. */
const ALSO_OF_PACK =
  /^(?:not-packed|withheld|dropped-field|weak-rule|broken-link|literal-secret|unowned-output|ignored-output|reserved-name)$/;

function matcherOf(
  { options }: Session,
  notes: readonly LoadedNote[],
  { code, target, note }: Acknowledgement,
): (found: Diagnostic) => boolean {
  const id = target === undefined ? undefined : (canonicalTarget(target, options.targets) ?? target);
  const isNamed = note === undefined ? () => true : globTest([note]);
  const files = new Set(
    notes
      .filter((one) => namesOf(one.note).some(isNamed))
      .flatMap((one) => one.originals?.map(({ path }) => path) ?? one.note.path),
  );
  return (found) =>
    found.code === code &&
    (id === undefined || found.target === id) &&
    (note === undefined || files.has(found.file) || isNamed(found.file ?? ""));
}

function describeUnused(
  { workspaceDisk }: Session,
  entry: Acknowledgement,
  index: number,
  isOfError: boolean,
): Diagnostic {
  const place = placeInConfig(readText(workspaceDisk, CONFIG_FILE) ?? "", ["acknowledge", index]);
  return finding(
    "unused-acknowledgement",
    { isOfError: isOfError || ABOUT_PROMPT_ROOTS.test(entry.code), entry: emitInline(entry) },
    place,
  );
}

/** Sets apart the findings that `acknowledge:` names. With `isComplete`, an entry that names none is itself a finding. */
export function applyAcknowledgements(
  session: Session,
  notes: readonly LoadedNote[],
  found: readonly Diagnostic[],
  isComplete: boolean,
): Pick<Plan, "diagnostics" | "acknowledged"> {
  const entries = session.workspace.config.acknowledge ?? [];
  if (entries.length === 0) return { diagnostics: [...found] };
  const matches = entries.map((entry) => found.filter(matcherOf(session, notes, entry)));
  const acknowledged = new Set(matches.flat().filter(({ severity }) => severity !== "error"));
  const unused = entries.flatMap((entry, index) => {
    const matched = matches[index] ?? [];
    const isAllKnown = isComplete && !(session.workspace.config.plugin && ALSO_OF_PACK.test(entry.code));
    const isUnused = !matched.some((one) => acknowledged.has(one)) && (isAllKnown || matched.length > 0);
    return isUnused ? describeUnused(session, entry, index, matched.length > 0) : [];
  });
  return {
    diagnostics: [...found.filter((one) => !acknowledged.has(one)), ...unused],
    acknowledged: [...acknowledged],
  };
}
