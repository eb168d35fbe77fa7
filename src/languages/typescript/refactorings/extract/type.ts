//                                                      type Boxed<T> = { value: T };
//   function box<T>(value: T): { value: T } {}    →
//                                                      function box<T>(value: T): Boxed<T> {}

import * as ts from "typescript/ast";
import { SymbolFlags } from "typescript/sync";
import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import type { ExtractRequest } from "../../../api/refactorings.js";
import { viewOf } from "../../compiler/compiler.js";
import { guardProjectsOf } from "../../projects/guards.js";
import { indentOf } from "../../rewrite/indentation.js";
import { isReadAtRunTime } from "../../rewrite/type-nodes.js";
import { code } from "../../rewrite/values.js";
import { isInside, isStatementList } from "../../scopes/nesting.js";
import { freeUsesIn, lookUp, type Use, usesIn } from "../../scopes/variables.js";
import { cannot, objectTo } from "../../semantics/objections.js";
import { commentedSpanOf } from "../../syntax/comments.js";
import { overloadsBefore } from "../../syntax/declarations.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { assertValidName } from "../../syntax/names.js";
import { walk } from "../../syntax/nodes.js";
import { copiesOf } from "./copies.js";
import { ExtractRewriter } from "./extract-rewriter.js";
import { selectType } from "./selection.js";

export async function extractType(
  context: DraftContext,
  { selection, name, allOccurrences }: Omit<ExtractRequest, "kind">,
): Promise<void> {
  const { path } = selection;
  assertValidName(name, "type");
  const file = viewOf(context).open(path);
  if (isJavaScript(file.sourceFile.fileName))
    throw new MortiseError("E_NOT_SUPPORTED", `${path} is JavaScript. Write a @typedef with text_edit_plan.`, { path });
  const type = selectType(context.snapshot, file, selection);
  const obstacle = obstacleIn(context, type);
  if (obstacle)
    throw cannot(
      context,
      { problem: "The type means something only where it stands.", remedy: "Select another part of it." },
      obstacle,
    );

  const parameters = typeParametersOf([type]);
  const uses = freeUsesIn([type, ...parameters.flatMap(({ constraint }) => constraint ?? [])]);
  const { parent: block } = anchorOf(context, type, uses);
  const places = allOccurrences
    ? copiesOf(type, block).filter(
        (each) => ts.isTypeNode(each) && !obstacleIn(context, each) && !isWholeAlias(each, type),
      )
    : [type];
  const holder = ts.findAncestor(places[0] ?? type, ({ parent }) => parent === block) ?? type;
  const anchor = overloadsBefore(holder)[0] ?? holder;

  const rival =
    places.map((place) => lookUp(name, place, "type")?.declarations[0]).find(Boolean) ??
    usesIn(block).find(({ node, variable, inType }) => inType && !variable && node.text === name)?.node ??
    (!ts.isExternalModule(file.sourceFile) && file.project.checker.resolveName(name, SymbolFlags.Type, type)
      ? type
      : undefined);
  if (rival)
    objectTo(
      context,
      { name: "E_NAME_CONFLICT", problem: `The name ${name} is taken.`, remedy: "Choose another name." },
      [rival, `sees another ${name}`],
    );

  const rewriter = new ExtractRewriter(context, file);
  const listed = (texts: readonly string[]): string => (texts.length > 0 ? `<${texts.join(", ")}>` : "");
  const head = `type ${name}${listed(parameters.map(declarationText))} =`;
  const body = rewriter.textOf(ts.isParenthesizedTypeNode(type) ? type.type : type);
  const isTall = /^[|&]/.test(type.getText());
  const declaration = isTall ? rewriter.indented(code`${head}\n${body}`, type) : code`${head} ${body}`;
  rewriter.insert(commentedSpanOf(anchor).start, indentOf(anchor), [
    declaration,
    `${rewriter.style.semicolon}\n${ts.isSourceFile(block) ? "\n" : ""}`,
  ]);
  for (const place of places) {
    const outer = ts.isParenthesizedTypeNode(place.parent) ? place.parent : place;
    const startsOwnLine =
      /^\s*\n\s*$/.test(file.sourceFile.text.slice(outer.pos, outer.getStart())) && /^[|&]/.test(outer.getText());
    const reference = name + listed(parameters.map((each) => each.name.text));
    if (startsOwnLine) rewriter.replace({ file: file.sourceFile, start: outer.pos, end: outer.end }, ` ${reference}`);
    else rewriter.replace(outer, reference);
  }
  rewriter.commit();
  // The type parameters are declared anew.
  for (const parameter of parameters) context.draft.boundNames.delete(parameter.name.text);
  context.draft.bindVariable(name);
  guardProjectsOf(context, [path]);
}

