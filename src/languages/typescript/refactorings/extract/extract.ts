// Gives selected code a name.
//
//   const net = prices.reduce(add, 0);             const gross = grossOf(prices, tip);
//   const gross = net + tip;                 →     …
//                                                  function grossOf(prices: number[], tip: number): number {
//                                                    const net = prices.reduce(add, 0);
//                                                    const gross = net + tip;
//                                                    return gross;
//                                                  }
//
// Each kind has an analysis, which says whether behaviour would stay and touches nothing, and a writer.

import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import type { ExtractRequest } from "../../../api/refactorings.js";
import { viewOf } from "../../compiler/compiler.js";
import { guardProjectsOf } from "../../projects/guards.js";
import { checkDirectives } from "../../rewrite/directives.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { assertValidName } from "../../syntax/names.js";
import { isHidden } from "../../verification/reach/hidden-code.js";
import { extractConstant } from "./constant.js";
import { objectToMovedMacros, objectToValueReadFromText } from "./framework-values.js";
import { extractFunction } from "./function/extract-function.js";
import { selectCode, selectExpression } from "./selection.js";
import { extractVariable } from "./variable.js";

export async function extract(
  context: DraftContext,
  { kind, selection, name, allOccurrences = false }: ExtractRequest,
): Promise<void> {
  assertValidName(name, kind === "function" && name.startsWith("#") ? "member" : "variable");
  const file = viewOf(context).open(selection.path);
  const { draft, snapshot } = context;
  const selected = kind === "function" ? selectCode(snapshot, file, selection) : undefined;
  const expression = selected ? undefined : selectExpression(snapshot, file, selection);
  const node = expression ?? selected?.nodes[0];
  if (node && !(allOccurrences && kind !== "variable") && isBehindSignature(node)) draft.affected = new Set();
  guardProjectsOf(context, [file.path]);
  if (node) objectToValueReadFromText(context, file.path, node);
  if (node) objectToMovedMacros(context, selected?.nodes ?? [node], selected !== undefined);

  if (selected) await extractFunction(context, file, selected, name, allOccurrences);
  if (expression)
    await (kind === "variable" ? extractVariable : extractConstant)(context, file, expression, name, allOccurrences);
  draft.bindVariable(name);
  checkDirectives(context);
}

/** In a TypeScript module, other files see nothing of code that a written type stands in front of. */
function isBehindSignature(node: ts.Node): boolean {
  const file = node.getSourceFile();
  return ts.isExternalModule(file) && !isJavaScript(file.fileName) && ts.findAncestor(node, isHidden) !== undefined;
}
