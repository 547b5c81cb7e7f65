import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { writeFiles, type Corpus } from "./corpus.js";
import { run, type Job } from "./measure.js";

export const REPOSITORY = fileURLToPath(new URL("..", import.meta.url));
export const RULESYNC_VERSION = "17.0.0";
const WS = join(REPOSITORY, "packages/cli/dist/bin.js");
const NO_NETWORK = ["unshare", "--map-root-user", "--net"];

/** A git repository, with a home folder of its own. */
export interface Project {
  cwd: string;
  home: string;
  /** Another build of ws to use there. */
  bin?: string;
}

export function emptyProject(scratch: string): Project {
  const folder = mkdtempSync(join(scratch, "project-"));
  const project = { cwd: join(folder, "repository"), home: join(folder, "home") };
  for (const path of Object.values(project)) mkdirSync(path);
  execFileSync("git", ["init", "--quiet"], { cwd: project.cwd, env: { PATH: process.env.PATH, HOME: project.home } });
  return project;
}

/** Leaves only the sources, so that the next run is a first one. */
export function removeOutputs({ cwd, home }: Project): void {
  const sources = [".git", ".rulesync", "vault", "ws.yaml"];
  const outputs = readdirSync(cwd).filter((name) => !sources.includes(name));
  for (const path of [home, ...outputs.map((name) => join(cwd, name))]) rmSync(path, { recursive: true, force: true });
}

export function ws(project: Project, args: string[], expect?: RegExp): Job {
  return { ...project, args: [project.bin ?? WS, ...args], expect };
}

/** The corpus, imported and not yet published. */
export function wsProject(scratch: string, corpus: Corpus, config: string, bin?: string): Project {
  const project = { ...emptyProject(scratch), bin };
  writeFiles(join(project.cwd, ".claude"), corpus);
  run(ws(project, ["import"]));
  writeFileSync(join(project.cwd, "ws.yaml"), config);
  removeOutputs(project);
  return project;
}

export function canCutNetwork(): boolean {
  const [program = "", ...flags] = NO_NETWORK;
  return spawnSync(program, [...flags, "true"]).status === 0;
}

function installRulesync(): string {
  const folder = join(REPOSITORY, ".cache", `rulesync-${RULESYNC_VERSION}`);
  const bin = join(folder, "node_modules/.bin/rulesync");
  if (existsSync(bin)) return bin;
  writeFiles(folder, [["package.json", "{}\n"]]);
  const flags = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  execFileSync("npm", ["install", ...flags, `rulesync@${RULESYNC_VERSION}`], { cwd: folder, stdio: ["ignore", 2, 2] });
  return bin;
}

export function rulesync(project: Project, args: string[], expect: RegExp): Job {
  const features = ["--features", "skills,subagents,commands"];
  return { ...project, wrapper: NO_NETWORK, args: [installRulesync(), ...args, ...features], expect };
}

export function rulesyncProject(scratch: string, corpus: Corpus): Project {
  const project = emptyProject(scratch);
  writeFiles(join(project.cwd, ".claude"), corpus);
  run(rulesync(project, ["import", "--targets", "claudecode"], /Imported/));
  removeOutputs(project);
  return project;
}
