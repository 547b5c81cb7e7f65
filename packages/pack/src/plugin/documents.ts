// Skills, agents, commands and native rule files.
import { posix } from "node:path";
import type { PackedDocument } from "@ws/harnesses";
import { textFile, type FileOutput } from "@ws/outputs";
import { finding, firstOf, folderOf, unique, type Diagnostic } from "@ws/repo";
import { plainMode } from "../notes/packable.js";
import { asAddress, fromRoot, spellReferences, type Reference } from "../notes/references.js";
import type { AloneDocument } from "../notes/render-alone.js";
import type { Names } from "./names.js";
import { carried, originOf, type Build, type Rendered } from "./outputs.js";

export interface Documents {
  documents: PackedDocument[];
  /** Their paths count from the plugin's folder. */
  files: FileOutput[];
  diagnostics: Diagnostic[];
}

/** A manual skill may go out as a command, and a command as a skill. */
function kindOf(
  { target }: Build,
  { alone }: Rendered,
  { spec }: AloneDocument,
): "skill" | "agent" | "command" | "rule" {
  if (spec === target.kinds.skill) return "skill";
  return alone.note.kind === "agent" || alone.note.kind === "rule" ? alone.note.kind : "command";
}

export function packDocument(
  build: Build,
  names: Names,
  rendered: Rendered,
  document: AloneDocument,
  place: { relocate: (path: string) => string; hasSkill: (path: string) => boolean },
): Documents {
  const { target, roots, packing } = build;
  const { note, references } = rendered.portable;
  const kind = kindOf(build, rendered, document);
  const root = kind === "rule" ? undefined : roots[kind];
  const [reached, unreached]: [Reference[], string[]] = [[], []];

  // Every harness tells its model where a skill lies, and paths in a skill count from there.
  function spell(reference: Reference): string {
    const { path, type, written, quotes } = reference;
    const isRelative = kind === "skill" && !quotes && (type === "link" || root === undefined);
    const isThere = reference.files.length > 0 || place.hasSkill(path);
    if (!isThere || (!isRelative && root === undefined)) {
      unreached.push(written);
      return written;
    }
    reached.push(reference);
    if (!isRelative) return fromRoot(root ?? "", reference);
    const way = posix.relative(folderOf(document.path), path) || ".";
    return type === "link" ? asAddress(way) : way;
  }

  const fields = spellReferences(document.fields, references, spell);
  const body = spellReferences(names.inBody(note, document.body), references, spell);
  const path = kind === "skill" ? document.path : place.relocate(document.path);
  const from = originOf(note, target);
  return {
    documents: [{ kind, path, fields, body }],
    files: [
      ...(packing.inManifest?.includes(kind) ? [] : [textFile(path, document.emit(fields, body), from)]),
      ...document.beside.map((file) => (file.mode === undefined ? file : { ...file, mode: plainMode(file.mode) })),
      ...reached.flatMap(({ files }) => files.map((file) => carried(".", file, from))),
    ],
    diagnostics:
      unreached.length > 0
        ? [
            finding(
              "not-packed.unreached-file",
              { paths: firstOf(unique(unreached)), harness: target.label, kind },
              { file: note.path, target: target.id },
            ),
          ]
        : [],
  };
}
