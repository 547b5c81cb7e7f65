import type { BodySyntax, DocumentSpec } from "@ws/harnesses";
import { finding, show, withoutCodeBlocks } from "@ws/repo";
import { placeInBody } from "../../note/locate.js";
import { report, withholdUnlessAllowed, type Draft } from "../../render/draft.js";

/** Claude Code's placeholders: a shell insert, one argument, all arguments, and its own variables. */
const PLACEHOLDER =
  /!(?<!\S!)`(?<shell>[^`]+)`|\$(?<!\\\$)(?:ARGUMENTS\[(?<indexed>\d)\]|(?<position>\d)(?![\w]|[.,]\d)|(?<all>ARGUMENTS)|(?<variable>\{CLAUDE_[A-Z_]+[^{}\n]{0,200}\}|CLAUDE_(?:SKILL_DIR|PROJECT_DIR|PLUGIN_\w+|SESSION_ID)\b))/gm;

type Groups = Partial<Record<"shell" | "indexed" | "position" | "all" | "variable", string>>;

export interface RenderedBody {
  text: string;
  usesArguments: boolean;
}

function spell(found: string, groups: Groups, syntax: BodySyntax): string | undefined {
  const position = groups.indexed ?? groups.position;
  if (groups.all) return syntax.arguments;
  if (groups.variable) return syntax.claudeVariables ? found : undefined;
  if (position !== undefined)
    return syntax.firstPosition === undefined ? undefined : `$${Number(position) + syntax.firstPosition}`;
  if (!syntax.shell || groups.shell === undefined) return undefined;
  const [open, close] = syntax.shell;
  // A closer inside the command would end it early.
  if (groups.shell.replace(/\{[^{}]*\}/g, "").includes(close)) return undefined;
  return open + groups.shell.replaceAll("$ARGUMENTS", () => syntax.arguments ?? "$ARGUMENTS") + close;
}

/** Translates the body's placeholders, and withholds the note where its other text would be expanded or run. */
export function renderBody(draft: Draft, spec: DocumentSpec): RenderedBody {
  const { note } = draft;
  const { syntax } = spec;
  let [text, literal, usesArguments] = [note.body, note.body, false];
  if (syntax && /\$[AC{\d]|!`/.test(text)) {
    let prose: string | undefined;
    const untranslated = new Map<string, number>();
    const pieces = { text: "", literal: "", end: 0 };
    for (const { 0: found, index, groups = {} } of note.body.matchAll(PLACEHOLDER)) {
      // `$1` in a code sample belongs to the sample.
      if (groups.position && (prose ??= withoutCodeBlocks(note.body))[index] !== "$") continue;
      const spelling = spell(found, groups, syntax);
      if (spelling === undefined) {
        if (!untranslated.has(found)) untranslated.set(found, index);
        continue;
      }
      usesArguments ||= groups.all !== undefined;
      const between = note.body.slice(pieces.end, index);
      pieces.text += between + spelling;
      // A shell insert stays in view of the hazards: a harness may run it more freely than Claude Code does.
      pieces.literal += between + (groups.shell ? found : " ".repeat(found.length));
      pieces.end = index + found.length;
    }
    [text, literal] = [pieces.text + note.body.slice(pieces.end), pieces.literal + note.body.slice(pieces.end)];
    const [first] = untranslated;
    if (first)
      report(draft, finding("dropped-field.placeholder", { placeholder: show(first[0]) }), placeInBody(note, first[1]));
  }
  for (const { pattern, effect, subject, advice } of spec.hazards ?? []) {
    const match = pattern.exec(literal);
    if (match)
      withholdUnlessAllowed(
        draft,
        `${subject ?? show(match[0])} would ${effect}`,
        placeInBody(note, match.index),
        advice,
      );
  }
  if (spec.maxBodyLength && text.length > spec.maxBodyLength) {
    report(draft, finding("instruction-budget.body", { maxBodyLength: spec.maxBodyLength }));
  }
  return { text, usesArguments };
}
