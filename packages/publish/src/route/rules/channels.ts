import { RULE_TEXT_PATH, SHARED_INSTRUCTIONS, type Target } from "@ws/harnesses";
import { textFile, type FileOutput, type Origin, type Part, type PartOutput, type Wanted } from "@ws/outputs";
import {
  emitMarkdown,
  fillPath,
  printingLines,
  type HookPlace,
  type RenderedDocument,
} from "@ws/overrides-render/internal";
import {
  childPath,
  fence,
  folderOf,
  isEmpty,
  joinFields,
  markdownSourceLine,
  sha256,
  trimLines,
  wayFrom,
  type Fields,
  type Tree,
} from "@ws/repo";
import { chooseFile, hookPart, type Project } from "@ws/workspace";

/** One way for a rule's text to reach harnesses. */
export interface Channel {
  /**
   * `shared`: a region of AGENTS.md. `file`: a rule file. `region`: in a harness's own file. `listed`: named in settings.
   * `imported`: named in a harness's own file. `printed`: a file that a hook prints.
   */
  via: "shared" | "file" | "region" | "listed" | "imported" | "printed";
  /** The file, or its template. */
  path: string;
  owner?: Target;
  /** For a rule file: the keys that keep it from the other harnesses that read its folder. */
  hidingKeys?: Fields;
  /** It is taken only where the usual channels would not do. */
  isSpare?: boolean;
  /** How a list in the settings must name a file. Default: by its path from the project's top. */
  spell?: (path: string) => string;
  /** For a printed file: the hooks that print it. */
  hooks?: (Part & { file: string })[];
}

/** The folder whose rules are routed, and what may be written there. */
export interface RuleFolder {
  folder: string;
  /** The project, narrowed to that folder. */
  project: Project;
  /** What every clone has, with the outputs that are already settled. */
  tree: Tree;
  targets: readonly Target[];
  /** Some instruction files here may be closed to ws, so it needs other ways. */
  isMirroring: boolean;
  mayWrite: (path: string) => boolean;
  /** Subfolders get rules through their own AGENTS.md, which every harness should go on reading. */
  hasRulesBelow: boolean;
  spell?: Channel["spell"];
  hookPlace?: HookPlace;
}

function usualChannels({ folder, tree, spell }: RuleFolder, owner: Target): Channel[] {
  const { file, ownFile, listedIn } = owner.kinds.rule ?? {};
  const here = (path: string): string => childPath(folder, path);
  const isDistinct = ownFile !== undefined && tree.real(here(ownFile)) !== tree.real(here(SHARED_INSTRUCTIONS));
  return [
    ...(file ? [{ via: "file", path: here(file.path), owner } as const] : []),
    ...(isDistinct ? [{ via: "region", path: here(ownFile), owner } as const] : []),
    ...(listedIn ? [{ via: "listed", path: chooseFile(tree, listedIn.paths.map(here)), owner, spell } as const] : []),
  ];
}

/** Whether a person has already set this key, which ws then cannot own. */
export function isSet({ project, tree }: RuleFolder, path: string, key: string): boolean {
  const bytes = tree.read(path);
  return bytes !== undefined && project.parse(path, bytes).fields?.[key] !== undefined;
}

/** The hooks name only the files' folder, so that one approval lasts however the rules change. */
function printedChannel({ folder, hookPlace = {} }: RuleFolder, owner: Target): Channel[] {
  const { rule: { byHook } = {}, hook: spec } = owner.kinds;
  if (!byHook || !spec) return [];
  const path = childPath(folder, byHook.path);
  const entry = { ...spec.defaults, ...printingLines(hookPlace, owner, folderOf(path)), ...byHook.keys };
  const hooks = Object.entries(byHook.groups).map(([event, group]) => ({
    file: childPath(folder, spec.path),
    ...hookPart(spec, { event, group, entry }),
  }));
  return [{ via: "printed", path, owner, hooks }];
}

function spareChannels(ruleFolder: RuleFolder, owner: Target): Channel[] {
  const { folder, targets, isMirroring } = ruleFolder;
  const { importLine, fallsBackToShared } = owner.kinds.rule ?? {};
  const readers = targets.filter(({ kinds }) => kinds.rule?.alsoReads?.includes(owner.id));
  const hidingKeys = joinFields(readers.map(({ kinds }) => kinds.rule?.skipsFilesWith ?? {}));
  const variants = usualChannels(ruleFolder, owner).flatMap((channel): Channel[] => {
    if (channel.via === "file")
      return !isEmpty(hidingKeys) && (isMirroring || folder !== ".") ? [{ ...channel, hidingKeys }] : [];
    return channel.via === "region" && isMirroring && importLine && !fallsBackToShared
      ? [{ ...channel, via: "imported" }]
      : [];
  });
  return [...variants, ...(isMirroring ? printedChannel(ruleFolder, owner) : [])].map((channel) => ({
    ...channel,
    isSpare: true,
  }));
}

