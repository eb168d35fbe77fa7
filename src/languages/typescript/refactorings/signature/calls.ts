import * as ts from "typescript/ast";
import { plainText } from "../../../../plan/change-set.js";
import type { DraftContext } from "../../../api/language.js";
import type { Arrangement } from "../../../api/signature.js";
import { type Pieces, startsLine } from "../../../shared/text/indentation.js";
import { checkerAt } from "../../compiler/compiler.js";
import { Hoister } from "../../rewrite/hoister.js";
import { NewNames, wordsIn } from "../../rewrite/new-names.js";
import { joinText, type Rewriter } from "../../rewrite/rewriter.js";
import { statement } from "../../rewrite/statements.js";
import { annotationOf, effectsIn, isInJavaScript } from "../../rewrite/typing.js";
import { asOperand, code } from "../../rewrite/values.js";
import {
  canRepeat,
  canSwap,
  type Effects,
  hasSideEffects,
  joinEffects,
  mustRun,
} from "../../semantics/effects/effects.js";
import { objectTo } from "../../semantics/objections.js";
import { isOnlyCalled } from "../../semantics/uses/callbacks.js";
import { unwrap } from "../../syntax/nodes.js";
import { commentsOn, type Item, type List, refillList } from "./lists.js";
import type { ObjectType } from "./object-type.js";
import type { Supplier } from "./supplier.js";

/** Express, Mocha and others count the parameters of a function, to see whether it takes one of these. */
const COUNTED = /^_?(next|done|cb|callback|finish|reply|err(or)?)$/;

/** As a guard is in a route: it is a member of a literal whose type says that it is a function. */
function isListedAsCallback(context: DraftContext, use: ts.Node): boolean {
  if (!ts.isArrayLiteralExpression(use.parent) && !ts.isPropertyAssignment(use.parent)) return false;
  const expected = checkerAt(context, use).getContextualType(use as ts.Expression);
  const types = expected?.isUnionType() ? expected.getTypes() : [expected];
  return types.some((type) => (type?.getCallSignatures().length ?? 0) > 0);
}

/** One value that is passed. A spread of a tuple gives several. */
interface Passed {
  node: ts.Node;
  element?: number;
}

/** Rewrites the arguments of calls. Give them inner first, then left to right. */
export class CallRewriter {
  /** The arguments that are gone, and no longer run. */
  readonly dropped: ts.Node[] = [];
  readonly #rewriter: Rewriter;
  readonly #arrangement: Arrangement;
  readonly #supplier: Supplier;
  readonly #object: ObjectType | undefined;
  readonly #names = new NewNames();
  readonly #hoister: Hoister;
  /** The names in the new values, which no new variable may hide. */
  readonly #needed: ReadonlySet<string>;

  constructor(rewriter: Rewriter, arrangement: Arrangement, supplier: Supplier, object: ObjectType | undefined) {
    this.#rewriter = rewriter;
    this.#arrangement = arrangement;
    this.#supplier = supplier;
    this.#object = object;
    this.#hoister = new Hoister(rewriter, this.#names);
    this.#needed = wordsIn(arrangement.added.map(({ value }) => value ?? "").join(" "));
  }

  rewrite(call: ts.Node, args: readonly ts.Node[]): void {
    const rewriter = this.#rewriter;
    const passed = this.#spelledOut(args);
    if (!passed) return;
    for (const name of this.#needed) this.#names.reserve(name, call);
    this.#keepOrderOfEffects(passed);
    const given = passed.map(({ node, element }): Item => {
      return element === undefined ? node : code`${asOperand(rewriter.valueAt(node), "member")}[${`${element}`}]`;
    });
    const items = this.#itemsFor(given, call);
    if (isSame(items, given)) return;
    const list = listOf(call, args);
    if (list) refillList(rewriter, list, [...list.items.filter((each) => !args.includes(each)), ...items]);
    else rewriter.replace(call, code`${rewriter.textOf(call)}(${this.#joined(items)})`);
  }

  /** Wraps a function that is handed on, so that its receiver can go on calling it as it did. */
  adapt(use: ts.Node, count: number): boolean {
    const { context } = this.#rewriter;
    const { slots, firstChanged, names: labels } = this.#arrangement;
    // Only the last parameters go, and a function ignores the arguments that it has none for.
    const losesTail = firstChanged === slots.length;
    if (losesTail && isListedAsCallback(context, use) && !labels.some((label) => COUNTED.test(label))) return true;
    if (!isOnlyCalled(context, use) || !canRepeat(effectsIn(context, use))) return false;
    if (losesTail) return true;
    const expected = checkerAt(context, use).getContextualType(use as ts.Expression);
    const [signature] = expected?.getNonNullableType().getCallSignatures() ?? [];
    if (!signature || signature.hasRestParameter) return false;
    const offered = signature.parameters.map((): Item => []);
    if (!this.#object && isSame(this.#itemsFor(offered, use), offered)) return true;

    const callee = use.getText().replace(/\W.*/s, "");
    const names = labels.slice(0, Math.min(count, offered.length)).map((label, index) => {
      const name = label.startsWith("#") || label === callee || this.#needed.has(label) ? `value${index + 1}` : label;
      return this.#arrangement.isRemoved(index) ? name.replace(/^_?/, "_") : name;
    });
    const args = this.#joined(
      this.#itemsFor(
        names.map((name) => [name]),
        use,
      ),
    );
    const text = code`(${names.join(", ")}) => ${this.#rewriter.textOf(use)}(${args})`;
    this.#rewriter.put(use, { text, shape: "assignment" });
    return true;
  }

