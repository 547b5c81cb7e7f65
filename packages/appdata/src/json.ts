import { AppDataError } from "./errors.js";
import { checkSize } from "./read-file.js";

export type JsonObject = Record<string, unknown>;

const MAX_DEPTH = 64;

export function isObject(value: unknown): value is JsonObject {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** Reads an own key only, so that `constructor` is not found on every object. */
export function getOwn<T>(object: Readonly<Record<string, T>>, key: string): T | undefined {
  return Object.hasOwn(object, key) ? object[key] : undefined;
}

/** Assignment would treat `__proto__` as a request to change the prototype. */
export function setOwn<T>(object: Record<string, T>, key: string, value: NoInfer<T>): T {
  Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  return value;
}

/** Scans the text rather than the value, so that megabytes of `[` are refused before anything is built from them. */
export function checkDepth(text: string, path: string): void {
  let depth = 0;
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (inString) {
      if (character === "\\") index++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === "}" || character === "]") depth--;
    else if ((character === "{" || character === "[") && ++depth > MAX_DEPTH) throw tooDeep(path);
  }
}

/** Refuses what could not be read back, or what JSON would quietly turn into `null` or `{}`. */
export function serialize(data: unknown, path: string): string {
  if (!isObject(data)) {
    const type = data === null ? "null" : typeof data;
    const actual = Array.isArray(data) ? "an array" : type;
    throw new TypeError(`Expected the data for ${path} to be a plain object, got ${actual}.`);
  }
  checkStorable(data, [], path);
  const text = `${JSON.stringify(data, null, 2)}\n`;
  checkSize(Buffer.byteLength(text), path);
  return text;
}

function checkStorable(value: unknown, keys: string[], path: string): void {
  if (value === null || value === undefined || typeof value === "string" || typeof value === "boolean") return;
  if (Number.isFinite(value) || typeof (value as JsonObject).toJSON === "function") return;
  if (!isObject(value) && !Array.isArray(value)) {
    const actual = typeof value === "number" ? value : Object.prototype.toString.call(value).slice(8, -1);
    const message = `Cannot write ${path}: JSON cannot hold the ${actual} at ${keys.join(".")}.`;
    throw new AppDataError("invalid-data", path, message);
  }
  if (keys.length >= MAX_DEPTH) throw tooDeep(path);
  for (const key of Object.keys(value)) {
    keys.push(key);
    checkStorable((value as JsonObject)[key], keys, path);
    keys.pop();
  }
}

function tooDeep(path: string): AppDataError {
  return new AppDataError("too-deep", path, `${path}: the data is nested past the limit of ${MAX_DEPTH} levels.`);
}
