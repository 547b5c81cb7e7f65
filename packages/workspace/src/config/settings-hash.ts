import { hashData, isEmpty } from "@ws/repo";
import type { Config } from "./parse.js";

/** Stands for the settings that shape outputs, among the sources in the manifest. */
export function hashSettings(config: Config): string {
  const { targets, vault, stem, extraKeys, status } = config;
  return hashData({ targets, vault, stem, extraKeys, hook: status.hook, ...laterSettings(config) });
}

/** The settings in use that the first release did not know. */
function laterSettings({ layout, links, mirror = [], amend = {} }: Config): Partial<Config> {
  return {
    ...(layout === "shared" && { layout }),
    ...(links && { links }),
    ...(mirror.length > 0 && { mirror }),
    ...(!isEmpty(amend) && { amend }),
  };
}
