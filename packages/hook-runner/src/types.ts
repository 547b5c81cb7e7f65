export type Data = Record<string, unknown>;

/** How a harness's hook input and answers differ from Claude Code's. */
export interface Dialect {
  /** Its names for tools, to Claude Code's. */
  tools?: Record<string, string>;
  /** Its names for the keys of a tool's input, to Claude Code's. */
  fields?: Record<string, string>;
  /** Its tools that neither open a file of the project nor run a command, whatever their input looks like. */
  harmless?: string[];
  /** Its editor runs every hook for every tool, and calls a server by the name that the server gives itself. */
  hasEditor?: boolean;
  /** The tool under whose name a patch arrives. */
  patchTool?: string;
  /** What joins a server's name to its tool's, and the files that list the servers. */
  mcp?: { joint: string; listedIn?: string[] };
  /** It takes a refusal of a tool as `decision`, and not as `permissionDecision`. */
  blocksByDecision?: boolean;
  /** It takes added context at the top of the answer too. */
  hasContextOnTop?: boolean;
  /** A hook can have it ask the person, or spare the question. */
  canAsk?: boolean;
  /** The key for a tool's changed input, and what must stand beside that. */
  update?: { key: string; beside?: Data };
}

/** One use of a tool in Claude Code's terms. */
export interface Call {
  tool_name: string;
  tool_input: Data;
  /** Where the tool says which shell reads its command. */
  shell?: "powershell";
  isHarmless?: boolean;
}

/** What a script or a rule says. */
export interface HookAnswer {
  decision?: "deny" | "ask" | "allow";
  reason?: string;
  /** The permission rule that has decided. */
  rule?: string;
  /** The key by which a script has refused, where that was not its exit code. */
  refusedBy?: "decision" | "permissionDecision";
  /** For the model. */
  context?: string;
  /** Output that was no JSON. On some events it is context too. */
  text?: string;
  /** For the person. */
  message?: string;
  updatedInput?: Data;
  /** Why all work is to end. */
  halt?: string;
}

/** One hook note, as its data file has it. */
export interface HookData {
  event: string;
  matcher?: string;
  /** A permission rule that says on which calls it runs. */
  condition?: string;
  command: string;
  timeout?: number;
  /** The script takes the harness's own input, and answers it itself. */
  isNative?: boolean;
}

/** One permission note, as its data file has it: by harness, the rules that are left to the guard. */
export interface RuleData {
  targets: string[];
  deny?: string[];
  ask?: string[];
  /** By harness: the ask rules about which it asks by itself, when the command is written plainly. */
  askedBy?: Record<string, string[]>;
}
