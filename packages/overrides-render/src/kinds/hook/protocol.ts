import { TARGETS } from "@ws/harnesses/targets";
import { own, type Fields } from "@ws/repo";
import type { Note } from "../../note/types.js";

/** A script that several harnesses run is written for Claude Code. One for a single harness is written for that. */
export function protocolOf({ fields, targets }: Note): string {
  return fields.protocol ?? (targets?.length === 1 ? "native" : "claude");
}

/** The keys that a note gives the harness whose protocol is the canonical one. */
function canonicalKeys({ fields, overrides }: Note): Fields {
  const { id = "" } = TARGETS.find(({ kinds }) => kinds.hook?.isCanonical) ?? {};
  return { ...own(fields.native, id), ...own(overrides, id) };
}

/** Claude Code's `if`. A script that is written for Claude Code counts on it, so it holds in every harness. */
export function conditionOf(note: Note): string | undefined {
  const condition = canonicalKeys(note).if;
  return typeof condition === "string" && protocolOf(note) === "claude" ? condition : undefined;
}

const PLACEHOLDER = /(\$\{CLAUDE_[A-Z_]+\})/;

/** The shell line for a program with `args`, which Claude Code starts without a shell but with its own placeholders. */
export function asShellLine(command: string, args: readonly unknown[]): string {
  const escaped = (piece: string): string => (PLACEHOLDER.test(piece) ? piece : piece.replace(/["$`\\]/g, "\\$&"));
  const quoted = (word: string): string =>
    /^[\w./:@,+-]+$/.test(word) ? word : `"${word.split(PLACEHOLDER).map(escaped).join("")}"`;
  return [command, ...args.map(String)].map(quoted).join(" ");
}
