import type { DocumentSpec, Target } from "@ws/harnesses";
import { flatName, placeInBody, report, type Draft } from "@ws/overrides-render/internal";
import { findMentions, pathFrom, type Mention } from "@ws/readers";
import { finding, once, show, splice, withoutCodeBlocks } from "@ws/repo";
import type { RenderedNote } from "../route/routing.js";
import type { Referents } from "./links.js";

// What a prompt names in Claude Code's terms: a file to attach, and other commands.

/** By the name that a person types in Claude Code: each command in a subfolder. Other names are the same everywhere. */
export type CommandNames = ReadonlyMap<string, RenderedNote>;

export function listCommandNames(notes: readonly RenderedNote[]): CommandNames {
  const nested = notes.filter(({ note }) => note.kind === "command" && note.id.includes("/"));
  return new Map(nested.map((command) => [command.note.id.replaceAll("/", ":"), command]));
}

function nameIn({ note, renderings, served }: RenderedNote, target: Target): string | undefined {
  const { spec, fields } = [...renderings, ...served].find((one) => one.target === target)?.document ?? {};
  if (!spec) return undefined;
  if (spec.path.includes("{path}")) return note.id.replaceAll("/", spec.folderMark ?? "/");
  return spec === target.kinds.skill && typeof fields?.name === "string" ? fields.name : flatName(note.id);
}

export function respellCommands(names: CommandNames, target: Target, body: string): string {
  if (names.size === 0) return body;
  const prose = once(() => withoutCodeBlocks(body));
  return body.replace(/(?<![\w./:-])\/([\w-]+(?::[\w-]+)+)/g, (found, name: string, offset: number) => {
    const command = names.get(name);
    const spelt = command && prose()[offset] === "/" ? nameIn(command, target) : undefined;
    return spelt === undefined ? found : `/${spelt}`;
  });
}

/** Translates each `@path` that names a file of the project, or says that the harness only shows the path. */
export function translateAttachments(
  { tree }: Referents,
  draft: Draft,
  { syntax }: DocumentSpec,
  body: string,
): string {
  const isFile = (mention: Mention): boolean =>
    mention.type === "import" && tree().kindOf(pathFrom(".", mention)) === "file";
  const attached = syntax ? findMentions(body).filter(isFile) : [];
  if (syntax?.attachment) {
    const [open, close] = syntax.attachment;
    return attached.reduceRight(
      (text, { offset, written }) => splice(text, offset - 1, offset + written.length, open + written + close),
      body,
    );
  }
  if (attached[0]) reportUnexpanded(draft, attached[0]);
  return body;
}

export function reportUnexpanded(draft: Draft, { written }: Mention): void {
  report(
    draft,
    finding("dropped-field.file-mention", { mention: show(`@${written}`) }),
    placeInBody(draft.note, Math.max(0, draft.note.body.indexOf(`@${written}`))),
  );
}
