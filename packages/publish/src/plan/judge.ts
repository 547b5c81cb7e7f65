// What is reported of a plan, and whether it may be carried out.
import { FAULT_CODES, SHARED_CODES } from "@ws/loads/internal";
import { isSelected, type Drift } from "@ws/outputs";
import { checkAmendments, relocateFindings } from "@ws/readers";
import { finding, hasErrors, MANIFEST_FILE, uniqueBy, type Diagnostic } from "@ws/repo";
import { isFetched } from "@ws/workspace";
import { applyAcknowledgements } from "./acknowledge.js";
import { driftError, needsForce } from "./drift-report.js";
import { checkFetched } from "./fetched.js";
import { checkUserSettings } from "./guards.js";
import { markRerouted } from "./history-checks.js";
import { describeLocalOutputs } from "./local.js";
import { findLosses } from "./losses.js";
import { findMirrorClashes, mirroredPlaceTest } from "./mirrored.js";
import { describePlainLinks, findUnportableNames } from "./portability.js";
import { checkSharedFiles } from "./shared-warnings.js";
import type { Plan, Work } from "./types.js";

export function withoutRepeats(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return uniqueBy(diagnostics, ({ file, line, target, message }) => `${file}:${line}:${target}:${message}`);
}

export function checkInputs({ session, listing, checkout }: Work): Diagnostic[] {
  const { config } = session.workspace;
  const amendable = listing.notes.flatMap(({ note, originals }) => (originals || isFetched(config, note) ? note : []));
  return [...checkout.diagnostics, ...checkFetched(session), ...checkAmendments(session, amendable)];
}

export function checkOutputs({ session, listing, mirrored, wanted, compared, ignored }: Work): Diagnostic[] {
  const conflicted = finding("manifest-damaged.conflicts", {}, { file: MANIFEST_FILE });
  return [
    ...findMirrorClashes(wanted, mirroredPlaceTest(session, mirrored.notes)),
    ...checkSharedFiles(session, wanted.parts, compared.shared),
    ...describeLocalOutputs(session, new Map([...ignored].filter(([path]) => !wanted.personal.has(path)))),
    ...checkUserSettings(session),
    ...(session.disk.hasGit ? findUnportableNames(listing.notes, wanted) : []),
    ...describePlainLinks(session),
    ...(session.history.isMerged ? [conflicted] : []),
  ];
}

function findDrift({ session, listing, mirrored, compared, isLocal }: Work): Drift[] {
  const isMirrored = mirroredPlaceTest(session, mirrored.notes);
  return markRerouted(session, listing, compared.drift)
    .filter(({ state, path, part }) => state !== "foreign" || part !== undefined || !isMirrored(path))
    .map((item) => ({
      ...item,
      ...(isLocal(item.path) && { isLocal: true }),
      ...(item.state === "edited" &&
        mirrored.notes.some(({ note }) => note.path === item.note) && { isOfMirrored: true }),
    }));
}

/** `found` is what reading and routing have found. */
export function judge(
  work: Work,
  found: readonly Diagnostic[],
  force = false,
): Pick<Plan, "ok" | "diagnostics" | "acknowledged" | "drift" | "changes"> {
  const { session, listing, notes, mirrored, compared, scope } = work;
  const earlier = relocateFindings(session, mirrored.notes, found);
  const isRefused = hasErrors(earlier);
  // After a refusal, a broken note's outputs would pass for orphans; only clashes with people's files are still true.
  const drift = findDrift(work).filter((item) => !isRefused || (needsForce(item) && item.after !== undefined));
  const hasDuplicates = earlier.some(({ code }) => code === "duplicate-name");
  const diagnostics = withoutRepeats([
    ...earlier,
    ...(isRefused ? [] : findLosses(session, compared, listing, earlier)),
    ...compared.diagnostics,
    ...(force ? [] : drift.filter(needsForce).map(driftError)),
  ])
    .filter(({ code }) => !hasDuplicates || code !== "output-collision")
    .filter(({ severity, target }) => severity === "error" || !target || isSelected(scope, [target]));
  const ok = !hasErrors(diagnostics);
  const changes = isRefused ? [] : compared.changes;
  const hasAllOf = (code: string): boolean => ok && !scope.only && ![...FAULT_CODES, ...SHARED_CODES].includes(code);
  return { ok, drift, changes, ...applyAcknowledgements(session, notes, diagnostics, hasAllOf) };
}
