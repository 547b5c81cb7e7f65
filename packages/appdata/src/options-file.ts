import { AppDataError, requireText } from "./errors.js";
import { JsonFile, type JsonFileOptions } from "./json-file.js";
import { getOwn, isObject, setOwn } from "./json.js";

/** Whatever an app knows about one value. */
export type ValueMetadata = Record<string, unknown>;

/** One list of choices. A part that has never been needed may be absent. */
export interface OptionsSegment {
  /** Values found so far, oldest first. */
  values?: string[];
  /** Values that the user added or wants kept. */
  pinned?: string[];
  metadata?: Record<string, ValueMetadata>;
}

/** The content of `options.json`, by segment name. */
export type OptionsData = Record<string, OptionsSegment>;

/**
 * `options.json`: named lists of choices, with pins and metadata. Every method reads the file afresh, takes the
 * fallback for a missing or corrupt file last, writes only if something changed, and returns the whole object.
 */
export class OptionsFile {
  readonly path: string;
  readonly #file: JsonFile<OptionsData>;

  constructor(path: string, options?: JsonFileOptions<OptionsData>) {
    this.#file = new JsonFile(path, options);
    this.path = this.#file.path;
  }

  /** The stored object, or a deep copy of `fallback`. */
  load(fallback: OptionsData): OptionsData {
    return this.#file.load(fallback);
  }

  /** Replaces the whole object, for migrations. */
  write(data: OptionsData): void {
    this.#file.write(data);
  }

  /** Pins a value, once. */
  addPinned(segment: string, value: string, fallback: OptionsData): OptionsData {
    requireText("the value", value);
    return this.#edit(segment, fallback, (entry) => {
      entry.pinned = appendNew(entry.pinned, [value]);
    });
  }

  /** Replaces one value's metadata. */
  setMetadata(segment: string, value: string, meta: ValueMetadata, fallback: OptionsData): OptionsData {
    requireText("the value", value);
    return this.#edit(segment, fallback, (entry) => {
      setOwn((entry.metadata ??= {}), value, structuredClone(meta));
    });
  }

  /** Appends the values that are new, and merges each value's metadata key by key. Removes and reorders nothing. */
  recordDiscovered(
    segment: string,
    values: readonly string[],
    metadata: Readonly<Record<string, ValueMetadata>> | null | undefined,
    fallback: OptionsData,
  ): OptionsData {
    if (!Array.isArray(values)) throw new TypeError(`Expected the values to be an array, got ${typeof values}.`);
    for (const value of values) requireText("each value", value);
    return this.#edit(segment, fallback, (entry) => {
      if (values.length > 0) entry.values = appendNew(entry.values, values);
      for (const [value, meta] of Object.entries(structuredClone(metadata ?? {}))) {
        const known = getOwn((entry.metadata ??= {}), value);
        setOwn(entry.metadata, value, isObject(known) && isObject(meta) ? { ...known, ...meta } : meta);
      }
    });
  }

  /** Renames a value where it stands, and moves its metadata over any that the new name had. */
  renameValue(segment: string, oldName: string, newName: string, fallback: OptionsData): OptionsData {
    requireText("the new name", newName);
    return this.#edit(segment, fallback, (entry) => {
      if (oldName === newName) return;
      for (const list of ["values", "pinned"] as const) {
        const names = entry[list];
        if (names?.includes(oldName)) entry[list] = [...new Set(names.map((n) => (n === oldName ? newName : n)))];
      }
      if (entry.metadata && Object.hasOwn(entry.metadata, oldName)) {
        setOwn<unknown>(entry.metadata, newName, entry.metadata[oldName]);
        Reflect.deleteProperty(entry.metadata, oldName);
      }
    });
  }

  /** Removes a value from the values, the pins and the metadata. */
  removeValue(segment: string, name: string, fallback: OptionsData): OptionsData {
    return this.#edit(segment, fallback, (entry) => {
      if (entry.values) entry.values = entry.values.filter((value) => value !== name);
      if (entry.pinned) entry.pinned = entry.pinned.filter((value) => value !== name);
      if (entry.metadata) Reflect.deleteProperty(entry.metadata, name);
    });
  }

  #edit(segment: string, fallback: OptionsData, edit: (entry: OptionsSegment) => void): OptionsData {
    requireText("the segment", segment);
    const apply = (data: OptionsData): OptionsData => {
      const entry = getOwn(data, segment) ?? { values: [], pinned: [] };
      this.#requireShape(segment, entry);
      const before = JSON.stringify(entry);
      edit(entry);
      if (JSON.stringify(entry) !== before) setOwn(data, segment, entry);
      return data;
    };

    // A trial without the lock: a call that changes nothing creates no file, and works in a read-only folder.
    const reading = this.#file.read();
    const current = reading.status === "ok" ? reading.data : structuredClone(fallback);
    const before = JSON.stringify(current);
    return JSON.stringify(apply(current)) === before ? this.load(fallback) : this.#file.update(apply, fallback);
  }

  /** One odd segment does not make the whole file corrupt, but editing it would destroy what is there. */
  #requireShape(segment: string, entry: OptionsSegment): void {
    const fits =
      isObject(entry) &&
      Array.isArray(entry.values ?? []) &&
      Array.isArray(entry.pinned ?? []) &&
      isObject(entry.metadata ?? {});
    if (fits) return;
    const expected = '{ "values": [], "pinned": [], "metadata": {} }';
    const message = `${this.path}: ${JSON.stringify(segment)} is not shaped like ${expected}. Fix or remove it.`;
    throw new AppDataError("invalid-data", this.path, message);
  }
}

function appendNew(list: string[] | undefined, values: readonly string[]): string[] {
  const known = new Set(list);
  return [...(list ?? []), ...new Set(values.filter((value) => !known.has(value)))];
}
