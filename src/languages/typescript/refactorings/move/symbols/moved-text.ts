import * as ts from "typescript/ast";
import { inTextOrder, type Splice } from "../../../../../plan/replay.js";
import type { Span } from "../../../../../workspace/text-file.js";
import type { Pieces } from "../../../../indentation.js";
import { assignmentIn, namesDeclaredBy } from "../../../imports/export-entries.js";
import { commentedSpanOf, writtenEndOf } from "../../../syntax/comments.js";
import { hasModifier, spanOf } from "../../../syntax/nodes.js";
import { styleOf } from "../../../syntax/style.js";
import { assignedExportIn, type Unit } from "./cargo.js";
import type { Job } from "./job.js";

/** The moved code with its comments, as traced text. `exported` are the names that must have an `export`. */
export function movedText(job: Job, splices: readonly Splice[], exported: ReadonlySet<string>): Pieces {
  const { text } = job.source.sourceFile;
  const pieces: Pieces = [];
  let end: number | undefined;
  for (const unit of job.cargo.written) {
    const span = commentedSpanOf(unit.node);
    const isTight = end !== undefined && /^[ \t,]*\r?\n?[ \t]*$/.test(text.slice(end, span.start));
    if (end !== undefined) pieces.push(isTight ? "\n" : "\n\n");
    pieces.push(...copy(job, span, [...headOf(job, unit, exported), ...splices]));
    end = span.end;
  }
  return pieces;
}

/** Where `export` goes: after any decorators. */
export function exportOffsetOf(statement: ts.Node): number {
  const decorator = statement.forEachChild(
    () => undefined,
    (children) => children.findLast(ts.isDecorator),
  );
  return decorator ? ts.skipTrivia(statement.getSourceFile().text, decorator.end) : statement.getStart();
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
    return [
      insert(node.getStart(), `${gainsExport ? "export " : ""}${keywords} `),
      insert(writtenEndOf(node), styleOf(source.sourceFile).semicolon),
    ];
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
