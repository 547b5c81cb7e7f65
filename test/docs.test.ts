import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { CODE_GROUPS } from "@ws/repo";
import { expect, it } from "vitest";
import { generatedFiles } from "../scripts/docs/generated.js";
import { publishedPackages } from "../test-support/packages.js";
import Ajv from "ajv";

const root = fileURLToPath(new URL("..", import.meta.url));
const read = (path) => readFileSync(join(root, path), "utf8");
const list = (folder, pattern) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));
const packages = readdirSync(join(root, "packages")).map((name) => `packages/${name}`);
const readmes = publishedPackages(root).map((name) => `packages/${name}/README.md`);
const pages = ["README.md", ...list("docs", /\.md$/), ...readmes];

it.each(Object.entries(generatedFiles()))("%s is up to date (npm run docs)", (path, text) => {
  expect(read(path)).toBe(text);
});

it("every link between pages leads somewhere, and the README lists every page", () => {
  const links = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, to]) => join(dirname(page), to)),
  );
  expect(links.filter((path) => !existsSync(join(root, path)))).toEqual([]);
  expect(list("docs", /\.md$/).filter((page) => !read("README.md").includes(page))).toEqual([]);
});

it("every link to a heading finds it", () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#([^)]+)\)/g)]
      .filter(([, to, anchor]) => !anchorsOf(to ? join(dirname(page), to) : page).includes(anchor))
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

it("each case in the table of findings is raised somewhere", () => {
  const source = packages
    .flatMap((folder) => list(`${folder}/src`, /(?<!\.test)\.ts$/))
    .filter((path) => !path.includes("findings/codes/"))
    .map(read)
    .join("\n");
  const ids = Object.values(CODE_GROUPS)
    .flatMap(Object.entries)
    .flatMap(([code, { words }]) =>
      typeof words === "object" ? Object.keys(words).map((name) => [code, name]) : [[code]],
    );
  // Some callers work the code out, and spell only the case, or the reverse.
  const isRaised = ([code, name]) =>
    source.includes(name ? `"${code}.${name}"` : `"${code}"`) ||
    source.includes(`.${name}\``) ||
    source.includes(`\`${code}.\${`);
  expect(ids.filter((id) => !isRaised(id))).toEqual([]);
});

it.each([
  ["ws", { targets: ["claude"], status: { hook: true } }, { targets: ["claud"] }],
  [
    "agent",
    { "ap-overrides": { claude: { permissionMode: "plan" } }, tags: [] },
    { "ap-overrides": { claude: { permissionMode: "readonly" } } },
  ],
  ["hook", { "ap-event": "Stop", "ap-timeout": 5 }, { "ap-timeout": "soon" }],
])("the %s schema tells good from bad", (name, good, bad) => {
  const validate = new Ajv({ strict: false, unicodeRegExp: true }).compile(
    JSON.parse(read(`packages/overrides-render/schemas/${name}.schema.json`)),
  );
  expect([validate(good), validate(bad)]).toEqual([true, false]);
});
