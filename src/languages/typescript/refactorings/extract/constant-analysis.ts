import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import { bindingsOfStatement } from "../../modules/import-bindings.js";
import { withWrappers } from "../../scopes/access.js";
import { contextUsesOf } from "../../scopes/context-uses.js";
import { isInside } from "../../scopes/nesting.js";
import { freeUsesIn, type Use } from "../../scopes/variables.js";
import { isStateless } from "../../semantics/effects/built-ins.js";
import { ANY_PROPERTY } from "../../semantics/effects/collector.js";
import {
  type Effects,
  effectsOf,
  functionsCalledBy,
  hasSideEffects,
  isConstant,
} from "../../semantics/effects/effects.js";
import { isPrimitive } from "../../semantics/effects/primitives.js";
import { evaluationOf } from "../../semantics/flow/order.js";
import { childrenOf, isPrologue, unwrap } from "../../syntax/nodes.js";
import { escapesOf } from "./escapes.js";
import { type Obstacle, obstacle, obstaclesOfPlace } from "./obstacles.js";
import { analyzeVariable } from "./variable-analysis.js";

export interface ConstantAnalysis {
  /** The top-level statement that the constant goes ahead of. */
  before: ts.Node;
  obstacles: Obstacle[];
}

const AS_VARIABLE = "Extract a variable or a function instead.";

/** Whether an expression can be evaluated once, when its module loads. */
export function analyzeConstant(expression: ts.Node, checker: Checker): ConstantAnalysis {
  const sourceFile = expression.getSourceFile();
  const statements = childrenOf(sourceFile);
  const holder = statements.find((statement) => isInside(expression, statement)) ?? expression;
  const called = functionsCalledBy(expression, checker)?.filter((each) => each.getSourceFile() === sourceFile) ?? [];
  const needed = freeUsesIn([expression, ...called]).filter(({ inType }) => !inType);
  const obstacles = [...obstaclesOfPlace(expression), ...obstaclesToHoisting(expression, checker)];

  // Code that runs once at the top level can be named right where it is.
  if (obstacles.length > 0 && evaluationOf(expression, holder).barriers.length === 0) {
    const inPlace = analyzeVariable(expression, checker);
    if (inPlace.anchor === holder) return { before: holder, obstacles: inPlace.obstacles };
  }

  // Otherwise as early as may be: a hoisted function can be called from any line above it.
  const isFunction = ts.isArrowFunction(unwrap(expression)) || ts.isFunctionExpression(unwrap(expression));
  const awaited = isFunction
    ? []
    : needed.filter(({ variable }) => variable && variable.kind !== "function" && variable.kind !== "import");
  const declares = (statement: ts.Node, { variable }: Use): boolean =>
    variable?.scope === sourceFile && variable.declarations.some((name) => isInside(name, statement));
  const circular = awaited.filter((use) => declares(holder, use));
  if (circular.length > 0) {
    const problem = "The expression uses the declaration that it is part of.";
    obstacles.push(
      obstacle(
        problem,
        AS_VARIABLE,
        circular.map(({ node }) => node),
        "is not there yet",
      ),
    );
  }
  let index = statements.findLastIndex((statement) => awaited.some((use) => declares(statement, use))) + 1;
  const isPassed = (statement: ts.Node | undefined): boolean =>
    statement !== undefined && statement !== holder && isPreamble(statement, checker);
  while (isPassed(statements[index])) index++;
  return { before: statements[index] ?? holder, obstacles };
}

/** Directives, imports and other constants. */
function isPreamble(node: ts.Node, checker: Checker): boolean {
  if (!ts.isStatement(node)) return false;
  if (isPrologue(node) || ts.isImportDeclaration(node) || bindingsOfStatement(node).length > 0) return true;
  if (ts.isExportDeclaration(node)) return node.moduleSpecifier !== undefined;
  if (!ts.isVariableStatement(node) || !(node.declarationList.flags & ts.NodeFlags.Const)) return false;
  return isConstant(effectsOf(node, checker)) && functionsCalledBy(node, checker)?.length === 0;
}

function obstaclesToHoisting(expression: ts.Node, checker: Checker): Obstacle[] {
  const uses = freeUsesIn(expression);
  const locals = [
    ...uses.filter(({ variable }) => variable && !ts.isSourceFile(variable.scope)).map(({ node }) => node),
    ...Object.values(contextUsesOf(expression)).flat(),
  ];
  if (locals.length > 0)
    return [obstacle("The expression uses what the top of the module cannot see.", AS_VARIABLE, locals, "is local")];

  const effects = effectsOf(expression, checker);
  const refuse = (problem: string, nodes: readonly ts.Node[], reason: string): Obstacle[] => [
    obstacle(problem, AS_VARIABLE, nodes, reason),
  ];
  if (hasSideEffects(effects))
    return refuse(
      "The expression may have effects, which a constant would have once, at load.",
      [expression],
      "may act",
    );
  if (readsChangingState(expression, effects, checker))
    return refuse("The expression reads something that can change after the module loads.", [expression], "may vary");
  const isShared = effects.allocates && !isImmutable(expression, checker);
  const escapes = isShared ? escapesOf(expression, checker) : [];
  if (escapes.length === 0) return [];
  return refuse(
    "Each run makes a new object, and a constant would share one between runs.",
    escapes,
    "may change or keep it",
  );
}

function readsChangingState(expression: ts.Node, { reads, readsProperties }: Effects, checker: Checker): boolean {
  if (reads.size > 0 || [...readsProperties].some((name) => name !== ANY_PROPERTY)) return true;
  // What is left is reading the contents of objects, which is safe for those that the expression makes itself.
  const isObject = ({ node, variable, inType }: Use): boolean =>
    variable !== undefined && !inType && !isPrimitive(checker.getTypeAtLocation(node));
  return readsProperties.size > 0 && freeUsesIn(expression).some(isObject);
}

function isImmutable(expression: ts.Node, checker: Checker): boolean {
  const value = unwrap(expression);
  if (ts.isArrowFunction(value) || ts.isFunctionExpression(value)) return true;
  if (ts.isRegularExpressionLiteral(value) || isStateless(value)) return isStateless(value);
  const [frozen] = ts.isCallExpression(value) && value.expression.getText() === "Object.freeze" ? value.arguments : [];
  if (frozen) return !effectsOf(childrenOf(frozen), checker).allocates;
  const outer = withWrappers(expression);
  if (ts.isAsExpression(outer) && ts.isConstTypeReference(outer.type)) return true;
  return isPrimitive(checker.getTypeAtLocation(expression));
}
