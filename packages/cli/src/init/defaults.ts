import { existsSync, lstatSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { TARGETS, canonicalTargets } from "@ws/overrides-render";
import { detectTargets } from "@ws/overrides-render/import";
import { writeFileSafely } from "@ws/appdata";
import { loadWorkspace } from "@ws/overrides-render/workspace";
import { SENTINEL_PATH, SentinelError } from "@ws/sentinel";
import { ignoreInGit, type TemplateChange } from "@ws/sentinel/template";
import type { Diagnostic } from "../command.js";
import { CLAUDE_SETTINGS, configFile, localStub, starterNotes } from "./starter-files.js";

const STUB = "CLAUDE.local.md";
const NESTED_SEARCH_DEPTH = 4;
const VERIFIED_TARGETS = TARGETS.filter(({ verified }) => verified).map(({ id }) => id);

export interface DefaultsPlan {
  targets: string[];
  /** Harnesses that have files here which no publish wrote. */
  importable: string[];
  /** In the order of writing. `ws.yaml` is first, so that a resumed init keeps its targets. */
  files: Map<string, string>;
  diagnostics: Diagnostic[];
}

/** What a workspace without a template starts with. */
export function planDefaults(root: string, force: boolean): DefaultsPlan {
  const has = (path: string): boolean => existsSync(join(root, path));
  const workspace = has("ws.yaml") ? loadWorkspace(root) : undefined;
  const published = has(".ws/published.json");
  const found = existsSync(root) && !published ? detectTargets(root) : [];
  const targets = workspace?.config.targets ?? (found.length > 0 ? found : VERIFIED_TARGETS);
  const diagnostics = [...(workspace?.diagnostics ?? [])];
  const files = new Map([["ws.yaml", configFile(targets)]]);
  const forClaude = canonicalTargets(targets).includes("claude");

  // A teammate's fresh clone has no sentinel, and must not get back the defaults that the team deleted.
  if (force || !published) {
    const vault = workspace?.config.vault ?? "vault";
    for (const [path, text] of Object.entries(starterNotes(vault))) files.set(`${vault}/${path}`, text);
    if (forClaude) files.set(".claude/settings.json", CLAUDE_SETTINGS);
  }
  if (forClaude) {
    const lone = !has("CLAUDE.md") && !has(".claude/CLAUDE.md");
    const nested = lone && !has(STUB) && existsSync(root) ? findNestedInstructions(root, "") : undefined;
    const imports = lone ? ["AGENTS.md", ...[".claude/AGENTS.md"].filter(has)] : [];
    if (nested) {
      const message = `${STUB} was not created: it would stop Claude Code from reading this file.`;
      diagnostics.push({ severity: "info", code: "stub-skipped", message, file: nested });
    } else files.set(STUB, localStub(imports));
  }
  for (const path of [...files.keys(), SENTINEL_PATH, ".ws/.gitignore"]) requireRealFolder(root, dirname(path));
  return { targets, importable: workspace ? [] : found, files, diagnostics };
}

/** Writes the planned files that do not exist. */
export function applyDefaults(
  root: string,
  plan: DefaultsPlan,
): { changes: TemplateChange[]; diagnostics: Diagnostic[] } {
  // First, so that a personal file is never there to be committed.
  const missed = ignoreInGit(root, ".gitignore", [SENTINEL_PATH, ...(plan.files.has(STUB) ? [STUB] : [])]);
  const changes = [...plan.files].flatMap(([path, text]): TemplateChange[] => {
    if (lstatSync(join(root, path), { throwIfNoEntry: false })) return [];
    writeFileSafely(join(root, path), text);
    return [{ path, action: "added" }];
  });
  if (missed.length === 0) return { changes, diagnostics: [] };
  const message = `Git reads only a regular UTF-8 file here. Make it one, and add: ${missed.join(", ")}.`;
  return { changes, diagnostics: [{ severity: "warning", code: "gitignore-unusable", message, file: ".gitignore" }] };
}

/** An import cannot stand in for an `AGENTS.md` in a subfolder, which is loaded only when work goes there. */
function findNestedInstructions(root: string, folder: string): string | undefined {
  if (folder && existsSync(join(root, folder, "AGENTS.md"))) return `${folder}AGENTS.md`;
  if (folder.split("/").length > NESTED_SEARCH_DEPTH) return undefined;
  try {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      if (!entry.isDirectory() || /^(\.|node_modules$)/.test(entry.name)) continue;
      const found = findNestedInstructions(root, `${folder}${entry.name}/`);
      if (found) return found;
    }
  } catch {
    // Claude Code cannot read that folder either.
  }
  return undefined;
}

/** Refuses a folder that is, or lies below, a file or a link to somewhere else. */
function requireRealFolder(root: string, folder: string): void {
  if (folder === ".") return;
  requireRealFolder(root, dirname(folder));
  const place = join(root, folder);
  if (!lstatSync(place, { throwIfNoEntry: false })) return;
  const real = existsSync(place) ? realpathSync(place) : undefined;
  if (real && `${real}${sep}`.startsWith(join(realpathSync(root), sep)) && lstatSync(real).isDirectory()) return;
  const message = `${folder} must be a folder inside the workspace, not a file or a link to elsewhere. Move it away.`;
  throw new SentinelError("unsafe-path", message);
}
