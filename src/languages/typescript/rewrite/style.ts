import * as ts from "typescript/ast";
import { indentUnitOf } from "../../shared/text/indentation.js";
import { GENERATED } from "../components/virtual-code.js";
import { verbatimSpans } from "../rewrite/indentation.js";
import { walk } from "../syntax/nodes.js";

export interface Style {
  indentUnit: string;
  quote: '"' | "'";
  /** What ends a statement. */
  semicolon: ";" | "";
}

const ENDS_IN_SEMICOLON = new Set([
  ts.SyntaxKind.ImportDeclaration,
  ts.SyntaxKind.ExportDeclaration,
  ts.SyntaxKind.VariableStatement,
  ts.SyntaxKind.ExpressionStatement,
  ts.SyntaxKind.ReturnStatement,
  ts.SyntaxKind.ThrowStatement,
  ts.SyntaxKind.TypeAliasDeclaration,
]);

const habits = new WeakMap<ts.SourceFile, Partial<Style>>();

/** How a file is mostly written. What it does not show is taken from the next file given. */
export function styleOf(...sourceFiles: readonly ts.SourceFile[]): Style {
  const defaults: Style = { indentUnit: "  ", quote: '"', semicolon: ";" };
  return Object.assign(defaults, ...sourceFiles.map(habitsOf).reverse());
}

function habitsOf(sourceFile: ts.SourceFile): Partial<Style> {
  const known = habits.get(sourceFile);
  if (known) return known;
  const { text } = sourceFile;
  const votes = { single: 0, double: 0, ended: 0, open: 0 };
  const generated = text.lastIndexOf(`\n${GENERATED}`);
  walk(sourceFile, (node) => {
    if (generated >= 0 && node.pos >= generated) return;
    if (ts.isStringLiteral(node) && !ts.isJsxAttribute(node.parent))
      votes[text[node.end - 1] === "'" ? "single" : "double"]++;
    else if (ENDS_IN_SEMICOLON.has(node.kind)) votes[text[node.end - 1] === ";" ? "ended" : "open"]++;
  });
  const indentUnit = indentUnitOf(text, verbatimSpans(sourceFile));
  const found: Partial<Style> = {
    ...(indentUnit !== undefined && { indentUnit }),
    ...(votes.single + votes.double > 0 && { quote: votes.single > votes.double ? "'" : '"' }),
    ...(votes.ended + votes.open > 0 && { semicolon: votes.open > votes.ended ? "" : ";" }),
  };
  habits.set(sourceFile, found);
  return found;
}
