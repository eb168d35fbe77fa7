// Replaces the uses of a variable or constant with its value.
//
//   const cells = rows * cols;
//   return buns / cells;              return buns / (rows * cols);

import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt } from "../../compiler/compiler.js";
import { draftWithFallbacks } from "../../rewrite/fallbacks.js";
import { Linkage, withEmptiedDeclaration } from "../../rewrite/linkage.js";
import { Rewriter } from "../../rewrite/rewriter.js";
import { statementAfter } from "../../rewrite/statements.js";
import { annotationOf, asserted, effectsIn, isInJavaScript, typeTextAt } from "../../rewrite/typing.js";
import { asOperand, called, code, type Value } from "../../rewrite/values.js";
import { isInside } from "../../scopes/nesting.js";
import { isCaptured, useOf } from "../../scopes/variables.js";
import { type Effects, hasSideEffects, isConstant } from "../../semantics/effects/effects.js";
import { isPrimitive } from "../../semantics/effects/primitives.js";
import { evaluationOf } from "../../semantics/flow/order.js";
import { type Concern, cannot, objectTo, warnAt } from "../../semantics/objections.js";
import { commentedSpanOf, isDocComment } from "../../syntax/comments.js";
import { spanOf } from "../../syntax/nodes.js";
import { foldAround } from "./folding.js";
import { assertOneMeaning, type Inlining } from "./inlining.js";
import { effectsOfValue, type Hindrance, hindranceTo, targetInOtherContext } from "./movement.js";
import { fieldReadAt, type Origin, originOf, propertyOf } from "./origin.js";
import { Transplant } from "./transplant.js";

export async function inlineVariable(context: DraftContext, inlining: Inlining): Promise<void> {
  const origin = originOf(context, inlining);
  assertOneMeaning(context, inlining, inlining.declaration);
  const selfUse = inlining.uses.find((use) => isInside(use, origin.value));
  if (selfUse) {
    const concern = { problem: `The value of ${inlining.name} refers to itself.`, remedy: "Keep the variable." };
    throw cannot(context, concern, [selfUse, "needs the name"]);
  }
  const removes = checkMove(context, inlining, origin);
  await draftWithFallbacks(context, inlining.sites, 2, (trial, care) => {
    const rewriter = new Rewriter(trial);
    const linkage = new Linkage(trial, origin.value.getSourceFile());
    const transplant = new Transplant(
      rewriter,
      linkage,
      [origin.value, annotationOf(origin.holder) ?? []].flat(),
      inlining.sites,
    );
    for (const site of inlining.sites) {
      const fork = rewriter.fork();
      const settle = transplant.prepare(fork, site);
      const field = origin.key === undefined && care(site) === 0 ? fieldReadAt(site, origin.value) : undefined;
      const whole = fork.valueAt(field ?? origin.value);
      const plain = origin.key === undefined ? whole : propertyOf(whole, origin.key);
      // Other files see the type of an export, and a trial checks only this one.
      const isExported = ts.isExportAssignment(site.parent) && annotationOf(origin.holder) !== undefined;
      const value = care(site) > 0 || isExported ? withOldType(fork, plain, origin, site, care(site) > 1) : plain;
      rewriter.put(field ? site.parent : site, value);
      settle(value.text);
    }
    // A constant in a test is left to be read, unless the compiler will not have it.
    foldAround(
      rewriter,
      inlining.sites.filter((site) => care(site) > 0),
    );
    rewriter.commit();
    if (removes) removeVariable(rewriter, linkage, inlining);
    linkage.commit(inlining.sites.map((site) => site.getSourceFile()));
  });
}

