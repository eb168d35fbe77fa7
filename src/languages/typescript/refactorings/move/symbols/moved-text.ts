import * as ts from "typescript/ast";
import { inTextOrder, type Splice } from "../../../../../plan/replay.js";
import type { Span } from "../../../../../workspace/text-file.js";
import { type Pieces, startsLine } from "../../../../shared/text/indentation.js";
import { namesDeclaredBy } from "../../../modules/export-entries.js";
import { indentOf, reindentCode } from "../../../rewrite/indentation.js";
import { styleOf } from "../../../rewrite/style.js";
import { commentedSpanOf, commentsBetween, endOfLineComments, writtenEndOf } from "../../../syntax/comments.js";
import { assignmentIn, hasModifier, isReparsed, spanOf, walk } from "../../../syntax/nodes.js";
import type { Job } from "./job.js";
import { assignedExportIn, type Unit } from "./units.js";

export const PRAGMA = /@(ts-check|ts-nocheck|jsx\w*|flow)\b/;

/** The moved code with its comments, as traced text. `exported` are the names that must have an `export`. */
export function movedText(job: Job, splices: readonly Splice[], exported: ReadonlySet<string>): Pieces {
  const { text } = job.source.sourceFile;
  const pieces: Pieces = [];
  let end: number | undefined;
  for (const unit of job.moving.written) {
    const { span, ending } =
      unit.node === unit.statement ? { span: commentedSpanOf(unit.node), ending: [] } : itemOf(unit);
    const loose = looseComments(job, end ?? 0, span.start);
    const isTight = end !== undefined && /^[ \t,]*\r?\n?[ \t]*$/.test(text.slice(end, span.start));
    if (end !== undefined) pieces.push(isTight ? "\n" : "\n\n");
    pieces.push(...loose.flatMap((comment) => [...comment, "\n\n"]));
    const code = copy(job, span, [...headOf(job, unit, exported), ...splices, ...forJsx(job, unit), ...ending]);
    const from = ts.isObjectLiteralElement(unit.node) ? indentOf(unit.node) : "";
    pieces.push(...reindentCode(job.context, job.source.path, code, { from, to: "" }));
    end = span.end;
  }
  return [...pieces, ...looseComments(job, end ?? 0, text.length).flatMap((comment) => ["\n\n", ...comment])];
}

/** In a merge, the paragraphs of comment that belong to no statement, and that the destination lacks. */
function looseComments(job: Job, from: number, to: number): Pieces[] {
  const { text, statements, endOfFileToken } = job.source.sourceFile;
  if (!job.moving.isWholeFile) return [];
  return [...statements.filter((each) => !isReparsed(each)), endOfFileToken].flatMap((node) => {
    const end = node === endOfFileToken ? text.length : commentedSpanOf(node).start;
    const comments = commentsBetween(text, node.pos, end).filter(
      ({ start, end }) => from <= start && end <= to && startsLine(text, start) && !PRAGMA.test(text.slice(start, end)),
    );
    const span = { start: comments[0]?.start ?? 0, end: comments.at(-1)?.end ?? 0 };
    return job.destination?.sourceFile.text.includes(text.slice(span.start, span.end)) ? [] : [copy(job, span, [])];
  });
}

/** Where `export` goes: after any decorators. */
export function exportOffsetOf(statement: ts.Node): number {
  const decorator = statement.forEachChild(
    () => undefined,
    (children) => children.findLast(ts.isDecorator),
  );
  return decorator ? ts.skipTrivia(statement.getSourceFile().text, decorator.end) : statement.getStart();
}

