// Next.js rewrites the calls that load a font or a component as it builds, and reads their options from the text.

import * as ts from "typescript/ast";
import { unwrap } from "../../syntax/nodes.js";
import { type BuildRule, callsImportedFrom, type ImportedCall, type Violation } from "./rule.js";

const FONTS = /^@?next\/font\/(google|local)$/;

export function fontCallsIn(sourceFile: ts.SourceFile): ts.CallExpression[] {
  return callsImportedFrom(sourceFile, FONTS).map(({ call }) => call);
}

export const nextRules: BuildRule = {
  sign: /next\/(font|dynamic)/,
  check: (sourceFile) => [
    ...fontCallsIn(sourceFile).flatMap(checkFont),
    ...callsImportedFrom(sourceFile, /^next\/dynamic$/).flatMap(checkDynamic),
  ],
};

function checkFont(call: ts.CallExpression): Violation[] {
  const { parent } = call;
  const list = ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name) ? parent.parent : undefined;
  if (!list || !(list.flags & ts.NodeFlags.Const) || !ts.isSourceFile(list.parent.parent))
    return [[call, "A font loader can be called only as the value of a constant at the top of a module."]];
  return call.arguments
    .flatMap(computedPartsOf)
    .map((part) => [part, "The options of a font loader must be written out."]);
}

function computedPartsOf(expression: ts.Node): ts.Node[] {
  const node = unwrap(expression);
  if (ts.isObjectLiteralExpression(node))
    return node.properties.flatMap((each) =>
      ts.isPropertyAssignment(each) ? computedPartsOf(each.initializer) : each,
    );
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap(computedPartsOf);
  return ts.isLiteralExpression(node) || /^(true|false|null)$/.test(node.getText()) ? [] : [node];
}

function checkDynamic({ call }: ImportedCall): Violation[] {
  const options = call.arguments[1];
  const isComputed = options && !ts.isObjectLiteralExpression(unwrap(options));
  return isComputed ? [[options, "The options of next/dynamic must be written out."]] : [];
}
