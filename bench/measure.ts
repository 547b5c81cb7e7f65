import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** One whole Node process. */
export interface Job {
  /** Node's arguments. */
  args: string[];
  cwd: string;
  home: string;
  /** A program, with its arguments, that starts Node. */
  wrapper?: string[];
  input?: string;
  /** Runs before each start, off the clock. */
  prepare?: () => void;
  /** What stdout must say, so that a job that did no work cannot look fast. */
  expect?: RegExp;
}

export interface Figure {
  /** The median wall time. */
  ms: number;
  peakMiB: number;
}

const PEAK_PROBE = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));

/** Runs a job to its end and gives the wall time. Variables such as NODE_EXTRA_CA_CERTS would slow every start. */
export function run(job: Job, nodeFlags: string[] = []): number {
  const { cwd, home, input = "", wrapper = [] } = job;
  job.prepare?.();
  mkdirSync(home, { recursive: true });
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home };
  const [program = "", ...args] = [...wrapper, process.execPath, ...nodeFlags, ...job.args];
  const start = performance.now();
  const result = spawnSync(program, args, { cwd, env, input, encoding: "utf8", maxBuffer: 1 << 28 });
  const ms = performance.now() - start;
  if (result.status === 0 && (job.expect?.test(result.stdout) ?? true)) return ms;
  const output = result.error?.message ?? (result.stderr + result.stdout).slice(-2000);
  throw new Error(`node ${job.args.join(" ")} did not do its work (exit code ${result.status}):\n${output}`);
}

function peakOf(job: Job): number {
  run(job, ["--require", PEAK_PROBE]);
  return Number(readFileSync(join(job.home, "peak-kib"), "utf8")) / 1024;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

/** Takes the jobs in turn, so that a busy moment slows all alike. Two untimed rounds warm up and read the memory. */
export function measure<Name extends string>(jobs: Record<Name, Job>, rounds: number): Record<Name, Figure> {
  const series = Object.entries<Job>(jobs).map(([name, job]) => {
    run(job);
    return { name, job, peakMiB: peakOf(job), times: [] as number[] };
  });
  for (let round = 0; round < rounds; round++) for (const { job, times } of series) times.push(run(job));
  const figures = series.map(({ name, times, peakMiB }) => [name, { ms: median(times), peakMiB }]);
  return Object.fromEntries(figures) as Record<Name, Figure>;
}
