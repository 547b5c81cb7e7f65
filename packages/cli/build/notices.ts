import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "./separate-files.js";

function noticeOf(folder: string): string {
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Record<string, string>;
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${manifest.name} has no licence file, so it cannot be bundled.`);
  return `${manifest.name} ${manifest.version}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}

/** Those of all builds so far. */
const folders = new Set<string>();

/** Writes the licence of every bundled package beside the bundle. */
export const thirdPartyNotices: Plugin = {
  name: "third-party-notices",
  setup(build) {
    const { outdir = "dist" } = build.initialOptions;
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      const inputs = Object.keys(metafile?.inputs ?? {});
      for (const folder of inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []))
        folders.add(folder);
      mkdirSync(outdir, { recursive: true });
      const notices = [...folders].map(noticeOf).sort();
      writeFileSync(join(outdir, "THIRD-PARTY-NOTICES.txt"), notices.join(`\n${"-".repeat(80)}\n\n`));
    });
  },
};
