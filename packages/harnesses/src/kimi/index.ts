import { readPlainly } from "../loads/take.js";
import type { Harness } from "../model/harness.js";
import { below } from "../model/user.js";
import { kimiFormats, kimiTools, kimiUserFormats } from "./formats.js";

const FOLDER = ".kimi-code";

export const kimi: Harness = {
  id: "kimi",
  target: {
    label: "Kimi Code",
    version: "2.1.0",
    verified: true,
    isOptIn: true,
    aliases: ["kimi-code"],
    markers: [".kimi-code"],
    tools: kimiTools,
    userOnlyKinds: kimiUserFormats,
    kinds: kimiFormats,
  },
  roots: {
    patterns: ["AGENTS.md", ".kimi-code/mcp.json", "{.kimi-code,.agents}/{skills,agents}/**"],
    running: [/\.kimi-code\/config\.toml/],
  },
  loading: {
    instructions: (reader) => readPlainly(reader, { skipsBelow: true }),
    skill: { readsTop: true, isDeep: true, usesName: true },
    agent: { readsTop: true, isDeep: true, usesName: true },
  },
  user: {
    folder: FOLDER,
    movedBy: { variable: "KIMI_CODE_HOME" },
    kinds: () => ({ rule: { reads: [`${FOLDER}/AGENTS.md`, ".agents/AGENTS.md"] } }),
    roots: [
      ...below(FOLDER, "AGENTS.md config.toml mcp.json skills/ agents/"),
      ...below(".agents", "AGENTS.md skills/ agents/"),
    ],
    wins: { skill: "project" },
  },
};
