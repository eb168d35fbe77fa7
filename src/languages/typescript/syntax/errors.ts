import * as ts from "typescript/ast";
import { walk } from "./nodes.js";

/** Then its tree is the parser's guess. */
export function hasSyntaxError(sourceFile: ts.SourceFile): boolean {
  let found = false;
  walk(sourceFile, ({ flags }) => {
    found ||= (flags & ts.NodeFlags.ThisNodeHasError) !== 0;
  });
  return found;
}
