// The table of stamps: what was found in each file of a workspace, kept from one run to the next.
import { join } from "node:path";
import { stateDir } from "@ws/appdata";
import { own } from "../data/values.js";
import { sha256 } from "../files/hash.js";
import { readStart } from "../files/probe.js";
import { orNothing } from "../findings/errors.js";
import { takeSnapshot } from "./snapshot.js";
import { openStamper, shortened, type Stamper } from "./stamps.js";
import type { Snapshot } from "./types.js";

const fs = process.getBuiltinModule("node:fs");

export interface TablePlace {
  /** The workspace's root, with links resolved. */
  root: string;
  env?: NodeJS.ProcessEnv;
  home?: string;
}

export interface StampTable {
  /** Its `recall` draws on the table. */
  snapshot: Snapshot;
  stampOf: Stamper;
  /** What an earlier run has kept under this name. */
  kept: (name: string) => unknown;
  keep: (name: string, value: unknown) => void;
  /** Writes the table if it has gained something. A table that cannot be written only costs time. */
  save: () => void;
}

type Row = [stamp: string, found: Record<string, unknown>];

interface Stored {
  files: Record<string, Row>;
  kept: Record<string, unknown>;
}

function folderOfTables({ env, home }: TablePlace): string {
  return join(stateDir("ws", { env, home }), "stamps");
}

const fileOf = (place: TablePlace): string => join(folderOfTables(place), sha256(place.root).slice(0, 32));

/** One check covers damage, another checkout and another build. */
function checksumOf({ root }: TablePlace, build: string, body: Buffer): string {
  return sha256([root, build, sha256(body)].join("\0"));
}

function readTable(place: TablePlace, build: string): Stored {
  const bytes = readStart(fileOf(place)) ?? Buffer.alloc(0);
  const [checksum, body] = [bytes.toString("latin1", 0, 64), bytes.subarray(65)];
  return checksum === checksumOf(place, build, body)
    ? (JSON.parse(body.toString()) as Stored)
    : { files: {}, kept: {} };
}

/** A write that is torn fails the checksum, so it needs no lock and no staging. */
function writeTable(place: TablePlace, build: string, stored: Stored): void {
  const body = Buffer.from(JSON.stringify(stored));
  fs.mkdirSync(folderOfTables(place), { recursive: true, mode: 0o700 });
  fs.writeFileSync(fileOf(place), Buffer.concat([Buffer.from(`${checksumOf(place, build, body)}\n`), body]), {
    mode: 0o600,
  });
}

/** `build` tells this program from any other that might find other things in the same files. */
export function openStampTable(place: TablePlace, build: string): StampTable {
  const plain = takeSnapshot();
  const stampOf = openStamper(plain);
  const { files, kept } = readTable(place, build);
  const visited = new Map<string, Row>();
  let hasGained = false;

  function recall<T>(path: string, topic: string, work: () => T): T {
    const stamp = stampOf(path);
    if (stamp === undefined) return work();
    const name = shortened(place.root, path);
    const known = visited.get(name) ?? own(files, name);
    const row: Row = known?.[0] === stamp ? known : [stamp, {}];
    visited.set(name, row);
    if (Object.hasOwn(row[1], topic)) return row[1][topic] as T;
    const found = work();
    if (found !== undefined) [row[1][topic], hasGained] = [found, true];
    return found;
  }

  return {
    snapshot: { ...plain, recall },
    stampOf,
    kept: (name) => own(kept, name),
    keep(name, value) {
      [kept[name], hasGained] = [value, true];
    },
    save() {
      if (hasGained) orNothing(() => writeTable(place, build, { files: Object.fromEntries(visited), kept }));
      hasGained = false;
    },
  };
}

export function forgetStampTable(place: TablePlace): void {
  fs.rmSync(fileOf(place), { force: true });
}
