import type * as ts from "typescript/ast";
import { type NewNames, namesIn, renameVariable } from "../../rewrite/new-names.js";
import type { Rewriter } from "../../rewrite/rewriter.js";
import { functionOf } from "../../scopes/nesting.js";
import { declaredIn, lookUp, type Variable } from "../../scopes/variables.js";
import { type Handler, isWrittenInPlace, type Link } from "./chains.js";

/** Keeps apart the variables of a chain's handlers, which come to share one block. */
export class ChainNames {
  readonly #rewriter: Rewriter;
  readonly #names: NewNames;
  readonly #chain: ts.Node;
  readonly #words: Set<string>;
  /** The names that are declared in the shared block. */
  readonly #placed = new Set<string>();
  readonly #lifted = new Set<Variable>();

  constructor(rewriter: Rewriter, names: NewNames, chain: ts.Node) {
    this.#rewriter = rewriter;
    this.#names = names;
    this.#chain = chain;
    this.#words = namesIn(functionOf(chain));
  }

  claim(base: string): string {
    return this.#names.claim(base, this.#chain, this.#words);
  }

  /** Renames what would clash in these links, or hide `outcome`, the variable that takes their value. */
  separate(links: readonly Link[], outcome: string | undefined): void {
    if (outcome !== undefined) this.#placed.add(outcome);
    const catchers = new Set(links.map(({ onError }) => onError));
    const handlers = links
      .flatMap(({ onValue, onError, always }) => [onValue, onError, always])
      .filter((each) => each !== undefined)
      .filter(isWrittenInPlace);
    for (const handler of handlers) this.#lift(handler, catchers.has(handler));
    for (const handler of handlers) this.#renameHiders(handler);
  }

  #lift(handler: Handler, staysInCatch: boolean): void {
    for (const variable of declaredIn(handler).filter(({ scope }) => scope === handler.body || scope === handler)) {
      const { name, uses, kind } = variable;
      if ((staysInCatch && kind !== "var") || (kind === "parameter" && uses.length === 0)) continue;
      const isHidden = lookUp(name, handler.parent) !== undefined;
      const avoid = new Set([...this.#words].filter((word) => word !== name || isHidden));
      const given = this.#names.claim(name, this.#chain, avoid);
      renameVariable(this.#rewriter, variable, given);
      this.#placed.add(given);
      this.#lifted.add(variable);
    }
  }

  #renameHiders(handler: Handler): void {
    for (const variable of declaredIn(handler)) {
      const isOwn = variable.declarations.some((name) => functionOf(name) === handler);
      if (isOwn && !this.#lifted.has(variable) && this.#placed.has(variable.name))
        renameVariable(this.#rewriter, variable, this.claim(variable.name));
    }
  }
}
