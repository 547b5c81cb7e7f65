// A random person acts between ws's commands. Nothing of theirs is lost, nothing private leaks, and "Up to date" is true.
import { existsSync, mkdirSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { killedAtRename, ws } from "../test-support/cli.js";
import { commitAll, gitRepo } from "../test-support/git.js";
import { filesAt, isBelow, meddler, realOf, textAt } from "../test-support/meddler.js";
import { git, homeEnv, scratch, writeFiles } from "../test-support/scratch.js";
import { note } from "../test-support/workspace.js";

const TARGETS = ["claude", "codex", "gemini-cli", "opencode"];
const SKILL_FOLDERS = [".agents/skills", ".codex/skills", ".gemini/skills"];
const LEVELS = ["", "/rel", "/rel/SKILL.md", "/rel/run.sh", "/v", "/v/SKILL.md"];
const OUTPUTS = [
  ...SKILL_FOLDERS.flatMap((folder) => [`${folder}/rel/SKILL.md`, `${folder}/v/SKILL.md`, `${folder}/v/data.txt`]),
  ...["GEMINI.md", ".codex/AGENTS.md", ".gemini/GEMINI.md", ".claude/agents/a.md", ".claude/rules/r.md"],
];
const OWN_FILES = [".ws/rules/mine.md", ".ws/mine.txt", ...SKILL_FOLDERS.map((folder) => `${folder}/rel/mine.txt`)];
const MOVABLE = [...SKILL_FOLDERS, ".codex", ".claude/agents", ".claude/settings.json", ".gemini/settings.json"];
const INPUTS = ["instructions", "rel", "run", "v", "data", "rule", "agent"] as const;
const HUSHED = ["skill", "asset", "rule", "agent"] as const;

const pick = fc.constantFrom;
const weighted = <T>(weight: number, arbitrary: fc.Arbitrary<T>) => ({ weight, arbitrary });
const command = fc.oneof(
  weighted(8, pick(["publish"])),
  weighted(2, pick(["publish", "--force"])),
  weighted(2, pick(["check"], ["publish", "--dry-run"], ["publish", "--target", "codex"])),
  weighted(2, pick(["absorb"], ["import"])),
);
const step = fc.oneof(
  weighted(
    3,
    fc.record({ swap: pick(...SKILL_FOLDERS), level: pick(...LEVELS), how: pick("link", "reverse", "move") }),
  ),
  weighted(1, fc.record({ toDotfiles: pick(...MOVABLE) })),
  weighted(1, fc.record({ toVault: pick(...SKILL_FOLDERS), how: pick("link", "reverse") })),
  weighted(
    2,
    fc.record({
      copy: pick("GEMINI.md", "CLAUDE.md", ...SKILL_FOLDERS, ".claude/skills"),
      level: pick("", "", "/rel", "/v"),
    }),
  ),
  weighted(4, fc.record({ edit: pick(...INPUTS) })),
  weighted(1, fc.record({ drop: pick("rel", "v", "rule", "agent") })),
  weighted(2, fc.record({ editOutput: pick(...OUTPUTS), isNumber: fc.boolean() })),
  weighted(1, fc.record({ add: pick(...OWN_FILES) })),
  weighted(2, fc.record({ hush: pick(...HUSHED), byMode: fc.boolean() })),
  weighted(1, fc.record({ ignore: pick(".codex/", ".agents/", "GEMINI.md", ".gemini/"), isOn: fc.boolean() })),
  weighted(2, fc.record({ targets: fc.subarray(TARGETS, { minLength: 1 }), links: fc.boolean() })),
  weighted(1, fc.constant({ commits: true })),
);
const round = fc.record({
  steps: fc.array(step, { minLength: 1, maxLength: 3 }),
  command,
  killAt: fc.oneof(weighted(3, fc.constant(undefined)), weighted(1, fc.nat(8))),
});
const history = fc.record({
  isShared: fc.boolean(),
  links: fc.boolean(),
  rounds: fc.array(round, { minLength: 4, maxLength: 7 }),
  eject: pick(["eject"], ["eject", "--remove-outputs"]),
  killEjectAt: fc.oneof(fc.constant(undefined), fc.nat(20)),
});

function openWorld(isUser: boolean, isShared: boolean) {
  const [home, root] = [scratch(), gitRepo()];
  const env = homeEnv(home);
  const [top, own] = isUser ? [home, join(home, ".config/ws")] : [root, root];
  for (const folder of isUser ? [".claude", ".codex", ".gemini", ".config/opencode"] : [])
    mkdirSync(join(home, folder), { recursive: true });
  const state = isUser ? join(home, ".local/state/ws/user/record") : join(root, ".ws");
  const at = (path: string) =>
    path.startsWith(".ws/") ? join(state, path.slice(4)) : join(path.startsWith("vault/") ? own : top, path);
  const me = meddler();
  const instructions = isUser ? ".claude/CLAUDE.md" : "AGENTS.md";
  const described = (name: string) => (word: string) =>
    note([`name: ${name}`, "description: d"], `Take no more than 3. ${word}\n`);
  const plain = (word: string) => `Take no more than 3. ${word}\n`;
  const inputs = {
    instructions: [instructions, plain],
    rel: [".claude/skills/rel/SKILL.md", described("rel")],
    run: [".claude/skills/rel/run.sh", plain],
    v: ["vault/skills/v/SKILL.md", described("v")],
    data: ["vault/skills/v/data.txt", plain],
    rule: ["vault/rules/r.md", plain],
    agent: ["vault/agents/a.md", described("a")],
  } as const;
  const hushed = {
    skill: ["vault/skills/p/SKILL.md", described("p")],
    asset: ["vault/skills/v/creds.txt", plain],
    rule: ["vault/rules/p.md", plain],
    agent: [".claude/agents/p.md", described("p")],
  } as const;
  const world = {
    me,
    at,
    root,
    home,
    top,
    env,
    inputs,
    hushed,
    isUser,
    /** By input: the word that it holds now. */
    current: new Map<string, string>(),

    targets: TARGETS,
    ignored: new Set<string>(),
    configure(targets: string[], links: boolean) {
      world.targets = targets;
      const layout = isShared ? "shared" : "separate";
      const text = `targets: [${targets}]\nlayout: ${layout}\nlinks: ${links && !isUser}\nmirror: [${instructions}, .claude/skills]\n`;
      writeFiles(own, { "ws.yaml": text });
    },
    edit(name: (typeof INPUTS)[number]) {
      const [path, make] = inputs[name];
      // A file beside a skill that is gone would be a note of its own.
      if ((name === "run" && !existsSync(at(inputs.rel[0]))) || (name === "data" && !existsSync(at(inputs.v[0]))))
        return;
      const word = me.write(at(path), (_text, made) => make(made));
      // Whoever writes a file anew has given up its earlier text, wherever they had moved that.
      if (word) me.words.delete(world.current.get(name)!);
      if (word) world.current.set(name, word);
    },
  };
  writeFiles(own, { "vault/hooks/h.md": note(["ap-event: Stop", "ap-command: done"], "") });
  return world;
}

type World = ReturnType<typeof openWorld>;

function act(world: World, action) {
  const { me, at, top, root, isUser } = world;
  const setIgnored = (pattern: string, isOn: boolean) => {
    world.ignored[isOn ? "add" : "delete"](pattern);
    writeFiles(root, { ".gitignore": [...world.ignored].map((line) => `/${line}\n`).join("") });
  };
  const swap = (output: string, input: string) =>
    action.how === "link" ? me.replaceByLink(output, input) : me.moveOver(input, output, action.how === "reverse");
  if (action.swap) swap(at(action.swap + action.level), at(`.claude/skills${action.level}`));
  if (action.toVault) swap(at(`${action.toVault}/v`), at("vault/skills/v"));
  if (action.toDotfiles)
    me.moveOver(at(action.toDotfiles), join(top, "dotfiles", action.toDotfiles.replaceAll("/", "-").slice(1)), true);
  if (action.copy) me.replaceByCopy(at(action.copy + action.level));
  if (action.edit) world.edit(action.edit);
  if (action.drop) me.remove(at(world.inputs[action.drop][0].replace("/SKILL.md", "")));
  if (action.editOutput && existsSync(at(action.editOutput))) {
    const numbered = (text: string, word: string) => text.replace(/than \d+\./, `than ${word}.`);
    if (action.isNumber) me.write(at(action.editOutput), numbered, undefined, true);
    else me.write(at(action.editOutput), (text, word) => `${text}\n${word}\n`);
  }
  if (action.add) me.write(at(action.add), (_text, word) => word);
  if (action.hush) {
    const [path, make] = world.hushed[action.hush];
    const byMode = isUser || action.byMode;
    const isTracked = !isUser && git(root, "ls-files", "--", path) !== "";
    const isPlainPlace =
      realOf(at(path.split("/").slice(0, -1).join("/"))) === at(path.split("/").slice(0, -1).join("/")) ||
      !existsSync(join(at(path), ".."));
    if (isTracked || !isPlainPlace || (action.hush === "asset" && !existsSync(at(world.inputs.v[0])))) return;
    if (!byMode) setIgnored(path, true);
    me.write(at(path), (_text, word) => make(word), byMode ? "closed" : "ignored");
    if (byMode) me.setMode(at(path), true);
  }
  if (action.ignore && !isUser) setIgnored(action.ignore, action.isOn);
  if (action.targets) world.configure(action.targets, action.links);
  if (action.commits && !isUser) commitAll(root);
}

const inGit = (root: string) => git(root, "ls-files", "--cached", "--others", "--exclude-standard").split("\n");
const isBackup = (path: string) => /\/(?:backups|ejected)\//.test(path);
const allFiles = ({ root, home }: World) => [...filesAt(root), ...filesAt(home)];

/** The files that hold a private word and are more exposed than that word's own. */
function findLeaks(world: World): string[] {
  const { root, home, isUser } = world;
  const shown = isUser ? [] : inGit(root);
  const isOpen = (path: string): boolean =>
    path === root || path === home || ((statSync(path).mode & 0o044) !== 0 && isOpen(resolve(path, "..")));
  return allFiles(world).flatMap((path) => {
    const text = `${relative(root, path)}\n${textAt(path)}`;
    const leaked = [
      ...(isOpen(path) ? (text.match(/closed\d+x/g) ?? []) : []),
      ...(shown.includes(relative(root, path)) ? (text.match(/ignored\d+x/g) ?? []) : []),
    ];
    return leaked.map((word) => `${word} in ${path}`);
  });
}

function run(world: World, args: string[], killAt?: number) {
  const { me, at, root, env, inputs } = world;
  const exposedBefore = findLeaks(world).map((leak) => leak.split(" ")[0]);
  const full = [...args, ...(world.isUser ? ["--user"] : [])];
  const { status, stdout, stderr } = ws(root, full, killAt === undefined ? { env } : killedAtRename(killAt, env));
  const said = `ws ${full.join(" ")}: ${status}\n${stderr}${stdout}`;
  expect(said).not.toMatch(/internal-error|io-error|changed-meanwhile|would-leak/);

  const noteFiles = Object.values(inputs).map(([path]) => realOf(at(path)));
  const holds = (path: string, word: string) => textAt(path).includes(word);
  for (const [word, real] of me.words) {
    const absorbedIn =
      args[0] === "absorb" && allFiles(world).find((path) => path.includes("/vault/") && holds(path, word));
    if (absorbedIn) me.words.set(word, absorbedIn);
    if (absorbedIn || (realOf(real) === real && holds(real, word))) continue;
    const isNamed = (path: string) => status === null || said.includes(/backups\/[^/]+|ejected\/[^/]+/.exec(path)![0]);
    const isInBackup = allFiles(world).some((path) => isBackup(path) && isNamed(path) && holds(path, word));
    // Import has taken it into a note, or absorb has, or eject has moved a rule's text.
    const isMoved = allFiles(world).some((path) => /\/vault\/|rule-texts/.test(path) && holds(path, word));
    expect(!noteFiles.includes(real) && (isInBackup || isMoved), `${word} at ${real} is lost\n${said}`).toBe(true);
    me.words.delete(word);
  }

  // What the person has laid open themselves, as by moving an ignored file, is no leak of ws's.
  const leaks = findLeaks(world).filter((leak) => !exposedBefore.includes(leak.split(" ")[0]));
  expect(leaks, said).toEqual([]);
  expect(
    (said.match(/(?:closed|ignored)\d+x/g) ?? []).filter((word) => !exposedBefore.includes(word)),
    said,
  ).toEqual([]);

  return { status, said };
}

/** The inputs of which a harness loads another text than the present one, or none. */
function findBehind(world: World): string[] {
  const { me, at, root, home, env, isUser, inputs, targets } = world;
  const { loads } = JSON.parse(ws(root, ["loads", "--json", ...(isUser ? ["--user"] : [])], { env }).stdout);
  const fileOf = ({ path }) => (path.startsWith("~/") ? join(home, path.slice(2)) : resolve(root, path));
  const isTheirs = (path: string) =>
    [...me.ownCopies].some((copy) => isBelow(realOf(path) ?? path, copy)) ||
    [...me.words.values()].includes(realOf(path)!);
  return (["instructions", "rel", "v", "rule"] as const).flatMap((name) => {
    const word = world.current.get(name)!;
    if (!textAt(at(inputs[name][0])).includes(word)) return [];
    // A mirrored file that git ignores is one person's, and is not shared.
    if (!isUser && name === "rel" && !inGit(root).includes(relative(root, realOf(at(inputs.rel[0]))!))) return [];
    return targets.flatMap((target) => {
      const files = loads
        .filter((load) => load.target === target && (name.length > 3 ? load.kind === "rule" : load.name === name))
        .map(fileOf);
      const hasOwn = name !== "rule" && files.some((path) => isTheirs(path) && !path.includes("/vault/"));
      return hasOwn || files.some((path) => textAt(path).includes(word)) ? [] : `${target} lacks ${name}: ${files}`;
    });
  });
}

test.each([
  ["in a project", false],
  ["under --user", true],
])("%s, no word is lost or leaked, and what is up to date is loaded", { timeout: 0 }, (_where, isUser) => {
  const property = fc.property(history, ({ isShared, links, rounds, eject, killEjectAt }) => {
    const world = openWorld(isUser, isShared);
    world.configure(TARGETS, links);
    for (const name of INPUTS) world.edit(name);
    expect(run(world, ["publish"]).status).toBe(0);
    // After an import, or once ws has left a stale copy to the person, what is loaded is theirs to say.
    let isTheirs = false;
    for (const { steps, command: args, killAt } of rounds) {
      for (const action of steps) act(world, action);
      const { status, said } = run(world, args, killAt);
      isTheirs ||= args[0] === "import" || said.includes("warning released-output: No note goes here");
      const isWhole = args.join() === "check" || (args[0] === "publish" && !/--(?:target|dry-run)/.test(args.join()));
      if (status !== 0 || !isWhole) continue;
      const isTold = (lack: string) => said.includes(`not-loaded [${lack.split(" ")[0]}]`);
      if (!isTheirs)
        expect(
          findBehind(world).filter((lack) => !isTold(lack)),
          said,
        ).toEqual([]);
      // What ws has just left to the person may be read as a note from now on, and a loss that it has named be mended.
      if (args[0] === "publish" && !/released-output|stops-loading|Remove the link/.test(said))
        expect(run(world, ["publish"]).said, said).toContain("Up to date");
    }
    if (run(world, eject, killEjectAt).status === null) expect(run(world, eject).said).not.toContain("foreign-file");
  });
  fc.assert(property, { numRuns: Number(process.env.WS_RUNS ?? 3), endOnFailure: true });
});
