import * as ts from "typescript/ast";
import { type NewText, plainText } from "../../../../plan/change-set.js";
import { isGeneratedAt } from "../../components/virtual-files.js";
import { Hoister, type Opening } from "../../rewrite/hoister.js";
import type { Linkage } from "../../rewrite/linkage.js";
import {
  insideOf,
  isLastInFunction,
  leadOf,
  ReturnRemover,
  replaceStatement,
  returnsOf,
} from "../../rewrite/returns.js";
import { joinText, type Rewriter } from "../../rewrite/rewriter.js";
import { choiceAround, statement } from "../../rewrite/statements.js";
import { asserted, effectsIn, isInJavaScript, mayBeThenable } from "../../rewrite/typing.js";
import { asOperand, awaited, choose, code, named, type Value, withBrackets } from "../../rewrite/values.js";
import { canCompleteNormally, isGuardedByTry, isLoop } from "../../scopes/control-flow.js";
import { functionOf, isInside, isStatementList } from "../../scopes/nesting.js";
import { isReassigned, type Variable, variableOf } from "../../scopes/variables.js";
import { joinEffects, mustRun } from "../../semantics/effects/effects.js";
import { warnAt } from "../../semantics/objections.js";
import { bare, hasModifier } from "../../syntax/nodes.js";
import { type Binding, bindArguments } from "./arguments.js";
import { type Callee, type Choice, commentsAround } from "./callee.js";
import { Instance } from "./instance.js";
import { callOfLiteral, literalOf } from "./literal.js";
import { Transplant } from "./transplant.js";

/** With no care the body is written plainly, with some it keeps its types, and with the most it stays a function. */
export const MOST_CARE = 2;

/** One call, and how it is to be written out. */
interface Site {
  call: ts.CallExpression;
  /** What is replaced: the call with its brackets, and the `await` of an async one. */
  place: ts.Node;
  role: "discarded" | "returned" | "used";
  bindings: Binding[];
  /** Undefined where no statement can go ahead. */
  opening: Opening | undefined;
  /** The body is written as one expression. */
  choice: Choice | undefined;
  keepsTypes: boolean;
}

/** Writes the body of a function in the place of its calls. Give them in the order in which they run. */
export class CallExpander {
  readonly #rewriter: Rewriter;
  readonly #linkage: Linkage;
  readonly #callee: Callee;
  readonly #transplant: Transplant;
  readonly #hoister: Hoister;

  constructor(rewriter: Rewriter, linkage: Linkage, callee: Callee, sites: readonly ts.Node[]) {
    const { typeParameters = [], parameters, type } = callee.node;
    const parts = [
      callee.body,
      ...parameters,
      ...[...typeParameters, type ?? []].flat().filter((each) => !isInJavaScript(each)),
    ];
    this.#rewriter = rewriter;
    this.#linkage = linkage;
    this.#callee = callee;
    this.#transplant = new Transplant(rewriter, linkage, parts, sites);
    this.#hoister = new Hoister(rewriter, this.#transplant.names);
  }