  /** The new arguments for the old ones. A gap before the last is filled with `undefined`. */
  #itemsFor(given: readonly Item[], at: ts.Node): Item[] {
    const arrangement = this.#arrangement;
    const items = arrangement.slotsFor(given.length).map((slot): Item | undefined => {
      if (slot.kind === "kept") return given[slot.from];
      if (slot.kind === "object") return this.#objectOf(given, at);
      const value = arrangement.valueIn(this.#rewriter.pathOf(at), slot.parameter);
      return value === undefined ? undefined : [this.#supplier.supply(value, "expression", at)];
    });
    return items.slice(0, items.findLastIndex(Boolean) + 1).map((item) => item ?? ["undefined"]);
  }

  #objectOf(given: readonly Item[], at: ts.Node): Pieces | undefined {
    const properties = (this.#object?.members ?? []).flatMap(({ from, key, parameter, isOptional }) => {
      const item = given[from];
      // In JavaScript a parameter without a type is optional, but a name in a pattern is not.
      const isAsked = !isOptional && isInJavaScript(parameter) && !annotationOf(parameter);
      if (!item) return isAsked ? [{ text: code`${key}: undefined`, before: "", after: "", isTall: false }] : [];
      const value = this.#joined([item]);
      if (isOptional && plainText(value) === "undefined") return [];
      const { before = "", after = "" } = "kind" in item ? commentsOn(item) : {};
      const isTall =
        before + after !== "" || ("kind" in item && startsLine(item.getSourceFile().text, item.getStart()));
      return [{ text: plainText(value) === key ? value : code`${key}: ${value}`, before, after, isTall }];
    });
    if (properties.length === 0) return this.#object?.isOptional ? undefined : ["{}"];
    if (!properties.some(({ isTall }) => isTall))
      return code`{ ${joinText(
        properties.map(({ text }) => text),
        ", ",
      )} }`;
    return this.#rewriter.block(
      properties.map(({ text, before, after }) => code`${before}${text},${after}`),
      at,
    );
  }

  #joined(items: readonly Item[]): Pieces {
    return joinText(
      items.map((item) => ("kind" in item ? this.#rewriter.textOf(item) : item)),
      ", ",
    );
  }

  /** Undefined where a spread hides which argument lands on which parameter. */
  #spelledOut(args: readonly ts.Node[]): Passed[] | undefined {
    const { reach, names, removesRest } = this.#arrangement;
    const passed: Passed[] = [];
    for (const node of args) {
      const isSpread = ts.isSpreadElement(node) && passed.length < (removesRest ? names.length - 1 : reach);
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

  /** Saves in variables the arguments that a later one would otherwise overtake, and runs first those that go but act. */
  #keepOrderOfEffects(passed: readonly Passed[]): void {
    const rewriter = this.#rewriter;
    const { context } = rewriter;
    const arrangement = this.#arrangement;
    if (arrangement.firstChanged >= passed.length) return;
    const involved = arrangement.removesRest ? passed : passed.slice(0, arrangement.reach);
    const effects = involved.map(({ node, element }) => {
      const own = effectsIn(context, node);
      if (element !== undefined) own.readsProperties.add(`${element}`);
      return own;
    });
    const early = new Set<number>();
    for (const [index, own] of [...effects.entries()].reverse()) {
      const { node, element } = passed[index] as Passed;
      const isOvertaken = (other: Effects, later: number): boolean =>
        later > index && (early.has(later) || arrangement.inverts(index, later)) && !canSwap(own, other);
      // Without types, every property might be read from null.
      const mustStay = isInJavaScript(node) ? hasSideEffects(own) : mustRun(own);
      if (arrangement.isRemoved(index) ? mustStay : effects.some(isOvertaken)) early.add(index);
      else if (arrangement.isRemoved(index) && element === undefined) this.dropped.push(node);
    }
    const saved = [...early].reverse().flatMap((index) => (passed[index] ? [{ index, ...passed[index] }] : []));
    const [first] = saved;
    if (!first) return;

    const moved = joinEffects(...saved.flatMap(({ index }) => effects[index] ?? []));
    const nodes = saved.map(({ node }) => node);
    const isPlain = saved.every(({ node, element }) => element === undefined && !ts.isSpreadElement(node));
    const opening = isPlain ? this.#hoister.openingFor(first.node, moved, nodes) : undefined;
    if (!opening) {
      const concern = {
        problem:
          "Arguments with side effects would run in another order or not at all, where no statement can be put first.",
        remedy: "Move that call into a statement of its own.",
      };
      objectTo(context, concern, [
        first.node,
        arrangement.isRemoved(first.index) ? "has to run" : "has to run before a later argument",
      ]);
      return;
    }
    const lines = saved.map(({ node, index }): Pieces => {
      if (arrangement.isRemoved(index)) return statement(asOperand(rewriter.valueAt(node), "statement"), node);
      const label = arrangement.names[index] ?? "#";
      return this.#hoister.save(node, this.#names.claim(label.startsWith("#") ? "value" : label, opening.anchor));
    });
    this.#hoister.hoist(opening, lines);
  }
}

function isSame(a: readonly Item[], b: readonly Item[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** The list that holds the arguments, which for `apply` is an array. Undefined for a `new` without brackets. */
function listOf(call: ts.Node, args: readonly ts.Node[]): List | undefined {
  const own = ts.isCallOrNewExpression(call) ? call.arguments : undefined;
  const array = own?.[1];
  const items = array && ts.isArrayLiteralExpression(array) && array.elements === args ? array.elements : own;
  return items && call.getText().endsWith(")") && items.pos > call.pos
    ? { file: call.getSourceFile(), start: items.pos, items }
    : undefined;
}
