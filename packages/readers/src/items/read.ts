import { KINDS, type Kind, type Target } from "@ws/harnesses";
import { childPath, finding, folderOf, isInside, pick, type Diagnostic, type Disk } from "@ws/repo";
import { findSecretIn } from "@ws/workspace";
import { READERS } from "../kinds/table.js";
import { findMentions, pathFrom, type Mention } from "../mentions.js";
import { joinReadings, notImported, runScan, type Item, type ReadContext, type Reading } from "./item.js";

/** An entry in a settings file is backed up with the whole file. */
function withOriginal(disk: Disk, item: Item): Item {
  if (!item.part || item.files.length > 0) return item;
  return { ...item, files: [{ path: item.path, bytes: disk.read(item.path)?.bytes ?? Buffer.alloc(0) }] };
}

/** A note lies elsewhere than the file that it was made from, so it says where its links count from. */
function withLinkBase({ disk, moves }: ReadContext, item: Item): Item {
  const folder = folderOf(item.path);
  const isOwnFolder = (path: string): boolean => item.kind === "skill" && isInside(path, folder);
  const leadsOut = (mention: Mention): boolean => {
    const path = pathFrom(folder, mention);
    return (
      (mention.type === "link" || item.kind === "rule") &&
      !isOwnFolder(path) &&
      !path.startsWith("..") &&
      disk.exists(path)
    );
  };
  const isUsual = item.kind === "rule" && folder === (item.fields.dir ?? ".");
  const needsBase = moves && !isUsual && findMentions(item.body).some(leadsOut);
  return needsBase ? { ...item, fields: { ...item.fields, "links-from": folder } } : item;
}

/** A file that an enabled harness reaches through a link is that harness's, not a second copy. */
function withoutLinkedCopies({ disk, enabled }: ReadContext, items: readonly Item[]): Item[] {
  const reached = new Set(items.filter(({ target }) => enabled.includes(target)).map(({ path }) => disk.resolve(path)));
  return items.filter(
    ({ target, part, path }) => part ?? (enabled.includes(target) || !reached.has(disk.resolve(path))),
  );
}

function refuseSecret({ staysPrivate }: ReadContext, item: Item): Diagnostic | undefined {
  const { kind, id, path, native, fields, body, assets } = item;
  const found = findSecretIn({
    kind,
    // A server's canonical fields spell every variable in one way.
    keys:
      kind === "mcp"
        ? { ...fields, ...pick(native, (key) => !Object.hasOwn(item.carried, key)) }
        : { ...fields, ...native },
    body,
    assets: assets.filter(({ name }) => !staysPrivate(childPath(folderOf(path), name))),
  });
  const what = { mcp: `server "${fields.name ?? id}"`, hook: `${fields.event} hook` }[kind as string] ?? kind;
  return found && finding("literal-secret.item", { what, reason: found?.reason }, { file: path, severity: "warning" });
}

/** Another harness would get it switched on. */
function refuseSwitchedOff(context: ReadContext, item: Item): Diagnostic | undefined {
  const file = context.findSwitch(item);
  return file === undefined
    ? undefined
    : notImported(item.path, `${file} switches this ${item.kind} off.`, item.target);
}

/** All that these harnesses have on disk. `isOfFolder` stands for the instruction files that belong to no one harness. */
export function readItems(
  context: ReadContext,
  sources: readonly Target[],
  takes: (kind: Kind, isOfFolder: boolean) => boolean = () => true,
): Reading {
  const readersOf = (isOfFolder: boolean): (typeof READERS)[Kind][] =>
    KINDS.filter((kind) => takes(kind, isOfFolder)).map((kind) => READERS[kind]);
  const all = joinReadings([
    ...sources.flatMap((target) => readersOf(false).map(({ read }) => runScan(context, (scan) => read(scan, target)))),
    ...readersOf(true).map(({ readShared }) => runScan(context, (scan) => readShared?.(scan, sources) ?? [])),
  ]);
  const found = withoutLinkedCopies(context, all.items);
  const refusals = found.map((item) => refuseSwitchedOff(context, item) ?? refuseSecret(context, item));
  return {
    items: found
      .filter((_, index) => !refusals[index])
      .map((item) => withLinkBase(context, withOriginal(context.disk, item))),
    left: [...all.left, ...found.filter((_, index) => refusals[index])],
    diagnostics: [...all.diagnostics, ...refusals.flatMap((refusal) => refusal ?? [])],
  };
}
