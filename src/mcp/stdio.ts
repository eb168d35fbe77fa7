import { PassThrough } from "node:stream";
import { setTimeout as delay, setImmediate as nextTurn } from "node:timers/promises";
import { StdioServerTransport, serveStdio as serveEitherEra } from "@modelcontextprotocol/server/stdio";
import type { Access } from "./access.js";
import { LocalHost } from "./local-host.js";
import type { LocalWorkers } from "./local-workers.js";
import { createServer, type ToolServer } from "./server.js";

/** A request may hold a whole plan, which by default can be 64 MiB before it is escaped. */
const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;
const PARENT_POLL_MS = 500;
/** A script may close stdin right after its last request, and still read the answer. */
const LAST_ANSWERS_MS = 2000;

export interface StdioOptions extends Access {
  root: string | undefined;
  workers: LocalWorkers;
  /** Stops the server. */
  signal: AbortSignal | undefined;
}

/** Serves MCP until the client has gone, then ends every child process. */
export async function serveStdio({ root, workers, signal, ...access }: StdioOptions): Promise<void> {
  const host = new LocalHost(root, access, workers);
  // The transport drops the calls under way as soon as its input ends, so it is not told of that.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES });
  let current: ToolServer | undefined;
  // The client's first message chooses the era. One that only probed for the newest gets a second server.
  const connection = serveEitherEra(
    () => {
      current = createServer(host);
      host.follow(current.server);
      return current.server;
    },
    { transport, onerror: (error) => process.stderr.write(`mortise: ${error.message.slice(0, 500)}\n`) },
  );
  if ((await clientGone(transport, signal)) === "stdin") {
    await Promise.race([nextTurn().then(() => current?.idle()), delay(LAST_ANSWERS_MS, 0, { ref: false })]);
  }
  await workers.close();
  await connection.close();
  process.stdin.destroy();
}

/** Another process may hold our stdin open after the parent has died, so the parent is watched too. */
function clientGone(transport: StdioServerTransport, signal: AbortSignal | undefined): Promise<"stdin" | "other"> {
  const parent = process.ppid;
  return new Promise((resolve) => {
    const stop = (): void => resolve("other");
    process.stdin.once("end", () => resolve("stdin")).once("error", stop);
    process.stdout.once("error", stop);
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      stop();
    };
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    setInterval(() => {
      if (process.ppid !== parent) stop();
    }, PARENT_POLL_MS).unref();
  });
}
