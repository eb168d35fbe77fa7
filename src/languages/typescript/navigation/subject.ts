import * as ts from "typescript/ast";
import type { Symbol as TsSymbol } from "typescript/sync";
import type { Place } from "../../../plan/change-set.js";
import { PLAIN_UTF8 } from "../../../workspace/codec.js";
import { type Span, TextFile } from "../../../workspace/text-file.js";
import type { Location } from "../../api/navigation.js";
import type { LoadedProject } from "../compiler/loaded-project.js";
import type { CompilerView } from "../compiler/view.js";
import { declaredNameSpan } from "../outline/declared-name.js";
import { type DeclarationRef, isAlias, refsOf } from "../semantics/bindings/declaration-refs.js";
import type { Occurrence } from "../semantics/bindings/occurrences.js";
import { occurrenceAt } from "../semantics/bindings/references.js";
import { nodeAt } from "../syntax/nodes.js";

/** What a question is about. */
export interface Subject {
  project: LoadedProject;
  /** The name, or the declaration itself for a constructor or a default export that has none. */
  node: ts.Node;
  occurrence: Occurrence | undefined;
  /** Past every import that resolves. */
  symbol: TsSymbol;
  refs: DeclarationRef[];
  declarations: ts.Node[];
}

export function subjectAt(view: CompilerView, place: Place): Subject | undefined {
  const { sourceFile, project } = view.open(place.path);
  const { checker } = project;
  const occurrence = occurrenceAt(view, place);
  const node = occurrence?.node ?? ts.findAncestor(nodeAt(sourceFile, place.offset), isNamelessDeclaration);
  if (!node) return undefined;
  let named: TsSymbol | undefined;
  if (!occurrence) named = checker.getSymbolOfNode(node);
  else if (ts.isShorthandPropertyAssignment(node.parent))
    named = checker.getShorthandAssignmentValueSymbol(node.parent);
  else named = checker.getSymbolAtLocation(node);

  const resolved = isAlias(named) ? checker.getAliasedSymbol(named) : named;
  const symbol = resolved?.declarations.length ? resolved : named;
  if (!symbol) return undefined;
  return { project, node, occurrence, symbol, refs: refsOf(view, [symbol]), declarations: declarationsOf(symbol) };
}

export function declarationsOf(symbol: TsSymbol | undefined): ts.Node[] {
  return (symbol?.declarations ?? []).flatMap((handle) => (handle.resolve() as ts.Node | undefined) ?? []);
}

/** Overloads go by their implementation, as in the outline. */
export function withoutOverloads(declarations: readonly ts.Node[]): ts.Node[] {
  const isSignature = (node: ts.Node): boolean => ts.isFunctionLike(node) && !(node as { body?: ts.Node }).body;
  const isImplemented = declarations.some((node) => ts.isFunctionLike(node) && !isSignature(node));
  return declarations.filter((node) => !(isImplemented && isSignature(node)));
}

/** Where a declaration is named. A module is at the start of its file. */
export function locateDeclaration(view: CompilerView, declaration: ts.Node): Location {
  const span = ts.isSourceFile(declaration) ? { start: 0, end: 0 } : declaredNameSpan(declaration);
  return locate(view, declaration.getSourceFile(), span);
}

const libraryTexts = new WeakMap<ts.SourceFile, TextFile>();

export function locate(view: CompilerView, sourceFile: ts.SourceFile, { start, end }: Span): Location {
  const path = view.pathOf(sourceFile.fileName);
  const own = path === undefined ? undefined : view.snapshot.tryDocument(path);
  if (path !== undefined && own) return { path, document: own, start, end };
  const document = libraryTexts.get(sourceFile) ?? new TextFile({ text: sourceFile.text, encoding: PLAIN_UTF8 });
  libraryTexts.set(sourceFile, document);
  return { path: path ?? sourceFile.fileName, document, start, end, isExternal: true };
}

export function locateOccurrence(view: CompilerView, { path, start, end }: Occurrence): Location {
  return { path, start, end, document: view.snapshot.document(path) };
}

/** The whole of `a.b` or `A.B` for its last name. */
export function qualifiedBy(name: ts.Node): ts.Node {
  const { parent } = name;
  const isLast =
    (ts.isPropertyAccessExpression(parent) && parent.name === name) ||
    (ts.isElementAccessExpression(parent) && parent.argumentExpression === name && ts.isStringLiteralLikeNode(name)) ||
    (ts.isQualifiedName(parent) && parent.right === name);
  return isLast ? parent : name;
}

function isNamelessDeclaration(node: ts.Node): boolean {
  if (ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) return node.name === undefined;
  return ts.isConstructorDeclaration(node) || ts.isExportAssignment(node);
}
