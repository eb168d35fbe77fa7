import * as ts from "typescript/ast";
import { type NewText, plainText } from "../../../../plan/change-set.js";
import { type Pieces, startsLine } from "../../../shared/text/indentation.js";
import { endsLine } from "../../../shared/text/removal.js";
import { joinText, type Rewriter, type Stretch } from "../../rewrite/rewriter.js";
import { code } from "../../rewrite/values.js";
import { commentsBetween, endOfLineComments } from "../../syntax/comments.js";

/** An item of the old list, which brings its comments along, or new text. */
export type Item = ts.Node | Pieces;

interface Slot {
  /** The item, with the comments that lead up to it or stand before its comma. */
  own: Stretch;
  /** The comment that ends its line, after the comma. It may be empty. */
  remark: Stretch;
}

/** The items between a pair of brackets. `start` is just after the opening one. */
export interface List {
  file: ts.SourceFile;
  start: number;
  items: readonly ts.Node[];
}

/** Fills a comma-separated list with other items. Its layout stays. */
export function refillList(rewriter: Rewriter, { file, start, items: old }: List, items: readonly Item[]): void {
  const slots = new Map(old.map((node) => [node, slotOf(node)]));
  const texts = items.map((item) => {
    const slot = "kind" in item ? slots.get(item) : undefined;
    if (slot) return { own: rewriter.textOf(slot.own), remark: rewriter.textOf(slot.remark) };
    return { own: "kind" in item ? rewriter.textOf(item) : item, remark: [] };
  });
  const places = [...slots.values()];
  const last = places.at(-1);
  if (!last || items.length === 0) {
    const end = last ? ts.skipTrivia(file.text, last.remark.end) : start;
    const inside = joinText(texts.map(withRemark), ", ");
    rewriter.replace({ file, start: start - 1, end }, code`${file.text.charAt(start - 1)}${inside}`);
    return;
  }
  // The last place that is needed takes in those that are not.
  const [merged = last] = places.splice(Math.min(items.length, places.length) - 1);
  places.push({ own: { ...merged.own, end: last.own.end }, remark: last.remark });
  for (const [index, { own, remark }] of places.entries()) {
    const taken = texts.slice(index, index === places.length - 1 ? undefined : index + 1);
    const hasRoom = endsLine(file.text, remark.end);
    const isTall = startsLine(file.text, own.start);
    const written = taken.flatMap((each, at) => {
      if (at === taken.length - 1) return hasRoom ? each.own : withRemark(each);
      return isTall ? code`${each.own},${each.remark}\n` : code`${withRemark(each)}, `;
    });
    rewriter.replace(own, written);
    const final = taken.at(-1)?.remark ?? [];
    if (hasRoom && (final.length > 0 || remark.start < remark.end)) rewriter.replace(remark, final);
  }
}

/** The comments of an item, for one that is written anew on a line of its own. */
export function commentsOn(node: ts.Node): { before: string; after: string } {
  const { own, remark } = slotOf(node);
  const { text } = own.file;
  return {
    before: text
      .slice(own.start, node.getStart())
      .replace(/\r?\n[ \t]*(\*?)/g, (_, star: string) => (star ? "\n *" : "\n")),
    after: text.slice(node.end, own.end) + text.slice(remark.start, remark.end),
  };
}

/** Where the line goes on, a `//` comment has to become a closed one. */
function withRemark({ own, remark }: { own: Pieces; remark: Pieces }): NewText {
  const text = plainText(remark).trim();
  if (text === "") return own;
  return code`${own} ${text.startsWith("//") ? `/* ${text.slice(2).replaceAll("*/", "* /").trim()} */` : text}`;
}

function slotOf(node: ts.Node): Slot {
  const file = node.getSourceFile();
  const { text } = file;
  const leading = commentsBetween(text, node.pos, node.getStart()).find(
    ({ start, end }) => startsLine(text, start) || !endsLine(text, end),
  );
  const next = ts.skipTrivia(text, node.end);
  const trailing = commentsBetween(text, node.end, next).filter(
    ({ start, end }) => !endsLine(text, end) && !/[\r\n]/.test(text.slice(node.end, start)),
  );
  const end = trailing.at(-1)?.end ?? node.end;
  const afterComma = text[next] === "," ? next + 1 : end;
  return {
    own: { file, start: leading?.start ?? node.getStart(), end },
    remark: { file, start: afterComma, end: endOfLineComments(text, afterComma) },
  };
}
