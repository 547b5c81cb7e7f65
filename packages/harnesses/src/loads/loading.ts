import type { Target } from "../model/target.js";
import { HARNESSES } from "../registry.js";
import type { Loading } from "./types.js";

export function loadingOf({ id, scope, kinds }: Target): Loading {
  const loading = HARNESSES.find((harness) => harness.id === id)?.loading ?? {};
  if (!scope) return loading;
  // In the home folder it reads its documents as in a project, and all else in the plainest way.
  const { skill, agent, command, switches, installedPlugins, userServersAt } = loading;
  const order = skill?.order?.filter((owner) => owner === id || kinds.skill?.alsoReads?.includes(owner));
  return { skill: { ...skill, order }, agent, command, switches, installedPlugins, mcp: { alsoAt: userServersAt } };
}
