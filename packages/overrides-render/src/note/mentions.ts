// Where a body plainly names another note.
import { once, withoutCodeBlocks } from "@ws/repo";

/** By how a name is used, and then by the name: what it is to be called. */
export type NameTable = Record<"typed" | "skill" | "agent", Map<string, string>>;

export const NOTE_NAME = String.raw`[\w-]+(?::[\w-]+)*`;
const START = String.raw`(?<=^|[\s["'*]|(?<!\])\(|(?<![\w\x60])\x60)`;
const TYPED = new RegExp(
  String.raw`${START}(?<!\b(?:GET|POST|PUT|PATCH|DELETE) )([/$])(${NOTE_NAME})(?![\w/:-]|\.\w)`,
  "gm",
);
const MARKS = String.raw`(?:[\x60"']|\*\*)`;
const BEFORE_NOUN = new RegExp(
  String.raw`(?<=(?:^|[\s(])${MARKS}|\b[Tt]he )(${NOTE_NAME})(?=${MARKS}? (skill|agent|sub-?agent)\b)`,
  "gm",
);
const AFTER_NOUN = new RegExp(
  String.raw`(?<=\b([Ss]kill|[Aa]gent|[Ss]ub-?agent):? ${MARKS})(${NOTE_NAME})(?=${MARKS})`,
  "g",
);
const IN_CALL = new RegExp(
  String.raw`(?<=\b(subagent_type|agent_type)["']? ?[:=] ?["'\x60]?|\b(Skill)\(["']?|@(agent)-)(${NOTE_NAME})`,
  "g",
);
export const tableFor = (table: NameTable, noun: string): Map<string, string> =>
  table[/skill/i.test(noun) ? "skill" : "agent"];

export function respellNotes(table: NameTable, self: string, body: string, hasDollarNames: boolean): string {
  const prose = once(() => withoutCodeBlocks(body));
  const other = (noun: string, name: string): string =>
    name === self ? name : (tableFor(table, noun).get(name) ?? name);
  return body
    .replace(TYPED, (found, sign: string, name: string, offset: number) => {
      const spelt = sign === "/" || hasDollarNames ? table.typed.get(name) : undefined;
      return spelt !== undefined && prose()[offset] === sign ? sign + spelt : found;
    })
    .replace(BEFORE_NOUN, (_found, name: string, noun: string) => other(noun, name))
    .replace(AFTER_NOUN, (_found, noun: string, name: string) => other(noun, name))
    .replace(IN_CALL, (_found, key?: string, call?: string, mention?: string, name: string = "") =>
      other(key ?? call ?? mention ?? "", name),
    );
}
