import { decodeLeniently } from "../files/decode.js";
import { sha256 } from "../files/hash.js";
import { SCRIPT_NAME } from "../files/paths.js";
import { FRONTMATTER, type Secrecy } from "./secrecy.js";

/** Past this, a file is hidden whole: a longer string could overflow the tokenizer. */
const MAX_MASKED_LENGTH = 1024 * 1024;
const HARMLESS_KEY = /^(?:type|matcher|defaultMode|sandbox_mode|approval_policy|\w+-(?:kind|event|matcher|targets))$/;
const COMMAND_KEY = /^(?:command|bash|powershell|cmd|\w+-command)$/;
const PERMISSION_LIST = /^(?:allow|ask|deny|allowed)$/;
/** An option with a value, or a word that announces a secret and is followed by one. */
const MAY_CARRY_SECRET =
  /(?:^| )-[\w-]+ +\w|(?:^| )-\w{4}|(?:token|key|secret|pass|auth|bearer|login)\w*[ :]+\w|:\/\//i;
/** A script's `command` property, however a formatter has quoted and wrapped it. */
export const COMMAND_PROPERTY = /(\bcommand["']?\s*:\s*)((["'`])(?:(?!\3)[^\\]|\\[^])*\3?)/g;
const JSON_TOKEN = /("(?:[^"\\]|\\[^])*"?)(\s*:)?|\/\/.*|\/\*[^]*?(?:\*\/|$)|[^\s"{}[\],:]+/g;

/**
 * A file with its values replaced by short salted marks. Equal values get equal marks, so a diff of two such views
 * shows what changed and not to what. Everything is hidden unless it is known to be harmless.
 */
export function maskSecrets(bytes: Buffer, secrecy: Secrecy, salt: string): string {
  const text = decodeLeniently(bytes).replaceAll("\r\n", "\n");
  const hide = (value: string): string => `<hidden ${sha256(salt + value).slice(0, 6)}>`;
  const hideValue = (key: string, value: string): string => {
    if (
      /^(?:true|false|null|"(?:allow|ask|deny)")$/.test(value) ||
      (/^\d{1,6}$/.test(value) && /timeout|version/i.test(key))
    )
      return value;
    if (HARMLESS_KEY.test(key) && /^["[]?[\w|*., -]{0,40}["\]]?$/.test(value)) return value;
    const shown = COMMAND_KEY.test(key) ? outlineCommand(value.replace(/^["']|["']$/g, "")) : "";
    return `${shown}${hide(value)}`;
  };

  if (secrecy === "none") return text;
  if (secrecy === "all" || text.length > MAX_MASKED_LENGTH) return `${hide(text)}\n`;
  if (secrecy === "commands")
    return text.replace(COMMAND_PROPERTY, (_all, key: string, value: string) => key + hideValue("command", value));
  if (secrecy === "frontmatter") return text.replace(FRONTMATTER, (head) => maskLines(head, hideValue));
  if (!/^\s*(?:\{|\/[/*])/.test(text)) return maskLines(text, hideValue);
  let [key, list, end] = ["", "", 0];
  return text.replace(JSON_TOKEN, (token, string: string | undefined, colon: string | undefined, start: number) => {
    const owner = key;
    const brackets = text.slice(end, start).replace(/[\s,]/g, "");
    if (brackets !== "") list = brackets === "[" ? owner : "";
    end = start + token.length;
    key =
      string !== undefined && colon !== undefined && /^"[\w$@*./ -]{0,80}"$/.test(string) ? string.slice(1, -1) : "";
    const isShown = key !== "" || (PERMISSION_LIST.test(list) && isPlainRule(token));
    return isShown ? token : hideValue(owner, token);
  });
}

/** A permission rule made of short plain words. Harnesses also save whole command lines as rules, tokens and all. */
function isPlainRule(token: string): boolean {
  const [, tool, pattern = ""] = /^"([A-Za-z_*-]{1,120})(?:\(([\w *:./~,|-]{0,120})\))?"$/.exec(token) ?? [];
  if (tool === undefined || MAY_CARRY_SECRET.test(pattern)) return false;
  const words = [...tool.split(/[_*-]|(?=[A-Z][a-z])/), ...pattern.split(/[\W_]/)];
  return words.every((word) => /^(?:[A-Z]?[a-z]{0,14}|[A-Z]{2,10}|python3|pip3)$/.test(word));
}

/** The program and the scripts of a command line: enough to judge a hook, without its arguments. */
function outlineCommand(command: string): string {
  const words = command.split(/\s+/);
  const isPlain = (word: string): boolean => /^[\w./$-]{1,80}$/.test(word);
  const shown = words.filter((word, index) => isPlain(word) && (index === 0 || SCRIPT_NAME.test(word)));
  return shown.map((word) => `${word} `).join("");
}

/** For TOML, YAML and `.env`. A line inside a multi-line value may look like a key, and is hidden whole. */
function maskLines(text: string, hideValue: (key: string, value: string) => string): string {
  let closingQuote: string | undefined;
  let blockIndent: number | undefined;
  const maskLine = (line: string): string => {
    const indent = line.search(/\S/);
    if (indent < 0 || line === "---") return line;
    if (closingQuote !== undefined || (blockIndent !== undefined && indent > blockIndent)) {
      if (closingQuote !== undefined && line.includes(closingQuote)) closingQuote = undefined;
      return hideValue("", line);
    }
    blockIndent = undefined;
    if (/^\s*\[{1,2}[\w-]+(?:\.[\w"-]+)*\]{1,2}\s*$/.test(line) && indent === 0) return line;
    const [, head, key = "", value = ""] =
      /^(\s*(?:export )?([\w.-]{1,80})(?: *= *(?=[^=\s])|:(?: +|$)))(.*)$/.exec(line) ?? [];
    if (head === undefined) return line.slice(0, indent) + hideValue("", line.trim());
    const opening = /^(?:"""|'''|"|')/.exec(value)?.[0];
    if (opening !== undefined && !value.includes(opening, opening.length)) closingQuote = opening;
    if (/^[|>]/.test(value)) blockIndent = indent;
    return value === "" ? line : head + hideValue(key, value.trim());
  };
  return text.split("\n").map(maskLine).join("\n");
}
