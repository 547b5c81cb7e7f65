import { attributesBeside } from "@ws/harnesses";
import { RUNNER_FOLDER } from "@ws/hook-runner";
import { textFile, type FileOutput } from "@ws/outputs";
import { folderOf, groupBy, nameOf, SCRIPT_NAME } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import { joinedOrigin } from "./routing.js";

/** Has hosting sites fold ws's scripts away in a review. The team's own `.gitattributes` is never touched. */
export function markGenerated(
  { disk, isPersonal, base, everyTarget }: RouteContext,
  files: readonly FileOutput[],
): FileOutput[] {
  const plugins = everyTarget.flatMap(({ kinds: { hook } }) => (hook?.format === "plugin" ? folderOf(hook.path) : []));
  const isGenerated = ({ path, source }: FileOutput): boolean =>
    source === undefined && SCRIPT_NAME.test(path) && [RUNNER_FOLDER, ...plugins].includes(folderOf(path));
  const byFolder = groupBy(disk.hasGit && !isPersonal ? files.filter(isGenerated) : [], ({ path }) =>
    attributesBeside(path),
  );
  return [...byFolder].flatMap(([path, scripts]) => {
    const lines = scripts.map((script) => `/${nameOf(script.path)} linguist-generated\n`).sort();
    return base().kindOf(path) ? [] : textFile(path, lines.join(""), joinedOrigin(scripts));
  });
}
