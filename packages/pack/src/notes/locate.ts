// Which of the paths in a note mean a file that goes into the plugin, and where it lies there.
import { SOURCES_FOLDER } from "@ws/harnesses";
import { SCRIPT_NAME, insidePath, isInside, isPlainPath, unique } from "@ws/repo";
import type { LoadedNote } from "@ws/workspace";
import { isScript, neighboursOf } from "./neighbours.js";
import { followsInterpreter, isProgramAfter, type PathInText } from "./paths.js";
import { FILES_FOLDER, assetsOf, type CarriedFile, type Packable } from "./packable.js";

export interface Whereabouts {
  packable: Packable;
  /** By each path that may be written for it: a packed skill's own file, and the files beside it. */
  inSkills: ReadonlyMap<string, Located>;
  /** The files that notes were read from. Their frontmatter is not for handing out. */
  noteFiles: ReadonlySet<string>;
}

export interface Located {
  /** From the plugin's folder. */
  path: string;
  /** The named file first. */
  files: CarriedFile[];
}

/** `shell`: a hook's command. `argument`: one word of a server. `prose`: a body. */
export type Usage = "shell" | "argument" | "prose";

const SHELL_SCRIPT = /\.(?:sh|bash|zsh|fish|ps1|bat|cmd)$/i;
const SCRIPT_FOLDER = /(?:^|\/)(?:scripts?|hooks)\//;
const FETCHED_FILES = new RegExp(`/${SOURCES_FOLDER}/[^/]+/\\.files/`);
/** Where a harness has a skill in a project. */
const PUBLISHED_SKILL = /^\.[\w-]+\/(?=skills\/)/;

export function openSite(packable: Packable, packed: readonly LoadedNote[], all: readonly LoadedNote[]): Whereabouts {
  const skills = packed.filter(({ note }) => note.kind === "skill");
  const places = skills.flatMap((skill): [string, Located][] => {
    const assets = assetsOf(skill);
    const own = { path: `skills/${skill.note.id}/SKILL.md`, files: [] };
    const folder = { path: `skills/${skill.note.id}`, files: assets };
    return [
      [skill.note.path ?? "", own],
      [own.path, own],
      [folder.path, folder],
      ...assets.flatMap((asset) =>
        [asset.source, asset.path].map((path): [string, Located] => [
          path,
          { path: asset.path, files: unique([asset, ...assets]) },
        ]),
      ),
    ];
  });
  return {
    packable,
    inSkills: new Map(places),
    noteFiles: new Set(all.map(({ note }) => (note.path ?? "").replace(/#.*/, ""))),
  };
}

function withNeighbours({ packable, noteFiles }: Whereabouts, file: CarriedFile): Located {
  return {
    path: file.path,
    files: [file, ...neighboursOf(packable, file).filter(({ source }) => !noteFiles.has(source))],
  };
}

/** Where a link leads in the plugin. */
export function locateLink(whereabouts: Whereabouts, source: string): Located | undefined {
  const file = whereabouts.noteFiles.has(source) ? undefined : whereabouts.packable.file(source);
  return (
    whereabouts.inSkills.get(source) ??
    whereabouts.inSkills.get(`${source}/SKILL.md`) ??
    (file && withNeighbours(whereabouts, file))
  );
}

/** A note may also name a source file of the project, or the settings of a tool, so it takes more than a name. */
function isRun(file: CarriedFile, { anchor, path }: PathInText, usage: Usage, before: string): boolean {
  const isProgram = usage !== "prose" && isProgramAfter(before) && (anchor !== "none" || path.includes("/"));
  if (isProgram) return true;
  if (!isScript(file)) return false;
  const isPath = anchor !== "none" || /[./]/.test(path);
  const isPlainlyRun =
    SHELL_SCRIPT.test(path) || SCRIPT_FOLDER.test(path) || file.bytes.subarray(0, 2).toString() === "#!";
  return followsInterpreter(before) || (isPath && isPlainlyRun);
}

/**
 * `before` is the text that leads up to the path. Gives `left` for a file that a hook or a server needs and that does not
 * go along, and nothing for a word that is no file.
 */
export function locate(
  whereabouts: Whereabouts,
  { assets }: LoadedNote,
  written: PathInText,
  usage: Usage,
  before: string,
): Located | "left" | undefined {
  const { packable, inSkills, noteFiles } = whereabouts;
  const inWorkspace = written.path.startsWith("/") ? insidePath(packable.root, written.path) : undefined;
  const found: PathInText = inWorkspace ? { ...written, path: inWorkspace, anchor: "project" } : written;
  const { path, anchor } = found;
  const isRelative = anchor === "none" || anchor === "here";
  if (usage === "prose" && isRelative && assets.some(({ name }) => isInside(name, path))) return undefined;
  const inSkill =
    anchor === "plugin" || !path.startsWith("skills/") ? inSkills.get(path.replace(PUBLISHED_SKILL, "")) : undefined;
  if (inSkill) return inSkill;

  const isPath = anchor !== "none" || /[./]/.test(path);
  const isMeantToGo = anchor === "plugin" || FETCHED_FILES.test(path) || (isPath && packable.isIncluded(path));
  const file = (isPath || usage !== "prose") && !noteFiles.has(path) ? packable.file(path) : undefined;
  if (file && (isMeantToGo || isRun(file, found, usage, before))) return withNeighbours(whereabouts, file);
  const files = !file && isMeantToGo ? packable.below(path).filter(({ source }) => !noteFiles.has(source)) : [];
  if (files.length > 0) return { path: `${FILES_FOLDER}/${path}`, files };
  if (usage === "prose") return undefined;
  if (file) return isPath ? "left" : undefined;
  // Several words may only look like one name.
  const isScriptName =
    SCRIPT_NAME.test(path) && isPlainPath(path) && (followsInterpreter(before) || isProgramAfter(before));
  return !path.includes(" ") && (anchor === "plugin" || isScriptName) ? "left" : undefined;
}
