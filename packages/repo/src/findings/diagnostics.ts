import { CONFIG_FILE } from "../state/names.js";
import type { Address, CodeSpec, NoArgs, Severity, Situation, Voice } from "./spec.js";
import { specOf, type ArgsOf, type FindingCode, type FindingId, type SeverityOf } from "./table.js";

/** What a message was made from. Testing `id` narrows `args`. */
export type Detail = { [Id in FindingId]: { id: Id; args: ArgsOf<Id> } }[FindingId] & Situation;

/** One finding about a user's files. `code` is stable; `message` is for people and may change. */
export interface Diagnostic {
  severity: Severity;
  code: FindingCode | (string & {});
  message: string;
  file?: string;
  /** Counted from 1. */
  line?: number;
  /** Counted from 1. */
  column?: number;
  target?: string;
  /** A unified diff, where the finding is about a file's content. */
  diff?: string;
  /** Each finding of ws's own has it. Like the message, it may change between releases. */
  detail?: Detail;
}

export type Place = Pick<Diagnostic, "file" | "line" | "column" | "target">;

export interface Failure {
  ok: false;
  diagnostics: Diagnostic[];
  /** True when nothing is wrong with the note, but this target must not get it. */
  withheld?: boolean;
}

export type Result<T> = ({ ok: true; diagnostics: Diagnostic[] } & T) | Failure;

export const IN_PROJECT: Address = { ws: (command) => `ws ${command}`, path: (text) => text };

const MIRROR_ADVICE = {
  amend: ` Keys for a mirrored file go under "amend" in ${CONFIG_FILE}.`,
  "leave-out": ` Or leave the file out, with "!" before its path under "mirror" in ${CONFIG_FILE}.`,
};

function partsOf(id: FindingId): { code: string; name: string; spec: CodeSpec } {
  const [code = id, name = ""] = id.split(".");
  return { code, name, spec: specOf(code) as CodeSpec };
}

/** The one place where a message is made. */
function messageOf({ id, args, ...situation }: Detail, address: Address): string {
  const { name, spec } = partsOf(id);
  const words = typeof spec.words === "object" ? spec.words[name] : spec.words;
  const shown = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(shown);
    return typeof value === "string" ? address.path(value) : value;
  };
  const voice: Voice = { ...situation, ...address };
  const shownArgs = Object.fromEntries(Object.entries(args).map(([key, value]) => [key, shown(value)]));
  const text = typeof words === "function" ? words(shownArgs as never, voice) : words;
  const { inSource, mirrorAdvice } = situation;
  const origin =
    inSource && `${inSource.file}${inSource.line ? `:${inSource.line}:${inSource.column}` : ""} in the source: `;
  return `${origin ?? ""}${text}${mirrorAdvice ? MIRROR_ADVICE[mirrorAdvice] : ""}`;
}

/** The same finding, at `place` alone. */
export function placed({ file, line, column, target, ...found }: Diagnostic, place: Place): Diagnostic {
  const known = Object.entries(place).filter(([, value]) => value !== undefined);
  return { ...found, ...Object.fromEntries(known) };
}

type Rest<Id extends FindingId> = [args: ArgsOf<Id>, place?: Place & { severity?: SeverityOf<Id> }];

/** A finding from the table. The compiler holds `args` and `severity` to what the table says of `id`. */
export function finding<Id extends FindingId>(
  id: Id,
  ...rest: ArgsOf<Id> extends NoArgs ? Partial<Rest<Id>> : Rest<Id>
): Diagnostic {
  const [args = {}, { severity, ...place } = {}] = rest as [object?, (Place & { severity?: Severity })?];
  const { code, spec } = partsOf(id);
  const detail = { id, args } as Detail;
  return placed(
    { severity: severity ?? spec.severities[0], code, message: messageOf(detail, IN_PROJECT), detail },
    place,
  );
}

/** The same finding, worded anew for another situation or another reader. */
export function restate(found: Diagnostic, situation: Situation, address = IN_PROJECT): Diagnostic {
  if (!found.detail) return found;
  const detail = { ...found.detail, ...situation };
  return { ...found, message: messageOf(detail, address), detail };
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

export function refusal(found: Diagnostic): Failure {
  return { ok: false, diagnostics: [found] };
}

export function positionAt(text: string, offset: number): { line: number; column: number } {
  let line = 1;
  let lineStart = 0;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) {
    line++;
    lineStart = at + 1;
  }
  return { line, column: offset - lineStart + 1 };
}
