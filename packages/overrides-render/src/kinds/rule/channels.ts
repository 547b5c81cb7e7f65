import { posix } from "node:path";
import { RULE_TEXT_PATH, SHARED_INSTRUCTIONS, type Target } from "@ws/harnesses";
import { textFile, type FileOutput, type Origin, type PartOutput, type Wanted } from "@ws/outputs";
import { childPath, fence, folderOf, sha256, trimLines, type Tree } from "@ws/repo";
import { chooseFile } from "../../route/routing.js";
import { fillPath } from "../documents/render.js";

/** One way for a rule's text to reach harnesses. */
export interface Channel {
  /** `shared`: a region of AGENTS.md. `file`: a rule file. `region`: in a harness's own file. `listed`: named in settings. */
  via: "shared" | "file" | "region" | "listed";
  /** The file, or its template. */
  path: string;
  owner?: Target;
}

/** Every channel that the targets' data gives, the preferred first. Two paths to one file are one channel. */
export function listChannels(targets: readonly Target[], tree: Tree): Channel[] {
  const own = targets.flatMap((owner): Channel[] => {
    const { file, ownFile, listedIn } = owner.kinds.rule ?? {};
    const isDistinct = ownFile !== undefined && tree.real(ownFile) !== tree.real(SHARED_INSTRUCTIONS);
    return [
      ...(file ? [{ via: "file", path: file.path, owner } as const] : []),
      ...(isDistinct ? [{ via: "region", path: ownFile, owner } as const] : []),
      ...(listedIn ? [{ via: "listed", path: chooseFile(tree, listedIn.paths), owner } as const] : []),
    ];
  });
  return [{ via: "shared", path: SHARED_INSTRUCTIONS }, ...own];
}

/** A rule as a channel needs it. */
export interface RuleText {
  id: string;
  body: string;
  /** The whole of its rule file, where the channel is one. */
  fileText?: string;
}

/** Fence ids allow fewer characters than file names do, so a name that loses some gets a hash to stay unique. */
function regionId(id: string): string {
  const plain = id.toLowerCase().replace(/[^a-z0-9]/g, "_");
  return /^[a-z0-9-]+$/.test(id) ? `rule_${plain}` : `rule_${plain}_${sha256(id).slice(0, 8)}`;
}

export function ruleRegion(file: string, id: string, text: string, from: Origin): PartOutput {
  return { file, type: "region", at: [regionId(id)], value: fence(regionId(id), text), ...from };
}

/** The file that holds a rule's text when it goes through `channel`. */
export function holderOf({ via, path }: Channel, id: string): string {
  return fillPath(via === "listed" ? RULE_TEXT_PATH : path, id);
}

export function outputsThrough(
  channel: Channel,
  { id, body, fileText = body }: RuleText,
  from: Origin,
): Partial<Wanted> {
  const holder = holderOf(channel, id);
  const at = channel.owner?.kinds.rule?.listedIn?.at ?? [];
  if (channel.via === "file") return { files: [textFile(holder, fileText, from)] };
  if (channel.via !== "listed") return { parts: [ruleRegion(holder, id, trimLines(body), from)] };
  return {
    files: [textFile(holder, body, from)],
    parts: [{ file: channel.path, type: "item", at, value: holder, ...from }],
  };
}

/** The region that gives AGENTS.md to a harness that does not read it by itself. */
export function importRegion({ id, kinds }: Target, from: Origin): PartOutput[] {
  const { ownFile, importLine, fallsBackToShared } = kinds.rule ?? {};
  if (!ownFile || !importLine || fallsBackToShared) return [];
  const region = `import_${id.replaceAll("-", "_")}`;
  return [{ file: ownFile, type: "region", at: [region], value: fence(region, importLine), ...from }];
}

/**
 * A rule file that imports `file`, in the same folder's rules. Unlike a file of the harness's own, it does not end
 * the harness's reading of every AGENTS.md, and no other harness follows it.
 */
export function importingRule({ kinds }: Target, file: string, from: Origin): FileOutput[] {
  if (!kinds.rule?.file || !kinds.rule.fallsBackToShared) return [];
  const path = childPath(folderOf(file), fillPath(kinds.rule.file.path, "ws-agents"));
  return [textFile(path, `@${posix.relative(folderOf(path), file)}\n`, from)];
}
