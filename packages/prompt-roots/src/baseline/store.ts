import { randomBytes } from "node:crypto";
import {
  closeSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { writeFileSafely } from "@ws/appdata";
import { MAX_CONTENT_BYTES, isMap, lstatOrNothing, readDataFile, type Secrecy } from "@ws/repo";

/** Accepted content: exact bytes, or a masked view when `secrecy` is not `none`. */
export interface Sealed {
  bytes: Buffer;
  secrecy: Secrecy;
}

type Slot = [offset: number, length: number, secrecy: Secrecy];

/** Accepted content, once per hash, in one append-only pack file with an index beside it. */
export interface Store {
  has(hash: string): boolean;
  get(hash: string): Sealed | undefined;
  /** Whether it holds these very bytes, with nothing hidden. */
  isInClear(hash: string): boolean;
  /** Adds contents, and drops those that `live` lacks once they fill half of the pack. Replaced content goes at once. */
  save(added: ReadonlyMap<string, Sealed>, live: ReadonlySet<string>): void;
}

const PACK_NAME = /^content-[0-9a-f]+\.pack$/;
const WRITE_BATCH_BYTES = 1024 * 1024;
const SLACK_BYTES = 1024 * 1024;

export function openStore(folder: string): Store {
  const { pack, slots } = readIndex(folder);

  function get(hash: string): Sealed | undefined {
    const slot = slots.get(hash);
    if (!slot || pack === undefined) return undefined;
    const [offset, length, secrecy] = slot;
    const bytes = Buffer.allocUnsafe(length);
    const descriptor = openSync(join(folder, pack), "r");
    try {
      return readSync(descriptor, bytes, 0, length, offset) === length ? { bytes, secrecy } : undefined;
    } finally {
      closeSync(descriptor);
    }
  }

  function* keptAnd(added: ReadonlyMap<string, Sealed>, live: ReadonlySet<string>): Iterable<[string, Sealed]> {
    for (const hash of slots.keys()) {
      const sealed = live.has(hash) && !added.has(hash) ? get(hash) : undefined;
      if (sealed) yield [hash, sealed];
    }
    yield* added;
  }

  function save(added: ReadonlyMap<string, Sealed>, live: ReadonlySet<string>): void {
    const size = { live: 0, dead: 0 };
    for (const [hash, [, length]] of slots) size[live.has(hash) ? "live" : "dead"] += length;
    const replaces = [...added.keys()].some((hash) => slots.has(hash));
    const startAnew = pack === undefined || replaces || size.dead > size.live + SLACK_BYTES;
    const name = startAnew ? `content-${randomBytes(6).toString("hex")}.pack` : pack;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    // The pack is on disk before the index names it, so a killed run leaves only bytes that nothing points to.
    const written = append(join(folder, name), startAnew ? keptAnd(added, live) : added);
    const index = { pack: name, slots: Object.fromEntries(startAnew ? written : [...slots, ...written]) };
    writeFileSafely(join(folder, "content.json"), JSON.stringify(index), {
      mode: 0o600,
      sync: startAnew && pack !== undefined,
    });
    if (!startAnew) return;
    for (const old of readdirSync(folder))
      if (PACK_NAME.test(old) && old !== name) rmSync(join(folder, old), { force: true });
  }

  return { has: (hash) => slots.has(hash), get, isInClear: (hash) => slots.get(hash)?.[2] === "none", save };
}

/** A damaged store counts as empty: it only serves `diff` and `restore`, and the hashes in the seal still hold. */
function readIndex(folder: string): { pack?: string; slots: Map<string, Slot> } {
  try {
    const { pack, slots } = JSON.parse(readDataFile(join(folder, "content.json")).toString()) as Record<
      string,
      unknown
    >;
    const stats = typeof pack === "string" && PACK_NAME.test(pack) ? lstatOrNothing(join(folder, pack)) : undefined;
    if (!stats?.isFile() || !isMap(slots)) return { slots: new Map() };
    const fits = ([offset, length]: Slot): boolean =>
      offset >= 0 && length >= 0 && length <= 8 * MAX_CONTENT_BYTES && offset + length <= stats.size;
    return {
      pack: pack as string,
      slots: new Map(Object.entries(slots as Record<string, Slot>).filter(([, slot]) => fits(slot))),
    };
  } catch {
    return { slots: new Map() };
  }
}

function append(path: string, contents: Iterable<[string, Sealed]>): [string, Slot][] {
  const descriptor = openSync(path, "a", 0o600);
  try {
    const written: [string, Slot][] = [];
    let offset = fstatSync(descriptor).size;
    const batch = Buffer.allocUnsafe(WRITE_BATCH_BYTES);
    let filled = 0;
    const flush = (): void => {
      writeFileSync(descriptor, batch.subarray(0, filled));
      filled = 0;
    };
    for (const [hash, { bytes, secrecy }] of contents) {
      written.push([hash, [offset, bytes.length, secrecy]]);
      offset += bytes.length;
      if (filled + bytes.length > batch.length) flush();
      if (bytes.length > batch.length) writeFileSync(descriptor, bytes);
      else filled += bytes.copy(batch, filled);
    }
    flush();
    fsyncSync(descriptor);
    return written;
  } finally {
    closeSync(descriptor);
  }
}
