import * as ts from "typescript/ast";
import { type Checker, SignatureKind, SymbolFlags, type Symbol as TsSymbol } from "typescript/sync";
import { nounFor } from "../../../model/declaration.js";
import { traitsOf } from "../outline/outline.js";
import { nameChildOf } from "../syntax/nodes.js";
import type { Subject } from "./subject.js";

const MOST_OVERLOADS = 10;
const LONGEST_DECLARATION = 2000;

/** The declaration in a code block, then its doc comment and tags. */
export function hoverText(subject: Subject): string {
  const { checker } = subject.project;
  const tags = checker.getJsDocTagsOfSymbol(subject.symbol).map(({ name, text = "" }) => `*@${name}* ${text}`.trim());
  const code = `\`\`\`typescript\n${declarationText(subject)}\n\`\`\``;
  return [code, documentationOf(checker, subject.symbol), ...tags].filter(Boolean).join("\n\n");
}

export function documentationOf(checker: Checker, symbol: TsSymbol | undefined): string | undefined {
  return (symbol && checker.getDocumentationCommentOfSymbol(symbol)) || undefined;
}

function declarationText({ symbol, node, declarations, project: { checker } }: Subject): string {
  const isAsType = ts.isTypeReferenceNode(node.parent) || !(symbol.flags & SymbolFlags.Value);
  const isType = (each: ts.Node): boolean => ts.isInterfaceDeclaration(each) || ts.isTypeAliasDeclaration(each);
  const declaration =
    declarations.find((each) => each === node.parent) ??
    declarations.find((each) => isType(each) === isAsType) ??
    declarations[0];
  if (!declaration) return `${symbol.name}: ${checker.typeToString(checker.getTypeAtLocation(node))}`;
  if (ts.isSourceFile(declaration)) return `module ${JSON.stringify(declaration.fileName.replace(/.*\//, ""))}`;
  if (ts.isConstructorDeclaration(declaration)) {
    return `constructor${checker.signatureToString(checker.getSignatureFromDeclaration(declaration))}`;
  }
  const header = headerOf(declaration);
  if (header) return header;

  const holder =
    symbol.flags & (SymbolFlags.ClassMember | SymbolFlags.EnumMember) ? nameChildOf(declaration.parent) : undefined;
  const name = holder ? `${holder.getText()}.${symbol.name}` : (nameChildOf(declaration)?.getText() ?? symbol.name);
  const type = checker.getTypeOfSymbolAtLocation(symbol, node);
  const signatures =
    symbol.flags & (SymbolFlags.Function | SymbolFlags.Method)
      ? checker.getSignaturesOfType(checker.getNonNullableType(type), SignatureKind.Call)
      : [];
  const label = `${keywordOf(declaration)} ${name}`;
  if (signatures.length === 0) return `${label}: ${checker.typeToString(type, node)}`;
  const lines = signatures
    .slice(0, MOST_OVERLOADS)
    .map((signature) => label + checker.signatureToString(signature, node));
  if (signatures.length > MOST_OVERLOADS) lines.push(`// and ${signatures.length - MOST_OVERLOADS} more overloads`);
  return lines.join("\n");
}

/** A type as it is written, without its members and modifiers. */
function headerOf(declaration: ts.Node): string | undefined {
  const { text } = declaration.getSourceFile();
  const { members, body } = declaration as { members?: ts.NodeArray<ts.Node>; body?: ts.Node };
  let end: number | undefined;
  if (ts.isModuleDeclaration(declaration)) end = body?.pos ?? declaration.end;
  else if (members) end = members.pos - 1;
  else if (ts.isTypeAliasDeclaration(declaration) || ts.isTypeParameterDeclaration(declaration)) end = declaration.end;
  if (end === undefined) return undefined;
  const start = declaration.getModifiers()?.at(-1)?.end ?? declaration.getStart();
  const written = text.slice(start, end).trim().replace(/;$/, "").replaceAll("\r\n", "\n");
  return written.length > LONGEST_DECLARATION ? `${written.slice(0, LONGEST_DECLARATION)}…` : written;
}

function keywordOf(declaration: ts.Node): string {
  if (ts.isFunctionDeclaration(declaration) || ts.isFunctionExpression(declaration)) return "function";
  if (ts.isVariableDeclaration(declaration) || ts.isBindingElement(declaration)) {
    const flags = ts.getCombinedNodeFlags(declaration);
    return flags & ts.NodeFlags.Const ? "const" : flags & ts.NodeFlags.Let ? "let" : "var";
  }
  return `(${nounFor(traitsOf(declaration) ?? { kind: "Property" })})`;
}
