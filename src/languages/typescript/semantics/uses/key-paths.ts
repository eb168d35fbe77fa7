// A string may lead to a nested member, one key after another:
//
//   config.get("auth.secret")        register(`items.${index}.name`)

import * as ts from "typescript/ast";
import type { FileSpan } from "../../../../workspace/text-file.js";
import type { CompilerView } from "../../compiler/view.js";
import { isQuoted, nodeAt } from "../../syntax/nodes.js";
import { mentionsOf } from "../bindings/occurrences.js";

const KEY_PATH = /^[\w$]+(?:\.[\w$]+|\[\w*\])+$/;

/** The place of one key in a path. `node` is the whole string. */
export interface KeyInPath extends FileSpan {
  node: ts.Node;
}

/** The paths in these files that have the name as exactly one of their keys. */
export function keysInPaths(view: CompilerView, name: string, files: Iterable<string>): KeyInPath[] {
  return [...mentionsOf(view, name, files)].flatMap(([path, offsets]) =>
    offsets.flatMap((start) => {
      const piece = nodeAt(view.open(path).sourceFile, start);
      if (!ts.isStringTextContainingNode(piece) || start < piece.getStart()) return [];
      const node = isQuoted(piece) ? piece : (ts.findAncestor(piece, ts.isTemplateExpression) ?? piece);
      const text = node
        .getText()
        .slice(1, -1)
        .replace(/\$\{[^}]*\}/g, "0");
      const isKey = KEY_PATH.test(text) && text.split(/[.[\]]/).filter((key) => key === name).length === 1;
      return isKey && !node.getSourceFile().imports.includes(node)
        ? { path, start, end: start + name.length, node }
        : [];
    }),
  );
}