/** `type A = { … }` has a name already. */
function isWholeAlias(copy: ts.Node, selected: ts.Node): boolean {
  return copy !== selected && ts.isTypeAliasDeclaration(copy.parent);
}

function obstacleIn(context: DraftContext, type: ts.Node): [ts.Node, string] | undefined {
  if (isReadAtRunTime(context, type) && ts.isTypeReferenceNode(type))
    return [type, "is recorded as decorator metadata, which an alias would lose"];
  const { parent } = type;
  const isSpread =
    (ts.isConditionalTypeNode(parent) && parent.checkType === type) ||
    (ts.isTypeOperatorNode(type) && ts.isMappedTypeNode(parent.parent));
  if (
    isSpread &&
    typeParametersOf([type]).length > 0 &&
    (ts.isTypeReferenceNode(type) ? !type.typeArguments : ts.isTypeOperatorNode(type))
  )
    return [type, "gives the type around it its meaning"];
  let found: [ts.Node, string] | undefined;
  walk(type, (node) => {
    const owner = ts.isInferTypeNode(node)
      ? ts.findAncestor(node, (each) => ts.isConditionalTypeNode(each) && isInside(node, each.extendsType))
      : undefined;
    if (owner && !isInside(owner, type)) found ??= [node, "belongs to the conditional type around it"];
    const isThis = ts.isThisTypeNode(node) || (ts.isTypeQueryNode(node) && /^typeof\s+this\b/.test(node.getText()));
    if (isThis) found ??= [node, "means the class or interface around it"];
  });
  return found;
}

/** The type parameters that some types name, and those that their constraints name, in the order of their declarations. */
export function typeParametersOf(
  types: readonly ts.Node[],
  known: readonly ts.Node[] = [],
): ts.TypeParameterDeclaration[] {
  const declaredBy = (code: ts.Node): ts.Node[] =>
    freeUsesIn(code).flatMap(({ variable }) => variable?.declarations[0]?.parent ?? []);
  const found = new Set([...known, ...types.flatMap(declaredBy)].filter(ts.isTypeParameterDeclaration));
  for (const { constraint } of found)
    for (const next of constraint ? declaredBy(constraint).filter(ts.isTypeParameterDeclaration) : []) found.add(next);
  return [...found].sort((a, b) => a.pos - b.pos);
}

export function declarationText({ name, constraint }: ts.TypeParameterDeclaration): string {
  return constraint ? `${name.text} extends ${constraint.getText()}` : name.text;
}

/** The outermost statement around a type from which all of its names can be seen. */
function anchorOf(context: DraftContext, type: ts.Node, uses: readonly Use[]): ts.Node {
  const locals = uses.filter(({ variable }) => variable && variable.kind !== "type-parameter");
  const statements: ts.Node[] = [];
  for (let node = type; node.parent; node = node.parent)
    if (isStatementList(node.parent) && ts.isStatement(node)) statements.unshift(node);
  const unseenFrom = ({ parent }: ts.Node): Use | undefined =>
    locals.find(({ variable }) => variable && !isInside(parent, variable.scope));
  // What a namespace or an augmentation declares is not seen from outside it.
  const anchor = statements
    .slice(
      Math.max(
        0,
        statements.findLastIndex(({ parent }) => ts.isModuleBlock(parent)),
      ),
    )
    .find((each) => !unseenFrom(each));
  if (anchor) return anchor;
  const concern = {
    problem: "The type names something that no declaration could see.",
    remedy: "Select another part of it.",
  };
  throw cannot(context, concern, [unseenFrom(statements.at(-1) ?? type)?.node ?? type, "is known only here"]);
}
