import type { Target } from "../model/target.js";
import { HARNESSES } from "../registry.js";
import type { Loading } from "./types.js";

export function loadingOf({ id }: Target): Loading {
  return HARNESSES.find((harness) => harness.id === id)?.loading ?? {};
}
