// What a method needs from its class, and how it reads as a function.

import * as ts from "typescript/ast";
import type { DraftContext } from "../../../../api/language.js";
import type { Pieces } from "../../../../shared/text/indentation.js";
import { checkerAt } from "../../../compiler/compiler.js";
import { isStrict, modeSensitivePartOf } from "../../../rewrite/directives.js";
import { namesIn } from "../../../rewrite/new-names.js";
import { joinText, type Rewriter } from "../../../rewrite/rewriter.js";
import { styleOf } from "../../../rewrite/style.js";
import { isInJavaScript } from "../../../rewrite/typing.js";
import { contextUsesOf } from "../../../scopes/context-uses.js";
import { isInside } from "../../../scopes/nesting.js";
import { freeUsesIn, lookUp, usesIn } from "../../../scopes/variables.js";
import { cannot, type Evidence, gapAt } from "../../../semantics/objections.js";
import { commentedSpanOf } from "../../../syntax/comments.js";
import { overloadsBefore } from "../../../syntax/declarations.js";
import { isValidName } from "../../../syntax/names.js";
import { childrenOf, hasModifier, isReparsed, walk } from "../../../syntax/nodes.js";

export interface Method {
  name: string;
  node: ts.MethodDeclaration;
  /** Its overloads. */
  signatures: ts.MethodDeclaration[];
  owner: ts.ClassDeclaration;
  isStatic: boolean;
  /** Each `this` that the function must spell otherwise, and how. */
  selves: ts.Node[];
  selfName: string;
  takesSelf: boolean;
  /** Those of the class that the function declares too. */
  typeParameters: ts.TypeParameterDeclaration[];
  indentUnit: string;
}

