import {
  readingOf,
  searchPathsOf,
  templateFolder,
  type DocumentKind,
  type DocumentSpec,
  type Search,
  type Target,
} from "@ws/harnesses";
import { fillPath } from "@ws/overrides-render/internal";
import { remembered } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import type { Copy } from "./copy.js";

/** Who reads a copy, going by where it really lies. */
export interface SearchPaths {
  real: (path: string) => string;
  /** The place of `copy` among those where `reader` looks, the winner first. Undefined if it does not look there. */
  find: (reader: Target, copy: Copy) => SeenFile | undefined;
}

export interface SeenFile {
  rank: number;
  /** The file and its folder, as the reader knows them. */
  path: string;
  folder: string;
  /** How the reader takes files of that kind. */
  spec: DocumentSpec;
  search: Search;
  /** A link leads the reader or the writer there. */
  isLinked: boolean;
}

/** What the file is to its own harness. A command may go out as a skill, and the reverse. */
export function kindOfCopy({ target, document }: Copy): DocumentKind {
  if (document.spec === target.kinds.agent) return "agent";
  return document.spec === target.kinds.skill ? "skill" : "command";
}

export function openSearchPaths({ base, targets, everyTarget }: RouteContext): SearchPaths {
  const real = (path: string): string => base().real(path) ?? path;
  const byKind = remembered((name) => {
    const kind = name as DocumentKind;
    return new Map(
      targets.map((target) => [
        target,
        { searchPaths: searchPathsOf(target, kind, everyTarget), reading: readingOf(target, kind) },
      ]),
    );
  });
  // Every reader is asked about every copy, and many readers look in the same folders.
  const pathsFor = remembered((id) => remembered((template) => fillPath(template, id)));
  function find(reader: Target, copy: Copy): SeenFile | undefined {
    const { searchPaths = [], reading } = byKind(kindOfCopy(copy)).get(reader) ?? {};
    const { path } = copy.document;
    const [pathOn, place] = [pathsFor(copy.note.id), real(path)];
    const rank = searchPaths.findIndex(({ template }) => real(pathOn(template)) === place);
    const template = searchPaths[rank]?.template;
    if (template === undefined || !reading) return undefined;
    return {
      spec: reading.spec,
      search: reading.search,
      rank,
      path: pathOn(template),
      folder: templateFolder(template),
      isLinked: pathOn(template) !== path || place !== path,
    };
  }
  return { real, find };
}
