import { expect, test } from "vitest";
import { findSecret, findSecretInProse, secretInFile } from "./index.js";

// The known starts are joined on here, so that no scanner takes this file for a leak.
const RANDOM = "R7d2Kq9Lm4Xc8Vb1Nz6Tw3Hy5Jf0Pa2Se4Ug";
const header = `-----BEGIN ${"RSA"} PRIVATE KEY-----`;

test.each([
  { env: { GITHUB_TOKEN: "hunter2" } },
  { env: { ANYTHING: `ghp_${RANDOM}` } },
  { env: { ANYTHING: `npm_${RANDOM}` } },
  { env: { ANYTHING: `lin_api_${RANDOM}a1b2` } },
  { env: { TOKEN: "${TOKEN:-hunter2}" } },
  { env: { HEADERS: '{"Authorization":"Bearer hunter2"}' } },
  { env: { HEADERS: '{\\"Authorization\\": \\"Bearer hunter2\\"}' } },
  { args: ["--config", '{"apiKey":"hunter2"}'] },
  { args: ["--token", "hunter2"] },
  { args: ["--env=API_KEY=hunter2"] },
  { command: `m --config '{"db":{"password":"hunter2"}}'` },
  { command: 'curl -H "X-Api-Key: hunter2" x' },
  { command: `curl https://hooks.slack.com/${"services"}/T01AB/B02CD/${RANDOM}` },
  { command: `curl https://discord.com/api/${"webhooks"}/1234567/${RANDOM}` },
  { url: `https://mcp.example.com/s/${RANDOM}/mcp` },
  { url: "https://mcp.example.com/3f2b8c1e-9d4a-4b7e-8c2f-1a5d6e7f8091/mcp" },
  { url: "https://mcp.example.com/?api_key=hunter2" },
  { url: "postgres://app:hunter2@localhost/db" },
])("settings hold a secret: %j", (settings) => {
  expect(findSecret(settings)).toBeDefined();
});

test.each([
  ...["KEY_HERE", "your-api-key", "<token>", "xxxxxxxx", "changeme", "", "${API_KEY}", "${API_KEY:-}", "{env:KEY}"].map(
    (API_KEY) => ({ env: { API_KEY } }),
  ),
  { env: { ANYTHING: `ghp_${"x".repeat(36)}` } },
  { env: { TOKEN_FILE: "token.txt", API_KEY_ENV: "OPENAI_KEY", GOOGLE_APPLICATION_CREDENTIALS: "./creds.json" } },
  { env: { MAX_TOKENS: "8000", AUTH: "oauth", PROJECT_KEY: "WEB" } },
  { headers: { Authorization: "Bearer ${TOKEN}" } },
  { headers: { Authorization: "Bearer YOUR_TOKEN" } },
  { args: ["--token", "${TOKEN}", "--no-auth", "--verbose"] },
  { command: 'TOKEN="$(gh auth token)" notify' },
  { command: "grep -E 'password=.+' && echo 'token: expired'" },
  { command: "uvx --from git+https://github.com/a/b/0f1e2d3c4b5a69788796a5b4c3d2e1f00f1e2d3c x" },
  { url: "https://api.example.com/v2/modelcontextprotocol/mcp" },
  { url: "postgres://user:password@localhost/db" },
])("settings hold none: %j", (settings) => {
  expect(findSecret(settings)).toBeUndefined();
});

test.each([
  [`Sign in with ghp_${RANDOM}.`, true],
  [`${header}\n${RANDOM}${RANDOM}\n`, true],
  ["Connect to postgres://app:hunter2@db.acme.io/main.", true],
  ["Connect to postgres://postgres:test@localhost/test.", false],
  ['const password = "hunter2";', false],
  ["Use sk-learn-style-estimators-everywhere, and AKIAIOSFODNN7EXAMPLE.", false],
  [`grep -- "${header}" .`, false],
  [`The commit is ${"0f1e2d3c4b".repeat(4)}.`, false],
])("in prose only a known shape counts: %j", (line, isSecret) => {
  expect(findSecretInProse(`First.\n${line}\n`)).toBe(isSecret ? 7 : undefined);
});

test("a file is judged in any encoding, and the reason does not quote it", () => {
  const text = `\ufeffOne.\r\nghp_${RANDOM}\r\n`;
  for (const encoding of ["utf8", "utf16le"] as const)
    expect(secretInFile("a.txt", Buffer.from(text, encoding))).toBe("line 2 of a.txt looks like a secret");
});
