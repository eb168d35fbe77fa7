// What keeps a function from becoming a static method, and how it reads as one.

import * as ts from "typescript/ast";
import type { DraftContext } from "../../../../api/language.js";
import type { Pieces } from "../../../../shared/text/indentation.js";
import { isStrict, modeSensitivePartOf } from "../../../rewrite/directives.js";
import { joinText, type Rewriter } from "../../../rewrite/rewriter.js";
import { statement } from "../../../rewrite/statements.js";
import { code } from "../../../rewrite/values.js";
import { accessOf } from "../../../scopes/access.js";
import { contextUsesOf } from "../../../scopes/context-uses.js";
import { variableOf } from "../../../scopes/variables.js";
import { cannot, gapAt, objectTo } from "../../../semantics/objections.js";
import { commentedSpanOf } from "../../../syntax/comments.js";
import { overloadsBefore } from "../../../syntax/declarations.js";
import { hasModifier, isReparsed } from "../../../syntax/nodes.js";

export interface StaticMethod {
  name: string;
  nameNode: ts.Identifier;
  /** Its overloads and itself, or the statement of its constant. */
  statements: [ts.Statement, ...ts.Statement[]];
}

export function readFunction(context: DraftContext, node: ts.Node): StaticMethod {
  const isConstant = ts.isVariableDeclaration(node) && node.parent.flags & ts.NodeFlags.Const;
  const value = isConstant ? node.initializer : node;
  const last = isConstant ? node.parent.parent : node;
  const nameNode = ts.isVariableDeclaration(node) || ts.isFunctionDeclaration(node) ? node.name : undefined;
  const isAlone = !ts.isVariableStatement(last) || last.declarationList.declarations.length === 1;
  if (
    !value ||
    !ts.isFunctionLikeDeclaration(value) ||
    !value.body ||
    !nameNode ||
    !ts.isIdentifier(nameNode) ||
    !ts.isSourceFile(last.parent) ||
    !isAlone
  ) {
    const concern = {
      problem: "Only a function that is declared at the top of its file can become a static method.",
      remedy: "Leave this out, or move it without into.",
    };
    throw cannot(context, concern, [node, "is no such function"]);
  }
  const name = nameNode.text;
  const statements = overloadsBefore(last).concat(last) as StaticMethod["statements"];
  const ties = contextUsesOf([...value.parameters, value.body]);
  const merged = (variableOf(nameNode)?.declarations ?? []).filter(({ parent }) => ts.isModuleDeclaration(parent));
  const [tie] = [...ties.this, ...ties.newTarget, ...merged];
  if (tie)
    throw cannot(
      context,
      { problem: `${name} would not mean the same in a class.`, remedy: "Pass that value as a parameter first." },
      [tie, "would mean something else"],
    );
  if (hasModifier(last, ts.SyntaxKind.DefaultKeyword))
    throw cannot(
      context,
      { problem: `${name} is a default export.`, remedy: "Convert it with to_named_export first." },
      [nameNode, "is exported here"],
    );
  const part = isStrict(last) ? undefined : modeSensitivePartOf(value.body);
  if (part)
    gapAt(context, "unknown_effect", [part, "This would now run in strict mode."], 'Give the file "use strict" first.');
  return { name, nameNode, statements };
}

/** A method is no constructor, and is not there to be assigned or given properties. */
export function checkUse(context: DraftContext, name: string, use: ts.Node): void {
  const { parent } = use;
  const isExtended =
    ts.isPropertyAccessExpression(parent) && (accessOf(parent).writes || parent.name.text === "prototype");
  const isConstructed =
    (ts.isNewExpression(parent) && parent.expression === use) ||
    (ts.isExpressionWithTypeArguments(parent) && ts.isHeritageClause(parent.parent));
  if (accessOf(use).writes || isExtended || isConstructed)
    objectTo(context, { problem: `${name} is used as more than a function.`, remedy: "Leave it a function." }, [
      use,
      isConstructed ? "constructs it" : "changes it",
    ]);
}

/** Where a constant `stays` under the function's name, the method's name is a new one, and is not traced. */
export function methodText(rewriter: Rewriter, { name, statements }: StaticMethod, stays: boolean): Pieces {
  const texts = statements.map((each) => {
    const file = each.getSourceFile();
    const node = ts.isVariableStatement(each)
      ? (each.declarationList.declarations[0] as ts.VariableDeclaration)
      : (each as ts.FunctionDeclaration);
    const value = (ts.isVariableDeclaration(node) ? node.initializer : node) as ts.FunctionLikeDeclaration;
    const start = each.getStart();
    const traced = stays
      ? name
      : { text: name, origin: { path: rewriter.pathOf(each), offset: node.name?.getStart() ?? start } };
    const isTyped = ts.isVariableDeclaration(node) && node.type && !isReparsed(node.type);
    if (isTyped || (ts.isFunctionExpression(value) && value.name)) {
      // A method has no place for the type of the whole, nor for a second name.
      rewriter.replace({ file, start, end: node.name?.end ?? start }, ["static ", traced]);
      return rewriter.textOf({ file, ...commentedSpanOf(each) });
    }
    const generics = value.typeParameters?.some((parameter) => !isReparsed(parameter))
      ? value.typeParameters
      : undefined;
    const isBare =
      ts.isArrowFunction(value) &&
      !file.text.slice(value.getStart(), value.parameters[0]?.getStart() ?? value.end).includes("(");
    const opening = isBare ? (value.parameters[0]?.getStart() ?? start) : (generics ?? value.parameters).pos - 1;
    const keywords = `static ${hasModifier(value, ts.SyntaxKind.AsyncKeyword) ? "async " : ""}${value.asteriskToken ? "*" : ""}`;
    rewriter.replace({ file, start, end: opening }, [keywords, traced, isBare ? "(" : ""]);
    if (ts.isArrowFunction(value)) {
      const { body, equalsGreaterThanToken: arrow } = value;
      const block = ts.isBlock(body)
        ? rewriter.textOf(body)
        : rewriter.block([statement(code`return ${returned(rewriter, body)}`, each)], each);
      rewriter.replace({ file, start: arrow.pos, end: each.end }, [isBare ? ") " : " ", ...block]);
    } else if (value.end < each.end) rewriter.replace({ file, start: value.end, end: each.end }, "");
    return rewriter.textOf({ file, ...commentedSpanOf(each) });
  });
  return joinText(texts, "\n");
}

/** Brackets that open a line of their own stay, since `return` must not end one. */
function returned(rewriter: Rewriter, body: ts.Node): Pieces {
  return /^\(\s*\n/.test(body.getText()) ? rewriter.textOf(body) : rewriter.valueAt(body).text;
}
