import * as ts from "typescript/ast";
import type { Span } from "../../../../../workspace/text-file.js";
import { type Pieces, startsLine } from "../../../../indentation.js";
import { needsLeadingSemicolon } from "../../../behaviour/precedence.js";
import { isStatementList } from "../../../behaviour/scopes.js";
import { commentedSpanOf, commentsBetween, endOfLineComments, writtenEndOf } from "../../../syntax/comments.js";
import { indentOf } from "../../../syntax/indentation.js";
import { type Rewrite, startWithAnnotations } from "../rewrite.js";
import type { SelectedCode } from "../selection.js";
import { callStatements, callText } from "./call-site.js";
import { declarationText } from "./declaration.js";
import type { Design } from "./design.js";

/** Moves the code into its function, and leaves the call. */
export function writeFunction(design: Design, name: string, rewrite: Rewrite): void {
  const { facts, placement, protocol } = design;
  const { anchor, form } = placement;
  const [first] = facts.code.nodes;
  const isLocal = form === "nested" || form === "arrow";
  const span = protocol ? spanWithComments(facts.code) : facts.code.span;
  const declaration = declarationText(
    design,
    name,
    span,
    isLocal ? rewrite.indentAhead(anchor) : indentOf(anchor),
    rewrite,
  );
  if (protocol) {
    replaceStatements(
      rewrite,
      first,
      span,
      callStatements(design, protocol, name, rewrite),
      isLocal ? declaration : undefined,
    );
  } else {
    const call = callText(design, name, rewrite);
    const shape = facts.isGenerator ? "assignment" : facts.isAsync ? "await" : "call";
    if (design.isBoxed) rewrite.replaceExpression(first, `(${call}).value`);
    else rewrite.replaceExpression(first, call, shape);
    if (isLocal) rewrite.insertBefore(anchor, declaration);
  }
  if (isLocal) return;
  const { text } = rewrite.file.sourceFile;
  const { start, end } = commentedSpanOf(anchor);
  const after = { start, end: Math.max(end, endOfLineComments(text, end), span.end) };
  const isOneLine = form === "method" && !startsLine(text, start);
  const close = isOneLine && ts.isPropertyDeclaration(anchor) && text[end - 1] !== ";" ? ";" : "";
  const isCrowded = /^[ \t]*\r?\n[ \t]*[^\s}]/.test(text.slice(after.end, ts.skipTrivia(text, after.end) + 1));
  rewrite.surround(after, "", [`${close}\n\n${indentOf(anchor)}`, ...declaration, isCrowded ? "\n" : ""]);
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
  rewrite: Rewrite,
  first: ts.Node,
  span: Span,
  statements: string[],
  local: Pieces | undefined,
): void {
  const { text } = rewrite.file.sourceFile;
  const isListed = isStatementList(first.parent);
  const indent = rewrite.indentAhead(first);
  const lines = statements.map((statement) => statement.replaceAll("\n", `\n${indent}`));
  const [head = ""] = lines;
  if (head.startsWith("(") && (local ? !rewrite.style.semicolon : needsLeadingSemicolon(head, first)))
    lines[0] = `;${head}`;
  const next = ts.skipTrivia(text, span.end);
  const runsOn =
    /[([`<+\-/]/.test(text[next] ?? "") ||
    !(/[\r\n]/.test(text.slice(span.end, next)) || /^[};]?$/.test(text[next] ?? ""));
  if (runsOn && !/[;}]$/.test(lines.at(-1) ?? "")) lines.push(`${lines.pop()};`);

  if (!isListed && (local || lines.length > 1 || head.startsWith("if ") || /^(?:const|let) /.test(head))) {
    rewrite.replaceWithBlock({ node: first, end: span.end }, [...(local ? [local] : []), ...lines]);
    return;
  }
  // A comment above the code describes the call.
  const start = Math.min(span.start, commentedSpanOf(first).start);
  if (local) rewrite.surround({ start, end: span.end }, [...local, `\n${indent}`], "");
  rewrite.replace(span, lines.join(`\n${indent}`));
}