/** Objects where the value would differ at a site. Gives whether the declaration goes. */
function checkMove(context: DraftContext, inlining: Inlining, { value, key, holder }: Origin): boolean {
  const { name, sites, uses, declaration, links } = inlining;
  const effects: Effects = key === undefined ? effectsOfValue(context, value) : effectsIn(context, holder);
  if (key !== undefined)
    effects.allocates &&= !isPrimitive(checkerAt(context, declaration).getTypeAtLocation(declaration));
  // A value that can run only once goes to its only use, or nowhere.
  const isSole = sites.length === 1 && uses.length === 1 && links.length === 0 && !isConstant(effects);
  const removes = inlining.removes || (isSole && !inlining.keeps && (hasSideEffects(effects) || effects.allocates));
  const hasSiblings = ts.isBindingElement(withEmptiedDeclaration(declaration));
  const block = ts.isVariableDeclaration(holder) ? holder.parent.parent.parent : holder.parent;
  const move = { value, effects, root: block, from: holder.end, targets: sites, uses, stays: !removes || hasSiblings };
  const hindrance = hindranceTo(context, move);
  if (hindrance) objectTo(context, concernFor(hindrance, name), hindrance.evidence);

  const isCostly = /[\w$]\(/.test(value.getText());
  const repeater = sites.find(
    (site) => isInside(site, block) && evaluationOf(site, block).barriers.some(({ kind }) => kind !== "conditional"),
  );
  if (isCostly && repeater)
    warnAt(context, "repeated_work", [repeater, `The value of ${name} is now worked out each time that this runs.`]);

  const stranger = targetInOtherContext(value, value, sites);
  if (stranger) {
    const problem = `The value of ${name} uses this or arguments, which mean something else at a use.`;
    objectTo(context, { problem, remedy: "Keep the variable." }, [stranger, "is in another function"]);
  }
  for (const site of sites) {
    const use = useOf(site);
    const isEarly =
      use?.variable?.declarations.some((each) => each.parent === declaration) &&
      site.pos < holder.end &&
      !isCaptured(use);
    const isOutside = use?.variable?.kind === "var" && !isInside(site, block);
    const isImpure =
      ts.isAccessExpression(site) && (hasSideEffects(effectsIn(context, site.expression)) || ts.isOptionalChain(site));
    const isNamedHere = ts.isFunctionLikeDeclaration(value) || ts.isClassExpression(value);
    const readsName = isNamedHere && ts.isPropertyAccessExpression(site.parent) && site.parent.name.text === "name";
    const isTag = ts.isJsxOpeningLikeElement(site.parent) || ts.isJsxClosingElement(site.parent);
    const reason =
      ((isEarly || isOutside) && `may run before ${name} has its value`) ||
      (isImpure && "does more than read it") ||
      (readsName && "reads the name that the function gets from the variable") ||
      (ts.isBindingElement(site.parent) && site.parent.initializer !== site && "takes it out of an object") ||
      (isTag && !/^[A-Z][\w$]*$|^[\w$]+(\.[\w$]+)+$/.test(value.getText()) && "is a tag, which has to be a name");
    if (reason)
      objectTo(
        context,
        { problem: `The value cannot stand in for each use of ${name}.`, remedy: "Keep the variable." },
        [site, reason],
      );
  }
  return removes;
}

function concernFor({ kind }: Hindrance, name: string): Concern {
  const problems = {
    count: `The value of ${name} may have side effects, and would not run exactly once.`,
    identity: `The value of ${name} is an object, which would be made more than once.`,
    order: `The value of ${name} would be worked out later, after code that may change it or depend on it.`,
  };
  return { problem: problems[kind], remedy: "Keep the variable, or pass force if you know that this is harmless." };
}

/** Gives the value the type that the variable had at a site, through its annotation or a test before. */
function withOldType(
  fork: Rewriter,
  value: Value,
  { holder, key, value: node }: Origin,
  site: ts.Node,
  insists: boolean,
): Value {
  const { context } = fork;
  const checker = checkerAt(context, site);
  const here = checker.getTypeAtLocation(site);
  const annotation = key === undefined ? annotationOf(holder) : undefined;
  const isSameProject = checker === checkerAt(context, node);
  const own = isSameProject ? checker.getTypeAtLocation(annotation ?? node) : undefined;
  if (annotation && (!own || own === here)) return asserted(value, fork.textOf(annotation), site);
  if (own === here && !insists) return value;
  if (!annotation && own !== here && own?.getNonNullableType() === here && !isInJavaScript(site))
    return called(code`${asOperand(value, "member")}!`);
  return asserted(value, typeTextAt(context, here, site), site);
}

function removeVariable(rewriter: Rewriter, linkage: Linkage, { declaration, links, sites }: Inlining): void {
  for (const link of links) linkage.unlink(link);
  const node = withEmptiedDeclaration(declaration);
  const isFollowed = ts.isArrayBindingPattern(node.parent) && node.parent.elements.at(-1) !== node;
  if (isFollowed) {
    // It leaves a hole, so that the others keep their positions.
    rewriter.context.draft.changes.remove({ path: rewriter.pathOf(node), ...spanOf(node) });
    return;
  }
  const statement = node.parent.parent;
  const isAlone = ts.isVariableDeclarationList(node.parent) && node.parent.declarations.length === 1;
  if (!isAlone || !keepsComments(statement, sites)) {
    linkage.remove(node);
    return;
  }
  const { text } = statement.getSourceFile();
  const end = text.length - text.slice(statement.end).trimStart().length;
  rewriter.context.draft.changes.remove({ path: rewriter.pathOf(node), start: statement.getStart(), end });
}

/** A comment on a variable that the next statement uses explains that statement now. */
function keepsComments(statement: ts.Node, sites: readonly ts.Node[]): boolean {
  const { parent } = statement;
  const span = commentedSpanOf(statement);
  const hasComment = span.start < statement.getStart() || span.end > statement.end;
  if (!hasComment || isDocComment(statement.getSourceFile().text, span)) return false;
  const next = statementAfter(statement);
  return next !== undefined && ts.isBlock(parent) && sites.some((site) => isInside(site, next));
}
