import { posix } from "node:path";
import {
  attachesFiles,
  importsFiles,
  instructionNames,
  parseAt,
  searchPathsOf,
  stringsIn,
  templateFolder,
  type Load,
} from "@ws/harnesses";
import { findMentions, pathFrom, type Mention } from "@ws/readers";
import {
  childPath,
  finding,
  folderOf,
  groupBy,
  hideSecretsInLine,
  isInside,
  isPlainPath,
  lineFinder,
  lineStartAt,
  listRemoved,
  listTracked,
  nameOf,
  nextLineAt,
  once,
  remembered,
  splitList,
  toLf,
  unique,
  withoutCodeBlocks,
  type Diagnostic,
} from "@ws/repo";
import { packageOf } from "@ws/workspace";
import { textAt } from "../surveys.js";
import type { Inspection } from "./inspection.js";

/** A name in a loaded file that leads nowhere. */
interface Loose {
  type: "import" | "link" | "path" | "item";
  written: string;
  file: string;
  line: number;
  /** It counts only if git once had one of these. */
  onceAt?: string[];
}

const PLACEHOLDER =
  /(?:^|[/_-])(?:path\/to|your|my|foo|bar|baz|xxx+|example|some|name|NN+|X+)(?:[/._-]|$)|\.\.\.|[<>[\]|]/;
/** Such a line gives an example, or knows that the file may not be there. */
const HEDGED =
  /\be\.g\b|\b(?:example|such as|if (?:it |one |they )?(?:exists?|present)|no longer|formerly|previously|renamed|removed|deleted|legacy|deprecated|generated|creates?|was|used to)\b/i;
const IMPORTED_FILE = /^\.\.?\/|\.(?:mdc?|txt|jsonc?|ya?ml|toml)$/i;
const PATH_IN_CODE = /`((?:[\w@.-]+\/)+[\w.-]*|[\w-]+\.[a-z]{1,5})(?::\d+(?:-\d+)?)?`/g;
const ITEM =
  /(?:`|\*\*|")\$?([a-z][\w-]+)(?:`|\*\*|") skill\b|\bskill:? (?:`|\*\*|")([a-z][\w-]+)(?:`|\*\*|")|\bthe ([a-z]\w*(?:-\w+)+) skill\b|\bSkill\("?([\w-]+)|(?:^|[\s`])[/$]([a-z]\w*(?:-\w+)*)(?![\w/-]|\.\w)/gm;

