import * as ts from "typescript/ast";
import type { Place } from "../../../../plan/change-set.js";
import type { DraftContext } from "../../../language.js";
import { searchableFiles, warnOfLeftovers } from "../../../leftovers.js";
import type { References } from "../../bindings/references.js";
import { viewOf } from "../../compiler/compiler.js";
import { isQuoted, nodeAt } from "../../syntax/nodes.js";

/** Warns of the mentions that stay and may mean the symbol. One that is known to mean another is no leftover. */
export function warnOfOldName(context: DraftContext, { name, origin, candidates, isFileLocal }: References): void {
  const view = viewOf(context);
  const byPlace = new Map(candidates.map((occurrence) => [`${occurrence.path}@${occurrence.start}`, occurrence]));
  const searched = new Set(candidates.map(({ path }) => path));

  const classify = ({ path, offset }: Place): string | false | undefined => {
    if (!view.layout.ownerOf(path)) return undefined;
    const occurrence = byPlace.get(`${path}@${offset}`);
    if (occurrence && !isQuoted(occurrence.node)) {
      if (occurrence.node.flags & ts.NodeFlags.JSDoc) return occurrence.local.length === 0 && "a comment";
      return !isFileLocal && occurrence.meanings.some((meaning) => meaning.length === 0) && "untyped code";
    }
    if (occurrence) return occurrence.local.length === 0 && "a string";
    if (!searched.has(path)) return "a file that does not use it";
    const node = nodeAt(view.open(path).sourceFile, offset);
    if (
      node.flags & ts.NodeFlags.JSDoc ||
      ts.isJSDoc(node) ||
      offset < node.getStart() ||
      !ts.isStringTextContainingNode(node)
    ) {
      return ts.isPrivateIdentifier(node) && offset >= node.getStart()
        ? false
        : ts.isJsxText(node)
          ? "a string"
          : "a comment";
    }
    // A file named after the symbol is not the symbol.
    return !node.getSourceFile().imports.includes(node) && "a string";
  };
  const files = isFileLocal ? [origin.path] : searchableFiles(context.snapshot, view.layout.outputDirectories);
  warnOfLeftovers(context, { word: name, files, classify });
}
