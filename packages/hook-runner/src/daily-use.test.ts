import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratch } from "../../../test-support/scratch.js";
import { judgeCall } from "./index.js";
import fc from "fast-check";

const { WS_CORPUS, WS_PWSH } = process.env;
const RULES = ["Read(./.env)", "Read(./secrets/**)", "Edit(/migrations/**)", "Bash(curl *)", "Bash(rm -rf *)"];

function project(deny = RULES) {
  const root = scratch({ ".env": "KEY=1", "secrets/key.txt": "KEY", "migrations/1.sql": "a", "src/a.ts": "TODO" });
  const judge = (tool_name, tool_input, shell?) =>
    judgeCall([{ targets: ["x"], deny }], "x", { tool_name, tool_input, shell }, root, root).rule;
  return { root, judge, ruleFor: (command, shell?) => judge("Bash", { command }, shell) };
}

describe("in a POSIX shell", () => {
  test.each([
    "cat > get.sh <<'EOF'\ncurl localhost\nEOF",
    "git commit -m \"$(cat <<'EOF'\nIt's fixed\nEOF)\"",
    "command -v curl",
    "tools=(curl wget)",
    "grep -rn TODO . --exclude=.env",
    "rg -t ts '.env'",
    "kubectl get secrets",
    "git checkout -b secrets",
    "(cd migrations && ls) && echo hi > out.txt",
    "cd migrations && ls 2>&1",
    "cd migrations; cd ..; touch a",
    "case $1 in curl|wget) echo net;; esac",
    "for tool in curl jq; do which $tool; done",
    "gh pr create --title 'Ignore .env' --body secrets/key.txt",
    "sed -n 1p migrations/1.sql",
    "jq .env package.json",
  ])("%j runs", (line) => expect(project().ruleFor(line)).toBeUndefined());

  test.each([
    ["cd migrations && apply_patch <<'EOF'\n*** Add File: 2.sql\n+a\nEOF", 2],
    ["find . -name x -exec rm -rf {} +", 4],
    ["find migrations -delete", 2],
    ["sed -Ei s/a/b/ migrations/1.sql", 2],
    ["cat .{env,gitignore}", 0],
    ["cat */key.txt", 1],
    ["sh -cx 'cat .env'", 0],
    ["git show HEAD:.env", 0],
    ["cd missing; cat secrets/key.txt", 1],
    ["grep -f .env src/a.ts", 0],
  ])("%j is stopped", (line, rule) => expect(project().ruleFor(line)).toBe(RULES[rule]));

  test("a call's own folder counts", () => {
    const { judge } = project();
    for (const key of ["dir_path", "workdir", "cwd"])
      expect(judge("Bash", { command: "cat key.txt", [key]: "secrets" })).toBe(RULES[1]);
  });
});

test("a search is stopped only if it would show a denied file's text", () => {
  const { judge } = project();
  expect(
    [{ pattern: "KEY=" }, { pattern: "TODO" }, { pattern: "KEY", glob: "*.ts" }].map((input) => judge("Grep", input)),
  ).toEqual([RULES[0], undefined, undefined]);
});

test("an unknown tool is checked by what its input looks like", () => {
  const { judge } = project();
  expect([
    judge("new_tool", { edits: [{ targetPath: "migrations/1.sql" }] }),
    judge("new_tool", { command: "curl a" }),
    judge("read_more", { path: "migrations/1.sql" }),
    judge("new_tool", { text: ".env" }),
  ]).toEqual([RULES[2], RULES[3], undefined, undefined]);
});

