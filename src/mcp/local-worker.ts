import { allTools } from "../tools/registry.js";
import { type Located, Session } from "../tools/session/session.js";
import { answerCall, type ToolCall } from "./answer.js";
import { takeJobs } from "./worker-jobs.js";

export interface LocalJob {
  call: ToolCall;
  /** The server decides this, since it remembers the first config when a worker is replaced. */
  located: Located;
  readOnly: boolean;
  /** Told with the answer. */
  notices: string[];
}

/** The process that answers the calls of `mortise mcp` on one workspace. */
export function workForStdio(): void {
  const session = new Session();
  takeJobs<LocalJob>({
    perform: ({ call, located, readOnly, notices }, task) =>
      session.run({ ...task, located, readOnly }, (context) => {
        for (const notice of notices) context.task.notify(notice);
        return answerCall(call, context);
      }),
    close: () => session.close(),
  });
  // While the client shakes hands, so that its first call need not wait for them.
  void allTools();
}
