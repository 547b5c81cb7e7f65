import { readFileSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

const fromRoot = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const { paths } = JSON.parse(readFileSync(fromRoot("tsconfig.base.json"), "utf8")).compilerOptions;
const alias = Object.entries<[string]>(paths).map(([name, [source]]) => ({
  find: new RegExp(`^${name}$`),
  replacement: fromRoot(source),
}));

function project(name: string, include: string) {
  return {
    resolve: { alias },
    test: {
      name,
      include: [include],
      setupFiles: [fromRoot("test-support/setup.ts")],
      testTimeout: 120_000,
      hookTimeout: 120_000,
    },
  };
}

export default [
  ...readdirSync(fromRoot("packages")).map((name) => project(name, `packages/${name}/src/**/*.test.ts`)),
  project("repository", "test/*.test.ts"),
];
