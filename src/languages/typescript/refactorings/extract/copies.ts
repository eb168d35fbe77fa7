import * as ts from "typescript/ast";
import { thisOwnerOf } from "../../scopes/context-uses.js";
import { isInside } from "../../scopes/nesting.js";
import { useOf } from "../../scopes/variables.js";
import { childrenOf, isQuoted, walk } from "../../syntax/nodes.js";

/** The nodes under `root` that are written like `model`, but for spaces and quotes, and whose names mean the same. It is one of them. */
export function copiesOf(model: ts.Node, root: ts.Node): ts.Node[] {
  const copies: ts.Node[] = [];
  walk(root, (node) => {
    const isCopy = isSame(model, node, model, node);
    if (isCopy) copies.push(node);
    return !isCopy;
  });
  return copies;
}

function isSame(a: ts.Node, b: ts.Node, rootOfA: ts.Node, rootOfB: ts.Node): boolean {
  if (a.kind !== b.kind) return false;
  if (isQuoted(a) && isQuoted(b))
    return a.text === b.text && ts.isJsxAttribute(a.parent) === ts.isJsxAttribute(b.parent);
  const [left, right] = [childrenOf(a), childrenOf(b)];
  if (left.length !== right.length) return false;
  if (
    a.kind === ts.SyntaxKind.ThisKeyword ||
    a.kind === ts.SyntaxKind.SuperKeyword ||
    (ts.isIdentifier(a) && a.text === "arguments")
  )
    return a.getText() === b.getText() && thisOwnerOf(a) === thisOwnerOf(b);
  if (left.length === 0) {
    const [ours, theirs] = [useOf(a)?.variable, useOf(b)?.variable];
    const areOwn = ours && theirs && isInside(ours.scope, rootOfA) && isInside(theirs.scope, rootOfB);
    return a.getText() === b.getText() && (ours === theirs || areOwn === true);
  }
  return (
    left.every((each, at) => isSame(each, right[at] as ts.Node, rootOfA, rootOfB)) &&
    punctuationOf(a) === punctuationOf(b)
  );
}

/** What stands between the children, such as the `-` of `-a` or the `keyof` of a type. */
function punctuationOf(node: ts.Node): string {
  const { text } = node.getSourceFile();
  let offset = node.getStart();
  let between = "";
  for (const child of childrenOf(node)) {
    between += text.slice(offset, child.getStart());
    offset = child.end;
  }
  const all = (between + text.slice(offset, node.end)).replace(/\/\/.*|\/\*[\s\S]*?\*\/|\s/g, "");
  // A hole in an array is a child of its own, so commas say nothing more.
  return all.replace(/[,;]/g, "");
}
