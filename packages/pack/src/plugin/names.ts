// In a plugin, a harness may know notes and servers by other names than in a project.
import type { Kind } from "@ws/harnesses";
import type { Note } from "@ws/overrides-render";
import { NOTE_NAME, respellNotes, tableFor, type NameTable } from "@ws/overrides-render/internal";
import { mapTexts, unique, type Fields } from "@ws/repo";
import type { Build } from "./outputs.js";

export interface Names {
  /** A note's keys, before it is rendered. */
  inNote: (note: Note) => Note;
  /** Its rendered body. */
  inBody: (note: Note, body: string) => string;
}

const MCP_TOOL = /\bmcp__([\w.-]+?)(?:__([\w-]+|\*)|(?=__|[^\w.-]|\.(?!\w)|$))/g;

/** By the name that a note has in Claude Code: what this harness calls it in the plugin. Commands count as skills. */
function listNames({ notes, target, packing, info }: Build): NameTable {
  const { command } = target.kinds;
  const spell = ({ kind, id, name }: Note): string => {
    const keepsFolders = kind === "command" && typeof command === "object" && command.path.includes("{path}");
    const own = keepsFolders ? id.replaceAll("/", command.folderMark ?? "/") : name;
    return packing.prefixes?.includes(kind) ? `${info.name}:${own}` : own;
  };
  const of = (...kinds: Kind[]): Map<string, string> =>
    new Map(
      notes
        .filter(({ note }) => kinds.includes(note.kind) && target.kinds[note.kind])
        .map(({ note }) => [note.kind === "command" ? note.id.replaceAll("/", ":") : note.name, spell(note)]),
    );
  const skill = of("command", "skill");
  const typed = packing.prefixesTypedNames
    ? new Map([...skill].map(([name, own]) => [name, `${info.name}:${own}`]))
    : skill;
  return { typed, skill, agent: of("agent") };
}

export function openNames(build: Build): Names {
  const { info, packing, notes, target } = build;
  const table = listNames(build);
  const servers = new Set(notes.flatMap(({ note }) => (note.kind === "mcp" ? note.name : [])));
  const serverName = (server: string): string => packing.serverName?.(info.name, server) ?? server;
  const lookUp = (noun: string, list: string): string =>
    list.replace(new RegExp(NOTE_NAME, "g"), (name) => tableFor(table, noun).get(name) ?? name);

  /** Tools, permission rules and matchers, in Claude Code's terms. Rendering translates them for the others. */
  function inTools(text: string): string {
    if (!packing.serverName) return text;
    return text
      .replace(MCP_TOOL, (found, server: string) =>
        servers.has(server) ? found.replace(`mcp__${server}`, () => `mcp__${serverName(server)}`) : found,
      )
      .replace(/\bmcp__(?=[([])/g, () => `mcp__(?:${serverName("")})?`)
      .replace(/(?<=\b(Agent|Task|Skill)\()[^)]+/g, (list, noun: string) => lookUp(noun, list));
  }

  /** A project may have a server of the same name, so a refusal covers both. */
  const inDenials = (list: unknown): unknown =>
    Array.isArray(list)
      ? unique(list.flatMap((item) => [String(item), inTools(String(item))]))
      : unique([String(list), inTools(String(list))]).join(", ");

  function inKeys<T extends Fields>(keys: T, isAboutAgents: boolean): T {
    const respell = ([key, value]: [string, unknown]): [string, unknown] => {
      if (/^(?:deny|ask|deny-tools|disallowed-?tools)$/i.test(key) && value) return [key, inDenials(value)];
      if (key === "agent" || key === "skills") return [key, mapTexts(value, (text) => lookUp(key, text))];
      if (key === "matcher" && isAboutAgents) return [key, mapTexts(value, (text) => lookUp("agent", text))];
      if (key === "hooks") return [key, mapTexts(value, (text, inner) => (inner === "matcher" ? inTools(text) : text))];
      return [key, /^(?:tools|allowed-tools|matcher|if)$/.test(key) ? mapTexts(value, inTools) : value];
    };
    return Object.fromEntries(Object.entries(keys).map(respell)) as T;
  }

  function inNote(note: Note): Note {
    const isAboutAgents = note.fields.event?.startsWith("Subagent") === true;
    const inOwnBlock = (blocks: Record<string, Fields>): Record<string, Fields> =>
      Object.fromEntries(
        Object.entries(blocks).map(([id, keys]) => [id, id === target.id ? inKeys(keys, isAboutAgents) : keys]),
      );
    const { native } = note.fields;
    return {
      ...note,
      fields: { ...inKeys({ ...note.fields }, isAboutAgents), ...(native && { native: inOwnBlock(native) }) },
      overrides: inOwnBlock(note.overrides),
    };
  }

  function inBody(note: Note, body: string): string {
    const { toolName } = packing;
    const spellTool = (found: string, server: string, tool?: string): string => {
      if (!servers.has(server) || toolName === undefined) return found;
      if (tool === undefined) return inTools(found);
      return toolName.replace("{server}", () => serverName(server)).replace("{tool}", () => tool);
    };
    const hasDollarNames = target.kinds.command === "skill" && packing.prefixes?.includes("skill") === true;
    return respellNotes(table, note.name, body, hasDollarNames).replace(MCP_TOOL, spellTool);
  }

  return { inNote, inBody };
}
