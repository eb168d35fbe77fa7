// Replaces the calls of a function or method with its body.
//
//   function square(x: number) { return x * x; }
//   log(square(n) + 1);                              log(n * n + 1);
//   log(square(next()));                             const x = next();
//                                                    log(x * x);

import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { draftWithFallbacks } from "../../rewrite/fallbacks.js";
import { Linkage } from "../../rewrite/linkage.js";
import { Rewriter } from "../../rewrite/rewriter.js";
import { objectTo, warnAt } from "../../semantics/objections.js";
import { isOnlyCalled } from "../../semantics/uses/callbacks.js";
import { callOf, inEvaluationOrder } from "../../semantics/uses/calls.js";
import { type Callee, calleeFrom } from "./callee.js";
import { CallExpander, MOST_CARE } from "./expansion.js";
import { assertOneMeaning, type Inlining } from "./inlining.js";
import { targetInOtherContext } from "./movement.js";

export async function inlineFunction(
  context: DraftContext,
  inlining: Inlining,
  node: ts.FunctionLikeDeclaration,
): Promise<void> {
  const isValue = ts.isArrowFunction(node) || ts.isFunctionExpression(node);
  assertOneMeaning(context, inlining, isValue ? inlining.declaration : node);
  const callee = calleeFrom(context, inlining, node);
  const sites = inEvaluationOrder(inlining.sites.flatMap((use) => siteOf(context, inlining, callee, use) ?? []));

  await draftWithFallbacks(context, sites, MOST_CARE, (trial, care) => {
    const rewriter = new Rewriter(trial);
    const linkage = new Linkage(trial, node.getSourceFile());
    const expander = new CallExpander(rewriter, linkage, callee, sites);
    for (const site of sites) expander.expand(site, care(site));
    rewriter.commit();
    if (inlining.removes && isRewritten(trial, rewriter.pathOf(node), node)) {
      const concern = {
        problem: "The function and its calls share a line that would have to be laid out anew.",
        remedy: "Format the file first.",
      };
      objectTo(trial, concern, [node, "is on that line"]);
    } else if (inlining.removes) {
      for (const link of inlining.links) linkage.unlink(link);
      for (const each of inlining.declarations) {
        if (ts.isPropertyAccessExpression(each)) linkage.remove(ts.findAncestor(each, ts.isStatement) ?? each);
        else if (!ts.isTypeAliasDeclaration(each) && !ts.isInterfaceDeclaration(each)) linkage.remove(each);
      }
    }
    linkage.commit(sites.map((site) => site.getSourceFile()));
  });
}

/** Opening up a block that was written on one line rewrites all that is in it. */
function isRewritten({ draft }: DraftContext, path: string, node: ts.Node): boolean {
  return draft.changes.editedSpans(path).some(({ start, end }) => start < node.end && end > node.getStart());
}

/** The call to expand, or the use itself where the function is handed to code that only calls it. */
function siteOf(context: DraftContext, inlining: Inlining, callee: Callee, use: ts.Node): ts.Node | undefined {
  const { name, removes, sites } = inlining;
  const call = callOf(use);
  const isStranger = !callee.isMethod && targetInOtherContext(callee.node, callee.node, [use]);
  const isLeavingClass = callee.usesSuper && !isOnSelf(use, callee);
  let reason: string | undefined;
  if (call && ts.isOptionalChain(call)) reason = "is an optional call, which may not happen";
  else if (!call && (callee.isMethod || !isOnlyCalled(context, use))) reason = "uses it as a value";
  else if (isStranger || isLeavingClass) reason = "has another this or super than the body";
  if (reason === undefined) return call ?? use;

  if (!removes && sites.length > 1) warnAt(context, "use_kept", [use, `This ${reason}, and was left as it is.`]);
  else {
    const concern = {
      problem: `Not every use of ${name} can be replaced with its body.`,
      remedy: "Pass inline_all: false at the declaration to inline the other uses and keep it.",
    };
    objectTo(context, concern, [use, reason]);
  }
  return undefined;
}

function isOnSelf(use: ts.Node, { node }: Callee): boolean {
  const isThis = ts.isAccessExpression(use) && use.expression.kind === ts.SyntaxKind.ThisKeyword;
  return isThis && ts.findAncestor(use, ts.isClassLikeDeclaration) === ts.findAncestor(node, ts.isClassLikeDeclaration);
}
