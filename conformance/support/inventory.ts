import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseNote, type Note } from "@ws/overrides-render";
import type { Harness } from "../harnesses/types.js";
import { runSession, type Scenario, type Session } from "./session.js";

export const DOCUMENT_KINDS = ["skill", "agent", "command"] as const;

/** A note that ws published for a harness. */
export interface Delivery {
  note: Note;
  /** What the harness should call it. */
  name: string;
  /** The harness's file, if the note has one. */
  text: string;
}

interface Written {
  note: string;
  targets: string[];
}

/** What ws's own record says that it gave a harness. */
export function readDeliveries(project: string, { target }: Harness): Delivery[] {
  const read = (path: string): string => readFileSync(join(project, path), "utf8");
  const { files, parts } = JSON.parse(read(".ws/published.json")) as Record<"files" | "parts", Record<string, Written>>;
  const isMine = ({ targets }: Written): boolean => targets.includes(target.id);
  const paths = new Set([...Object.values(files), ...Object.values(parts)].filter(isMine).map(({ note }) => note));
  return [...paths].map((path) => {
    const parsed = parseNote(read(path), { path });
    if (!parsed.ok) throw new Error(`${path} is not a note.`);
    const { note } = parsed;
    const own = Object.entries(files).filter(([, written]) => written.note === path && isMine(written));
    const [file] = own.find(([name]) => name.endsWith("/SKILL.md")) ?? own[0] ?? [];
    const text = file ? read(file) : "";
    const keys = /^---\n[^]*?\n---\n|^name = .*/.exec(text)?.[0] ?? "";
    const name = /^name(?::| =) ["']?(.*?)["']?$/m.exec(keys)?.[1];
    return { note, text, name: name ?? note.id };
  });
}

/** The names that a harness loaded in `session`, completed by a second run of the same project that lists the rest. */
export async function loadedNames(
  harness: Harness,
  scenario: Scenario,
  session: Session,
  deliveries: readonly Delivery[],
): Promise<ReturnType<Harness["namesIn"]>> {
  const commands = deliveries.filter(({ note }) => note.kind === "command").map(({ name }) => name);
  const how = harness.listing?.(commands);
  const second =
    how &&
    (await runSession(harness, {
      ...scenario,
      label: `${scenario.label}-listing`,
      steps: undefined,
      ...("args" in how
        ? { args: () => how.args }
        : { terminal: { line: how.line, done: (screen) => screen.includes(how.end) } }),
    }));
  const listing = second?.requests[0]?.text ?? second?.output ?? "";
  return harness.namesIn({ output: session.output, request: session.first.text, listing });
}
