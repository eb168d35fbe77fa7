import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import type { Place } from "../../../../plan/change-set.js";
import { listSome } from "../../../../workspace/wording.js";
import type { DraftContext } from "../../../language.js";
import { searchableFiles, warnOfLeftovers } from "../../../leftovers.js";
import type { Occurrence } from "../../bindings/occurrences.js";
import type { References } from "../../bindings/references.js";
import { viewOf } from "../../compiler/compiler.js";
import type { LoadedProject } from "../../compiler/loaded-project.js";
import { isQuoted, nameChildOf, nodeAt } from "../../syntax/nodes.js";
import { parseFile } from "../../syntax/parse.js";

/** Warns of the mentions that stay and may mean the symbol. One that is known to mean another is no leftover. */
export function warnOfOldName(context: DraftContext, references: References, isMember: boolean): void {
  const { name, origin, candidates, isFileLocal } = references;
  const { snapshot, draft } = context;
  const view = viewOf(context);
  const byPlace = new Map(candidates.map((occurrence) => [`${occurrence.path}@${occurrence.start}`, occurrence]));
  const searched = new Set(candidates.map(({ path }) => path));
  const isEdited = ({ path, start }: Occurrence): boolean =>
    draft.changes.editedSpans(path).some((span) => span.start === start);
  const untyped = new Set(
    isFileLocal ? [] : candidates.filter((occurrence) => !isEdited(occurrence) && isUntyped(occurrence, references)),
  );
  let parsed: { path: string; tree: ts.SourceFile } | undefined;
  const treeOf = (path: string): ts.SourceFile => {
    if (searched.has(path)) return view.open(path).sourceFile;
    if (parsed?.path !== path) parsed = { path, tree: parseFile(context, path) };
    return parsed.tree;
  };

  const classify = ({ path, offset }: Place): string | false | undefined => {
    if (!view.layout.ownerOf(path)) return undefined;
    const occurrence = byPlace.get(`${path}@${offset}`);
    if (!occurrence) return kindOfText(treeOf(path), offset);
    if (untyped.has(occurrence)) return "untyped code";
    if (occurrence.local.length > 0) return false;
    return isQuoted(occurrence.node) ? "a string" : isInDocComment(occurrence.node) && "a comment";
  };
  const files = isFileLocal ? [origin.path] : searchableFiles(snapshot, view.layout.outputDirectories);
  warnOfLeftovers(context, { word: name, files, classify });

  // Any object may reach untyped code, so whether those places mean this member is beyond the checker.
  if (isMember && untyped.size > 0) {
    const places = [...untyped].map(({ path, start }) => `${path}:${snapshot.document(path).lineAt(start)}`);
    draft.unchecked.push(`Untyped code may use ${name}, and was left as it is: ${listSome([...new Set(places)])}.`);
  }
}

function isUntyped({ node, meanings, local, outer, project }: Occurrence, { family, origin }: References): boolean {
  if (isInDocComment(node) || family.includes(outer) || family.includes(local)) return false;
  const { parent } = node;
  if (isQuoted(node) && !ts.isElementAccessExpression(parent) && nameChildOf(parent) !== node) return false;
  if (origin.isMember && isAssertedOfUnknown(project, parent)) return true;
  const asKey = meanings.at(-1) ?? [];
  if (asKey.length === 0) return !origin.isMember || isKeyPosition(node);
  // As in `expect(order).toEqual({ total: 3 })`: a key that fills no declared member, handed to a call.
  return origin.isMember && asKey.length === 1 && nameChildOf(parent) === node && isInArgument(parent.parent);
}

/** As in `(value as { total?: number }).total`, where the value could be anything. */
function isAssertedOfUnknown({ checker }: LoadedProject, member: ts.Node): boolean {
  const assertion =
    ts.isTypeLiteralNode(member.parent) && ts.findAncestor(member.parent, (node) => !ts.isTypeNode(node));
  if (!assertion || !ts.isAssertionExpression(assertion)) return false;
  return (
    (checker.getTypeAtLocation(assertion.expression).flags &
      (TypeFlags.Any | TypeFlags.Unknown | TypeFlags.NonPrimitive)) !==
    0
  );
}

function isKeyPosition(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isElementAccessExpression(parent)) return isQuoted(node);
  return ts.isBindingElement(parent) || (nameChildOf(parent) === node && !ts.isImportOrExportSpecifier(parent));
}

function isInArgument(literal: ts.Node): boolean {
  if (!ts.isObjectLiteralExpression(literal) && !ts.isArrayLiteralExpression(literal)) return false;
  const { parent } = literal;
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) return true;
  return isInArgument(ts.isPropertyAssignment(parent) ? parent.parent : parent);
}

function isInDocComment(node: ts.Node): boolean {
  return (node.flags & ts.NodeFlags.JSDoc) !== 0 || ts.isJSDoc(node);
}

/** For a mention that is not among the candidates. */
function kindOfText(sourceFile: ts.SourceFile, offset: number): string | false {
  const node = nodeAt(sourceFile, offset);
  if (isInDocComment(node) || offset < node.getStart()) return "a comment";
  // A file of the same name is something else, and so is a name in code that cannot see the symbol.
  if (ts.isMemberName(node) || sourceFile.imports.includes(node)) return false;
  return ts.isStringTextContainingNode(node) || ts.isJsxText(node) ? "a string" : "a comment or string";
}
