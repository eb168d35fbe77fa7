// Gives an expression a name, just before its statement or at the top of the module.
//
//   print(price * count + 5)        cost = price * count
//                                   print(cost + 5)

import type { DraftContext } from "../../../api/language.js";
import { commentedSpanOf, endOfLineComment } from "../../../shared/syntactic/trivia.js";
import { indentAt, type Pieces } from "../../../shared/text/indentation.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { copyIndented, indentOf, insertBefore } from "../../rewrite/layout.js";
import { objectAsUnsafe, objectIfTaken } from "../../rewrite/objections.js";
import { effectsOf } from "../../semantics/effects/effects.js";
import { overtakenBy } from "../../semantics/effects/hoisting.js";
import { cannotFail, freeNamesIn, isFresh } from "../../semantics/effects/values.js";
import { conditionOn } from "../../semantics/flow/conditions.js";
import { pythonDescription } from "../../syntax/description.js";
import {
  DEFINITIONS,
  docstringOf,
  IMPORTS,
  statementOf,
  topLevelOf,
  withBrackets,
  withoutBrackets,
} from "../../syntax/nodes.js";
import { breaksLine } from "../../syntax/precedence.js";

export function extractVariable(context: DraftContext, file: SourceFile, node: TreeNode, name: string): void {
  const { names } = file;
  const own = statementOf(node);
  const statement = own.is("case_clause") ? statementOf(own.parent ?? own) : own;
  const scope = names.scopeAt(statement);
  objectIfTaken(context, file, name, scope, names.scopeAt(node));
  if (scope.kind === "class") {
    const place = file.cite(scope.node, "the class");
    objectAsUnsafe(context, `${name} would become an attribute of the class.`, "Extract a constant instead.", place);
  }
  const inner = freeNamesIn(file, node).find((each) => each.variable !== names.resolve(scope, each.name));
  if (inner) {
    const place = file.cite(inner, `${inner.name} is used here`);
    objectAsUnsafe(
      context,
      `${inner.name} does not exist before this statement.`,
      "Extract a function instead.",
      place,
    );
  } else objectToNewOrder(context, file, node);

  const indent = indentOf(file, statement);
  insertBefore(context.draft.changes, file, statement, [`${name} = `, ...valueText(context, file, node, indent)]);
  replaceExpression(context, file, node, name);
}

export function extractConstant(context: DraftContext, file: SourceFile, node: TreeNode, name: string): void {
  const { names, root, path } = file;
  const { changes } = context.draft;
  objectIfTaken(context, file, name, names.module, names.scopeAt(node));
  const free = freeNamesIn(file, node);
  const user = topLevelOf(node);
  const unfit = free.find(
    ({ variable: { scope, writes } }) =>
      scope !== names.module ||
      writes.length > 1 ||
      writes.some(
        (write) =>
          write.scope !== scope ||
          write.end > user.start ||
          topLevelOf(write.node).is("for_statement", "while_statement", "if_statement"),
      ),
  );
  const effect = effectsOf(file, node).find(({ state, changes: isChange }) => isChange || typeof state === "string");
  const remedy = "Extract a variable or a function instead.";
  if (unfit)
    objectAsUnsafe(
      context,
      `${unfit.name} has no fixed value when the module loads.`,
      remedy,
      file.cite(unfit, "it is used here"),
    );
  else if (effect)
    objectAsUnsafe(
      context,
      "The expression would run once, on import, which may give another result.",
      remedy,
      file.cite(effect.node, "this reads or changes state"),
    );
  else if (isFresh(file, node) && !isOnlyLookedAt(withBrackets(node)))
    objectAsUnsafe(
      context,
      "Each run makes a new object here, and all would share one.",
      remedy,
      file.cite(node, "it may be changed later"),
    );
  else if (
    free.length > 0 &&
    !cannotFail(node) &&
    (conditionOn(node) || node.closest("if_statement", "try_statement")) &&
    node.descendants("call", "attribute").length === 0
  )
    objectAsUnsafe(
      context,
      "The expression may raise an exception, and would no longer be guarded.",
      remedy,
      file.cite(node, "the expression"),
    );

  const needed = Math.max(0, ...free.flatMap(({ variable }) => variable.writes.map(({ end }) => end)));
  const isHeader = (each: TreeNode): boolean =>
    each.start < needed ||
    each.is(...IMPORTS) ||
    each === docstringOf(root) ||
    /^_*[A-Z][A-Z\d_]*\s*[:=]/.test(each.text);
  const next = root.parts.find((each) => each === user || !isHeader(each)) ?? user;
  const previous = root.parts[root.parts.indexOf(next) - 1];
  const definition = [`${name} = `, ...valueText(context, file, node, "")];
  if (previous?.is("expression_statement") && previous !== docstringOf(root) && !previous.next?.is(";"))
    changes.insert({ path, offset: endOfLineComment(root, previous.end) }, ["\n", ...definition]);
  else
    changes.insert({ path, offset: commentedSpanOf(pythonDescription, next).start }, [
      ...definition,
      next.is(...DEFINITIONS) ? "\n\n\n" : "\n\n",
    ]);
  replaceExpression(context, file, node, name);
}

