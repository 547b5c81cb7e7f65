// Packs a workspace with the built ws, and installs the result as `ws pack` says to.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { PackedPlugin } from "@ws/pack";
import type { Diagnostic } from "@ws/repo";
import { claude, codex, copilot, geminiCli } from "./harnesses/index.js";
import type { Harness, Site } from "./harnesses/types.js";
import { readFiles, writeFiles, type Files } from "./support/files.js";
import { programOf } from "./support/install.js";
import { assertIsolated } from "./support/isolation.js";
import type { Call } from "./support/protocols.js";
import { runSession, type Scenario, type Session } from "./support/session.js";
import { config, type Workspace } from "./support/workspace.js";

export const agentName = (harness: Harness, name: string): string =>
  harness === claude || harness === copilot ? `kit:${name}` : name;
export const commandName = (harness: Harness, id: string): string =>
  [claude, codex, copilot].includes(harness) ? `kit:${id}` : id;
export const mcpServer = (harness: Harness, name: string): string => (harness === claude ? `plugin_kit_${name}` : name);

export function skillCall(harness: Harness, name: string, site: Site): Call {
  if (harness === codex) return harness.calls.shell(`cat ~/.codex/plugins/cache/kit/kit/1.0.0/skills/${name}/SKILL.md`);
  return harness.calls.skill(harness === claude ? `kit:${name}` : name, site);
}

const VALIDATORS = new Map([
  // Given the top folder, Claude Code also looks at Gemini CLI's hooks, and warns of their events.
  [
    claude,
    [".", ".claude-plugin/marketplace.json --strict", "plugins/claude --strict"].map(
      (rest) => `claude plugin validate ${rest}`,
    ),
  ],
  [geminiCli, ["gemini extensions validate ."]],
]);

interface Installation {
  /** What `ws pack` said. */
  diagnostics: Diagnostic[];
  /** What the harness's validator printed, if it has one. */
  validation: string;
  /** The files of the harness's plugin. */
  plugin: Files;
  /** Whether a path that the skill `plain` names is a file of the installed plugin. */
  isInstalled: (path: string) => boolean;
}

function install(harness: Harness, workspace: Workspace, site: Site, notes: Files): Installation {
  const { root, project, home } = workspace;
  const author = join(root, "the kit");
  const handed = join(root, "handed out");
  const plugin = "plugin: { name: kit, version: 1.0.0, description: A kit. }\n";
  writeFiles(author, { ...notes, "ws.yaml": config()["ws.yaml"] + plugin + (notes["ws.yaml"] ?? "") });
  for (const path of Object.keys(notes)) if (path.includes("/bin/")) chmodSync(join(author, path), 0o755);
  const packed = JSON.parse(workspace.print("pack", "--json", "--cwd", author, "--out", handed)) as {
    ok: boolean;
    diagnostics: Diagnostic[];
    plugins: PackedPlugin[];
  };
  const own = packed.plugins.find(({ target }) => target === harness.target.id);
  if (!packed.ok || !own) throw new Error(`ws pack failed: ${JSON.stringify(packed.diagnostics)}`);

  // Nothing but the packed folder is left for the plugin to lean on.
  for (const path of [author, join(project, "ws.yaml")]) rmSync(path, { recursive: true });

  assertIsolated();
  symlinkSync(programOf(harness), join(root, "bin", basename(harness.program)));
  const env = { ...workspace.env, ...harness.prepare({ ...site, start: project }) };
  // The input stands for the consent that Gemini CLI asks for.
  const run = (line: string, cwd: string): string =>
    execFileSync("sh", ["-c", `exec 2>&1; ${line}`], { cwd, env, input: "y\n", encoding: "utf8", timeout: 120_000 });
  const validation = (VALIDATORS.get(harness) ?? []).map((line) => run(line, handed)).join("");
  for (const line of own.install) run(line, project);
  // Offline, OpenCode's installer leaves a lock behind, which the next start would wait a minute for.
  rmSync(join(home, ".local/state/opencode/locks"), { recursive: true, force: true });

  const files = new Set(
    [handed, home].flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)),
    ),
  );
  const folder = join(handed, own.folder);
  return {
    diagnostics: packed.diagnostics,
    validation,
    plugin: readFiles(folder),
    isInstalled: (path) => path.endsWith(".sh") && files.has(resolve(folder, "skills/plain", path)),
  };
}

export interface PackScenario extends Partial<Scenario> {
  label: string;
  /** The workspace that is packed, with any further settings as its `ws.yaml`. `files` is the project in which the plugin is used. */
  notes(site: Site): Files;
}

/** A session that several tests look at. The first of them to ask runs it. */
export function packedSession(
  harness: Harness,
  { notes, ...scenario }: PackScenario,
): () => Promise<Session & Installation> {
  async function run(): Promise<Session & Installation> {
    let site: Site | undefined;
    let installation: Installation | undefined;
    const session = await runSession(harness, {
      ...scenario,
      skipsPublish: true,
      files(given) {
        site = given;
        return scenario.files?.(given) ?? {};
      },
      beforeStart(workspace) {
        installation = site && install(harness, workspace, site, notes(site));
        if (site) scenario.beforeStart?.(workspace, site);
      },
    });
    return Object.assign(session, installation);
  }
  let session: Promise<Session & Installation> | undefined;
  return () => (session ??= run());
}
