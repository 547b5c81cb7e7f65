import type { DocumentSpec, Target } from "@ws/harnesses";
import type { FileOutput, Origin } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import {
  emitDocument,
  findings,
  guardEntry,
  isDelivered,
  render,
  warnOfOwnProtocol,
  type HookEntry,
  type PlacedHook,
  type RenderedDocument,
  type Rendering,
} from "@ws/overrides-render/internal";
import {
  hookPlaceOf,
  joinRouted,
  origin,
  prepareHook,
  routePermissions,
  runnerOutputs,
  sidecarFile,
  type RenderedNote,
} from "@ws/publish/internal";
import { childPath, folderOf, type Diagnostic, type Fields } from "@ws/repo";
import type { Asset, LoadedNote, Session } from "@ws/workspace";

export interface AloneDocument {
  path: string;
  fields: Fields;
  body: string;
  spec: DocumentSpec;
  /** The file's text, with these keys and this body. */
  emit: (fields: Fields, body: string) => string;
  /** The files beside a skill. */
  beside: FileOutput[];
}

/** What one target gets of one note. */
export interface Alone {
  note: Note;
  target: Target;
  /** False when the note is refused or withheld. It then has no document, server or hooks. */
  isDelivered: boolean;
  document?: AloneDocument;
  server?: Fields;
  diagnostics: Diagnostic[];
  /** For `joinHooks`. Its shape is not part of the API. */
  workings: unknown;
}

export interface AloneHooks {
  entries: { note: Note; hook: HookEntry }[];
  /** The hook runner and its data, if an entry calls it. */
  files: FileOutput[];
}

function filesBeside(
  { note, target }: Rendering,
  { path, sidecars, spec }: RenderedDocument,
  assets: readonly Asset[],
): { files: FileOutput[]; diagnostics: Diagnostic[] } {
  const from = origin(note, [target]);
  const placed = (spec === target.kinds.skill ? assets : []).map((asset) => ({
    asset,
    path: childPath(folderOf(path), asset.name),
  }));
  const plain = placed.filter((one) => !sidecars.some((sidecar) => sidecar.path === one.path));
  return joinRouted([
    ...sidecars.map((sidecar) => sidecarFile(sidecar, placed.find((one) => one.path === sidecar.path)?.asset, from)),
    {
      files: plain.map(({ asset: { bytes, hash, mode }, path: place }) => ({
        path: place,
        bytes,
        hash,
        mode,
        ...from,
      })),
    },
  ]);
}

function asRendered(note: Note, rendering: Rendering): RenderedNote {
  return { note, assets: [], renderings: [rendering], originals: [], served: [] };
}

/** The scripts are those that the note names in the workspace, wherever its copy is to find them. */
function withScripts(session: Session, written: Note, rendering: Rendering): Rendering {
  return prepareHook(session, hookPlaceOf(session), asRendered(written, rendering)).renderings[0] ?? rendering;
}

export function renderAlone(session: Session, loaded: LoadedNote, target: Target, note: Note): Alone {
  const plain = render(note, target, session.options, loaded.assets.length > 0);
  const rendering = note.kind === "hook" ? withScripts(session, loaded.note, plain) : plain;
  const { document, server } = rendering;
  const beside = document && filesBeside(rendering, document, loaded.assets);

  return {
    note,
    target,
    isDelivered: isDelivered(rendering),
    document: document && {
      path: document.path,
      fields: document.fields,
      body: document.body,
      spec: document.spec,
      emit: (fields, body) => emitDocument(note, document.spec, fields, body),
      beside: beside?.files ?? [],
    },
    server,
    diagnostics: [...findings(rendering), ...warnOfOwnProtocol(rendering), ...(beside?.diagnostics ?? [])],
    workings: rendering,
  };
}

export function hooksAlone(session: Session, rendered: readonly Alone[]): AloneHooks {
  const renderings = rendered.map(({ workings }) => workings as Rendering);
  const place = ({ note, target }: Rendering, hook: HookEntry): PlacedHook & { from: Origin } => ({
    target,
    note,
    hook,
    from: origin(note, [target]),
  });
  const { guarded, files } = routePermissions(
    renderings.flatMap((one) => (one.rules ? asRendered(one.note, one) : [])),
    session,
  );
  const entries = [
    ...guarded.slice(0, 1).map((first) => place(first, guardEntry(hookPlaceOf(session), first.target))),
    ...renderings.flatMap((one) => (one.hooks ?? []).map((hook) => place(one, hook))),
  ];
  return {
    entries: entries.map(({ note, hook }) => ({ note, hook })),
    files: [...runnerOutputs(hookPlaceOf(session), entries), ...files],
  };
}
