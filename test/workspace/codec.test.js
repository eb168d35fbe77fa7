import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText, encodeText } from "../../src/workspace/codec.js";

test("whatever decodes as text encodes to the same bytes", () => {
  const boms = [[], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]];
  const body = fc.oneof(
    fc.uint8Array(),
    fc.string({ unit: "binary" }).map((text) => Buffer.from(text)),
  );
  let texts = 0;
  fc.assert(
    fc.property(fc.constantFrom(...boms), body, (bom, rest) => {
      const bytes = Buffer.from([...bom, ...rest]);
      const decoded = decodeText(bytes);
      if (!decoded) return;
      texts += 1;
      expect(encodeText(decoded.text, decoded.encoding, "a")).toEqual(bytes);
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(texts).toBeGreaterThan(500);
});

test("a BOM is no part of the text", () => {
  expect(decodeText(Buffer.from("\ufeffa")).text).toBe("a");
  expect(decodeText(Buffer.from("\ufeffa", "utf16le")).text).toBe("a");
});

test("binary data is not text, but source with one NUL is", () => {
  expect(decodeText(Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 0x0d]))).toBeUndefined();
  expect(decodeText(Buffer.from("const a = 1;", "utf16le"))).toBeUndefined();
  expect(decodeText(Buffer.from('const separator = "\0"; // a stray NUL'))).toBeDefined();
});

test("half an emoji is refused, not replaced", () => {
  expect(() => encodeText("\ud83c", { charset: "utf-8", bom: [] }, "a.ts")).toThrow(/a\.ts is saved as utf-8/);
});
