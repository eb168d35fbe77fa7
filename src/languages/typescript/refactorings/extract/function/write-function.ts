import * as ts from "typescript/ast";
import type { Span } from "../../../../../workspace/text-file.js";
import { type Pieces, startsLine } from "../../../../shared/text/indentation.js";
import { indentOf } from "../../../rewrite/indentation.js";
import { needsLeadingSemicolon } from "../../../rewrite/precedence.js";
import { bareBodyOf, bracedBody, isSimple, startWithAnnotations } from "../../../rewrite/statements.js";
import { isStatementList } from "../../../scopes/nesting.js";
import { commentedSpanOf, commentsBetween, endOfLineComments, writtenEndOf } from "../../../syntax/comments.js";
import type { ExtractRewriter } from "../extract-rewriter.js";
import type { SelectedCode } from "../selection.js";
import { callStatements, callText } from "./call-site.js";
import { declarationText } from "./declaration.js";
import type { Design } from "./design.js";

/** Moves the code into its function, and leaves the call. */
export function writeFunction(design: Design, name: string, rewriter: ExtractRewriter): void {
  const { facts, placement, protocol } = design;
  const { anchor, form } = placement;
  const isLocal = form === "nested" || form === "arrow";
  const span = protocol ? spanWithComments(facts.code) : facts.code.span;
  const declaration = declarationText(design, name, span, rewriter);
  writeCall(design, name, rewriter, span, isLocal ? declaration.flat() : undefined);
  if (isLocal) return;
  const { text } = rewriter.file.sourceFile;
  const { start, end } = commentedSpanOf(anchor);
  const after = Math.max(end, endOfLineComments(text, end), span.end);
  const isOneLine = form === "method" && !startsLine(text, start);
  const close = isOneLine && ts.isPropertyDeclaration(anchor) && text[end - 1] !== ";" ? ";" : "";
  const isCrowded = /^[ \t]*\r?\n[ \t]*[^\s}]/.test(text.slice(after, ts.skipTrivia(text, after) + 1));
  rewriter.insert(after, indentOf(anchor), [`${close}\n\n`, ...declaration]);
  if (isCrowded) rewriter.insert(after, "", ["\n"]);
}

/** Replaces the code in `span` with a call. `local` declares the function ahead of it. */
export function writeCall(design: Design, name: string, rewriter: ExtractRewriter, span: Span, local?: Pieces): void {
  const { facts, placement, protocol } = design;
  const [first] = facts.code.nodes;
  if (protocol) {
    replaceStatements(rewriter, first, span, callStatements(design, protocol, name, rewriter), local);
    return;
  }
  const call = callText(design, name, rewriter);
  const shape = facts.isGenerator ? "assignment" : facts.isAsync ? "await" : "call";
  rewriter.standIn(first, design.isBoxed ? { text: [`(${call}).value`], shape: "member" } : { text: [call], shape });
  if (local) rewriter.putAhead(placement.anchor, local);
}

/** The statements with the comments that were selected, and those that must not be parted from them. */
function spanWithComments({ nodes, span }: SelectedCode): Span {
  const [first] = nodes;
  const last = nodes.at(-1) ?? first;
  const { text } = first.getSourceFile();
  const end = writtenEndOf(last);
  const leading = commentsBetween(text, first.pos, first.getStart()).find((comment) => comment.end > span.start);
  const trailing = commentsBetween(text, end, ts.skipTrivia(text, end)).findLast((comment) => comment.start < span.end);
  const start = Math.min(leading?.start ?? first.getStart(), startWithAnnotations(first));
  return { start, end: Math.max(trailing?.end ?? end, startsLine(text, start) ? endOfLineComments(text, end) : end) };
}

function replaceStatements(
  rewriter: ExtractRewriter,
  first: ts.Node,
  span: Span,
  statements: string[],
  local: Pieces | undefined,
): void {
  const { sourceFile: file } = rewriter.file;
  const { text } = file;
  const lines = [...statements];
  const [head = ""] = lines;
  if (head.startsWith("(") && (local ? !rewriter.style.semicolon : needsLeadingSemicolon(head, first)))
    lines[0] = `;${head}`;
  const next = ts.skipTrivia(text, span.end);
  const runsOn =
    /[([`<+\-/]/.test(text[next] ?? "") ||
    !(/[\r\n]/.test(text.slice(span.end, next)) || /^[};]?$/.test(text[next] ?? ""));
  if (runsOn && !/[;}]$/.test(lines.at(-1) ?? "")) lines.push(`${lines.pop()};`);

  if (!isStatementList(first.parent) && (local || !isSimple(lines))) {
    const outer = bareBodyOf(first, span.end);
    rewriter.replace(outer, bracedBody(rewriter, first, outer, [local ?? "", ...lines]));
    return;
  }
  // A comment above the code describes the call.
  if (local) rewriter.insert(Math.min(span.start, commentedSpanOf(first).start), indentOf(first), [local, "\n"]);
  rewriter.replace({ file, ...span }, lines.join("\n"));
}
