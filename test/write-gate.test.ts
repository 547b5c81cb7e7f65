import { join } from "node:path";
import { ESLint } from "eslint";
import { expect, test } from "vitest";

const root = join(import.meta.dirname, "..");

test("the linter keeps code outside the gate from every way of writing", async () => {
  const lines = [
    'import { rmSync as drop } from "node:fs";',
    'import { rename } from "node:fs";',
    'import { mkdir } from "node:fs/promises";',
    'import { writeFileSafely } from "@ws/appdata";',
    'process.getBuiltinModule("node:fs").unlinkSync("a");',
    'const { cpSync } = process.getBuiltinModule("node:fs");',
    'process.getBuiltinModule("node:fs").openSync("a", "w");',
  ];
  const text = [...lines, 'process.getBuiltinModule("node:fs").openSync("a", "r");'].join("\n");
  const { rules } = await new ESLint({ cwd: root }).calculateConfigForFile("packages/outputs/src/plan.ts");
  const only = { rules: { "no-restricted-syntax": rules["no-restricted-syntax"] } };
  const [{ messages }] = await new ESLint({ overrideConfigFile: true, overrideConfig: only }).lintText(text);
  expect([...new Set(messages.map(({ line }) => line))]).toEqual(lines.map((_, index) => index + 1));
});
