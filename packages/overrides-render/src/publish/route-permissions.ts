import { attempt } from "../errors.js";
import type { RenderedDocument } from "../render/document.js";
import type { Rendering } from "../render/render.js";
import { readSettingsFile } from "../shared/open.js";
import type { DocumentSpec, Target } from "../targets/types.js";
import { escapeRegExp } from "../text.js";
import { getAt, groupBy, isMap, merge, own, sameData, type Fields } from "../values.js";
import { readHistory } from "../workspace/manifest.js";
import { emitMarkdown } from "../yaml/emit.js";
import type { Routing } from "./outputs.js";

/** Of the rules that match a call, the last one decides. */
interface Rule {
  tool: string;
  pattern: string;
  action: unknown;
}

function listRules(permissions: unknown): Rule[] {
  const entries = (value: unknown): [string, unknown][] => Object.entries(isMap(value) ? value : { "*": value });
  return entries(permissions)
    .flatMap(([tool, rules]) => entries(rules).map(([pattern, action]) => ({ tool, pattern, action })))
    .filter(({ action }) => typeof action === "string");
}

function covers(wildcard: string, name: string): boolean {
  const pattern = wildcard.split(/\*+/).map((piece) => piece.split("?").map(escapeRegExp).join("."));
  return new RegExp(`^${pattern.join(".*")}$`).test(name);
}

/** The older form of a permission, `write: false`, under the name of the permission that it stands for. */
function listSwitches({ tools }: Target, switches: unknown): Rule[] {
  return Object.entries(isMap(switches) ? switches : {}).map(([name, isOn]) => ({
    tool: Object.entries(tools?.grants ?? {}).find(([, all]) => sameData(all, own(tools?.aliases, name)))?.[0] ?? name,
    pattern: "*",
    action: isOn ? "allow" : "deny",
  }));
}

/** The rules that hold outside any agent once this publish is done. */
function readOuterRules(routing: Routing, target: Target, { outerPermissions, toolLimit }: DocumentSpec): Rule[] {
  if (!outerPermissions || toolLimit?.style !== "permission") return [];
  const { disk } = routing;
  const { builtIn, paths } = outerPermissions;
  const { key, switchesKey = "" } = toolLimit;
  const settings = paths.map((path) => attempt([], path, () => readSettingsFile(disk, path)) ?? {}).reduce(merge);
  const isRule = ({ file, at }: { file: string; at: string[] }): boolean => paths.includes(file) && at[0] === key;
  // What ws wrote there last time may be about to go, so its own rules come from this run.
  const manifests = settings[key] === undefined ? [] : readHistory(disk).manifests;
  const written = manifests.flatMap(({ parts }) => Object.values(parts).filter(isRule));
  return [
    ...listRules(builtIn),
    ...listSwitches(target, settings[switchesKey]),
    ...listRules(settings[key]).filter(
      ({ tool, pattern }) => !written.some(({ at }) => sameData(at, [key, tool, pattern])),
    ),
    ...routing.parts
      .filter(isRule)
      .map(({ at: [, tool = "", pattern = "*"], value }) => ({ tool, pattern, action: value })),
  ];
}

/** What the outer rules say about one tool. */
function restate(tool: string, outer: readonly Rule[]): unknown {
  const actions = new Map<string, unknown>([["*", "allow"]]);
  for (const { pattern, action } of outer.filter((rule) => covers(rule.tool, tool))) {
    if (pattern === "*") actions.clear();
    actions.delete(pattern);
    actions.set(pattern, action);
  }
  return new Set(actions.values()).size === 1 ? actions.get("*") : Object.fromEntries(actions);
}

function restateGrants(permissions: Fields, override: unknown, outer: readonly Rule[]): Fields {
  return Object.fromEntries(
    Object.entries(permissions).flatMap(([tool, action]) => {
      if (action !== "allow" || getAt(override, [tool]) !== undefined) return [[tool, action]];
      // A grant of all of a server's tools is followed by the rules for single ones.
      const within = outer
        .map((rule) => rule.tool)
        .filter((name) => covers(tool, name) && !Object.hasOwn(permissions, name));
      return [tool, ...within].map((name) => [name, restate(name, outer)]);
    }),
  );
}

/**
 * A tool limit says which tools an agent has, not that it may use them unasked. Where the harness can only say
 * `allow`, which would overrule the project's `ask` or `deny`, the agent's file repeats the project's rules instead.
 */
export function keepOuterPermissions(
  routing: Routing,
  copies: readonly (Rendering & { document: RenderedDocument })[],
): void {
  const limited = copies.filter(({ note, document }) => note.fields.tools && document.spec.outerPermissions);
  for (const group of groupBy(limited, ({ target }) => target.id).values()) {
    const outer = readOuterRules(routing, group[0].target, group[0].document.spec);
    for (const { note, target, document } of group) {
      const key = document.spec.toolLimit?.key ?? "";
      const permissions = document.fields[key];
      if (!isMap(permissions)) continue;
      const restated = restateGrants(permissions, own(note.overrides, target.id)?.[key], outer);
      if (sameData(restated, permissions)) continue;
      document.fields = { ...document.fields, [key]: restated };
      document.text = emitMarkdown(document.fields, document.body);
    }
  }
}
