// The one table of findings. The manual's list of codes is made from it.
import { COMMANDS } from "./codes/commands.js";
import { FAULTS } from "./codes/faults.js";
import { FILES } from "./codes/files.js";
import { LOADING } from "./codes/loading.js";
import { MOVING } from "./codes/moving.js";
import { NOTES } from "./codes/notes.js";
import { OUTPUTS } from "./codes/outputs.js";
import { OVERRIDES } from "./codes/overrides.js";
import { ROOTS } from "./codes/roots.js";
import { SOURCES } from "./codes/sources.js";
import { TEMPLATES } from "./codes/templates.js";
import { TRANSLATION } from "./codes/translation.js";
import type { Codes, CodeSpec, NoArgs, Voice, Words } from "./spec.js";

/** The codes under the manual's headings. */
export const CODE_GROUPS = {
  "Notes and ws.yaml": NOTES,
  Overrides: OVERRIDES,
  Translation: TRANSLATION,
  "Faults in agent files": FAULTS,
  "What harnesses load": LOADING,
  Outputs: OUTPUTS,
  Files: FILES,
  Commands: COMMANDS,
  "Import, mirror and absorb": MOVING,
  "Prompt roots": ROOTS,
  "Sources and plugins": SOURCES,
  "Init and templates": TEMPLATES,
} satisfies Record<string, Codes>;

type Table = typeof NOTES &
  typeof OVERRIDES &
  typeof TRANSLATION &
  typeof FAULTS &
  typeof LOADING &
  typeof OUTPUTS &
  typeof FILES &
  typeof COMMANDS &
  typeof MOVING &
  typeof ROOTS &
  typeof SOURCES &
  typeof TEMPLATES;

export type FindingCode = keyof Table;

interface Entry<Id, Message, Spec extends CodeSpec> {
  id: Id;
  args: Message extends (args: infer Args, voice: Voice) => string ? Args : NoArgs;
  severity: Spec["severities"][number];
}

type EntriesOf<Code extends string, Spec extends CodeSpec, All = Spec["words"]> = All extends Words
  ? Entry<Code, All, Spec>
  : { [Case in keyof All & string]: Entry<`${Code}.${Case}`, All[Case], Spec> }[keyof All & string];

type AnyEntry = { [Code in FindingCode]: EntriesOf<Code, Table[Code]> }[FindingCode];
type Entries = { [One in AnyEntry as One["id"]]: One };

/** A code, and behind a dot the name of the case where the code has several. */
export type FindingId = keyof Entries;
export type ArgsOf<Id extends FindingId> = Entries[Id]["args"];
export type SeverityOf<Id extends FindingId> = Entries[Id]["severity"];

export function specOf(code: string): CodeSpec | undefined {
  return Object.values<Codes>(CODE_GROUPS).find((group) => Object.hasOwn(group, code))?.[code];
}
