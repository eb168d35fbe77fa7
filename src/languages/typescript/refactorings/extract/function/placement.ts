import * as ts from "typescript/ast";
import { contextUsesOf, thisOwnerOf } from "../../../scopes/context-uses.js";
import { isInside, isStatementList } from "../../../scopes/nesting.js";
import type { Variable } from "../../../scopes/variables.js";
import { childrenOf, hasModifier } from "../../../syntax/nodes.js";
import type { Obstacle } from "../obstacles.js";
import { scopeAt, statementAnchorOf } from "../variable-analysis.js";
import type { CodeFacts } from "./analysis.js";

/** Where a new function is declared. */
export interface Placement {
  /** At the top of the module or namespace, in the class, or right ahead of the code as a function or an arrow. */
  form: "function" | "method" | "nested" | "arrow";
  /** The statement or member that it follows, or for the local forms what it goes ahead of. */
  anchor: ts.Node;
  /** Where its name is visible. */
  scope: ts.Node;
}

/** Whether the function sees a variable without being given it. */
export function isVisibleFrom({ anchor, form }: Placement, variable: Variable): boolean {
  if (variable.scope === anchor || !isInside(anchor, variable.scope)) return false;
  // A static member does not see the type parameters of its class.
  return !(
    form === "method" &&
    variable.scope === anchor.parent &&
    variable.kind === "type-parameter" &&
    isStatic(anchor)
  );
}

export function isStatic(member: ts.Node): boolean {
  return ts.isClassStaticBlockDeclaration(member) || hasModifier(member, ts.SyntaxKind.StaticKeyword);
}

export function placementsFor(facts: CodeFacts): { placements: Placement[]; obstacles: Obstacle[] } {
  const { code, context, crossings, isGenerator } = facts;
  const [first] = code.nodes;
  const owner = thisOwnerOf(first);
  const top = ts.findAncestor(first, ({ parent }) => ts.isSourceFile(parent) || ts.isModuleBlock(parent)) ?? first;
  const near = code.isExpression ? statementAnchorOf(first) : first;
  const usesThis = context.this.length + context.super.length > 0;
  const usesFrame = context.arguments.length + context.newTarget.length > 0;

  const outer: Placement = {
    form: "function",
    anchor: top === first ? (code.nodes.at(-1) ?? top) : top,
    scope: top.parent,
  };
  const method: Placement = { form: "method", anchor: owner, scope: owner.parent };
  const nested: Placement = { form: "nested", anchor: near, scope: scopeAt(near) };
  const arrow: Placement = { ...nested, form: "arrow" };
  const canDetach = !usesFrame && context.super.length === 0;
  const isPossible = new Map([
    [outer, canDetach && !isStrictOnlyHere(first)],
    [method, !usesFrame && isMemberWithThis(owner)],
    [nested, canDetach && near !== top],
    [arrow, !isGenerator && ((!usesThis && !usesFrame) || thisOwnerOf(near) === owner)],
  ]);
  const shared = crossings.filter(({ sharing }) => sharing !== undefined);
  // A function declaration inside a block is frowned on, and an error in ES5.
  const isInBody = ts.isFunctionLikeDeclaration(nested.scope.parent ?? near);
  const preferred = usesThis
    ? [method, arrow, outer, nested]
    : [outer, method, ...(isInBody ? [nested, arrow] : [arrow, nested])];
  const possible = preferred.filter((placement) => isPossible.get(placement));
  const placements = possible.filter((placement) => shared.every(({ variable }) => isVisibleFrom(placement, variable)));
  if (placements.length > 0) return { placements, obstacles: [] };

  const evidence = [
    ...shared
      .filter(({ variable }) => possible.some((placement) => !isVisibleFrom(placement, variable)))
      .map(({ variable, uses, sharing }) => [uses[0]?.node ?? first, `${variable.name} ${sharing}`] as const),
    ...[...context.super, ...context.arguments, ...context.newTarget].map(
      (node) => [node, "belongs to this function"] as const,
    ),
  ];
  const problem = "No place for the function can see all that the code depends on.";
  return {
    placements: [outer],
    obstacles: [{ problem, remedy: "Select the whole statement, or less of it.", evidence }],
  };
}

/** Whether a function around the node says "use strict" in a file that is not strict as a whole. */
function isStrictOnlyHere(node: ts.Node): boolean {
  const sourceFile = node.getSourceFile();
  const saysStrict = (each: ts.Node): boolean =>
    isStatementList(each) && /^["']use strict["']/.test(each.statements[0]?.getText() ?? "");
  return !ts.isExternalModule(sourceFile) && !saysStrict(sourceFile) && ts.findAncestor(node, saysStrict) !== undefined;
}

/** A member that never uses `this` may be called without one. */
function isMemberWithThis(owner: ts.Node): boolean {
  if (!owner.parent || !ts.isClassLikeDeclaration(owner.parent)) return false;
  if (ts.isFunctionLikeDeclaration(owner) && owner.parameters[0]?.name.getText() === "this") return false;
  const uses = contextUsesOf(childrenOf(owner));
  return uses.this.length + uses.super.length > 0;
}
