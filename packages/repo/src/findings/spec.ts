export type Severity = "error" | "warning" | "info";

/** Where a finding is told, as far as that changes its words. */
export interface Situation {
  /** It is about this file of a source, which the reader does not have. */
  inSource?: { file: string; line?: number; column?: number };
  /** It is about a plugin that is being packed. */
  isPacked?: boolean;
  /** It is about a mirrored file, and this is the way out there. */
  mirrorAdvice?: "amend" | "leave-out";
}

/** How a reader is addressed. A person's own workspace needs `--user` on each command, and has its files elsewhere. */
export interface Address {
  /** A command of ws, as the reader is to type it. */
  ws: (command: string) => string;
  /** A path as the reader knows it. Other text comes back as it is. */
  path: (text: string) => string;
}

export type Voice = Situation & Address;
export type NoArgs = Record<string, never>;

/** A message, made from a finding's arguments. */
export type Words = string | ((args: never, voice: Voice) => string);

export interface CodeSpec {
  /** The first is the usual one. `meaning` says when another applies. */
  severities: readonly [Severity, ...Severity[]];
  /** For the manual and for code scanning. */
  meaning: string;
  /** What to do in general. A message says what to do in its own case. */
  fix: string;
  /** One message, or one for each case. */
  words: Words | Record<string, Words>;
}

export type Codes = Record<string, CodeSpec>;
