// A repository that is a plugin already needs no copies: each harness gets a manifest that points to what is there.
import { HARNESSES, ownManifest, type PluginFacts, type Target } from "@ws/harnesses";
import { openEditor, readSettingsFile } from "@ws/outputs";
import {
  attempt,
  decodeLeniently,
  encodeLike,
  finding,
  findInGit,
  formatJson,
  hasErrors,
  isMap,
  openDisk,
  parseObject,
  pick,
  readText,
  rewriteFile,
  sameData,
  startBackup,
  withLockOf,
  type Diagnostic,
  type Disk,
  type Fields,
} from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import { factsOf } from "./destination.js";
import { openNotes } from "./notes/open.js";
import { findSameVersion } from "./version.js";

export interface ManifestUpdate {
  ok: boolean;
  diagnostics: Diagnostic[];
  /** The manifest that the others follow. */
  manifest: string;
  changes: { path: string; action: "create" | "update" }[];
  /** The folder that holds the files as they were. */
  backup?: string;
}

const IDENTITY = ["name", "version"];
const INFO = [...IDENTITY, "description", "author", "homepage", "repository", "license", "keywords"];

const PLACES = ["skills", "agents", "commands", "hooks", "bin", ".mcp.json"];

interface Origin {
  disk: Disk;
  path: string;
  keys: Fields;
}

/** A committed text that the first manifest has never had was written for this harness. */
function isOwnWording({ disk, path: first }: Origin, path: string, key: string, value: unknown): boolean {
  const says = (bytes: Buffer): boolean => sameData(parseObject(decodeLeniently(bytes))?.[key], value);
  return !IDENTITY.includes(key) && findInGit(disk, path, says) !== undefined && !findInGit(disk, first, says);
}

function withKeys(origin: Origin, path: string, text: string, wanted: Fields): string {
  const editor = openEditor(path, text, {});
  for (const [key, value] of Object.entries(wanted)) {
    const [old] = editor.find("key", [key]);
    if (!old && IDENTITY.includes(key)) editor.add({ type: "key", at: [key], value });
    else if (old && !sameData(old.value, value) && !isOwnWording(origin, path, key, old.value))
      editor.replace(old, { ...old, value });
  }
  return editor.text();
}

/** The manifests of one harness as they should be. It gets none where it reads the first one itself. */
function manifestsFor(origin: Origin, facts: PluginFacts): [path: string, text: string][] {
  const { disk, keys } = origin;
  const info = pick(keys, (key) => INFO.includes(key));
  const present = facts.manifests.filter((path) => path !== origin.path && disk.exists(path));
  if (present.length > 0)
    return present.map((path) => [path, withKeys(origin, path, readText(disk, path) ?? "", info)]);
  const [path] = facts.manifests;
  const readsFirst =
    facts.manifests.includes(origin.path) || (facts.otherManifests?.includes(origin.path) && !facts.lacks);
  if (path === undefined || readsFirst) return [];
  // A manifest at the top is an extension's, which has few keys and fixed folders.
  if (!path.includes("/"))
    return [[path, formatJson({ name: info.name, version: info.version ?? "0.0.0", description: info.description })]];
  const places = pick(keys, (key, value) => facts.takesAsIs?.includes(key) === true && !isMap(value));
  return [[path, formatJson({ ...info, ...(disk.hasFolder("skills") && { skills: "./skills/" }), ...places })]];
}

function findUnusable({ disk, path, keys }: Origin, target: Target, facts: PluginFacts): Diagnostic[] {
  const first = HARNESSES.find(({ plugin }) => plugin?.manifests.includes(path))?.plugin;
  const own = facts.manifests.map((name) => parseObject(readText(disk, name) ?? "")).find(Boolean) ?? {};
  const parts = Object.entries(first === facts ? {} : (first?.parts ?? {})).flatMap(([key, { at }]) =>
    (key in keys || at.some((place) => disk.exists(place))) && !facts.takesAsIs?.includes(key) && !(key in own)
      ? key
      : [],
  );
  return parts.length > 0
    ? [
        finding(
          "not-packed.in-place",
          { harness: target.label, parts: parts.join(" and ") },
          { file: path, target: target.id },
        ),
      ]
    : [];
}

function update(workspace: Workspace, disk: Disk, manifest: string, check: boolean): ManifestUpdate {
  const opened = openNotes(workspace);
  if (!opened.ok) return { ok: false, diagnostics: opened.diagnostics, manifest, changes: [] };
  const found = [...opened.diagnostics];
  const keys = attempt(found, manifest, () => readSettingsFile(disk, manifest)) ?? {};
  const origin = { disk, path: manifest, keys };
  if (!hasErrors(found) && typeof keys.name !== "string")
    found.push(finding("missing-field.name", {}, { file: manifest }));
  const wanted = (hasErrors(found) ? [] : opened.targets).flatMap((target) => {
    const facts = factsOf(target);
    if (facts?.takesAsIs) found.push(...findUnusable(origin, target, facts));
    return (facts && attempt(found, facts.manifests.find(disk.exists), () => manifestsFor(origin, facts))) ?? [];
  });
  const due = wanted.filter(([path, text]) => readText(disk, path) !== text);
  const changes = due.map(([path]) => ({ path, action: disk.exists(path) ? "update" : "create" }) as const);
  if (check) {
    found.push(
      ...changes.map(({ path, action }) =>
        finding(action === "create" ? "missing-output.plugin" : "stale-output.plugin", {}, { file: path }),
      ),
    );
    found.push(...findSameVersion(disk.root, manifest, keys.version, PLACES));
  }
  const { diagnostics } = opened.review(found);
  if (check || hasErrors(diagnostics)) return { ok: !hasErrors(diagnostics), diagnostics, manifest, changes };
  const backup = startBackup(disk);
  for (const [path, text] of due) {
    const before = disk.read(path)?.bytes;
    if (before && !findInGit(disk, path, (bytes) => bytes.equals(before))) backup.save(path, before);
    rewriteFile(disk, path, encodeLike(text, before));
  }
  return { ok: true, diagnostics, manifest, changes, backup: backup.folder };
}

/**
 * In a repository that is a plugin, with no `plugin` in `ws.yaml`: brings the other harnesses' manifests in line with its
 * first one. Undefined in any other workspace. With `check`, it writes nothing, and what is behind is an error.
 */
export function updateManifests(
  workspace: Workspace,
  { check = false }: { check?: boolean } = {},
): ManifestUpdate | undefined {
  const disk = openDisk(workspace.root);
  const manifest = workspace.config.plugin ? undefined : ownManifest(disk.exists);
  if (manifest === undefined) return undefined;
  const work = (): ManifestUpdate => update(workspace, disk, manifest, check);
  return check || !workspace.configured ? work() : withLockOf(workspace, work);
}
