import { canonicalTarget } from "@ws/harnesses/targets";
import { namesOf } from "@ws/overrides-render/internal";
import type { Diagnostic } from "@ws/repo";
import { globTest, type Config, type LoadedNote, type Session } from "@ws/workspace";

export type Acknowledgement = NonNullable<Config["acknowledge"]>[number];

/** Whether an entry of `acknowledge:` names a finding. It may name a file by the note that it is among `notes`. */
export function acknowledgementTest(
  { options }: Session,
  notes: readonly LoadedNote[],
  { code, target, note }: Acknowledgement,
): (found: Diagnostic) => boolean {
  const id = target === undefined ? undefined : (canonicalTarget(target, options.targets) ?? target);
  const isNamed = note === undefined ? () => true : globTest([note]);
  const files = new Set(
    notes
      .filter((one) => namesOf(one.note).some(isNamed))
      .flatMap((one) => one.originals?.map(({ path }) => path) ?? one.note.path),
  );
  return (found) =>
    found.code === code &&
    (id === undefined || found.target === id) &&
    (note === undefined || files.has(found.file) || isNamed(found.file ?? ""));
}