describe("in PowerShell", () => {
  test.each([
    'Write-Host "a`nb"',
    "npm test `\n  --silent",
    'cd "C:\\my repo\\"; npm test',
    "$text = @'\ncurl a\n'@",
    "Get-Content migrations/1.sql",
    "Select-String .env README.md",
    "Set-Content .gitignore .env",
    "if (Test-Path .env) { 'curl a' } <# curl b #>",
  ])("%j runs", (line) => expect(project().ruleFor(line, "powershell")).toBeUndefined());

  test.each([
    ["Get-Content .\\.env", 0],
    ["Set-Content migrations/1.sql x", 2],
    ["'a' | Out-File -Append -FilePath migrations\\1.sql", 2],
    ["$key = gc secrets\\key.txt -Raw", 1],
    ["Remove-Item -Recurse -Force build", 4],
    ["& curl.exe a", 3],
    ["[IO.File]::ReadAllText('.env')", 0],
  ])("%j is stopped", (line, rule) => expect(project().ruleFor(line, "powershell")).toBe(RULES[rule]));

  test.skipIf(!WS_PWSH)("a rule stops just the lines by which pwsh writes the file (skipped without WS_PWSH)", () => {
    const of = (...choices) => fc.constantFrom(...choices);
    const action = of(
      "Set-Content § x",
      "set-content -Value x -Path §",
      "Add-Content -LiteralPath:§ x",
      "'x' | Out-File §",
      "'x' > §",
      "echo x >>§",
      "New-Item -ItemType File §",
      "ni § -Force",
      "Copy-Item src/a.ts §",
      "Copy-Item -Destination § src/a.ts",
      "Set-Content `\n § x",
      "'x' | Tee-Object -FilePath §",
      "Write-Output §",
      "Test-Path §",
    );
    const path = of("db/¤", "db\\¤", "'db/¤'", '"db/¤"', ".\\db\\¤", "src/../db/¤", "‘db/¤’", "src/¤");
    const around = of(
      "$( ¶ )",
      "& { ¶ }",
      "if ($true) { ¶ }",
      "if($false){ 1 }else{ ¶ }",
      "$a = $( ¶ )",
      "'it''s'; ¶",
      '"a`"b"; ¶',
      '"C:\\"; ¶',
      "1 | ForEach-Object { ¶ }",
      "try { ¶ } catch {}",
      "<# it's #> ¶",
      "1 # it's\n¶",
      "$t = @'\nit's\n'@\n¶",
      "foreach ($i in 1..1) { ¶ }",
      "@( ¶ )",
      "$h = @{ a = $( ¶ ) }",
    );
    const lines = fc
      .sample(fc.tuple(action, path, fc.array(around, { maxLength: 3 })), {
        seed: 1,
        numRuns: Number(process.env.WS_RUNS ?? 400),
      })
      .map(([verb, file, layers], at) =>
        layers.reduce((text, layer) => layer.replace("¶", () => text), verb.replace("§", file.replace("¤", `f${at}`))),
      );
    const { root, ruleFor } = project(["Edit(/db/**)"]);
    const script =
      "mkdir db; foreach ($line in [Console]::In.ReadToEnd() | ConvertFrom-Json) { try { Invoke-Expression $line >$null } catch {} }";
    spawnSync(WS_PWSH, ["-NoProfile", "-Command", script], {
      cwd: root,
      input: JSON.stringify(lines),
      env: { HOME: scratch(), PATH: "/usr/bin:/bin", POWERSHELL_TELEMETRY_OPTOUT: "1" },
    });
    const written = lines.filter((_, at) => existsSync(join(root, `db/f${at}`)));
    expect(written.length).toBeGreaterThan(100);
    expect(lines.filter((line) => written.includes(line) !== (ruleFor(line, "powershell") !== undefined))).toEqual([]);
  });
});

test.skipIf(!WS_CORPUS)("the corpus's shell blocks are stopped only for a reason (skipped without WS_CORPUS)", () => {
  const unpacked = scratch();
  const each = (folder) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((one) => one.isFile())
      .map((one) => join(one.parentPath, one.name));
  for (const archive of each(WS_CORPUS)) {
    if (/\.tar|\.tgz/.test(archive)) spawnSync("tar", ["xf", archive, "--one-top-level"], { cwd: unpacked });
    if (archive.endsWith(".bundle")) spawnSync("git", ["clone", "-q", "--sparse", archive], { cwd: unpacked });
  }
  for (const name of readdirSync(unpacked))
    spawnSync("git", ["sparse-checkout", "set", "--no-cone", "/.*/", "AGENTS.md", "CLAUDE.md"], {
      cwd: join(unpacked, name),
      env: { ...process.env, GIT_DIR: ".git" },
    });
  const texts = [...each(WS_CORPUS), ...each(unpacked)]
    .filter((path) => /\.mdc?$/.test(path))
    .map((path) => readFileSync(path, "utf8"));
  const blocks = new Set(
    texts.flatMap((text) =>
      Array.from(text.matchAll(/^( *)```(?:bash|sh|shell|zsh)\r?\n(.*?)^\1```/gms), ([, indent, block]) =>
        block.replaceAll(new RegExp(`^${indent}`, "gm"), ""),
      ),
    ),
  );
  const { ruleFor } = project();
  // What a block must hold for each rule to have a reason.
  const REASONS = [
    /(?:cat|grep|source|cp|>|--env-file|\.) .*\.env\b/,
    /secrets\//,
    /(?:>|touch|mkdir|rm|mv|cp) .*migrations/,
    /(?:^|[;|&(=]|sudo|then|do|if|!|until|while|time|watch.*)\s*curl\s/m,
    /\brm -rf /,
  ];
  const [groundless, unread] = [[], []];
  for (const block of blocks) {
    try {
      const rule = ruleFor(block);
      if (rule && !REASONS[RULES.indexOf(rule)].test(block)) groundless.push(block);
    } catch {
      if (spawnSync("bash", ["-n"], { input: block }).status === 0) unread.push(block);
    }
  }
  expect(blocks.size).toBeGreaterThan(800);
  expect([groundless, unread]).toEqual([[], []]);
});
