import * as ts from "typescript/ast";
import { type NewText, plainText } from "../../../../plan/change-set.js";
import type { Pieces } from "../../../shared/text/indentation.js";
import { indentOf } from "../../rewrite/indentation.js";
import { joinText, type Rewriter } from "../../rewrite/rewriter.js";
import { statement } from "../../rewrite/statements.js";
import { asOperand, code, named, negated, type Value } from "../../rewrite/values.js";
import { type Code, isInside } from "../../scopes/nesting.js";
import { declaredIn, freshName, type Variable } from "../../scopes/variables.js";
import type { Evidence } from "../../semantics/objections.js";
import { arrayOf, checkOrder } from "./loop-safety.js";
import { cannotConvert, type LoopShape, type Step } from "./loop-shape.js";

const MAX_LINE = 90;

/** A chain of array methods over the list of a loop, built from the loop's steps in their order. */
export class Pipeline {
  readonly #rewriter: Rewriter;
  readonly #shape: LoopShape;
  readonly #calls: Pieces[] = [];
  readonly #stages: Code[] = [];
  /** The name or pattern of the element that the next callback gets. */
  #element: NewText;
  #elementNode: ts.Node | undefined;
  /** The statements that open the next callback. */
  #prelude: ts.Statement[] = [];
  #snag: Evidence | undefined;

