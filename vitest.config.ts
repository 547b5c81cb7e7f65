import { defineConfig } from "vitest/config";
import projects from "./vitest.workspace.js";

// Vitest 4 no longer finds vitest.workspace.ts by itself.
export default defineConfig({ test: { projects } });
