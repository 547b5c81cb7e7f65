import { expect, test } from "vitest";
import { createContext } from "./index.js";

test("now is a date, a number or a clock, and nothing else", () => {
  const date = new Date(86_400_000);
  for (const now of [date, +date, () => date, () => +date]) expect(createContext({ now }).now).toEqual(date);
  for (const now of ["today", NaN, new Date(NaN), () => undefined])
    expect(() => createContext({ now: now as never })).toThrow(/Expected "now"/);
});
