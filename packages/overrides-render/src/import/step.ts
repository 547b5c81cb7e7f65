import { encodeText } from "@ws/appdata";
import { SHARED_SKILLS, type Target } from "@ws/harnesses";
import type { StagedFile } from "@ws/outputs";
import { attempt, decode, folderOf, unique, type Diagnostic, type Disk } from "@ws/repo";
import type { LoadedNote } from "../sources/source.js";
import type { Adoption } from "./adopt.js";
import { buildNote, type BuildContext, type BuiltNote } from "./build-note.js";
import type { Group } from "./group.js";
import { notImported, type Item } from "./item.js";
import type { ImportedNote } from "./types.js";

/** What importing one group comes to. */
export interface Step {
  diagnostics: Diagnostic[];
  built?: BuiltNote;
  files?: StagedFile[];
  listed?: ImportedNote;
  /** The items that get a copy in the vault. */
  copied?: Item[];
  adoptions?: Adoption[];
  /** The targets whose items stay the user's, since they are switched off. */
  idle?: Target[];
}

function filesOf(disk: Disk, { path, note, assets }: BuiltNote, action: ImportedNote["action"]): StagedFile[] {
  if (action === "adopt") return [];
  const real = disk.resolve(path);
  if (action === "update")
    return [{ real, bytes: encodeText(note.text, decode(disk.read(real)?.bytes ?? Buffer.alloc(0)).encoding) }];
  const beside = assets.map(({ name, bytes, mode }) => ({
    real: disk.resolve(`${folderOf(path)}/${name}`),
    bytes,
    mode,
  }));
  return [{ real, bytes: Buffer.from(note.text) }, ...beside];
}

function actionFor({ note }: BuiltNote, existing: LoadedNote | undefined): ImportedNote["action"] {
  if (!existing) return "create";
  return note.text === existing.note.text ? "adopt" : "update";
}

export function importGroup(group: Group, context: BuildContext): Step {
  const { disk, targets } = context;
  const { built, diagnostics } = buildNote(group, context);
  if (!built) return { diagnostics };
  const { path, note, items } = built;
  const action = actionFor(built, group.existing);
  const inTheWay = action === "create" && [path, path.replace(/\/SKILL\.md$/, "")].find((place) => disk.exists(place));
  if (inTheWay) {
    const reason = `${inTheWay} is in the way, and is not a valid note of that name.`;
    return { diagnostics: [...diagnostics, notImported(group.items[0].path, reason)] };
  }
  const files = attempt(diagnostics, path, () => filesOf(disk, built, action));
  if (!files) return { diagnostics };

  // Adopting the files of a target that is switched off would make the next publish remove them.
  const noteTargets = note.targets ?? targets.map(({ id }) => id);
  const isServed = (target: Target): boolean =>
    targets.includes(target) || (context.layout === "shared" && target.kinds.skill?.path === SHARED_SKILLS);
  const adoptions = items.filter(({ target }) => isServed(target)).map((item) => ({ item, note: path, noteTargets }));
  const listed = { path, kind: note.kind, action, from: unique(items.map((item) => item.path)) };
  return {
    diagnostics,
    built,
    files,
    adoptions,
    // Rules that stay in their own file give nothing to adopt.
    listed: action !== "adopt" || adoptions.some(({ item }) => item.part ?? item.files.length > 0) ? listed : undefined,
    copied: action === "create" ? items : [],
    idle: items.map(({ target }) => target).filter((target) => !isServed(target)),
  };
}
