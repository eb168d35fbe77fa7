import * as ts from "typescript/ast";
import type { Citation } from "../../../../plan/draft.js";
import type { DraftContext } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import { isCalledByLanguage } from "../../dead-code/intent.js";
import { holdsTypedMembers } from "../../frameworks/typed-libraries.js";
import { withWrappers } from "../../scopes/access.js";
import { evaluatedPartOf, isDecorated, mattersWhenRun } from "../../semantics/effects/declaration-effects.js";
import { wholeUsesOf } from "../../semantics/uses/whole-modules.js";
import { assignmentIn, isExportsObject, nameChildOf, nodeAt } from "../../syntax/nodes.js";
import type { RemovedCode } from "./removed-code.js";

/** Objects where a declaration matters though nothing names it. */
export function objectToHiddenChanges(context: DraftContext, removed: RemovedCode): void {
  const { symbol, nodes, declarations } = removed;
  const { path, name } = symbol;
  const object = (problem: string, places: Citation[]): void => {
    const remedy = "Remove it with text_edit_plan if that is what you want.";
    context.draft.object({ name: "E_UNSAFE_REFACTORING", problem, remedy, places });
  };
  const declared = [{ path, offset: symbol.nameSpan.start, reason: "it is declared here" }];
  const [node] = declarations as [ts.Node];

  const runs = (each: ts.Node): boolean => {
    const code = assignmentIn(each)?.right ?? evaluatedPartOf(each);
    return !ts.isExportSpecifier(each) && mattersWhenRun(context, path, code);
  };
  if (nodes.some(isDecorated))
    object(`${name} is decorated, and a decorator may register it for others to find.`, declared);
  else if (nodes.some(runs)) object(`Evaluating ${name} may have side effects, which would go with it.`, declared);
  if (
    ts.isObjectBindingPattern(node.parent) &&
    node.parent.elements.some((each) => each !== node && each.dotDotDotToken)
  )
    object(`${name} keeps its key out of a rest element, which would gain it.`, declared);
  if ((ts.isClassElement(node) || ts.isObjectLiteralElement(node)) && isCalledByLanguage(node))
    object(`JavaScript calls a member named ${name} by itself.`, declared);
  else if (name.startsWith("[")) object(`${name} is a computed name, so its uses cannot be found.`, declared);

  if (ts.isPropertyDeclaration(node) && node.initializer && !ts.isPrivateIdentifier(node.name)) {
    const message = `Code that serializes, spreads or enumerates these objects will no longer see ${name}.`;
    context.draft.warn("shape_changed", message, declared[0]);
  }

  const places = wholeUsesOfOwner(context, path, node);
  if (places.length > 0) {
    context.draft.object({
      name: "E_STILL_REFERENCED",
      problem: `What holds ${name} is enumerated, indexed or passed on as a whole, so ${name} may be in use.`,
      remedy: "Remove it with text_edit_plan if you know that it is not.",
      places,
    });
  }
}

/** Writes out the value of the member after a deleted one, which would otherwise count one lower. */
export function keepEnumValues(context: DraftContext, { symbol: { path }, declarations: [node] }: RemovedCode): void {
  if (!node || !ts.isEnumMember(node) || !ts.isEnumDeclaration(node.parent)) return;
  const { members } = node.parent;
  const next = members[members.indexOf(node) + 1];
  if (!next || next.initializer) return;
  const { sourceFile, project } = viewOf(context).open(path);
  const value = project.checker.getConstantValue(nodeAt(sourceFile, next.getStart()).parent as ts.EnumMember);
  if (value !== undefined) context.draft.changes.insert({ path, offset: next.end }, ` = ${value}`);
}

/** A method, getter or field in the options of a Vue component or a Pinia store, whose uses the checker sees. */
function isOptionMember({ parent: literal }: ts.Node): boolean {
  if (!ts.isObjectLiteralExpression(literal)) return false;
  const { parent } = withWrappers(literal);
  const maker = ts.isReturnStatement(parent) ? parent.parent.parent : parent;
  const option = ts.isArrowFunction(maker) || ts.isFunctionExpression(maker) ? maker.parent : maker;
  const call = option.parent?.parent;
  if (!call || !ts.isCallExpression(call) || !ts.isObjectLiteralExpression(option.parent)) return false;
  return holdsTypedMembers(call.expression.getText(), nameChildOf(option)?.getText() ?? "");
}

/** For a member of an enum or of a named object, the places that use all of that. */
function wholeUsesOfOwner(context: DraftContext, path: string, member: ts.Node): Citation[] {
  if (isOptionMember(member)) return [];
  const keys: string[] = [];
  let owner = member.parent;
  while (ts.isObjectLiteralExpression(owner)) {
    owner = withWrappers(owner).parent;
    if (!ts.isPropertyAssignment(owner)) break;
    keys.unshift(owner.name.getText());
    owner = owner.parent;
  }
  if (owner === member.parent && !ts.isEnumDeclaration(owner)) return [];
  const name = ts.isVariableDeclaration(owner) || ts.isEnumDeclaration(owner) ? nameChildOf(owner) : undefined;
  if (name) {
    const view = viewOf(context);
    const spans = wholeUsesOf(view, nodeAt(view.open(path).sourceFile, name.getStart()), keys).flatMap(
      (use) => view.spanOf(use) ?? [],
    );
    return spans.map((span) => ({ path: span.path, offset: span.start, reason: `uses all of ${name.getText()}` }));
  }
  // Who takes a module as a whole is known from its importers.
  const isExported = ts.isBinaryExpression(owner) && isExportsObject(owner.left);
  return isExported ? [] : [{ path, offset: owner.getStart(), reason: "hands the object on" }];
}
