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

/** Fills a comma-separated list with at least as many items as it has. Its layout stays. */
export function refillList(rewriter: Rewriter, old: readonly ts.Node[], items: readonly Item[]): void {
  const slots = new Map(old.map((node) => [node, slotOf(node)]));
  const texts = items.map((item) => {
    const slot = "kind" in item ? slots.get(item) : undefined;
    if (slot) return { own: rewriter.textOf(slot.own), remark: rewriter.textOf(slot.remark) };
    return { own: "kind" in item ? rewriter.textOf(item) : item, remark: [] };
  });
  for (const [index, { own, remark }] of [...slots.values()].entries()) {
    const taken = texts.slice(index, index === old.length - 1 ? undefined : index + 1);
    const hasRoom = endsLine(own.file.text, remark.end);
    const written = taken.map((each, at) => (hasRoom && at === taken.length - 1 ? each.own : withRemark(each)));
    rewriter.replace(own, joinText(written, startsLine(own.file.text, own.start) ? ",\n" : ", "));
    const last = taken.at(-1)?.remark ?? [];
    if (hasRoom && (last.length > 0 || remark.start < remark.end)) rewriter.replace(remark, last);
  }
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
