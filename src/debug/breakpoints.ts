import { z } from "zod";
import { MortiseError } from "../workspace/errors.js";
import type { Site } from "../workspace/state-directory.js";
import { StateFile } from "../workspace/state-file.js";
import { compareText } from "../workspace/wording.js";

const MAX_BREAKPOINTS = 1000;

const breakpointSchema = z.strictObject({
  path: z.string(),
  line: z.number().int().min(1),
  condition: z.string().optional(),
});
const fileSchema = z.strictObject({ format: z.literal(1), breakpoints: z.array(breakpointSchema) });

export type Breakpoint = z.output<typeof breakpointSchema>;

/** The breakpoints of a workspace, which outlast the process that set them. */
export class Breakpoints {
  readonly #file: StateFile<z.output<typeof fileSchema>>;

  constructor(site: Site) {
    this.#file = new StateFile(site, fileSchema, "breakpoints.json");
  }

  list(): Breakpoint[] {
    return this.#file.read()?.breakpoints ?? [];
  }

  /** Replaces the one on that line, if there is one. */
  set(breakpoint: Breakpoint): void {
    const others = this.list().filter(({ path, line }) => path !== breakpoint.path || line !== breakpoint.line);
    if (others.length >= MAX_BREAKPOINTS) {
      throw new MortiseError(
        "E_LIMIT_EXCEEDED",
        `There are ${others.length} breakpoints, the most allowed. Clear some.`,
      );
    }
    this.#save([...others, breakpoint].sort((a, b) => compareText(a.path, b.path) || a.line - b.line));
  }

  /** Answers how many there were. */
  clear(matches: (breakpoint: Breakpoint) => boolean): number {
    const all = this.list();
    const kept = all.filter((breakpoint) => !matches(breakpoint));
    if (kept.length < all.length) this.#save(kept);
    return all.length - kept.length;
  }

  #save(breakpoints: Breakpoint[]): void {
    this.#file.write({ format: 1, breakpoints });
  }
}
