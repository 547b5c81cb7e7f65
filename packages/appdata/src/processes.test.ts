import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { describe, expect, onTestFinished, test } from "vitest";
import { read, scratch } from "../../../test-support/scratch.js";
import { JsonFile, withFileLock } from "./index.js";

const dist = fileURLToPath(new URL("../dist/index.cjs", import.meta.url));
const script = (path: string, body: string) => `
  const { JsonFile, withFileLock } = require(${JSON.stringify(dist)});
  const fs = require("node:fs"), path = ${JSON.stringify(path)}, file = new JsonFile(path);
  const sleep = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  const codeOf = (work) => { try { work(); } catch (error) { return error.code; } };
  ${body}`;

function start(path: string, body: string) {
  const child = spawn(process.execPath, ["-e", script(path, body)], { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

async function startHolder(path: string) {
  const child = start(path, `withFileLock(path, () => { fs.writeSync(1, "held"); sleep(60000); })`);
  await once(child.stdout, "data");
  return child;
}

const INCREMENT = "for (let i = 0; i < 100; i++) file.update(({ n }) => ({ n: n + 1 }), { n: 0 })";
const eight = <T>(make: () => T) => Array.from({ length: 8 }, make);
const onLinux = process.platform === "linux";

describe("the lock", () => {
  test("8 processes count to 800 beside a reader that never sees a broken file", async () => {
    const root = scratch({ s: '{"n":0}' });
    let exits;
    void Promise.all(eight(() => once(start(join(root, "s"), INCREMENT), "exit"))).then((all) => (exits = all));
    while (!exits) {
      expect(JSON.parse(read(root, "s")).n).toBeTypeOf("number");
      await setTimeout(5);
    }
    expect(exits).toEqual(eight(() => [0, null]));
    expect(JSON.parse(read(root, "s"))).toEqual({ n: 800 });
    expect(fs.readdirSync(root)).toEqual(["s"]);
  });

  test("8 worker threads count to 800, half of them through a link", async () => {
    const root = scratch();
    fs.symlinkSync("s", join(root, "link"));
    let count = 0;
    const worker = () => new Worker(script(join(root, count++ % 2 ? "s" : "link"), INCREMENT), { eval: true });
    await Promise.all(eight(() => once(worker(), "exit")));
    expect(JSON.parse(read(root, "s"))).toEqual({ n: 800 });
  });

  test("a slow holder keeps it, the timeout names the holder, and a killed holder loses it", async () => {
    const root = scratch();
    const path = join(root, "s");
    const holder = await startHolder(path);
    expect(() => withFileLock(path, () => 1, { timeoutMs: 1500 })).toThrow(
      expect.objectContaining({ code: "lock-timeout", message: expect.stringContaining(`process ${holder.pid} `) }),
    );
    holder.kill("SIGKILL");
    // On Linux the child is left uncollected on purpose: a zombie must count as dead.
    if (!onLinux) await once(holder, "exit");
    expect(withFileLock(path, () => 1, { timeoutMs: 1000 })).toBe(1);
    expect(fs.readdirSync(root)).toEqual([]);
  });

  test.skipIf(!onLinux)("a terminated worker thread loses it (needs /proc)", async () => {
    const path = join(scratch(), "s");
    const hold = `withFileLock(path, () => { require("node:worker_threads").parentPort.postMessage(1); sleep(60000); })`;
    const worker = new Worker(script(path, hold), { eval: true });
    await once(worker, "message");
    await worker.terminate();
    expect(withFileLock(path, () => 1, { timeoutMs: 1000 })).toBe(1);
  });

  test.skipIf(!onLinux)("a reused pid does not keep it (needs /proc)", async () => {
    const path = join(scratch(), "s");
    await startHolder(path);
    const entry = fs.readdirSync(`${path}.lock`)[0]!;
    const startedEarlier = entry.replace(/^(\d+-\d+-\d+)-\d+/, "$1-1");
    fs.renameSync(join(`${path}.lock`, entry), join(`${path}.lock`, startedEarlier));
    expect(withFileLock(path, () => 1, { timeoutMs: 0 })).toBe(1);
  });

  test("a holder on another host is respected for ten minutes", () => {
    const heldSince = (time: number) => join(scratch({ [`s.lock/${time}-999999-1-1-1@elsewhere+x+holding`]: "" }), "s");
    expect(() => withFileLock(heldSince(Date.now()), () => 1, { timeoutMs: 0 })).toThrow(/on elsewhere/);
    expect(withFileLock(heldSince(Date.now() - 11 * 60_000), () => 1, { timeoutMs: 0 })).toBe(1);
  });

  test("a suspended waiter does not hold up the queue", () => {
    const root = scratch({ [`s.lock/${Date.now() - 5}-999999-1-1-1@elsewhere+x+waiting`]: "" });
    expect(withFileLock(join(root, "s"), () => 1, { timeoutMs: Infinity })).toBe(1);
  });

  test("it nests, creates parents, and is released when the work throws", () => {
    const root = scratch();
    const path = join(root, "a/s");
    const work = () => {
      new JsonFile(path).write({});
      expect(fs.readdirSync(`${path}.lock`)).toHaveLength(1);
      throw new RangeError("mine");
    };
    expect(() => withFileLock(path, work)).toThrow(RangeError);
    expect(fs.readdirSync(join(root, "a"))).toEqual(["s"]);
  });
});

describe("crashes and bad disks", () => {
  test.each(["writeSync", "fsyncSync", "chmodSync", "renameSync", "rmdirSync", "unlinkSync"])(
    "SIGKILL at %s leaves the old or the new file, and the next write tidies up",
    async (step) => {
      const root = scratch({ s: '{"v":"old"}' });
      const path = join(root, "s");
      const child = start(path, `fs.${step} = () => process.kill(process.pid, "SIGKILL"); file.write({ v: "new" })`);
      expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
      expect(JSON.parse(read(root, "s")).v).toMatch(/^(old|new)$/);
      expect(fs.readdirSync(root).length).toBeGreaterThan(1);
      new JsonFile(path, { timeoutMs: 1000 }).write({});
      expect(fs.readdirSync(root)).toEqual(["s"]);
    },
  );

  const canMount = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "none", tmpdir()]).status === 0;
  test.skipIf(!canMount)("a full disk gives disk-full and keeps the old file (needs unshare and mount)", () => {
    const root = scratch();
    const body = `file.write({ v: "old" });
      const code = codeOf(() => file.write({ v: "x".repeat(200000) }));
      console.log(code, file.load({}).v, fs.readdirSync(require("node:path").dirname(path)).length)`;
    const mountAndRun = 'mount -t tmpfs -o size=64k none "$1" && exec "$2" -e "$3"';
    const args = ["-rm", "sh", "-c", mountAndRun, "sh", root, process.execPath, script(join(root, "s"), body)];
    expect(spawnSync("unshare", args, { encoding: "utf8" }).stdout).toBe("disk-full old 1\n");
  });

  test.skipIf(process.platform === "win32")(
    "a short write gives disk-full and keeps the old file (needs ulimit)",
    () => {
      const root = scratch({ s: "{}" });
      const body = `console.log(codeOf(() => file.write({ v: "x".repeat(200000) })))`;
      const args = ["-c", 'ulimit -f 16 && exec "$0" -e "$1"', process.execPath, script(join(root, "s"), body)];
      expect(spawnSync("sh", args, { encoding: "utf8" }).stdout).toBe("disk-full\n");
      expect([fs.readdirSync(root), read(root, "s")]).toEqual([["s"], "{}"]);
    },
  );

  test.skipIf(!process.getuid)("missing permissions are errors, never an empty file (needs POSIX modes)", async () => {
    const root = scratch({ "locked/s": '{"v":"old"}', secret: "{}" });
    fs.chmodSync(root, 0o777);
    fs.chmodSync(join(root, "locked"), 0o555);
    fs.chmodSync(join(root, "secret"), 0);
    const child = start(
      join(root, "locked/s"),
      `if (process.getuid() === 0) process.setuid(65534);
       const secret = new JsonFile(path + "/../../secret");
       const attempts = [() => file.write({}), () => secret.load({}), () => secret.write({})];
       console.log(...attempts.map(codeOf), file.load({}).v)`,
    );
    const output = String(await once(child.stdout, "data"));
    fs.chmodSync(join(root, "locked"), 0o755);
    expect(output).toBe("permission-denied permission-denied permission-denied old\n");
  });
});

test("reading loads neither write-file-atomic nor node:crypto", async () => {
  const body = `file.load({}); fs.writeSync(1, JSON.stringify([...Object.keys(require.cache), ...process.moduleLoadList]))`;
  const root = scratch({ s: "{}" });
  fs.writeFileSync(join(root, "reader.cjs"), script(join(root, "s"), body));
  const { stdout } = spawnSync(process.execPath, [join(root, "reader.cjs")], { encoding: "utf8" });
  expect(stdout).toContain("index.cjs");
  expect(stdout).not.toMatch(/write-file-atomic|NativeModule crypto/);
});
