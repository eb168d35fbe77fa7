import * as ts from "typescript/ast";
import { type Code, isInside, isStatementList } from "../scopes/nesting.js";
import { declaredIn, freeUsesIn, lookUp, usesIn, type Variable } from "../scopes/variables.js";
import { unwrap } from "../syntax/nodes.js";
import type { Rewriter } from "./rewriter.js";
import { named } from "./values.js";

/** Hands out names for new variables, so that none hides a name that is needed, is hidden, or is given twice. */
export class NewNames {
  readonly #claims: { name: string; scope: ts.Node }[] = [];

  /** For a variable that is declared in the block around `at`. `leaving` is a variable that gives its name up. */
  claim(base: string, at: ts.Node, avoid: ReadonlySet<string> = new Set(), leaving?: Variable): string {
    const scope = ts.findAncestor(at, isScope) ?? at;
    const needed = new Set(freeUsesIn(scope).map(({ node }) => node.text));
    const declared = new Set(declaredIn(scope).filter((each) => each.scope === scope || each.kind === "var"));
    const isTaken = (name: string): boolean => {
      const visible = lookUp(name, at);
      if (avoid.has(name) || needed.has(name) || (visible && visible !== leaving)) return true;
      if ([...declared].some((each) => each.name === name && each !== leaving && isInside(at, each.scope))) return true;
      return this.#claims.some((claim) => claim.name === name && overlaps(claim.scope, scope));
    };
    let name = base;
    for (let number = 2; isTaken(name); number++) name = `${base}${number}`;
    this.#claims.push({ name, scope });
    return name;
  }

  /** Keeps a name that is brought to `at` from being hidden by a new variable. */
  reserve(name: string, at: ts.Node): void {
    this.#claims.push({ name, scope: ts.findAncestor(at, isScope) ?? at });
  }
}

/** Gives a variable that is not exported another name. */
export function renameVariable(rewriter: Rewriter, variable: Variable, name: string): void {
  if (name === variable.name) return;
  for (const declared of variable.declarations) {
    const { parent } = declared;
    const isShorthand = ts.isBindingElement(parent) && ts.isObjectBindingPattern(parent.parent);
    const needsKey = isShorthand && !parent.propertyName && !parent.dotDotDotToken;
    rewriter.replace(declared, needsKey ? `${variable.name}: ${name}` : name);
  }
  for (const { node } of variable.uses) rewriter.put(node, named(name));
}

/** A name for the value of an expression, taken from its last word: `readConfig()` gives `config`. */
export function nameFor(expression: ts.Node, fallback = "value"): string {
  let node = unwrap(expression);
  while (ts.isCallOrNewExpression(node) || ts.isAwaitExpression(node)) node = unwrap(node.expression);
  const word = ts.isPropertyAccessExpression(node) ? node.name.text : ts.isIdentifier(node) ? node.text : "";
  const isCalled = node !== expression && ts.isCallOrNewExpression(node.parent);
  const noun =
    isCalled && !ts.isNewExpression(node.parent)
      ? /^(?:get|read|load|fetch|find|make|create|build|parse|compute)([A-Z]\w*)$/.exec(word)?.[1]
      : word;
  const name = noun?.replace(/^[#_]+/, "").replace(/^./, (first) => first.toLowerCase()) ?? "";
  return /^[a-z]\w*$/.test(name) && ts.stringToToken(name) === undefined ? name : fallback;
}

function isScope(node: ts.Node): boolean {
  if (ts.isCaseOrDefaultClause(node)) return false;
  return (
    isStatementList(node) || ts.isCaseBlock(node) || (ts.isArrowFunction(node.parent) && node.parent.body === node)
  );
}

function overlaps(a: ts.Node, b: ts.Node): boolean {
  return isInside(a, b) || isInside(b, a);
}

/** For code that is only text, the words that could be names: all but those after a dot. */
export function wordsIn(text: string): Set<string> {
  return new Set(text.match(/(?<![\p{ID_Continue}$]|[^.]\.)[\p{ID_Start}$_][\p{ID_Continue}$]*/gu));
}

/** The names that some code declares or uses. */
export function namesIn(code: Code): Set<string> {
  return new Set([...usesIn(code).map(({ node }) => node.text), ...declaredIn(code).map(({ name }) => name)]);
}