/** The expression as the right side of an assignment, or after `return`. */
export function valueText({ draft }: DraftContext, file: SourceFile, node: TreeNode, indent: string): Pieces {
  const bare = withoutBrackets(node);
  const needsOwn = bare.is("named_expression", "yield") || breaksLine(bare) || node.descendants("comment").length > 0;
  const shown = needsOwn ? withBrackets(node) : bare;
  const pieces = copyIndented(draft.changes, file, shown, { from: indentAt(node.source, shown.start), to: indent });
  return shown === bare && (bare.is("named_expression") || breaksLine(bare)) ? ["(", ...pieces, ")"] : pieces;
}

/** Brackets that only grouped the expression go with it. */
export function replaceExpression(context: DraftContext, file: SourceFile, node: TreeNode, text: string): void {
  const outer = withBrackets(node);
  const replaced = outer.descendants("comment").length > 0 && !breaksLine(node) ? node : outer;
  if (replaced.parent?.is("interpolation") && replaced.next?.is("="))
    objectAsUnsafe(
      context,
      "This f-string prints the text of the expression.",
      "Spell out the label first.",
      file.cite(node, "the expression"),
    );
  const needsBrackets =
    replaced.fills("call", "arguments") ||
    (text.includes(" ") &&
      /^(await|yield) /.test(text) &&
      !replaced.parent?.is("assignment", "expression_statement", "return_statement", "argument_list"));
  const spaceIf = (offset: number): string => (/\w/.test(node.source.charAt(offset)) && !needsBrackets ? " " : "");
  context.draft.changes.replace(
    file.span(replaced),
    needsBrackets ? `(${text})` : spaceIf(replaced.start - 1) + text + spaceIf(replaced.end),
  );
}

function objectToNewOrder(context: DraftContext, file: SourceFile, node: TreeNode): void {
  const effects = effectsOf(file, node);
  const condition = conditionOn(node);
  const isConstant =
    freeNamesIn(file, node).length === 0 &&
    effects.length === 0 &&
    cannotFail(node) &&
    (!isFresh(file, node) || isOnlyLookedAt(withBrackets(node)));
  if (isConstant) return;
  if (condition) {
    const problem = "The expression would run once, before its statement, and not when it runs now.";
    objectAsUnsafe(
      context,
      problem,
      "Extract a function instead, or select all of the enclosing expression.",
      file.cite(condition.node, condition.reason),
    );
    return;
  }
  const clash = overtakenBy(file, node, effects);
  if (clash) {
    const problem = "The expression would run before code that now runs first, and one may affect the other.";
    objectAsUnsafe(
      context,
      problem,
      "Extract that code into a variable first.",
      file.cite(clash.node, "this runs first"),
    );
  }
}

/** Searched, indexed or run through, so that nothing can keep or change it. */
function isOnlyLookedAt(node: TreeNode): boolean {
  if (
    node.descendants("list", "set", "dictionary").some((each) => each !== withoutBrackets(node)) ||
    node.is("generator_expression")
  )
    return false;
  const isSearched = node.parent?.is("comparison_operator") === true && !node.parent.child("is", "is not");
  const isAsked = node.fills("attribute", "object") && node.next?.next?.text === "get";
  const isMeasured = /^(len|sum|min|max|sorted|any|all|enumerate|zip|tuple)$/.test(node.parent?.previous?.text ?? "");
  return (
    isSearched ||
    isAsked ||
    isMeasured ||
    node.fills("subscript", "value") ||
    node.fills("for_statement", "right") ||
    node.fills("for_in_clause", "right")
  );
}