/** An item of a list becomes a statement, so it ends in a semicolon where it had a comma. */
function itemOf({ node }: Unit): { span: Span; ending: Splice[] } {
  const sourceFile = node.getSourceFile();
  const { text } = sourceFile;
  const [span, start] = [commentedSpanOf(node), writtenEndOf(node)];
  const end = start + (/^[ \t]*[,;]/.exec(text.slice(start, start + 80))?.[0].length ?? 0);
  const commented = text[end - 1] === "," && startsLine(text, span.start) ? endOfLineComments(text, end) : end;
  return {
    span: { start: span.start, end: Math.max(span.end, commented) },
    ending: [{ start, end, text: ts.isMethodDeclaration(node) ? "" : styleOf(sourceFile).semicolon }],
  };
}

/** In a .tsx file, `<T>(x) => x` would open a tag. */
function forJsx({ source, path }: Job, unit: Unit): Splice[] {
  const splices: Splice[] = [];
  if (!path.endsWith(".tsx") || source.path.endsWith(".tsx")) return splices;
  walk(unit.node, (node) => {
    const [only, ...others] = (ts.isArrowFunction(node) && node.typeParameters) || [];
    if (only && others.length === 0 && !only.constraint && source.sourceFile.text[only.end] !== ",")
      splices.push({ start: only.end, end: only.end, text: "," });
  });
  return splices;
}

function headOf(job: Job, { node, statement, names }: Unit, exported: ReadonlySet<string>): Splice[] {
  const { source } = job;
  const insert = (offset: number, text: string): Splice => ({ start: offset, end: offset, text });
  const isExported = hasModifier(statement, ts.SyntaxKind.ExportKeyword);
  const gainsExport = !isExported && !source.isCommonJs && namesDeclaredBy(node).some(({ text }) => exported.has(text));
  if (ts.isVariableStatement(statement) && node !== statement) {
    const keywords = source.sourceFile.text
      .slice(statement.getStart(), statement.declarationList.declarations.pos)
      .trim();
    return [insert(node.getStart(), `${gainsExport ? "export " : ""}${keywords} `)];
  }
  if (ts.isMethodDeclaration(node)) {
    const text = `${hasModifier(node, ts.SyntaxKind.AsyncKeyword) ? "async " : ""}function${node.asteriskToken ? "*" : ""} `;
    return [{ start: node.getStart(), end: node.name.getStart(), text }];
  }
  if (ts.isPropertyAssignment(node)) {
    const colon = ts.skipTrivia(source.sourceFile.text, node.name.end);
    return [{ start: node.getStart(), end: colon + 1, text: `const ${names[0]} =` }];
  }
  const assignment = assignedExportIn(source, node) === undefined ? undefined : assignmentIn(node);
  if (assignment) return [{ ...spanOf(assignment.left), text: `const ${names[0]}` }];
  const keyword = statement.getModifiers()?.find(({ kind }) => kind === ts.SyntaxKind.DefaultKeyword);
  if (keyword && job.exportNameOf(names[0] ?? "") !== "default")
    return [{ start: keyword.getStart(), end: ts.skipTrivia(source.sourceFile.text, keyword.end), text: "" }];
  return gainsExport ? [insert(exportOffsetOf(statement), "export ")] : [];
}

function copy(
  { context: { draft, snapshot }, source: { path }, destination }: Job,
  span: Span,
  splices: readonly Splice[],
): Pieces {
  const { text, lineEnd } = snapshot.document(path);
  const convertsLines = destination !== undefined && snapshot.document(destination.path).lineEnd !== lineEnd;
  const pieces: Pieces = [];
  let done = span.start;
  const copyUpTo = (end: number): void => {
    const from = done;
    for (const { 0: old, index } of convertsLines ? text.slice(from, end).matchAll(/\r\n|\n|\r/g) : []) {
      pieces.push(draft.changes.copyOf({ path, start: done, end: from + index }), "\n");
      done = from + index + old.length;
    }
    pieces.push(draft.changes.copyOf({ path, start: done, end }));
  };
  for (const splice of inTextOrder(splices).filter(({ start, end }) => span.start <= start && end <= span.end)) {
    copyUpTo(splice.start);
    pieces.push(splice.text);
    done = splice.end;
  }
  copyUpTo(span.end);
  return pieces;
}
