import { withOutputs } from "@ws/outputs";
import {
  KIND_DEFINITIONS,
  amended,
  emitDocument,
  isDelivered,
  startDraft,
  type Rendering,
} from "@ws/overrides-render/internal";
import { findMentions, pathFrom, type Mention } from "@ws/readers";
import { folderOf, groupBy, isInside, once, type Diagnostic } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import type { RenderedNote, Routed } from "../route/routing.js";
import { findBrokenInOutputs, findBrokenInSource, openReferents, rebase, referentOf, type Referents } from "./links.js";
import {
  listCommandNames,
  reportUnexpanded,
  respellCommands,
  translateAttachments,
  type CommandNames,
} from "./prompts.js";

function movedDocument(referents: Referents, names: CommandNames, rendering: Rendering): Rendering {
  const { note, target, document } = rendering;
  if (!document) return rendering;
  let body = respellCommands(names, target, rebase(referents, note, document.body, folderOf(document.path)));
  const reported = amended(rendering, (draft) => {
    if (note.kind === "skill" || note.kind === "command")
      body = translateAttachments(referents, draft, document.spec, body);
  });
  if (body === document.body) return reported;
  return {
    ...reported,
    document: { ...document, body, text: emitDocument(note, document.spec, document.fields, body) },
  };
}

/** A rule's import that a harness would leave as plain text. */
function findUnexpandedImport(referents: Referents, { note, renderings }: RenderedNote): Diagnostic[] {
  const imported = findMentions(note.body).find(
    (mention) => mention.type === "import" && referentOf(referents, note, mention),
  );
  return renderings.filter(isDelivered).flatMap(({ target, options }) => {
    const draft = startDraft(note, target, options);
    if (imported && !target.kinds.rule?.expandsImports) reportUnexpanded(draft, imported);
    return draft.diagnostics;
  });
}

/** A link to a file beside a skill holds wherever the skill goes, and an `@word` that names no file is only a word. */
function mayMove({ tree }: Referents, { note, assets }: RenderedNote, mention: Mention): boolean {
  const path = pathFrom(".", mention);
  if (mention.type === "link") return !assets.some(({ name }) => isInside(name, path));
  return note.kind === "rule" || tree().kindOf(path) === "file";
}

/** The notes with all that their bodies refer to spelt as each output needs it, and a review of the outputs to run afterwards. */
export function moveReferences(
  context: RouteContext,
  notes: readonly RenderedNote[],
): { notes: RenderedNote[]; review: (routed: Routed) => Diagnostic[] } {
  const [referents, names] = [openReferents(context, notes), listCommandNames(notes)];
  const mayRefer = (one: RenderedNote): boolean =>
    KIND_DEFINITIONS[one.note.kind].hasBody &&
    (findMentions(one.note.body).some((mention) => mayMove(referents, one, mention)) ||
      (names.size > 0 && /\/[\w-]+:\w/.test(one.note.body)));
  const referring = new Set(notes.filter(mayRefer));
  const move = (one: RenderedNote): RenderedNote => ({
    ...one,
    renderings: one.renderings.map((rendering) => movedDocument(referents, names, rendering)),
    bodyAt: (folder) => rebase(referents, one.note, one.note.body, folder),
  });
  function review(routed: Routed): Diagnostic[] {
    const files = once(() => groupBy(routed.files, ({ note }) => note));
    const written = once(() => new Set(routed.files.map(({ path }) => path)));
    const planned = once(() => withOutputs(context.base(), routed));
    const willExist = (path: string): boolean => written().has(path) || planned().kindOf(path) !== undefined;
    return [...referring].flatMap((one) => {
      const isMirrored = one.originals.length > 0;
      const ofOutputs =
        one.note.kind === "rule"
          ? []
          : findBrokenInOutputs(referents, one, files().get(one.note.path ?? "") ?? [], willExist);
      const ofImports = one.note.kind === "rule" && !isMirrored ? findUnexpandedImport(referents, one) : [];
      return [...(isMirrored ? [] : findBrokenInSource(referents, one)), ...ofOutputs, ...ofImports];
    });
  }
  return { notes: notes.map((one) => (referring.has(one) ? move(one) : one)), review };
}
