// `ws mirror` on the random layouts that the load model is proven on. WS_LAYOUTS=1-300 runs other seeds.
import { findLoads } from "@ws/loads";
import { expect, test } from "vitest";
import { PACKAGE, randomLayout } from "../conformance/support/layouts.js";
import { gitRepo } from "../test-support/git.js";
import { readTree, writeLinks } from "../test-support/scratch.js";
import { FIVE, mirrored, published } from "../test-support/workspace.js";

const [first, last = first] = (process.env.WS_LAYOUTS ?? "1-12").split("-").map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);

test.each(seeds)(
  "layout %i keeps its files, and every harness keeps what it loaded, with no instructions doubled",
  (seed) => {
    const { files, links } = randomLayout(seed);
    const root = gitRepo(files);
    writeLinks(root, links);
    const loaded = () =>
      [".", PACKAGE].flatMap((at) =>
        findLoads(root, { at, only: FIVE }).loads.map(
          ({ target, kind, name, path, when }) =>
            `${target} in ${at}: ${kind === "rule" ? `rule ${path} ${when}` : name}`,
        ),
      );
    const before = loaded();
    mirrored(root, { to: FIVE, links: seed % 2 === 0 });
    // A package's skill or agent can lose to one of its name that comes to the top. ws must say so.
    // And a manual skill is kept from a model that could invoke it.
    const warned = published(root).diagnostics.filter(
      ({ code, message }) => code === "stops-loading" || (code === "cross-read" && message.includes("may invoke it")),
    );
    const isElsewhere = ({ code, file, message }) =>
      code === "stops-loading" && !message.includes("switches it off") && !/^pkg\/.*\/(?:skills|agents)\//.test(file);
    expect(warned.filter(isElsewhere)).toEqual([]);
    const isWarnedOf = (item) =>
      warned.some(({ target, file }) => item.startsWith(target) && file.includes(`/${item.split(" ").at(-1)}`));

    const isSettings = (path) => /\.(?:json|toml)$/.test(path);
    const after = readTree(root);
    expect(Object.keys(files).filter((path) => after[path] !== files[path] && !isSettings(path))).toEqual([]);
    const times = (all, item) => all.filter((other) => other === item).length;
    const now = loaded();
    expect(before.filter((item) => !now.includes(item) && !isWarnedOf(item))).toEqual([]);
    expect(
      before.filter((item) => /: rule (?!\S*docs\/).*\.md start$/.test(item) && times(now, item) > times(before, item)),
    ).toEqual([]);
    expect(published(root).changes).toEqual([]);
  },
);
