// Copilot Chat in VS Code's server build, shown in a browser with no screen. One window takes many prompts.
import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readFiles, writeFiles, type Files } from "./files.js";
import { newerNode } from "./install.js";
import { assertIsolated } from "./isolation.js";
import { until } from "./launch.js";
import { startMock, type ModelRequest } from "./mock.js";
import { play, PROMPT, type Step } from "./session.js";
import { createWorkspace, type Workspace } from "./workspace.js";

/** It holds VS Code 1.139.1 and Copilot Chat 0.67.0. */
const PACKAGE = "code-server@4.139.1";
const INSTALLED = fileURLToPath(new URL("../../.cache/editor", import.meta.url));

const SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "workbench.startupEditor": "none",
  "git.enabled": false,
  "chat.disableAIFeatures": false,
  "chat.agent.maxRequests": 100,
};

export function installEditor(): void {
  const stamp = join(INSTALLED, "installed.txt");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === PACKAGE) return;
  console.error(`Installing the editor into ${INSTALLED}`);
  rmSync(INSTALLED, { recursive: true, force: true });
  mkdirSync(INSTALLED, { recursive: true });
  const archive = execFileSync("npm", ["pack", "--silent", PACKAGE], { cwd: INSTALLED, encoding: "utf8" }).trim();
  execFileSync("tar", ["xzf", archive, "--strip-components=1"], { cwd: INSTALLED });
  rmSync(join(INSTALLED, archive));
  // Nothing is compiled, so it has no terminal. The guard still judges a call of one.
  for (const folder of [".", "lib/vscode", "lib/vscode/extensions"])
    execFileSync("npm", ["install", "--omit=dev", "--ignore-scripts", "--silent"], { cwd: join(INSTALLED, folder) });
  writeFileSync(stamp, PACKAGE);
}

export interface Turn {
  requests: ModelRequest[];
  /** What the model was told of each step that ended. A step that waits for a person ends the turn. */
  results: string[];
  out: Files;
}

export interface Editor {
  workspace: Workspace;
  prompt(steps: Step[], typed?: string): Promise<Turn>;
  close(): Promise<void>;
}

function modelsAt(url: string): object[] {
  const limits = { maxInputTokens: 200_000, maxOutputTokens: 4096, editTools: ["find-replace", "multi-find-replace"] };
  const model = { id: "m1", name: "m1", url: `${url}/v1/chat/completions`, toolCalling: true, vision: true, ...limits };
  return [{ name: "Mock", vendor: "customendpoint", models: [model] }];
}

/** Publishes a project with the built ws, and opens it. */
export async function openEditor(files: Files): Promise<Editor> {
  assertIsolated();
  const workspace = createWorkspace("editor");
  const { root, project, env } = workspace;
  writeFiles(project, { "out/.keep": "", ...files });
  workspace.ws("publish");
  const steps: Step[] = [];
  const mock = await startMock(play({}, steps));
  const extension = join(root, "extensions/probe");
  cpSync(fileURLToPath(new URL("../fixtures/editor", import.meta.url)), extension, { recursive: true });
  writeFiles(root, {
    "data/User/settings.json": JSON.stringify(SETTINGS),
    "data/User/chatLanguageModels.json": JSON.stringify(modelsAt(mock.url)),
  });

  const options = { cwd: root, env: { ...env, SHELL: "/bin/bash" }, detached: true };
  const flags =
    "--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check --disable-workspace-trust";
  const folders = ["--user-data-dir", join(root, "data"), "--extensions-dir", join(root, "extensions")];
  const server = spawn(
    newerNode() ?? "",
    [join(INSTALLED, "out/node/entry.js"), ...flags.split(" "), ...folders],
    options,
  );
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (log += String(text)));
  const address = (): string | undefined => /http:\/\/127\.0\.0\.1:\d+/.exec(log)?.[0];
  if (!(await until(() => address() !== undefined, 60_000))) throw new Error(`VS Code did not start:\n${log}`);
  const headless = "--headless --no-sandbox --disable-gpu --remote-debugging-port=0 --window-size=1280,720".split(" ");
  const page = `${address()}/?folder=${encodeURIComponent(project)}`;
  const browser = spawn("chromium", [...headless, `--user-data-dir=${join(root, "browser")}`, page], {
    ...options,
    stdio: "ignore",
  });

  return {
    workspace,
    async prompt(given, typed = PROMPT) {
      const before = mock.requests.length;
      steps.splice(0, steps.length, ...given);
      rmSync(join(extension, "done"), { force: true });
      writeFiles(extension, { typing: typed });
      renameSync(join(extension, "typing"), join(extension, "prompt"));
      if (!(await until(() => existsSync(join(extension, "done")))))
        throw new Error(`VS Code did not answer:\n${log.slice(-4000)}`);
      const requests = mock.requests.slice(before).filter(({ tools }) => tools.length > 0);
      const messages = (requests.at(-1)?.body.messages ?? []) as {
        role: string;
        tool_call_id?: string;
        content: unknown;
      }[];
      const results = messages
        .filter(({ tool_call_id = "" }) => Number(/\d+/.exec(tool_call_id)?.[0]) > before)
        .map(({ content }) => JSON.stringify(content));
      return { requests, results, out: readFiles(join(project, "out")) };
    },
    async close() {
      for (const { pid } of [browser, server]) process.kill(-Number(pid), "SIGKILL");
      mock.close();
      writeFiles(root, { "requests.json": JSON.stringify(mock.requests, undefined, 1) });
      await workspace.remove();
    },
  };
}
