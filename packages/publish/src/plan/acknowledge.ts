import { acknowledgementTest, type Acknowledgement } from "@ws/loads/internal";
import { emitInline } from "@ws/overrides-render/internal";
import { CONFIG_FILE, finding, readText, type Diagnostic } from "@ws/repo";
import { placeInConfig, type LoadedNote, type Session } from "@ws/workspace";
import type { Plan } from "./types.js";

const ABOUT_PROMPT_ROOTS = /^(?:prompt-root-|hidden-text$|baseline-|no-baseline$|seal-)/;

/** `ws pack` gives these too, so with a plugin a publish cannot tell that an entry for one is unused. */
const ALSO_OF_PACK =
  /^(?:not-packed|withheld|dropped-field|weak-rule|broken-link|literal-secret|unowned-output|ignored-output|reserved-name)$/;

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

/** Sets apart the findings that `acknowledge:` names. An entry that names none is itself a finding, if `found` has all of its code. */
export function applyAcknowledgements(
  session: Session,
  notes: readonly LoadedNote[],
  found: readonly Diagnostic[],
  hasAllOf: (code: string) => boolean,
): Pick<Plan, "diagnostics" | "acknowledged"> {
  const entries = session.workspace.config.acknowledge ?? [];
  if (entries.length === 0) return { diagnostics: [...found] };
  const matches = entries.map((entry) => found.filter(acknowledgementTest(session, notes, entry)));
  const acknowledged = new Set(matches.flat().filter(({ severity }) => severity !== "error"));
  const unused = entries.flatMap((entry, index) => {
    const matched = matches[index] ?? [];
    const isAllKnown = hasAllOf(entry.code) && !(session.workspace.config.plugin && ALSO_OF_PACK.test(entry.code));
    const isUnused = !matched.some((one) => acknowledged.has(one)) && (isAllKnown || matched.length > 0);
    return isUnused ? describeUnused(session, entry, index, matched.length > 0) : [];
  });
  return {
    diagnostics: [...found.filter((one) => !acknowledged.has(one)), ...unused],
    acknowledged: [...acknowledged],
  };
}
