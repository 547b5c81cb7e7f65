import { aider } from "./aider/index.js";
import { amazonQ } from "./amazon-q/index.js";
import { amp } from "./amp/index.js";
import { antigravity } from "./antigravity/index.js";
import { claude } from "./claude/index.js";
import { cline } from "./cline/index.js";
import { codex } from "./codex/index.js";
import { continueDev } from "./continue/index.js";
import { copilot } from "./copilot/index.js";
import { cursor } from "./cursor/index.js";
import { devin } from "./devin/index.js";
import { droid } from "./droid/index.js";
import { geminiCli } from "./gemini-cli/index.js";
import { goose } from "./goose/index.js";
import { junie } from "./junie/index.js";
import { kilo } from "./kilo/index.js";
import { kimi } from "./kimi/index.js";
import { kiro } from "./kiro/index.js";
import type { Harness } from "./model/harness.js";
import type { Target } from "./model/target.js";
import { opencode } from "./opencode/index.js";
import { pi } from "./pi/index.js";
import { portable } from "./portable/index.js";
import { qwen } from "./qwen/index.js";
import { roo } from "./roo/index.js";
import { windsurf } from "./windsurf/index.js";
import { zed } from "./zed/index.js";

/** Every harness that ws knows. Where several could serve, the earlier is preferred. */
export const HARNESSES: readonly Harness[] = [
  claude,
  codex,
  geminiCli,
  opencode,
  copilot,
  cursor,
  goose,
  portable,
  qwen,
  pi,
  cline,
  kilo,
  kimi,
  droid,
  antigravity,
  kiro,
  devin,
  windsurf,
  roo,
  junie,
  amazonQ,
  zed,
  continueDev,
  aider,
  amp,
];

function foldName(name: string): string {
  return name.toLowerCase().replace(/[\s._-]/g, "");
}

function coreOfName(name: string): string {
  return foldName(name).replace(/^(?:github|openai|google)|cli$/g, "");
}

/** The one of `candidates` that `name` spells. Case, punctuation, a maker in front and "CLI" behind never matter. */
export function findByName<T extends Pick<Target, "id" | "aliases">>(
  candidates: readonly T[],
  name: string,
): T | undefined {
  const findBy = (fold: (name: string) => string): T | undefined =>
    candidates.find(({ id, aliases }) => [id, ...aliases].some((spelling) => fold(spelling) === fold(name)));
  return candidates.find(({ id }) => id === name) ?? findBy(foldName) ?? findBy(coreOfName);
}

const NAMED = HARNESSES.map((harness) => ({ id: harness.id, aliases: harness.target?.aliases ?? [], harness }));

/** The harness for any usual spelling of its name, such as `Claude Code` or `gemini`. */
export function findHarness(name: string): Harness | undefined {
  return findByName(NAMED, name)?.harness;
}