function looseIn(
  { session, view, mayComeLater }: Inspection,
  load: Load,
  formerPlaces: (name: string) => string[],
): Loose[] {
  const { path: file, kind } = load;
  const text = toLf(textAt(view, file)).replace(/<!--[^]*?-->/g, (comment) => comment.replace(/[^\n]/g, " "));
  const [prose, lineAt] = [withoutCodeBlocks(text), lineFinder(text)];
  const isSure = (offset: number): boolean =>
    !HEDGED.test(
      text.slice(lineStartAt(text, offset), nextLineAt(text, offset)).replace(/`[^`]*`|\[[^\]]*\]\([^)]*\)/g, ""),
    );
  const loose = (type: Loose["type"], written: string, offset: number, onceAt?: string[]): Loose => ({
    type,
    written,
    file,
    line: lineAt(offset),
    onceAt,
  });
  const folders = unique([folderOf(file), packageOf(session.project, file), "."]);
  const placesOfMention = (mention: Mention): string[] => unique(folders.map((folder) => pathFrom(folder, mention)));
  const isGone = (places: readonly string[]): boolean =>
    places.some(isPlainPath) &&
    !places.some(
      (path) =>
        path === "." || (isPlainPath(path) && (view.tree.kindOf(path) || view.tree.isLink(path) || mayComeLater(path))),
    );
  const isImporter = attachesFiles(file) || (kind === "rule" && (importsFiles(file) || load.importedBy !== undefined));
  const mentions = findMentions(text).flatMap((mention) => {
    const { type, written, offset } = mention;
    const isPath =
      type === "import" ? isImporter && IMPORTED_FILE.test(written) : /\.\w+$|\//.test(written) && isSure(offset);
    const leaves = pathFrom(folderOf(file), mention).startsWith("..");
    return isPath && !leaves && !PLACEHOLDER.test(written) && isGone(placesOfMention(mention))
      ? loose(type, written, offset)
      : [];
  });
  const paths = [...prose.matchAll(PATH_IN_CODE)].flatMap(({ 1: written = "", index }) => {
    const places = placesOfMention({ type: "import", written, offset: index });
    return isSure(index) && isGone(places) ? loose("path", written, index, places.filter(isPlainPath)) : [];
  });
  const listed =
    kind === "agent" ? stringsIn(parseAt(view, file)?.fields?.skills).flatMap((names) => splitList(names)) : [];
  const items = [
    ...Array.from(prose.matchAll(ITEM), (match) => ({
      name: match.slice(1).find(Boolean) ?? "",
      offset: match.index + 1,
    })),
    ...listed.map((name) => ({ name, offset: text.indexOf("skills:") })),
  ].flatMap(({ name, offset }) =>
    formerPlaces(name).length > 0 && isSure(offset) ? loose("item", name, offset, formerPlaces(name)) : [],
  );
  return Array.from(groupBy([...mentions, ...paths, ...items], ({ written }) => written).values(), ([first]) => first);
}

function findDanglingLinks(inspection: Inspection): Diagnostic[] {
  const {
    view: { tree, targets },
    surveys,
    mayComeLater,
  } = inspection;
  const folders = surveys.flatMap(({ target }) =>
    (["skill", "agent", "command"] as const).flatMap((kind) =>
      searchPathsOf(target, kind, targets).map(({ template }) => templateFolder(template)),
    ),
  );
  const paths = [
    ...instructionNames(targets),
    ...unique(folders).flatMap((folder) => [folder, ...tree.list(folder).map((name) => `${folder}/${name}`)]),
  ];
  return paths.flatMap((path) => {
    const real = tree.isLink(path) && !tree.kindOf(path) ? tree.real(path) : undefined;
    const file = childPath(tree.real(folderOf(path)) ?? ".", nameOf(path));
    return real === undefined || mayComeLater(real) || inspection.isOutput(file)
      ? []
      : finding("dead-reference.symlink", {}, { file });
  });
}

export function findDeadReferences(inspection: Inspection): Diagnostic[] {
  const {
    session: { disk },
    view,
    surveys,
    documents,
  } = inspection;
  const known = new Set(
    surveys
      .flatMap(({ loads, misses }) => [...loads, ...misses])
      .flatMap(({ name, path }) => [name, nameOf(folderOf(path))]),
  );
  const templates = unique(
    surveys.flatMap(({ target }) =>
      (["skill", "command"] as const).flatMap((kind) =>
        searchPathsOf(target, kind, view.targets).map(({ template }) => template),
      ),
    ),
  );
  const formerPlaces = remembered((name) =>
    known.has(name) ? [] : templates.map((template) => template.replace(/\{\w+\}/, name)),
  );
  const loose = documents
    .filter(({ path }) => /\.mdc?$/.test(path))
    .flatMap((load) => looseIn(inspection, load, formerPlaces));
  const removed = disk.hasGit ? listRemoved(disk, unique(loose.flatMap(({ onceAt = [] }) => onceAt))) : [];
  const tracked = once(() => [...listTracked(disk).keys()].map((path) => `/${path}/`));
  const isDead = ({ type, written, onceAt }: Loose): boolean =>
    !onceAt ||
    (onceAt.some((place) => removed.some((path) => isInside(path, place))) &&
      // It may count from a folder that the text names elsewhere.
      (type === "item" || !tracked().some((path) => path.includes(posix.join("/", written, "/")))));
  const describe = ({ type, written, file, line }: Loose): Diagnostic =>
    finding(`dead-reference.${type}`, { written: hideSecretsInLine(written) }, { file, line });
  return [...findDanglingLinks(inspection), ...loose.filter(isDead).map(describe)];
}
