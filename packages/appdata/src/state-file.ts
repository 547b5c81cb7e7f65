import { requireText } from "./errors.js";
import { JsonFile, type JsonFileOptions } from "./json-file.js";
import { getOwn, serialize, setOwn } from "./json.js";

/** The content of `state.json`. */
export type StateData = Record<string, unknown>;

/** The keys that `StateFile.save` leaves to other writers unless told otherwise. */
export const OUT_OF_BAND_STATE_KEYS: readonly string[] = Object.freeze(["auth_browser"]);

/** How a `StateFile` behaves. */
export interface StateFileOptions extends JsonFileOptions<StateData> {
  /** Keys that are written with `setValue` while someone else holds a copy. Default: `OUT_OF_BAND_STATE_KEYS`. */
  outOfBandKeys?: readonly string[];
}

/** `state.json`: an app's remembered state, written as a whole or one key at a time. */
export class StateFile {
  readonly path: string;
  readonly #file: JsonFile<StateData>;
  readonly #outOfBandKeys: readonly string[];

  constructor(path: string, { outOfBandKeys = OUT_OF_BAND_STATE_KEYS, ...options }: StateFileOptions = {}) {
    this.#file = new JsonFile(path, options);
    this.#outOfBandKeys = [...outOfBandKeys];
    this.path = this.#file.path;
  }

  /** The stored state, or a deep copy of `fallback` when the file is missing or corrupt. */
  load(fallback: StateData = {}): StateData {
    return this.#file.load(fallback);
  }

  /** One key's value, or `fallback` when the key is absent. A stored `null` is a value. */
  getValue(key: string, fallback?: unknown): unknown {
    const value = getOwn(this.load(), key);
    return value === undefined ? fallback : value;
  }

  /** Sets one key and keeps all others; `undefined` removes the key. Returns the whole state. */
  setValue(key: string, value: unknown): StateData {
    requireText("the key", key);
    return this.#file.update((state) => {
      if (value === undefined) Reflect.deleteProperty(state, key);
      else setOwn(state, key, value);
      return state;
    }, {});
  }

  /**
   * Replaces the whole state, except that a non-null value on disk wins for each out-of-band key, so that a stale
   * copy cannot undo what another writer set. Returns what was saved, and leaves `state` alone.
   */
  save(state: StateData, outOfBandKeys: readonly string[] = this.#outOfBandKeys): StateData {
    const next = JSON.parse(serialize(state, this.path)) as StateData;
    return this.#file.update((stored) => {
      for (const key of outOfBandKeys) {
        const value = getOwn(stored, key);
        if (value !== undefined && value !== null) setOwn(next, key, value);
      }
      return next;
    }, {});
  }
}
