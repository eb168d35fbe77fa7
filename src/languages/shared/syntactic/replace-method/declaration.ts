import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import { indentAt, startsLine } from "../../text/indentation.js";
import { endsLine } from "../../text/removal.js";
import type { TreeNode } from "../../tree/tree.js";
import type { Description } from "../description.js";
import { attributedStartOf, attributesOf, commentsAbove, modifiersOf, tokenBefore } from "../trivia.js";
import { bodyOf, type FunctionSite, functionIn } from "./function-site.js";
import { Snippet } from "./snippet.js";

const VISIBILITY = /^(pub\b|public|open|protected|internal|private|fileprivate|package)/;
const EXPORTING = /^(pub\b|public|open)/;

/** The replacement is a declaration, and perhaps helpers. What documents, decorates or exports the old one stays. */
export function replaceDeclaration({ draft }: DraftContext, site: FunctionSite, replacement: string): void {
  const { description, path, node, indent, unit } = site;
  const { source, root } = node;
  const start = attributedStartOf(description, node);
  const setting = description.isIndented
    ? (["", ""] as const)
    : ([source.slice(0, start), source.slice(node.end)] as const);
  const snippet = new Snippet(description, replacement, setting).fitted(indent, unit);
  const main = mainFunctionOf(site, snippet);
  if (!main) {
    // It does not parse. The verifier says what is wrong with it, and where.
    draft.changes.replace({ path, start: node.start, end: node.end }, snippet.text);
    return;
  }

  const newStart = attributedStartOf(description, main);
  const newComments = commentsAbove(snippet.root, newStart).filter((each) => each.start >= snippet.span.start);
  const oldComments = commentsAbove(root, start);
  const bringsDoc = newComments.some(({ text }) => description.docComment?.test(text));
  const kept = oldComments.filter(
    ({ text }) => !(bringsDoc && description.docComment?.test(text)) && !newComments.some((each) => each.text === text),
  );
  const newHead = endOfAttributes(description, main);
  const docstring = inheritedDocstring(site, main);
  const endsInComment = tokenBefore(snippet.root, snippet.span.end)?.isComment && !description.isIndented;
  const code = [
    snippet.slice(0, newComments[0]?.start ?? newStart),
    ...kept.map(({ text }) => `${text}\n${indent}`),
    snippet.slice(newComments[0]?.start ?? newStart, newHead),
    newHead === newStart ? source.slice(start, endOfAttributes(description, node)) : "",
    inheritedVisibility(site, main),
    snippet.slice(newHead, docstring?.start),
    docstring ? docstring.text + snippet.slice(docstring.end) : "",
    endsInComment && !endsLine(source, node.end) ? `\n${indent}` : "",
  ].join("");

  const from = oldComments[0]?.start ?? start;
  const same =
    [endOfAttributes(description, node), start, from].find((end) => code.startsWith(source.slice(from, end))) ?? from;
  draft.changes.replace({ path, start: same, end: node.end }, code.slice(same - from));
  warnOfLostTraits(draft, site, main);
}

/** Among helpers, the last that has the name; else the last of any name. */
function mainFunctionOf({ description, path, name }: FunctionSite, snippet: Snippet): TreeNode | undefined {
  const functions = snippet.nodes.flatMap((node) => functionIn(description, node) ?? []);
  const main = functions.findLast((node) => node.field("name")?.text === name) ?? functions.at(-1);
  if (main || snippet.root.covering(snippet.span).isBroken) return main;
  throw new MortiseError(
    "E_INVALID_ARGUMENT",
    `The replacement is not a declaration that can stand for ${name}. Give all of it, signature included, or use mode replace-body. To remove it, use delete_plan.`,
    { path },
  );
}

/** Where a declaration goes on after the attributes that it starts with. */
function endOfAttributes(description: Description, node: TreeNode): number {
  let end = node.start;
  for (const attribute of attributesOf(description, node)) {
    if (attribute.start === end) end = attribute.end + node.source.slice(attribute.end, node.end).search(/\S/);
  }
  return end;
}

function inheritedVisibility({ description, node }: FunctionSite, main: TreeNode): string {
  if (modifiersOf(description, main).some(({ text }) => VISIBILITY.test(text))) return "";
  const exporting = modifiersOf(description, node).find(({ text }) => EXPORTING.test(text));
  return exporting ? `${exporting.text} ` : "";
}

/** The old docstring, as a replacement of the white space before the new body. */
function inheritedDocstring(
  { description, node, indent, unit }: FunctionSite,
  main: TreeNode,
): { start: number; end: number; text: string } | undefined {
  const [oldBody, newBody] = [bodyOf(description, node), bodyOf(description, main)];
  const docstring = oldBody && description.docstringOf?.(oldBody);
  if (!docstring || !newBody || description.docstringOf?.(newBody)) return undefined;
  const first = commentsAbove(main.root, newBody.start)[0] ?? newBody;
  const inner = startsLine(main.source, newBody.start) ? indentAt(main.source, newBody.start) : indent + unit;
  const start = tokenBefore(main.root, first.start)?.end ?? first.start;
  return { start, end: first.start, text: `\n${inner}${docstring.text}\n${inner}` };
}

function warnOfLostTraits(draft: DraftContext["draft"], site: FunctionSite, main: TreeNode): void {
  const { description, path, name, node } = site;
  const place = { path, offset: node.start };
  const newName = main.field("name")?.text;
  if (newName !== node.field("name")?.text) {
    draft.warn(
      "name_changed",
      `The replacement calls ${name} ${newName}. To have its uses follow, use rename_plan.`,
      place,
    );
  }
  const remaining = modifiersOf(description, main).map(({ text }) => text);
  for (const { text } of modifiersOf(description, node)) {
    if (/^(static|private|protected|synchronized|override|virtual)$/.test(text) && !remaining.includes(text))
      draft.warn("modifier_dropped", `${name} was ${text}, and the replacement is not.`, place);
  }
}
