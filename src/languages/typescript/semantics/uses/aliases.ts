import * as ts from "typescript/ast";
import type { CompilerView } from "../../compiler/view.js";
import { importBindingsOf } from "../../modules/import-bindings.js";
import { hasModifier, isAssignment, isExportsObject, nameChildOf } from "../../syntax/nodes.js";
import type { DeclarationRef } from "../bindings/declaration-refs.js";
import { findOccurrences, type Occurrence } from "../bindings/occurrences.js";
import { findReferences, occurrenceAt, occurrencesOf, type References } from "../bindings/references.js";
import { isExportsKey } from "./exposure.js";

/** A module, and a name under which it offers a symbol. */
export interface Export {
  path: string;
  name: string;
}

/** The occurrences of a family, and those of each other name that an import or export gives it. */
export function followAliases(view: CompilerView, references: References): Occurrence[] {
  const found = new Set([references.origin, ...occurrencesOf(references)]);
  const exporters = new Set<string>();
  for (const use of found) {
    const alias = aliasGivenAt(use);
    const origins = alias ? occurrencesAt(view, alias) : [];
    if (exportedNameAt(use) === "default" && !exporters.has(use.path)) {
      exporters.add(use.path);
      origins.push(...defaultImportsOf(view, use.path, references.origin.meanings.flat()));
    }
    for (const origin of origins) {
      if (!found.has(origin)) for (const each of usesOfName(view, origin)) found.add(each);
    }
  }
  return [...found];
}

/** Without the members that meet it by shape, which only a member has. */
export function usesUnderAnyName(view: CompilerView, name: ts.Node): Occurrence[] {
  return occurrencesAt(view, name).flatMap((origin) => followAliases(view, findReferences(view, origin)));
}

/** A default export has whatever name each importer likes, so the importers are read for their choices. */
export function defaultImportsOf(view: CompilerView, path: string, refs: readonly DeclarationRef[]): Occurrence[] {
  const keys = new Set(refs.map(({ key }) => key));
  // To the checker, `module.exports = function a() {}` declares one symbol for the function and one for the export.
  const isMeant = ({ key, handle }: DeclarationRef): boolean =>
    keys.has(key) ||
    (handle.kind === ts.SyntaxKind.BinaryExpression &&
      refs.some((ref) => ref.handle.resolve()?.parent === handle.resolve()));
  const importers = [...new Set(view.graph.importersOf(path))].filter((file) => view.layout.ownerOf(file));
  return view.openAll(importers).flatMap(({ path: importer, sourceFile }) => {
    const bindings = importBindingsOf(sourceFile).filter(({ imported }) => imported === "default" || imported === "=");
    const names = new Set(["default", ...bindings.map(({ local }) => local)]);
    for (const { parent } of sourceFile.imports) {
      const name = ts.isVariableDeclaration(parent.parent) ? parent.parent.name : undefined;
      if (name && ts.isIdentifier(name)) names.add(name.text);
    }
    return [...names]
      .flatMap((name) => findOccurrences(view, name, [importer]))
      .filter(({ meanings }) => meanings.flat().some(isMeant));
  });
}

export function exportsAmong(occurrences: readonly Occurrence[]): Export[] {
  return occurrences.flatMap((occurrence) => {
    const name = exportedNameAt(occurrence);
    return name === undefined ? [] : [{ path: occurrence.path, name }];
  });
}

/** For the `b` of `const a = require("x").b`, the `a`. */
export function nameRequiredAt({ parent }: ts.Node): ts.Node | undefined {
  if (!ts.isPropertyAccessExpression(parent) || !ts.isVariableDeclaration(parent.parent)) return undefined;
  return importBindingsOf(parent.getSourceFile()).find(({ name }) => name.parent === parent.parent)?.name;
}

function usesOfName(view: CompilerView, origin: Occurrence): Occurrence[] {
  return [origin, ...occurrencesOf(findReferences(view, origin))];
}

function occurrencesAt(view: CompilerView, name: ts.Node): Occurrence[] {
  const span = view.spanOf(name);
  const occurrence = span && occurrenceAt(view, { path: span.path, offset: span.start });
  return occurrence ? [occurrence] : [];
}

/** What CommonJS exports as a whole counts as "default". */
function exportedNameAt({ node }: Occurrence): string | undefined {
  const { parent } = node;
  if (ts.isExportSpecifier(parent) || ts.isNamespaceExport(parent)) return parent.name.text;
  const isDeclared = nameChildOf(parent) === node;
  const isValueName = isDeclared && (ts.isFunctionExpression(parent) || ts.isClassExpression(parent));
  const taker = isValueName ? parent.parent : parent;
  if (ts.isExportAssignment(taker) || (isAssignment(taker) && isExportsObject(taker.left))) return "default";
  if (!isDeclared) return undefined;
  if (hasModifier(parent, ts.SyntaxKind.DefaultKeyword)) return "default";
  if (isExportsKey(parent)) return node.text;
  if (ts.isPropertyAccessExpression(parent)) return isExportsObject(parent.expression) ? node.text : undefined;
  const isMarked =
    !ts.isParameterDeclaration(parent) &&
    ts.getCombinedModifierFlags(parent as ts.Declaration) & ts.ModifierFlags.Export;
  return isMarked && !ts.findAncestor(parent, ts.isModuleBlock) ? node.text : undefined;
}

/** The `b` of `import { a as b }`, `export { a as b }` or `const { a: b } = require(…)`, given the `a`. */
function aliasGivenAt({ node, isMember }: Occurrence): ts.Node | undefined {
  const { parent } = node;
  if (ts.isImportOrExportSpecifier(parent)) return parent.propertyName === node ? parent.name : undefined;
  if (!ts.isBindingElement(parent)) return nameRequiredAt(node);
  const alias = parent.propertyName === node && parent.name && ts.isIdentifier(parent.name) ? parent.name : undefined;
  return !isMember || importBindingsOf(node.getSourceFile()).some(({ name }) => name === alias) ? alias : undefined;
}