/** Refuses a method that cannot leave its class. `uses` are those that become uses of the function. */
export function readMethod(context: DraftContext, node: ts.Node, uses: readonly ts.Node[]): Method {
  const owner = node.parent;
  const refuse = (problem: string, remedy: string, ...evidence: Evidence[]): Error =>
    cannot(context, { problem, remedy }, ...evidence);
  if (
    !ts.isMethodDeclaration(node) ||
    !node.body ||
    !ts.isClassDeclaration(owner) ||
    !owner.name ||
    !ts.isSourceFile(owner.parent)
  )
    throw refuse(
      "Only a method with a body, of a named class at the top of its file, can become a function.",
      "Write it as one first.",
      [node, "is not one"],
    );
  const name = node.name.getText().replace(/^#/, "");
  if (!isValidName(name, "variable"))
    throw refuse(`A function cannot be called ${name}.`, "Rename the method first.", [node.name, "is its name"]);
  const sourceFile = node.getSourceFile();
  const rival =
    lookUp(name, sourceFile)?.declarations[0] ??
    usesIn(sourceFile).find((use) => !use.variable && use.node.text === name)?.node;
  if (rival) {
    const concern = {
      name: "E_NAME_CONFLICT",
      problem: `The name ${name} is taken.`,
      remedy: "Rename one of the two first.",
    } as const;
    throw cannot(context, concern, [rival, `is another ${name}`]);
  }

  const signatures = overloadsBefore(node) as ts.MethodDeclaration[];
  const isStatic = hasModifier(node, ts.SyntaxKind.StaticKeyword);
  const ties = contextUsesOf([
    ...node.parameters.flatMap(childrenOf).filter((each) => each.getText() !== "this" || !ts.isIdentifier(each)),
    node.body,
  ]);
  const isRecursion = (self: ts.Node): boolean =>
    uses.some((use) => use === self.parent && ts.isCallExpression(use.parent));
  const selves = ties.this.every(isRecursion) ? [] : ties.this;
  const takesSelf = !isStatic && selves.length > 0;
  const obstacles: Evidence[] = [
    ...[node, ...node.parameters]
      .flatMap(childrenOf)
      .filter(ts.isDecorator)
      .map((each): Evidence => [each, "decorates it"]),
    ...node.parameters
      .filter((each) => each.name.getText() === "this")
      .map((each): Evidence => [each, "gives this another type"]),
    ...ties.super.map((each): Evidence => [each, "means something only in a class"]),
    ...[...(takesSelf ? ties.arguments : []), ...ties.eval].map(
      (each): Evidence => [each, "would see other arguments"],
    ),
    ...hiddenMembersIn(context, node, uses).map((each): Evidence => [each, "is private or protected"]),
  ];
  if (obstacles.length > 0)
    throw refuse(
      `${name} depends on being in its class.`,
      "Make those members public, or pass their values as parameters, first.",
      ...obstacles,
    );
  const part = isStrict(sourceFile) ? undefined : modeSensitivePartOf(node.body);
  if (part)
    gapAt(
      context,
      "unknown_effect",
      [part, "This would no longer run in strict mode."],
      'Give the file "use strict" first.',
    );

  const wanted = owner.name.text.replace(/^[A-Z]+(?=[A-Z][a-z]|$)|^./, (head) => head.toLowerCase());
  const taken = namesIn(node).add(name).add(owner.name.text);
  const free = [wanted, "self", "receiver"].find((each) => isValidName(each, "variable") && !taken.has(each));
  const needsClass = takesSelf || [...signatures, node].some((each) => thisTypesIn(each).length > 0);
  const named = new Set(freeUsesIn([...signatures, node]).map(({ variable }) => variable?.declarations[0]?.parent));
  const own = (owner.typeParameters ?? []).filter((each) => !isReparsed(each));
  return {
    name,
    node,
    signatures,
    owner,
    isStatic,
    selves,
    selfName: isStatic ? owner.name.text : (free ?? `${wanted}2`),
    takesSelf,
    typeParameters: needsClass || own.some((each) => named.has(each)) ? own : [],
    indentUnit: styleOf(sourceFile).indentUnit,
  };
}

function hiddenMembersIn(context: DraftContext, method: ts.Node, uses: readonly ts.Node[]): ts.Node[] {
  const checker = checkerAt(context, method);
  const isHidden = (declaration: ts.Node | undefined): boolean =>
    declaration !== undefined &&
    !isInside(declaration, method) &&
    [ts.SyntaxKind.PrivateKeyword, ts.SyntaxKind.ProtectedKeyword].some((kind) => hasModifier(declaration, kind));
  const found: ts.Node[] = [];
  walk(method, (node) => {
    const key = ts.isPropertyAccessExpression(node) && !uses.includes(node) ? node.name : undefined;
    const declarations = key ? (checker.getSymbolAtLocation(key)?.declarations ?? []) : [];
    if (key && (ts.isPrivateIdentifier(key) || declarations.some((handle) => isHidden(handle.resolve()))))
      found.push(node);
  });
  return found;
}

function thisTypesIn(method: ts.Node): ts.Node[] {
  const found: ts.Node[] = [];
  walk(method, (node) => {
    if (ts.isThisTypeNode(node)) found.push(node);
    return !ts.isClassLikeDeclaration(node) && !ts.isInterfaceDeclaration(node);
  });
  return found;
}

/** With its overloads and comments. Where the method `stays`, the name is a new one, and is not traced. */
export function functionText(rewriter: Rewriter, method: Method, isExported: boolean, stays: boolean): Pieces {
  const { name, node, owner, typeParameters, takesSelf, selfName } = method;
  const file = node.getSourceFile();
  const names = typeParameters.map((each) => each.name.text);
  const classType = owner.name?.text + (names.length > 0 ? `<${names.join(", ")}>` : "");
  const texts = [...method.signatures, node].map((each) => {
    for (const type of thisTypesIn(each))
      rewriter.replace(
        type,
        ts.isTypePredicateNode(type.parent) && type.parent.parameterName === type ? selfName : classType,
      );
    const inherited = typeParameters
      .map((parameter) => parameter.getText().replace(/^(in |out )+/, ""))
      .map((text, at) =>
        // One without a default cannot follow one that has it.
        typeParameters[at]?.defaultType
          ? text.slice(0, text.length - (typeParameters[at].end - typeParameters[at].defaultType.pos) - 1).trimEnd()
          : text,
      );
    const [ownType] = (each.typeParameters ?? []).filter((parameter) => !isReparsed(parameter));
    const generics = inherited.length > 0 && !ownType ? `<${inherited.join(", ")}>` : "";
    if (inherited.length > 0 && ownType) rewriter.wrap(ownType, (inner) => [`${inherited.join(", ")}, `, ...inner]);

    const self = isInJavaScript(node) ? selfName : `${selfName}: ${classType}`;
    const [first] = each.parameters;
    const gap = first && /\n/.test(file.text.slice(first.pos, first.getStart())) ? "\n" : " ";
    if (takesSelf && first) rewriter.wrap(first, (inner) => [`${self},${gap}`, ...inner]);
    else if (takesSelf)
      rewriter.replace({ file, start: each.parameters.pos - 1, end: each.parameters.pos }, `(${self}`);

    const keywords = `${isExported ? "export " : ""}${hasModifier(each, ts.SyntaxKind.AsyncKeyword) ? "async " : ""}function${each.asteriskToken ? "*" : ""} `;
    const traced = stays ? name : { text: name, origin: { path: rewriter.pathOf(each), offset: each.name.getStart() } };
    rewriter.replace({ file, start: each.getStart(), end: each.name.end }, [keywords, traced, generics]);
    return rewriter.textOf({ file, ...commentedSpanOf(each) });
  });
  return joinText(texts, "\n");
}
