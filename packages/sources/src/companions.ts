// The files that go along with a note, and what it must be told in order to reach them.
import type { Note, NoteChange } from "@ws/overrides-render";
import { childPath, escapeRegExp, SCRIPT_NAME, unique } from "@ws/repo";
import type { Files } from "@ws/workspace";
import { respellCommands } from "./commands.js";
import type { Bundle } from "./discover.js";
import { packedFiles } from "./packed.js";
import { exportsFor, filesFolderOf, namedFiles, programsOf, RUN_BY_NAME, wholePlugin } from "./scripts.js";

export interface Companions {
  /** From the bundle's folder. */
  names: string[];
  changes: NoteChange[];
  /** A last paragraph for its body. */
  remark: string;
}

/** `folder` is the source's. `mentions` is the note's text, and that of the Markdown beside it. */
export function companionsOf(files: Files, bundle: Bundle, folder: string, note: Note, mentions: string): Companions {
  const root = `${folder}/${filesFolderOf(bundle)}`;
  if (bundle.isPacked) return { names: packedFiles(files, mentions, filesFolderOf(bundle)), changes: [], remark: "" };
  const isProgram = note.kind === "hook" || note.kind === "mcp";
  const named = namedFiles(files, bundle, mentions, root, isProgram && !bundle.variables);
  const programs = programsOf(files, bundle);
  const used = programs.filter((name) =>
    new RegExp(`(?:^|[\\s\`"'(;|&])${escapeRegExp(name)}(?![\\w/.-])`).test(mentions),
  );
  const isScript = (name: string): boolean =>
    SCRIPT_NAME.test(name) || files.get(childPath(bundle.folder, name))?.executable === true;
  // Nobody can tell what a program loads, so it gets all of its plugin.
  const runs = used.length > 0 || (isProgram ? mentions.includes(root) : named.some(isScript));
  if (!runs || !bundle.variables) return { names: named, changes: [], remark: "" };

  const exports = exportsFor(files, bundle, `$CLAUDE_PROJECT_DIR/${root}`);
  const key = (name: string): string => `${note.stem}-${name}`;
  const { command = "" } = note.fields;
  const ofServer = [
    ...(command ? bundle.variables : []).map((name) => ({ path: [key("env"), name], value: `./${root}` })),
    ...(programs.includes(command) ? [{ path: [key("command")], value: `./${root}/bin/${command}` }] : []),
  ];
  // No harness lets a project put a folder on the path of the model's shell.
  const paths = used.map((name) => `\`${name}\` is \`${root}/bin/${name}\``);
  return {
    names: unique([...wholePlugin(files, bundle), ...named.filter((name) => !RUN_BY_NAME.test(name))]),
    changes:
      note.kind === "mcp"
        ? ofServer
        : respellCommands(note, (line, isShellLine) => (isShellLine ? exports + line : line)),
    remark:
      isProgram || paths.length === 0
        ? ""
        : `\nRun these programs by their path from the project's top: ${paths.join(", ")}.\n`,
  };
}
