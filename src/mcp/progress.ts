import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type { ServerNotification, ServerRequest } from "@modelcontextprotocol/sdk/types.js";

export type RequestExtra = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** Clients restart their time-out on progress, so a quiet stretch such as a test run must not look like a hang. */
const HEARTBEAT_MS = 5000;

/** Runs `work` with a way to report progress, if the request asked for any. */
export async function withProgress<T>(
  extra: RequestExtra,
  work: (report: ((message: string) => void) | undefined) => Promise<T>,
): Promise<T> {
  const progressToken = extra._meta?.progressToken;
  if (progressToken === undefined) return work(undefined);
  let progress = 0;
  let latest = "Working";
  const report = (message: string): void => {
    latest = message;
    progress += 1;
    const params = { progressToken, progress, message };
    // A client that has gone cannot be told, and the call goes on to its own end.
    extra.sendNotification({ method: "notifications/progress", params }).catch(() => undefined);
  };
  const heartbeat = setInterval(() => report(latest), HEARTBEAT_MS);
  try {
    return await work(report);
  } finally {
    clearInterval(heartbeat);
  }
}
