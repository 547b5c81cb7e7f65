import { describeFinding, reviewWorkspace } from "@ws/prompt-roots";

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
        const { baseline, findings, problems } = reviewWorkspace(root, options);
        const errors = [...findings.map(describeFinding), ...problems.map(({ message }) => message)];
        // Otherwise, deleting the baseline would let any change through.
        if (baseline === "none") errors.push("There is no prompt-root baseline. Accept the current files first.");
        return { errors: errors.map((text) => ({ text })) };
      });
    },
  };
}
