import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import type { DraftContext } from "../../../language.js";
import { type Effects, effectsOf, joinEffects } from "../../behaviour/effects.js";
import { type Code, nodesOf } from "../../behaviour/scopes.js";
import { viewOf } from "../../compiler/compiler.js";

export function checkerAt(context: DraftContext, node: ts.Node): Checker {
  const view = viewOf(context);
  return view.projectOf(view.sourcePathOf(node.getSourceFile().fileName) ?? "").checker;
}

/** The effects of code, asked of the project that holds it. */
export function effectsIn(context: DraftContext, code: Code): Effects {
  const [first] = nodesOf(code);
  return first ? effectsOf(code, checkerAt(context, first)) : joinEffects();
}

export function isInJavaScript(node: ts.Node): boolean {
  return (node.getSourceFile().flags & ts.NodeFlags.JavaScriptFile) !== 0;
}
