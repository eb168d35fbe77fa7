// With `noUnusedLocals`, a helper that only the deleted code used would fail the build, so it goes too.

import * as ts from "typescript/ast";
import { findWord } from "../../../../workspace/mentions.js";
import { listSome } from "../../../../workspace/wording.js";
import type { DraftContext } from "../../../api/language.js";
import { layoutOf } from "../../projects/layouts.js";
import { declaredIn, isExported, isGlobalVariable } from "../../scopes/variables.js";
import { evaluatedPartOf, isDecorated, mattersWhenRun } from "../../semantics/effects/declaration-effects.js";
import { hasModifier, isNameNode, isParameterProperty, nameChildOf, nodeAt, walk } from "../../syntax/nodes.js";
import { outsideOf } from "./remove-code.js";
import type { RemovedCode } from "./removed-code.js";

/** What no other file can use. */
interface Helper {
  name: string;
  declarations: ts.Node[];
  uses: ts.Node[];
}

/** The declarations to remove as well. One that may matter when it runs stays, and fails the plan. */
export function orphanedHelpers(context: DraftContext, { file, nodes }: RemovedCode): ts.Node[] {
  const { path, sourceFile } = file;
  if (layoutOf(context).ownerOf(path)?.config?.options.noUnusedLocals !== true) return [];
  const waiting = new Set([...variablesOf(sourceFile), ...privateMembersOf(sourceFile)]);
  const canGo = (node: ts.Node): boolean =>
    (ts.isStatement(node) || ts.isClassElement(node) || ts.isVariableStatement(node.parent.parent)) &&
    !isDecorated(node) &&
    !mattersWhenRun(context, path, evaluatedPartOf(node));
  const gone: Helper[] = [];
  for (let size = -1; size !== waiting.size; ) {
    size = waiting.size;
    const remains = outsideOf([...nodes, ...gone.flatMap(({ declarations }) => declarations)]);
    for (const helper of waiting) {
      const uses = helper.uses.filter(outsideOf(helper.declarations));
      if (uses.length === 0 || uses.some(remains) || !helper.declarations.every(remains)) continue;
      waiting.delete(helper);
      if (helper.declarations.every(canGo)) gone.push(helper);
    }
  }

  const { draft } = context;
  if (gone.length > 0) draft.action += `, with ${listSome(gone.map(({ name }) => name))}, which only that used`;
  return gone.flatMap(({ declarations }) => declarations);
}

function variablesOf(sourceFile: ts.SourceFile): Helper[] {
  return declaredIn(sourceFile)
    .filter(
      (each) => !/^(import|parameter|type-parameter)$/.test(each.kind) && !isExported(each) && !isGlobalVariable(each),
    )
    .filter(({ scope }) => !ts.isEnumDeclaration(scope))
    .map(({ name, declarations, uses }) => ({
      name,
      declarations: declarations.map(({ parent }) => parent),
      uses: uses.map(({ node }) => node),
    }));
}

/** Each name or string in the file that is spelled like a member counts as its use. */
function privateMembersOf(sourceFile: ts.SourceFile): Helper[] {
  const members: Helper[] = [];
  walk(sourceFile, (node) => {
    const key = ts.isClassElement(node) || isParameterProperty(node) ? nameChildOf(node) : undefined;
    if (!key || !isNameNode(key) || !(ts.isPrivateIdentifier(key) || hasModifier(node, ts.SyntaxKind.PrivateKeyword)))
      return;
    const uses = findWord(sourceFile.text, key.text).map((offset) => nodeAt(sourceFile, offset));
    members.push({
      name: key.text,
      declarations: [node],
      uses: uses.filter((each) => isNameNode(each) && each.text === key.text),
    });
  });
  return members;
}
