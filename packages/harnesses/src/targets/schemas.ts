import * as z from "zod/mini";
import { inert } from "../model/shorthand.js";

const text = z.string();
const list = z.array(text);
const anyMap = z.record(text, z.unknown());

export type Schema = z.ZodMiniType;

/** What a harness describes its keys with. It is handed to each, so that the other facts load without zod. */
export const SCHEMAS = {
  text,
  list,
  anyMap,
  flag: z.boolean(),
  number: z.number(),
  count: z.int().check(z.positive()),
  textOrList: z.union([text, list]),
  textMap: z.record(text, text),
  mapList: z.array(anyMap),
  oneOf: (words: string): Schema => z.enum(words.split(" ")),
  textUpTo: (length: number): Schema => text.check(z.maxLength(length)),
  /** A map with these keys and no others, all optional. */
  mapOf: (shape: Record<string, Schema>): Schema => z.partial(z.strictObject(shape)),
  /** The optional Agent Skills keys, for a harness that reads past them. */
  ignoredSpecKeys: { license: inert(text), compatibility: inert(text), metadata: inert(anyMap) },
  /** Named one by one, so that a bundle leaves out the rest of zod. */
  z: {
    array: z.array,
    catchall: z.catchall,
    enum: z.enum,
    gte: z.gte,
    int: z.int,
    literal: z.literal,
    looseObject: z.looseObject,
    maxLength: z.maxLength,
    minLength: z.minLength,
    object: z.object,
    optional: z.optional,
    positive: z.positive,
    record: z.record,
    regex: z.regex,
    strictObject: z.strictObject,
    union: z.union,
    unknown: z.unknown,
  },
};

export type Schemas = typeof SCHEMAS;
