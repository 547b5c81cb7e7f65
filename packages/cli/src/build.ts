import { statOrNothing } from "@ws/repo";
import { version } from "../package.json";

/** Tells this build from any other. An install from git has the same version for every commit. */
export function buildOfWs(): string {
  const { size, mtimeMs, ctimeMs } = statOrNothing(`${__dirname}/main.js`) ?? {};
  return `${version} ${size} ${mtimeMs} ${ctimeMs}`;
}
