import * as ts from "typescript/ast";
import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import { indentAt, startsLine } from "../../../shared/text/indentation.js";
import { indentOf } from "../../rewrite/indentation.js";
import { styleOf } from "../../rewrite/style.js";
import { nameChildOf, spanOf } from "../../syntax/nodes.js";
import type { FunctionSite } from "./function-site.js";
import { Snippet } from "./snippet.js";

/** The replacement is statements, with or without their braces; for an arrow function without braces, or an expression. */
export function replaceBody(context: DraftContext, site: FunctionSite, replacement: string): void {
  const { path, name, value } = site;
  const body = ts.isMethodSignatureDeclaration(value) ? undefined : value.body;
  if (!body) {
    throw new MortiseError(
      "E_BODY_EXTRACTION_FAILED",
      `${name} is only a signature, so it has no body. Name an implementation, or use mode replace-node.`,
      { path },
    );
  }
  const expression = ts.isBlock(body) ? undefined : asExpression(context, path, replacement);
  if (expression) writeExpression(context, site, body, expression);
  else writeStatements(context, site, body, asStatements(context, site, replacement));
}

function asExpression(context: DraftContext, path: string, replacement: string): Snippet | undefined {
  const snippet = new Snippet(context, path, replacement.replace(/;\s*$/, ""), "expression");
  const [node] = snippet.nodes;
  if (!node || !snippet.parses || snippet.escapes) return undefined;
  // `{}` and `{ if (a) { b() } }` can be read as objects, but are meant as blocks.
  const first = ts.isObjectLiteralExpression(node) ? node.properties[0] : node;
  const isBlock = !first || (ts.isMethodDeclaration(first) && /^(if|for|while|switch)$/.test(first.name.getText()));
  return isBlock ? undefined : snippet;
}

function asStatements(context: DraftContext, { path, name, value }: FunctionSite, replacement: string): Snippet {
  const snippet = new Snippet(context, path, replacement, "body");
  const [only, ...others] = snippet.nodes.filter((node) => !ts.isEmptyStatement(node));
  if (snippet.escapes) {
    context.draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: `The replacement closes the body of ${name} and goes on outside it.`,
      remedy: "Balance its braces, or use mode replace-node.",
      places: [{ path, offset: value.getStart(), reason: "the function" }],
    });
  }
  if (!only || others.length > 0 || !snippet.parses) return snippet;
  if (ts.isFunctionDeclaration(only) && nameChildOf(only)?.getText() === name) {
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `The replacement is all of ${name}, and not its body. Use mode replace-node, or give only the statements.`,
    );
  }
  const isBraced = ts.isBlock(only) && /^\s*\{/.test(replacement) && /^[\s;]*$/.test(snippet.slice(only.end));
  if (!isBraced) return snippet;
  return new Snippet(context, path, snippet.slice(only.getStart() + 1, only.end - 1).replace(/^[ \t]+/, ""), "body");
}

function writeExpression({ draft }: DraftContext, { path }: FunctionSite, body: ts.Node, snippet: Snippet): void {
  const fitted = snippet.fitted(indentOf(body), styleOf(body.getSourceFile()).indentUnit);
  const { text, nodes } = fitted;
  const needsBrackets = nodes.length > 1 || nodes[0]?.getText().startsWith("{");
  const closing = fitted.slice(nodes.at(-1)?.end ?? 0).includes("//") ? `\n${indentOf(body)}` : "";
  draft.changes.replace({ path, ...spanOf(body) }, needsBrackets || closing ? `(${text}${closing})` : text);
}

function writeStatements({ draft }: DraftContext, site: FunctionSite, body: ts.Node, snippet: Snippet): void {
  const { path, value } = site;
  const sourceFile = body.getSourceFile();
  const { text } = sourceFile;
  const unit = styleOf(sourceFile).indentUnit;
  const isBlock = ts.isBlock(body);
  const outer = isBlock && startsLine(text, body.end - 1) ? indentAt(text, body.end - 1) : indentOf(value);
  const first = isBlock ? body.statements[0] : undefined;
  const inner = first && startsLine(text, first.getStart()) ? indentOf(first) : outer + unit;
  const code = snippet.fitted(inner, unit).text;

  const staysOnOneLine = first !== undefined && !/[\r\n]/.test(body.getText()) && !/[\r\n]|\/\//.test(code);
  const laidOut = staysOnOneLine ? ` ${code} ` : `\n${inner}${code}\n${outer}`;
  const content = code === "" ? "" : laidOut;
  if (isBlock) {
    draft.changes.replace({ path, start: body.getStart() + 1, end: body.end - 1 }, content);
  } else {
    const followsArrow = text.slice(body.pos, body.getStart()).trim() === "";
    const start = followsArrow ? body.pos : body.getStart();
    draft.changes.replace({ path, start, end: body.end }, `${followsArrow ? " " : ""}{${content}}`);
  }
}
