import type { NativeRule, PermissionRule, Target } from "@ws/harnesses";
import { finding, formatJson, groupBy, merge, nest, type Fields } from "@ws/repo";
import { placeOfField } from "../../note/locate.js";
import { report, type Draft } from "../../render/draft.js";
import type { OutputFile, Rendered, RenderedFile, RenderedRule, Rendering } from "../../render/rendering.js";
import { fillPath } from "../documents/render.js";
import { rulesOf } from "./fields.js";

export type Enforcement = "native" | "hook" | "native and hook" | "not enforced";

export function enforcementOf(isNative: boolean, isGuarded: boolean): Enforcement {
  if (isNative) return isGuarded ? "native and hook" : "native";
  return isGuarded ? "hook" : "not enforced";
}

/** The guard can tell a call of these tools from its input, and one of any other tool by its name alone. */
const UNDERSTOOD = ["Bash", "Read", "Edit", "WebFetch"];

export function renderOneRule({ kinds: { permission, hook } }: Target, rule: PermissionRule): RenderedRule {
  const native = permission?.express(rule);
  const canGuard =
    permission !== undefined &&
    hook?.runner !== undefined &&
    !(permission.cannotGuardServers && rule.tool.startsWith("mcp__")) &&
    (rule.pattern === undefined || UNDERSTOOD.includes(rule.tool));
  const isNeeded = rule.decision !== "allow" && !native?.isComplete && !permission?.lacks?.includes(rule.tool);
  return { rule, native, isGuarded: canGuard && isNeeded };
}

/** Where one rule can win over another, an allow must not reach what an ask covers. */
function mayOverlap(allow: PermissionRule, ask: PermissionRule): boolean {
  const startOf = ({ tool, pattern = "" }: PermissionRule): string =>
    `${tool.replace(/__\*$/, "")} ${pattern.replace(/[ :]?\*.*/, "")}`.trim();
  return startOf(allow).startsWith(startOf(ask)) || startOf(ask).startsWith(startOf(allow));
}

function missingRules({ kinds }: Target, rules: readonly RenderedRule[]): PermissionRule[] {
  const isMissing = ({ rule, native, isGuarded }: RenderedRule): boolean =>
    !native && !isGuarded && !kinds.permission?.lacks?.includes(rule.tool);
  return rules.filter(isMissing).map(({ rule }) => rule);
}

/** The deny and ask rules that would not hold. */
export function unenforcedRules({
  target,
  rules = [],
}: {
  target: Target;
  rules?: readonly RenderedRule[];
}): PermissionRule[] {
  return missingRules(target, rules).filter(({ decision }) => decision !== "allow");
}

function reportGaps(draft: Draft, rules: readonly RenderedRule[]): void {
  const { note, target } = draft;
  const { whyNoAllow = "this harness takes none from a project", caveat } = target.kinds.permission ?? {};
  const listed = (some: readonly PermissionRule[]): string => some.map(({ text }) => text).join(", ");
  const allows = missingRules(target, rules).filter(({ decision }) => decision === "allow");
  const others = unenforcedRules({ target, rules });
  if (others[0])
    report(draft, finding("weak-rule.unenforced", { rules: listed(others) }), placeOfField(note, others[0].decision));
  if (allows[0])
    report(
      draft,
      finding("dropped-field.allow-rules", { whyNoAllow, allows: listed(allows) }),
      placeOfField(note, "allow"),
    );
  const isHeld = rules.some(({ rule, native, isGuarded }) => rule.decision !== "allow" && (native ?? isGuarded));
  // Where the harness is proven, this is something to do once, and no lasting gap.
  if (caveat && isHeld)
    report(draft, finding("weak-rule.caveat", { caveat }, { severity: target.verified ? "info" : "warning" }));
}

export function renderPermission(draft: Draft): Rendered {
  const all = rulesOf(draft.note.fields);
  const isShadowed = (rule: PermissionRule): boolean =>
    rule.decision === "allow" &&
    !draft.target.kinds.hook?.isCanonical &&
    all.some((other) => other.decision === "ask" && mayOverlap(rule, other));
  const rules = all.map((rule) => (isShadowed(rule) ? { rule, isGuarded: false } : renderOneRule(draft.target, rule)));
  reportGaps(draft, rules);
  return { rules };
}

/** The note's file in the harness's own rule language, if it needs one. */
export function ruleFileOf({ note, target, rules = [] }: Rendering): RenderedFile | undefined {
  const template = target.kinds.permission?.file;
  const blocks = rules.flatMap(({ native }) => native?.lines ?? []);
  const text = `# From ${(note.path ?? note.id).replace(/[\0-\x1f]/g, " ")}; edit it there.\n\n${blocks.join("\n")}`;
  return template && blocks.length > 0 ? { path: fillPath(template, note.id), text, fields: {} } : undefined;
}

/** The entries for the harness's settings: the rules, and those that name the note's file. */
export function entriesOf(rendering: Rendering): NonNullable<NativeRule["entries"]> {
  const [list, file] = [rendering.target.kinds.permission?.listsFiles, ruleFileOf(rendering)];
  return [
    ...(rendering.rules ?? []).flatMap(({ native }) => native?.entries ?? []),
    ...(list && file
      ? [...list.besides, file.path].map((value) => ({ type: "item" as const, at: list.at, value }))
      : []),
  ];
}

export function permissionFiles(rendering: Rendering): OutputFile[] {
  const entries = entriesOf(rendering);
  const fields = [...groupBy(entries, ({ at }) => at.join("\0")).values()]
    .map((same) => nest(same[0].at, same[0].type === "item" ? same.map(({ value }) => value) : same[0].value) as Fields)
    .reduce(merge, {});
  const [path] = rendering.target.kinds.permission?.settings ?? [];
  return [
    ruleFileOf(rendering) ?? [],
    path && entries.length > 0 ? { path, text: formatJson(fields), fields, shared: true } : [],
  ].flat();
}
