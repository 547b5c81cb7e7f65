import { expect, test } from "vitest";
import { configDir, stateDir, type AppDirOptions } from "./index.js";

test.each<[AppDirOptions, string, string]>([
  [{ platform: "linux", env: { HOME: "/h" } }, "/h/.config/app", "/h/.local/state/app"],
  [
    { platform: "linux", home: "/h", env: { XDG_CONFIG_HOME: "c", XDG_STATE_HOME: "" } },
    "/h/.config/app",
    "/h/.local/state/app",
  ],
  [{ platform: "darwin", env: { XDG_CONFIG_HOME: "/c", XDG_STATE_HOME: "/s" } }, "/c/app", "/s/app"],
  [{ platform: "darwin", home: "/h", env: {} }, "/h/Library/Preferences/app", "/h/Library/Application Support/app"],
  [{ platform: "win32", home: "C:\\h", env: { APPDATA: "D:\\r" } }, "D:\\r\\app", "C:\\h\\AppData\\Local\\app"],
])("folders for %j", (options, config, state) => {
  expect([configDir("app", options), stateDir("app", options)]).toEqual([config, state]);
});

test.each(["", "..", "a/b"])("%j is no app name", (name) => {
  expect(() => configDir(name)).toThrow(TypeError);
});
