import * as ts from "typescript/ast";
import type { NewText } from "../../../../plan/change-set.js";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt } from "../../compiler/compiler.js";
import type { Rewriter } from "../../rewrite/rewriter.js";
import { annotationOf, effectsIn } from "../../rewrite/typing.js";
import { code } from "../../rewrite/values.js";
import { isInside, isStatementList } from "../../scopes/nesting.js";
import { isCaptured, type Variable } from "../../scopes/variables.js";
import { canSwap, hasSideEffects, reachOf } from "../../semantics/effects/effects.js";
import { hasModifier, unwrap } from "../../syntax/nodes.js";
import { cannotConvert, type LoopShape } from "./loop-shape.js";

/** What takes the place of a loop. */
export interface Conversion {
  statements: NewText[];
  /** The declaration of the loop's result, which the statements now make. */
  declaration?: ts.Node | undefined;
  /** The last statement that they replace, if that is not the loop. */
  through?: ts.Node | undefined;
}

/** A variable that is declared for the loop to fill, and that nothing looks at until the loop is done. */
export interface Fresh {
  statement: ts.VariableStatement;
  declaration: ts.VariableDeclaration;
  seed: ts.Node | undefined;
}

/** Refuses where anything that the loop runs, apart from `allowed`, sees the variable half done. */
export function assertUnwatched(
  context: DraftContext,
  { loop, list }: LoopShape,
  variable: Variable,
  allowed: readonly ts.Node[],
): void {
  const reached = variable.uses.some(isCaptured)
    ? [loop.statement, ...reachOf(loop.statement, checkerAt(context, loop)).functions]
    : [loop.statement];
  const isOpaque = variable.uses.some(isCaptured) && effectsIn(context, loop.statement).runsUnknownCode;
  const watcher = variable.uses.find((use) => {
    const mayBeCalled = isOpaque && isCaptured(use) && use.node.pos < loop.pos;
    return !isInside(use.node, allowed) && (mayBeCalled || isInside(use.node, [...reached, list]));
  });
  if (watcher) throw cannotConvert(context, [watcher.node, `may look at ${variable.name} while the loop fills it`]);
}

/** Undefined unless the declaration can move down to the loop. */
export function freshDeclarationOf(
  context: DraftContext,
  { loop, list }: LoopShape,
  variable: Variable,
): Fresh | undefined {
  const [name, ...others] = variable.declarations;
  const declaration = name?.parent;
  if (!declaration || others.length > 0 || !ts.isVariableDeclaration(declaration)) return undefined;
  const statement = declaration.parent.parent;
  const { parent } = loop;
  if (
    !ts.isVariableStatement(statement) ||
    statement.parent !== parent ||
    !isStatementList(parent) ||
    statement.pos > loop.pos
  )
    return undefined;
  const between = parent.statements.filter(({ pos }) => statement.end <= pos && pos < loop.pos);
  const isSeenEarly = variable.uses.some((use) => {
    const isHoisted =
      isCaptured(use) && ts.findAncestor(use.node, (node) => node.parent === parent && ts.isFunctionDeclaration(node));
    return use.node.pos < loop.pos || (isHoisted && between.length > 0);
  });
  const siblings = statement.declarationList.declarations.filter(({ pos }) => pos > declaration.pos);
  const seed = declaration.initializer && unwrap(declaration.initializer);
  const effects = effectsIn(context, seed ?? []);
  const canMove = !hasSideEffects(effects) && canSwap(effects, effectsIn(context, [...siblings, ...between, list]));
  return canMove && !isSeenEarly ? { statement, declaration, seed } : undefined;
}

/** `const name: Type`, or with `let` if it is assigned after the loop too. */
export function headOf(
  rewriter: Rewriter,
  { loop }: LoopShape,
  variable: Variable,
  { statement, declaration }: Fresh,
): NewText {
  const isAssignedLater = variable.uses.some(({ node, writes }) => writes && !isInside(node, loop));
  const keyword = variable.kind === "var" ? "var" : isAssignedLater ? "let" : "const";
  const exported = hasModifier(statement, ts.SyntaxKind.ExportKeyword) ? "export " : "";
  const annotation = annotationOf(declaration);
  return code`${exported}${keyword} ${variable.name}${annotation ? code`: ${rewriter.textOf(annotation)}` : ""} = `;
}

/** The node to remove: the statement, unless it declares more. */
export function removableOf({ statement, declaration }: Fresh): ts.Node {
  return statement.declarationList.declarations.length === 1 ? statement : declaration;
}
