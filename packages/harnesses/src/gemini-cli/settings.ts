import type { Fields } from "@ws/repo";
import { fileNames, keyIn, namedPaths, type Reference } from "../model/references.js";

export function namedByGeminiSettings(config: Fields, _folder: string, project: string): Reference[] {
  return [
    ...fileNames([keyIn(config.context, "fileName"), config.contextFileName]),
    ...namedPaths("tree", project, config.policyPaths),
  ];
}
