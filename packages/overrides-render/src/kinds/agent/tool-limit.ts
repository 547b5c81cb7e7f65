import type { DocumentSpec, ToolNames } from "@ws/harnesses";
import { finding, isMap, pick, unique, type Fields } from "@ws/repo";
import { keyOf } from "../../note/fields.js";
import { placeOfField } from "../../note/locate.js";
import { mayWiden, report, withholdUnlessAllowed, type Draft } from "../../render/draft.js";
import { spellMcpTool, toolOf } from "../../render/tool-names.js";

function overlaps(a: string, b: string): boolean {
  const [first, second] = [a, b].map((name) => name.replace(/(?:__)?\*$/, "")) as [string, string];
  return first === second || first.startsWith(`${second}__`) || second.startsWith(`${first}__`);
}

/** The harness's names for the allowed tools. One that would grant more than was allowed is left out. */
function grant(draft: Draft, names: ToolNames, allowed: readonly string[], denied: readonly string[]): string[] {
  const widen = mayWiden(draft);
  const wanted = allowed.filter((entry) => !denied.some((tool) => overlaps(tool, toolOf(entry))));
  const usable = new Set(wanted.filter((entry) => widen || !entry.includes("(")).map(toolOf));
  const granted: string[] = [];
  const covered = new Set<string>();
  const grants = Object.entries(names.grants);
  for (const tool of usable) {
    if (covered.has(tool)) continue;
    const candidates = grants.filter(([, tools]) => tools.includes(tool));
    const [name, tools = [tool]] = candidates.find(([, all]) => all.every((one) => usable.has(one))) ??
      (widen ? candidates[0] : undefined) ?? [spellMcpTool(tool, names.mcp)];
    if (name === undefined) continue;
    granted.push(name);
    for (const one of tools) covered.add(one);
  }
  const lost = wanted.filter((entry) => !covered.has(toolOf(entry)));
  const inexact = lost.filter((entry) => grants.some(([, tools]) => tools.includes(toolOf(entry))));
  const unmatched = lost.filter((entry) => !inexact.includes(entry));
  if (unmatched.length > 0)
    report(draft, finding("dropped-field.unmatched-tools", { tools: unmatched }), placeOfField(draft.note, "tools"));
  if (inexact.length > 0) {
    const allow = keyOf("allow-widening", draft.note.stem);
    report(
      draft,
      finding("dropped-field.wider-tools", { tools: inexact, allowKey: allow }),
      placeOfField(draft.note, "tools"),
    );
  }
  return granted;
}

function denyByPermission(draft: Draft, names: ToolNames, denied: readonly string[]): string[] {
  const groups = Object.entries(names.grants).filter(([, tools]) => tools.some((tool) => denied.includes(tool)));
  const alsoLost = groups.flatMap(([, tools]) => tools).filter((tool) => !denied.includes(tool));
  if (alsoLost.length > 0)
    report(draft, finding("dropped-field.denied-too", { tools: alsoLost }), placeOfField(draft.note, "deny-tools"));
  return [...groups.map(([name]) => name), ...denied.flatMap((tool) => spellMcpTool(tool, names.mcp) ?? [])];
}

/** With no deny list, the nearest limit that is not wider is a list of every other tool that ws knows. */
function allowTheRest(draft: Draft, names: ToolNames, denied: readonly string[]): string[] {
  const rest = Object.entries(names.grants).filter(([, tools]) => !tools.some((tool) => denied.includes(tool)));
  const distinct = rest.filter(
    ([, tools], index) => !rest.slice(0, index).some(([, earlier]) => tools.every((tool) => earlier.includes(tool))),
  );
  const mcp = names.allMcp && !denied.some((tool) => tool.startsWith("mcp__")) ? [names.allMcp] : [];
  report(draft, finding("dropped-field.deny-list"), placeOfField(draft.note, "deny-tools"));
  return [...distinct.map(([name]) => name), ...mcp];
}

function listTools(
  draft: Draft,
  spec: DocumentSpec,
  names: ToolNames,
  allowed: readonly string[] | undefined,
  denied: readonly string[],
): string[] {
  const listed = allowed ? grant(draft, names, allowed, denied) : allowTheRest(draft, names, denied);
  const place = placeOfField(draft.note, allowed ? "tools" : "deny-tools");
  const kept = spec.keepsTools?.find((tool) => denied.includes(tool) || allowed?.includes(tool) === false);
  if (kept) withholdUnlessAllowed(draft, `this harness would leave the agent its ${kept} tool`, place);
  if (listed.length === 0 && spec.emptyListMeansAll)
    withholdUnlessAllowed(draft, "this harness gives an agent with no tools all of them", place);
  return listed;
}

/** The keys that hold an agent to its tools: an equal limit, a narrower one, or the note is withheld. */
export function renderToolLimit(draft: Draft, spec: DocumentSpec): Fields {
  const { tools, "deny-tools": denyTools = [] } = draft.note.fields;
  const listed = tools?.includes("*") ? undefined : tools;
  const allowed = denyTools.includes("*") ? [] : listed;
  if (!allowed && denyTools.length === 0) return {};
  const limit = spec.toolLimit;
  if (!limit) {
    withholdUnlessAllowed(
      draft,
      "this harness cannot limit an agent's tools",
      placeOfField(draft.note, allowed ? "tools" : "deny-tools"),
    );
    return {};
  }
  if (limit.style === "allow-and-deny") {
    const join = (list: readonly string[]): string | string[] => (list.length > 0 ? list.join(", ") : []);
    return {
      ...(allowed && { [limit.key]: join(allowed) }),
      ...(denyTools.length > 0 && { [limit.denyKey]: join(denyTools) }),
    };
  }
  const names = draft.target.tools ?? { grants: Object.fromEntries((allowed ?? []).map((tool) => [tool, [tool]])) };
  const denied = unique(denyTools.map(toolOf));
  const scoped = denyTools.filter((entry) => entry.includes("("));
  if (scoped.length > 0)
    report(draft, finding("dropped-field.deny-patterns", { tools: scoped }), placeOfField(draft.note, "deny-tools"));
  if (limit.style === "list") return { [limit.key]: listTools(draft, spec, names, allowed, denied) };
  const rules: (readonly [string, string])[] = allowed
    ? [["*", "deny"], ...grant(draft, names, allowed, denied).map((name) => [name, "allow"] as const)]
    : denyByPermission(draft, names, denied).map((name) => [name, "deny"]);
  return rules.length > 0 ? { [limit.key]: Object.fromEntries(rules) } : {};
}

/** The last matching rule wins, so an override's `*` must not land behind a denial that it does not name. */
export function keepDenialsLast(spec: DocumentSpec, fields: Fields, override: Fields): Fields {
  const key = spec.toolLimit?.style === "permission" ? spec.toolLimit.key : undefined;
  const [rules, given] = key === undefined ? [] : [fields[key], override[key]];
  if (key === undefined || !isMap(rules) || !isMap(given)) return fields;
  const isKept = (name: string, action: unknown): boolean =>
    name !== "*" && action === "deny" && !Object.hasOwn(given, name);
  if (!Object.keys(given).some((name) => name.includes("*"))) return fields;
  return { ...fields, [key]: { ...pick(rules, (name, action) => !isKept(name, action)), ...pick(rules, isKept) } };
}
