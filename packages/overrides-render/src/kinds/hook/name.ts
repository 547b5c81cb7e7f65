// A harness's hook has no name. A command may hold anything, so no part of one goes into a name.
import { withoutPreamble, type NoteFields } from "@ws/harnesses";
import { nameOf, slugify } from "@ws/repo";

const eventWords = (event = ""): string => event.replace(/\B[A-Z]/g, "-$&");
const withoutEnding = (path: string): string => nameOf(path).replace(/\.\w+\W*$/, "");

/** From its event, and the repository's script that it runs or else its matcher. */
export function nameHook({ event, matcher = "" }: NoteFields, script: string | undefined): string {
  return slugify(`${eventWords(event)} ${script === undefined ? matcher : withoutEnding(script)}`);
}

const LAUNCHERS = /^(?:(?:ba|z)?sh|node|npx|npm|pnpm|python3?|uvx?|run|exec|cd|-.*)$/;

/** Stored workspaces may pick a hook by its event and its program, under `amend`, `acknowledge` or `only`. It is never shown. */
export function nameByProgram({ event, command = "" }: NoteFields): string {
  const program =
    withoutPreamble(command)
      .split(/\s+/)
      .find((word) => !LAUNCHERS.test(word)) ?? "";
  return slugify(`${eventWords(event)} ${withoutEnding(program)}`);
}
