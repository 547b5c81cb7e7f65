import { hashData, isEmpty } from "@ws/repo";
import type { Config } from "./parse.js";

/** Stands for the settings that shape outputs, in the manifest. An optional one at its default changes no stored hash. */
export function hashSettings(config: Config): string {
  const { targets, vault, stem, extraKeys, status, layout, links, mirror = [], share, amend = {} } = config;
  return hashData({
    targets,
    vault,
    stem,
    extraKeys,
    hook: status.hook,
    ...(layout === "shared" && { layout }),
    ...(links && { links }),
    ...(mirror.length > 0 && { mirror }),
    ...(share && { share }),
    ...(!isEmpty(amend) && { amend }),
  });
}
