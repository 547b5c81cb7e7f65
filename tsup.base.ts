import type { Options } from "tsup";

/** Build settings shared by the libraries. Siblings are bundled: no `@ws` name can be installed from a registry. */
export function library(entry: Record<string, string>, extra: Options = {}): Options {
  return {
    entry,
    format: ["esm", "cjs"],
    target: "node20",
    clean: true,
    removeNodeProtocol: false,
    noExternal: [/^@ws\//],
    // Types take most of a build's time, and only packing needs them.
    // Without `baseUrl`, tsup resolves the shared `paths` from the package's folder and misses the siblings.
    dts: process.env.WS_SKIP_TYPES ? false : { compilerOptions: { ignoreDeprecations: "6.0", baseUrl: "../.." } },
    ...extra,
  };
}
