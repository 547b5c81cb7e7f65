import type { Target } from "@ws/harnesses";
import { findTargets } from "@ws/harnesses/targets";
import { RUNNER_PATH } from "@ws/hook-runner";
import type { RuleStatus } from "@ws/loads";
import { showPart, type Origin } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import { enforcementOf, isMeantFor, render } from "@ws/overrides-render/internal";
import { listMirrored, relocateFindings } from "@ws/readers";
import { CONFIG_FILE, hasErrors, unique, type Diagnostic, type Result } from "@ws/repo";
import { asPlaced, loadNote, openSession, type Session, type Workspace } from "@ws/workspace";
import { withAmendments } from "../plan/fetched.js";
import { screenNotes } from "../plan/screen.js";
import type { PlanOptions } from "../plan/types.js";
import { routeNotes } from "../route/route.js";
import { findNote } from "./find-note.js";

export interface PreviewedOutput {
  path: string;
  /** The region or entry, in a shared file. */
  part?: string;
  targets: string[];
  /** Undefined for a link, and for a file beside a skill, which is copied as it is. */
  text: string | undefined;
  /** For a symbolic link: what it points to. */
  link?: string;
}

export interface Preview {
  /** Its path. */
  note: string;
  outputs: PreviewedOutput[];
  /** For a permission note: how each rule will hold in each target. */
  permissions: RuleStatus[];
}

function listRules({ options }: Session, note: Note, targets: readonly Target[]): RuleStatus[] {
  return targets
    .filter((target) => note.kind === "permission" && isMeantFor(note, target))
    .flatMap((target) =>
      (render(note, target, options).rules ?? []).map(({ rule, native, isGuarded }) => ({
        target: target.id,
        decision: rule.decision,
        rule: rule.text,
        enforcement: enforcementOf(native !== undefined, isGuarded),
      })),
    );
}

/** What one note becomes, for the workspace's targets or for `only`, which may name any target. Writes nothing. */
export function previewNote(
  workspace: Workspace,
  query: string,
  options: Pick<PlanOptions, "only" | "targets"> = {},
): Result<Preview> {
  const opened = openSession(workspace, options);
  const { session } = opened;
  if (!session) return { ok: false, diagnostics: opened.diagnostics };
  const named = findTargets(options.only ?? [], options.targets);
  const only = options.only && named.targets;
  const mirror = listMirrored(session);
  const lookup = findNote(session.workspaceDisk, workspace.config.vault, mirror.notes, query);
  if (!lookup.ok) return lookup;
  const { found } = lookup;
  const isAbout = ({ file }: Diagnostic): boolean => file === CONFIG_FILE || file === found.path.replace(/#.*/, "");
  const listing =
    "files" in found
      ? withAmendments(session, loadNote({ disk: session.workspaceDisk, options: session.options }, found.files))
      : { notes: [found.mirrored], diagnostics: mirror.diagnostics.filter(isAbout) };
  // Where a rule goes depends on the mirrored instruction files around it.
  const around =
    listing.notes[0]?.note.kind === "rule"
      ? mirror.notes.filter(({ note, originals }) => originals[0]?.isInstructions && note.path !== found.path)
      : [];
  const screened = screenNotes(session, listing.notes);
  const routing = routeNotes([...screened.notes, ...around], {
    ...session,
    targets: unique([...session.targets, ...asPlaced(session, named.targets)]),
  });
  const isOthers = (path: string | undefined): boolean => around.some(({ note }) => note.path === path);
  const diagnostics = relocateFindings(
    session,
    mirror.notes,
    [opened, named, listing, screened, routing]
      .flatMap((step) => step.diagnostics)
      .filter(({ file }) => !isOthers(file)),
  );
  const isOwn = ({ note }: Origin): boolean => !isOthers(note);
  const isShown = (ids: readonly (string | undefined)[]): boolean => !only || only.some(({ id }) => ids.includes(id));
  const shown = diagnostics.filter(({ target }) => target === undefined || isShown([target]));
  if (hasErrors(shown)) return { ok: false, diagnostics: shown };
  const outputs: PreviewedOutput[] = [
    ...routing.links
      .filter(isOwn)
      .map(({ path, targets: ids, link }) => ({ path, targets: ids, text: undefined, link })),
    ...routing.files.filter(isOwn).map(({ path, targets: ids, bytes, mode }) => ({
      path,
      targets: ids,
      text: mode === undefined && path !== RUNNER_PATH ? bytes.toString() : undefined,
    })),
    ...routing.parts.filter(isOwn).map((part) => ({
      path: part.file,
      part: part.at.join("."),
      targets: part.targets,
      text: showPart(part),
    })),
  ];
  return {
    ok: true,
    note: found.path,
    outputs: outputs.filter(({ targets: ids }) => isShown(ids)),
    permissions: listing.notes.flatMap(({ note }) =>
      listRules(session, note, only ? asPlaced(session, only) : session.targets),
    ),
    diagnostics: shown,
  };
}
