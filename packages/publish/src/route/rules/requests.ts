import { scopeKeyOf, type Target } from "@ws/harnesses";
import { folderOfRule, isDelivered, nameInFolder } from "@ws/overrides-render/internal";
import { childPath, FENCE_MARKER, groupBy, isEmpty, markdownSourceLine, own, wayFrom } from "@ws/repo";
import { origin, type RenderedNote } from "../routing.js";
import { textPathOf, type Channel, type RuleFolder, type RuleText } from "./channels.js";
import type { RuleRequest } from "./choose.js";
import { takenAt, type Launch } from "./launches.js";

/** A rule, with what it asks of routing. */
export interface RequestedRule extends RenderedNote {
  request: RuleRequest;
  /** The targets that get it through a redirect. */
  redirected: readonly Target[];
  /** For the rule that holds pointers: the notes that they point to. */
  gathers?: string[];
}

export function isInstructionFile({ originals }: RenderedNote): boolean {
  return originals[0]?.isInstructions === true;
}

export function meantFor({ renderings }: RenderedNote): Target[] {
  return renderings.filter(isDelivered).map(({ target }) => target);
}

export function textOf({ note, originals, bodyAt }: RenderedNote): RuleText {
  return { id: note.id, name: nameInFolder(note), body: note.body, bodyAt, original: originals[0]?.path };
}

/** The targets that, started in the folder's folder, load one of `paths`. */
export function readersAtHome({ project, tree, folder, targets }: RuleFolder, paths: readonly string[]): Target[] {
  return targets.filter((target) =>
    takenAt(project, tree, { target, start: folder }).some(({ path }) => paths.includes(path)),
  );
}

/** `loaded` holds what each launch loads without this rule. A harness that has the original at home gets nothing more. */
export function requestOf(
  rule: RenderedNote,
  folder: string,
  meant: readonly Target[],
  loaded: () => ReadonlyMap<Launch, string[]>,
): RuleRequest {
  const { note, originals } = rule;
  const holds = ([, paths]: [Launch, string[]]): boolean => originals.some(({ path }) => paths.includes(path));
  const reached = originals.length > 0 ? [...loaded()].filter(holds).map(([launch]) => launch) : undefined;
  const has = (target: Target): boolean =>
    (!isInstructionFile(rule) && originals.some((original) => original.target === target.id)) ||
    (reached ?? []).some((launch) => launch.target === target && launch.start === folder);
  const wanted = meant.filter((target) => !has(target));
  const unfit: Channel["via"][] = [
    ...(/\s/.test(textPathOf(textOf(rule))) ? (["imported"] as const) : []),
    ...(reached && FENCE_MARKER.test(note.body) ? (["shared", "region"] as const) : []),
  ];
  const overridden = wanted.filter(
    ({ id }) => !isEmpty({ ...own(note.overrides, id), ...own(note.fields.native, id) }),
  );
  return { wanted, overridden, isScoped: note.fields.paths !== undefined, reached, unfit };
}

export function pointerLine(rule: RenderedNote): string {
  const { paths = [], description } = rule.note.fields;
  const globs = paths.map((glob) => `\`${glob}\``).join(", ");
  const isShort = description !== undefined && description.length <= 80 && !/[\n@`]/.test(description);
  const about = isShort ? ` (${description.replace(/\.$/, "")})` : "";
  const path = wayFrom(folderOfRule(rule.note), textPathOf(textOf(rule)));
  return `Before you work on files matching ${globs}, read \`${path}\`${about}.`;
}

/** Where AGENTS.md is closed to ws, the pointers for each set of harnesses go out together, as one more rule. */
export function gatherPointers(rules: readonly RequestedRule[], folder: string): RequestedRule[] {
  const pointedBy = ({ request }: RequestedRule): Target[] =>
    request.isScoped ? request.wanted.filter((target) => !scopeKeyOf(target)) : [];
  const groups = groupBy(
    rules.filter((rule) => pointedBy(rule).length > 0),
    (rule) =>
      pointedBy(rule)
        .map(({ id }) => id)
        .join("-"),
  );
  return [...groups].map(([ids, same]): RequestedRule => {
    const [first] = same;
    const id = childPath(folder, groups.size === 1 ? "ws-pointers" : `ws-pointers-${ids}`);
    const body = `${same.map((rule) => `${markdownSourceLine(origin(rule.note, []).note)}\n\n${pointerLine(rule)}`).join("\n\n")}\n`;
    const note = { ...first.note, id, body, fields: { dir: first.note.fields.dir }, overrides: {} };
    const request = { wanted: pointedBy(first), isScoped: false };
    return {
      note,
      assets: [],
      renderings: [],
      originals: [],
      served: [],
      redirected: [],
      request,
      gathers: same.map((rule) => origin(rule.note, []).note),
    };
  });
}