/** Every channel that the targets' data gives, the preferred first. Two paths to one file are one channel. */
export function listChannels(ruleFolder: RuleFolder): Channel[] {
  const all: Channel[] = [
    { via: "shared", path: childPath(ruleFolder.folder, SHARED_INSTRUCTIONS) },
    ...ruleFolder.targets.flatMap((owner) => usualChannels(ruleFolder, owner)),
    ...ruleFolder.targets.flatMap((owner) => spareChannels(ruleFolder, owner)),
  ];
  return all.filter(
    ({ via, path }) => via === "file" || via === "listed" || via === "printed" || ruleFolder.mayWrite(path),
  );
}

/** A rule as a channel needs it. */
export interface RuleText {
  id: string;
  /** Its name within its folder. Default: `id`. */
  name?: string;
  body: string;
  /** Its body as it must read in a file in this folder. Default: `body`. */
  bodyAt?: (folder: string) => string;
  /** Its rule file, where the channel is one. */
  document?: RenderedDocument;
  /** The mirrored file that holds the text already. */
  original?: string;
}

/** Fence ids allow fewer characters than file names do, so a name that loses some gets a hash to stay unique. */
function regionId(id: string): string {
  const plain = id.toLowerCase().replace(/[^a-z0-9]/g, "_");
  return /^[a-z0-9-]+$/.test(id) ? `rule_${plain}` : `rule_${plain}_${sha256(id).slice(0, 8)}`;
}

export function ruleRegion(file: string, id: string, text: string, from: Origin): PartOutput {
  const source = from.notes || from.note === "" ? undefined : from.note;
  return { file, type: "region", at: [regionId(id)], value: fence(regionId(id), text, source), ...from };
}

/** Whether the channel only says where the text is. */
export function isReference({ via }: Channel): boolean {
  return via === "listed" || via === "imported";
}

/** Where a rule's text is for a harness that is only told where to find it. */
export function textPathOf({ id, original }: RuleText): string {
  return original ?? fillPath(RULE_TEXT_PATH, id);
}

function bodyIn({ body, bodyAt }: RuleText, folder: string): string {
  return bodyAt?.(folder) ?? body;
}

export function textFileFor(rule: RuleText, from: Origin): FileOutput[] {
  return rule.original
    ? []
    : [textFile(textPathOf(rule), bodyIn(rule, folderOf(textPathOf(rule))).replace(/^\n+/, ""), from)];
}

/** The file that holds a rule's text when it goes through `channel`. */
export function holderOf(channel: Channel, rule: RuleText): string {
  return isReference(channel) ? textPathOf(rule) : fillPath(channel.path, rule.name ?? rule.id);
}

function ruleFileText({ hidingKeys }: Channel, rule: RuleText, folder: string): string {
  const { document } = rule;
  const body = document?.body ?? bodyIn(rule, folder);
  return hidingKeys
    ? emitMarkdown({ ...document?.fields, ...hidingKeys }, body.replace(/^\n*/, "\n"))
    : (document?.text ?? body);
}

export function outputsThrough(channel: Channel, rule: RuleText, from: Origin): Partial<Wanted> {
  const { via, path, owner } = channel;
  const holder = holderOf(channel, rule);
  const name = rule.name ?? rule.id;
  switch (via) {
    case "file":
      return { files: [textFile(holder, ruleFileText(channel, rule, folderOf(holder)), from)] };
    case "shared":
    case "region":
      return { parts: [ruleRegion(path, name, trimLines(bodyIn(rule, folderOf(path))), from)] };
    case "imported":
      return {
        files: textFileFor(rule, from),
        parts: [ruleRegion(path, name, `@./${wayFrom(folderOf(path), holder)}`, from)],
      };
    case "listed":
      return {
        files: textFileFor(rule, from),
        parts: [
          {
            file: path,
            type: "item",
            at: owner?.kinds.rule?.listedIn?.at ?? [],
            value: channel.spell?.(holder) ?? holder,
            ...from,
          },
        ],
      };
    case "printed": {
      const text = `${from.notes ? "" : `${markdownSourceLine(from.note)}\n\n`}${trimLines(bodyIn(rule, folderOf(folderOf(folderOf(path)))))}\n`;
      return { files: [textFile(holder, text, from)], parts: channel.hooks?.map((hook) => ({ ...hook, ...from })) };
    }
  }
}

/** The region that gives a folder's AGENTS.md to a harness that does not read it by itself. */
export function importRegion({ id, kinds }: Target, folder: string, from: Origin): PartOutput[] {
  const { ownFile, importLine, fallsBackToShared } = kinds.rule ?? {};
  if (!ownFile || !importLine || fallsBackToShared) return [];
  const region = `import_${id.replaceAll("-", "_")}`;
  return [
    { file: childPath(folder, ownFile), type: "region", at: [region], value: fence(region, importLine), ...from },
  ];
}

/**
 * A rule file in `folder` that imports `file`. Unlike a file of the harness's own, it does not end the harness's
 * reading of every AGENTS.md, and no other harness follows it.
 */
export function importingRule({ kinds }: Target, folder: string, file: string, from: Origin): FileOutput[] {
  if (!kinds.rule?.file || !kinds.rule.fallsBackToShared) return [];
  const path = childPath(folder, fillPath(kinds.rule.file.path, "ws-agents"));
  return [textFile(path, `@${wayFrom(folderOf(path), file)}\n`, from)];
}
