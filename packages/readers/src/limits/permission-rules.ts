import { escapeRegExp, isMap, unique } from "@ws/repo";

/** Of the rules that match a call, the last one decides. */
interface Rule {
  tool: string;
  pattern: string;
  action: unknown;
}

function listRules(permissions: unknown): Rule[] {
  const entries = (value: unknown): [string, unknown][] => Object.entries(isMap(value) ? value : { "*": value });
  return entries(permissions)
    .flatMap(([tool, rules]) => entries(rules).map(([pattern, action]) => ({ tool, pattern, action })))
    .filter(({ action }) => typeof action === "string");
}

export function covers(wildcard: string, name: string): boolean {
  const pattern = wildcard.split(/\*+/).map((piece) => piece.split("?").map(escapeRegExp).join("."));
  return new RegExp(`^${pattern.join(".*")}$`).test(name);
}

/** The rules among `outer` that deny or ask, and in whose place an agent with the permissions `inner` is allowed. */
export function overruledRules(outer: unknown, inner: unknown): string[] {
  const [theirs, own] = [listRules(outer), listRules(inner)];
  const decide = (rules: readonly Rule[], tool: string, call: string): unknown =>
    rules.findLast((rule) => covers(rule.tool, tool) && covers(rule.pattern, call))?.action;
  // A rule for every tool is tried with each that the agent names.
  const toolsFor = ({ tool }: Rule): string[] =>
    unique([tool.replace(/(?<=.)\*$/, ""), ...own.map((rule) => rule.tool).filter((name) => covers(tool, name))]);
  return unique(
    theirs.flatMap((rule) =>
      toolsFor(rule)
        .filter(
          (tool) =>
            rule.action !== "allow" &&
            decide(theirs, tool, rule.pattern) !== "allow" &&
            decide(own, tool, rule.pattern) === "allow",
        )
        .map((tool) => (rule.pattern === "*" ? tool : `${tool} "${rule.pattern}"`)),
    ),
  );
}
