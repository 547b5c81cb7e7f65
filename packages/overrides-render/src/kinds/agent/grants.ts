import type { DocumentSpec } from "@ws/harnesses";
import { getAt, isMap, type Fields } from "@ws/repo";
import type { RenderedFile } from "../../render/rendering.js";

// A tool limit says which tools an agent has, and not that it may use them unasked. Where a harness can only say
// `allow`, the granted tools stand under a key of their own, which a plugin reads.

function rulesIn({ toolLimit, grantsPlugin }: DocumentSpec, fields: Fields): Fields | undefined {
  const rules = toolLimit && grantsPlugin && fields[toolLimit.key];
  return isMap(rules) ? rules : undefined;
}

/** Moves the grants that come from the note's limit. An `allow` in an override is its author's word, and stays. */
export function withGrantsApart(spec: DocumentSpec, fields: Fields, override: Fields): Fields {
  const [key = "", grantsKey = ""] = [spec.toolLimit?.key, spec.grantsPlugin?.key];
  const rules = Object.entries(rulesIn(spec, fields) ?? {});
  const granted = rules.filter(([tool, action]) => action === "allow" && getAt(override, [key, tool]) === undefined);
  if (granted.length === 0) return fields;
  const moved = rules.map((rule): [string, unknown] =>
    granted.includes(rule) ? [grantsKey, Object.fromEntries(granted)] : rule,
  );
  return { ...fields, [key]: Object.fromEntries(moved) };
}

/** The keys as the plugin leaves them where nobody has rules of their own. */
export function withGrantsInPlace(spec: DocumentSpec, fields: Fields): Fields {
  const rules = rulesIn(spec, fields);
  if (!rules) return fields;
  const flat = Object.entries(rules).flatMap(([tool, action]): [string, unknown][] =>
    tool === spec.grantsPlugin?.key && isMap(action) ? Object.entries(action) : [[tool, action]],
  );
  return { ...fields, [spec.toolLimit?.key ?? ""]: Object.fromEntries(flat) };
}

/** The plugin, if this agent has no tools without it. */
export function grantsPluginFor({ spec, fields }: { spec: DocumentSpec; fields: Fields }): RenderedFile[] {
  const plugin = spec.grantsPlugin;
  return plugin && rulesIn(spec, fields)?.[plugin.key] ? [{ path: plugin.path, text: plugin.text, fields: {} }] : [];
}
