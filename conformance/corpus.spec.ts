// Real files by other people, imported and published to all the harnesses. Does each load all that it was given?
import { join } from "node:path";
import type { Diagnostic } from "@ws/overrides-render";
import { describe, expect, test } from "vitest";
import { EACH_HARNESS, claude, codex, copilot } from "./harnesses/index.js";
import type { Harness } from "./harnesses/types.js";
import { readFiles, writeFiles } from "./support/files.js";
import { DOCUMENT_KINDS, loadedNames, readDeliveries, type Delivery } from "./support/inventory.js";
import { runSession, type Scenario, type Session } from "./support/session.js";

const corpus = process.env.WS_CORPUS ?? "";

/** A path that the rule's first glob matches. */
function sampleOf({ note }: Delivery): string[] {
  const glob = note.fields.paths?.[0]?.replace(/\{([^,}]*)[^}]*\}/g, "$1");
  return glob ? [glob.replace(/\*\*\//g, "folder/").replace(/\*+/g, "sample")] : [];
}

/** The end of a rule's text, so that one that was cut short does not count. */
function endOf({ note }: Delivery): string {
  return (
    note.body
      .split("\n")
      .findLast((line) => line.length > 40 && !/<!--|-->|@/.test(line))
      ?.trim() ?? note.body.trim()
  );
}

function ruleArrived(harness: Harness, { requests }: Session, rule: Delivery): boolean {
  const { id, fields } = rule.note;
  // For a scoped rule, Copilot gives the model a table of globs and files; the others get a line from ws.
  const pointer = harness === copilot ? `/${id}.md' |` : `/${id}.md\``;
  const signs = fields.paths && harness !== claude ? [endOf(rule), pointer] : [endOf(rule)];
  return requests.some(({ text }) => signs.some((sign) => text.includes(sign)));
}

/** The agents that Copilot had before the import, and that still have those bytes. Their faults are not ws's. */
function untouchedAgents(project: string): string[] {
  const now = readFiles(join(project, ".github/agents"));
  return Object.entries(readFiles(join(corpus, "copilot/agents"))).flatMap(([name, text]) =>
    now[name] === text ? `.github/agents/${name}:` : [],
  );
}

/** Whether ws told the person about this beforehand. */
function isForetold(complaint: string, diagnostics: readonly Diagnostic[]): boolean {
  if (complaint.includes("instruction budget")) return diagnostics.some(({ code }) => code === "instruction-budget");
  const [, name, keys] = /agents\/(.+)\.agent\.md: unknown fields? ignored: (.*)/.exec(complaint) ?? [];
  const said = diagnostics.filter(({ code, file }) => code === "inert-override" && file === `vault/agents/${name}.md`);
  return keys?.split(", ").every((key) => said.some(({ message }) => message.includes(`"${key}"`))) === true;
}

describe.each(EACH_HARNESS)("%s", (id, harness) => {
  test("loads every note of the corpus that it was given", async ({ skip, annotate }) => {
    skip(corpus === "", "WS_CORPUS is not set");
    let deliveries: Delivery[] = [];
    let untouched: string[] = [];
    const samples = (): string[] => [...new Set(deliveries.flatMap(sampleOf))];
    const scenario: Scenario = {
      label: "corpus",
      files: () => ({}),
      beforePublish({ project, ws }) {
        writeFiles(join(project, ".claude"), readFiles(join(corpus, "claude")));
        writeFiles(join(project, ".github"), readFiles(join(corpus, "copilot")));
        ws("import");
      },
      afterPublish({ project }) {
        deliveries = readDeliveries(project, harness);
        untouched = untouchedAgents(project);
        writeFiles(project, Object.fromEntries(samples().map((path) => [path, "sample\n"])));
      },
      // Claude Code shows nothing of a scoped rule, and loads it when the model reads a matching file.
      steps: ({ project }) =>
        harness === claude ? samples().flatMap((path) => harness.calls.read?.(join(project, path)) ?? []) : [],
    };
    const session = await runSession(harness, scenario);
    const names = await loadedNames(harness, scenario, session, deliveries);
    const hasArrived = (delivery: Delivery): boolean => {
      const kind = DOCUMENT_KINDS.find((name) => name === delivery.note.kind);
      return kind ? names[kind].includes(delivery.name) : ruleArrived(harness, session, delivery);
    };
    const counts = [...DOCUMENT_KINDS, "rule"].map((kind) => {
      const given = deliveries.filter(({ note }) => note.kind === kind);
      expect(given.length, kind).toBeGreaterThan(0);
      return `${given.filter(hasArrived).length}/${given.length} ${kind}s`;
    });
    const withheld = session.diagnostics.filter(({ code, target }) => code === "withheld" && target === id);
    await annotate(`${harness.target.label} loaded ${counts.join(", ")}; ${withheld.length} withheld`);

    const isOverBudget = harness === codex && session.diagnostics.some(({ code }) => code === "instruction-budget");
    const ofOriginals = session.complaints.filter((line) => untouched.some((path) => line.includes(path)));
    const wasRejected = (id: string): boolean =>
      ofOriginals.some((line) => line.includes(`[ERROR] .github/agents/${id}.`));
    const isExcused = ({ note, text }: Delivery): boolean =>
      note.kind === "rule"
        ? isOverBudget
        : harness === copilot &&
          note.kind === "agent" &&
          (/^disable-model-invocation: true/m.test(text) || wasRejected(note.id));
    expect
      .soft(deliveries.filter((one) => !hasArrived(one) && !isExcused(one)).map(({ note }) => note.path))
      .toEqual([]);
    expect(
      session.complaints.filter((line) => !ofOriginals.includes(line) && !isForetold(line, session.diagnostics)),
    ).toEqual([]);
  });
});
