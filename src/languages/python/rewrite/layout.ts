import type { ChangeSet, NewText } from "../../../plan/change-set.js";
import type { Span } from "../../../workspace/text-file.js";
import { unitOf } from "../../shared/syntactic/replace-method/function-site.js";
import { commentedSpanOf, tokenBefore, verbatimSpansIn } from "../../shared/syntactic/trivia.js";
import { indentAt, type Pieces, reindent, startsLine } from "../../shared/text/indentation.js";
import type { TreeNode } from "../../shared/tree/tree.js";
import type { SourceFile } from "../projects/project.js";
import { pythonDescription } from "../syntax/description.js";

export interface Replacement extends Span {
  text: string;
}

export function indentUnitIn({ root }: SourceFile): string {
  return unitOf(pythonDescription, root);
}

/** The indentation of a statement, or the one it would have if it had a line of its own. */
export function indentOf(file: SourceFile, statement: TreeNode): string {
  const { source } = file.root;
  const first = statement.parent?.parts[0] ?? statement;
  if (startsLine(source, first.start)) return indentAt(source, first.start);
  return indentAt(source, statement.parent?.parent?.start ?? 0) + indentUnitIn(file);
}

/** A traced copy of source text for another depth, with some parts replaced. Its first line is not indented. */
export function copyIndented(
  changes: ChangeSet,
  file: SourceFile,
  span: Span,
  indents: { from: string; to: string },
  replacements: readonly Replacement[] = [],
): Pieces {
  const pieces: Pieces = [];
  let start = span.start;
  for (const next of [...replacements, { start: span.end, end: span.end, text: "" }]) {
    const part = { start, end: next.start };
    const verbatim = verbatimSpansIn(pythonDescription, file.root, part);
    pieces.push(...reindent(changes.copyOf(file.span(part)), { ...indents, verbatim }), next.text);
    start = next.end;
  }
  return pieces;
}

/** Puts lines before a statement, and first gives it a line of its own if it shares one with its header. */
export function insertBefore(changes: ChangeSet, file: SourceFile, statement: TreeNode, text: NewText): void {
  const { path, root } = file;
  const indent = indentOf(file, statement);
  const first = statement.parent?.parts[0] ?? statement;
  if (!startsLine(root.source, first.start))
    changes.replace(
      { path, start: tokenBefore(root, first.start)?.end ?? first.start, end: first.start },
      `\n${indent}`,
    );
  if (statement !== first && !startsLine(root.source, statement.start))
    changes.insert({ path, offset: statement.start }, [text, "; "].flat());
  else
    changes.insert({ path, offset: commentedSpanOf(pythonDescription, statement).start }, [text, `\n${indent}`].flat());
}
