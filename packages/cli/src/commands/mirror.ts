import { KIND_NOUNS } from "@ws/harnesses";
import { KINDS } from "@ws/overrides-render";
import { loadWorkspace, mirrorWorkspace, planMirror, type Gain, type MirrorPlan } from "@ws/overrides-render/mirror";
import { escapeBlock, escapeText } from "@ws/repo";
import type { Context, Outcome } from "../command.js";
import { formatTable, plural } from "../output/terminal.js";

function formatGain({ target, counts }: Gain): string[] {
  const gained = KINDS.flatMap((kind) => (counts[kind] ? plural(counts[kind], KIND_NOUNS[kind]) : []));
  return ["", target, gained.join(", ") || "nothing new"];
}

function describe({ action, added, newTargets, text }: MirrorPlan, dryRun: boolean): string {
  if (action === "none") return "ws.yaml already lists all that there is to mirror.\n";
  if (dryRun) return `Would write this ws.yaml:\n${escapeBlock(text).replace(/^(?=.)/gm, "  ")}`;
  const listed = added.filter((entry) => !entry.startsWith("!"));
  const news = [
    listed.length > 0 && `It mirrors ${escapeText(listed.join(", "))}.`,
    newTargets.length > 0 && `New targets: ${newTargets.join(", ")}.`,
  ];
  return `${[action === "create" ? "Created ws.yaml." : "Updated ws.yaml.", news[0], action === "update" && news[1]].filter(Boolean).join(" ")}\n`;
}

export function mirror(
  context: Context,
  _args: [],
  { target, links, dryRun = false }: { target?: string[]; links?: boolean; dryRun?: boolean },
): Outcome {
  const plan = (dryRun ? planMirror : mirrorWorkspace)(loadWorkspace(context.cwd), { to: target, links });
  const { ok, root, diagnostics, action, targets, added, gains } = plan;
  const text = `${describe(plan, dryRun)}With the next "ws publish", each harness gains:\n${formatTable(gains.map(formatGain))}`;
  return { root, diagnostics, text: ok ? text : undefined, data: { dryRun, action, targets, added, gains } };
}