  constructor(rewriter: Rewriter, shape: LoopShape) {
    this.#rewriter = rewriter;
    this.#shape = shape;
    this.#elementNode = shape.element;
    this.#element = shape.element ? rewriter.textOf(shape.element) : freshName(singularOf(shape.list), shape.loop);
    if (shape.element) return;
    for (const lookup of shape.lookups)
      rewriter.put(ts.isNonNullExpression(lookup.parent) ? lookup.parent : lookup, named(plainText(this.#element)));
  }

  get element(): NewText {
    return this.#element;
  }

  /** Whether a callback needs what only an earlier one has, so that the steps must share one. */
  get isSnagged(): boolean {
    return this.#snag !== undefined;
  }

  get isEmpty(): boolean {
    return this.#calls.length === 0;
  }

  /** Whether an expression is just the element that the next callback would get. */
  isElement(node: ts.Node): boolean {
    const isName = !this.#elementNode || ts.isIdentifier(this.#elementNode);
    return (
      isName && this.#prelude.length === 0 && plainText(this.#rewriter.valueAt(node).text) === plainText(this.#element)
    );
  }

  /** Adds a `filter` for each run of tests, and a `map` for a variable that takes over from the element. */
  filterBy(steps: readonly Step[], after: readonly ts.Node[]): void {
    for (let at = 0; at < steps.length; at++) {
      const step = steps[at] as Step;
      const later = [...steps.slice(at + 1).map(nodeOf), ...after];
      if ("statement" in step) {
        if (!steps.slice(at).some(isTest) || !this.#mapsTo(step.statement, later)) this.#prelude.push(step.statement);
        continue;
      }
      const tests = [step];
      for (let next = steps[at + 1]; next && isTest(next); next = steps[++at + 1]) tests.push(next);
      this.add("filter", this.allOf(tests), tests.map(nodeOf));
    }
  }

  /** Opens the next callback with statements. */
  runFirst(statements: readonly ts.Statement[]): void {
    this.#prelude.push(...statements);
  }

  /** `source` is the code of the loop that `result` is made of. */
  add(method: string, result: Value, source: readonly ts.Node[], extra: { first?: string; seed?: NewText } = {}): void {
    const { loop, index, lookups } = this.#shape;
    const stage = [...this.#prelude, ...source];
    const isUsedHere = ({ uses }: Variable): boolean =>
      uses.some(({ node }) => isInside(node, stage) && !isInside(node, lookups));
    const lost = declaredIn(this.#stages.flat()).find(
      (variable) => !this.#declaresElement(variable) && isUsedHere(variable),
    );
    if (lost) this.#snag ??= [lost.declarations[0] ?? loop, `${lost.name} is needed by two steps`];
    const counts = index !== undefined && isUsedHere(index);
    if (counts && this.#calls.some((call) => plainText(call).startsWith(".filter")))
      this.#snag ??= [stage[0] ?? loop, "needs the position that an element had before filtering"];

    const isUnused = !this.#elementNode && !lookups.some((each) => isInside(each, stage));
    const parameters = joinText(
      [extra.first ?? "", isUnused ? (counts ? "_" : "") : this.#element, counts ? index.name : ""],
      ", ",
    );
    const lines = this.#prelude.map((each) => this.#rewriter.textOf(each));
    const body =
      lines.length === 0
        ? asOperand(result, "arrow-body")
        : this.#rewriter.block([...lines, statement(code`return ${result.text}`, loop)], loop);
    this.#calls.push(code`.${method}((${parameters}) => ${body}${extra.seed ? code`, ${extra.seed}` : ""})`);
    this.#stages.push(stage);
    this.#prelude = [];
  }

  /** The tests joined with `&&`. */
  allOf(tests: readonly Step[], isInverted = false): Value {
    const values = tests.filter(isTest).map(({ test, isNegated }) => {
      const isTurned = isNegated !== (isInverted && tests.length === 1);
      return isTurned ? negated(test, (node) => this.#rewriter.valueAt(node)) : this.#rewriter.valueAt(test);
    });
    if (values.length === 1) return values[0] as Value;
    const operandOf = (value: Value): Pieces =>
      /\|\||\?\?/.test(plainText(value.text)) ? asOperand(value, "unary") : asOperand(value, "condition");
    const text = joinText(values.map(operandOf), " && ");
    return isInverted ? { text: code`!(${text})`, shape: "await" } : { text, shape: "binary" };
  }

  /** Checks the order of effects, and gives the expression. `lead` is what stands before it on its line. */
  finish(lead: NewText): Pieces {
    const { loop } = this.#shape;
    if (this.#snag) throw cannotConvert(this.#rewriter.context, this.#snag);
    checkOrder(this.#rewriter.context, this.#shape, this.#stages);
    const array = arrayOf(this.#rewriter, this.#shape);
    if (this.isEmpty)
      return plainText(array.text).startsWith("[...") ? array.text : code`[...${asOperand(array, "argument")}]`;
    const parts = [asOperand(array, "member"), ...this.#calls];
    const line = indentOf(loop) + plainText(lead) + plainText(parts.flat());
    const isTall = this.#calls.length > 1 && (line.length > MAX_LINE || line.includes("\n"));
    return isTall ? this.#rewriter.indented(joinText(parts, "\n"), loop) : parts.flat();
  }

  #mapsTo(current: ts.Statement, later: readonly ts.Node[]): boolean {
    const [only, ...others] = ts.isVariableStatement(current) ? current.declarationList.declarations : [];
    if (!only?.initializer || others.length > 0) return false;
    const earlier = declaredIn([...this.#prelude, this.#elementNode ?? []].flat());
    const isStillNeeded = earlier.some(({ uses }) => uses.some(({ node }) => isInside(node, later)));
    if (isStillNeeded || this.#shape.lookups.some((each) => isInside(each, later))) return false;
    this.add("map", this.#rewriter.valueAt(only.initializer), [only.initializer]);
    this.#elementNode = only.name;
    this.#element = this.#rewriter.textOf(only.name);
    return true;
  }

  #declaresElement({ declarations }: Variable): boolean {
    return declarations.some((name) => this.#elementNode && isInside(name, this.#elementNode));
  }
}

export function isTest(step: Step): step is Extract<Step, { test: ts.Expression }> {
  return "test" in step;
}

/** Whether one callback can do all the steps: statements first, and then the tests in one condition. */
export function canFuse(steps: readonly Step[]): boolean {
  return steps.slice(steps.length - steps.filter(isTest).length).every(isTest);
}

export function statementsAmong(steps: readonly Step[]): ts.Statement[] {
  return steps.flatMap((step) => (isTest(step) ? [] : [step.statement]));
}

export function nodeOf(step: Step): ts.Node {
  return isTest(step) ? step.test : step.statement;
}

function singularOf(list: ts.Node): string {
  const word = /[a-z]\w*$/i.exec(list.getText())?.[0] ?? "";
  const name = word.endsWith("ies") ? `${word.slice(0, -3)}y` : /[^sui]s$/.test(word) ? word.slice(0, -1) : "";
  return /^[a-z]/.test(name) && ts.stringToToken(name) === undefined && !/^(?:argument|eval)$/.test(name)
    ? name
    : "item";
}
