import js from "@eslint/js";
import globals from "globals";
import tseslint from "typescript-eslint";
import noImportCircle from "./scripts/no-import-circle.js";

const BASE = ["appdata", "repo", "hook-runner", "harnesses", "outputs"];
const NOTES = [...BASE, "overrides-render", "workspace", "readers"];
const PUBLISHING = [...NOTES, "loads", "prompt-roots", "status-checks", "sentinel", "publish"];

/** The packages that each may import. None imports upwards. */
const BENEATH = {
  appdata: [],
  sentinel: ["repo"],
  "hook-runner": [],
  repo: ["appdata"],
  outputs: ["appdata", "repo"],
  harnesses: ["repo", "hook-runner"],
  fetch: ["repo"],
  "prompt-roots": ["appdata", "repo", "harnesses"],
  "status-checks": ["appdata", "repo", "harnesses"],
  "overrides-render": BASE,
  workspace: [...BASE, "overrides-render"],
  readers: [...BASE, "overrides-render", "workspace"],
  loads: NOTES,
  publish: [...NOTES, "loads", "prompt-roots", "status-checks"],
  migrate: PUBLISHING,
  pack: PUBLISHING,
  sources: [...PUBLISHING, "migrate", "fetch"],
  cli: [...PUBLISHING, "migrate", "sources", "pack"],
};

function restrictImports(beneath, ...further) {
  const patterns = [
    {
      regex: `^@ws/(?!(?:${beneath.join("|")})(?:/[\\w-]+)?$)`,
      message: "Import only the entries of packages beneath this one.",
    },
    { regex: "^\\.\\./.*/src/", message: "Use the other package's entry." },
    ...further,
  ];
  return { "no-restricted-imports": ["error", { patterns }] };
}

const WRITING = [
  "appendFile|chmod|chown|copyFile|cp|fchmod|fchown|ftruncate|futimes|lchmod|lchown|link|lutimes|mkdir|mkdtemp",
  "rename|rm|rmdir|symlink|truncate|unlink|utimes|write|writeFile|writev",
].join("|");

/** Whatever could change a file without the proof in `packages/repo/src/write`. */
const WRITES = [
  `Identifier[name=/^(?:(?:${WRITING})Sync|createWriteStream|writeFileSafely|O_(?:WRONLY|RDWR|CREAT|TRUNC|APPEND))$/]`,
  `ImportDeclaration[source.value=/^(?:node:)?fs$/] ImportSpecifier[imported.name=/^(?:${WRITING}|open|promises)$/]`,
  `MemberExpression[object.name="fs"][property.name=/^(?:${WRITING}|open|promises)$/]`,
  `CallExpression:matches([callee.name="openSync"], [callee.property.name="openSync"]) > Literal:nth-child(2)[value=/^(?:[wa]x?s?|r.*\\+|[wa].*\\+)$/]`,
  `Literal[value=/^(?:(?:node:)?fs.promises|write-file-atomic)$/]`,
  `NewExpression[callee.name="JsonFile"]`,
].map((selector) => ({
  selector,
  message: "Change files through changeFiles of @ws/repo, which proves each place first.",
}));

/** The gate itself, and code that writes only files of ws's own. */
const MAY_WRITE = [
  "packages/repo/src/write/**",
  "packages/appdata/src/**",
  // In ws's state folder, or in a temporary one.
  "packages/repo/src/snapshot/table.ts",
  "packages/prompt-roots/src/baseline/{seal,store}.ts",
  "packages/prompt-roots/src/explain/announce.ts",
  "packages/fetch/src/open.ts",
  // Its status.json, and never through a link.
  "packages/status-checks/src/state.ts",
  // The sentinel, from an entry that imports nothing.
  "packages/sentinel/src/sentinel.ts",
];

/** A plan that is kept in the table of stamps holds only while all that it has read is known. */
const PLANNING = [
  "packages/{readers,loads}/src/**/*.ts",
  "packages/workspace/src/{session,vault,paths,sources}/**/*.ts",
  "packages/publish/src/{plan,route,limits,references,meaning,survey}/**/*.ts",
  "packages/outputs/src/{compare,record}/**/*.ts",
];
const PAST_THE_SNAPSHOT = {
  selector: `ImportSpecifier[imported.name=/^(?:\\w+Sync|l?statOrNothing|listFolder|readStart|peekText|readContent|readDataFile|walkFolders)$/]`,
  message: "Ask the disk's snapshot.",
};

export default tseslint.config(
  { ignores: ["**/dist", "**/.cache"] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: globals.node },
    rules: {
      // Several modules exist to find and escape control characters.
      "no-control-regex": "off",
    },
  },
  {
    files: ["packages/*/src/**/*.ts"],
    ignores: ["**/*.test.ts"],
    extends: [tseslint.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { project: "./tsconfig.json", tsconfigRootDir: import.meta.dirname } },
    plugins: { ws: { rules: { "no-import-circle": noImportCircle } } },
    rules: {
      "ws/no-import-circle": "error",
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/consistent-type-imports": ["error", { disallowTypeAnnotations: false }],
      "@typescript-eslint/switch-exhaustiveness-check": ["error", { considerDefaultExhaustiveForUnions: true }],
      // The released types declare plain functions as methods, and none of them uses `this`.
      "@typescript-eslint/unbound-method": "off",
      // `String` of a parsed value is how a message shows whatever a person wrote.
      "@typescript-eslint/no-base-to-string": "off",
      "no-console": "error",
      "no-nested-ternary": "error",
      "no-sequences": ["error", { allowInParentheses: false }],
      // Until a package is listed above, it may import no other.
      ...restrictImports([]),
    },
  },
  {
    files: ["packages/*/src/**/*.ts"],
    ignores: ["**/*.test.ts", ...MAY_WRITE],
    rules: { "no-restricted-syntax": ["error", ...WRITES] },
  },
  {
    files: PLANNING,
    // What lies around a project is outside its snapshot.
    ignores: ["**/*.test.ts", "packages/loads/src/around.ts"],
    rules: { "no-restricted-syntax": ["error", ...WRITES, PAST_THE_SNAPSHOT] },
  },
  Object.entries(BENEATH).map(([name, beneath]) => ({
    files: [`packages/${name}/src/**/*.ts`],
    ignores: ["**/*.test.ts"],
    rules: restrictImports(beneath),
  })),
  {
    files: ["packages/harnesses/src/**/*.ts"],
    ignores: ["**/*.test.ts", "packages/harnesses/src/targets/**"],
    rules: restrictImports(BENEATH.harnesses, {
      regex: "^zod|/targets/",
      allowTypeImports: true,
      message: "Facts load without zod.",
    }),
  },
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }] } },
  { files: ["**/*.test.ts", "test-support/**"], rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
);
