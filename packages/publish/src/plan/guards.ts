import { join } from "node:path";
import { isTableRoot, ownManifest } from "@ws/harnesses";
import { recordedNotes } from "@ws/outputs";
import {
  CONFIG_FILE,
  ELSEWHERE,
  finding,
  isAmong,
  isInside,
  isSafePath,
  listNotCheckedOut,
  mountOf,
  readText,
  relativePath,
  RenderError,
  statusAt,
  unlessFaulty,
  wasRemovedInGit,
  type Diagnostic,
} from "@ws/repo";
import { placeInConfig, type Session } from "@ws/workspace";

// What keeps a publish from destroying notes, or every output.

/** Throws for an output that would be unsafe to write. */
export function checkPlace({ workspace, workspaceDisk, disk }: Session, path: string, real: string): void {
  if (!isSafePath(path)) throw new RenderError(finding("unsafe-path.name"));
  const { vault } = workspace.config;
  const place = disk === workspaceDisk ? real : relativePath(workspaceDisk.root, join(disk.root, real));
  if (isInside(place, vault) || (place !== path && isInside(place, workspaceDisk.resolve(vault)))) {
    throw new RenderError(finding("unsafe-path.vault", { place }));
  }
}

export function checkVault({ workspace, workspaceDisk: disk, records, mirror }: Session): Diagnostic[] {
  const { vault } = workspace.config;
  // A vault behind a bad link is reported when it is listed.
  if (unlessFaulty(() => disk.hasFolder(disk.resolve(vault))) !== false) return [];
  // What comes from a mirrored file goes by that file's path, and needs no vault.
  const isHarnessFile = (path: string): boolean =>
    isTableRoot(path) || mountOf(disk, path) !== undefined || isInside(path, ELSEWHERE);
  const isFromVault = (note: string): boolean =>
    note !== CONFIG_FILE && (isInside(note, vault) || !(isHarnessFile(note.replace(/#.*/, "")) || mirror));
  const published = [...recordedNotes(records)].filter(isFromVault);
  const hasOutputs = published.length > 0;
  // Git keeps no empty folder, so the vault goes with its last note.
  const isEmptied = !statusAt(disk, vault) && published.every((note) => isInside(note, vault));
  const needsNoNotes = workspace.config.mirror ?? (!hasOutputs && ownManifest(disk.exists));
  if (isEmptied && (needsNoNotes || (hasOutputs && wasRemovedInGit(disk, vault)))) return [];
  return [
    finding(
      "missing-vault.folder",
      { vault, hasOutputs },
      { file: CONFIG_FILE, severity: hasOutputs ? "error" : "warning" },
    ),
  ];
}

/** The notes on record that git has not put on the disk. Those are not deleted ones. */
export interface Checkout {
  /** The mirrored ones among them, whose outputs stay as they are. */
  absent: Set<string>;
  /** The submodules and sparse paths that are not there. */
  folders: ReadonlySet<string>;
  diagnostics: Diagnostic[];
}

export function checkCheckout({ workspaceDisk: disk, records, workspace }: Session): Checkout {
  const fileOf = (note: string): string => note.replace(/#.*/, "");
  const gone = [...recordedNotes(records)].filter((note) => isSafePath(fileOf(note)) && !disk.exists(fileOf(note)));
  const folders = gone.length > 0 ? listNotCheckedOut(disk) : new Set<string>();
  const absent = gone.filter((note) => isAmong(folders, unlessFaulty(() => disk.resolve(fileOf(note))) ?? note));
  // An output of several notes could not be written without the share of one, which may be a guard.
  const joint = new Set([...records.files.values(), records.parts].flat().flatMap(({ notes }) => notes ?? []));
  const fatal = absent.find(
    (note) => joint.has(note) || note !== fileOf(note) || isInside(note, workspace.config.vault),
  );
  const fix = 'Run "git submodule update --init", or add its folder to your sparse checkout.';
  const diagnostics =
    fatal === undefined
      ? absent.map((file) => finding("not-checked-out", { fix }, { file }))
      : [finding("missing-vault.checkout", { fix }, { file: fileOf(fatal) })];
  return { absent: new Set(absent), folders, diagnostics };
}

/** The settings that mean something in a project alone. */
export function checkUserSettings({ workspace: { config, isUser }, workspaceDisk }: Session): Diagnostic[] {
  const inert = [
    { isSet: config.links, at: ["links"], advice: "ws writes copies in your home folder." },
    { isSet: config.status.hook, at: ["status", "hook"], advice: 'Run "ws status install" instead.' },
  ];
  return inert
    .filter(({ isSet }) => isUser && isSet)
    .map(({ at, advice }) =>
      finding(
        "unknown-key.personal",
        { key: at.join("."), advice },
        placeInConfig(readText(workspaceDisk, CONFIG_FILE) ?? "", at),
      ),
    );
}
