import { LIVE, isAmong, listIgnored, openIgnoreRules } from "@ws/repo";

/** Personal by convention, whether or not this repository ignores them. */
const PERSONAL_FILE = /(?:^|\/)(?:[^/]+\.local\.(?:md|json)|\.env)$/i;

/** Asks git once, as only it knows what is tracked and what the user ignores globally. Without git, reads `.gitignore`. */
export function ignoredTest(root: string, env?: NodeJS.ProcessEnv): (path: string) => boolean {
  const ignored = listIgnored(root, env);
  return ignored ? (path) => isAmong(ignored, path) : ignoreFileTest(root);
}

function ignoreFileTest(root: string): (path: string) => boolean {
  const ruleFor = openIgnoreRules({ root, snapshot: LIVE }, { ignoresCase: true });
  return (path) => ruleFor(path)?.ignores ?? PERSONAL_FILE.test(path);
}
