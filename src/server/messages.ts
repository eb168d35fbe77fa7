import type { ToolCall } from "../mcp/answer.js";
import type { Config } from "../workspace/config.js";
import type { ErrorBody } from "../workspace/errors.js";

// What the server and a workspace's process say to each other. A process has one job at a time.

export type Job = { kind: "tool"; call: ToolCall; readOnly: boolean } | { kind: "command"; name: string };

export type ToWorker = { type: "start"; root: string; operator: Config; job: Job } | { type: "cancel" };

export type FromWorker =
  { type: "progress"; message: string } | { type: "done"; result: object } | { type: "failed"; error: ErrorBody };
