import {
  decodeLeniently,
  isMap,
  mapValues,
  parseJsonc,
  pick,
  positionAt,
  withoutComments,
  type Fields,
} from "@ws/repo";
import { misfitsOf, type Key, type Misfit, type Shape } from "./shape.js";

/** A settings file that a harness checks before it takes anything from it. */
export interface SettingsFile {
  /** Path templates, from the folder that it starts in. */
  paths: string[];
  /** Where a person has the same file, from the home folder. */
  userPaths?: string[];
  /** `comments`: JSON with comments. `jsonc`: with trailing commas too. `other`: TOML, or frontmatter. */
  syntax: "json" | "comments" | "jsonc" | "other";
  /** It takes only UTF-8 without a byte order mark. */
  needsPlainUtf8?: boolean;
  /** An empty file counts as `{}`. */
  allowsEmpty?: boolean;
  /** What a fault costs. `start`: the harness does not start. */
  cost: "file" | "start";
  /** It only complains of a wrong value, and goes on with it as it is. */
  onlyComplains?: boolean;
  /** Harnesses gain keys often, so an unknown one passes unless the program refuses it. */
  shape?: Shape;
  /** Keys that name a file, from this one's folder, which must exist. */
  namesFiles?: string[];
}

export interface SettingsFault extends Misfit {
  cost: "start" | "file" | "entry" | "value";
  /** For a fault of syntax, whose `at` is empty. */
  line?: number;
}

export interface Verdict {
  /** What the harness takes from the file. Undefined where that is nothing. */
  kept: Fields | undefined;
  faults: SettingsFault[];
}

export function refusedWhole({ cost }: SettingsFile, problem: string, line?: number): Verdict {
  return { kept: undefined, faults: [{ at: [], problem, cost, line }] };
}

function without(value: unknown, places: readonly Key[][]): unknown {
  const isKept = (key: Key): boolean => !places.some((place) => place.length === 1 && place[0] === key);
  const rest = (inner: unknown, key: Key): unknown =>
    without(
      inner,
      places.flatMap(([first, ...others]) => (first === key ? [others] : [])),
    );
  if (places.length === 0) return value;
  if (Array.isArray(value)) return value.flatMap((item, index) => (isKept(index) ? [rest(item, index)] : []));
  return isMap(value) ? mapValues(pick(value, isKept), rest) : value;
}

export function judgeFields(file: SettingsFile, fields: Fields): Verdict {
  const usualCost = file.onlyComplains ? "value" : file.cost;
  const faults = misfitsOf(file.shape ?? "map", fields).map((misfit): SettingsFault => ({
    ...misfit,
    cost: misfit.entry ? "entry" : usualCost,
  }));
  const fatal = faults.filter(({ cost }) => cost === file.cost);
  if (fatal.length > 0) return { kept: undefined, faults: fatal };
  return {
    kept: without(
      fields,
      faults.flatMap(({ entry }) => (entry ? [entry] : [])),
    ) as Fields,
    faults,
  };
}

/** The parser's own message quotes the file, which may hold secrets. */
function describeSyntax(file: SettingsFile, text: string, error: unknown): Verdict {
  const plain = withoutComments(text);
  const comment =
    file.syntax === "json" && plain !== text ? text.split("").findIndex((char, at) => char !== plain[at]) : -1;
  const comma =
    file.syntax === "jsonc"
      ? -1
      : plain.replace(/"(?:[^"\\\n]|\\.)*"/g, (string) => "_".repeat(string.length)).search(/,\s*[\]}]/);
  const lineOf = (offset: number): number | undefined => (offset >= 0 ? positionAt(text, offset).line : undefined);
  if (comment >= 0) return refusedWhole(file, "invalid JSON (comments are not allowed)", lineOf(comment));
  if (comma >= 0) return refusedWhole(file, "invalid JSON (a trailing comma is not allowed)", lineOf(comma));
  return refusedWhole(file, "invalid JSON", lineOf(Number(/at position (\d+)/.exec(String(error))?.[1] ?? -1)));
}

export function judgeJson(file: SettingsFile, bytes: Buffer): Verdict {
  const text = decodeLeniently(bytes);
  if (file.needsPlainUtf8 && text !== bytes.toString())
    return refusedWhole(file, "it must be UTF-8 without a byte order mark");
  if (file.allowsEmpty && text.trim() === "") return { kept: {}, faults: [] };
  let content: unknown;
  try {
    content =
      file.syntax === "jsonc" ? parseJsonc(text) : JSON.parse(file.syntax === "json" ? text : withoutComments(text));
  } catch (error) {
    return describeSyntax(file, text, error);
  }
  return isMap(content) ? judgeFields(file, content) : refusedWhole(file, "its top level is not an object");
}

/** As `permissions.deny[0]`. */
export function showKeys(at: readonly Key[]): string {
  return at.map((key, index) => (typeof key === "number" ? `[${key}]` : `${index > 0 ? "." : ""}${key}`)).join("");
}

/** As a clause. */
export function describeFault({ at, problem }: Misfit): string {
  return at.length > 0 ? `${showKeys(at)} ${problem}` : problem;
}
