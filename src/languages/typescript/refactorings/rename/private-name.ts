// A member that only its class uses can take a private name.
//
//   private lines: string[] = [];       →       #lines: string[] = [];
//   this.lines.push(line);                      this.#lines.push(line);

import * as ts from "typescript/ast";
import { findMentions } from "../../../../workspace/mentions.js";
import type { DraftContext } from "../../../api/language.js";
import type { CompilerView } from "../../compiler/view.js";
import { MAKES_REACTIVE } from "../../frameworks/data-libraries.js";
import { dottedName } from "../../modules/module-references.js";
import { targetsEs5 } from "../../projects/compiler-options.js";
import { guardMentions, guardProjectsOf } from "../../projects/guards.js";
import { indentOf } from "../../rewrite/indentation.js";
import { styleOf } from "../../rewrite/style.js";
import { isInJavaScript } from "../../rewrite/typing.js";
import { accessOf } from "../../scopes/access.js";
import { functionOf, isInside } from "../../scopes/nesting.js";
import { refsOf } from "../../semantics/bindings/declaration-refs.js";
import { heritageOf } from "../../semantics/bindings/heritage.js";
import { occurrencesOf } from "../../semantics/bindings/references.js";
import { cannot, type Evidence, gapAt, objectTo } from "../../semantics/objections.js";
import { escapesOf } from "../../semantics/uses/escapes.js";
import { reachTest } from "../../semantics/uses/holder-test.js";
import type { Uses } from "../../semantics/uses/search.js";
import { commentedSpanOf } from "../../syntax/comments.js";
import {
  childrenOf,
  hasModifier,
  isParameterProperty,
  isReparsed,
  isThisProperty,
  nameChildOf,
  spanOf,
  walk,
} from "../../syntax/nodes.js";

const { PrivateKeyword, ProtectedKeyword, PublicKeyword, ReadonlyKeyword, StaticKeyword } = ts.SyntaxKind;

const COPIES = /^(Object\.assign|structuredClone)$/;
const WRAPS = /^(Proxy|Object\.create)$/;

export function renameToPrivateName(context: DraftContext, uses: Uses, newName: string): void {
  const { draft } = context;
  const { name, declarations, references, view } = uses;
  const owner = ownerOf(context, uses);
  const path = view.spanOf(owner)?.path ?? "";
  const isStatic = declarations.some((each) => hasModifier(each, StaticKeyword));
  const isMethod = declarations.some(ts.isMethodDeclaration);
  const parameter = declarations.find(isParameterProperty) as ts.ParameterDeclaration | undefined;
  const isExtended = (): boolean =>
    [...findMentions(context.snapshot, view.layout.sources, "extends").keys()].some((file) =>
      new RegExp(`extends\\s+[\\w$.]*${owner.name?.text.replaceAll("$", "\\$") ?? ""}`).test(
        context.snapshot.text(file),
      ),
    );

  const obstacles: Evidence[] = [];
  for (const { node } of new Set([...occurrencesOf(references), ...uses.traced])) {
    const { parent } = node;
    const isAccess = ts.isPropertyAccessExpression(parent) && parent.name === node;
    const isDeclared = ts.isClassElement(parent) && nameChildOf(parent) === node && ts.isIdentifier(node);
    // The parameter itself keeps its name.
    const isParameter =
      parameter &&
      !isAccess &&
      ts.isIdentifier(node) &&
      isInside(node, parameter.parent) &&
      !ts.isBindingElement(parent);
    if (node.flags & ts.NodeFlags.JSDoc || isParameter) continue;
    if (!isInside(node, [...owner.members])) obstacles.push([node, "is outside the class"]);
    else if (!isAccess && !isDeclared) obstacles.push([node, "reads it in a way that a private name cannot be read"]);
    else if (ts.isOptionalChain(parent) && !isInJavaScript(node)) obstacles.push([node, "is in an optional chain"]);
    else if (isAccess && (ts.isDeleteExpression(parent.parent) || (isMethod && accessOf(parent).writes)))
      obstacles.push([node, "deletes or replaces it"]);
    else if (isAccess && isStatic && parent.expression.kind === ts.SyntaxKind.ThisKeyword && isExtended())
      obstacles.push([node, "may read it from a subclass, which would not have it"]);
    else draft.changes.replace({ path, ...spanOf(node) }, { text: newName, origin: { path, offset: node.getStart() } });
  }
  for (const decorator of declarations.flatMap(childrenOf).filter(ts.isDecorator))
    if (!parameter) obstacles.push([decorator, "decorates it under its name"]);
  const early = isStatic ? undefined : reachedFromBaseConstructor(view, owner, name);
  if (early) obstacles.push([early, "may use it while a base is constructed, before private members exist"]);
  const concern = {
    problem: `${name} cannot become ${newName}.`,
    remedy: "Read it only as a property, inside its class, first.",
  };
  if (obstacles.length > 0) objectTo(context, concern, ...obstacles);
  if (!isInJavaScript(owner) && targetsEs5(view.layout, view.projectOf(path).spec)) {
    const problem = "The project compiles to ES5, which has no private names.";
    objectTo(context, { problem, remedy: "Set its target to ES2015 or newer first." }, [owner, "is in that project"]);
  }
  walk(owner, (node) => {
    if (ts.isPrivateIdentifier(node) && node.text === newName)
      objectTo(
        context,
        { name: "E_NAME_CONFLICT", problem: `The name ${newName} is taken.`, remedy: "Choose another name." },
        [node, "is another member"],
      );
  });

  for (const declaration of declarations) dropModifiers(context, path, declaration, declaration === parameter);
  if (parameter) declareFor(context, path, owner, parameter, newName);
  else if (!declarations.some(ts.isClassElement)) addField(context, path, owner, newName);
  reportCopies(
    context,
    uses,
    path,
    declarations.some((each) => ts.isFunctionLike(each)),
  );
  draft.boundNames.add(name).add(newName);
  draft.boundFiles = new Set([path]);
  // The private name of a parameter property is another declaration, so only the parameter is followed.
  if (parameter || !declarations.some(ts.isClassElement))
    for (const each of [name, newName]) draft.boundVariables.add(each);
  guardProjectsOf(context, [path]);
  guardMentions(context, [name]);
}

