// Declarations that exist to make the compiler fail, so that nothing needs to use them.
//
//   type givesNumber = Expect<Equal<ReturnType<typeof twice>, number>>;
//   const fits: Covers<Options, Defaults> = true;

import * as ts from "typescript/ast";
import { isTestPath } from "../../../model/test-conventions.js";
import { variableOf } from "../scopes/variables.js";
import { hasModifier, nameChildOf, walk } from "../syntax/nodes.js";

const TYPE_TEST_FILE = /test-d|dtslint|type-?(tests?|checks?)|\.tst\./i;
const EXPECTATION = /@ts-expect-error|\$Expect(Type|Error)|\b(expect|assert)(Type\w*|(Not)?Assignable|Error)\s*[<(]/;
const ASSERTING_NAME = /(^|\.)(static_?)?(expect|assert|ensure|verify|must|satisf|is(true|false|never)$)/i;

export function isTypeTest(declaration: ts.Node, path: string): boolean {
  const isVariable = ts.isVariableDeclaration(declaration);
  if (!isVariable && (!ts.isStatement(declaration) || ts.isExportDeclaration(declaration))) return false;
  if (TYPE_TEST_FILE.test(path)) return true;
  if (isTestPath(path) && !hasModifier(declaration, ts.SyntaxKind.ExportKeyword) && constrainsTypes(declaration))
    return true;
  if (!isVariable)
    return ts.isTypeAliasDeclaration(declaration) && !declaration.typeParameters && asserts(declaration.type);
  const { type, initializer } = declaration;
  const isVerdict = /^(true|false)$/.test(initializer?.getText() ?? "");
  return type !== undefined && (asserts(type) || (isVerdict && /<|\bextends\b/.test(type.getText())));
}

/** In a test, any place where one type must fit another may be what is tested. */
function constrainsTypes(declaration: ts.Node): boolean {
  if (EXPECTATION.test(declaration.getFullText())) return true;
  if (ts.isVariableDeclaration(declaration) && declaration.type && declaration.initializer) return true;
  const isType = ts.isTypeAliasDeclaration(declaration) || ts.isInterfaceDeclaration(declaration);
  let found = false;
  walk(declaration, (node) => {
    const isInstance = ts.isTypeReferenceNode(node) && node.typeArguments !== undefined;
    found ||=
      ts.isSatisfiesExpression(node) ||
      ts.isHeritageClause(node) ||
      (isType && (isInstance || ts.isIndexedAccessTypeNode(node)));
    found ||= ts.isVariableDeclaration(node) && node.type !== undefined && node.initializer !== undefined;
  });
  return found;
}

function asserts(type: ts.Node): boolean {
  if (ts.isTupleTypeNode(type)) return type.elements.some(asserts);
  if (!ts.isTypeReferenceNode(type) || !type.typeArguments) return false;
  const isVerdict = (argument: ts.Node): boolean =>
    /\?\s*(true|false)\s*:\s*(true|false|never)$|^(Is|Not)?(Equals?|Exact|Same)</.test(argument.getText());
  return (
    ASSERTING_NAME.test(type.typeName.getText()) ||
    type.typeArguments.some(isVerdict) ||
    onlyConstrains(variableOf(type.typeName)?.declarations[0]?.parent)
  );
}

/** As `type Holds<T extends true> = T`, which makes no new type. */
function onlyConstrains(alias: ts.Node | undefined): boolean {
  if (!alias || !ts.isTypeAliasDeclaration(alias) || !alias.typeParameters?.some(({ constraint }) => constraint))
    return false;
  const names = alias.typeParameters.map((each) => nameChildOf(each)?.getText());
  return [...names, "true", "void", "never"].includes(alias.type.getText());
}
