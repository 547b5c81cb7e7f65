// After `ws mirror` and `ws publish`, each real harness has what the others had.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findLoads } from "@ws/loads";
import { describe, expect, test } from "vitest";
import { HARNESSES } from "./harnesses/index.js";
import { note, writeFiles } from "./support/files.js";
import { runSession } from "./support/session.js";
import type { Workspace } from "./support/workspace.js";

const corpus = process.env.WS_CORPUS;
const FIVE = HARNESSES.map(({ target }) => target.id).join();
const count = (text: string, word: string): number => text.split(word).length - 1;

function mirror(workspace: Workspace, ...flags: string[]): void {
  rmSync(join(workspace.project, "ws.yaml"));
  workspace.ws("mirror", "--target", FIVE, "--share", "all", ...flags);
}

const SET_UPS = {
  "AGENTS.md and a vault": {
    "AGENTS.md": "TOP_WORD\n",
    "pkg/AGENTS.md": "NESTED_WORD\n",
    "vault/rules/a.md": "RULE_WORD\n",
  },
  "Claude Code's files": {
    "CLAUDE.md": "TOP_WORD\n",
    "pkg/CLAUDE.md": "NESTED_WORD\n",
    ".claude/rules/a.md": "RULE_WORD\n",
  },
  "Copilot's files": {
    ".github/copilot-instructions.md": "TOP_WORD\n",
    ".github/instructions/a.instructions.md": note({ applyTo: "**" }, "RULE_WORD"),
    "vault/rules/b.md": note({ "ap-dir": "pkg" }, "NESTED_WORD"),
  },
};

/** Puts a word of its own at the top of each instruction file. */
function mark(project: string): void {
  const tracked = execFileSync("git", ["ls-files", "--stage"], { cwd: project, encoding: "utf8" }).split("\n");
  for (const path of tracked.flatMap((line) => (line.startsWith("100") ? line.split("\t").slice(1) : []))) {
    const text = readFileSync(join(project, path), "utf8");
    if (/(?:^|\/)(?:AGENTS|copilot-instructions)\.md$/.test(path))
      writeFiles(project, { [path]: `${wordFor(path)}\n${text}` });
  }
}

const wordFor = (name: string): string => `ZQ${name.replace(/\W/g, "_")}QZ`;

/** The skills that a request offers, each as often as it is listed. Codex puts a plugin's name before some. */
function skillsIn(request: string): string[] {
  const listed = request.matchAll(/<name>([\w-]+)<\/name>|^- (?:[\w-]+:)?([\w-]+)(?:$|: )/gm);
  return Array.from(listed, ([, tagged, bulleted]) => tagged ?? bulleted ?? "");
}

const PACKAGES: Record<string, string> = {
  "apm.tar.gz": "packages/apm-contributor-dashboard/.github/copilot-instructions.md",
  "pydantic-ai.tar.gz": "pydantic_ai_slim/pydantic_ai/providers/AGENTS.md",
  "sentry-javascript.tar.gz": "packages/nextjs/AGENTS.md",
};

describe.each(HARNESSES.map((harness) => [harness.target.id, harness] as const))("%s", (id, harness) => {
  const cases = Object.entries(SET_UPS).flatMap(([name, files]) => [
    [name, ["--no-links"], files] as const,
    [`${name}, with links`, ["--links"], files] as const,
  ]);

  test.concurrent.for(cases)("started in a package, gets each text once from %s", async ([, flags, files]) => {
    const { first } = await runSession(harness, {
      label: "mirror",
      files: () => ({ ...files, "pkg/a.txt": "" }),
      beforePublish: (workspace) => mirror(workspace, ...flags),
      startIn: "pkg",
    });
    expect(["TOP_WORD", "RULE_WORD", "NESTED_WORD"].map((word) => count(first.text, word))).toEqual([1, 1, 1]);
  });

  const archives = corpus ? readdirSync(join(corpus, "repos")).filter((name) => name.endsWith(".tar.gz")) : [];
  const starts = archives.flatMap((archive) => [
    [archive, undefined] as const,
    ...(PACKAGES[archive] ? [[archive, PACKAGES[archive]] as const] : []),
  ]);

  test.concurrent.for(starts)(
    "in %s keeps all that it had, and gets the rest once (package: %s)",
    async ([archive, nested]) => {
      let top = "AGENTS.md";
      let offered: string[] = [];
      const session = (mirrors: boolean) =>
        runSession(harness, {
          label: "mirror-corpus",
          files: () => ({}),
          skipsPublish: !mirrors,
          startIn: nested?.replace(/\/(?:\.github\/)?[^/]+$/, ""),
          beforePublish(workspace) {
            const { project } = workspace;
            execFileSync("tar", ["-xf", join(corpus ?? "", "repos", archive), "-C", project]);
            execFileSync("git", ["add", "--all", "--force"], { cwd: project });
            mark(project);
            const { loads, misses } = findLoads(project, { only: ["copilot", "codex", "claude"] });
            top = [...loads, ...misses].some(({ path }) => path === "AGENTS.md")
              ? "AGENTS.md"
              : ".github/copilot-instructions.md";
            const skills = loads.filter(({ kind, when }) => kind === "skill" && when === "start");
            offered = skills.flatMap(({ name, path }) =>
              skills.some((other) => other.path === path && other.manual) ? [] : name,
            );
            if (mirrors) mirror(workspace, "--links");
          },
        });
      const [before, after] = [(await session(false)).first.text, (await session(true)).first.text];
      expect(after.match(/ZQ\w+QZ/g)).toEqual(expect.arrayContaining(before.match(/ZQ\w+QZ/g) ?? []));
      // What a repository's own files give a harness twice is not for ws to take away.
      for (const word of [top, nested ?? top].map(wordFor))
        expect(count(after, word), word).toBe(Math.max(1, count(before, word)));
      expect(skillsIn(after)).toEqual(expect.arrayContaining(skillsIn(before)));
      // Gemini CLI looks for skills in its start folder alone.
      if (nested && id === "gemini-cli") return;
      const times = (request: string, name: string): number =>
        skillsIn(request).filter((listed) => listed === name).length;
      expect(offered.filter((name) => times(after, name) !== Math.max(1, times(before, name)))).toEqual([]);
    },
  );
});
