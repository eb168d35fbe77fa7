import * as ts from "typescript/ast";
import { isQuoted } from "../syntax/nodes.js";
import { requiredBy } from "./module-references.js";

/** A name that one module takes from another. */
export interface ImportedName {
  specifier: string;
  /** The exported name, "default", "*" for the namespace, or "=" for what `require` returns. */
  imported: string;
  local: string;
  isTypeOnly: boolean;
}

export interface ImportBinding extends ImportedName {
  /** The identifier that declares `local`. */
  name: ts.Identifier;
  statement: ts.Statement;
}

/** The names that a file's top level binds with `import`, `import x = require()` or `const … = require()`. */
export function importBindingsOf(sourceFile: ts.SourceFile): ImportBinding[] {
  return sourceFile.statements.flatMap(bindingsOfStatement);
}

export function bindingsOfStatement(statement: ts.Statement): ImportBinding[] {
  const bind = (name: ts.Identifier, imported: string, specifier: string, isTypeOnly = false): ImportBinding => ({
    name,
    local: name.text,
    imported,
    specifier,
    isTypeOnly,
    statement,
  });
  // The parser makes statements of the @import tags in JavaScript.
  if (statement.flags & ts.NodeFlags.Reparsed) return [];
  if (ts.isImportDeclaration(statement) && isQuoted(statement.moduleSpecifier)) {
    const specifier = statement.moduleSpecifier.text;
    const { name, namedBindings, phaseModifier } = statement.importClause ?? {};
    const isType = phaseModifier === ts.SyntaxKind.TypeKeyword;
    const first = name ? [bind(name, "default", specifier, isType)] : [];
    if (!namedBindings) return first;
    if (ts.isNamespaceImport(namedBindings)) return [...first, bind(namedBindings.name, "*", specifier, isType)];
    const named = namedBindings.elements.map((each) =>
      bind(each.name, (each.propertyName ?? each.name).text, specifier, isType || each.isTypeOnly),
    );
    return [...first, ...named];
  }
  if (ts.isImportEqualsDeclaration(statement) && ts.isExternalModuleReference(statement.moduleReference)) {
    const { expression } = statement.moduleReference;
    return isQuoted(expression) ? [bind(statement.name, "=", expression.text, statement.isTypeOnly)] : [];
  }
  const [declaration, ...others] = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
  if (!declaration || others.length > 0 || statement.getModifiers()?.length) return [];
  return namesRequiredBy(declaration).map(({ name, imported, specifier }) => bind(name, imported, specifier));
}

/** The names in `a = require("x")`, `a = require("x").b` and `{ a, b: c } = require("x")`. */
export function namesRequiredBy({
  name,
  initializer,
}: ts.VariableDeclaration): Pick<ImportBinding, "name" | "imported" | "specifier">[] {
  if (initializer && ts.isPropertyAccessExpression(initializer) && ts.isIdentifier(name)) {
    const specifier = requiredBy(initializer.expression);
    return specifier === undefined ? [] : [{ name, imported: initializer.name.text, specifier }];
  }
  const specifier = requiredBy(initializer);
  if (specifier === undefined) return [];
  if (ts.isIdentifier(name)) return [{ name, imported: "=", specifier }];
  if (!ts.isObjectBindingPattern(name)) return [];
  const elements = name.elements.map(({ name: local, propertyName, initializer: fallback, dotDotDotToken }) => {
    const key = propertyName ?? local;
    const isPlain = local && key && ts.isIdentifier(local) && ts.isIdentifier(key) && !fallback && !dotDotDotToken;
    return isPlain ? { name: local, imported: key.text, specifier } : undefined;
  });
  return elements.every((each) => each !== undefined) ? elements : [];
}

export function topLevelStatementOf(node: ts.Node): ts.Statement {
  return (ts.findAncestor(node, ({ parent }) => parent && ts.isSourceFile(parent)) ?? node) as ts.Statement;
}
