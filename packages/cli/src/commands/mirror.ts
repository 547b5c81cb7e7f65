import { join } from "node:path";
import { createInterface } from "node:readline";
import { KIND_NOUNS, KINDS } from "@ws/harnesses";
import { mirrorWorkspace, planMirror, type Gain, type MirrorOptions, type MirrorPlan, type Price } from "@ws/migrate";
import { CONFIG_FILE, didYouMean, escapeBlock, escapeText, plural, withTilde } from "@ws/repo";
import { SHARE_KINDS, type ShareKind } from "@ws/workspace";
import { UsageError, type Context, type Outcome } from "../command.js";
import { formatTable, formatWideTable } from "../output/terminal.js";
import { chosenWorkspace } from "../project.js";

interface MirrorFlags {
  target?: string[];
  share?: string[];
  links?: boolean;
  dryRun?: boolean;
}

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

const formatAmount = ({ files, lines }: Price): string => `${plural(files, "file")} and ${plural(lines, "line")}`;

function formatOffers({ offers }: MirrorPlan, { address }: Context): string {
  const [first] = offers;
  if (!first) return "";
  const kib = (bytes: number): string => (bytes / 1024).toFixed(1);
  const table = formatWideTable([
    ["", "files", "lines", ...first.startBytes.map(({ target }) => target)],
    ["as it is", "", "", ...first.startBytes.map(({ before }) => kib(before))],
    ...offers.map(({ kind, files, lines, startBytes }) => [
      `with ${kind}`,
      `+${files}`,
      `+${lines}`,
      ...startBytes.map(({ after }) => kib(after)),
    ]),
  ]);
  return `\nMore could be shared, as copies that need a publish after each edit. Under each harness stands its text at the start, in KiB:\n${table}To add a kind, run "${address.ws("mirror")} --share ${first.kind}".\n`;
}

function formatCaveats({ unguarded, copies, manifest }: MirrorPlan, { address }: Context): string {
  return [
    manifest &&
      `This repository is a plugin. "${address.ws("pack")}" keeps the other harnesses' manifests in line with ${manifest}.\n`,
    unguarded &&
      `Deny rules do not go to ${unguarded.targets.join(", ")}, of which no file is here. "${address.ws("mirror")} --target ${unguarded.targets.join(",")}" serves them too, and adds ${formatAmount(unguarded)}.\n`,
    copies &&
      copies.lines > 0 &&
      `Without links, copies add ${formatAmount(copies)} more, and need a publish after each edit.\n`,
  ]
    .filter(Boolean)
    .join("");
}

function readKinds(typed: readonly string[] = []): MirrorOptions["share"] {
  const known = [...SHARE_KINDS, "all"] as const;
  return typed.map((word) => {
    const kind = known.find((one) => one === word.trim());
    if (!kind)
      throw new UsageError(
        `"${word}" is no kind to share.${didYouMean(word, known)} The kinds are ${known.join(", ")}.`,
      );
    return kind;
  });
}

async function askForKinds(plan: MirrorPlan, context: Context): Promise<ShareKind[]> {
  const terminal = createInterface({ input: process.stdin, terminal: false });
  const lines = terminal[Symbol.asyncIterator]();
  const chosen: ShareKind[] = [];
  context.stdout.write(formatOffers(plan, context).trimStart());
  for (const offer of plan.offers) {
    context.stdout.write(`Share ${offer.kind} too, for ${formatAmount(offer)}? [y/N] `);
    if (/^\s*y/i.test(String((await lines.next()).value ?? ""))) chosen.push(offer.kind);
  }
  terminal.close();
  return chosen;
}

export async function mirror(
  context: Context,
  _args: [],
  { target, share, links, dryRun = false }: MirrorFlags,
): Promise<Outcome> {
  const workspace = chosenWorkspace(context);
  const options = { to: target, links, share: readKinds(share) };
  const mayAsk =
    !share && !dryRun && !context.json && !workspace.config.mirror && process.stdin.isTTY && process.stdout.isTTY;
  const offered = mayAsk ? planMirror(workspace, options) : undefined;
  if (offered?.offers.length) options.share = await askForKinds(offered, context);
  const plan = (dryRun ? planMirror : mirrorWorkspace)(workspace, options);
  const { ok, root, diagnostics, action, targets, added, gains, offers, unguarded, copies } = plan;
  const gained = `With the next "${context.address.ws("publish")}", each harness gains:\n${formatTable(gains.map(formatGain))}`;
  return {
    root,
    diagnostics,
    text: ok
      ? describe(plan, dryRun, context) +
        gained +
        formatCaveats(plan, context) +
        (mayAsk ? "" : formatOffers(plan, context))
      : undefined,
    data: { dryRun, action, targets, added, share: plan.share, gains, offers, unguarded, copies },
  };
}
