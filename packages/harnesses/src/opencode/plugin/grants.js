const GRANTS_KEY = "ws-grants";
const BUILT_IN = { read: { "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow" } };
const entriesOf = (value) => Object.entries(typeof value === "string" ? { "*": value } : (value ?? {}));

function covers(wildcard, name) {
  const pattern = wildcard.replace(/[^\w*?]/g, "\\$&").replaceAll("*", ".*");
  return new RegExp("^" + pattern.replaceAll("?", ".") + "$").test(name);
}

/** What the rules outside any agent say about one tool. Of those that match a call, the last decides. */
function restate(tool, outer) {
  const actions = new Map([["*", "allow"]]);
  for (const [pattern, action] of outer.flatMap(([name, rules]) => (covers(name, tool) ? entriesOf(rules) : []))) {
    if (pattern === "*") actions.clear();
    actions.delete(pattern);
    actions.set(pattern, action);
  }
  return actions.size === 1 ? actions.get("*") : Object.fromEntries(actions);
}

/** The older form of a permission. */
export const switchesOf = (tools) =>
  entriesOf(tools).map(([name, isOn]) => [["write", "patch"].includes(name) ? "edit" : name, isOn ? "allow" : "deny"]);

/** Gives the agent each tool under its key of grants, on the terms that the person and the project have set for that tool. */
export function withGrants(permission, config) {
  const rules = entriesOf(permission);
  const granted = entriesOf(permission?.[GRANTS_KEY]).flatMap(([tool, action]) => (action === "allow" ? tool : []));
  if (granted.length === 0) return permission;
  // Rules for this agent from a person's own settings stand before those of its file.
  const start = Math.max(
    rules.findIndex(([tool]) => tool === "*"),
    0,
  );
  const outer = [
    ...entriesOf(BUILT_IN),
    ...switchesOf(config.tools),
    ...entriesOf(config.permission),
    ...rules.slice(0, start),
  ];
  // A grant of all of a server's tools is followed by the rules for single ones.
  const within = (tool) => outer.map(([name]) => name).filter((name) => covers(tool, name));
  const restated = granted.flatMap((tool) => [tool, ...within(tool)]).map((tool) => [tool, restate(tool, outer)]);
  return Object.fromEntries(rules.slice(start).flatMap((rule) => (rule[0] === GRANTS_KEY ? restated : [rule])));
}
