import type { Kind, NoteFields, Target } from "@ws/harnesses";
import type { Note } from "@ws/overrides-render";
import { foldCase, type Fields } from "@ws/repo";
import type { Item, Scan } from "../items/item.js";
import { agentFields, readAgents } from "./agent.js";
import { commandFields, readCommands } from "./command.js";
import { hookFields, identifyHook, readHooks } from "./hook/read.js";
import { readServers, serverFields } from "./mcp.js";
import { identifyRules, readPermissions } from "./permission.js";
import { readInstructions } from "./rule/read-instructions.js";
import { readRuleFiles, ruleFields } from "./rule/read.js";
import { readSkills, skillFields } from "./skill.js";

interface KindReader {
  /** What one harness has of this kind on disk. */
  read: (scan: Scan, target: Target) => Item[];
  /** What lies in files that belong to no one harness. */
  readShared?: (scan: Scan, targets: readonly Target[]) => Item[];
  /** What the keys of one of its outputs say in canonical terms. It undoes rendering, for hand edits. */
  fieldsIn: (target: Target, keys: Fields) => NoteFields;
  /** Equal for versions that are the same thing in different harnesses. Default: the file's name. */
  identify?: (item: Pick<Note, "id" | "fields">, keys: Fields) => string;
}

export const READERS: Readonly<Record<Kind, KindReader>> = {
  skill: { read: readSkills, fieldsIn: skillFields },
  agent: { read: readAgents, fieldsIn: agentFields },
  command: { read: readCommands, fieldsIn: commandFields },
  hook: { read: readHooks, fieldsIn: hookFields, identify: identifyHook },
  mcp: { read: readServers, fieldsIn: serverFields, identify: ({ id, fields }) => foldCase(fields.name ?? id) },
  rule: { read: readRuleFiles, readShared: readInstructions, fieldsIn: ruleFields },
  permission: { read: readPermissions, fieldsIn: () => ({}), identify: identifyRules },
};
