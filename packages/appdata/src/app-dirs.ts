import { posix, win32 } from "node:path";

/** Where to look. Each option defaults to this process's own. */
export interface AppDirOptions {
  env?: Readonly<Record<string, string | undefined>>;
  /** Default: `HOME` in `env` (`USERPROFILE` on Windows), else the account's home folder. */
  home?: string;
  platform?: NodeJS.Platform;
}

interface Locations {
  xdgVariable: string;
  unix: string;
  macOs: string;
  windowsVariable: string;
  windows: string;
}

/** `$XDG_CONFIG_HOME/app`, else `~/.config/app`, `~/Library/Preferences/app` or `%APPDATA%\app`. Creates nothing. */
export function configDir(app: string, options: AppDirOptions = {}): string {
  return appDir(app, options, {
    xdgVariable: "XDG_CONFIG_HOME",
    unix: ".config",
    macOs: "Library/Preferences",
    windowsVariable: "APPDATA",
    windows: "AppData/Roaming",
  });
}

/**
 * `$XDG_STATE_HOME/app`, else `~/.local/state/app`, `~/Library/Application Support/app` or `%LOCALAPPDATA%\app`.
 * Creates nothing.
 */
export function stateDir(app: string, options: AppDirOptions = {}): string {
  return appDir(app, options, {
    xdgVariable: "XDG_STATE_HOME",
    unix: ".local/state",
    macOs: "Library/Application Support",
    windowsVariable: "LOCALAPPDATA",
    windows: "AppData/Local",
  });
}

function appDir(app: string, options: AppDirOptions, locations: Locations): string {
  if (typeof app !== "string" || /^\.{0,2}$|[/\\\0]/.test(app)) {
    throw new TypeError(`Expected an app name that is one folder name, got ${JSON.stringify(app)}.`);
  }
  const { env = process.env, platform = process.platform } = options;
  const onWindows = platform === "win32";
  const path = onWindows ? win32 : posix;
  // The XDG specification says to ignore a relative value: it would put state wherever the program was started.
  const folderIn = (variable: string): string | undefined =>
    path.isAbsolute(env[variable] ?? "") ? env[variable] : undefined;

  const base = folderIn(locations.xdgVariable) ?? (onWindows ? folderIn(locations.windowsVariable) : undefined);
  if (base) return path.join(base, app);
  const home = options.home || folderIn(onWindows ? "USERPROFILE" : "HOME") || accountHome();
  const elsewhere = platform === "darwin" ? locations.macOs : locations.unix;
  return path.join(home, onWindows ? locations.windows : elsewhere, app);
}

function accountHome(): string {
  const os = process.getBuiltinModule("node:os");
  return os.homedir() || os.userInfo().homedir;
}
