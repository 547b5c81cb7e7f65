import { keySpec, type DocumentSpec, type NoteFields, type Target, type ToolNames } from "@ws/harnesses";
import { isMap, own, unique, type Fields } from "@ws/repo";
import { asList } from "../../note/read-value.js";
import { readTool, splitTools, toolOf } from "../../render/tool-names.js";
import { withGrantsInPlace } from "./grants.js";

type Limit = Pick<NoteFields, "tools" | "deny-tools">;

function readPermission(native: Fields, key: string, switchesKey: string | undefined, names: ToolNames): Limit {
  const [given, switches] = [native[key], switchesKey === undefined ? undefined : native[switchesKey]];
  const rules = [
    ...Object.entries(isMap(switches) ? switches : {}).map(([name, on]): [string, unknown] => [
      name,
      on ? "allow" : "deny",
    ]),
    ...Object.entries(isMap(given) ? given : { "*": given }).filter(([, action]) => action !== undefined),
  ];
  // A tool that is denied for some patterns counts as denied: other harnesses cannot say "some".
  const denies = (action: unknown): boolean =>
    action === "deny" || (isMap(action) && Object.values(action).includes("deny"));
  const named = unique([...Object.values(names.grants).flat(), ...rules.flatMap(([name]) => readTool(name, names))]);
  const isDenied = (tool: string): boolean =>
    denies(rules.findLast(([name]) => name === "*" || readTool(name, names).includes(tool))?.[1]);
  if (isDenied("")) return { tools: named.filter((tool) => !isDenied(tool)) };
  return named.some(isDenied) ? { "deny-tools": named.filter(isDenied) } : {};
}

/** An agent's limits in canonical terms, so that it stays restricted in every other harness. */
export function readToolLimit(target: Target, spec: DocumentSpec, native: Fields): Limit {
  const listed = readListedLimit(target, spec, withGrantsInPlace(spec, native));
  const [left] = Object.entries(native).flatMap(([key, value]) => {
    const tools = own(keySpec(spec, key)?.leaves, String(value));
    return tools ? [tools] : [];
  });
  if (!left) return listed;
  return { ...listed, tools: listed.tools?.filter((tool) => left.includes(toolOf(tool))) ?? left };
}

function readListedLimit(target: Target, spec: DocumentSpec, native: Fields): Limit {
  const limit = spec.toolLimit;
  const names = target.tools;
  if (!limit) {
    const denied = Object.entries(native).flatMap(
      ([key, value]) => own(keySpec(spec, key)?.denies, String(value)) ?? [],
    );
    return denied.length > 0 ? { "deny-tools": denied } : {};
  }
  if (limit.style === "permission" && names) return readPermission(native, limit.key, limit.switchesKey, names);
  const written = Object.hasOwn(native, limit.key) ? asList(native[limit.key]) : ["*"];
  const listed = written.length === 0 && spec.emptyListMeansAll ? ["*"] : written;
  const named = names
    ? unique([...listed.flatMap((name) => readTool(name, names)), ...(spec.keepsTools ?? [])])
    : splitTools(listed);
  const tools = listed.includes("*") ? undefined : named;
  const denied = limit.style === "allow-and-deny" ? splitTools(asList(native[limit.denyKey])) : [];
  return { ...(tools && { tools }), ...(denied.length > 0 && { "deny-tools": denied }) };
}
