import { posix } from "node:path";
import { decodeLeniently, isUtf16 } from "../data.js";

/** Something that a root pulls in. */
export interface Reference {
  /** Relative to the project, or absolute. May point outside, or at nothing. */
  path: string;
  /** `tree` is a file or everything in a folder; `name` is a file name in any folder. */
  kind: "file" | "tree" | "glob" | "name" | "script";
  /** The target's own `@` imports are followed. */
  imports?: true;
  /** The target may be one secret from end to end, as a key file is. */
  secret?: true;
}

const INSTRUCTION_FILE =
  /(?:^|\/)(?:(?:CLAUDE|CLAUDE\.local|AGENTS|GEMINI|QWEN|QWEN\.local|copilot-instructions)\.md|\.goosehints|\.(?:claude|cursor|qwen|ws)\/rules\/.*\.mdc?)$/is;
const COMMAND_FILE = /(?:^|\/)\.(?:claude|opencode|gemini)\/commands?\//i;
const LINKING_FILE = /(?:^|\/)\.github\/(?:copilot-instructions\.md$|(?:instructions|prompts)\/)/i;
/** Each one costs a look at the disk, and a start-up hook has little time. */
const MAX_IMPORTS = 10_000;
const PROSE = /\.(?:mdc?|markdown|txt)$/i;
export const SCRIPT = /\.(?:sh|bash|zsh|fish|ps1|bat|cmd|py|rb|pl|php|lua|[cm]?[jt]s)$/i;

/** The files that a Markdown root imports or links as instructions. `isImported`: another root imports this one. */
export function textReferences(path: string, bytes: Buffer, isImported: boolean): Reference[] {
  const references: Reference[] = [];
  if (isImported || INSTRUCTION_FILE.test(path)) {
    for (const target of importsOf(bytes)) references.push(fileAt(posix.dirname(path), target));
  } else if (COMMAND_FILE.test(path) && mayImportProse(bytes)) {
    // A command also attaches source files, as the data to work on. Those change daily and are not instructions.
    for (const target of importsOf(bytes)) if (PROSE.test(target)) references.push(fileAt(".", target));
  }
  if (LINKING_FILE.test(path) && bytes.includes("](")) {
    for (const [, target = ""] of withoutCode(decodeLeniently(bytes)).matchAll(/\]\(([^()\s#:]{1,1024})[#)]/g)) {
      const file = posix.join(posix.dirname(path), target.replaceAll("%20", " "));
      if (PROSE.test(file)) references.push({ path: file, kind: "file" });
    }
  }
  return references;
}

/** What a note will pull in once it is published, so that the first publish already records it. */
export function noteReferences(path: string, bytes: Buffer): Reference[] {
  if (!/(?:^|\/)(?:rules|hooks|mcp)\/.*\.md$/.test(path)) return [];
  if (/(?:^|\/)rules\//.test(path)) return importsOf(bytes).map((target) => fileAt(".", target));
  const frontmatter = /^\s*---[^]*?\n---/.exec(decodeLeniently(bytes))?.[0] ?? "";
  return scriptsIn(frontmatter, ".");
}

function fileAt(folder: string, target: string): Reference {
  return { path: resolveFrom(folder, target), kind: "file", imports: true };
}

export function resolveFrom(folder: string, target: string): string {
  return posix.isAbsolute(target) ? target : posix.join(folder, target);
}

/** Spares most commands the far slower search for code blocks. */
function mayImportProse(bytes: Buffer): boolean {
  return isUtf16(bytes) || (bytes.includes(0x40) && /@[^@\n]*\.(?:md|markdown|txt)/i.test(bytes.toString("latin1")));
}

function importsOf(bytes: Buffer): string[] {
  if (!bytes.includes(0x40)) return [];
  const targets = new Set<string>();
  for (const [, braced, bare] of withoutCode(decodeLeniently(bytes)).matchAll(
    /(?<![\w@/.-])@(?:\{([^{}\n]{1,1024})\}|((?:\\ |[^\s@]){1,1024}))/g,
  )) {
    if (targets.size >= MAX_IMPORTS) break;
    const target = (braced ?? bare ?? "").replaceAll("\\ ", " ").replace(/#.*/, "");
    targets.add(target).add(target.replace(/[.,;:!?)\]*_"']{1,8}$/, ""));
  }
  return [...targets].filter((target) => target !== "" && !target.startsWith("~"));
}

function withoutCode(text: string): string {
  let fence: string | undefined;
  const prose: string[] = [];
  for (const line of text.split(/\r\n?|\n/)) {
    const [, marks, rest = ""] = /^ {0,3}(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (fence !== undefined) {
      if (marks?.startsWith(fence) && rest.trim() === "") fence = undefined;
    } else if (marks && !rest.includes("`")) fence = marks;
    else prose.push(line.replace(/(?<![\\`])`[^`]+`(?!`)/g, " "));
  }
  return prose.join("\n");
}

const PROJECT_VARIABLE =
  /"?(?:\$\{?(?:\w+_PROJECT_DIR|workspaceFolder|(?:CLAUDE_)?PLUGIN_ROOT|PWD)\}?|\$\(git rev-parse --show-toplevel\))"?/g;

/** The scripts of the project that a command line names. */
export function scriptsIn(command: string, folder: string): Reference[] {
  const words = command.replace(PROJECT_VARIABLE, (text) => (text.startsWith('"') && !text.endsWith('"') ? '".' : "."));
  const quoted = Array.from(words.matchAll(/"([^"\n]+)"|'([^'\n]+)'/g), (match) => match[1] ?? match[2] ?? "");
  const isScript = (word: string): boolean => SCRIPT.test(word) || /^[^:]*\/[^./]+$/.test(word);
  return [...new Set([...quoted, ...words.split(/[\s"';|&<>()[\],=]+/)])]
    .filter((word) => word.length < 1024 && isScript(word))
    .map((word) => ({ path: resolveFrom(folder, word), kind: "script" }));
}
