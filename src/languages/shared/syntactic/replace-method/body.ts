import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import { indentAt, startsLine } from "../../text/indentation.js";
import type { TreeNode } from "../../tree/tree.js";
import { endOfLineComment, tokenBefore } from "../trivia.js";
import { bodyOf, type FunctionSite, functionIn } from "./function-site.js";
import { type Setting, Snippet } from "./snippet.js";

/** The replacement is statements, with or without their braces; for a body after `=>`, or an expression. */
export function replaceBody(context: DraftContext, site: FunctionSite, replacement: string): void {
  const { description, path, name, node } = site;
  const body = bodyOf(description, node);
  if (!body) {
    throw new MortiseError(
      "E_BODY_EXTRACTION_FAILED",
      `${name} is only a signature, so it has no body. Name an implementation, or use mode replace-node.`,
      { path },
    );
  }
  if (description.isIndented) writeIndented(context, site, body, replacement);
  else if (body.text.startsWith("=>") && isExpression(replacement)) {
    const code = new Snippet(description, replacement.replace(/^\s*=>|;\s*$/g, ""), ["_ =", ";"]);
    context.draft.changes.replace(
      { path, start: body.start, end: body.end },
      `=> ${code.fitted(site.indent, site.unit).text}`,
    );
  } else writeBraced(context, site, body, replacement);
}

function isExpression(code: string): boolean {
  return !/;\s*\S|^\s*(\{|(return|if|for|foreach|while|switch|try|using|lock|var)\b|$)/.test(code);
}

function writeIndented({ draft }: DraftContext, site: FunctionSite, body: TreeNode, replacement: string): void {
  const { description, path, node, indent, unit } = site;
  const { source, root } = node;
  const isOnOwnLines = startsLine(source, body.start);
  const inner = isOnOwnLines ? indentAt(source, body.start) : indent + unit;
  const snippet = new Snippet(description, replacement, ["", ""]);
  assertOnlyBody(site, snippet);
  const docstring = description.docstringOf?.(snippet.root) ? undefined : description.docstringOf?.(body);
  const lines = [snippet.fitted(inner, unit).text, snippet.nodes.length === 0 && !docstring ? "pass" : ""];
  const colon = node.child(":") ?? body;
  const start = endOfLineComment(root, docstring && isOnOwnLines ? docstring.end : colon.end);
  if (docstring && !isOnOwnLines) lines.unshift(docstring.text);
  const code = lines.flatMap((line) => (line === "" ? [] : `\n${inner}${line}`)).join("");
  draft.changes.replace({ path, start, end: Math.max(start, endOfLineComment(root, body.end)) }, code);
}

function writeBraced({ draft }: DraftContext, site: FunctionSite, body: TreeNode, replacement: string): void {
  const { description, path, name, node, unit } = site;
  const { source } = node;
  const isBlock = body.text.startsWith("{");
  const end = isBlock ? body.end : node.end;
  const setting: Setting = [`${source.slice(0, body.start)}{`, `}${source.slice(end)}`];
  const snippet = withoutBraces(site, new Snippet(description, replacement, setting), setting);
  assertOnlyBody(site, snippet);
  if (!snippet.root.isBroken && (snippet.root.at(body.start).parent?.end ?? 0) <= snippet.span.end) {
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: `The replacement closes the body of ${name} and goes on outside it.`,
      remedy: "Balance its braces, or use mode replace-node.",
      places: [{ path, offset: node.start, reason: "the function" }],
    });
  }

  const outer = isBlock && startsLine(source, end - 1) ? indentAt(source, end - 1) : site.indent;
  const first = isBlock ? body.parts[0] : undefined;
  const inner = first && startsLine(source, first.start) ? indentAt(source, first.start) : outer + unit;
  const code = snippet.fitted(inner, unit).text;
  const staysOnOneLine = first !== undefined && !/[\r\n]/.test(body.text) && !/[\r\n]|\/\//.test(code);
  const content = code === "" ? "" : staysOnOneLine ? ` ${code} ` : `\n${inner}${code}\n${outer}`;
  if (isBlock) draft.changes.replace({ path, start: body.start + 1, end: end - 1 }, content);
  else {
    // Only a property has no parameters, and its statements go in a getter.
    const block = node.field("parameters") ? `{${content}}` : `{ get {${content}} }`;
    draft.changes.replace(
      { path, start: tokenBefore(node.root, body.start)?.end ?? body.start, end },
      `\n${outer}${block}`,
    );
  }
}

function withoutBraces({ description }: FunctionSite, snippet: Snippet, setting: Setting): Snippet {
  const code = snippet.text.trim();
  const start = snippet.span.start + snippet.text.indexOf("{");
  if (!code.startsWith("{") || snippet.root.at(start).parent?.end !== start + code.length) return snippet;
  return new Snippet(description, code.slice(1, -1).replace(/^[ \t]+/, ""), setting);
}

function assertOnlyBody({ description, name }: FunctionSite, { nodes }: Snippet): void {
  const [only, ...others] = nodes;
  if (!only || others.length > 0 || functionIn(description, only)?.field("name")?.text !== name) return;
  throw new MortiseError(
    "E_INVALID_ARGUMENT",
    `The replacement is all of ${name}, and not its body. Use mode replace-node, or give only the statements.`,
  );
}
