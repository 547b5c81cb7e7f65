import { basename, join } from "node:path";
import { describeFault, HARNESSES, judgeJson, templateFolder, type SettingsFile } from "@ws/harnesses";
import { listFolder, readStart, statOrNothing } from "@ws/repo";
import type { CheckContext } from "../context.js";
import { userHookFile } from "../hook/commands.js";
import { isHookHarness } from "../hook/protocols.js";
import { ok, warn, type Check } from "../result.js";

/**
 * The `harness-config` check: warns of a settings or hooks file so broken that its harness drops all of it, deny
 * rules and guard hooks included. `root` defaults to the project's root. The user's own files are checked too.
 */
export function harnessConfigCheck(root?: string): Check {
  return {
    id: "harness-config",
    check(context) {
      const faults = [...filesToCheck(root ?? context.projectRoot ?? context.cwd, context)].flatMap(
        ([path, reader]) => {
          const fault = findFault(path, reader);
          return fault
            ? [`${reader.label} ${reader.cost === "start" ? "cannot read" : "ignores"} all of ${path}: ${fault}.`]
            : [];
        },
      );
      return faults.length === 0 ? ok() : warn(faults.join(" "), "Correct the file, then restart the harness.");
    },
  };
}

type Reader = SettingsFile & { label: string };

function expand(root: string, template: string): string[] {
  if (!template.includes("{")) return [join(root, template)];
  const folder = join(root, templateFolder(template));
  return listFolder(folder).flatMap(({ name }) => (name.endsWith(".json") ? join(folder, name) : []));
}

/** Of the harnesses that read one file, the first speaks for it. */
function filesToCheck(root: string, context: CheckContext): Map<string, Reader> {
  const found = HARNESSES.flatMap(({ id, target, settingsFiles = [] }) =>
    settingsFiles
      .filter(({ syntax }) => syntax !== "other")
      .flatMap((file) => {
        const own = isHookHarness(id) ? userHookFile(id, context) : "";
        const inHome = file.userPaths?.some((path) => basename(path) === basename(own)) ? [own] : [];
        return [...file.paths.flatMap((path) => expand(root, path)), ...inHome].map(
          (path) => [path, { ...file, label: target?.label ?? id }] as const,
        );
      }),
  );
  return new Map(found.filter(([path], index) => found.findIndex(([other]) => other === path) === index));
}

function findFault(path: string, reader: Reader): string | undefined {
  const stats = statOrNothing(path);
  // Sandboxes mask settings files with /dev/null.
  if (!stats || stats.isCharacterDevice()) return undefined;
  const bytes = readStart(path);
  if (!bytes) return "it is not a readable file";
  if (bytes.length < stats.size) return "it is over the 64 MiB limit for a JSON file";
  const {
    kept,
    faults: [fault],
  } = judgeJson(reader, bytes);
  if (kept || !fault) return undefined;
  return fault.line ? fault.problem.replace("JSON", `JSON at line ${fault.line}`) : describeFault(fault);
}
