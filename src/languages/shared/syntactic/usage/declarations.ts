import type { FileSymbol } from "../../../../model/file-symbols.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { Snapshot } from "../../../../workspace/snapshot.js";
import { type TreeNode, treeOf } from "../../tree/tree.js";
import type { Description } from "../description.js";
import { attributesOf, modifiersOf } from "../trivia.js";
import type { DeclarationSite, UsageRules } from "./rules.js";

const TYPES = ["Class", "Struct", "Interface", "Enum"];
const VALUES = ["Variable", "Constant", "Field", "Property"];

export function siteOf({ description }: UsageRules, snapshot: Snapshot, symbol: FileSymbol): DeclarationSite {
  const inner = treeOf(description.grammar, snapshot.document(symbol.path)).covering(symbol.span);
  const node = inner.parent?.is("expression_statement") ? inner.parent : inner;
  // One of several variables in a declaration has the modifiers of them all.
  const marked = node.is("variable_declarator") ? (node.closest("field_declaration") ?? node) : node;
  return {
    snapshot,
    symbol,
    node,
    attributes: attributesOf(description, marked).map(
      ({ text }) => /[\w.:]+/.exec(text)?.[0].replace(/.*[.:]/, "") ?? "",
    ),
    modifiers: modifiersOf(description, marked).map(({ text }) => text),
  };
}

/** Whether only the code around it can name it. A member of a local or anonymous type travels with its objects. */
export function isConfined({ isLocal, kind, parent }: FileSymbol): boolean {
  const isMember = ["Method", "Field", "Property"].includes(kind) || TYPES.includes(parent?.kind ?? "");
  return isLocal === true && !isMember;
}

/** Whether its syntax can be removed and leave every other name declared as it was. */
export function standsAlone({ symbol, node }: DeclarationSite, siblings: readonly FileSymbol[]): boolean {
  const isBareName =
    node.start === symbol.nameSpan.start && node.end === symbol.nameSpan.end && symbol.kind !== "EnumMember";
  const isShared = siblings.some((other) => other !== symbol && other.span.start === symbol.span.start);
  const isInHeader = isConfined(symbol) && !/block|statements|statement_list|body/.test(node.parent?.kind ?? "");
  return !isBareName && !isShared && !isInHeader && symbol.noun !== "parameter";
}

/** What may have an effect when the declaration itself runs, as in the value of a variable. */
export function effectOf({ effects }: UsageRules, site: DeclarationSite): TreeNode | undefined {
  if (typeof effects === "function") return effects(site);
  if (!VALUES.includes(site.symbol.kind)) return undefined;
  return site.node
    .descendants(...effects.of)
    .find((each) => (each.closest(...effects.deferredBy)?.start ?? -1) < site.node.start);
}

/** Where a name stands in code, in a format string's placeholder, or in a link of a doc comment. */
export function codeMentionsIn({ docComment }: Description, root: TreeNode, name: string, withLinks = false): number[] {
  return findWord(root.source, name).filter((offset) => {
    const node = root.at(offset);
    const before = root.source.slice(Math.max(node.start - 1, offset - 40), offset);
    const comment = node.lineage().findLast((each) => each.isComment);
    if (comment)
      return (
        withLinks &&
        docComment?.test(comment.text) === true &&
        /(\[`?|@(link\w*|see|throws)\s[^}\n]*|cref=")$/.test(before)
      );
    return !/string|str_text/.test(node.kind) || /\{$/.test(before) || root.source[offset + name.length] === "$";
  });
}