/** A private name is no key, so a copy of the object lacks it, and a proxy cannot reach it. */
function reportCopies(context: DraftContext, uses: Uses, path: string, isOnPrototype: boolean): void {
  const { name, view, references } = uses;
  for (const { kind, node } of isOnPrototype ? [] : escapesOf(uses))
    if (kind === "values" || kind === "fill")
      gapAt(context, "enumerated", [node, `${name} would no longer be among its keys.`]);
  const files = [...new Set([path, ...view.graph.dependentsOf([path])])].filter((file) =>
    /\.\.\.|\b(assign|create|structuredClone|[Pp]roxy|reactive|ref|define[A-Z]\w+)\b/.test(context.snapshot.text(file)),
  );
  for (const { sourceFile, project } of view.openAll(files)) {
    const objects: ts.Node[] = [];
    const states: ts.Node[] = [];
    walk(sourceFile, (node) => {
      const callee = ts.isCallOrNewExpression(node) ? (dottedName(node.expression) ?? "") : "";
      if (MAKES_REACTIVE.test(callee) && ts.isCallExpression(node))
        states.push(...(node.typeArguments ?? []), ...node.arguments);
      if (WRAPS.test(callee) || (!isOnPrototype && COPIES.test(callee)))
        objects.push(...((node as ts.CallExpression).arguments ?? []));
      if (isOnPrototype) return;
      if (ts.isSpreadAssignment(node) || ts.isJsxSpreadAttribute(node)) objects.push(node.expression);
      if (ts.isObjectBindingPattern(node) && node.elements.at(-1)?.dotDotDotToken) objects.push(node);
    });
    const { checker } = project;
    for (const state of states.filter((each) => reachTest(uses)(checker, checker.getTypeAtLocation(each))))
      gapAt(context, "handed_on", [state, `This state is read through proxies, which cannot reach a private ${name}.`]);
    for (const [index, type] of (objects.length > 0 ? checker.getTypeAtLocation(objects) : []).entries()) {
      const member = checker.getPropertyOfType(checker.getApparentType(type.getNonNullableType()), name);
      if (references.family.includes(refsOf(view, [member])))
        gapAt(context, "enumerated", [
          objects[index] as ts.Node,
          `What is made from this object would not have a private ${name}.`,
        ]);
    }
  }
}

/** A `this.name` that the constructors and initializers of a class's bases lead to, through its overrides. */
function reachedFromBaseConstructor(view: CompilerView, owner: ts.Node, name: string): ts.Node | undefined {
  const members = heritageOf(view, owner).classes.flatMap((each) => [...each.members]);
  const runsFirst = (member: ts.Node): boolean =>
    ts.isConstructorDeclaration(member) ||
    (ts.isPropertyDeclaration(member) && !!member.initializer && !ts.isFunctionLike(member.initializer));
  const reached = new Set<ts.Node>(members.filter((each) => each.parent !== owner && runsFirst(each)));
  let found: ts.Node | undefined;
  for (const member of reached) {
    walk(member, (node) => {
      if (!isThisProperty(node)) return;
      if (node.name.text === name && member.parent === owner) found ??= node;
      for (const next of members)
        if (ts.isFunctionLike(next) && nameChildOf(next)?.getText() === node.name.text) reached.add(next);
    });
  }
  return found;
}

