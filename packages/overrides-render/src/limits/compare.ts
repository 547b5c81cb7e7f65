import { GUARD_EVENTS, holdsBack, keyedSpec, type NoteFields, type Target } from "@ws/harnesses";
import { own, type Fields } from "@ws/repo";
import type { Note } from "../note/types.js";
import { toolOf } from "../render/tool-names.js";

export type Limits = Pick<NoteFields, "tools" | "deny-tools" | "manual">;

/** Whether a note is there to stop something. */
export function isGuard({ kind, fields }: Note): boolean {
  return kind === "hook"
    ? GUARD_EVENTS.includes(fields.event ?? "")
    : Boolean(fields.deny?.length || fields.ask?.length);
}

/** The keys by which a note's version for one harness is held back. */
export function keysHoldingBack({ kind, fields, overrides }: Note, target: Target): Fields {
  const written = Object.entries({ ...own(fields.native, target.id), ...own(overrides, target.id) });
  return Object.fromEntries(written.filter(([key, value]) => holdsBack(keyedSpec(target, kind), key, value)));
}

const bare = (entry: string): string => (entry.includes("(") ? entry : toolOf(entry).replace(/__\*$/, ""));

/** Whether `outer` stands for all that `inner` does, as `Bash` does for `Bash(git *)` and a server for its tools. */
function includes(outer: string, inner: string): boolean {
  return [bare(inner), toolOf(inner), "*"].includes(bare(outer)) || inner.startsWith(`${bare(outer)}__`);
}

const listed = ({ tools }: Limits): string[] | undefined => (tools?.includes("*") ? undefined : tools);

/** How `actual` gives more than `limit`, each as a phrase. `exists` says which tools there are to give. */
export function findLifted(limit: Limits, actual: Limits, exists: (tool: string) => boolean = () => true): string[] {
  const [allowed, granted] = [listed(limit), listed(actual)];
  const isDenied = (tool: string): boolean => actual["deny-tools"]?.some((denial) => includes(denial, tool)) === true;
  const isLeft = (tool: string): boolean =>
    !isDenied(tool) && (granted?.some((one) => includes(one, tool) || includes(tool, one)) ?? true);
  const added =
    granted?.filter((tool) => !isDenied(tool) && allowed?.some((one) => includes(one, tool)) === false) ?? [];
  const undenied = limit["deny-tools"]?.filter((tool) => exists(toolOf(tool)) && isLeft(tool)) ?? [];
  return [
    ...(allowed && !granted && !isDenied("*") ? ["the agent has every tool"] : []),
    ...(added.length > 0 ? [`the agent has ${added.join(", ")}`] : []),
    ...(undenied.length > 0 ? [`the agent is not denied ${undenied.join(", ")}`] : []),
    ...(limit.manual && !actual.manual ? ["the model may invoke it"] : []),
  ];
}
