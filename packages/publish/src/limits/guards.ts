import {
  findSwitch,
  joinLoaded,
  loadHooks,
  loadingOf,
  loadServers,
  type PermissionRule,
  type Target,
} from "@ws/harnesses";
import { ownRules } from "@ws/loads/internal";
import { withOutputs, type GroupedEntry } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import {
  amended,
  isDelivered,
  isGuard,
  isMeantFor,
  rulesOf,
  withholdUnlessAllowed,
  type Rendering,
} from "@ws/overrides-render/internal";
import { finding, remembered, uniqueBy, type Diagnostic } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import type { RenderedNote, Routed } from "../route/routing.js";

function names({ tool, pattern }: PermissionRule, { kind, name }: Note): boolean {
  if (kind === "mcp") return tool === `mcp__${name}` || tool.startsWith(`mcp__${name}__`);
  const tools = kind === "agent" ? ["Agent", "Task"] : ["Skill"];
  return (
    kind !== "hook" &&
    kind !== "rule" &&
    kind !== "permission" &&
    tools.includes(tool) &&
    pattern?.replace(/[ :]\*$/, "") === name
  );
}

/** A server, an agent or a skill that a deny or ask rule names goes only where that rule holds. */
export function withTheirRules(context: RouteContext, notes: readonly RenderedNote[]): RenderedNote[] {
  const permissions = notes.filter(({ note }) => note.kind === "permission");
  const onDisk = new Map(
    context.everyTarget.map((target) => [target.id, ownRules(context.project, context.team(), target)]),
  );
  const isLimit = ({ decision, tool }: PermissionRule): boolean =>
    decision !== "allow" && /^(?:mcp__|Agent|Task|Skill)/.test(tool);
  const unheldIn = remembered((id) => {
    const target = context.targets.find((one) => one.id === id) as Target;
    const held = [
      ...(onDisk.get(id) ?? []),
      ...permissions
        .flatMap(({ renderings }) => renderings.find((one) => one.target === target)?.rules ?? [])
        .flatMap(({ rule, native, isGuarded }) => (native || isGuarded ? rule : [])),
    ];
    const stated = permissions.flatMap(({ note }) => (isMeantFor(note, target) ? rulesOf(note.fields) : []));
    return [...[...onDisk.values()].flat(), ...stated].filter(
      (rule) => isLimit(rule) && !held.some(({ text }) => text === rule.text),
    );
  });
  const checked = (rendering: Rendering): Rendering => {
    const rule = isDelivered(rendering) && unheldIn(rendering.target.id).find((one) => names(one, rendering.note));
    if (!rule) return rendering;
    const reason = `the rule ${rule.text} holds it back, and would not hold in this harness`;
    return amended({ ...rendering, document: undefined, server: undefined }, (draft) =>
      withholdUnlessAllowed(draft, reason, {}),
    );
  };
  return notes.map((one) => ({ ...one, renderings: one.renderings.map(checked) }));
}

/** An error for each file that ws would put a guard into, and from which its harness would run none. */
export function findDeadGuards(context: RouteContext, notes: readonly RenderedNote[], routed: Routed): Diagnostic[] {
  const guards = new Set(notes.flatMap(({ note }) => (isGuard(note) ? (note.path ?? note.id) : [])));
  const parts = uniqueBy(
    routed.parts.filter(({ note }) => guards.has(note)),
    ({ file, type }) => `${file} ${type}`,
  );
  if (parts.length === 0) return [];
  const view = context.project.view(".", withOutputs(context.team(), { parts }));
  return context.targets.flatMap((target) => {
    const mine = parts.filter(({ targets }) => targets.includes(target.id));
    const { hook, mcp } = loadingOf(target);
    // Where the rules do not stand beside the hooks, they stand beside the servers.
    const { misses } = joinLoaded([loadHooks(target, view, hook), loadServers(target, view, mcp)]);
    return mine.flatMap(({ file, type, note, value }) => {
      const isIt = ({ path, cause, name }: (typeof misses)[number]): boolean =>
        path === file &&
        (cause === "rejected"
          ? name === file && view.parse(file, view.tree.read(file) ?? Buffer.alloc(0)).fields !== undefined
          : type === "hook" &&
            findSwitch(target, view, { kind: "hook", name: "", path, keys: (value as GroupedEntry).entry }) !==
              undefined);
      const miss = misses.find(isIt);
      return miss
        ? finding(
            "dead-guard.planned",
            { note, harness: target.label, isRejected: miss?.cause === "rejected", reason: miss?.reason },
            { file, target: target.id },
          )
        : [];
    });
  });
}
