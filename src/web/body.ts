import type { IncomingMessage } from "node:http";
import { pipeline, type Readable, type Transform } from "node:stream";
import { MIMEType } from "node:util";
import zlib from "node:zlib";
import { MortiseError } from "../workspace/errors.js";

const MAX_BODY_BYTES = 5 * 1024 * 1024;

const DECOMPRESSORS = new Map<string, () => Transform>([
  ["gzip", zlib.createGunzip],
  ["deflate", zlib.createInflate],
  ["br", zlib.createBrotliDecompress],
]);
export const ACCEPTED_ENCODINGS = [...DECOMPRESSORS.keys()].join(", ");

export interface Body {
  content: string;
  /** `base64` where the bytes are not text. */
  encoding: "text" | "base64";
}

/** The limit counts bytes after decompression, and the download stops there. */
export async function readBody(response: IncomingMessage): Promise<Body> {
  if (Number(response.headers["content-length"]) > MAX_BODY_BYTES) throw tooLarge();
  const decompress = DECOMPRESSORS.get(response.headers["content-encoding"]?.toLowerCase() ?? "");
  // A failure also ends the last stream, whose reader sees it.
  const stream: Readable = decompress ? pipeline(response, decompress(), () => undefined) : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  const text = decode(bytes, response.headers["content-type"]);
  return text === undefined
    ? { content: bytes.toString("base64"), encoding: "base64" }
    : { content: text, encoding: "text" };
}

/** What calls itself text is text even with a few bad bytes. Anything else must decode cleanly. */
function decode(bytes: Buffer, contentType = ""): string | undefined {
  const isText = /^text\//i.test(contentType);
  try {
    const charset = /charset=/i.test(contentType) ? new MIMEType(contentType).params.get("charset") : undefined;
    const text = new TextDecoder(charset ?? "utf-8", { fatal: !isText }).decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return isText ? bytes.toString() : undefined;
  }
}

function tooLarge(): MortiseError {
  return new MortiseError(
    "E_LIMIT_EXCEEDED",
    `The response has over ${MAX_BODY_BYTES} bytes, the limit. Ask for a part with a Range header.`,
    { limit: MAX_BODY_BYTES },
  );
}
