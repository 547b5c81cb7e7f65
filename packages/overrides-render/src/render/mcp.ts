import { keyOf, type FieldName } from "../note/fields.js";
import { placeOfField } from "../note/locate.js";
import type { McpSpec } from "../targets/types.js";
import { show } from "../text.js";
import { isEmpty, mapValues, pick, type Fields } from "../values.js";
import { decline, report, withhold, withholdUnlessAllowed, type Job } from "./job.js";
import { applyOverride } from "./overrides.js";

/** `${NAME}` or `${NAME:-default}`. */
export const REFERENCE = /\$\{([A-Za-z_]\w*)(:-[^}]*)?\}/g;

function referenceIn(text: string, prefix = ""): { name: string; fallback: boolean } | undefined {
  const [match] = text.matchAll(REFERENCE);
  return match?.[1] && text === prefix + match[0] ? { name: match[1], fallback: match[2] !== undefined } : undefined;
}

function dropFallback(job: Job, field: FieldName, name: string): void {
  report(
    job,
    "warning",
    "dropped-field",
    `This harness has no defaults for variables, so ${name} must be set.`,
    placeOfField(job.note, field),
  );
}

function translate(job: Job, spec: McpSpec, field: FieldName, text: string): string {
  const { variables } = spec;
  for (const { pattern, effect } of spec.hazards ?? []) {
    const match = pattern.exec(text.replace(REFERENCE, ""));
    if (match) withholdUnlessAllowed(job, `${show(match[0])} would ${effect}`, placeOfField(job.note, field));
  }
  return text.replace(REFERENCE, (found, name: string, fallback?: string) => {
    if (variables.style === "by-name") {
      const reason = `this harness cannot fill in ${found} in "${keyOf(field, job.note.stem)}"`;
      withhold(
        job,
        reason,
        "It only passes a variable on under its own name, or as a whole header.",
        placeOfField(job.note, field),
      );
      return found;
    }
    if (fallback && !variables.defaults) dropFallback(job, field, name);
    return `${variables.open}${name}${variables.defaults ? (fallback ?? "") : ""}}`;
  });
}

/** For a harness that expands nothing: moves the references that it can express out of `env` and `headers`. */
function passByName(job: Job, spec: McpSpec, env: Record<string, string>, headers: Record<string, string>): Fields {
  if (spec.variables.style !== "by-name") return {};
  const take = (
    map: Record<string, string>,
    field: FieldName,
    accepts: (key: string, name: string) => boolean,
    prefix?: string,
  ): [string, string][] =>
    Object.entries(map).flatMap(([key, value]): [string, string][] => {
      const reference = referenceIn(value, prefix);
      if (!reference || !accepts(key, reference.name)) return [];
      if (reference.fallback) dropFallback(job, field, reference.name);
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
export function renderServer(job: Job, override: Fields): Fields | undefined {
  const spec = job.target.kinds.mcp;
  if (!spec) return void decline(job, "this harness has no project file for MCP servers");
  const { command, args = [], url } = job.note.fields;
  const keyFor = (field: FieldName): string => spec.fields?.[field] ?? field;
  // Text that an override replaces cannot do harm.
  const text = (field: FieldName, value: string): string =>
    Object.hasOwn(override, keyFor(field)) && field !== "env" && field !== "headers"
      ? value
      : translate(job, spec, field, value);
  const [env, headers] = [{ ...job.note.fields.env }, { ...job.note.fields.headers }];
  const byName = passByName(job, spec, env, headers);
  const program = command === undefined ? undefined : text("command", command);
  const words = args.map((arg) => text(spec.commandIsList ? "command" : "args", arg));
  const canonical = {
    ...spec.defaults,
    ...spec.transports?.[url === undefined ? "stdio" : "remote"],
    ...(spec.commandIsList && program ? { command: [program, ...words] } : { command: program, args: words }),
    [keyFor("url")]: url === undefined ? undefined : text("url", url),
    [keyFor("env")]: mapValues(env, (value) => text("env", value)),
    [keyFor("headers")]: mapValues(headers, (value) => text("headers", value)),
    ...byName,
  };
  const isSet = (_key: string, value: unknown): boolean =>
    value !== undefined && !(typeof value === "object" && isEmpty(value as object));
  const entry = applyOverride(job, pick(canonical, isSet), override);
  if (entry.url !== undefined && (entry.command !== undefined || entry.args !== undefined)) {
    report(
      job,
      "error",
      "bad-override-value",
      `For ${job.target.id} this server would have both a URL and a command or arguments. Keep one.`,
    );
  }
  return entry;
}
