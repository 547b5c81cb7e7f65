import { childPath, folderOf, groupBy, isMap, listOf, nameOf, own, pick, unique, type Fields } from "@ws/repo";
import { KINDS, type Kind } from "../canon/kinds.js";
import type { HookSpec, KeySpec, KeyedSpec, Target } from "./target.js";

export type TargetDefinition = Pick<Target, "id" | "kinds"> & Partial<Target>;

/** Makes a target that any renderer accepts. Throws a `TypeError` for a definition that cannot work. */
export function defineTarget(definition: TargetDefinition): Target {
  const { id, kinds } = definition;
  if (typeof id !== "string" || !/^[a-z][a-z0-9-]*$/.test(id)) {
    throw new TypeError(`A target's id must be lowercase letters, digits and hyphens; got ${JSON.stringify(id)}.`);
  }
  if (typeof kinds !== "object" || kinds === null) throw new TypeError(`Target "${id}" needs a "kinds" object.`);
  const target: Target = { label: id, version: "unknown", verified: false, aliases: [], markers: [], ...definition };
  for (const kind of Object.keys(kinds) as Kind[]) {
    if (!KINDS.includes(kind)) throw new TypeError(`Target "${id}" has the unknown kind "${kind}".`);
    const spec = keyedSpec(target, kind);
    if (!spec) continue;
    if (typeof spec.path !== "string" || !spec.format || !spec.keys) {
      throw new TypeError(`Kind "${kind}" of target "${id}" needs "path", "format" and "keys".`);
    }
    const unchecked = Object.keys(spec.keys).find((key) => !keySpec(spec, key)?.schema?._zod);
    if (unchecked) throw new TypeError(`Key "${unchecked}" of target "${id}" needs a zod 4 schema.`);
  }
  return target;
}

/** The part of the matrix that lists a kind's keys, if the target has one. */
export function keyedSpec(target: Target, kind: Kind): KeyedSpec | undefined {
  if (kind === "rule") return target.kinds.rule?.file;
  if (kind === "permission") return undefined;
  const spec = target.kinds[kind];
  return spec === "skill" ? target.kinds.skill : spec;
}

export function keySpec(spec: KeyedSpec, key: string): KeySpec | undefined {
  const entry = own(spec.keys, key);
  return entry && "_zod" in entry ? { schema: entry } : entry;
}

/** Whether this value holds an item back in a way that only this harness knows. */
export function holdsBack(spec: KeyedSpec | undefined, key: string, value: unknown): boolean {
  const known = spec && keySpec(spec, key);
  if (!known || value === undefined || value === null) return false;
  return known.restricts ?? known.restrains?.test(JSON.stringify(value)) ?? false;
}

/** Whether the harness knows this key, and takes this value for it. */
export function accepts(spec: KeyedSpec, key: string, value: unknown): boolean {
  // Through the Standard Schema interface, so that zod need not be imported.
  const result = keySpec(spec, key)?.schema["~standard"].validate(value);
  return result !== undefined && !(result instanceof Promise) && result.issues === undefined;
}

/** Claude Code's name for one of a harness's events. An event that only this harness has keeps its own. */
export function canonicalEvent(spec: HookSpec, native: string): string | undefined {
  const other = own(spec.otherEvents, native);
  return Object.keys(spec.events).find((event) => spec.events[event] === native) ?? (other === null ? native : other);
}

/** The key of a rule file that holds its globs. Undefined where the harness loads every rule file always, or has none. */
export function scopeKeyOf({ kinds }: Target): string | undefined {
  const file = kinds.rule?.file;
  return file && (file.fields?.paths ?? (keySpec(file, "paths") ? "paths" : undefined));
}

/** Where in its file a harness lists the hooks of one event. */
export function hookListAt({ layout }: HookSpec, event: string): string[] {
  if (layout === "flat") return ["hooks"];
  return layout === "top" ? [event] : ["hooks", event];
}

/** The lists of a hooks file by event, whatever its layout. */
export function hooksByEvent({ layout }: HookSpec, settings: Fields): Fields {
  if (layout === "flat")
    return Object.fromEntries(groupBy(listOf(settings.hooks).filter(isMap), ({ event }) => String(event)));
  const events = layout === "top" ? pick(settings, (_key, value) => Array.isArray(value)) : settings.hooks;
  return isMap(events) ? events : {};
}

/** The files that call a plugin, for these of the harness's events. */
export function launchersOf({ launcher, path }: HookSpec, events: readonly string[]): { path: string; text: string }[] {
  return (launcher ? unique(events) : []).map((event) => {
    const fill = (template = ""): string => template.replaceAll("{event}", event).replaceAll("{plugin}", nameOf(path));
    return { path: childPath(folderOf(path), fill(launcher?.name)), text: fill(launcher?.text) };
  });
}

/** Whether a new workspace has this target without any sign of its use. */
export function isDefaultTarget({ verified, isOptIn }: Target): boolean {
  return verified && !isOptIn;
}
