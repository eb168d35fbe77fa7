import path from "node:path";
import { ancestorsOf } from "../workspace/paths.js";
import type { Site } from "../workspace/state-directory.js";
import { entryAt } from "./durable.js";

/** The spelling under which two names are one on a disk that ignores case and Unicode form. */
export function foldName(name: string): string {
  return name.normalize("NFC").toLowerCase();
}

/** Which paths will be free once some entries have left the tree. */
export class Vacancies {
  readonly #site: Site;
  readonly #leaving = new Set<string>();
  readonly #byFoldedName = new Map<string, string>();

  constructor(site: Site, leaving: Iterable<string>) {
    this.#site = site;
    for (const entry of leaving) this.add(entry);
  }

  add(entry: string): void {
    this.#leaving.add(entry);
    this.#byFoldedName.set(foldName(entry), entry);
  }

  /** Whether this entry leaves, by itself or inside a folder. */
  leaves(entry: string): boolean {
    if (this.#leaving.size === 0) return false;
    return [entry, ...ancestorsOf(entry)].some((each) => this.#leaving.has(each) || this.isRespelling(each));
  }

  /** Whether this disk takes the path for another spelling of an entry that leaves. */
  isRespelling(entry: string): boolean {
    const twin = this.#byFoldedName.get(foldName(entry));
    if (twin === undefined || this.#leaving.has(entry)) return false;
    const { fs, root } = this.#site;
    const [one, other] = [entry, twin].map((each) => entryAt(fs, path.join(root, each)));
    return one !== undefined && one.ino === other?.ino;
  }

  isFree(entry: string): boolean {
    return this.leaves(entry) || !entryAt(this.#site.fs, path.join(this.#site.root, entry));
  }
}
