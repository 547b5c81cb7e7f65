import { basename, join, resolve } from "node:path";
import { foldCase, peekText, statOrNothing, walkFolders } from "@ws/repo";
import { ok, warn, type Check } from "../result.js";
import { STATE_FOLDER } from "../state.js";

const CONFIG = `${STATE_FOLDER}/config`;
const VAULT_VARIABLE = "OS_VAULT_PATH";
/** Tags sit at the top of a note. */
const NOTE_HEAD_BYTES = 16 * 1024;
const READS_BETWEEN_PAUSES = 100;

export const vaultHubCheck: Check = {
  id: "vault-hub-note-present",
  async check({ projectRoot, env, home }) {
    if (!projectRoot) return ok("Not in a git project.");
    const config = readConfig(join(projectRoot, CONFIG));
    const setting = config.get("vault_path") || env[VAULT_VARIABLE];
    if (!setting) return ok("No knowledge vault is set up.");

    const vault = resolve(
      projectRoot,
      setting.replace(/^~(?=$|[/\\])/, () => home),
    );
    if (!statOrNothing(vault)?.isDirectory()) {
      const source = config.get("vault_path") ? `vault_path in ${CONFIG}` : VAULT_VARIABLE;
      return warn(`The knowledge vault ${vault} is not a folder.`, `Correct or remove ${source}.`);
    }

    const slug = config.get("hub")?.replace(/\.md$/i, "");
    if (slug) {
      if (await hasNoteNamed(vault, slug)) return ok();
      return warn(`The hub note ${slug}.md is not in ${vault}.`, `Create it, or correct hub in ${CONFIG}.`);
    }

    const project = tagForm(basename(projectRoot));
    if (await hasTaggedHub(vault, project)) return ok();
    return warn(
      `The knowledge vault ${vault} has no hub note for this project.`,
      `Tag a note with type/hub and project/${project}, or name one with "hub = NAME" in ${CONFIG}.`,
    );
  },
};

function readConfig(path: string): Map<string, string> {
  const config = new Map<string, string>();
  for (const line of peekText(path, 64 * 1024)?.split(/\r\n?|\n/) ?? []) {
    const equals = line.indexOf("=");
    if (equals < 0) continue;
    const value = line.slice(equals + 1).trim();
    config.set(line.slice(0, equals).trim().toLowerCase(), value.replace(/^(["'])(.*)\1$/, "$2"));
  }
  return config;
}

async function hasNoteNamed(vault: string, slug: string): Promise<boolean> {
  if (statOrNothing(join(vault, `${slug}.md`))?.isFile()) return true;
  const ending = foldCase(join("/", `${slug}.md`));
  return (await listNotes(vault)).some((path) => foldCase(path).endsWith(ending));
}

async function hasTaggedHub(vault: string, project: string): Promise<boolean> {
  const notes = await listNotes(vault);
  // A hub is nearly always named after its project, so a large vault rarely has to be read.
  const likely = notes.filter((path) =>
    [project, "hub"].some((word) => tagForm(path.slice(vault.length)).includes(word)),
  );
  let reads = 0;
  for (const path of new Set([...likely, ...notes])) {
    const tags = tagsIn(peekText(path, NOTE_HEAD_BYTES) ?? "");
    if (tags.includes("type/hub") && tags.includes(`project/${project}`)) return true;
    if (++reads % READS_BETWEEN_PAUSES === 0) await letDeadlineFire();
  }
  return false;
}

/** Skips hidden folders, which hold the trash and the editor's own files, and does not follow links to folders. */
async function listNotes(vault: string): Promise<string[]> {
  const notes: string[] = [];
  const isShown = (name: string): boolean => !name.startsWith(".") && name !== "node_modules";
  let listed = 0;
  for (const { folder, entries } of walkFolders(vault, ".", (_path, name) => isShown(name))) {
    for (const entry of entries) {
      if (!entry.isDirectory() && isShown(entry.name) && /\.md$/i.test(entry.name))
        notes.push(join(vault, folder, entry.name));
    }
    if (++listed % READS_BETWEEN_PAUSES === 0) await letDeadlineFire();
  }
  return notes;
}

/** The frontmatter's `tags`, as a list of either style or a string, and `#tags` in the text. */
function tagsIn(text: string): string[] {
  if (!/type\/hub/i.test(text)) return [];
  const [whole = "", frontmatter = ""] = /^\s*---[ \t]*\r?\n([^]*?)\n---/.exec(text) ?? [];
  const listed = /^tags?[ \t]*:(.*(?:\r?\n(?:[ \t\]#-].*)?)*)/im.exec(frontmatter)?.[1] ?? "";
  const inline = text.slice(whole.length).match(/(?<=^|\s)#[\p{L}\p{M}\p{N}_/-]+/gu) ?? [];
  return [...listed.replace(/(^|\s)#\s.*/g, "").split(/[\s,"'[\]]+/), ...inline].map((tag) =>
    tagForm(tag.replace(/^#/, "")),
  );
}

/** A tag cannot hold a space or a dot, as a folder's name can. */
function tagForm(name: string): string {
  return foldCase(name).replace(/[\s.]+/g, "-");
}

function letDeadlineFire(): Promise<void> {
  return new Promise((resume) => setImmediate(resume));
}
