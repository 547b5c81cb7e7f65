import { resolve } from "node:path";
import { AppDataError, fromSystemError, requirePath } from "./errors.js";
import { requireSynchronous, withFileLock, type FileLockOptions } from "./file-lock.js";
import { checkDepth, isObject, serialize, type JsonObject } from "./json.js";
import { readBytes } from "./read-file.js";
import { validate, type StandardSchema } from "./schema.js";
import { fs } from "./system.js";
import { decodeText } from "./text.js";
import { followLinks, writeFileSafely, type WriteOptions } from "./write-file.js";

/** A file that is not a JSON object, or that fails the schema. */
export interface Corruption {
  path: string;
  reason: string;
  /** Where its bytes were copied. Absent when the file was only read, and is still in place. */
  backupPath?: string;
}

/** What is on disk. */
export type JsonReading<T> = { status: "ok"; data: T } | { status: "missing" } | { status: "corrupt"; reason: string };

/** How a `JsonFile` checks, locks and writes. */
export interface JsonFileOptions<T> extends WriteOptions, FileLockOptions {
  /** Checks every read and write. Its defaults apply; keys that it does not know are kept. Must be synchronous. */
  schema?: StandardSchema<T>;
  /** Called when `load` falls back because of a corrupt file, and when a write has copied one aside. */
  onCorrupt?: (corruption: Corruption) => void;
}

/** One JSON object in one file, safe to share between processes. Nothing is cached: every call reads the disk. */
export class JsonFile<T extends object = Record<string, unknown>> {
  /** Absolute, so that a later change of working directory does not move the file. */
  readonly path: string;
  readonly #options: JsonFileOptions<T>;

  constructor(path: string, options: JsonFileOptions<T> = {}) {
    requirePath(path);
    this.path = resolve(path);
    this.#options = { ...options };
  }

  /** Tells a missing file from a corrupt one. Like `load`, it takes no lock and writes nothing. */
  read(): JsonReading<T> {
    return this.#parse(readBytes(this.path));
  }

  /** The stored object, or a deep copy of `fallback` when the file is missing or corrupt. */
  load(fallback: T): T {
    const reading = this.read();
    if (reading.status === "corrupt") this.#options.onCorrupt?.({ path: this.path, reason: reading.reason });
    return reading.status === "ok" ? reading.data : structuredClone(fallback);
  }

  /** Replaces the whole object. To change part of it, use `update`, or another process's change may be lost. */
  write(data: T): void {
    const text = this.#serialize(data);
    this.#locked((target) => {
      const bytes = readBytes(this.path);
      this.#replace(target, text, bytes, this.#parse(bytes));
    });
  }

  /**
   * Reads, changes and writes under the lock, and returns the new object. `change` gets a fresh object of its own,
   * which it may mutate and return. If it throws, or its result is what the file already holds, nothing is written.
   */
  update(change: (current: T) => T, fallback: T): T {
    return this.#locked((target) => {
      const bytes = readBytes(this.path);
      const reading = this.#parse(bytes);
      const before = reading.status === "ok" ? `${JSON.stringify(reading.data, null, 2)}\n` : undefined;
      const next = requireSynchronous(change(reading.status === "ok" ? reading.data : structuredClone(fallback)));
      const text = this.#serialize(next);
      if (text === before) return next;
      this.#requireUnchanged(bytes);
      this.#replace(target, text, bytes, reading);
      return next;
    });
  }

  /** Locks the real file, so that writers who reach it through different links still take turns. */
  #locked<R>(work: (target: string) => R): R {
    let target: string;
    try {
      target = followLinks(this.path);
    } catch (error) {
      throw fromSystemError(error, "write", this.path);
    }
    return withFileLock(target, () => work(target), this.#options);
  }

  #parse(bytes: Buffer | undefined): JsonReading<T> {
    if (!bytes) return { status: "missing" };
    const text = decodeText(bytes)?.text;
    if (text === undefined) return { status: "corrupt", reason: "it is not UTF-8 or UTF-16 text" };
    checkDepth(text, this.path);
    let data: unknown;
    try {
      data = JSON.parse(text);
    } catch (error) {
      return { status: "corrupt", reason: (error as Error).message };
    }
    if (!isObject(data)) return { status: "corrupt", reason: "its top level is not an object" };
    const result = validate(this.#options.schema, data);
    return "data" in result ? { status: "ok", ...result } : { status: "corrupt", ...result };
  }

  #serialize(data: T): string {
    const text = serialize(data, this.path);
    const result = this.#options.schema && validate(this.#options.schema, JSON.parse(text) as JsonObject);
    if (result && "reason" in result) {
      throw new AppDataError("invalid-data", this.path, `Cannot write ${this.path}: ${result.reason}.`);
    }
    return text;
  }

  /** The lock keeps out neither an editor nor a write from inside `change`. */
  #requireUnchanged(before: Buffer | undefined): void {
    const after = readBytes(this.path);
    if (before && after ? before.equals(after) : before === after) return;
    const message = `${this.path} was changed in the middle of an update, so the update was not written. Try again.`;
    throw new AppDataError("changed-during-update", this.path, message);
  }

  #replace(target: string, text: string, old: Buffer | undefined, reading: JsonReading<T>): void {
    if (old && reading.status === "corrupt") {
      const backupPath = this.#copyAside(target, old);
      this.#options.onCorrupt?.({ path: this.path, reason: reading.reason, backupPath });
    }
    writeFileSafely(target, text, this.#options);
  }

  #copyAside(target: string, bytes: Buffer): string {
    for (let number = 1; ; number++) {
      const backupPath = `${target}.corrupt-${number}`;
      if (fs.lstatSync(backupPath, { throwIfNoEntry: false })) continue;
      const { mode = fs.statSync(target).mode, sync } = this.#options;
      writeFileSafely(backupPath, bytes, { mode, sync });
      return backupPath;
    }
  }
}