  /** `node` is a call, or a use that hands the function on. */
  expand(node: ts.Node, care: number): void {
    const rewriter = this.#rewriter;
    const fork = rewriter.fork();
    const settle = this.#transplant.prepare(fork, node);
    const site = ts.isCallExpression(node) && care < MOST_CARE ? this.#siteOf(node, care > 0) : undefined;
    if (site) {
      settle(this.#write(site, fork));
      return;
    }
    const value = ts.isCallExpression(node)
      ? callOfLiteral(fork, this.#callee, node)
      : literalOf(fork, this.#callee, node);
    rewriter.put(node, value);
    settle(value.text);
    if (!ts.isCallExpression(node)) return;
    const message = `The body of ${this.#callee.name} could not be written out here, so it is a function that is called at once.`;
    warnAt(rewriter.context, "called_in_place", [node, message]);
  }

  /** Undefined where the body has to stay a function. */
  #siteOf(call: ts.CallExpression, keepsTypes: boolean): Site | undefined {
    const { context } = this.#rewriter;
    const callee = this.#callee;
    const whole = placeOf(call, callee);
    // The brackets around an expression of a template are generated, and so cannot be replaced.
    const isInTemplate = isGeneratedAt(context.snapshot, this.#rewriter.pathOf(call), call.getStart());
    const place = whole && isInTemplate && roleOf(whole) === "used" ? bare(whole) : whole;
    if (
      !place ||
      callee.disposes ||
      this.#wouldCatchMore() ||
      (callee.locals.some(({ kind }) => kind === "var") && isRepeated(call))
    )
      return undefined;
    const role = !callee.choice && choiceAround(place) ? "discarded" : roleOf(place);
    const isPlain = callee.choice !== undefined && "kind" in callee.choice;
    const choice = role === "used" || isPlain || ts.isArrowFunction(place.parent) ? callee.choice : undefined;
    for (const mayName of [true, false]) {
      const bindings = bindArguments(context, callee, call, { mayName, keepsTypes });
      if (!bindings) return undefined;
      const ahead = bindings.filter(({ goesAhead }) => goesAhead || !choice);
      const effects = joinEffects(...ahead.map((each) => each.effects), effectsIn(context, choice ? [] : callee.body));
      const opening = this.#hoister.openingFor(place, effects);
      if (opening || (choice && ahead.length === 0))
        return { call, place, role, bindings, opening, choice, keepsTypes };
    }
    return undefined;
  }

  /** In an async function, `try { return promise; }` does not catch its rejection, and an `await` there would. */
  #wouldCatchMore(): boolean {
    const { isAsync, body } = this.#callee;
    const isOpen = ({ expression }: ts.ReturnStatement): boolean =>
      expression !== undefined && isGuardedByTry(expression) && mayBeThenable(this.#rewriter.context, expression);
    return isAsync && ts.isBlock(body) && returnsOf(body.statements).some(isOpen);
  }

  /** Makes the edits for a site, and gives all the text that it wrote. */
  #write(site: Site, fork: Rewriter): NewText {
    const { call, place, role, bindings, opening, choice, keepsTypes } = site;
    const { body, returnsEarly, result } = this.#callee;
    const instance = new Instance(fork, this.#transplant.names, this.#callee, call, keepsTypes);
    const receiver = choice || keepsTypes ? undefined : receivingVariableOf(place);
    const handedOver = receiver && !returnsEarly && result ? this.#localFor(receiver, result, instance) : undefined;
    const lines = instance.bind(bindings, new Map(handedOver && receiver ? [[handedOver, receiver.name]] : []));
    let value: Value | undefined;

    if (choice) {
      value = this.#valueOfChoice(choice, site, fork);
      if (role === "discarded") {
        if (mustRun(joinEffects(effectsIn(fork.context, body), ...inPlace(bindings))))
          lines.push(statement(asOperand(value, "statement"), call));
        value = undefined;
      }
    } else if (!ts.isBlock(body)) throw new TypeError("A concise body is always a choice.");
    else if (role === "returned") lines.push(...this.#asTail(body, site, fork));
    else if (role === "discarded") lines.push(this.#withoutReturns(body, site, fork, instance, undefined));
    else if (returnsEarly) {
      const name = receiver && instance.isFree(receiver.name) ? receiver.name : instance.claim("result");
      const type = isInJavaScript(call) ? "" : code`: ${instance.resultType(place)}`;
      const isAlwaysSet = !canCompleteNormally(body) || isInJavaScript(call);
      lines.push(statement(code`let ${name}${type}${isAlwaysSet ? "" : " = undefined"}`, call));
      lines.push(this.#withoutReturns(body, site, fork, instance, name));
      value = name === receiver?.name ? undefined : named(name);
    } else {
      lines.push(fork.textOf(leadOf(body)));
      value = handedOver ? undefined : result ? this.#valueOfChoice(result, site, fork) : named("undefined");
    }

    if (value && (choice || !returnsEarly) && instance.needsResultType(choice ?? result, isInferredFrom(place, role)))
      value = asserted(value, instance.resultType(place), call);
    // Written in place, a literal may not have properties that its new surroundings do not ask for.
    const isNamed = keepsTypes && opening && isDestructured(place);
    if (value && isNamed) {
      const name = instance.claim("result");
      lines.push(statement(code`const ${name} = ${value.text}`, call));
      value = named(name);
    }
    const written = plainText(joinText([...lines, value?.text ?? ""], "\n"));
    const comments = commentsAround(call, this.#callee).filter((comment) => !written.includes(comment));
    if (opening) lines.push(...comments);
    else if (value && comments.length > 0 && !ts.isTemplateSpan(place.parent))
      value = { ...value, text: code`${value.text} ${comments.map(asBlockComment).join(" ")}` };
    if (value) this.#rewriter.put(place, value);
    const staying = choice ? this.#callee.node : returnsEarly ? [] : (result ?? []);
    const remaining = joinEffects(
      effectsIn(fork.context, choice ? body : staying),
      ...inPlace(bindings.filter(({ uses }) => uses.some((use) => isInside(use, staying)))),
    );
    const hasLines = lines.some((line) => plainText(line).trim() !== "");
    if (opening && hasLines) this.#hoister.hoist(opening, lines, place, remaining);
    if (opening && !value) {
      if (hasLines || !ts.isStatement(opening.anchor) || this.#rewriter.edits(opening.anchor))
        this.#hoister.drop(opening.anchor);
      else this.#linkage.remove(opening.anchor);
    }
    return joinText([...lines, value?.text ?? ""], "\n");
  }

  /** In `const sum = total()`, the variable that `total` returns can be `sum` itself. */
  #localFor(receiver: Variable, result: ts.Node, instance: Instance): Variable | undefined {
    const local = variableOf(bare(result));
    const isTop = local?.scope === this.#callee.body && (local.kind === "const" || local.kind === "let");
    return isTop && !this.#callee.isAsync && instance.isFree(receiver.name, local) ? local : undefined;
  }

  #valueOfChoice(choice: Choice, site: Site, fork: Rewriter): Value {
    if ("kind" in choice) {
      const value = fork.valueAt(choice);
      const isAwaited = this.#callee.isAsync && (site.role !== "returned" || isGuardedByTry(site.place));
      return isAwaited && mayBeThenable(fork.context, choice) ? awaited(value) : value;
    }
    const condition = fork.valueAt(choice.condition);
    const [whenTrue, whenFalse] = [choice.whenTrue, choice.whenFalse].map((branch) =>
      this.#valueOfChoice(branch, site, fork),
    ) as [Value, Value];
    return choose(condition, whenTrue, whenFalse);
  }

  /** In `return f()`, the function's own `return` statements do the job. */
  #asTail(body: ts.Block, site: Site, fork: Rewriter): NewText[] {
    const { place, call } = site;
    for (const each of this.#callee.isAsync ? returnsOf(body.statements) : []) {
      const value = each.expression && this.#valueOfChoice(each.expression, site, fork);
      if (value) replaceStatement(fork, each, [statement(code`return ${value.text}`, call)]);
    }
    return [
      fork.textOf(insideOf(body)),
      canCompleteNormally(body) && !isLastInFunction(place.parent) ? statement("return", call) : "",
    ];
  }

  #withoutReturns(body: ts.Block, site: Site, fork: Rewriter, instance: Instance, into: string | undefined): NewText {
    const deliver = (expression: ts.Expression | undefined): NewText[] => {
      const value = expression ? this.#valueOfChoice(expression, site, fork) : named("undefined");
      if (into !== undefined) return [statement(code`${into} = ${asOperand(value, "argument")}`, site.call)];
      const moved = site.bindings.filter(({ uses }) => expression && uses.some((use) => isInside(use, expression)));
      const effects = joinEffects(effectsIn(fork.context, expression ?? []), ...inPlace(moved));
      return mustRun(effects) || value.shape === "await" ? [statement(asOperand(value, "statement"), site.call)] : [];
    };
    return new ReturnRemover(fork, deliver, () => instance.claim("done")).statementsOf(body);
  }
}

/** Undefined for a call of an async function that nothing waits for, where the body would hold up the caller. */
function placeOf(call: ts.CallExpression, { isAsync }: Callee): ts.Node | undefined {
  const place = withBrackets(call);
  if (!isAsync) return place;
  if (ts.isAwaitExpression(place.parent)) return withBrackets(place.parent);
  const caller = functionOf(call);
  const isAwaitedByReturn = roleOf(place) === "returned" && !isGuardedByTry(call);
  return isAwaitedByReturn && hasModifier(caller, ts.SyntaxKind.AsyncKeyword) ? place : undefined;
}

/** Whether a value is all that a statement such as `const { a } = value;` runs before it takes that apart. */
function isDestructured({ parent }: ts.Node): boolean {
  if (!ts.isVariableDeclaration(parent) || !ts.isObjectBindingPattern(parent.name)) return false;
  return ts.isVariableDeclarationList(parent.parent) && parent.parent.declarations[0] === parent;
}

/** Whether the type of the value at a place becomes the type of something else. */
function isInferredFrom(place: ts.Node, role: Site["role"]): boolean {
  return role === "used" || (role === "returned" && !(functionOf(place) as { type?: ts.Node }).type);
}

function roleOf(place: ts.Node): Site["role"] {
  const { parent } = place;
  if (ts.isExpressionStatement(parent)) return "discarded";
  return ts.isReturnStatement(parent) || (ts.isArrowFunction(parent) && parent.body === place) ? "returned" : "used";
}

/** A `var` keeps its value from one round of a loop to the next, where in a function it starts afresh. */
function isRepeated(call: ts.Node): boolean {
  const loop = ts.findAncestor(call, isLoop);
  return loop !== undefined && functionOf(loop) === functionOf(call);
}

/** The `sum` of a plain `const sum = total();`. */
function receivingVariableOf(place: ts.Node): Variable | undefined {
  const { parent } = place;
  if (!ts.isVariableDeclaration(parent) || parent.type || !ts.isVariableDeclarationList(parent.parent))
    return undefined;
  const owner = parent.parent.parent;
  const isPlain = ts.isVariableStatement(owner) && !owner.getModifiers()?.length && isStatementList(owner.parent);
  const variable = isPlain && parent.parent.declarations.length === 1 ? variableOf(parent.name) : undefined;
  return variable && variable.kind !== "var" && !isReassigned(variable) ? variable : undefined;
}

function asBlockComment(comment: string): string {
  return comment.startsWith("//")
    ? `/* ${comment.slice(2).trim().replaceAll("*/", "* /")} */`
    : comment.replace(/\s*\n\s*/g, " ");
}

function inPlace(bindings: readonly Binding[]): Binding["effects"][] {
  return bindings.filter(({ goesAhead }) => !goesAhead).map(({ effects }) => effects);
}
