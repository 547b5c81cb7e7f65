import { chmodSync, existsSync, readFileSync, readdirSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { withoutCredentials } from "@ws/repo";
import { readOverrideMetadata } from "@ws/sentinel";
import { zipSync, type Zippable } from "fflate";
import { describe, expect, onTestFinished, test } from "vitest";
import { git, read, readTree, scratch, writeFiles, type Files } from "../../../../test-support/scratch.js";
import { initFromTemplate } from "./index.js";

const options = { wsVersion: "1.2.3" };
const text = (content: string) => Buffer.from(content);
const withMode = (content: string, mode: number): Zippable[string] => [text(content), { os: 3, attrs: mode << 16 }];
const link = (target: string) => withMode(target, 0o120777);
const zipFile = (entries: Zippable | Uint8Array) =>
  join(scratch({ "t.zip": entries instanceof Uint8Array ? entries : zipSync(entries) }), "t.zip");

async function seed(source: string, ref?: string) {
  const root = scratch();
  return { root, ...(await initFromTemplate(root, { source, ref }, options)) };
}

async function expectRefused(source: string, code: string, message: string | RegExp, ref?: string) {
  const root = scratch();
  const error = await initFromTemplate(root, { source, ref }, { ...options, timeoutMs: 1000 }).catch((e) => e);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  expect(readdirSync(root)).toEqual([]);
  return error as Error;
}

function commit(root: string, files: Files = {}) {
  writeFiles(root, files);
  git(root, "init", "-q");
  git(root, "add", "-A");
  git(root, "commit", "-qm", "Change");
  return git(root, "rev-parse", "HEAD");
}

async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

describe("a folder", () => {
  test("delivers only workspace/, with run bits and inner links", async () => {
    const source = scratch({ "README.md": "admin", "workspace/AGENTS.md": "a\r\n", "workspace/é x/run.sh": "exit 1" });
    chmodSync(join(source, "workspace/é x/run.sh"), 0o755);
    symlinkSync("AGENTS.md", join(source, "workspace/CLAUDE.md"));
    const { root, sha } = await seed(source);
    expect(existsSync(join(root, "README.md"))).toBe(false);
    expect(read(root, "AGENTS.md")).toBe("a\r\n");
    expect(readlinkSync(join(root, "CLAUDE.md"))).toBe("AGENTS.md");
    expect(statSync(join(root, "é x/run.sh")).mode & 0o100).toBe(0o100);
    expect(readOverrideMetadata(root)).toEqual({
      completed_at: expect.stringMatching(/^\d{4}-.*Z$/),
      ws_version: "1.2.3",
      override: "true",
      template_source: source,
      template_sha: sha,
    });
    expect(read(root, ".ws/template.json")).not.toContain(source);
  });

  test("that is a checkout leaves out .git, ignored files and the admin's own state", async () => {
    const source = scratch({ ".env": "secret", ".claude/init-complete": "override: false" });
    const state = { ".ws/prompt-roots.json": "{}", ".ws/template.json": "{}", ".ws/published.json": "{}" };
    commit(source, { ".gitignore": ".env\n.claude/init-complete\n", a: "a", ...state });
    const { root, changes } = await seed(source);
    expect(changes.filter(({ action }) => action === "added").map(({ path }) => path)).toEqual([
      ".gitignore",
      ".ws/published.json",
      "a",
    ]);
    expect(readdirSync(root).sort()).toEqual([".claude", ".gitignore", ".ws", "a"]);
  });

  test("keeps files that differ; force replaces them after a backup", async () => {
    const source = scratch({ a: "theirs", same: "x\n", "dir/b": "b" });
    const root = scratch({ a: "mine", same: "x\r\n", dir: "a file" });
    const first = await initFromTemplate(root, { source }, options);
    expect(first.changes.map(({ path, action }) => `${action} ${path}`)).toEqual(["kept a", "kept dir/b"]);
    expect(read(root, "a")).toBe("mine");
    const { changes } = await initFromTemplate(root, { source }, { ...options, force: true });
    expect([read(root, "a"), read(root, changes[0]!.backup!), read(root, "dir")]).toEqual(["theirs", "mine", "a file"]);
  });

  test("force replaces a link, not the file behind it", async () => {
    const [root, outside] = [scratch(), scratch({ a: "outside" })];
    symlinkSync(join(outside, "a"), join(root, "a"));
    await initFromTemplate(root, { source: scratch({ a: "theirs" }) }, { ...options, force: true });
    expect([read(root, "a"), read(outside, "a")]).toEqual(["theirs", "outside"]);
  });

  test.each(["docs", ".claude", ".ws"])("is refused when the workspace's %s is a link to elsewhere", async (name) => {
    const [root, outside] = [scratch(), scratch()];
    symlinkSync(outside, join(root, name));
    await expect(initFromTemplate(root, { source: scratch({ "docs/a": "a" }) }, options)).rejects.toThrow(/link/);
    expect([readdirSync(outside), readdirSync(root)]).toEqual([[], [name]]);
  });

  test("that is missing or empty is named as such", async () => {
    await expectRefused(join(scratch(), "nope"), "template-not-found", "no template at");
    await expectRefused(scratch(), "template-invalid", "no files");
  });
});

describe("git", () => {
  test("takes the default branch, a tag or a short commit, byte for byte", async () => {
    const source = scratch({ "run.sh": "" });
    chmodSync(join(source, "run.sh"), 0o755);
    const first = commit(source, { a: "one\n", ".gitattributes": "a eol=crlf export-ignore\n" });
    git(source, "tag", "-am", "v1", "v1");
    const second = commit(source, { a: "two\n" });
    const url = pathToFileURL(source).href;
    for (const [ref, sha, content] of [
      [undefined, second, "two\n"],
      ["v1", first, "one\n"],
      [first.slice(0, 8), first, "one\n"],
    ]) {
      const { root } = await seed(url, ref);
      expect([readOverrideMetadata(root)?.template_sha, read(root, "a")]).toEqual([sha, content]);
      expect(statSync(join(root, "run.sh")).mode & 0o100).toBe(0o100);
    }
    await expectRefused(url, "template-fetch-failed", 'no branch, tag or commit "v9"', "v9");
    await expectRefused(url, "template-invalid", "not a source or a ref", "--all");
  });

  test("clones over HTTP from a URL that does not end in .git", async () => {
    const source = scratch();
    const sha = commit(source, { a: "a" });
    git(source, "update-server-info");
    const host = await serve((request, response) => {
      const file = join(source, ".git", request.url!.replace(/^\/team|\?.*/g, ""));
      if (statSync(file, { throwIfNoEntry: false })?.isFile()) response.end(readFileSync(file));
      else response.writeHead(404).end();
    });
    expect(await seed(`http://me:hunter2@${host}/team`)).toMatchObject({ sha, source: `http://${host}/team` });
  });
});

describe("a zip", () => {
  test("loses its lone top folder and keeps run bits", async () => {
    const entries = {
      "t-main/workspace/café.sh": withMode("x", 0o100755),
      "t-main/x": text(""),
      "__MACOSX/y": text(""),
    };
    const { root, changes, sha } = await seed(zipFile(entries));
    expect(changes).toEqual([{ path: "café.sh", action: "added" }]);
    expect(statSync(join(root, "café.sh")).mode & 0o100).toBe(0o100);
    expect(sha).toMatch(/^sha256:[0-9a-f]{64}$/);
  });

  test("keeps a lone .claude/, also with Windows separators", async () => {
    const { root } = await seed(zipFile({ ".claude\\settings.json": text("{}") }));
    expect(read(root, ".claude/settings.json")).toBe("{}");
  });

  test.each<[string, Zippable]>([
    ["leaves the workspace", { "../up": text("") }],
    ["leaves the workspace", { "C:\\up": text("") }],
    ["under .git/", { "sub/.GIT/config": text("") }],
    ["under .git/", { ".git/config": text("") }],
    ["written by init", { ".Claude/init-complete": text("override: false") }],
    ["is a link to", { out: link("../x") }],
    ["is a link to", { out: link("/x") }],
    ["is a link to", { hooks: link(".git/hooks") }],
    ["is a link to", { here: link("."), out: link("here/..") }],
    ["is a link to", { loop: link("loop") }],
    ["both a folder and", { dir: link("a"), "dir/x": text("") }],
    ["would become", { ".claude": link("c"), "c/init-complete": text("") }],
    ["same file as", { A: text("") }],
  ])("is refused: %s (%#)", async (message, entries) => {
    await expectRefused(zipFile({ a: text("a"), ...entries }), "template-unsafe", message);
  });

  test("past a limit is refused from its listing", async () => {
    const many = Object.fromEntries(Array.from({ length: 20_001 }, (_, index) => [`f${index}`, new Uint8Array()]));
    await expectRefused(zipFile(zipSync(many, { level: 0 })), "template-too-large", "20,000 files");
    const big = Buffer.from(zipSync({ a: text("a".repeat(100)) }));
    big.writeUInt32LE(513 * 1024 * 1024, big.indexOf("PK\x01\x02") + 24);
    await expectRefused(zipFile(big), "template-too-large", "512 MiB");
  });

  test("that is damaged is refused", async () => {
    const bytes = Buffer.from(zipSync({ a: text("payload") }, { level: 0 }));
    await expectRefused(zipFile(bytes.subarray(0, 50)), "template-invalid", "not a readable zip");
    bytes.write("X", bytes.indexOf("payload"));
    await expectRefused(zipFile(bytes), "template-invalid", "checksum");
  });
});

describe("HTTP", () => {
  const zip = zipSync({ a: text("a") });

  test("follows a redirect, sends credentials to the first origin only, and stores none", async () => {
    const seen: unknown[] = [];
    const files = await serve((request, response) => {
      seen.push(request.headers.authorization);
      response.end(zip);
    });
    const host = await serve((request, response) => {
      seen.push(request.headers.authorization);
      response.writeHead(302, { location: `http://${files}/blob` }).end();
    });
    const { root, source } = await seed(`http://me:hunter2@${host}/archive?sha=main&private_token=hunter3`);
    expect(seen).toEqual([`Basic ${btoa("me:hunter2")}`, undefined]);
    expect([source, read(root, "a")]).toEqual([`http://${host}/archive?sha=main`, "a"]);
    expect(JSON.stringify(readTree(root))).not.toContain("hunter");
  });

  test.each<[string, RequestListener]>([
    ["HTTP 404", (_, response) => response.writeHead(404).end()],
    ["not a zip", (_, response) => response.end("<html>Sign in</html>")],
    ["redirect", (_, response) => response.writeHead(302, { location: "/t.zip" }).end()],
    ["stopped answering", () => undefined],
    [
      "cut off",
      (_, response) => {
        response.writeHead(200, { "content-length": zip.length }).write(zip.subarray(0, 20));
        setTimeout(() => response.destroy(), 100);
      },
    ],
  ])("reports %s without the password", async (message, listener) => {
    const url = `http://me:hunter2@${await serve(listener)}/t.zip`;
    expect((await expectRefused(url, "template-fetch-failed", message)).message).not.toContain("hunter2");
  });
});

test.each([
  ["https://token@example.com/t.git", "https://example.com/t.git"],
  ["https://me:p@ss@example.com/t.zip?X-Amz-Signature=1#x", "https://example.com/t.zip"],
  ["ssh://git:pw@example.com/t", "ssh://git@example.com/t"],
  ["git@example.com:team/t.git", "git@example.com:team/t.git"],
])("withoutCredentials(%s)", (source, expected) => {
  expect(withoutCredentials(source)).toBe(expected);
});

test("a zip comes through the proxy that the environment names, unless its host is exempt", async () => {
  const zip = zipSync({ "AGENTS.md": text("Ours.") });
  const asked: string[] = [];
  const [origin, proxy] = await Promise.all(
    ["origin", "proxy"].map((name) =>
      serve((request, response) => {
        asked.push(`${name} ${request.url}`);
        response.end(zip);
      }),
    ),
  );
  const source = `http://${origin}/t.zip`;
  for (const exempt of ["", "127.0.0.1"])
    await initFromTemplate(
      scratch(),
      { source },
      { ...options, env: { HTTP_PROXY: `http://${proxy}`, NO_PROXY: exempt } },
    );
  expect(asked).toEqual([`proxy ${source}`, "origin /t.zip"]);
});
