import * as ts from "typescript/ast";
import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import { parseFiles } from "../../compiler/parse.js";
import type { Occurrence } from "../../semantics/bindings/occurrences.js";
import { occurrencesOf, type References } from "../../semantics/bindings/references.js";
import { hasModifier, nameChildOf } from "../../syntax/nodes.js";

const { ExportKeyword, DefaultKeyword } = ts.SyntaxKind;

/**
 * The occurrences to rename so that the old name stays exported. Where each barrel names the symbol, the alias goes
 * there. Where there is no barrel, or an `export *` that has no place for one, it goes beside the declaration.
 */
export function keepExportedName(context: DraftContext, references: References, newName: string): Occurrence[] {
  const occurrences = occurrencesOf(references);
  const exported = occurrences.flatMap(({ node }) => exportingStatementOf(node) ?? []);
  const last = exported.at(-1);
  const path = last && viewOf(context).spanOf(last)?.path;
  const hasBarrel = occurrences.some(({ shorthand }) => shorthand === "export");
  if (!last || path === undefined || (hasBarrel && !isStarExported(context, path))) return occurrences;

  const { changes } = context.draft;
  const { text } = last.getSourceFile();
  for (const statement of exported) {
    const keyword = statement.getModifiers()?.find(({ kind }) => kind === ExportKeyword) as ts.Node;
    changes.remove({ path, start: keyword.getStart(), end: ts.skipTrivia(text, keyword.end, false, true) });
  }
  const isType = exported.every(
    (statement) => ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement),
  );
  const semicolon = /;\s*$/m.test(text) ? ";" : "";
  const offset = ts.getTrailingCommentRanges(text, last.end)?.at(-1)?.end ?? last.end;
  changes.insert({ path, offset }, `\nexport ${isType ? "type " : ""}{ ${newName} as ${references.name} }${semicolon}`);
  return occurrences.filter((occurrence) => occurrence.path === path);
}

/** The `export …` statement at the top of a module that declares this name. */
function exportingStatementOf(name: ts.Node): ts.Node | undefined {
  const declaration = name.parent;
  if (nameChildOf(declaration) !== name) return undefined;
  const isVariable = ts.isVariableDeclaration(declaration) || ts.isBindingElement(declaration);
  const statement = isVariable
    ? ts.findAncestor(declaration, (node) => ts.isStatement(node) || ts.isFunctionLike(node))
    : declaration;
  if (
    !statement ||
    !ts.isSourceFile(statement.parent) ||
    !hasModifier(statement, ExportKeyword) ||
    hasModifier(statement, DefaultKeyword)
  )
    return undefined;
  if (
    ts.isVariableStatement(statement) &&
    (statement.declarationList.declarations.length > 1 || ts.isBindingElement(declaration))
  ) {
    throw new MortiseError(
      "E_RENAME_REJECTED",
      `${name.getText()} shares its export statement with other names, so it cannot get an alias. Give it a statement of its own first.`,
    );
  }
  return statement;
}

function isStarExported(context: DraftContext, path: string): boolean {
  const { graph } = viewOf(context);
  const importers = graph.importersOf(path).filter((file) => context.snapshot.text(file).includes("*"));
  const requests = parseFiles(context, importers).flatMap(({ statements }, index) =>
    statements.flatMap((statement) => {
      const isStar =
        ts.isExportDeclaration(statement) && !(statement.exportClause && ts.isNamedExports(statement.exportClause));
      const specifier = isStar ? statement.moduleSpecifier : undefined;
      return specifier && ts.isStringLiteral(specifier)
        ? [{ file: importers[index] as string, specifier: specifier.text }]
        : [];
    }),
  );
  return graph.resolveAll(requests).some((targets) => targets.includes(path));
}
