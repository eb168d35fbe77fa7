import * as ts from "typescript/ast";
import { isCallee } from "../scopes/access.js";
import { type Code, functionOf, nodesOf, walkCode } from "../scopes/nesting.js";
import { useOf } from "../scopes/variables.js";

/** What ties code to the function around it, besides variables. */
export type ContextUse = "this" | "super" | "arguments" | "newTarget" | "await" | "yield" | "eval";

/** The uses that belong to a function around the code, and so would mean something else in another. */
export function contextUsesOf(code: Code): Record<ContextUse, ts.Node[]> {
  const uses: Record<ContextUse, ts.Node[]> = {
    this: [],
    super: [],
    arguments: [],
    newTarget: [],
    await: [],
    yield: [],
    eval: [],
  };
  const isOwn = (owner: ts.Node): boolean =>
    nodesOf(code).some((node) => ts.findAncestor(owner, (each) => each === node));
  walkCode(code, (node) => {
    const use = contextUseAt(node);
    if (!use) return;
    const owner = use === "await" || use === "yield" ? functionOf(node) : thisOwnerOf(node);
    if (use === "eval" || !isOwn(owner)) uses[use].push(node);
  });
  return uses;
}

/** The function, field, static block or file that gives `this` and `arguments` their values at a node. */
export function thisOwnerOf(node: ts.Node): ts.Node {
  let owner = functionOf(node);
  while (ts.isArrowFunction(owner)) owner = functionOf(owner);
  return owner;
}

/** `await`, `for await` or `await using`. */
export function isAwaiting(node: ts.Node): boolean {
  if (ts.isForOfStatement(node)) return node.awaitModifier !== undefined;
  if (ts.isVariableDeclarationList(node)) return (node.flags & ts.NodeFlags.BlockScoped) === ts.NodeFlags.AwaitUsing;
  return ts.isAwaitExpression(node);
}

function contextUseAt(node: ts.Node): ContextUse | undefined {
  if (node.kind === ts.SyntaxKind.ThisKeyword) return "this";
  if (node.kind === ts.SyntaxKind.SuperKeyword) return "super";
  if (ts.isYieldExpression(node)) return "yield";
  if (isAwaiting(node)) return "await";
  if (ts.isMetaProperty(node)) return node.keywordToken === ts.SyntaxKind.NewKeyword ? "newTarget" : undefined;
  if (!ts.isIdentifier(node)) return undefined;
  if (node.text === "arguments") return useOf(node) ? "arguments" : undefined;
  return node.text === "eval" && isCallee(node) ? "eval" : undefined;
}
