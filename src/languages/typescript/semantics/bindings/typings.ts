// The compiler reads hand-written typings in place of the JavaScript that runs, and ties nothing between the two:
//
//   cart.d.ts   export declare class Cart { total(): number }      // what every user's `total` leads to
//   cart.js     export class Cart { total() {} }

import * as ts from "typescript/ast";
import type { CompilerView } from "../../compiler/view.js";
import { typingsOf } from "../../projects/typings.js";
import { isDeclarationFile, isJavaScript } from "../../syntax/file-types.js";
import { hasModifier, isAssignment, isExportsObject, nameChildOf } from "../../syntax/nodes.js";
import type { NameFamily } from "./name-family.js";
import { keySideOf, type Occurrence } from "./occurrences.js";

/** Both files of each pair of typings and JavaScript that has one among `files`. */
export function counterpartsOf({ layout }: CompilerView, files: ReadonlySet<string>): string[] {
  return typingsOf(layout)
    .map(({ declarations, implementation }) => [declarations, implementation])
    .filter((pair) => pair.some((file) => files.has(file)))
    .flat();
}

/** Ties each export and member of the typings to the one of the same name and owner that their JavaScript reaches. */
export function linkTypings(
  { layout, graph }: CompilerView,
  family: NameFamily,
  occurrences: readonly Occurrence[],
): void {
  const declared = occurrences.filter(({ path }) => isDeclarationFile(path));
  if (declared.length === 0) return;
  for (const { declarations, implementation } of typingsOf(layout)) {
    const described = graph.dependenciesOf([declarations]);
    const typed = declared.filter(({ path }) => described.has(path));
    const run = typed.length > 0 ? graph.dependenciesOf([implementation]) : undefined;
    const written = occurrences.filter(({ path }) => isJavaScript(path) && run?.has(path));
    for (const occurrence of typed) {
      const owner = ownerOf(occurrence);
      const same = owner === undefined ? [] : written.filter((each) => ownerOf(each) === owner);
      family.link([occurrence, ...same].flatMap(keySideOf));
    }
  }
}

/** "" where it declares an export, the class or object's name where a member, and otherwise undefined. */
function ownerOf({ node }: Occurrence): string | undefined {
  const { parent } = node;
  if (nameChildOf(parent) !== node) return undefined;
  if (ts.isExportSpecifier(parent)) return "";
  if (ts.isPropertyAccessExpression(parent)) {
    if (!isAssignment(parent.parent) || parent.parent.left !== parent) return undefined;
    if (isExportsObject(parent.expression)) return "";
    const isField = parent.expression.kind === ts.SyntaxKind.ThisKeyword;
    return isField ? nameOf(ts.findAncestor(parent, ts.isClassLikeDeclaration)) : parent.expression.getText();
  }
  const holder = parent.parent;
  if (ts.isObjectLiteralExpression(holder) || ts.isTypeLiteralNode(holder))
    return isAssignment(holder.parent) && isExportsObject(holder.parent.left) ? "" : nameOf(holder.parent);
  if (ts.isClassOrTypeElement(parent) || ts.isEnumMember(parent)) return nameOf(holder);
  const statement = ts.isVariableDeclaration(parent) ? holder.parent : parent;
  if (ts.isModuleBlock(statement.parent)) return nameOf(statement.parent.parent);
  const isExported =
    hasModifier(statement, ts.SyntaxKind.ExportKeyword) || (statement.flags & ts.NodeFlags.Ambient) !== 0;
  return ts.isSourceFile(statement.parent) && isExported ? "" : undefined;
}

function nameOf(node: ts.Node | undefined): string | undefined {
  return node && nameChildOf(node)?.getText();
}
