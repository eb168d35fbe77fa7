import * as ts from "typescript/ast";
import { SymbolFlags } from "typescript/sync";
import type { OpenFile } from "../../compiler/view.js";
import { isCallee } from "../../scopes/access.js";
import { isInside } from "../../scopes/nesting.js";
import { lookUp, usesIn, variableOf } from "../../scopes/variables.js";
import { isPlatformFile } from "../../semantics/effects/built-ins.js";
import type { Concern, Evidence } from "../../semantics/objections.js";
import { unwrap } from "../../syntax/nodes.js";

/** Why the code cannot be extracted as it is. */
export interface Obstacle extends Concern {
  evidence: readonly Evidence[];
}

export function obstacle(problem: string, remedy: string, nodes: readonly ts.Node[], reason: string): Obstacle {
  return { problem, remedy, evidence: nodes.map((node) => [node, reason]) };
}

/** What an expression owes to its place besides its value, and so loses under any name. */
export function obstaclesOfPlace(expression: ts.Node): Obstacle[] {
  const { parent } = expression;
  const remedy = "Select the whole expression around it.";
  if (isCallee(expression) && ts.isAccessExpression(unwrap(expression)))
    return [obstacle("The method would be called without its object as this.", remedy, [expression], "is called here")];
  const continuesChain = ts.isOptionalChain(parent) && parent.expression === expression && !hasQuestionDot(parent);
  if (continuesChain && ts.isOptionalChain(expression))
    return [obstacle("The rest of the optional chain would no longer be skipped.", remedy, [parent], "the chain")];
  const isProbed = ts.isTypeOfExpression(parent) && ts.isIdentifier(expression) && !variableOf(expression);
  if (isProbed) return [obstacle("Without typeof, a missing global throws.", remedy, [expression], "may not exist")];
  if (ts.isEnumMember(ts.findAncestor(expression, (node) => !ts.isExpression(node)) ?? expression))
    return [
      obstacle("The enum member would no longer be constant.", "Refer to the member.", [expression], "its value"),
    ];
  return [];
}

function hasQuestionDot(node: ts.Node): boolean {
  return (ts.isAccessExpression(node) || ts.isCallExpression(node)) && node.questionDotToken !== undefined;
}

/** What goes wrong if `name` is declared for the whole of `scope`, and used at `site`. */
export function nameConflicts({ project }: OpenFile, name: string, scope: ts.Node, site: ts.Node): Obstacle[] {
  const isOuter = (inner: ts.Node): boolean => inner !== scope && isInside(scope, inner) && !isOwnerOf(inner, scope);
  const existing = lookUp(name, site);
  const taken = existing && !isOuter(existing.scope) ? existing.declarations : [];
  const hidden = usesIn(scope).filter(
    ({ node, variable }) =>
      node.text === name && (!variable || isOuter(variable.scope)) && !ts.isTypeReferenceNode(node.parent),
  );
  const places: Evidence[] = [
    ...taken.map((node) => [node, `${name} is declared here`] as const),
    ...hidden.map(({ node }) => [node, `this ${name} would mean the new one`] as const),
  ];
  if (places.length === 0 && ts.isSourceFile(scope) && !ts.isExternalModule(scope)) {
    const global = project.checker.resolveName(name, SymbolFlags.Value, scope);
    if (global?.declarations.some(({ path }) => !isPlatformFile(path)))
      places.push([site, `${name} is a global of another script`]);
  }
  return nameTaken(name, places);
}

export function nameTaken(name: string, evidence: readonly Evidence[]): Obstacle[] {
  if (evidence.length === 0) return [];
  return [{ name: "E_NAME_CONFLICT", problem: `The name ${name} is taken.`, remedy: "Choose another name.", evidence }];
}

/** A body shares its scope with the parameters of its function, and a `catch` block with its variable. */
function isOwnerOf(owner: ts.Node, block: ts.Node): boolean {
  return block.parent === owner && (ts.isFunctionLikeDeclaration(owner) || ts.isCatchClause(owner));
}
