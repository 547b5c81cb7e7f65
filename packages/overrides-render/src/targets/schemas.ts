import * as z from "zod/mini";
import type { Hazard, KeySpec } from "./types.js";

export const text = z.string();
export const flag = z.boolean();
export const number = z.number();
export const count = z.int().check(z.positive());
export const list = z.array(text);
export const textOrList = z.union([text, list]);
export const textMap = z.record(text, text);
export const anyMap = z.record(text, z.unknown());
export const mapList = z.array(anyMap);

export function oneOf(words: string): z.ZodMiniType {
  return z.enum(words.split(" "));
}

export function textUpTo(length: number): z.ZodMiniType {
  return text.check(z.maxLength(length));
}

/** A map with these keys and no others, all optional. */
export function mapOf(shape: Record<string, z.ZodMiniType>): z.ZodMiniType {
  return z.partial(z.strictObject(shape));
}

export function inert(schema: z.ZodMiniType, reason = "it is accepted and has no effect"): KeySpec {
  return { schema, inert: reason };
}

export function restricting(schema: z.ZodMiniType): KeySpec {
  return { schema, restricts: true };
}

/** Names that are the same on both sides. */
export function sameNames(words: string): Record<string, string> {
  return Object.fromEntries(words.split(/\s+/).map((word) => [word, word]));
}

/** Events that no Claude Code event amounts to. */
export function unmatched(words: string): Record<string, null> {
  return Object.fromEntries(words.split(/\s+/).map((word) => [word, null]));
}

/** The optional Agent Skills keys, for a harness that reads past them. */
export const IGNORED_SPEC_KEYS = { license: inert(text), compatibility: inert(text), metadata: inert(anyMap) };

export const WRITE_TOOLS = ["Edit", "Write", "NotebookEdit"];

/** For a harness that substitutes nothing, and sends what the person typed as a message of its own. */
export const ARGUMENTS_IN_WORDS = "(the arguments in the user's message)";

export const NO_FILE_PATH: Hazard = {
  pattern: /\btool_input\W{1,16}(?:get\W{1,4})?file_path\b/,
  effect: 'find no "file_path" in its input',
};

export const BARE_VARIABLE: Hazard = { pattern: /\$[A-Za-z_]\w*/, effect: "be replaced by an environment variable" };
