// The forms of value that `ws.yaml` has, with the spellings that people use for them.
import { isMap, isPlainPath, listOf, readFlag, readFolderPath, splitList } from "@ws/repo";
import * as z from "zod/mini";
import { SOURCE_PREFIX } from "../sources/names.js";
import type { SourceSpec } from "../sources/types.js";

type Schema<T> = z.ZodMiniType<T>;

/** `expected` ends the sentence "It must be …". All else goes into the JSON Schema as it is. */
export const ABOUT = z.registry<{ expected?: string; [keyword: string]: unknown }>();

export function about<T extends z.ZodMiniType>(schema: T, facts: Parameters<typeof ABOUT.add>[1]): T {
  const copy = z.clone(schema, schema.def);
  ABOUT.add(copy as z.ZodMiniType, facts);
  return copy;
}

/** `schema` describes the usual spelling to editors, and `respell` brings the others to it. */
function lenient<T>(respell: (value: unknown) => unknown, schema: Schema<T>): Schema<T> {
  return z.pipe(z.transform(respell), schema);
}

/** Wherever ws takes a list, it takes one text too. */
export function list<T>(item: Schema<T>, split: (text: string) => unknown[] = splitList): Schema<T[]> {
  return z.union([
    z.array(item),
    z.pipe(z.string(), lenient((text) => split(text as string), z.array(item)) as z.ZodMiniType<T[], string>),
  ]);
}

export function oneOf<const T extends string>(...choices: T[]): Schema<T> {
  return lenient((value) => String(value).toLowerCase(), z.enum(choices));
}

export const matching = (pattern: RegExp): Schema<string> => z.string().check(z.regex(pattern));

export const text = z.string();
export const flag = lenient(readFlag, z.boolean());
export const folder = lenient(readFolderPath, text);
export const stem = lenient(
  (value) => /^[a-z][a-z0-9_]*(?=-?$)/i.exec(typeof value === "string" ? value : "")?.[0],
  text,
);

/** `configJsonSchema` supplies these lists, so that reading the file does not load the harnesses' formats. */
export const target = about(text, { id: "target" });
export const kind = about(text, { id: "kind" });

export const glob = text.check(
  z.overwrite((typed) => typed.replace(/^(!?)\.?\//, "$1").replace(/\/$/, "")),
  z.refine((path) => isPlainPath(path.replace(/^!/, ""))),
);

/** A map that may be written as the text of its first key. A misspelt key could widen what it means, so is refused. */
function mapOrText<T>(key: string, map: Schema<T>): Schema<T> {
  return z.union([map, z.pipe(text, lenient((value) => ({ [key]: value }), map) as z.ZodMiniType<T, string>)]);
}

const scalar = lenient(
  (value) => (typeof value === "number" || typeof value === "boolean" ? String(value) : value),
  about(text, { type: ["string", "number"] }),
);
const picks = lenient((value) => (typeof value === "string" ? value : listOf(value).map(String)), list(text));

export const source = z.pipe(
  mapOrText(
    "from",
    z.strictObject({
      from: text,
      ref: z.optional(scalar),
      path: z.optional(scalar),
      only: z.optional(picks),
      exclude: z.optional(picks),
      prefix: z.optional(matching(SOURCE_PREFIX)),
    }),
  ),
  z.transform((spec: SourceSpec): SourceSpec => {
    const { only, ...rest } = spec;
    return only?.length ? spec : rest;
  }),
);

const acknowledgement = mapOrText(
  "code",
  z.strictObject({ code: text, target: z.optional(target), note: z.optional(text) }),
);
export const acknowledgements = lenient(
  (value) => (isMap(value) ? [value] : value),
  list(acknowledgement, (code) => [code]),
);

export const author = z.pipe(
  mapOrText("name", z.strictObject({ name: text, email: z.optional(text), url: z.optional(text) })),
  z.transform(({ name, email, url }) => ({ name, ...(email && { email }), ...(url && { url }) })),
);

/** `@ws/status-checks` judges an entry. The keys are here for editors. */
export const check = about(z.unknown(), {
  type: "object",
  properties: Object.fromEntries(
    ["id", "file", "env", "program", "message", "fix"].map((key) => [key, { type: "string" }]),
  ),
});
