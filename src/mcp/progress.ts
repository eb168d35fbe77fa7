import type { ServerContext } from "@modelcontextprotocol/server";

/** Clients restart their time-out on progress, so a quiet stretch such as a test run must not look like a hang. */
const HEARTBEAT_MS = 5000;

/** Runs `work` with a way to report progress, if the request asked for any. */
export async function withProgress<T>(
  { mcpReq: request }: ServerContext,
  work: (report: ((message: string) => void) | undefined) => Promise<T>,
): Promise<T> {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return work(undefined);
  let progress = 0;
  let latest = "Working";
  const report = (message: string): void => {
    latest = message;
    progress += 1;
    const params = { progressToken, progress, message };
    // A client that has gone cannot be told, and the call goes on to its own end.
    request.notify({ method: "notifications/progress", params }).catch(() => undefined);
  };
  const heartbeat = setInterval(() => report(latest), HEARTBEAT_MS);
  try {
    return await work(report);
  } finally {
    clearInterval(heartbeat);
  }
}
