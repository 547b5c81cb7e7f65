import { hashData } from "@ws/repo";
import type { Config } from "./config.js";

/** Stands for the settings that shape outputs, among the sources in the manifest. */
export function hashSettings({ targets, vault, stem, extraKeys, status }: Config): string {
  return hashData({ targets, vault, stem, extraKeys, hook: status.hook });
}
