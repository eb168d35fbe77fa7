import { addAbortSignal } from "node:stream";
import { MortiseError } from "../workspace/errors.js";
import { FileContent } from "../workspace/file-content.js";
import { UsageError } from "./action.js";
import type { Invocation } from "./invocation.js";

const MAX_INPUT_BYTES = 256 * 1024 * 1024;

export async function readStream(stream: NodeJS.ReadableStream, name: string, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit) {
      throw new MortiseError("E_LIMIT_EXCEEDED", `${name} is over the limit of ${limit} bytes. Split it.`, { limit });
    }
    chunks.push(typeof chunk === "string" ? Buffer.from(chunk) : chunk);
  }
  return Buffer.concat(chunks);
}

export async function readStdin({ task: { signal } }: Invocation, limit = MAX_INPUT_BYTES): Promise<Buffer> {
  try {
    return await readStream(signal ? addAbortSignal(signal, process.stdin) : process.stdin, "The input", limit);
  } catch (error) {
    throw signal?.aborted ? new MortiseError("E_CANCELLED", "The command was cancelled. Nothing was changed.") : error;
  }
}

/** In any encoding that a shell may send. */
export async function readStdinText(invocation: Invocation): Promise<string> {
  const text = new FileContent(await readStdin(invocation)).decoded?.text;
  if (text === undefined) throw new UsageError("The input is not text. Send it as UTF-8.");
  return text;
}
