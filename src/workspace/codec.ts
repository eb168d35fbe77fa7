import { isUtf8 } from "node:buffer";
import { MortiseError } from "./errors.js";

/** How a text file is stored. Decoding and encoding with it gives back the same bytes. */
export interface Encoding {
  charset: "utf-8" | "utf-16le" | "utf-16be" | "latin1";
  bom: readonly number[];
}

export interface DecodedText {
  /** Without the BOM, and with line ends as they are. */
  text: string;
  encoding: Encoding;
}

export const PLAIN_UTF8: Encoding = { charset: "utf-8", bom: [] };

const UTF8_BOM = [0xef, 0xbb, 0xbf];
const UTF16: Encoding[] = [
  { charset: "utf-16le", bom: [0xff, 0xfe] },
  { charset: "utf-16be", bom: [0xfe, 0xff] },
];
const BINARY_SNIFF_BYTES = 8000;

/** Returns undefined for binary data. What is not Unicode is read as Latin-1, which keeps every byte. */
export function decodeText(bytes: Buffer): DecodedText | undefined {
  const wide = UTF16.find(({ bom }) => startsWith(bytes, bom));
  if (wide) {
    if (bytes.length % 2 !== 0) return undefined;
    const body = bytes.subarray(2);
    return {
      text: (wide.charset === "utf-16be" ? Buffer.from(body).swap16() : body).toString("utf16le"),
      encoding: wide,
    };
  }
  const bom = startsWith(bytes, UTF8_BOM) ? UTF8_BOM : [];
  const body = bytes.subarray(bom.length);
  const charset = isUtf8(body) ? "utf-8" : "latin1";
  if (looksBinary(body, charset)) return undefined;
  return { text: body.toString(charset), encoding: { charset, bom } };
}

export function encodeText(text: string, { charset, bom }: Encoding, path: string): Buffer {
  const unfit = findUnfitCharacter(text, charset);
  if (unfit !== undefined) {
    throw new MortiseError(
      "E_UNSUPPORTED_ENCODING",
      `${path} is saved as ${charset}, which cannot hold ${JSON.stringify(unfit)}. Use other characters, or save the file as UTF-8 first.`,
      { path, encoding: charset, character: unfit },
    );
  }
  const body = charset === "utf-16be" ? Buffer.from(text, "utf16le").swap16() : Buffer.from(text, charset);
  return bom.length === 0 ? body : Buffer.concat([Buffer.from(bom), body]);
}

function findUnfitCharacter(text: string, charset: Encoding["charset"]): string | undefined {
  if (charset === "latin1") return /[\u0100-\u{10ffff}]/u.exec(text)?.[0];
  return charset === "utf-8" ? /\p{Surrogate}/u.exec(text)?.[0] : undefined;
}

/** Source code may hold a stray NUL in a string literal; binary data holds many, or is not UTF-8. */
function looksBinary(body: Buffer, charset: "utf-8" | "latin1"): boolean {
  const head = body.subarray(0, BINARY_SNIFF_BYTES);
  if (!head.includes(0)) return false;
  return charset === "latin1" || head.filter((byte) => byte === 0).length * 20 > head.length;
}

function startsWith(bytes: Buffer, prefix: readonly number[]): boolean {
  return prefix.every((byte, index) => bytes[index] === byte);
}
