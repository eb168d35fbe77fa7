import * as ts from "typescript/ast";
import type { Place } from "../../../../plan/change-set.js";
import type { DraftContext } from "../../../language.js";
import { searchableFiles, warnOfLeftovers } from "../../../leftovers.js";
import type { References } from "../../bindings/references.js";
import { isUntyped, reportUntyped } from "../../bindings/untyped.js";
import { viewOf } from "../../compiler/compiler.js";
import { isInDocComment, isQuoted, nodeAt } from "../../syntax/nodes.js";
import { parseFile } from "../../syntax/parse.js";
import { isRespelled } from "./respell.js";

/** Warns of the mentions that stay and may mean the symbol. One that is known to mean another is no leftover. */
export function warnOfOldName(context: DraftContext, references: References, isMember: boolean): void {
  const { name, origin, candidates, isFileLocal } = references;
  const { snapshot, draft } = context;
  const view = viewOf(context);
  const byPlace = new Map(candidates.map((occurrence) => [`${occurrence.path}@${occurrence.start}`, occurrence]));
  const searched = new Set(candidates.map(({ path }) => path));
  const untyped = new Set(
    isFileLocal ? [] : candidates.filter((each) => isUntyped(each, references) && !isRespelled(draft.changes, each)),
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
    if (!occurrence) return mayBeText(path, snapshot.text(path), offset) && kindOfText(treeOf(path), offset);
    if (untyped.has(occurrence)) return "untyped code";
    if (occurrence.local.length > 0) return false;
    return isQuoted(occurrence.node) ? "a string" : isInDocComment(occurrence.node) && "a comment";
  };
  const files = isFileLocal ? [origin.path] : searchableFiles(snapshot, view.layout.outputDirectories);
  warnOfLeftovers(context, { word: name, files, classify });

  if (isMember) reportUntyped(context, name, [...untyped]);
}

/** Whether a comment, a string or markup may be open at an offset. It spares parsing every stranger with the name. */
function mayBeText(path: string, text: string, offset: number): boolean {
  const head = text.slice(0, offset);
  const line = head.slice(head.lastIndexOf("\n") + 1);
  return (
    (/\.(jsx?|tsx)$/.test(path) && /<\/|\/>/.test(text)) ||
    /["']|\/\//.test(line) ||
    head.includes("`") ||
    head.lastIndexOf("/*") > head.lastIndexOf("*/")
  );
}

/** For a mention that is not among the candidates. */
function kindOfText(sourceFile: ts.SourceFile, offset: number): string | false {
  const node = nodeAt(sourceFile, offset);
  if (isInDocComment(node) || offset < node.getStart()) return "a comment";
  // A file of the same name is something else, and so is a name in code that cannot see the symbol.
  if (ts.isMemberName(node) || sourceFile.imports.includes(node)) return false;
  return ts.isStringTextContainingNode(node) || ts.isJsxText(node) ? "a string" : "a comment or string";
}
