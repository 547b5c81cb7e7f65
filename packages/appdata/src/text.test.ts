import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText, encodeText } from "./index.js";

test("whatever decodes is encoded to the same bytes", () => {
  const mark = fc.constantFrom("", "efbbbf", "efbbbfefbbbf", "fffe", "feff").map((hex) => Buffer.from(hex, "hex"));
  fc.assert(
    fc.property(mark, fc.uint8Array({ maxLength: 6 }), (start, rest) => {
      const bytes = Buffer.concat([start, rest]);
      const decoded = decodeText(bytes);
      fc.pre(decoded !== undefined);
      expect(encodeText(decoded.text, decoded.encoding)).toEqual(bytes);
    }),
    { numRuns: 500 },
  );
});

test.each(["utf8", "utf8-bom", "utf16le", "utf16be"] as const)("%s gives the text without its mark", (encoding) => {
  expect(decodeText(encodeText("é😀\r\n\uFFFD", encoding))).toEqual({ text: "é😀\r\n\uFFFD", encoding });
});

test.each([
  ["Latin-1", "636166e9"],
  ["UTF-16 without a mark", "61006200"],
  ["UTF-32", "fffe000061000000"],
  ["half a code unit", "fffe61"],
  ["a lone surrogate", "fffe3dd8"],
])("%s is not text", (_name, hex) => {
  expect(decodeText(Buffer.from(hex, "hex"))).toBeUndefined();
});
