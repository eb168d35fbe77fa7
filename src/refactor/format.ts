import os from "node:os";
import { runShellCommand } from "../apply/shell-command.js";
import type { Context } from "../languages/api/language.js";
import { ChangeSet } from "../plan/change-set.js";
import { replay } from "../plan/replay.js";
import { rewriteFile } from "../plan/rewrite.js";
import { extensionOf } from "../workspace/paths.js";
import type { Snapshot } from "../workspace/snapshot.js";
import { count } from "../workspace/wording.js";
import type { Chain } from "./chain.js";
import { carryDoubts } from "./doubts.js";

const DEFAULT_TIMEOUT_SECONDS = 30;
const MAX_PARALLEL_RUNS = 8;

/** The path reaches the command through the environment, so that no file name is ever read as shell syntax. */
const PATH_VARIABLE = "MORTISE_FORMAT_PATH";
const PATH_REFERENCE = process.platform === "win32" ? `"%${PATH_VARIABLE}%"` : `"$${PATH_VARIABLE}"`;

type Outcome = { text: string } | { failure: string };

/**
 * Formats the files that a step edited, as a further edit of the chain. A file that was not formatted on disk is
 * left alone, since formatting it would bury the refactoring in unrelated changes.
 */
export async function formatStep(context: Context, chain: Chain, before: Snapshot): Promise<void> {
  const after = chain.snapshot;
  const formatter = new Formatter(context);
  const files = [...after.layer.files]
    .filter(([path, entry]) => entry?.content && entry.content !== before.layer.files.get(path)?.content)
    .map(([path]) => path)
    .filter((path) => formatter.takes(path) && after.tryDocument(path)?.text)
    .sort();
  if (files.length === 0) return;
  await context.task.checkpoint(`Formatting ${count(files.length, "file")}`);

  const outcomes = new Map<string, Outcome | undefined>();
  const queue = files.values();
  const work = async (): Promise<void> => {
    for (const path of queue) outcomes.set(path, await formatIfKeptSo(formatter, after, path));
  };
  await Promise.all(Array.from({ length: Math.min(os.availableParallelism(), MAX_PARALLEL_RUNS) }, work));
  await context.task.checkpoint();

  const changes = new ChangeSet(after);
  for (const path of files) {
    const outcome = outcomes.get(path);
    if (outcome && "failure" in outcome) {
      const message = `This file is not formatted: the formatter ${outcome.failure}. Check "formatter" in the config.`;
      chain.warnings.push({ code: "formatter_failed", message, path });
    } else if (outcome) {
      rewriteFile(changes, path, outcome.text);
    }
  }
  const edit = changes.toWorkspaceEdit();
  if (edit.documentChanges.length === 0) return;
  chain.edits.push(edit);
  chain.snapshot = replay(after, [edit]);
  Object.assign(chain, carryDoubts(chain, changes, chain.snapshot, "own"));
}

/** What the config's formatter makes of a text. Undefined where it has none for the file, or fails. */
export async function formattedText(context: Context, path: string, text: string): Promise<string | undefined> {
  if (!context.workspace.config.formatter) return undefined;
  const formatter = new Formatter(context);
  const outcome = formatter.takes(path) ? await formatter.run(path, text) : undefined;
  return outcome && "text" in outcome ? outcome.text : undefined;
}

/** The new text is tried first: most edits need no formatting, and then the old text need not be tried at all. */
async function formatIfKeptSo(formatter: Formatter, after: Snapshot, path: string): Promise<Outcome | undefined> {
  const outcome = await formatter.run(path, after.text(path));
  if ("failure" in outcome) return outcome;
  if (outcome.text === after.text(path)) return undefined;
  const origin = after.originOf(path);
  const original = origin === undefined ? undefined : after.base.tryDocument(origin)?.text;
  if (origin === undefined || !original) return outcome;
  const earlier = await formatter.run(origin, original);
  return "text" in earlier && earlier.text === original ? outcome : undefined;
}

class Formatter {
  readonly #context: Context;
  readonly #command: string;
  readonly #extensions: readonly string[] | undefined;
  readonly #timeoutSeconds: number;
  /** After one time-out the rest are not tried, or a formatter that hangs would cost that time for each file. */
  #hasHung = false;

  constructor(context: Context) {
    const { formatter = "" } = context.workspace.config;
    const settings = typeof formatter === "string" ? { command: formatter } : formatter;
    this.#context = context;
    this.#command = settings.command.replace(/(["']?)\{path\}\1/g, () => PATH_REFERENCE);
    this.#extensions = settings.extensions?.map((extension) => extension.toLowerCase());
    this.#timeoutSeconds = settings.timeout_seconds ?? DEFAULT_TIMEOUT_SECONDS;
  }

  takes(path: string): boolean {
    return this.#extensions?.includes(extensionOf(path)) ?? true;
  }

  /** A failure does not quote the command or its output, since a plan holds no command and no absolute path. */
  async run(path: string, input: string): Promise<Outcome> {
    const timeout = { failure: `timed out after ${this.#timeoutSeconds} s` };
    if (this.#hasHung) return timeout;
    const { workspace, task } = this.#context;
    const chunks: Buffer[] = [];
    let room = workspace.config.limits.max_file_bytes;
    const onOutput = (chunk: Buffer): void => {
      room -= chunk.length;
      if (room >= 0) chunks.push(chunk);
    };
    const { exitCode, timedOut } = await runShellCommand(this.#command, {
      cwd: workspace.root,
      env: { [PATH_VARIABLE]: path.startsWith("-") ? `./${path}` : path },
      timeoutSeconds: this.#timeoutSeconds,
      signal: task.signal,
      filter: { input, onOutput },
    });
    this.#hasHung ||= timedOut;
    if (timedOut) return timeout;
    if (exitCode !== 0)
      return { failure: exitCode === null ? "did not run to its end" : `exited with status ${exitCode}` };
    if (room < 0) return { failure: "printed more than limits.max_file_bytes" };
    const text = Buffer.concat(chunks).toString();
    return text.trim() === "" && input.trim() !== "" ? { failure: "printed nothing" } : { text };
  }
}
