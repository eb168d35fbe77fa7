import type { DeclarationRef } from "./declaration-refs.js";
import type { Occurrence } from "./occurrences.js";

/** Declarations that must keep one name between them: a symbol with its imports, overrides and implementations. */
export class NameFamily {
  readonly #members = new Map<string, DeclarationRef>();
  /** Each group stands or falls together, and is listed under each of its keys. */
  readonly #groups = new Map<string, (readonly DeclarationRef[])[]>();
  readonly #stopAtExports: boolean;

  /** With `stopAtExports`, a module's exported name is not of the family of what it exports. */
  constructor(occurrences: readonly Occurrence[], seeds: readonly DeclarationRef[], stopAtExports = false) {
    this.#stopAtExports = stopAtExports;
    this.learnFrom(occurrences);
    this.adopt(seeds);
  }

  /** Takes note of the declarations that each occurrence ties together. */
  learnFrom(occurrences: readonly Occurrence[]): void {
    const declaredHere = new Set(
      occurrences.flatMap(({ local }) => local.filter(({ path }) => path !== undefined).map(({ key }) => key)),
    );
    for (const { local, outer, tie } of occurrences) {
      const isNamesake = tie === "namesake" && outer.some(({ key }) => declaredHere.has(key));
      const isTied = tie === "import" || (!this.#stopAtExports && (tie === "export" || isNamesake));
      if (isTied) this.link([...local, ...outer]);
      else for (const side of [local, outer]) this.link(side);
    }
  }

  get members(): DeclarationRef[] {
    return [...this.#members.values()];
  }

  includes(refs: readonly DeclarationRef[]): boolean {
    return refs.some(({ key }) => this.#members.has(key));
  }

  /** Says that these declarations go together. */
  link(group: readonly DeclarationRef[]): void {
    if (group.length < 2) return;
    for (const { key } of group) if (!this.#groups.get(key)?.push(group)) this.#groups.set(key, [group]);
    if (this.includes(group)) this.adopt(group);
  }

  /** Adds these declarations, and all that go with them. */
  adopt(seeds: readonly DeclarationRef[]): void {
    const pending = [...seeds];
    for (let ref = pending.pop(); ref; ref = pending.pop()) {
      if (this.#members.has(ref.key)) continue;
      this.#members.set(ref.key, ref);
      // Two classes that implement one library interface are not tied to each other by it.
      if (ref.path !== undefined) for (const group of this.#groups.get(ref.key) ?? []) pending.push(...group);
    }
  }
}
