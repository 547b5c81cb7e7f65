import { mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";

/** The files of a `.claude` folder, by POSIX path. */
export type Corpus = Map<string, Buffer>;

export function readCorpus(folder: string): Corpus {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  const files = paths.filter((path) => statSync(join(folder, path)).isFile());
  return new Map(files.map((path) => [path.replaceAll(sep, "/"), readFileSync(join(folder, path))]));
}

/** As large as the real corpus: 90 agents, 60 commands and 96 skills, with 125 files beside them, in 3 MB. */
export function generateCorpus(): Corpus {
  const corpus: Corpus = new Map();
  const add = (path: string, head: string): void => {
    // Half of the real files hold text beyond ASCII, which costs more to decode.
    const dash = corpus.size % 2 === 0 ? "—" : "-";
    const step = (index: number): string =>
      `## Step ${index}\n\nRead ${path} ${dash} then run the tests.\n\n- Keep the change small.\n- Say what could break.\n\n`;
    corpus.set(path, Buffer.from(head + Array.from({ length: 75 }, (_, index) => step(index)).join("")));
  };
  const about = (name: string): string => `description: Use ${name} to review a change, and to plan the next one.\n`;
  for (let index = 0; index < 125; index++) {
    const [agent, command, skill] = [`agent-${index}`, `command-${index}`, `skill-${index % 96}`];
    if (index < 90) add(`agents/${agent}.md`, `---\nname: ${agent}\n${about(agent)}model: inherit\n---\n\n`);
    if (index < 60) add(`commands/${command}.md`, `---\n${about(command)}---\n\nWork on $ARGUMENTS.\n\n`);
    if (index < 96) add(`skills/${skill}/SKILL.md`, `---\nname: ${skill}\n${about(skill)}---\n\n`);
    add(`skills/${skill}/references/page-${index}.md`, "");
  }
  return corpus;
}

/** `agents/reviewer` for `agents/reviewer.md`; a skill's folder for each file in it. */
function noteOf(path: string): string {
  return path.split("/", 2).join("/").replace(/\.md$/, "");
}

/** So many notes, spread evenly over the kinds, with the files beside them. */
export function sample(corpus: Corpus, count: number): Corpus {
  const notes = [...new Set([...corpus.keys()].map(noteOf))].sort();
  const kept = new Set(Array.from({ length: count }, (_, index) => notes[Math.floor((index * notes.length) / count)]));
  return new Map([...corpus].filter(([path]) => kept.has(noteOf(path))));
}

/** Each copy has its own names and its own bytes, so that nothing is saved by noticing repeats. */
export function multiply(corpus: Corpus, times: number): Corpus {
  const copies: Corpus = new Map();
  for (let copy = 0; copy < times; copy++) {
    for (const [path, bytes] of corpus) {
      const renamed = path.replace(noteOf(path), (note) => `${note}-${copy}`);
      const text = `${bytes.toString().replace(/^name: [\w-]+/m, `$&-${copy}`)}\nCopy ${copy}.\n`;
      copies.set(renamed, path.endsWith(".md") ? Buffer.from(text) : bytes);
    }
  }
  return copies;
}

export function writeFiles(folder: string, files: Iterable<[string, Buffer | string]>): void {
  for (const [path, content] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}
