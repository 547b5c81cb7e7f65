// What a piece of work has asked of a snapshot. While each answer stays the same, so does the work's result.
import type { Dirent, Stats } from "node:fs";
import { mapValues, once } from "../data/values.js";
import { sha256 } from "../files/hash.js";
import { folderOf, nameOf } from "../files/paths.js";
import { errorCode, orNothing } from "../findings/errors.js";
import { listsPaths } from "../git.js";
import { shortened, type Stamper } from "./stamps.js";
import type { Snapshot } from "./types.js";

interface Asking {
  root: string;
  snapshot: Snapshot;
  stampOf: Stamper;
}

function kindOf(entry: Dirent | Stats | undefined): string {
  if (!entry) return "none";
  if (entry.isFile()) return "file";
  if (entry.isDirectory()) return "folder";
  return entry.isSymbolicLink() ? "link" : "other";
}

const describe = (stats: Stats | undefined): string => (stats ? stats.mode.toString(8) : "none");

/** Each answer, as far as it may matter. A folder's own times do not, nor the size of a file that was not read. */
const ANSWERS = {
  read: ({ stampOf, snapshot }, path) =>
    stampOf(path) ?? (snapshot.status(path)?.isFile() ? undefined : describe(snapshot.status(path))),
  status: ({ snapshot }, path) => describe(snapshot.status(path)),
  statusBehindLinks: ({ snapshot }, path) => describe(snapshot.statusBehindLinks(path)),
  list: ({ snapshot }, path) =>
    snapshot
      .list(path)
      .map((entry) => `${entry.name}/${kindOf(entry)}`)
      .join("/"),
  entry: ({ snapshot }, path) => kindOf(snapshot.entry(folderOf(path), nameOf(path))),
  linkText: ({ snapshot }, path) => snapshot.linkText(path),
} satisfies Record<string, (asking: Asking, path: string) => string | undefined>;

type Question = keyof typeof ANSWERS;
type Asked = Record<Question, Set<string>>;

export interface Facts {
  /** For each question, the paths that it was asked of, from the root. */
  disk: Record<Question, string[]>;
  git: [root: string, args: readonly string[]][];
  /** A hash of all the answers. */
  answers: string;
}

function answerTo(asking: Asking, question: Question, name: string): string | undefined {
  try {
    return ANSWERS[question](asking, name.startsWith("/") ? name : `${asking.root}/${name}`);
  } catch (error) {
    return errorCode(error);
  }
}

/** Of git's lists of ignored and of tracked paths, only those count that the work has looked at. */
function gitAnswer(
  { root: top, snapshot }: Asking,
  isSeen: (name: string) => boolean,
  [root, args]: Facts["git"][number],
): string {
  const { status, stdout } = snapshot.git(root, args) ?? {};
  if (!listsPaths(args)) return `${status} ${sha256(stdout ?? "")}`;
  const pathIn = (line: string): string => line.slice(line.indexOf("\t") + 1).replace(/\/$/, "");
  const lines = String(stdout ?? "")
    .split("\0")
    .filter((line) => line === "./" || (line !== "" && isSeen(shortened(top, `${root}/${pathIn(line)}`))));
  // The hash of a tracked file's content is left out.
  return `${status} ${lines.map((line) => line.replace(/ \S+ \d\t/, " ")).join("\0")}`;
}

/** Undefined where something that was read has no stamp to be trusted. */
function hashAnswers(asking: Asking, { disk, git }: Omit<Facts, "answers">): string | undefined {
  const answers = (Object.keys(ANSWERS) as Question[]).flatMap((question) =>
    disk[question].map((name) => answerTo(asking, question, name)),
  );
  if (answers.includes(undefined)) return undefined;
  const [named, listed] = [once(() => new Set(Object.values(disk).flat())), once(() => new Set(disk.list))];
  const isSeen = (name: string): boolean => named().has(name) || listed().has(folderOf(name));
  return sha256([...answers, ...git.map((question) => gitAnswer(asking, isSeen, question))].join("\0"));
}

/** A stamp says all that a status does, and a listing says what is in a folder and what is not. */
function withoutImplied({ snapshot, stampOf }: Asking, asked: Asked): Record<Question, string[]> {
  const isListed = (path: string): boolean =>
    asked.list.has(folderOf(path)) && orNothing(() => snapshot.list(folderOf(path))) !== undefined;
  const isKnown = (path: string): boolean =>
    (asked.read.has(path) && stampOf(path) !== undefined) ||
    (isListed(path) && orNothing(() => snapshot.status(path) ?? "none") === "none");
  return {
    read: [...asked.read],
    list: [...asked.list],
    linkText: [...asked.linkText],
    entry: [...asked.entry].filter((path) => !isListed(path)),
    status: [...asked.status].filter((path) => !isKnown(path)),
    statusBehindLinks: [...asked.statusBehindLinks].filter(
      (path) => !asked.read.has(path) || stampOf(path) === undefined,
    ),
  };
}

export interface Watch {
  snapshot: Snapshot;
  /** Undefined where something that was read has no stamp to be trusted. */
  facts: () => Facts | undefined;
}

export function watchSnapshot(asking: Asking): Watch {
  const { root, snapshot } = asking;
  const asked = mapValues(ANSWERS, () => new Set<string>()) as Asked;
  const askedGit = new Map<string, Facts["git"][number]>();
  const noting =
    <T>(question: Question, ask: (path: string) => T) =>
    (path: string): T => {
      asked[question].add(path);
      return ask(path);
    };
  const willRead = noting("read", asking.stampOf);

  function facts(): Facts | undefined {
    const disk = mapValues(withoutImplied(asking, asked), (paths) =>
      paths.map((path) => shortened(root, path)),
    ) as Facts["disk"];
    const questions = { disk, git: [...askedGit.values()] };
    const answers = hashAnswers(asking, questions);
    return answers === undefined ? undefined : { ...questions, answers };
  }

  return {
    facts,
    snapshot: {
      status: noting("status", snapshot.status),
      statusBehindLinks: noting("statusBehindLinks", snapshot.statusBehindLinks),
      list: noting("list", snapshot.list),
      linkText: noting("linkText", snapshot.linkText),
      willRead,
      entry(folder, name) {
        if (!asked.list.has(folder)) asked.entry.add(`${folder}/${name}`);
        return snapshot.entry(folder, name);
      },
      git(...question) {
        askedGit.set(JSON.stringify(question), question);
        return snapshot.git(...question);
      },
      recall(path, topic, work) {
        willRead(path);
        return snapshot.recall(path, topic, work);
      },
      unwatched: snapshot,
    },
  };
}

export function factsHold(asking: Asking, facts: Facts): boolean {
  return hashAnswers(asking, facts) === facts.answers;
}
