import * as ts from "typescript/ast";
import { MortiseError } from "../../../../../workspace/errors.js";
import type { Snapshot } from "../../../../../workspace/snapshot.js";
import type { Span } from "../../../../../workspace/text-file.js";
import type { OpenFile } from "../../../compiler/view.js";
import { bare, nodeAt, walk } from "../../../syntax/nodes.js";
import { selectCode } from "../selection.js";

/** What becomes the body of a component. */
export interface Markup {
  /** One element; neighbours that need a fragment around them; or the statements that end a component. */
  form: "element" | "children" | "statements";
  nodes: readonly [ts.Node, ...ts.Node[]];
  /** It tells the elements of a list apart, so it stays on the one that takes this one's place. */
  key: ts.JsxAttribute | undefined;
}

export function selectMarkup(snapshot: Snapshot, file: OpenFile, given: Span): Markup {
  const [child, ...others] = childrenIn(file.sourceFile, given);
  if (child && (others.length > 0 || !isElement(child)))
    return { form: "children", nodes: [child, ...others], key: undefined };
  const { nodes, isExpression } = child
    ? { nodes: [child] as const, isExpression: true }
    : selectCode(snapshot, file, given);
  const last = nodes.at(-1) as ts.Node;
  const value = isExpression
    ? bare(last)
    : ts.isReturnStatement(last) && nodes.length === 1 && last.expression
      ? bare(last.expression)
      : undefined;
  if (value && isElement(value)) return { form: "element", nodes: [value], key: attributeOf(value, "key") };
  const endsBody = ts.isReturnStatement(last) && ts.isFunctionLikeDeclaration(last.parent.parent);
  if (endsBody && holdsElement(last) && !returnsKeyed(nodes)) return { form: "statements", nodes, key: undefined };
  throw new MortiseError(
    "E_INVALID_ARGUMENT",
    "The selection cannot be a component. Select a JSX element, neighbouring children of one, or the last statements of a component.",
    { path: file.path },
  );
}

export function isElement(node: ts.Node): node is ts.JsxElement | ts.JsxSelfClosingElement | ts.JsxFragment {
  return ts.isJsxElement(node) || ts.isJsxSelfClosingElement(node) || ts.isJsxFragment(node);
}

export function openingOf(node: ts.Node): ts.JsxOpeningLikeElement | undefined {
  return ts.isJsxElement(node) ? node.openingElement : ts.isJsxSelfClosingElement(node) ? node : undefined;
}

export function attributeOf(element: ts.Node, name: string): ts.JsxAttribute | undefined {
  return openingOf(element)
    ?.attributes.properties.filter(ts.isJsxAttribute)
    .find((each) => each.name.getText() === name);
}

/** The children of one element that a span covers exactly, apart from the white space at its ends. */
function childrenIn(sourceFile: ts.SourceFile, given: Span): ts.Node[] {
  const selected = sourceFile.text.slice(given.start, given.end);
  const [start, end] = [given.end - selected.trimStart().length, given.start + selected.trimEnd().length];
  for (let node: ts.Node | undefined = nodeAt(sourceFile, start); node; node = node.parent) {
    if (!ts.isJsxElement(node) && !ts.isJsxFragment(node)) continue;
    const run = node.children.filter((each) => start < each.end && each.pos < end);
    const [first, last] = [run[0], run.at(-1)];
    if (first && last && !ts.isJsxText(first) && !ts.isJsxText(last) && first.getStart() === start && last.end === end)
      return run;
  }
  return [];
}

function holdsElement(root: ts.Node): boolean {
  let found = false;
  walk(root, (node) => {
    found ||= isElement(node);
  });
  return found;
}

/** The key may need what the statements declare, and could then not stay behind. */
function returnsKeyed(statements: readonly ts.Node[]): boolean {
  return statements.some(
    (each) => ts.isReturnStatement(each) && each.expression && attributeOf(bare(each.expression), "key"),
  );
}
