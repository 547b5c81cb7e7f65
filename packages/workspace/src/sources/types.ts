/** A source as `ws.yaml` has it. */
export interface SourceSpec {
  /** A git URL, a zip's URL, or a path from the workspace's root. It holds no credentials. */
  from: string;
  ref?: string;
  /** The folder in it to look at. */
  path?: string;
  /** Globs over kind folder and name, or the names of plugins. Default: all. */
  only?: string[];
  /** The same for what is left out. `plugin/agents/name` names one plugin's note. */
  exclude?: string[];
  /** Goes before the name of each note but a server. */
  prefix?: string;
}

export interface SourceFile {
  bytes: Buffer;
  executable: boolean;
}

/** By path. */
export type Files = ReadonlyMap<string, SourceFile>;
