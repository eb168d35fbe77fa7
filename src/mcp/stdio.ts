import { setTimeout as delay } from "node:timers/promises";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { RootsListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { rootArgument, Session } from "../tools/session/session.js";
import { MortiseError } from "../workspace/errors.js";
import type { Access } from "./access.js";
import { answerCall } from "./answer.js";
import { createServer } from "./server.js";

/** A request may hold a whole plan, which by default can be 64 MiB before it is escaped. */
const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;
const ROOTS_TIMEOUT_MS = 5000;
const PARENT_POLL_MS = 500;
/** A script may close stdin right after its last request, and still read the answer. */
const LAST_ANSWERS_MS = 2000;

export interface StdioOptions extends Access {
  root: string | undefined;

  /** Stops the server. */
  signal: AbortSignal | undefined;
}

/** Serves MCP until the client has gone, then ends every child process. */
export async function serveStdio({ root, signal, ...access }: StdioOptions): Promise<void> {
  const session = new Session({ root, commands: access.commands === false ? "named" : "until-configured" });
  fixConfig(session);
  const { server, idle } = createServer({
    access,
    choosingWorkspace: "root moves one call to another folder or worktree.",
    argumentsOf: () => rootArgument,
    async answer(_, call, task) {
      const asked = rootArgument.root.parse(call.extra.root);
      return session.run(
        { ...task, root: asked, readOnly: access.readOnly, clientRoot: await clientRoot() },
        (context) => answerCall(call, context),
      );
    },
  });
  const clientRoot = root || process.env.MORTISE_ROOT ? async () => undefined : watchClientRoot(server);
  server.onerror = (error) => process.stderr.write(`mortise: ${error.message.slice(0, 500)}\n`);

  const gone = clientGone(server, signal);
  await server.connect(new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_MESSAGE_BYTES }));
  if ((await gone) === "stdin") await Promise.race([idle(), delay(LAST_ANSWERS_MS, 0, { ref: false })]);
  await session.close();
  await server.close();
  process.stdin.destroy();
}

/** Reads the config before any call can edit it. A bad root or config fails each call, where the agent sees why. */
function fixConfig(session: Session): void {
  try {
    session.locate();
  } catch (error) {
    if (!(error instanceof MortiseError)) throw error;
    if (error.name !== "E_NO_WORKSPACE") process.stderr.write(`mortise: ${error.message}\n`);
  }
}

/** The client's first local root, asked for on first use and again when it says that its roots changed. */
function watchClientRoot(server: Server): () => Promise<string | undefined> {
  let known: Promise<string | undefined> | undefined;
  const ask = async (): Promise<string | undefined> => {
    if (!server.getClientCapabilities()?.roots) return undefined;
    // Some clients declare roots and then fail to list them.
    const answer = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS }).catch(() => undefined);
    return answer?.roots[0]?.uri;
  };
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    known = undefined;
  });
  return () => {
    known ??= ask();
    return known;
  };
}

/** Another process may hold our stdin open after the parent has died, so the parent is watched too. */
function clientGone(server: Server, signal: AbortSignal | undefined): Promise<"stdin" | "other"> {
  const parent = process.ppid;
  return new Promise((resolve) => {
    const stop = (): void => resolve("other");
    process.stdin.once("end", () => resolve("stdin")).once("error", stop);
    process.stdout.once("error", stop);
    server.onclose = stop;
    signal?.addEventListener("abort", stop);
    setInterval(() => {
      if (process.ppid !== parent) stop();
    }, PARENT_POLL_MS).unref();
  });
}