/** The one class that declares the member. */
function ownerOf(context: DraftContext, { name, declarations, references }: Uses): ts.ClassLikeDeclaration {
  const classOf = (node: ts.Node): ts.Node =>
    ts.isClassElement(node)
      ? node.parent
      : isParameterProperty(node)
        ? node.parent.parent
        : (functionOf(node).parent ?? node);
  const isReal = (node: ts.Node): boolean =>
    !(node.flags & ts.NodeFlags.Ambient) &&
    !hasModifier(node, ts.SyntaxKind.AbstractKeyword) &&
    !hasModifier(node, ts.SyntaxKind.DeclareKeyword) &&
    (ts.isClassElement(node) ||
      isParameterProperty(node) ||
      ts.isBinaryExpression(node) ||
      ts.isPropertyAccessExpression(node));
  const owner = declarations[0] && classOf(declarations[0]);
  const isOwn = references.family.members.every(({ path }) => path !== undefined);
  if (
    owner &&
    ts.isClassLikeDeclaration(owner) &&
    isOwn &&
    declarations.every((each) => isReal(each) && classOf(each) === owner)
  )
    return owner;
  const concern = {
    problem: `Only a member that one class declares, and nothing else, can have a private name.`,
    remedy: "Leave out the #.",
  };
  throw cannot(context, concern, ...declarations.map((each): Evidence => [each, `declares ${name}`]));
}

function dropModifiers({ draft }: DraftContext, path: string, declaration: ts.Node, isParameter: boolean): void {
  const dropped = [PrivateKeyword, ProtectedKeyword, PublicKeyword, ...(isParameter ? [ReadonlyKeyword] : [])];
  for (const modifier of declaration.getModifiers() ?? []) {
    if (!dropped.includes(modifier.kind) || isReparsed(modifier)) continue;
    const end = ts.skipTrivia(declaration.getSourceFile().text, modifier.end, false, true);
    draft.changes.remove({ path, start: modifier.getStart(), end });
  }
}

/** A parameter property becomes a field that the constructor assigns first. */
function declareFor(
  context: DraftContext,
  path: string,
  owner: ts.ClassLikeDeclaration,
  parameter: ts.ParameterDeclaration,
  newName: string,
): void {
  const { body } = parameter.parent as ts.ConstructorDeclaration;
  const name = parameter.name.getText();
  const early = owner.members.find(
    (each) =>
      ts.isPropertyDeclaration(each) &&
      each.initializer &&
      !ts.isFunctionLike(each.initializer) &&
      /\bthis\b/.test(each.initializer.getText()),
  );
  if (early || !body || !parameter.type) {
    const concern = {
      problem: `${name} cannot be assigned in the constructor's body instead.`,
      remedy: "Declare it as a field with a type first.",
    };
    throw cannot(
      context,
      concern,
      early ? [early, "runs before the body, and may read it"] : [parameter, "has no type"],
    );
  }
  const { semicolon, indentUnit } = styleOf(owner.getSourceFile());
  const modifier = hasModifier(parameter, ReadonlyKeyword) ? "readonly " : "";
  addField(
    context,
    path,
    owner,
    `${modifier}${newName}${parameter.questionToken ? "?" : ""}: ${parameter.type.getText()}`,
  );
  const superCall = body.statements.find((each) => /^super\s*\(/.test(each.getText()));
  const indent = indentOf(parameter.parent);
  const isOneLine = !body.getText().includes("\n");
  const offset = superCall ? commentedSpanOf(superCall).end : body.getStart() + 1;
  const assignment = `this.${newName} = ${name}`;
  const text =
    isOneLine && body.statements.length > 0
      ? `${superCall?.getText().endsWith(";") === false ? ";" : ""} ${assignment};`
      : `\n${indent}${indentUnit}${assignment}${semicolon}${isOneLine ? `\n${indent}` : ""}`;
  context.draft.changes.insert({ path, offset }, text);
}

function addField({ draft }: DraftContext, path: string, owner: ts.ClassLikeDeclaration, text: string): void {
  const first = owner.members.find((each) => !isReparsed(each)) as ts.Node;
  const gap = ts.isPropertyDeclaration(first) ? "\n" : "\n\n";
  const { semicolon } = styleOf(owner.getSourceFile());
  draft.changes.insert({ path, offset: commentedSpanOf(first).start }, `${text}${semicolon}${gap}${indentOf(first)}`);
}
