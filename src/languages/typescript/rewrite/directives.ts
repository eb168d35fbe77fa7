// "use strict" counts only as one of the first statements of a file or function. So an edit next to it, such as
// removing the one statement above it, can switch it on or off.

import * as ts from "typescript/ast";
import { replay } from "../../../plan/replay.js";
import type { DraftContext } from "../../api/language.js";
import { parseFile } from "../compiler/parse.js";
import { accessOf } from "../scopes/access.js";
import { useOf } from "../scopes/variables.js";
import { settledValueOf } from "../semantics/effects/callees.js";
import { isContainerLiteral } from "../semantics/effects/walker.js";
import { isSourceFile } from "../syntax/file-types.js";
import { isExportsObject, isPrologue, isReparsed, nodeAt, walk } from "../syntax/nodes.js";

const USE_STRICT = /(["'])use strict\1/g;

/** Objects where the draft's edits change whether a "use strict" has an effect. Call it after the last edit. */
export function checkDirectives(context: DraftContext): void {
  const { draft, snapshot, workspace } = context;
  const { changes } = draft;
  const textOf = (path: string): string => snapshot.tryDocument(path)?.text ?? "";
  const paths = changes.editedFiles().filter((path) => isSourceFile(path) && textOf(path).includes("use strict"));
  if (paths.length === 0 || draft.objections.length > 0) return;
  const after = { workspace, snapshot: replay(snapshot, [changes.toWorkspaceEdit()]) };
  for (const path of paths) {
    const file = parseFile(context, path);
    for (const { index: offset } of textOf(path).matchAll(USE_STRICT)) {
      const statement = nodeAt(file, offset).parent;
      if (!statement || !ts.isExpressionStatement(statement)) continue;
      const was = isInForce(statement);
      const isChanged = changes
        .placesAfter({ path, offset })
        .map((place) => nodeAt(parseFile(after, place.path), place.offset).parent)
        .some((copy) => isInForce(copy) !== was);
      if (!isChanged) continue;
      draft.object({
        name: "E_UNSAFE_REFACTORING",
        problem: 'A "use strict" would apply to other code than it does now.',
        remedy: 'Put "use strict" on the first line of the file, or remove it, first.',
        places: [{ path, offset, reason: was ? "is in force here" : "has no effect where it stands" }],
      });
    }
  }
}

function isInForce(statement: ts.Node): boolean {
  return isStrict(statement.parent);
}

/** Whether the code at a node runs in strict mode. */
export function isStrict(node: ts.Node): boolean {
  const makesStrict = (each: ts.Node): boolean =>
    ts.isClassLikeDeclaration(each) ||
    (ts.isSourceFile(each) && ts.isExternalModule(each)) ||
    directivesOf(each).some(isUseStrict);
  return ts.findAncestor(node, makesStrict) !== undefined;
}

/** The first thing in some code that depends on the mode or sets it, such as an assignment to a frozen object. */
export function modeSensitivePartOf(code: ts.Node): ts.Node | undefined {
  let found = directivesOf(code).find(isUseStrict);
  walk(code, (node) => {
    if (found || ts.isClassLikeDeclaration(node) || directivesOf(node).some(isUseStrict)) return false;
    const use = ts.isIdentifier(node) ? useOf(node) : undefined;
    const isSensitive =
      node.kind === ts.SyntaxKind.ThisKeyword ||
      ts.isWithStatement(node) ||
      (use && !use.variable && (use.writes || /^(arguments|eval)$/.test(use.node.text))) ||
      (ts.isAccessExpression(node) && accessOf(node).writes && !isPlainObject(node.expression)) ||
      (ts.isFunctionDeclaration(node) && ts.isBlock(node.parent) && !ts.isFunctionLikeDeclaration(node.parent.parent));
    if (isSensitive) found = node;
    return true;
  });
  return found;
}

function isPlainObject(object: ts.Node): boolean {
  return isExportsObject(object) || isContainerLiteral(settledValueOf(object));
}

function directivesOf(node: ts.Node): ts.Node[] {
  if (!ts.isSourceFile(node) && !(ts.isBlock(node) && ts.isFunctionLikeDeclaration(node.parent))) return [];
  const statements = node.statements.filter((each) => !isReparsed(each));
  const end = statements.findIndex((each) => !isPrologue(each));
  return statements.slice(0, end === -1 ? undefined : end);
}

function isUseStrict(directive: ts.Node): boolean {
  return /^.use strict\W/.test(directive.getText());
}
