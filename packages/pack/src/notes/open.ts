// A workspace's notes for a publisher that lays out its own files, and has no use for a project's routing.
import type { Target } from "@ws/harnesses";
import type { Scope } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import type { Plan, PublishOptions } from "@ws/publish";
import {
  applyAcknowledgements,
  checkCheckout,
  checkFetched,
  checkVault,
  findHiddenTexts,
  inputsScope,
  movesWithBody,
  openReferents,
  referentOf,
  withAmendments,
} from "@ws/publish/internal";
import { checkAmendments, findMentions, listMirrored, pathFrom, relocateFindings, type Mention } from "@ws/readers";
import { uniqueBy, type Diagnostic, type Exposure, type Result } from "@ws/repo";
import {
  isFetched,
  listAll,
  missingConfig,
  openSession,
  vaultSource,
  type LoadedNote,
  type Workspace,
} from "@ws/workspace";
import { hooksAlone, renderAlone, type Alone, type AloneHooks } from "./render-alone.js";

/** A relative link or an `@path` in a body, and the file or folder that it leads to from the workspace's root. */
export interface Link extends Mention {
  path: string;
}

export interface WorkspaceNotes {
  /** The workspace's targets. */
  targets: Target[];
  /** Those of the vault, of fetched sources and of mirrored files. */
  notes: LoadedNote[];
  /** Whether git ignores a path, so that no clone has it. */
  isIgnored: (path: string) => boolean;
  /** Who can see one of the workspace's files, and who can see what is made from a note. */
  exposureAt: (path: string) => Exposure;
  exposureOf: Scope["exposureOf"];
  linksIn: (note: Note) => Link[];
  /** What `target` gets of a note where no other harness reads along. `note` may be a changed copy of `loaded.note`. */
  render: (loaded: LoadedNote, target: Target, note?: Note) => Alone;
  /** The hooks that several rendered hook and permission notes of one target add up to. */
  joinHooks: (rendered: readonly Alone[]) => AloneHooks;
  /** Findings as a person should see them: at the file that can be edited, once, and apart if acknowledged. */
  review: (found: readonly Diagnostic[]) => Pick<Plan, "diagnostics" | "acknowledged">;
}

/** Reads every note of a workspace. The diagnostics may hold errors even if it is `ok`: pass them to `review`. */
export function openNotes(workspace: Workspace, options: Pick<PublishOptions, "targets"> = {}): Result<WorkspaceNotes> {
  if (!workspace.configured && !workspace.isHome) return { ok: false, diagnostics: [missingConfig(workspace)] };
  const { session, diagnostics } = openSession(workspace, options);
  if (!session) return { ok: false, diagnostics };

  const mirrored = listMirrored(session);
  const { notes, diagnostics: ofNotes } = listAll(
    [{ list: (request) => withAmendments(session, vaultSource.list(request)) }, { list: () => mirrored }],
    { disk: session.workspaceDisk, options: session.options },
  );
  const amendable = notes.flatMap(({ note, originals }) =>
    originals || isFetched(workspace.config, note) ? note : [],
  );
  const referents = openReferents(
    session,
    notes.map(({ note, assets }) => ({ note, assets, renderings: [], served: [], originals: [] })),
  );

  function linksIn(note: Note): Link[] {
    return findMentions(note.body).flatMap((mention) => {
      const fromTop = pathFrom(".", mention);
      const attached = !fromTop.startsWith("..") && referents.tree().kindOf(fromTop) === "file" ? fromTop : undefined;
      const path = movesWithBody(note, mention) ? referentOf(referents, note, mention) : attached;
      return path === undefined ? [] : { ...mention, path };
    });
  }

  const review: WorkspaceNotes["review"] = (found) => {
    const placed = relocateFindings(session, mirrored.notes, found);
    const distinct = uniqueBy(placed, ({ file, line, target, message }) => `${file}:${line}:${target}:${message}`);
    return applyAcknowledgements(session, notes, distinct, () => false);
  };

  return {
    ok: true,
    targets: session.targets,
    notes,
    isIgnored: (path) => session.exposureAt(path).isIgnored || session.ignoringRule(path) !== undefined,
    exposureAt: session.exposureAt,
    exposureOf: inputsScope(session, notes).exposureOf,
    linksIn,
    render: (loaded, target, note = loaded.note) => renderAlone(session, loaded, target, note),
    joinHooks: (rendered) => hooksAlone(session, rendered),
    review,
    diagnostics: [
      ...diagnostics,
      ...checkVault(session),
      // A plugin is built whole, so it cannot keep what it had of a note that is absent.
      ...checkCheckout(session).diagnostics.map((found) => ({ ...found, severity: "error" as const })),
      ...findHiddenTexts(notes),
      ...checkFetched(session),
      ...checkAmendments(session, amendable),
      ...ofNotes,
    ],
  };
}
