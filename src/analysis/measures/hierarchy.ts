import type { ImportFacts } from "../../model/code-facts.js";
import { groupBy } from "../../workspace/group-by.js";
import { parentOf } from "../../workspace/paths.js";
import type { MeasuredFile } from "./functions.js";
import type { MeasuredType } from "./types.js";

interface Link {
  type: MeasuredType;
  name: string;
  /** Undefined for one from outside the workspace. */
  supertype: MeasuredType | undefined;
}

/** Who derives from whom. A name means the type in the same file, else in an imported one, else the nearest or only one. */
export class TypeHierarchy {
  readonly #up: ReadonlyMap<MeasuredType, Link[]>;
  readonly #down: ReadonlyMap<MeasuredType | undefined, Link[]>;
  readonly #chains = new Map<MeasuredType, string[]>();

  constructor(
    readonly types: readonly MeasuredType[],
    files: readonly MeasuredFile[],
    imports: ReadonlyMap<string, readonly ImportFacts[]>,
  ) {
    const byName = groupBy(types, ({ name }) => name);
    const find = (name: string, from: string, except?: MeasuredType): MeasuredType | undefined => {
      const all = byName.get(name)?.filter((each) => each !== except) ?? [];
      return (
        all.find(({ path }) => path === from) ??
        all.find(({ path }) => imports.get(from)?.some(({ targets }) => targets.includes(path))) ??
        all.find(({ path }) => parentOf(path) === parentOf(from)) ??
        (all.length === 1 ? all[0] : undefined)
      );
    };
    const links = files.flatMap(({ path, facts }) =>
      facts.inheritance.flatMap(({ type: typeName, supertype: name }) => {
        const type = find(typeName, path);
        return type ? [{ type, name, supertype: find(name, path, type) }] : [];
      }),
    );
    this.#up = groupBy(links, ({ type }) => type);
    this.#down = groupBy(links, ({ supertype }) => supertype);
  }

  supertypesOf(type: MeasuredType): string[] {
    return [...new Set(this.#up.get(type)?.map(({ name }) => name))];
  }

  subtypesOf(type: MeasuredType): MeasuredType[] {
    return [...new Set(this.#down.get(type)?.map((link) => link.type))];
  }

  /** The longest line of ancestors, itself first. Implementing an interface of the workspace is no step. */
  chainOf(type: MeasuredType): string[] {
    const known = this.#chains.get(type);
    if (known) return known;
    // Set first, so that a cycle ends.
    this.#chains.set(type, [type.name]);
    const longest = (this.#up.get(type) ?? [])
      .filter(({ supertype }) => type.kind === "Interface" || supertype?.kind !== "Interface")
      .map(({ name, supertype }) => (supertype ? this.chainOf(supertype) : [name]))
      .reduce((best, chain) => (chain.length > best.length ? chain : best), []);
    const chain = [type.name, ...longest];
    this.#chains.set(type, chain);
    return chain;
  }
}
