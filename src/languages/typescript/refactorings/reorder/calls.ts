import * as ts from "typescript/ast";
import type { Pieces } from "../../../shared/text/indentation.js";
import { checkerAt } from "../../compiler/compiler.js";
import { Hoister } from "../../rewrite/hoister.js";
import { NewNames } from "../../rewrite/new-names.js";
import type { Rewriter } from "../../rewrite/rewriter.js";
import { effectsIn } from "../../rewrite/typing.js";
import { asOperand, code } from "../../rewrite/values.js";
import { canRepeat, canSwap, type Effects, joinEffects } from "../../semantics/effects/effects.js";
import { objectTo } from "../../semantics/objections.js";
import { isOnlyCalled } from "../../semantics/uses/callbacks.js";
import { unwrap } from "../../syntax/nodes.js";
import { type Item, refillList } from "./lists.js";
import type { Permutation } from "./permutation.js";

/** One value that is passed. A spread of a tuple gives several. */
interface Passed {
  node: ts.Node;
  element?: number;
}

/** Reorders the arguments of calls. Give them inner first, then left to right. */
export class CallReorderer {
  readonly #rewriter: Rewriter;
  readonly #order: Permutation;
  readonly #names = new NewNames();
  readonly #hoister: Hoister;

  constructor(rewriter: Rewriter, order: Permutation) {
    this.#rewriter = rewriter;
    this.#order = order;
    this.#hoister = new Hoister(rewriter, this.#names);
  }

  reorder(args: readonly ts.Node[]): void {
    const passed = this.#spelledOut(args);
    const sources = this.#order.sourcesFor(passed?.length ?? 0);
    if (!passed || sources.every((source, index) => source === index)) return;
    this.#keepOrderOfEffects(passed);
    const items = sources.map((source): Item => {
      const { node, element } = passed[source] ?? {};
      if (!node) return ["undefined"];
      return element === undefined ? node : code`${asOperand(this.#rewriter.valueAt(node), "member")}[${`${element}`}]`;
    });
    refillList(this.#rewriter, args, items);
  }

  /** Wraps a function that is handed on, so that its receiver can go on calling it in the old order. */
  adapt(use: ts.Node, count: number): boolean {
    const { context } = this.#rewriter;
    if (!isOnlyCalled(context, use) || !canRepeat(effectsIn(context, use))) return false;
    const expected = checkerAt(context, use).getContextualType(use as ts.Expression);
    const [signature] = expected?.getNonNullableType().getCallSignatures() ?? [];
    if (!signature || signature.hasRestParameter) return false;
    const callee = use.getText().replace(/\W.*/s, "");
    const names = this.#order.names
      .slice(0, Math.min(count, signature.parameters.length))
      .map((label, index) => (label.startsWith("#") || label === callee ? `value${index + 1}` : label));
    const args = this.#order.sourcesFor(names.length).map((source) => names[source] ?? "undefined");
    const text = code`(${names.join(", ")}) => ${this.#rewriter.textOf(use)}(${args.join(", ")})`;
    this.#rewriter.put(use, { text, shape: "assignment" });
    return true;
  }

  /** Undefined where a spread hides which argument lands on which parameter. */
  #spelledOut(args: readonly ts.Node[]): Passed[] | undefined {
    const passed: Passed[] = [];
    for (const node of args) {
      const isSpread = ts.isSpreadElement(node) && passed.length < this.#order.reach;
      const elements = isSpread ? this.#elementsOf(node.expression) : [{ node }];
      if (!elements) {
        const concern = {
          problem: "A spread hides which argument lands on which parameter.",
          remedy: "Pass those arguments one by one first.",
        };
        objectTo(this.#rewriter.context, concern, [node, "spreads a list of unknown length, or one with side effects"]);
        return undefined;
      }
      passed.push(...elements);
    }
    return passed;
  }

  #elementsOf(list: ts.Node): Passed[] | undefined {
    const { context } = this.#rewriter;
    const literal = unwrap(list);
    if (ts.isArrayLiteralExpression(literal)) {
      const isPlain = literal.elements.every((each) => !ts.isSpreadElement(each) && !ts.isOmittedExpression(each));
      return isPlain && literal.elements.length > 0 ? literal.elements.map((node) => ({ node })) : undefined;
    }
    const checker = checkerAt(context, list);
    const type = checker.getTypeAtLocation(list);
    const length = checker.isTupleType(type) && checker.getTypeOfPropertyOfType(type, "length");
    const count = length ? Number(checker.typeToString(length)) : 0;
    if (!(count > 0) || !canRepeat(effectsIn(context, list))) return undefined;
    return Array.from({ length: count }, (_, element) => ({ node: list, element }));
  }

  /** Saves in variables the arguments that a later one would otherwise overtake. */
  #keepOrderOfEffects(passed: readonly Passed[]): void {
    const { context } = this.#rewriter;
    const effects = passed.slice(0, this.#order.reach).map(({ node, element }) => {
      const own = effectsIn(context, node);
      if (element !== undefined) own.readsProperties.add(`${element}`);
      return own;
    });
    const early = new Set<number>();
    for (const [index, own] of [...effects.entries()].reverse()) {
      const isOvertaken = (other: Effects, later: number): boolean =>
        later > index && (early.has(later) || this.#order.inverts(index, later)) && !canSwap(own, other);
      if (effects.some(isOvertaken)) early.add(index);
    }
    const saved = [...early].reverse().flatMap((index) => (passed[index] ? [{ index, ...passed[index] }] : []));
    const [first] = saved;
    if (!first) return;

    const moved = joinEffects(...saved.flatMap(({ index }) => effects[index] ?? []));
    const nodes = saved.map(({ node }) => node);
    const isPlain = saved.every(({ element }) => element === undefined);
    const opening = isPlain ? this.#hoister.openingFor(first.node, moved, nodes) : undefined;
    if (!opening) {
      const concern = {
        problem: "Arguments with side effects would run in another order, where no variable can be put first.",
        remedy: "Move that call into a statement of its own.",
      };
      objectTo(context, concern, [first.node, "has to run before a later argument"]);
      return;
    }
    const lines = saved.map(({ node, index }): Pieces => {
      const label = this.#order.names[index] ?? "#";
      return this.#hoister.save(node, this.#names.claim(label.startsWith("#") ? "value" : label, opening.anchor));
    });
    this.#hoister.hoist(opening, lines);
  }
}
