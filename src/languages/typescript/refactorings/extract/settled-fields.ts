import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import type { OpenFile } from "../../compiler/view.js";
import { guardMentions } from "../../projects/guards.js";
import { accessOf } from "../../scopes/access.js";
import { functionOf } from "../../scopes/nesting.js";
import { findOccurrences } from "../../semantics/bindings/occurrences.js";

/** Whether `this.name` is a field that only constructors assign, and so is `readonly` in all but name. */
export function isSettledField(context: DraftContext, file: OpenFile, access: ts.PropertyAccessExpression): boolean {
  const owner = ts.findAncestor(access, ts.isClassLikeDeclaration);
  // `Object.assign(this, …)` and `this[key] = …` assign without naming.
  if (!owner || !ts.isThisExpression(access.expression) || /\bthis\s*(?:[[,)]|as\b)/.test(owner.getText()))
    return false;
  const declaration = file.project.checker.getSymbolAtLocation(access.name)?.valueDeclaration?.resolve();
  if (
    !declaration ||
    ts.isAccessorDeclaration(declaration) ||
    ts.findAncestor(declaration, ts.isClassLikeDeclaration) !== owner
  )
    return false;
  const view = viewOf(context);
  guardMentions(context, [access.name.text]);
  return !findOccurrences(view, access.name.text, view.layout.sources).some(({ node: { parent } }) => {
    if (!ts.isAccessExpression(parent) || !accessOf(parent).writes) return false;
    return !ts.isThisExpression(parent.expression) || !ts.isConstructorDeclaration(functionOf(parent));
  });
}
