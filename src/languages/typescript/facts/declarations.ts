import * as ts from "typescript/ast";
import { type DeclarationFacts, holds } from "../../../model/code-facts.js";
import type { FileSymbol, FileSymbols } from "../../../model/file-symbols.js";
import type { Span } from "../../../workspace/text-file.js";
import { isExported, usesIn, variableOf } from "../scopes/variables.js";
import { commentsBetween, isDocComment } from "../syntax/comments.js";
import { childrenOf, hasModifier, isExportsObject, nameChildOf, nodeAt } from "../syntax/nodes.js";

const { SyntaxKind } = ts;

export function declarationFactsOf(sourceFile: ts.SourceFile, symbols: FileSymbols): DeclarationFacts[] {
  const facts = new Map<FileSymbol, DeclarationFacts>();
  for (const symbol of symbols.all.filter(({ isLocal, isImport }) => !isLocal && !isImport)) {
    const name = nodeAt(sourceFile, symbol.nameSpan.start);
    const node = nameChildOf(name.parent ?? name) === name ? name.parent : name;
    const isInPublic = !symbol.parent || facts.get(symbol.parent)?.isPublic === true;
    facts.set(symbol, {
      symbol,
      isPublic: isInPublic && isPublic(symbol, node, name),
      inheritsDoc: hasModifier(node, SyntaxKind.OverrideKeyword),
      isOverloaded:
        (ts.isFunctionLike(node) && symbol.span.start < node.getStart()) || readsArguments(sourceFile, symbol),
      doc: docOf(node, symbol.span),
    });
  }
  return [...facts.values()];
}

/** Such a function takes more than it declares. */
function readsArguments(sourceFile: ts.SourceFile, { kind, span }: FileSymbol): boolean {
  if (!["Function", "Method"].includes(kind) || !sourceFile.text.slice(span.start, span.end).includes("arguments"))
    return false;
  return usesIn(sourceFile).some(({ node }) => node.text === "arguments" && holds(span, node.end));
}

function isPublic({ parent, name: spelling }: FileSymbol, node: ts.Node, name: ts.Node): boolean {
  if (parent && parent.kind !== "Namespace") {
    const isHidden = hasModifier(node, SyntaxKind.PrivateKeyword) || hasModifier(node, SyntaxKind.ProtectedKeyword);
    return !isHidden && !spelling.startsWith("#");
  }
  if (ts.isExportAssignment(node) || hasModifier(node, SyntaxKind.ExportKeyword)) return true;
  if (ts.isPropertyAccessExpression(node)) return true;
  const variable = variableOf(name);
  if (!variable) return false;
  // A script has no exports, and all that it declares is global.
  const isScript = !ts.isExternalModule(node.getSourceFile()) && !node.getSourceFile().text.includes("exports");
  return isScript || isExported(variable) || variable.uses.some((use) => isCommonJsExport(use.node));
}

function isCommonJsExport(use: ts.Node): boolean {
  const isPart = ts.isObjectLiteralExpression(use.parent.parent ?? use);
  const holder = isPart ? use.parent.parent.parent : use.parent;
  if (!ts.isBinaryExpression(holder)) return false;
  const { left } = holder;
  return isExportsObject(left) || (ts.isPropertyAccessExpression(left) && isExportsObject(left.expression));
}

/** The longest doc comment on any overload. */
function docOf(node: ts.Node, span: Span): Span | undefined {
  const statement = ts.findAncestor(
    node,
    (each) =>
      ts.isStatement(each) ||
      ts.isClassElement(each) ||
      ts.isTypeElement(each) ||
      ts.isObjectLiteralExpression(each.parent ?? each) ||
      ts.isEnumMember(each),
  );
  if (!statement) return undefined;
  const { text } = node.getSourceFile();
  const overloads =
    span.start < statement.getStart()
      ? childrenOf(statement.parent).filter((each) => each.end > span.start && each.end <= span.end)
      : [statement];
  return overloads
    .flatMap(
      (each) =>
        commentsBetween(text, each.pos, each.getStart()).findLast((comment) => isDocComment(text, comment)) ?? [],
    )
    .sort((a, b) => b.end - b.start - (a.end - a.start))[0];
}
