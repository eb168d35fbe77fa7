// The ways in which a function or a value can be reached without its name, so that no search finds those uses.

import * as ts from "typescript/ast";
import { type Type, TypeFlags } from "typescript/sync";
import type { Place } from "../../../../plan/change-set.js";
import { findMentions } from "../../../../workspace/mentions.js";
import type { DraftContext } from "../../../language.js";
import { isCallee, withWrappers } from "../../behaviour/access.js";
import { isInType } from "../../behaviour/scopes.js";
import { variableOf } from "../../behaviour/variables.js";
import { viewOf } from "../../compiler/compiler.js";
import { linkFiles } from "../../imports/resolution.js";
import { isExportsObject, isQuoted, nameChildOf, nodeAt, unwrap, walk } from "../../syntax/nodes.js";
import { isStarExport, takingsOf, WHOLE_MODULE } from "../../usage/module-links.js";
import { checkerAt } from "../editing/typing.js";
import { wholeUsesOf } from "../remove/whole-uses.js";

/** Where an object literal that declares the member is enumerated, or given a type that does not name it. */
export function escapesOfLiterals(context: DraftContext, declarations: readonly ts.Node[]): ts.Node[] {
  const literals = declarations.map(({ parent }) => parent).filter(ts.isObjectLiteralExpression);
  const isDeclaredInType = literals.length < declarations.length;
  return literals.flatMap((literal) => {
    const { parent } = withWrappers(literal);
    const isExports = ts.isBinaryExpression(parent) && isExportsObject(parent.left);
    const expected = isDeclaredInType || isExports ? undefined : checkerAt(context, literal).getContextualType(literal);
    if (expected && !ts.isConstTypeReference((literal.parent as { type?: ts.Node }).type ?? literal)) return [literal];
    const holder = ts.isVariableDeclaration(parent) ? variableOf(parent.name) : undefined;
    return (holder?.uses ?? [])
      .map(({ node }) => node.parent)
      .filter((use) =>
        ts.isElementAccessExpression(use)
          ? !isQuoted(use.argumentExpression)
          : ts.isCallExpression(use) && /^Object\.(?:keys|values|entries)$/.test(use.expression.getText()),
      );
  });
}

/** The reads by a computed key that may give the member, in the files that name it or what declares it. */
export function computedReadsOf(context: DraftContext, name: string, declarations: readonly ts.Node[]): ts.Node[] {
  const view = viewOf(context);
  const members = declarations.filter((each) => ts.isClassOrTypeElement(each) || ts.isPropertyAccessExpression(each));
  const owners = members.flatMap(({ parent }) => nameChildOf(parent)?.getText() ?? []);
  const dependents = [...view.graph.dependentsOf(members.flatMap((each) => view.spanOf(each)?.path ?? []))];
  const files = [name, ...owners].flatMap((word) => [...findMentions(context.snapshot, dependents, word).keys()]);
  const isOurs = (type: Type): boolean =>
    type
      .getNonNullableType()
      .getProperty(name)
      ?.declarations.some((handle) => {
        const node = handle.resolve();
        return members.some(
          ({ pos, parent }) => pos === node?.pos && parent.getSourceFile().fileName === node.getSourceFile().fileName,
        );
      }) ?? false;
  const mayBeName = (key: Type): boolean => {
    if (key.isUnionType()) return key.getTypes().some(mayBeName);
    return key.isStringLiteralType()
      ? key.value === name
      : !(key.flags & (TypeFlags.NumberLike | TypeFlags.ESSymbolLike));
  };
  return view
    .openAll([...new Set(files)].filter((path) => view.layout.ownerOf(path)))
    .flatMap(({ sourceFile, project }) => {
      const reads: ts.ElementAccessExpression[] = [];
      walk(sourceFile, (node) => {
        if (ts.isElementAccessExpression(node) && !ts.isLiteralExpression(node.argumentExpression)) reads.push(node);
      });
      if (reads.length === 0) return [];
      const keys = project.checker.getTypeAtLocation(reads.map(({ argumentExpression }) => argumentExpression));
      // Where the object has no type, the name in quotes somewhere in the file is all that there is to go by.
      const quotesName = ["'", '"'].some((quote) => sourceFile.text.includes(quote + name + quote));
      return reads.filter((read, index) => {
        const type = mayBeName(keys[index] as Type) && project.checker.getTypeAtLocation(unwrap(read.expression));
        return type && (type.flags & TypeFlags.Any ? quotesName && isCallee(read) : isOurs(type));
      });
    });
}

/** Where a module that exports the symbol is enumerated, indexed or handed on as one object. */
export function wholeUsesOfModules(context: DraftContext, exporters: Iterable<string>): ts.Node[] {
  const view = viewOf(context);
  const offering = new Set(exporters);
  const found: ts.Node[] = [];
  const at = (place: Place): ts.Node => nodeAt(view.open(place.path).sourceFile, place.offset);
  for (const module of offering) {
    for (const { path, references } of linkFiles(context, view.graph.importersOf(module))) {
      if (!view.layout.ownerOf(path)) continue;
      for (const reference of references.filter(({ targets, kind }) => targets.includes(module) && kind !== "url")) {
        if (isStarExport(reference)) offering.add(path);
        for (const { node } of takingsOf(reference).filter(({ name }) => name === WHOLE_MODULE)) {
          const namespace = ts.isExportDeclaration(node) && node.exportClause && nameChildOf(node.exportClause);
          if (namespace) found.push(...wholeUsesOf(context, { path, offset: namespace.getStart() }).map(at));
          else if (ts.isExpression(node))
            found.push(ts.findAncestor(at({ path, offset: node.getStart() }), ({ end }) => end === node.end) ?? node);
        }
      }
    }
  }
  // `export const all = module` only gives it another name.
  const reached = new Set(found);
  const renamings = new Set<ts.Node>();
  for (const use of reached) {
    const { parent } = use;
    const alias =
      ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name) ? view.spanOf(parent.name) : undefined;
    if (!alias || renamings.has(parent)) continue;
    renamings.add(parent);
    for (const place of wholeUsesOf(context, { path: alias.path, offset: alias.start })) reached.add(at(place));
  }
  return [...reached].filter((use) => !renamings.has(use.parent) && mayReachAnyExport(use));
}

/** Exporting a module again reaches nothing, and `spyOn(module, "name")` only what it names. */
function mayReachAnyExport(module: ts.Node): boolean {
  const { parent } = module;
  if (isInType(module) || ts.isExportAssignment(parent) || ts.isExportSpecifier(parent)) return false;
  if (ts.isBinaryExpression(parent)) return !isExportsObject(parent.left);
  const [, key] = ts.isCallExpression(parent) && parent.arguments[0] === module ? parent.arguments : [];
  return !key || !isQuoted(key);
}
