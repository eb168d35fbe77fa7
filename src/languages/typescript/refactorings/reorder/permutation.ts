import * as ts from "typescript/ast";
import { MortiseError } from "../../../../workspace/errors.js";
import { valueParametersOf } from "../../semantics/uses/callbacks.js";

/** A new order of positions. Those past its end keep their place. */
export class Permutation {
  /** The old position of what is now at each position. */
  readonly #sources: readonly number[];
  /** The names that the caller used, by old position. */
  readonly names: readonly string[];

  constructor(sources: readonly number[], names: readonly string[]) {
    this.#sources = sources.slice(0, sources.findLastIndex((source, index) => source !== index) + 1);
    this.names = names;
  }

  /** How many positions, from the first, are involved. */
  get reach(): number {
    return this.#sources.length;
  }

  /** The old position of each item of the new list. One that is `count` or more is a gap to fill. */
  sourcesFor(count: number): number[] {
    const sources = Array.from({ length: Math.max(count, this.reach) }, (_, index) => this.#sources[index] ?? index);
    return sources.slice(0, sources.findLastIndex((source) => source < count) + 1);
  }

  /** Whether the later of two old positions now comes first. */
  inverts(earlier: number, later: number): boolean {
    return later < this.reach && this.#sources.indexOf(later) < this.#sources.indexOf(earlier);
  }
}

/** Reads the caller's order against the first signature whose parameters it names. */
export function permutationOf(signatures: readonly ts.SignatureDeclaration[], order: readonly string[]): Permutation {
  const given = order.filter((name) => name !== "this").map((name) => name.replace(/^\.\.\./, ""));
  const lists = signatures.map(valueParametersOf);
  for (const parameters of lists) {
    const names = parameters.map(labelOf);
    const rest = parameters.at(-1)?.dotDotDotToken ? names.at(-1) : undefined;
    const full = rest !== undefined && !given.includes(rest) ? [...given, rest] : given;
    const sources = full.map((name) => positionOf(parameters, name));
    if (new Set(sources).size !== names.length || sources.length !== names.length || sources.includes(-1)) continue;
    if (rest !== undefined && full.at(-1) !== rest) {
      throw new MortiseError("E_INVALID_ARGUMENT", `${rest} is a rest parameter, which has to stay last.`, { order });
    }
    return new Permutation(sources, names);
  }
  const names = (lists[0] ?? []).map(labelOf);
  const has = names.length > 0 ? `The parameters are ${names.join(", ")}.` : "There are no parameters.";
  throw new MortiseError("E_INVALID_ARGUMENT", `The order must name each parameter exactly once. ${has}`, {
    order,
    parameters: names,
  });
}

/** A destructured parameter has no name, and goes by its position. */
function labelOf({ name }: ts.ParameterDeclaration, index: number): string {
  return ts.isIdentifier(name) ? name.text : `#${index + 1}`;
}

function positionOf(parameters: readonly ts.ParameterDeclaration[], label: string): number {
  const squeezed = label.replace(/\s/g, "");
  return parameters.findIndex(
    ({ name }, index) => squeezed === `#${index + 1}` || squeezed === name.getText().replace(/\s/g, ""),
  );
}
