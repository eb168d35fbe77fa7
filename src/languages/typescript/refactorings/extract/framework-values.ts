import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { MACROS } from "../../components/vue/script.js";
import { isListed } from "../../frameworks/framework.js";
import { exportEntriesOf } from "../../modules/export-entries.js";
import { describeLoading, loadedFilesIn } from "../../modules/loaded-files.js";
import { dottedName, moduleReferencesIn } from "../../modules/module-references.js";
import { accessOf, withWrappers } from "../../scopes/access.js";
import { functionOf, isInside, walkCode } from "../../scopes/nesting.js";
import { declaredIn, isSvelteWithoutRunes, variableOf } from "../../scopes/variables.js";
import { objectTo } from "../../semantics/objections.js";
import { isQuoted, unwrap } from "../../syntax/nodes.js";
import { type InitializerCall, initializerCallsIn } from "../../verification/build-rules/angular.js";
import { isHoistedCall } from "../../verification/build-rules/hoisted-mocks.js";
import { fontCallsIn } from "../../verification/build-rules/next.js";

const RUNES = /^\$(state(\.raw)?|derived(\.by)?|props|bindable)$/;
const COMPONENT_MACROS = /^(define[A-Z]\w*|withDefaults)$/;
/** A bundler reads their arguments to learn which files to take in. */
const BUNDLED_CALLS = /^(import|require\.context|import\.meta\.(glob|hot\.accept)|module\.hot\.accept)$/;
/** A bundler replaces `process.env.NAME` where it is written in full, and a browser has no such object. */
const REPLACED_IN_BROWSERS = /^process\.env\.(NEXT_PUBLIC|EXPO_PUBLIC|REACT_APP|VUE_APP|GATSBY)_/;

/** Whether a tool takes the code around a node from its text, or runs it before any declaration. */
export function isReadByTools(node: ts.Node, isComponent: boolean): boolean {
  const fonts = fontCallsIn(node.getSourceFile());
  const isRead = (each: ts.Node): boolean =>
    ts.isCallExpression(each) &&
    (isHoistedCall(each) || fonts.includes(each) || (isComponent && COMPONENT_MACROS.test(calleeOf(each))));
  return ts.findAncestor(node, isRead) !== undefined || isSpecifier(node);
}

function isSpecifier(node: ts.Node): boolean {
  return (
    isQuoted(node) &&
    moduleReferencesIn(node.getSourceFile()).some(({ start }) => node.getStart() <= start && start < node.end)
  );
}

function calleeOf({ expression }: ts.CallExpression | ts.NewExpression): string {
  return expression.kind === ts.SyntaxKind.ImportKeyword ? "import" : (dottedName(expression) ?? "");
}

/** A compiler replaces or moves these calls where they stand, so neither a function nor a variable can stand for one. */
export function objectToMovedMacros(context: DraftContext, nodes: readonly ts.Node[], isFunction: boolean): void {
  const concern = {
    problem: "A macro, a rune or a hoisted mock works only where it is written.",
    remedy: "Select only the code in its arguments.",
  };
  const fileName = nodes[0]?.getSourceFile().fileName ?? "";
  walkCode(nodes, (call) => {
    if (!ts.isCallExpression(call)) return;
    const isAtTop = ts.isSourceFile(functionOf(call));
    const isRune = fileName.includes(".svelte.") && RUNES.test(calleeOf(call));
    const isMacro = fileName.includes(".vue.") && MACROS.test(calleeOf(call));
    // Outside the function, a name would hold the value that the rune had on return.
    const { parent } = withWrappers(call);
    const leaves = (): boolean =>
      !isInside(parent, nodes) ||
      (ts.isVariableDeclaration(parent) &&
        declaredIn(parent.name).some(({ uses }) => uses.some(({ node }) => !isInside(node, nodes))));
    if ((isRune && (isAtTop || leaves())) || (isFunction && (isMacro || (isAtTop && isHoistedCall(call)))))
      objectTo(context, concern, [call, "must stay where it is"]);
  });
}

