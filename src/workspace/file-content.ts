import { createHash } from "node:crypto";
import { type DecodedText, decodeText, type Encoding, encodeText, PLAIN_UTF8 } from "./codec.js";
import { TextFile } from "./text-file.js";

export function sha256(data: Uint8Array | string): string {
  return createHash("sha256").update(data).digest("hex");
}

/** The immutable bytes of a file. All else is derived on first use, so identity is a cheap cache key. */
export class FileContent {
  readonly bytes: Buffer;
  #checksum: string | undefined;
  #decoded: DecodedText | null | undefined;
  #document: TextFile | undefined;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  /** `path` only names the file in an encoding error. */
  static fromText(text: string, path: string, encoding: Encoding = PLAIN_UTF8): FileContent {
    return new FileContent(encodeText(text, encoding, path));
  }

  get checksum(): string {
    this.#checksum ??= sha256(this.bytes);
    return this.#checksum;
  }

  /** Undefined for a binary file. */
  get decoded(): DecodedText | undefined {
    if (this.#decoded === undefined) this.#decoded = decodeText(this.bytes) ?? null;
    return this.#decoded ?? undefined;
  }

  /** Undefined for a binary file. */
  get document(): TextFile | undefined {
    this.#document ??= this.decoded && new TextFile(this.decoded);
    return this.#document;
  }
}
