import { hashData } from "@ws/repo";
import type { Config } from "./parse.js";

/** Stands for the settings that shape outputs, among the sources in the manifest. */
export function hashSettings(config: Config): string {
  const {
    targets,
    vault,
    stem,
    extraKeys,
    status,
    layout = "separate",
    links = false,
    mirror = [],
    amend = {},
  } = config;
  return hashData({ targets, vault, stem, extraKeys, hook: status.hook, layout, links, mirror, amend });
}