/**
 * Without runes, Svelte updates a view only for an assignment that starts with a variable of the component, so
 * `user.name = …` cannot go through another name for `user`.
 */
export function isWatchedTarget(expression: ts.Node): boolean {
  if (!isSvelteWithoutRunes(expression.getSourceFile())) return false;
  let [root, target] = [unwrap(expression), withWrappers(expression)];
  while (ts.isAccessExpression(root)) root = unwrap(root.expression);
  while (ts.isAccessExpression(target.parent) && target.parent.expression === target)
    target = withWrappers(target.parent);
  const variable = variableOf(root);
  if (!variable || target === withWrappers(expression) || !accessOf(target).writes) return false;
  return ts.isSourceFile(variable.scope) && /^(let|var|const)$/.test(variable.kind);
}

/** Whether a bundler needs an expression where it stands, to know which file or setting is meant. */
function isReadByBundlers(expression: ts.Node): boolean {
  const node = withWrappers(expression);
  const { parent } = node;
  const isOwnUrl = (each: ts.Node | undefined): boolean =>
    !!each &&
    ts.isNewExpression(each) &&
    calleeOf(each) === "URL" &&
    /^\S*import\.meta\.url$/.test(each.arguments?.[1]?.getText() ?? "");
  const isPattern = (each: ts.Node): boolean => isQuoted(each) || ts.isTemplateExpression(each);
  if (ts.isNewExpression(parent) && isOwnUrl(parent))
    return parent.expression !== node && isPattern(parent.arguments?.[0] ?? parent);
  if (ts.isNewExpression(parent) && /^(Shared)?Worker$/.test(calleeOf(parent))) return isOwnUrl(parent.arguments?.[0]);
  if (ts.isPropertyAccessExpression(parent)) return REPLACED_IN_BROWSERS.test(dottedName(parent) ?? "");
  const call = ts.findAncestor(
    parent,
    (each) =>
      !ts.isArrayLiteralExpression(each) && !ts.isObjectLiteralExpression(each) && !ts.isPropertyAssignment(each),
  );
  if (!call || !ts.isCallExpression(call) || !BUNDLED_CALLS.test(calleeOf(call))) return isSpecifier(unwrap(node));
  return calleeOf(call) === "import" ? isPattern(unwrap(node)) : !ts.isFunctionLike(node);
}

/** A framework that reads `export const revalidate = 60` from the text does not follow a name to its value. */
export function objectToValueReadFromText(context: DraftContext, path: string, node: ts.Node): void {
  const isRead = ({ call, settings }: InitializerCall): boolean =>
    isInside(call, node) ||
    ts.findAncestor(node, (each) => (ts.isFunctionLike(each) ? "quit" : settings.includes(each))) !== undefined;
  const initializer = initializerCallsIn(node.getSourceFile()).find(isRead);
  if (initializer) {
    const problem = `Angular reads the call of ${initializer.call.expression.getText()} from the text of its field.`;
    objectTo(context, { problem, remedy: "Leave it written out." }, [node, "must stay where it is"]);
  }
  if (ts.isExpression(node) && isReadByBundlers(node)) {
    const problem = "A bundler or a test runner reads this from the text, and does not follow a name to its value.";
    objectTo(context, { problem, remedy: "Select the whole expression around it." }, [node, "must stay where it is"]);
  }
  if (isWatchedTarget(node)) {
    const problem = "Svelte would not see an assignment through another name, and would not update the view.";
    objectTo(context, { problem, remedy: "Select the whole assignment." }, [node, "starts an assignment"]);
  }
  for (const loading of loadedFilesIn(context).needed(path)) {
    const entry = exportEntriesOf(node.getSourceFile()).find(
      ({ exported, statement }) => isListed(exported, loading.rule.inPlace) && isInside(node, statement),
    );
    if (!entry) continue;
    const problem = `${describeLoading(path, loading)}, and reads ${entry.exported} from its text without running it.`;
    objectTo(context, { problem, remedy: "Leave the value written out." }, [node, "must stay a literal"]);
  }
}
