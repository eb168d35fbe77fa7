import { randomBytes } from "node:crypto";
import path from "node:path";
import type { z } from "zod";
import { MortiseError } from "./errors.js";
import { FileContent } from "./file-content.js";
import { unlessMissing } from "./file-system.js";
import { parseJsonc } from "./jsonc.js";
import { describeIssues } from "./schema-issues.js";
import { ensureStateDirectory, type Site, statePath } from "./state-directory.js";

/** A small JSON file in `.mortise/`, which is replaced whole or not at all. */
export class StateFile<Content> {
  readonly #site: Site;
  readonly #schema: z.ZodType<Content>;
  readonly #parts: string[];

  constructor(site: Site, schema: z.ZodType<Content>, ...parts: string[]) {
    this.#site = site;
    this.#schema = schema;
    this.#parts = parts;
  }

  /** Undefined where there is none yet. */
  read(): Content | undefined {
    const file = statePath(this.#site, ...this.#parts);
    const bytes = unlessMissing(() => this.#site.fs.readFileSync(file));
    if (!bytes) return undefined;
    const { document } = new FileContent(bytes);
    const json = document && parseJsonc(document);
    const parsed = this.#schema.safeParse(json?.value);
    if (parsed.success && !json?.error) return parsed.data;
    const reason = parsed.error && !json?.error ? describeIssues(parsed.error) : "it is not JSON";
    throw new MortiseError(
      "E_INVALID_CONFIG",
      `${file} is damaged, or from a newer Mortise (${reason}). Mend it, or remove it.`,
    );
  }

  write(content: Content): void {
    const { fs } = this.#site;
    const directory = ensureStateDirectory(this.#site, ...this.#parts.slice(0, -1));
    const temporary = path.join(directory, `${randomBytes(8).toString("hex")}.new`);
    fs.writeFileSync(temporary, `${JSON.stringify(content, null, 2)}\n`, { flag: "wx", flush: true });
    fs.renameSync(temporary, statePath(this.#site, ...this.#parts));
  }
}
