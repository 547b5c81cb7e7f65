import { absorbEdits, planAbsorb, type Absorbed } from "@ws/migrate";
import { escapeText, plural } from "@ws/repo";
import type { Context, Outcome } from "../command.js";
import { paintDiff } from "../output/terminal.js";
import { chosenWorkspace } from "../project.js";
import { pathInWorkspace } from "../publish/note-argument.js";
import { PRIVATE_TEXT } from "../publish/summary.js";

function formatAbsorbed(
  { diff, isMirrored, isPrivate, ...absorbed }: Absorbed,
  { paint, verbose, address }: Context,
): string {
  const [path, from] = [address.path(absorbed.path), absorbed.from.map(address.path)];
  const heading = isMirrored
    ? `${path} is mirrored, so make this change in it yourself. Then undo the edit in ${from.join(", ")}.`
    : `${path}, from ${from.join(", ")}`;
  return `${paint.stdout("bold", escapeText(heading))}\n${isPrivate && !verbose ? PRIVATE_TEXT : paintDiff(diff, paint.stdout)}\n`;
}

export function absorb(
  context: Context,
  typed: string[],
  { dryRun = false, allowWiden }: { dryRun?: boolean; allowWiden?: boolean },
): Outcome {
  const workspace = chosenWorkspace(context);
  const paths = typed.length > 0 ? typed.map((path) => pathInWorkspace(context, workspace, path)) : undefined;
  const { ok, root, diagnostics, absorbed } = (dryRun ? planAbsorb : absorbEdits)(workspace, {
    paths,
    allowWiden,
    env: context.env,
    home: context.home,
  });
  const count = absorbed.filter(({ isMirrored }) => !isMirrored).length;
  const done = dryRun
    ? `Would change ${plural(count, "file")}.\n`
    : `Changed ${plural(count, "file")}. "${context.address.ws("publish")}" gives that to every harness.\n`;
  const idle = ok && absorbed.length === 0 ? "There is no edit to take into a note.\n" : "";
  return {
    root,
    diagnostics,
    text: absorbed.map((one) => formatAbsorbed(one, context)).join("") + (count > 0 ? done : idle),
    data: { dryRun, absorbed: absorbed.map((one) => (one.isPrivate && !context.verbose ? { ...one, diff: "" } : one)) },
  };
}
