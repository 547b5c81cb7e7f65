import { whatLoads, type Kind, type Target } from "@ws/harnesses";
import type { Rendering } from "@ws/overrides-render/internal";
import { once, slugify } from "@ws/repo";
import type { Original, RouteContext } from "@ws/workspace";

/** A command of one harness is a skill of another. */
const nameKey = (kind: Kind, name: string): string => `${kind === "command" ? "skill" : kind} ${slugify(name) || name}`;
const placeKey = (path: string, entryHash = ""): string => `${path} ${entryHash}`;

/** What a harness has, or has switched off on purpose, by place and by name. */
function holdings({ project, team }: RouteContext, target: Target): Set<string> {
  // It fills in no variable of a server in another harness's file, so it gets an entry of its own.
  const { mcp } = target.kinds;
  const alone = mcp?.alsoReads
    ? { ...target, kinds: { ...target.kinds, mcp: { ...mcp, alsoReads: undefined } } }
    : target;
  const { loads, misses } = whatLoads(alone, { ...project.view(".", team()), packages: [] });
  return new Set([
    ...loads.flatMap(({ kind, name, path, entry }) => [placeKey(path, entry?.hash), nameKey(kind, name)]),
    ...misses.flatMap(({ cause, kind, name }) => (cause === "hidden" && kind !== "mcp" ? nameKey(kind, name) : [])),
  ]);
}

/**
 * A test for whether a target has a mirrored note without ws's help: the file itself, or one of its own under that
 * name. Rules depend on the start folder, so their routing asks for itself.
 */
export function servedTest(context: RouteContext): (rendering: Rendering, originals: readonly Original[]) => boolean {
  const held = new Map(context.targets.map((target) => [target, once(() => holdings(context, target))]));
  return ({ note, target, document, withheld }, originals) => {
    if (originals.length === 0 || note.kind === "rule") return false;
    const has = (key: string): boolean => held.get(target)?.().has(key) === true;
    const isOwnFile = ({ target: id, path }: Original): boolean =>
      // What only its editor can use stays with that.
      id === target.id && (path !== target.kinds.mcp?.editorFile?.path || Boolean(withheld));
    const name = note.kind === "hook" ? `${note.fields.event}: ${note.fields.command}` : note.name;
    return (
      originals.some((original) => isOwnFile(original) || has(placeKey(original.path, original.entryHash))) ||
      has(nameKey(note.kind, name)) ||
      (document !== undefined && context.base().kindOf(document.path) === "file")
    );
  };
}
