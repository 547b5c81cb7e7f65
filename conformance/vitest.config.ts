import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import projects from "../vitest.workspace.js";

export default defineConfig({
  resolve: projects[0]?.resolve,
  test: {
    root: fileURLToPath(new URL(".", import.meta.url)),
    include: ["*.spec.ts"],
    maxWorkers: 2,
    maxConcurrency: 2,
    reporters: ["verbose"],
    // A session has its own, shorter limit, whose error shows what the harness printed.
    testTimeout: 600_000,
    hookTimeout: 120_000,
  },
});
