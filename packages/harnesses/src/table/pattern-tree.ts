/** The patterns that share their first steps. */
export interface Branch {
  names: Map<string, Branch>;
  wildcards: [RegExp, Branch][];
  /** A pattern ends here. */
  isFile?: true;
  /** A pattern ends here with `/**`. */
  isTree?: true;
}

/**
 * The table's patterns, step by step and in lower case. Loading a glob library, or compiling them into one regular
 * expression, would be a tenth of a start-up hook's time.
 */
export interface PatternTree {
  top: Branch;
  anywhere: Branch;
}

/** Judges a branch that a path has reached, at its last step or before it. */
export type Accepts = (branch: Branch, isLastStep: boolean) => boolean;

const newBranch = (): Branch => ({ names: new Map(), wildcards: [] });

function expandBraces(step: string): string[] {
  const [open, close] = [step.indexOf("{"), step.indexOf("}")];
  if (open < 0) return [step];
  const choices = step.slice(open + 1, close).split(",");
  return choices.flatMap((choice) => expandBraces(step.slice(0, open) + choice + step.slice(close + 1)));
}

function insert(branch: Branch, steps: readonly string[], at: number): void {
  const step = steps[at];
  if (step === undefined) branch.isFile = true;
  else if (step === "**") branch.isTree = true;
  else for (const name of expandBraces(step)) insert(branch.names.get(name) ?? grow(branch, name), steps, at + 1);
}

function grow(branch: Branch, name: string): Branch {
  const child = newBranch();
  if (!name.includes("*")) branch.names.set(name, child);
  else branch.wildcards.push([new RegExp(`^${name.replaceAll(".", "\\.").replaceAll("*", "[^/]*")}$`), child]);
  return child;
}

export function buildTree(patterns: readonly string[]): PatternTree {
  const tree = { top: newBranch(), anywhere: newBranch() };
  for (const pattern of new Set(patterns)) {
    const steps = pattern.toLowerCase().split("/");
    if (steps[0] === "") insert(tree.top, steps, 1);
    else insert(tree.anywhere, steps, 0);
  }
  return tree;
}

function follow(branch: Branch, steps: readonly string[], at: number, accepts: Accepts): boolean {
  const step = steps[at];
  if (step === undefined) return false;
  const child = branch.names.get(step);
  if (child && arrive(child, steps, at + 1, accepts)) return true;
  for (const wildcard of branch.wildcards) {
    if (wildcard[0].test(step) && arrive(wildcard[1], steps, at + 1, accepts)) return true;
  }
  return false;
}

function arrive(branch: Branch, steps: readonly string[], at: number, accepts: Accepts): boolean {
  return accepts(branch, at === steps.length) || follow(branch, steps, at, accepts);
}

export function matches({ top, anywhere }: PatternTree, path: string, accepts: Accepts): boolean {
  const steps = path.toLowerCase().split("/");
  for (let at = 0; at < steps.length; at++) if (follow(anywhere, steps, at, accepts)) return true;
  return follow(top, steps, 0, accepts);
}
