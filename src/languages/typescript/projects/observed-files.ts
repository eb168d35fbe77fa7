import path from "node:path";
import { unlessMissing } from "../../../workspace/file-system.js";
import { isRecord, parseJsonc } from "../../../workspace/jsonc.js";
import { relativeToRoot } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import { writtenIgnoredSources } from "./ignored-files.js";
import { minifiedFiles } from "./minified-files.js";

type Probe = (snapshot: Snapshot) => string | undefined;

/** Reads through a snapshot and remembers each answer, so that what was derived can be reused while they all hold. */
export class ObservedFiles {
  readonly #observations = new Map<string, { probe: Probe; answer: string | undefined }>();
  #snapshot: Snapshot;

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
  }

  get snapshot(): Snapshot {
    return this.#snapshot;
  }

  /** Whether every answer is the same in `snapshot`, which later reads then go to. */
  holdFor(snapshot: Snapshot): boolean {
    for (const { probe, answer } of this.#observations.values()) if (probe(snapshot) !== answer) return false;
    this.#snapshot = snapshot;
    return true;
  }

  text(file: string): string | undefined {
    return this.#observe(`text:${file}`, (snapshot) => snapshot.tryDocument(file)?.text);
  }

  /** As much of a JSON object as can be read; undefined where there is none. */
  json(file: string): Record<string, unknown> | undefined {
    this.text(file);
    const document = this.#snapshot.tryDocument(file);
    const value = document && (parseJsonc(document).value ?? {});
    return isRecord(value) ? value : undefined;
  }

  isFile(file: string): boolean {
    return this.#observe(`file:${file}`, (snapshot) => (snapshot.isFile(file) ? "yes" : undefined)) !== undefined;
  }

  /** The sources that git ignores and people write. Sorted. */
  ignoredSources(): string[] {
    const listed = this.#observe("ignored", (snapshot) => writtenIgnoredSources(snapshot).join("\0"));
    return listed ? listed.split("\0") : [];
  }

  /** Those of `code` that count as build output for being minified. */
  minified(code: readonly string[], packages: readonly string[]): string[] {
    const listed = this.#observe("minified", (snapshot) => minifiedFiles(snapshot, code, packages).join("\0"));
    return listed ? listed.split("\0") : [];
  }

  /** Where a path on disk really is: root-relative, or absolute when that is outside the root. */
  realPath(file: string): string | undefined {
    return this.#observe(`real:${file}`, ({ root, disk }) => {
      const real = disk.stat(file) && unlessMissing(() => disk.fs.realpathSync(path.join(root, file)));
      return real && (relativeToRoot(root, real) ?? real);
    });
  }

  #observe(key: string, probe: Probe): string | undefined {
    let observation = this.#observations.get(key);
    if (!observation) {
      observation = { probe, answer: probe(this.#snapshot) };
      this.#observations.set(key, observation);
    }
    return observation.answer;
  }
}

/** The places that Node looks for a package from a folder, nearest first, also above the root. */
export function packageLocations(root: string, directory: string, name: string): string[] {
  const locations: string[] = [];
  for (let current = path.join(root, directory); ; current = path.dirname(current)) {
    locations.push(path.relative(root, path.join(current, "node_modules", name)).replaceAll(path.sep, "/"));
    if (current === path.dirname(current)) return locations;
  }
}
