import { EDITOR_PLACEHOLDERS, type FieldName, type McpSpec } from "@ws/harnesses";
import { emitToml, emitTomlKey } from "@ws/outputs";
import { finding, formatJson, getAt, isEmpty, mapValues, nest, pick, show, type Fields } from "@ws/repo";
import { keyOf } from "../../note/fields.js";
import { placeOfField } from "../../note/locate.js";
import { decline, report, withhold, withholdUnlessAllowed, type Draft } from "../../render/draft.js";
import { checkName } from "../../render/names.js";
import { applyOverride } from "../../render/overrides.js";
import type { OutputFile, Rendered, Rendering } from "../../render/rendering.js";
import { EDITOR_KEY, findEditorNeed } from "./editor.js";
import { renderNeeds } from "./needs.js";

/** `${NAME}` or `${NAME:-default}`. */
export const REFERENCE = /\$\{([A-Za-z_]\w*)(:-[^}]*)?\}/g;

function referenceIn(text: string, prefix = ""): { name: string; fallback?: string } | undefined {
  const [match] = text.matchAll(REFERENCE);
  return match?.[1] && text === prefix + match[0] ? { name: match[1], fallback: match[2] } : undefined;
}

/** A default such as `READ_ONLY:-true` may be all that holds a server back. An empty one says nothing. */
function loseFallback(draft: Draft, field: FieldName, name: string, fallback = ":-"): void {
  if (fallback === ":-") return;
  const reason = `this harness has no defaults for variables, so it would lose that of ${name}`;
  withholdUnlessAllowed(draft, reason, placeOfField(draft.note, field), "Override that value for it.");
}

function translate(draft: Draft, spec: McpSpec, field: FieldName, text: string): string {
  const { variables } = spec;
  for (const { pattern, effect } of spec.hazards ?? []) {
    const match = pattern.exec(text.replace(REFERENCE, ""));
    if (match) withholdUnlessAllowed(draft, `${show(match[0])} would ${effect}`, placeOfField(draft.note, field));
  }
  const foreign = spec.ownPlaceholders ? undefined : EDITOR_PLACEHOLDERS.exec(text)?.[0];
  if (foreign) withholdUnlessAllowed(draft, `only an editor fills in ${foreign}`, placeOfField(draft.note, field));
  return text.replace(REFERENCE, (found, name: string, fallback?: string) => {
    if (EDITOR_PLACEHOLDERS.test(found)) return found;
    if (spec.lacksVariables) {
      const advice =
        spec.lacksVariables === "inherited"
          ? "It only passes a variable on to a program under its own name."
          : "Override that value for it.";
      withhold(draft, `this harness cannot fill in ${found}`, advice, placeOfField(draft.note, field));
      return found;
    }
    if (variables.style === "by-name") {
      const reason = `this harness cannot fill in ${found} in "${keyOf(field, draft.note.stem)}"`;
      withhold(
        draft,
        reason,
        "It only passes a variable on under its own name, or as a whole header.",
        placeOfField(draft.note, field),
      );
      return found;
    }
    if (!variables.defaults) loseFallback(draft, field, name, fallback);
    return `${variables.open}${name}${variables.defaults ? (fallback ?? "") : ""}}`;
  });
}

/** For a harness that expands nothing: moves the references that it can express out of `env` and `headers`. */
function passByName(
  draft: Draft,
  spec: McpSpec,
  env: Record<string, string>,
  headers: Record<string, string>,
  isOverridden: (field: FieldName, key: string) => boolean,
): Fields {
  if (spec.variables.style !== "by-name") return {};
  const take = (
    map: Record<string, string>,
    field: FieldName,
    accepts: (key: string, name: string) => boolean,
    prefix?: string,
  ): [string, string][] =>
    Object.entries(map).flatMap(([key, value]): [string, string][] => {
      const reference = referenceIn(value, prefix);
      if (!reference || !accepts(key, reference.name) || isOverridden(field, key)) return [];
      loseFallback(draft, field, reference.name, reference.fallback);
      Reflect.deleteProperty(map, key);
      return [[key, reference.name]];
    });
  const { envKey, headersKey, bearerKey } = spec.variables;
  return {
    [envKey]: take(env, "env", (key, name) => key === name).map(([name]) => name),
    [bearerKey]: take(headers, "headers", (key) => key.toLowerCase() === "authorization", "Bearer ")[0]?.[1],
    [headersKey]: Object.fromEntries(take(headers, "headers", () => true)),
  };
}

/** A server's entry. Variables stay references: their values are never read. */
export function renderServer(draft: Draft, given: Fields): Rendered {
  const spec = draft.target.kinds.mcp;
  if (!spec) {
    decline(
      draft,
      draft.target.userOnlyKinds?.mcp
        ? "this harness takes servers from your home folder alone"
        : "this harness has no project file for MCP servers",
    );
    return {};
  }
  const override = spec.editorFile ? pick(given, (key) => key !== EDITOR_KEY) : given;
  const editorNeed = findEditorNeed(draft.note, draft.target);
  if (editorNeed) decline(draft, `only the editor's file can hold its "${editorNeed}"`);
  checkName(draft, spec, draft.note.name);
  const { command, args = [], url } = draft.note.fields;
  const keyFor = (field: FieldName): string => spec.fields?.[field] ?? field;
  // Text that an override replaces cannot do harm.
  const text = (field: FieldName, value: string, ...inner: string[]): string =>
    getAt(override, [keyFor(field), ...inner]) === undefined ? translate(draft, spec, field, value) : value;
  const [env, headers] = [{ ...draft.note.fields.env }, { ...draft.note.fields.headers }];
  const byName = passByName(
    draft,
    spec,
    env,
    headers,
    (field, key) => getAt(override, [keyFor(field), key]) !== undefined,
  );
  if (url !== undefined && spec.lacksRemote)
    decline(draft, "this harness takes no remote server from a file of this kind");
  const isInherited = (name: string, value: unknown): boolean =>
    spec.lacksVariables === "inherited" && value === `\${${name}}`;
  const program = command === undefined ? undefined : text("command", command);
  const words = args.map((arg) => text(spec.commandIsList ? "command" : "args", arg));
  const canonical = {
    ...spec.defaults,
    ...spec.transports?.[url === undefined ? "stdio" : "remote"],
    ...(spec.commandIsList && program ? { command: [program, ...words] } : { command: program, args: words }),
    [keyFor("url")]: url === undefined ? undefined : text("url", url),
    [keyFor("env")]: mapValues(
      pick(env, (name, value) => !isInherited(name, value)),
      (value, name) => text("env", String(value), name),
    ),
    [keyFor("headers")]: mapValues(headers, (value, name) => text("headers", value, name)),
    ...byName,
    ...renderNeeds(draft, spec, text),
  };
  const isSet = (_key: string, value: unknown): boolean =>
    value !== undefined && !(typeof value === "object" && isEmpty(value as object));
  const entry = applyOverride(draft, pick(canonical, isSet), override);
  if (entry.url !== undefined && (entry.command !== undefined || entry.args !== undefined)) {
    report(draft, finding("bad-override-value.server-both", { target: draft.target.id }));
  }
  return { server: entry };
}

export function serverFiles({ note, target, server }: Rendering): OutputFile[] {
  const spec = target.kinds.mcp;
  if (!server || !spec) return [];
  const at = [...spec.at, note.name];
  const text =
    spec.format === "toml" ? `[${at.map(emitTomlKey).join(".")}]\n${emitToml(server)}` : formatJson(nest(at, server));
  return [{ path: spec.path, text, fields: server, shared: true }];
}
