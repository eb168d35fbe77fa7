// Turns a loop over a list into the array methods that do the same.
//
//   const out = [];
//   for (const n of all) {                  const out = all.filter((n) => n > 0).map((n) => n * 10);
//     if (n > 0) out.push(n * 10);
//   }

import * as ts from "typescript/ast";
import { plainText } from "../../../../plan/change-set.js";
import type { DraftContext } from "../../../api/language.js";
import { draftWithFallbacks } from "../../rewrite/fallbacks.js";
import { Rewriter } from "../../rewrite/rewriter.js";
import { inPlaceOf } from "../../rewrite/statements.js";
import type { Loop } from "../../scopes/control-flow.js";
import { commentedSpanOf, commentsBetween } from "../../syntax/comments.js";
import { childrenOf, walk } from "../../syntax/nodes.js";
import { removeNodes } from "../../syntax/removal.js";
import type { Conversion } from "./accumulator.js";
import { collectionOf, convertCollection } from "./collecting.js";
import { type LoopShape, shapeOf } from "./loop-shape.js";
import { convertReduction } from "./reducing.js";
import { convertSearch, isSearch } from "./searching.js";

export async function loopToIterator(context: DraftContext, loop: Loop): Promise<void> {
  const shape = shapeOf(context, loop);
  await draftWithFallbacks(context, [loop], 2, (trial, care) => {
    const rewriter = new Rewriter(trial);
    const { statements, declaration, through = loop } = convert(rewriter, shape, care(loop));
    const file = loop.getSourceFile();
    const written = plainText(statements.flat());
    const comments = [declaration, loop, through === loop ? undefined : through]
      .flatMap((node) => (node ? commentsOf(node, node !== loop) : []))
      .filter((comment) => !written.includes(comment));
    rewriter.replace(
      { file, start: loop.getStart(), end: through.end },
      inPlaceOf(rewriter, loop, [...comments, ...statements]),
    );
    rewriter.commit();
    if (declaration) removeNodes(trial.draft.changes, rewriter.pathOf(loop), [declaration]);
    trial.draft.action = `Converts a loop to ${[...new Set(written.match(METHODS))].join(" and ") || "a copy"}`;
  });
}

function convert(rewriter: Rewriter, shape: LoopShape, care: number): Conversion {
  if (isSearch(rewriter.context, shape)) return convertSearch(rewriter, shape);
  const collection = collectionOf(rewriter.context, shape);
  return collection ? convertCollection(rewriter, collection, care) : convertReduction(rewriter, shape, care);
}

const METHODS = /(?<=\.)(?:map|flatMap|filter|reduce|some|every|find|findIndex)(?=[(<])/g;

/** The comments between the statements of a node, and with `withOwn`, those that go with it. */
function commentsOf(root: ts.Node, withOwn: boolean): string[] {
  const { text } = root.getSourceFile();
  const own = commentedSpanOf(root);
  const spans = withOwn
    ? [...commentsBetween(text, own.start, root.getStart()), ...commentsBetween(text, root.end, own.end)]
    : [];
  walk(root, (node) => {
    if (node !== root && ts.isStatement(node)) spans.push(...commentsBetween(text, node.pos, node.getStart()));
    if (ts.isBlock(node))
      spans.push(...commentsBetween(text, childrenOf(node).at(-1)?.end ?? node.getStart(), node.end));
    return !ts.isExpression(node);
  });
  return spans
    .sort((a, b) => a.start - b.start)
    .map(({ start, end }) => text.slice(start, end).replace(/\n[ \t]+\*/g, "\n *"));
}
