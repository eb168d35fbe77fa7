// Where a label is spelled outside the templates that are analysed: in pages, style sheets and the strings of tests.

import * as ts from "typescript/ast";
import { findWord } from "../../../workspace/mentions.js";
import type { FileSpan, TextFile } from "../../../workspace/text-file.js";
import type { Context } from "../../api/language.js";
import { fileKindOf } from "../../shared/text/file-kinds.js";
import { markupRoleAt } from "../../shared/text/markup.js";
import { findWords, textAround } from "../../shared/text/word-search.js";
import { parseFile } from "../compiler/parse.js";
import type { Label } from "../components/virtual-code.js";
import { isSourceFile } from "../syntax/file-types.js";
import { nodeAt } from "../syntax/nodes.js";
import { contains } from "./positions.js";
import type { Projection } from "./projection.js";

export interface LabelMention extends FileSpan {
  /** It is written as this kind of label is, and nothing else in the workspace has the name. */
  isCertain: boolean;
}

/** What a stretch of text is read as. */
type Reading = "markup" | "selector" | "name" | undefined;

const TAKES_SELECTOR =
  /(?:querySelector(?:All)?|closest|matches|css|locator|createElement|cy\.get|\$\$?|styles|[sS]elector)$/;
const SELECTING_ATTRIBUTE = /\b(?:select|ngProjectAs)=["'][^"']*$/;

/** `places` are the declarations and uses of one label. */
export function mentionsOfLabel(context: Context, projection: Projection, places: readonly Label[]): LabelMention[] {
  const { snapshot } = context;
  const declaration = places.find((each) => each.context);
  if (!declaration) return [];
  const { id, name, kind } = declaration;
  const namesakes = projection.codes.flatMap(({ labels }) => labels.filter((each) => each.name === name));
  const isUnique = namesakes.every((each) => each.id === id);
  const files = snapshot.files().filter((path) => isSourceFile(path) || /^(style|template)$/.test(fileKindOf(path)));
  const mentions: LabelMention[] = [];
  // The browser puts an attribute in lower case.
  for (const { path, document, offsets, word } of findWords(snapshot, files, [name, name.toLowerCase()])) {
    const isNear = declaration.context?.some((each) => findWord(document.text, each).length > 0);
    if (kind === "alias" && !isNear) continue;
    for (const start of offsets) {
      const span = { path, start, end: start + word.length };
      const { before, after } = textAround(document.text, start, word.length);
      const isInLongerName = /(?:[-.#$@&]|(?<!<)\/)$/.test(before) || /^[-/]/.test(after);
      if (isInLongerName || namesakes.some((each) => each.path === path && each.start === start)) continue;
      const reading = SELECTING_ATTRIBUTE.test(before) ? "selector" : readingAt(context, span, document);
      const isBracketed = /\[\s*$/.test(before);
      const isTag = /<\/?$/.test(before);
      const isAttribute = /<[a-z][^<>]*[\s[(*]$/i.test(document.text.slice(Math.max(0, start - 2000), start));
      const isWrittenSo =
        kind === "element"
          ? (reading === "markup" && isTag) || (reading === "selector" && !isBracketed)
          : reading === "selector" && isBracketed;
      const mayBindIt = reading === "markup" && kind !== "element" && isAttribute && !isAnalysed(projection, span);
      if (isWrittenSo || (word === name && (mayBindIt || reading === "name")))
        mentions.push({ ...span, isCertain: isWrittenSo && isUnique && kind !== "alias" });
    }
  }
  return mentions;
}

function readingAt(context: Context, { path, start, end }: FileSpan, document: TextFile): Reading {
  const { text } = document;
  if (fileKindOf(path) === "style") return isInSelector(text, start) ? "selector" : undefined;
  if (!isSourceFile(path)) {
    if (text.lastIndexOf("<style", start) > text.lastIndexOf("</style", start))
      return isInSelector(text, start) ? "selector" : undefined;
    const role = markupRoleAt(path, document, start);
    return role === "comment" ? undefined : role === "script" ? "name" : "markup";
  }
  const string = nodeAt(parseFile(context, path), start);
  if (!ts.isStringLiteralLikeNode(string) && !ts.isTemplateLiteralToken(string)) return undefined;
  if (start < string.getStart()) return undefined;
  if (/<\/?[a-z]/i.test(string.getText())) return "markup";
  const holder = ts.findAncestor(string, (node) => ts.isCallExpression(node) || ts.isPropertyAssignment(node));
  const receiver = holder && (ts.isCallExpression(holder) ? holder.expression : (holder as ts.PropertyAssignment).name);
  if (receiver && TAKES_SELECTOR.test(receiver.getText()))
    return receiver.getText() !== "styles" || isInSelector(text, start) ? "selector" : undefined;
  // A sentence has plain words beside it, and a selector or a `"name: alias"` has none.
  const rest = text.slice(string.getStart() + 1, start) + text.slice(end, string.end - 1);
  const isTitle = /^(?:describe|it|test)\b/.test(receiver?.getText() ?? "");
  return isTitle || /[a-z] [a-z]+ [a-z]/i.test(rest) ? undefined : "name";
}

/** It is outside comments, and a block opens before any declaration ends. */
function isInSelector(text: string, offset: number): boolean {
  const line = textAround(text, offset, 0).before;
  if (text.lastIndexOf("/*", offset) > text.lastIndexOf("*/", offset) || /(?:^|\s)\/\//.test(line)) return false;
  // Indented syntaxes have no braces.
  return /^[^;{}]*\{/.test(text.slice(offset)) || (!text.includes("{") && !/:\s/.test(line));
}

/** There each attribute that means the label is one of its uses already. */
function isAnalysed(projection: Projection, span: FileSpan): boolean {
  return projection
    .codesFor(span.path)
    .some(
      ({ path, followed, unmapped }) =>
        (path !== span.path || followed.some((part) => contains(part, span))) &&
        !unmapped.some((part) => part.path === span.path && contains(part, span)),
    );
}
