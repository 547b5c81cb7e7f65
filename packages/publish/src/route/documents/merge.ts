import { keySpec } from "@ws/harnesses";
import { isProgram } from "@ws/harnesses/targets";
import type { Note, RenderedFile } from "@ws/overrides-render";
import { emitDocument, type RenderedDocument } from "@ws/overrides-render/internal";
import { folderOf, joinFields, pick, sameData, trimLines, unique, uniqueBy, type Fields } from "@ws/repo";
import type { Copy } from "./copy.js";

/** A document's keys with those of its sidecars. */
export function allKeys({ fields, sidecars }: Pick<RenderedDocument, "fields" | "sidecars">): Fields {
  return sidecars.length === 0 ? fields : joinFields([fields, ...sidecars.map((sidecar) => sidecar.fields)]);
}

/** The keys for which `shared` would tell the copy's harness something else than its own copy does. */
export function keysAtOdds({ document, target }: Copy, shared: RenderedDocument): string[] {
  const [mine, theirs] = [allKeys(document), allKeys(shared)];
  const matters = (key: string): boolean => {
    const known = keySpec(document.spec, key);
    // A validator, unlike a program, refuses every key that it does not know.
    return known ? !known.inert : key in mine || !isProgram(target);
  };
  return unique([...Object.keys(mine), ...Object.keys(theirs)]).filter(
    (key) => matters(key) && !sameData(mine[key], theirs[key]),
  );
}

/** Whether a harness gets from `shared` just what its own copy would give it. */
export function servesAlike(copy: Copy, shared: RenderedDocument): boolean {
  const { body, isLoose } = copy.document;
  const hasSameBody = body === shared.body || trimLines(body) === trimLines(shared.body);
  return hasSameBody && (isLoose === true || !shared.isLoose) && keysAtOdds(copy, shared).length === 0;
}

/** One file with the keys of all. Where they disagree, and for the body, `lead` has its way. */
export function mergeDocuments(
  note: Note,
  lead: RenderedDocument,
  others: readonly Pick<RenderedDocument, "fields" | "sidecars" | "path">[],
): RenderedDocument {
  const { path } = lead;
  const all = [lead, ...others];
  const fields = {
    ...lead.fields,
    ...joinFields(all.toReversed().map((document) => pick(document.fields, (key) => !(key in lead.fields)))),
  };
  const sidecars = all.toReversed().flatMap((document) =>
    document.sidecars.map((sidecar) => ({
      ...sidecar,
      path: folderOf(path) + sidecar.path.slice(folderOf(document.path).length),
    })),
  );
  return {
    ...lead,
    isLoose: false,
    fields,
    text: emitDocument(note, lead.spec, fields, lead.body),
    sidecars: uniqueBy(sidecars, (sidecar) => sidecar.path),
  };
}

/** The same file at another path, with its sidecars beside it. */
export function movedTo(document: RenderedDocument, path: string): RenderedDocument {
  const beside = (sidecar: RenderedFile): RenderedFile => ({
    ...sidecar,
    path: folderOf(path) + sidecar.path.slice(folderOf(document.path).length),
  });
  return { ...document, path, sidecars: document.sidecars.map(beside) };
}
