import { reviewWorkspace, strictVerdict } from "@ws/prompt-roots";

/**
 * Fails the build while a file that coding agents obey differs from its accepted baseline.
 * @param {import("@ws/prompt-roots").ReviewOptions} [options]
 * @returns {import("esbuild").Plugin}
 */
export function promptRoots(options) {
  return {
    name: "prompt-roots",
    setup(build) {
      build.onStart(() => {
        const root = build.initialOptions.absWorkingDir ?? process.cwd();
        const { reasons } = strictVerdict(reviewWorkspace(root, options));
        return { errors: reasons.map((text) => ({ text })) };
      });
    },
  };
}
