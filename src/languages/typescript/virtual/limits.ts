// What is sound in a module, and not in a component.

import * as ts from "typescript/ast";
import { type ChangeSet, plainText } from "../../../plan/change-set.js";
import type { Citation } from "../../../plan/draft.js";
import { refusal } from "../../../plan/refusal.js";
import type { DraftContext } from "../../api/language.js";
import { parseFile } from "../compiler/parse.js";
import { isComponentFile } from "../components/virtual-files.js";
import { spanOf, unwrap } from "../syntax/nodes.js";
import { contains, isGenerated, nearestSource } from "./positions.js";
import type { Projection } from "./projection.js";

/** A template holds only expressions, so nothing can be worked out ahead of one. */
export function refuseStatementsInTemplates(projection: Projection, changes: ChangeSet): void {
  const places = [...changes.edits()].flatMap(({ path, start, pieces }): Citation[] => {
    const code = projection.codeOf(path);
    const isInTemplate = code && isGenerated(code, start) && start < code.text.length;
    if (!isInTemplate || !/(^|[;\n])\s*(const|let|var|if|for|return)\b/.test(plainText(pieces))) return [];
    const source = nearestSource(projection, { path, offset: start });
    return [{ path: source.path, offset: source.start, reason: "needs a statement" }];
  });
  if (places.length === 0) return;
  throw refusal(projection.real, {
    name: "E_UNSAFE_REFACTORING",
    problem: "To keep the order in which its code runs, a template would need a statement, which it cannot hold.",
    remedy: "First move that expression into a function of the component's script.",
    places,
  });
}

/** A component's script runs once for each instance, and a module only once. `context` is virtual. */
export function objectToSharedState(context: DraftContext): void {
  const edits = [...context.draft.changes.edits()];
  const copies = edits.flatMap(({ path, pieces }) =>
    pieces.flatMap((piece) => {
      if (typeof piece === "string" || piece.origin.path === path || !isComponentFile(piece.origin.path)) return [];
      return { path: piece.origin.path, start: piece.origin.offset, end: piece.origin.offset + piece.text.length };
    }),
  );
  const places = [...new Set(copies.map(({ path }) => path))].flatMap((path) =>
    stateIn(parseFile(context, path))
      .filter((name) => copies.some((copy) => copy.path === path && contains(copy, spanOf(name))))
      .map((name) => ({ path, offset: name.getStart(), reason: `each instance makes its own ${name.getText()}` })),
  );
  if (places.length === 0) return;
  context.draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: "Outside the component, all of its instances would share one value.",
    remedy: "Extract a function that makes the value, and move that.",
    places,
  });
}

/** The variables whose value can change, or is worked out when the script runs. */
function stateIn({ statements }: ts.SourceFile): ts.Node[] {
  return statements.filter(ts.isVariableStatement).flatMap(({ declarationList }) =>
    declarationList.declarations
      .filter(({ initializer }) => {
        const value = initializer && unwrap(initializer);
        const isFixed =
          value &&
          (ts.isFunctionLike(value) ||
            ts.isLiteralExpression(value) ||
            initializer.getText().endsWith("as const") ||
            /^(true|false|-\d+)$/.test(value.getText()));
        return !isFixed || !(declarationList.flags & ts.NodeFlags.Const);
      })
      .map(({ name }) => name),
  );
}
