import { defineConfig } from "vitest/config";

// No scratch home for the whole run: npm and pnpm need the user's registry settings and caches.
export default defineConfig({
  test: { root: import.meta.dirname, globalSetup: "pack.ts", testTimeout: 600_000, hookTimeout: 600_000 },
});
