import fs from "node:fs";
import path from "node:path";
import { printable } from "../review/printable.js";
import type { ToolContext } from "../tools/definition/define.js";
import { type RunOptions, Session } from "../tools/session/session.js";
import { realPath, relativeToRoot, toNativePath } from "../workspace/paths.js";
import type { TaskOptions } from "../workspace/task.js";
import type { Output } from "./output.js";

/** What a command works with: the workspace, the terminal, and a way to call tools. */
export class Invocation {
  readonly output: Output;
  /** `--root`, as given. */
  readonly rootOption: string | undefined;
  readonly task: TaskOptions;
  readonly #session: Session;
  #here: string | undefined;

  constructor(output: Output, rootOption: string | undefined, signal: AbortSignal) {
    this.output = output;
    this.rootOption = rootOption;
    this.task = {
      signal,
      onProgress: (message) => output.progress(message),
      onNotice: (message) => output.note(`warning: ${printable(message)}`),
    };
    this.#session = new Session({ root: rootOption });
  }

  get root(): string {
    return this.#session.locate().root;
  }

  /** Calls a tool by name. The caller says what type its result has. */
  async call<Result extends object = object>(name: string, args: unknown): Promise<Result> {
    return (await this.#session.call(name, args, this.task)) as Result;
  }

  run<T>(work: (context: ToolContext) => Promise<T>, options: Pick<RunOptions, "recover"> = {}): Promise<T> {
    return this.#session.run({ ...this.task, ...options }, work);
  }

  /** A path that a person typed. It starts at the working directory when that is inside the root, as in git. */
  path(given: string): string {
    const native = toNativePath(given);
    const here = relativeToRoot(this.root, realPath(fs, process.cwd()));
    if (!here || path.isAbsolute(native)) return given;
    // A path stays one, since a bare new name for a file would mean "in the same folder".
    const joined = path.posix.join(here, native);
    return joined.includes("/") ? joined : `./${joined}`;
  }

  /** A result's path, as terminals and editors look for it: from the working directory. */
  shownPath(file: string): string {
    this.#here ??= this.path(".");
    return path.isAbsolute(file) ? file : path.posix.relative(`/${this.#here}`, `/${file}`);
  }

  close(): Promise<void> {
    return this.#session.close();
  }
}
