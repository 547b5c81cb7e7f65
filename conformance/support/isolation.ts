import { spawnSync } from "node:child_process";
import { readlinkSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname } from "node:path";

/** All that a harness and its hooks can find by name. */
export const SYSTEM_PATH = `${dirname(process.execPath)}:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin`;

/** Programs that the suite needs, with their Debian packages. */
const PROGRAMS = {
  unshare: "util-linux",
  ip: "iproute2",
  git: "git",
  rg: "ripgrep",
  tmux: "tmux",
  chromium: "chromium",
};

/** Settings for the whole machine, which a scratch home does not hide. */
const MANAGED_FOLDERS = ["/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/opencode", "/etc/github-copilot"];

const ENTER = `set -e
PATH="$PATH:/usr/sbin:/sbin" ip link set lo up
for dir in ${MANAGED_FOLDERS.join(" ")}; do if [ -d "$dir" ]; then mount -t tmpfs none "$dir"; fi; done
"$@"`;

const currentNetwork = (): string => readlinkSync("/proc/self/ns/net");

/** Arguments for `unshare` that run a command with loopback alone. What it leaves running ends with it. */
export function isolated(command: readonly string[]): string[] {
  const user = process.getuid?.() === 0 ? [] : ["--map-root-user"];
  const namespaces = ["--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"];
  return [...user, ...namespaces, "env", `WS_OUTER_NETWORK=${currentNetwork()}`, "sh", "-c", ENTER, "sh", ...command];
}

/** Why the suite cannot run on this machine, if it cannot. */
export function findObstacle(): string | undefined {
  if (process.platform !== "linux") return "the suite needs Linux network namespaces.";
  const missing = Object.entries(PROGRAMS).filter(
    ([program]) => spawnSync("/bin/sh", ["-c", `command -v ${program}`], { env: { PATH: SYSTEM_PATH } }).status !== 0,
  );
  if (missing.length > 0) return `install ${missing.map(([, name]) => name).join(", ")} first.`;
  const { status, stderr, error } = spawnSync("unshare", isolated(["true"]), { encoding: "utf8" });
  if (status === 0) return undefined;
  return `a network namespace cannot be made here (${error?.message ?? stderr.trim()}). It takes root or user namespaces.`;
}

/** Called before every start of a harness, so that running the test files directly cannot skip the isolation. */
export function assertIsolated(outerNetwork = process.env.WS_OUTER_NETWORK): void {
  const isLoopbackOnly = Object.keys(networkInterfaces()).every((name) => name === "lo");
  if (outerNetwork && outerNetwork !== currentNetwork() && isLoopbackOnly) return;
  throw new Error('No harness was started: this is not a loopback-only namespace. Use "npm run test:harnesses".');
}
