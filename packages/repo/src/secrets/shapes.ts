// Secrets that are known by their shape, wherever they stand.
import { matchRuleSet } from "./rule-set.js";

/** What people write where a secret is to go. */
const PLACEHOLDER =
  /x{4}|\*{3}|\.{3}|…|0{8}|<.*>|\{.*\}|your|example|placeholder|redacted|change[-_ ]?(?:me|this)|replace[-_ ]?(?:me|with|this)|[-_ ]here$|^(?:todo|tbd)$/i;
/** Beside the rule set, which lacks some of these and knows others only at their present length. */
const TOKEN =
  /\b(?:gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{15,}|sk-[\w-]{16,}|[sr]k_live_\w{10,}|hf_\w{30,}|xox[abprs]-[\w-]{10,}|AKIA[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{15,}\.eyJ[\w-]{15,}\.[\w-]{10,})/g;
const WEBHOOK =
  /(?:hooks\.slack\.com\/\w+|discord(?:app)?\.com\/api\/webhooks|webhook\.office\.com\/\w+|hooks\.zapier\.com\/hooks\/catch)\/[\w@/-]{12,}|api\.telegram\.org\/bot\d+:[\w-]{20,}/g;
const PASSWORD_IN_URL = /:\/\/[^/\s:@]*:([^/\s@$]+)@([\w.-]*)/g;
/** A line that only names a key's header, as a scanner's pattern does, holds no key. */
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-*(?:\s|\\n|[\w-]+:.*)*[\w+/]{40}/;
/** The example that every page about these tokens shows: its subject is "1234567890". */
const SAMPLE_TOKEN = ".eyJzdWIiOiIxMjM0NTY3ODkw";
const SAMPLE_HOST = /^(?:127\.0\.0\.1|[\w-]*|(?:.*\.)?(?:example|host|test|local)(?:\.(?:com|org|net))?)$/i;

export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value);
}

/** Unlike words, it has a long run that turns between letters, digits and cases. */
export function looksRandom(value: string): boolean {
  const turnsOf = (run: string): number =>
    run.match(/\d(?=[a-zA-Z])|[a-zA-Z](?=\d)|[a-z](?=[A-Z][a-z]?[A-Z])/g)?.length ?? 0;
  return value.split(/[-_./]/).some((run) => run.length >= 16 && (turnsOf(run) >= 3 || /\d{6}/.test(run)));
}

function hasPassword(text: string, isProse: boolean): boolean {
  return [...text.matchAll(PASSWORD_IN_URL)].some(
    ([, password = "", host = ""]) =>
      !isPlaceholder(password) &&
      !/^(?:pass(?:word)?|pwd)$/i.test(password) &&
      !(isProse && (SAMPLE_HOST.test(host) || /^(?:secret|token|[A-Z_]+|%s|\[.*\])$/.test(password))),
  );
}

function isReal(token: string): boolean {
  const isWords = /^sk(?:-[a-z]{1,15}\d{0,3})+$/.test(token);
  return !isPlaceholder(token) && !isWords && !token.includes(SAMPLE_TOKEN);
}

/** Instructions are full of made-up addresses, so in prose a password counts only at a host that could be real. */
export function holdsKnownSecret(text: string, isProse: boolean): boolean {
  const tokens = [...(text.match(TOKEN) ?? []), ...(text.match(WEBHOOK) ?? [])];
  if (tokens.some(isReal) || PRIVATE_KEY.test(text) || hasPassword(text, isProse)) return true;
  if (!text.match(/[\w+/-]{20,}/g)?.some(looksRandom)) return false;
  // Passwords in addresses have been judged above.
  return matchRuleSet(text).some((span) => isReal(text.slice(...span)) && !/:\/\/\S*@/.test(text.slice(...span)));
}

/** A known start, or digits as a random text has them. Only such lines of a long text are looked at. */
const SUSPECT =
  /gh[pousr]_|github_pat_|glpat-|\bsk-|k_live_|hf_|xox.-|AKIA|AIza|eyJ|hooks[./]|webhook\.|:\/\/[^/\s@]*@|-----BEGIN |\d(?:[a-zA-Z]{1,30}\d|\d{5})/g;
const KEY_CONTEXT = 400;
const MAX_LINE_LENGTH = 10_000;

/** Where the first line of prose or code that holds a secret starts. */
export function findSecretInProse(text: string): number | undefined {
  const suspect = new RegExp(SUSPECT);
  for (let found = suspect.exec(text); found; found = suspect.exec(text)) {
    const start = Math.max(text.lastIndexOf("\n", found.index) + 1, found.index - MAX_LINE_LENGTH);
    const end = Math.min(text.indexOf("\n", found.index) + 1 || text.length, found.index + MAX_LINE_LENGTH);
    const hasKey = found[0] === "-----BEGIN " && PRIVATE_KEY.test(text.slice(found.index, found.index + KEY_CONTEXT));
    if (hasKey || holdsKnownSecret(text.slice(start, end), true)) return start;
    suspect.lastIndex = end;
  }
  return undefined;
}
