import picocolors from "picocolors";
import { printable, printableLines } from "../review/printable.js";
import type { Colors } from "../review/terminal.js";
import { errorBody } from "../tools/session/error-body.js";

export type { Colors };

export const EXIT = { done: 0, failed: 1, usage: 2, gate: 3 } as const;

/** Short work prints no progress at all. */
const PROGRESS_AFTER_MS = 1000;
/** A log keeps every line, so it gets few. */
const PROGRESS_LOG_MS = 3000;

export function colorsFor(stream: NodeJS.WriteStream): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? !["0", "false"].includes(FORCE_COLOR) : Boolean(stream.isTTY) && TERM !== "dumb";
  return picocolors.createColors(wanted && !NO_COLOR);
}

/** Where a command's results, progress and errors go. Results go to stdout and all else to stderr. */
export class Output {
  readonly json: boolean;
  readonly colors = colorsFor(process.stdout);
  #showsProgress = false;
  #loggedAt = 0;

  constructor(json: boolean) {
    this.json = json;
  }

  /** Prints `value` as JSON under `--json`, and otherwise what `render` makes of it. */
  result(value: unknown, render?: (colors: Colors) => string): void {
    if (render && !this.json) this.text(render(this.colors));
    else this.text(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined));
  }

  text(text: string): void {
    if (text !== "") this.raw(text.endsWith("\n") ? text : `${text}\n`);
  }

  raw(data: string | Uint8Array): void {
    this.#clearProgress();
    process.stdout.write(data);
  }

  note(text: string): void {
    this.#clearProgress();
    process.stderr.write(`${text}\n`);
  }

  progress(message: string): void {
    if (performance.now() < PROGRESS_AFTER_MS) return;
    const { isTTY, columns } = process.stderr;
    if (isTTY && process.env.TERM !== "dumb") {
      process.stderr.write(`\r\x1b[K${printable(message).slice(0, (columns || 80) - 1)}`);
      this.#showsProgress = true;
    } else if (!this.json && performance.now() - this.#loggedAt > PROGRESS_LOG_MS) {
      this.#loggedAt = performance.now();
      this.note(printable(message));
    }
  }

  error(thrown: unknown): void {
    const error = errorBody(thrown);
    if (this.json) {
      this.result({ error });
      return;
    }
    const { red, bold, dim } = colorsFor(process.stderr);
    const { output, stack } = error.details;
    const extras = [output, stack].flatMap((text) => (typeof text === "string" && text.trim() ? [text.trimEnd()] : []));
    const headline = `${red(bold("error"))} ${dim(`${error.name}:`)} ${printableLines(error.message)}`;
    this.note([headline, ...extras.map(printableLines)].join("\n\n"));
  }

  #clearProgress(): void {
    if (this.#showsProgress) process.stderr.write("\r\x1b[K");
    this.#showsProgress = false;
  }
}
