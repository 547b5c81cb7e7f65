import { join } from "node:path";
import { OptionsFile, StateFile, configDir, stateDir, withFileLock, type OptionsData } from "@ws/appdata";
import { RenderError, finding, withoutCredentials } from "@ws/repo";
import { resolveSource, shareable } from "./source.js";
import type { TemplateSource } from "./types.js";

const SEGMENT = "template";
const MAX_RECENT = 20;

/** Whose templates these are. Each option defaults to this process's own. */
export interface SavedTemplatesOptions {
  env?: NodeJS.ProcessEnv;
  home?: string;
  /** What a relative source is resolved against. */
  cwd?: string;
}

/** A template that was saved, or only used. One that was only used has its source as its name. */
export interface SavedTemplate extends TemplateSource {
  name: string;
  pinned: boolean;
}

/** The user's templates, in `options.json`, and recent workspaces, in `state.json`. Credentials are never stored. */
export class SavedTemplates {
  readonly #options: OptionsFile;
  readonly #state: StateFile;
  readonly #cwd: string | undefined;

  constructor({ cwd, ...user }: SavedTemplatesOptions = {}) {
    this.#options = new OptionsFile(join(configDir("ws", user), "options.json"));
    this.#state = new StateFile(join(stateDir("ws", user), "state.json"));
    this.#cwd = cwd;
  }

  /** Pinned templates first, then the others, oldest first. */
  list(): SavedTemplate[] {
    const segment = (this.#options.load({}) as Partial<OptionsData>)[SEGMENT];
    const pinned = strings(segment?.pinned);
    return [...new Set([...pinned, ...strings(segment?.values)])].map((name) => {
      const { source, ref } = segment?.metadata?.[name] ?? {};
      return {
        name,
        source: typeof source === "string" ? source : name,
        ...(typeof ref === "string" && { ref }),
        pinned: pinned.includes(name),
      };
    });
  }

  /** The template that a name stands for, else `source` as given. `./name` is always the folder. */
  resolve({ source, ref }: TemplateSource): TemplateSource {
    const saved = this.list().find(({ name }) => name === source && isName(name));
    return resolveSource({ source: saved?.source ?? source, ref: ref ?? saved?.ref }, this.#cwd);
  }

  /** Saves a source under a new name. Nothing is fetched. */
  add(name: string, template: TemplateSource): SavedTemplate {
    const from = this.#storable(template);
    return this.#locked(() => {
      const same = this.list().some((old) => old.name === name && old.source === from.source && old.ref === from.ref);
      if (!same) this.#requireFree(name);
      this.#options.recordDiscovered(SEGMENT, [name], { [name]: { ...from } }, {});
      return this.#require(name);
    });
  }

  /** Lists a template first. */
  pin(name: string): void {
    this.#locked(() => this.#options.addPinned(SEGMENT, this.#require(name).name, {}));
  }

  /** Also gives a name to a source that was only used. */
  rename(oldName: string, newName: string): void {
    this.#locked(() => {
      const { source } = this.#require(oldName);
      if (oldName === newName) return;
      this.#requireFree(newName);
      this.#options.recordDiscovered(SEGMENT, [], { [oldName]: { source } }, {});
      this.#options.renameValue(SEGMENT, oldName, newName, {});
    });
  }

  /** Forgets a template. Workspaces that came from it keep their own record. */
  remove(name: string): void {
    this.#locked(() => this.#options.removeValue(SEGMENT, this.#require(name).name, {}));
  }

  /** Puts a workspace first among the recent ones, and records its template as discovered. */
  recordUse(workspace: string, template?: TemplateSource): void {
    withFileLock(this.#state.path, () => {
      const others = this.recentWorkspaces().filter((path) => path !== workspace);
      this.#state.setValue("recent_workspaces", [workspace, ...others].slice(0, MAX_RECENT));
    });
    const from = template && this.#storable(template);
    if (!from || this.list().some(({ source }) => source === from.source)) return;
    this.#options.recordDiscovered(SEGMENT, [from.source], { [from.source]: { source: from.source } }, {});
  }

  /** Newest first. */
  recentWorkspaces(): string[] {
    return strings(this.#state.getValue("recent_workspaces"));
  }

  #storable(template: TemplateSource): TemplateSource {
    return shareable(resolveSource(template, this.#cwd));
  }

  #locked<T>(work: () => T): T {
    return withFileLock(this.#options.path, work);
  }

  #require(name: string): SavedTemplate {
    const all = this.list();
    const found = all.find((saved) => saved.name === name);
    if (found) return found;
    const shown = JSON.stringify(withoutCredentials(name));
    throw new RenderError(finding("template-not-found.name", { shown, all: all.map((saved) => saved.name) }));
  }

  #requireFree(name: string): void {
    if (!isName(name)) {
      const shown = JSON.stringify(withoutCredentials(name));
      throw new RenderError(finding("template-name-invalid", { shown }));
    }
    if (this.list().some((saved) => saved.name === name)) {
      throw new RenderError(finding("template-name-taken", { name }));
    }
  }
}

/** A name can never be taken for a URL or a path with a folder in it. */
function isName(name: string): boolean {
  return /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u.test(name);
}

function strings(list: unknown): string[] {
  return Array.isArray(list) ? list.filter((item) => typeof item === "string") : [];
}
