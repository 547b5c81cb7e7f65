// The load model against the real programs. WS_LAYOUTS=1-40 runs other seeds.
import type { Load, Loaded } from "@ws/harnesses";
import { findLoads } from "@ws/loads";
import { describe, expect, test } from "vitest";
import { HARNESSES } from "./harnesses/index.js";
import type { Harness } from "./harnesses/types.js";
import { DEEP_FILE, MARKER, PACKAGE, randomLayout, type Layout } from "./support/layouts.js";
import { runSession } from "./support/session.js";

const [first = 1, last = first] = (process.env.WS_LAYOUTS ?? "1-4").split("-").map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** The files whose markers a request holds, once for each copy. */
function filesIn(request: string, { files }: Layout): string[] {
  const holders = new Map(Object.entries(files).map(([path, text]) => [text.match(MARKER)?.[0], path]));
  return (request.match(MARKER) ?? []).map((marker) => holders.get(marker) ?? marker).sort();
}

/** Codex shows a skill's name and no description, so its skills are counted by name. */
const showsMarker = ({ target, kind }: Load): boolean => !(target === "codex" && kind === "skill");

/** Of the copies of a skill that race in OpenCode, any may be the one. */
function withoutRace(paths: string[], { id }: Harness["target"]): string[] {
  return paths.map((path) => (id === "opencode" ? path.replace(/.*\/(\w+)\/SKILL\.md$/, "skill $1") : path)).sort();
}

describe.each(HARNESSES.map((harness) => [harness.target.id, harness] as const))("%s", (id, harness) => {
  test.concurrent.for(seeds.flatMap((seed) => [[seed, "."] as const, [seed, PACKAGE] as const]))(
    "loads what the model says of layout %i, started in %s",
    async ([seed, at]) => {
      const layout = randomLayout(seed);
      let model: Loaded = { loads: [], misses: [] };
      const session = await runSession(harness, {
        label: `layout-${seed}`,
        files: () => layout.files,
        links: layout.links,
        skipsPublish: true,
        startIn: at,
        beforeStart: ({ project }) => void (model = findLoads(project, { at, only: [id] })),
        steps: ({ project }) => (harness.calls.read ? [harness.calls.read(`${project}/${DEEP_FILE}`)] : []),
      });
      const offered = model.loads.filter(({ startBytes }) => startBytes > 0);
      const later = model.loads.filter(({ kind, when }) => kind === "rule" && when === "on-demand");
      const atStart = offered.filter(showsMarker).map(({ path }) => path);
      const isRule = (path: string): boolean => !/(?:skills|agents|commands)\//.test(path);
      expect({
        start: withoutRace(filesIn(session.first.text, layout), harness.target),
        rulesInTheEnd: filesIn(session.last.text, layout).filter(isRule),
      }).toEqual({
        start: withoutRace(atStart, harness.target),
        rulesInTheEnd: [...atStart.filter(isRule), ...later.map(({ path }) => path)].sort(),
      });
      const byName = offered.filter((load) => !showsMarker(load)).map(({ name }) => name);
      if (id !== "codex") return;
      const listed = harness.namesIn({ output: "", request: session.first.text, listing: "" }).skill;
      expect(listed.filter((name) => /^(?:alpha|beta|gamma|delta)$/.test(name)).sort()).toEqual(byName.sort());
    },
  );
});
