import type { DraftContext } from "../../../api/language.js";
import { commentedSpanOf } from "../../../shared/syntactic/trivia.js";
import { startsLine } from "../../../shared/text/indentation.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { ImportSpec } from "../../modules/read-imports.js";
import type { SourceFile } from "../../projects/project.js";
import { ImportStyle } from "../../rewrite/import-style.js";
import { indentOf, type Replacement } from "../../rewrite/layout.js";
import { pythonDescription } from "../../syntax/description.js";
import { frameOf, type Occurrence } from "../../syntax/names.js";
import { docstringOf } from "../../syntax/nodes.js";

/** Whether a name is used only once a function is called, or never evaluated. */
export function canWait(file: SourceFile, { node, isQuoted, scope }: Occurrence): boolean {
  if (!node.closest("type")) return frameOf(scope).node.closest("function_definition") !== undefined;
  // A base class or a decorator may evaluate the types of a class's fields.
  const isField = scope.kind === "class" && node.closest("assignment") !== undefined;
  const isLocal = scope.kind === "function" && node.closest("type")?.parent?.is("assignment");
  return (isQuoted || isLocal || file.defersAnnotations) && !(isField && scope.node.field("superclasses"));
}

/** Imports at the start of each function that holds one of the uses. They run on a call, so they close no cycle. */
export function deferredImports(
  { draft }: DraftContext,
  file: SourceFile,
  uses: readonly Occurrence[],
  specsOf: (use: Occurrence) => ImportSpec[],
): Replacement[] {
  const bodies = new Map<TreeNode, ImportSpec[]>();
  for (const use of uses) {
    const body = use.node.lineage().findLast((each) => each.fills("function_definition", "body"));
    if (body) bodies.set(body, [...(bodies.get(body) ?? []), ...specsOf(use)]);
  }
  return [...bodies].map(([body, specs]) => {
    const first = body.parts[docstringOf(body) ? 1 : 0] ?? body;
    const indent = indentOf(file, first);
    const lines = new ImportStyle(file).linesOf(specs, indent);
    const message = `"${lines.join("; ").replace(/\s+/g, " ")}" goes inside the function, since at the top it would close a cycle or run too early.`;
    draft.warn("deferred_import", message, { path: file.path, offset: body.start });
    if (!startsLine(file.root.source, first.start))
      return { start: first.start, end: first.start, text: `${lines.join("; ")}; ` };
    const { start } = commentedSpanOf(pythonDescription, first);
    return { start, end: start, text: `${lines.join(`\n${indent}`)}\n\n${indent}` };
  });
}

/** `if TYPE_CHECKING:` with these imports. */
export function guardedImports(file: SourceFile, specs: readonly ImportSpec[], indent: string): string {
  const lines = new ImportStyle(file).linesOf(specs, indent);
  return `if TYPE_CHECKING:${lines.map((line) => `\n${indent}${line}`).join("")}`;
}

export const TYPE_CHECKING: ImportSpec = { from: "typing", imported: "TYPE_CHECKING", alias: undefined };
