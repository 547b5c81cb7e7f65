import { join } from "node:path";
import { KIND_NOUNS } from "@ws/harnesses";
import { mirrorWorkspace, planMirror, type Gain, type MirrorPlan } from "@ws/migrate";
import { KINDS } from "@ws/overrides-render";
import { CONFIG_FILE, escapeBlock, escapeText, plural, withTilde } from "@ws/repo";
import type { Context, Outcome } from "../command.js";
import { formatTable } from "../output/terminal.js";
import { chosenWorkspace } from "../project.js";

function formatGain({ target, counts }: Gain): string[] {
  const gained = KINDS.flatMap((kind) => (counts[kind] ? plural(counts[kind], KIND_NOUNS[kind]) : []));
  return ["", target, gained.join(", ") || "nothing new"];
}

function describe(
  { root, action, added, newTargets, text }: MirrorPlan,
  dryRun: boolean,
  { user, home }: Context,
): string {
  const file = user ? escapeText(withTilde(join(root, CONFIG_FILE), home)) : CONFIG_FILE;
  if (action === "none") return "ws.yaml already lists all that there is to mirror.\n";
  if (dryRun) return `Would write this ws.yaml:\n${escapeBlock(text).replace(/^(?=.)/gm, "  ")}`;
  const listed = added.filter((entry) => !entry.startsWith("!"));
  const news = [
    listed.length > 0 && `It mirrors ${escapeText(listed.join(", "))}.`,
    newTargets.length > 0 && `New targets: ${newTargets.join(", ")}.`,
  ];
  return `${[action === "create" ? `Created ${file}.` : `Updated ${file}.`, news[0], action === "update" && news[1]].filter(Boolean).join(" ")}\n`;
}

/** A repository that is set up for one harness shows no sign of the others that its team uses. */
function hintAtTargets({ targets }: MirrorPlan, { address }: Context): string {
  if (targets.length !== 1) return "";
  return `Only ${targets[0]} is a target. To serve another harness, run "${address.ws("mirror")} --target NAME". "ws matrix" lists the names.\n`;
}

export function mirror(
  context: Context,
  _args: [],
  { target, links, dryRun = false }: { target?: string[]; links?: boolean; dryRun?: boolean },
): Outcome {
  const plan = (dryRun ? planMirror : mirrorWorkspace)(chosenWorkspace(context), { to: target, links });
  const { ok, root, diagnostics, action, targets, added, gains } = plan;
  const text = `${describe(plan, dryRun, context)}With the next "${context.address.ws("publish")}", each harness gains:\n${formatTable(gains.map(formatGain))}${hintAtTargets(plan, context)}`;

  return {
    root,
    diagnostics,
    text: ok ? text : undefined,
    data: { dryRun, action, targets, added, gains },
  };
}
