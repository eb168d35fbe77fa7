import path from "node:path";
import type { Context } from "../languages/api/language.js";
import { MortiseError } from "../workspace/errors.js";
import { extensionOf, relativeToRoot } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { type Breakpoint, Breakpoints } from "./breakpoints.js";
import type { Frame, Pause } from "./debugger.js";
import { debuggerFor } from "./debuggers.js";

export interface DebugRequest {
  path: string;
  args: readonly string[];
  max_hits: number;
  timeout_seconds: number;
}

export interface Hit {
  path: string;
  line: number;
  stack: { name: string; path: string; line: number }[];
  locals: Record<string, string>;
}

export interface DebugResult {
  exit_code: number | null;
  timed_out: boolean;
  output: string;
  /** `line` is where each was bound; `null` if it never was. */
  breakpoints: { path: string; line: number | null; requested_line: number; condition?: string | undefined }[];
  hits: Hit[];
  has_more: boolean;
  warnings: string[];
}

/** Runs a program to its end, noting each breakpoint that it passes. */
export async function debugProgram(
  { workspace, snapshot, task }: Context,
  request: DebugRequest,
): Promise<DebugResult> {
  const program = snapshot.resolveFile(request.path);
  const entry = debuggerFor(program);
  const wanted = new Breakpoints(workspace).list().filter((each) => entry.extensions.includes(extensionOf(each.path)));
  const usable = wanted.filter((breakpoint) => isInPlace(snapshot, breakpoint));

  await task.checkpoint(`Debugging ${program}`);
  const outcome = await (await entry.load())({
    snapshot,
    program: path.join(snapshot.root, program),
    args: request.args,
    stops: usable.map(({ path: file, line, condition }) => ({ file: path.join(snapshot.root, file), line, condition })),
    // One more tells whether any were left out.
    maxPauses: request.max_hits + 1,
    timeoutSeconds: request.timeout_seconds,
    signal: task.signal,
  });
  if (task.signal?.aborted)
    throw new MortiseError("E_CANCELLED", `The call was cancelled, and ${program} was stopped.`);

  const breakpoints = wanted.map((each) => ({
    ...each,
    line: outcome.boundLines[usable.indexOf(each)] ?? null,
    requested_line: each.line,
  }));
  const has_more = outcome.pauses.length > request.max_hits;
  const warnings = [
    ...outcome.warnings,
    wanted.length === 0 && "No breakpoint is set in this language. Set one with breakpoint_set.",
    ...breakpoints.map(
      ({ path: file, line, requested_line }) =>
        line === null &&
        `${file}:${requested_line} was not bound: the file was not loaded, or has no code from there on.`,
    ),
    has_more && `Only the first ${request.max_hits} hits were kept. Add a condition, or raise max_hits.`,
    outcome.timedOut && `The program was stopped after ${request.timeout_seconds} s. Raise timeout_seconds.`,
  ];
  return {
    exit_code: outcome.exitCode,
    timed_out: outcome.timedOut,
    output: outcome.output,
    breakpoints,
    hits: outcome.pauses.slice(0, request.max_hits).flatMap((pause) => hitOf(snapshot.root, pause) ?? []),
    has_more,
    warnings: warnings.filter((warning) => warning !== false),
  };
}

/** Its file may have gone or shrunk since it was set. */
function isInPlace(snapshot: Snapshot, { path: file, line }: Breakpoint): boolean {
  const document = snapshot.tryDocument(file);
  return document !== undefined && line <= document.lineAt(document.text.length);
}

function hitOf(root: string, { frames, locals }: Pause): Hit | undefined {
  const pathOf = ({ file }: Frame): string => (path.isAbsolute(file) && relativeToRoot(root, file)) || file;
  const stack = frames.map((frame) => ({ name: frame.name, path: pathOf(frame), line: frame.line }));
  const [top] = stack;
  return top && { path: top.path, line: top.line, stack, locals };
}
