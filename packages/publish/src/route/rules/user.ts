import { scopeKeyOf } from "@ws/harnesses";
import type { PartOutput } from "@ws/outputs";
import { isDelivered, keyOf, placeOfField, render, type Rendering } from "@ws/overrides-render/internal";
import { absoluteOf, finding, trimLines, unique, withTilde, type Diagnostic } from "@ws/repo";
import { chooseFile, type RouteContext } from "@ws/workspace";
import { origin, type RenderedNote } from "../routing.js";
import { meantFor } from "./requests.js";

// A person's own rules hold in every project, so they can name neither a folder nor a file that lies in one.

/** A harness may not read outside its project, so one without scoped rules gets the text itself, with its condition. */
function withCondition(rule: RenderedNote): RenderedNote[] {
  const { paths, ...unscoped } = rule.note.fields;
  const lacksScoping = (rendering: Rendering): boolean => isDelivered(rendering) && !scopeKeyOf(rendering.target);
  const others = rule.renderings.filter(lacksScoping);
  if (!paths || others.length === 0) return [rule];
  const condition = `This holds only for work on files matching ${paths.map((glob) => `\`${glob}\``).join(", ")}.\n\n`;
  const note = { ...rule.note, fields: unscoped, body: condition + trimLines(rule.note.body) + "\n" };
  const { bodyAt } = rule;
  return [
    { ...rule, renderings: rule.renderings.filter((rendering) => !lacksScoping(rendering)) },
    {
      ...rule,
      note,
      renderings: others.map(({ target, options }) => render(note, target, options)),
      originals: [],
      served: [],
      bodyAt: bodyAt && ((folder) => `${condition}${trimLines(bodyAt(folder))}\n`),
    },
  ];
}

/** The rules as they can go to the home folder. */
export function forEveryProject(notes: readonly RenderedNote[]): { rules: RenderedNote[]; diagnostics: Diagnostic[] } {
  const isForFolder = ({ note }: RenderedNote): boolean => note.fields.dir !== undefined;
  const diagnostics = notes.filter(isForFolder).map(({ note }) => {
    return finding(
      "withheld.personal-folder",
      { dirKey: keyOf("dir", note.stem), pathsKey: keyOf("paths", note.stem) },
      placeOfField(note, "dir"),
    );
  });
  return { rules: notes.filter((rule) => !isForFolder(rule)).flatMap(withCondition), diagnostics };
}

/** A harness that reads a mirrored file itself, and follows no import, gets the imported files through its settings. */
export function listImported({ project, disk, home = "" }: RouteContext, rule: RenderedNote): PartOutput[] {
  const { note, originals, reads = [] } = rule;
  return meantFor(rule).flatMap((target) => {
    const { listedIn, expandsImports } = target.kinds.rule ?? {};
    if (!listedIn || expandsImports || originals.length === 0) return [];
    const file = chooseFile(project.tree, listedIn.paths);
    return unique(reads).map((path): PartOutput => ({
      file,
      type: "item",
      at: listedIn.at,
      value: withTilde(absoluteOf(disk, path), home),
      ...origin(note, [target]),
    }));
  });
}
