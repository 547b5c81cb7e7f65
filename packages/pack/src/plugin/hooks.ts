// Hooks, and the guard that enforces permission notes.
import { PACKED_NOTES } from "@ws/harnesses";
import { readRunnerCall, RUNNER_FOLDER, runnerText } from "@ws/hook-runner";
import { textFile, type FileOutput } from "@ws/outputs";
import type { HookEntry } from "@ws/overrides-render/internal";
import { finding, formatJson, mapValues, type Diagnostic } from "@ws/repo";
import type { PortableNote } from "../notes/portable.js";
import { fromRoot, spellReferences } from "../notes/references.js";
import { carried, originOf, type Build, type Rendered } from "./outputs.js";

/** In a plugin, it holds the hook runner and its data. */
export const RUNNER_IN_PLUGIN = "ws-hooks";

/** Keeps the plugin's folder where the harness's own variable does not reach, or is set anew. */
const OWN_ROOT = PACKED_NOTES.root;
const SET_PROJECT = 'export CLAUDE_PROJECT_DIR="$(git rev-parse --show-toplevel 2>/dev/null || pwd)"; ';
const ENTER_PROJECT = 'cd "$CLAUDE_PROJECT_DIR" || exit; ';

export interface Hooks {
  hooks: HookEntry[];
  files: FileOutput[];
  diagnostics: Diagnostic[];
}

const scriptsOf = ({ references }: PortableNote): string[] =>
  references.flatMap(({ files }) => files.map(({ bytes }) => bytes.toString()));

function finishCommand(
  { usual, target, packing, roots, programFolders = [] }: Build,
  portable: PortableNote,
  command: string,
  hasFolder: boolean,
): string {
  const { references } = portable;
  const callsRunner = readRunnerCall(command) !== undefined;
  const needsOwnRoot = references.length > 0 && (callsRunner || /PLUGIN_ROOT=/.test(command));
  const lacksProject = usual.kinds.hook?.projectDir !== target.kinds.hook?.projectDir;
  const needsProject = [command, ...scriptsOf(portable)].some((text) => text.includes("CLAUDE_PROJECT_DIR"));
  const spelt = spellReferences(command, references, (reference) =>
    fromRoot(needsOwnRoot ? OWN_ROOT : roots.hook, reference),
  );
  return [
    needsOwnRoot ? `export ${OWN_ROOT.slice(2, -1)}="${roots.hook}"; ` : "",
    ...(portable.note.kind === "hook" ? programFolders : []).map(
      (folder) => `export PATH="${roots.hook}/${folder}:$PATH"; `,
    ),
    lacksProject && needsProject ? SET_PROJECT : "",
    packing.startsHooksInPlugin && !hasFolder ? ENTER_PROJECT : "",
    callsRunner ? spelt.replace(`/${RUNNER_FOLDER}/`, `/${RUNNER_IN_PLUGIN}/`) : spelt,
  ].join("");
}

function finishEntry(build: Build, portable: PortableNote, hook: HookEntry): HookEntry {
  const entry = mapValues(hook.entry, (value, key) =>
    typeof value === "string" && (key === "command" || key === "bash")
      ? finishCommand(build, portable, value, hook.entry.cwd !== undefined)
      : spellReferences(value, portable.references, (reference) => fromRoot(build.roots.hook, reference)),
  );
  return { ...hook, entry };
}

/** Like the one in a home folder, the script serves whichever project is open. */
function finishRunnerFile(
  { target }: Build,
  rendered: readonly Rendered[],
  { path, bytes, note, targets }: FileOutput,
): FileOutput {
  const references = rendered.find(({ portable }) => portable.note.path === note)?.portable.references ?? [];
  const text = path.endsWith(".json")
    ? formatJson(
        spellReferences(JSON.parse(bytes.toString()) as unknown, references, (reference) =>
          fromRoot(OWN_ROOT, reference),
        ),
      )
    : runnerText({ [target.id]: target.kinds.hook?.runner?.dialect ?? {} }, true);
  return textFile(path.replace(RUNNER_FOLDER, RUNNER_IN_PLUGIN), text, { note, targets });
}

/** What works otherwise than in a project. */
function review({ target, packing, notes }: Build, { portable }: Rendered): Diagnostic[] {
  const { note } = portable;
  const runner = target.kinds.hook?.runner;
  if (note.kind === "permission") {
    return note.fields.ask?.length && runner && !runner.dialect.canAsk
      ? [
          finding(
            "dropped-field.plugin-ask",
            { harness: target.label, rules: note.fields.ask },
            { file: note.path, target: target.id },
          ),
        ]
      : [];
  }
  const scripts = scriptsOf(portable);
  const texts = [note.fields.command ?? "", ...scripts];
  const server = notes.find(
    (other) => other.note.kind === "mcp" && texts.some((text) => text.includes(`mcp__${other.note.name}__`)),
  );
  return server && packing.serverName
    ? [
        finding(
          "weak-rule.plugin-names",
          { name: server?.note.name, harness: target.label },
          { file: note.path, target: target.id },
        ),
      ]
    : [];
}

export function packHooks(build: Build, rendered: readonly Rendered[]): Hooks {
  const { entries, files } = build.workspaceNotes.joinHooks(rendered.map(({ alone }) => alone));
  const scripts = rendered.flatMap(({ portable: { note, references } }) =>
    references.flatMap((reference) => reference.files.map((file) => carried(".", file, originOf(note, build.target)))),
  );
  return {
    hooks: entries.flatMap(({ note, hook }) => {
      const portable = rendered.find(({ alone }) => alone.note === note)?.portable;
      return portable ? finishEntry(build, portable, hook) : [];
    }),
    files: [...files.map((file) => finishRunnerFile(build, rendered, file)), ...scripts],
    diagnostics: rendered.flatMap((one) => review(build, one)),
  };
}
