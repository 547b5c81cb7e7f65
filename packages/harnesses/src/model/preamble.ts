// What ws puts before a hook's own command.

const STANDS_ASIDE = /^if \[ -n "\$\w+" \](?: && \[ -z "\$\w+" \])?; then exit 0; fi; /;
const SETS_PROJECT_DIR = /^export CLAUDE_PROJECT_DIR=".*?\|\| pwd\)"(?:'(?:[^']|'\\'')*')?; /;

export function withoutPreamble(command: string): string {
  return command.replace(STANDS_ASIDE, "").replace(SETS_PROJECT_DIR, "");
}
