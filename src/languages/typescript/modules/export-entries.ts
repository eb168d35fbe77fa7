import * as ts from "typescript/ast";
import { isReassigned, type Variable, variableOf } from "../scopes/variables.js";
import {
  assignmentIn,
  hasModifier,
  isExportsObject,
  isQuoted,
  isReparsed,
  nameChildOf,
  unwrap,
} from "../syntax/nodes.js";

/** One name that a module offers, in ES or CommonJS syntax. */
export interface ExportEntry {
  /** "*" for `export * from`, and "=" for the module's whole value. */
  exported: string;
  /** The top-level name behind it, if it is one. */
  local?: string | undefined;
  /** For a re-export: where from, and the name there, or "*". */
  specifier?: string;
  imported?: string;
  isTypeOnly: boolean;
  /** The specifier or property that spells it, or else the statement. */
  node: ts.Node;
  statement: ts.Statement;
}

export function exportEntriesOf(sourceFile: ts.SourceFile): ExportEntry[] {
  return sourceFile.statements
    .filter((statement) => !isReparsed(statement))
    .flatMap((statement) =>
      entriesOf(statement).map((entry) => ({ isTypeOnly: false, node: statement, statement, ...entry })),
    );
}

/** The names that a statement, or one declarator, declares in the scope around it. */
export function namesDeclaredBy(node: ts.Node): ts.Identifier[] {
  if (ts.isIdentifier(node)) return [node];
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(namesDeclaredBy);
  if (ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node))
    return [...node.elements].flatMap(namesDeclaredBy);
  const name = nameChildOf(node);
  return name && !(ts.isModuleDeclaration(node) && name.getText() === "global") ? namesDeclaredBy(name) : [];
}

function entriesOf(statement: ts.Statement): (Partial<ExportEntry> & Pick<ExportEntry, "exported">)[] {
  if (ts.isExportDeclaration(statement)) {
    const { exportClause, moduleSpecifier, isTypeOnly } = statement;
    const from = moduleSpecifier && isQuoted(moduleSpecifier) ? { specifier: moduleSpecifier.text } : undefined;
    if (!exportClause || ts.isNamespaceExport(exportClause))
      return [{ exported: exportClause?.name.text ?? "*", imported: "*", isTypeOnly, ...from }];
    return exportClause.elements.map((node) => {
      const inner = (node.propertyName ?? node.name).text;
      const origin = from ? { ...from, imported: inner } : { local: inner };
      return { exported: node.name.text, isTypeOnly: isTypeOnly || node.isTypeOnly, node, ...origin };
    });
  }
  if (ts.isExportAssignment(statement)) {
    // It exports the value that a variable has then, and not the variable.
    const variable = variableOf(statement.expression);
    const local = variable && isReassigned(variable) ? undefined : nameIn(statement.expression);
    return [{ exported: statement.isExportEquals ? "=" : "default", local }];
  }
  if (hasModifier(statement, ts.SyntaxKind.ExportKeyword)) {
    const names = namesDeclaredBy(statement).map(({ text }) => text);
    if (hasModifier(statement, ts.SyntaxKind.DefaultKeyword)) return [{ exported: "default", local: names[0] }];
    return names.map((local) => ({ exported: local, local }));
  }
  const { left, right } = assignmentIn(statement) ?? {};
  if (!left || !right) return [];
  if (ts.isPropertyAccessExpression(left) && isExportsObject(left.expression))
    return [{ exported: left.name.text, local: nameIn(right) }];
  if (!isExportsObject(left)) return [];
  if (!ts.isObjectLiteralExpression(right)) return [{ exported: "=", local: nameIn(right) }];
  return right.properties.flatMap((node) => {
    const exported = nameIn(nameChildOf(node));
    const value = ts.isPropertyAssignment(node)
      ? node.initializer
      : ts.isShorthandPropertyAssignment(node)
        ? node.name
        : undefined;
    return exported === undefined ? [] : [{ exported, local: nameIn(value), node }];
  });
}

function nameIn(node: ts.Node | undefined): string | undefined {
  return node && ts.isIdentifier(node) ? node.text : undefined;
}

/** The function or class that a statement such as `f.cache = {}` or `C.prototype.m = …` completes. */
export function completedBy(statement: ts.Node): Variable | undefined {
  let owner: ts.Node | undefined = assignmentIn(statement)?.left;
  if (!owner || ts.isIdentifier(owner)) return undefined;
  const path: ts.Node[] = [];
  for (; ts.isAccessExpression(owner); owner = unwrap(owner.expression)) path.unshift(owner);
  const variable = variableOf(owner);
  const declaration = variable?.declarations[0]?.parent;
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  const key = path[0] && nameChildOf(path[0])?.getText();
  if (!value) return undefined;
  if (key === "prototype" || key === "displayName") return variable?.kind === "import" ? undefined : variable;
  return path.length === 1 && ts.isFunctionLikeDeclaration(value) ? variable : undefined;
}

/** The value in `module.exports = …` or `exports.a = …`. */
export function exportedValueOf(statement: ts.Node): ts.Node | undefined {
  const { left, right } = assignmentIn(statement) ?? {};
  const object = left && !isExportsObject(left) && ts.isPropertyAccessExpression(left) ? left.expression : left;
  return object && isExportsObject(object) ? right : undefined;
}

/** The names in `exports.a = …` and `module.exports = { a, b }`, each with the node that exports it. */
export function commonJsExportsOf(statement: ts.Node): [name: string, node: ts.Node][] {
  const value = exportedValueOf(statement);
  if (!value || !ts.isBinaryExpression(value.parent)) return [];
  const { left } = value.parent;
  if (!isExportsObject(left)) return [[nameChildOf(left)?.getText() ?? "", statement]];
  const literal = unwrap(value);
  return (ts.isObjectLiteralExpression(literal) ? literal.properties : []).flatMap((property): [string, ts.Node][] => {
    const key = nameChildOf(property);
    return key && (ts.isIdentifier(key) || isQuoted(key)) ? [[key.text, property]] : [];
  });
}
