import * as ts from "typescript/ast";
import type { Checker, Symbol as TsSymbol, Type } from "typescript/sync";
import type { Query } from "../../compiler/requests.js";
import {
  hasModifier,
  isAssignmentPattern,
  isParameterProperty,
  isQuoted,
  type NameNode,
  nameChildOf,
} from "../../syntax/nodes.js";
import { alternativesOf, finalSymbol, propertiesNamed } from "./declaration-refs.js";
import { doubledTypesOf } from "./doubles.js";
import { comparedTypesOf, typesTestedFor } from "./expectations.js";

/** These take an object and then a key. */
const KEYED_CALLS =
  /(^(Object|Reflect)\.(has|hasOwn|get|set|defineProperty|deleteProperty|getOwnPropertyDescriptor)|\.hasOwnProperty\.call)$/;

/**
 * The members that must share a name with this one, though the checker holds them apart: what it overrides or
 * implements, the field that a literal's key fills, the property that a pattern reads or a quoted key names.
 */
export function* relatedMembers(checker: Checker, name: NameNode): Query<TsSymbol[]> {
  const member = ts.isComputedPropertyName(name.parent) && isQuoted(name) ? name.parent.parent : name.parent;
  const isDeclaredName = member !== name.parent || nameChildOf(member) === name;
  if (!isDeclaredName) return isQuoted(name) ? yield* namedByString(checker, name) : [];

  const holder = member.parent;
  if (ts.isObjectLiteralExpression(holder) && isAssignmentPattern(holder)) {
    return yield* propertiesOf(checker, yield* checker.getTypeOfAssignmentPattern.gen(holder), name.text);
  }
  if (ts.isObjectLiteralExpression(holder) || ts.isJsxAttributes(holder))
    return yield* filledBy(checker, holder, name.text);
  if (
    ts.isBindingElement(member) &&
    ts.isObjectBindingPattern(holder) &&
    !member.propertyName &&
    !member.dotDotDotToken
  ) {
    return yield* propertiesOf(checker, yield* checker.getTypeAtLocation.gen(holder), name.text);
  }
  const owner = ownerOfMember(member);
  return owner ? yield* inherited(checker, owner, member, name.text) : [];
}

/** Whether `relatedMembers` can find anything, which spares most names the questions. */
export function mayHaveRelatedMembers(name: NameNode): boolean {
  if (isQuoted(name)) return true;
  const { parent } = name;
  if (nameChildOf(parent) !== name) return false;
  const holder = parent.parent;
  return (
    ts.isObjectLiteralExpression(holder) ||
    ts.isJsxAttributes(holder) ||
    ts.isObjectBindingPattern(holder) ||
    ownerOfMember(parent) !== undefined
  );
}

type Heir = ts.ClassLikeDeclaration | ts.InterfaceDeclaration;

function ownerOfMember(member: ts.Node): Heir | undefined {
  const isHeir = (node: ts.Node): node is Heir => ts.isClassLikeDeclaration(node) || ts.isInterfaceDeclaration(node);
  if (isParameterProperty(member)) return isHeir(member.parent.parent) ? member.parent.parent : undefined;
  if (ts.isPropertyAccessExpression(member)) {
    const declaresField =
      member.expression.kind === ts.SyntaxKind.ThisKeyword && member.flags & ts.NodeFlags.JavaScriptFile;
    return declaresField ? ts.findAncestor(member, isHeir) : undefined;
  }
  return isHeir(member.parent) && !ts.isTypeParameterDeclaration(member) ? member.parent : undefined;
}

function* inherited(checker: Checker, owner: Heir, member: ts.Node, name: string): Query<TsSymbol[]> {
  const isStatic = hasModifier(member, ts.SyntaxKind.StaticKeyword);
  const found: TsSymbol[] = [];
  const heirs = new Set([owner]);
  for (const heir of heirs) {
    for (const { token, types } of heir.heritageClauses ?? []) {
      const isBase = token === ts.SyntaxKind.ExtendsKeyword;
      for (const base of isStatic && !isBase ? [] : types) {
        const named = isStatic && ts.isExpressionWithTypeArguments(base) ? base.expression : base;
        const type = yield* checker.getTypeAtLocation.gen(named);
        const own = yield* propertiesNamed(checker, [type], name);
        found.push(...own);
        // A base that leaves out an optional member of its interface lets its subclasses fill that in.
        if (own.length === 0 && isBase && !isStatic) for (const each of yield* classesOf(type)) heirs.add(each);
      }
    }
  }
  return found;
}

function* classesOf(type: Type): Query<Heir[]> {
  const classes: Heir[] = [];
  for (const part of type.isIntersectionType() ? yield* type.getTypes.gen() : [type]) {
    for (const handle of (yield* part.getSymbol.gen())?.declarations ?? []) {
      const isClass = handle.kind === ts.SyntaxKind.ClassDeclaration || handle.kind === ts.SyntaxKind.ClassExpression;
      const node = isClass ? ((yield* handle.resolve.gen()) as Heir | undefined) : undefined;
      if (node) classes.push(node);
    }
  }
  return classes;
}

/** Of a union, only the members that the literal fits count, so that siblings with a like field stay apart. */
function* filledBy(
  checker: Checker,
  literal: ts.ObjectLiteralExpression | ts.JsxAttributes,
  name: string,
): Query<TsSymbol[]> {
  const compared = ts.isObjectLiteralExpression(literal)
    ? [...(yield* comparedTypesOf(checker, literal)), ...(yield* doubledTypesOf(checker, literal))]
    : [];
  const declared = yield* alternativesOf(yield* checker.getContextualType.gen(literal as ts.Expression));
  // A generic matcher takes its type from the literal, which would fit it better than any other.
  if (compared.length > 0)
    return [
      ...(yield* propertiesNamed(checker, declared, name)),
      ...(yield* ofBestFit(checker, literal, compared, name)),
    ];
  return yield* ofBestFit(checker, literal, declared, name);
}

function* ofBestFit(checker: Checker, literal: ts.Node, types: readonly Type[], name: string): Query<TsSymbol[]> {
  const holders: Type[] = [];
  for (const type of types) {
    if (yield* checker.getPropertyOfType.gen(type, name)) holders.push(type);
  }
  const fitting: Type[] = [];
  if (holders.length > 1) {
    const actual = yield* checker.getTypeAtLocation.gen(literal);
    for (const type of holders) if (yield* checker.isTypeAssignableTo.gen(actual, type)) fitting.push(type);
  }
  return yield* propertiesNamed(checker, fitting.length > 0 ? fitting : holders, name);
}

function* propertiesOf(checker: Checker, type: Type | undefined, name: string): Query<TsSymbol[]> {
  const apparent = type && (yield* checker.getApparentType.gen(type));
  return yield* propertiesNamed(checker, yield* alternativesOf(apparent), name);
}

/** `"a" in b`, `Object.hasOwn(b, "a")`, `b.hasOwnProperty("a")` and `Omit<B, "a">` compile whatever the key is. */
function* namedByString(checker: Checker, literal: NameNode): Query<TsSymbol[]> {
  const subject = testedObject(literal) ?? (yield* keyedTypeArgument(checker, literal));
  if (subject) return yield* propertiesOf(checker, yield* checker.getTypeAtLocation.gen(subject), literal.text);
  const types = ts.isArrayLiteralExpression(literal.parent)
    ? yield* doubledTypesOf(checker, literal.parent)
    : yield* typesTestedFor(checker, literal);
  return yield* propertiesNamed(checker, types, literal.text);
}

function testedObject(literal: ts.Node): ts.Node | undefined {
  const { parent } = literal;
  if (ts.isBinaryExpression(parent))
    return parent.operatorToken.kind === ts.SyntaxKind.InKeyword && parent.left === literal ? parent.right : undefined;
  if (!ts.isCallExpression(parent) || !ts.isPropertyAccessExpression(parent.expression)) return undefined;
  if (parent.expression.name.text === "hasOwnProperty") return parent.expression.expression;
  return parent.arguments[1] === literal && KEYED_CALLS.test(parent.expression.getText())
    ? parent.arguments[0]
    : undefined;
}

/** For "a" in `Pick<B, "a" | "c">`, the argument whose keys that type parameter is constrained to. */
function* keyedTypeArgument(checker: Checker, literal: ts.Node): Query<ts.Node | undefined> {
  if (!ts.isLiteralTypeNode(literal.parent)) return undefined;
  let argument: ts.Node = literal.parent;
  while (ts.isUnionTypeNode(argument.parent) || ts.isParenthesizedTypeNode(argument.parent)) argument = argument.parent;
  const reference = argument.parent;
  if (!ts.isTypeReferenceNode(reference) && !ts.isExpressionWithTypeArguments(reference)) return undefined;
  const typeArguments: ts.Node[] = [...(reference.typeArguments ?? [])];
  const index = typeArguments.indexOf(argument);
  if (index < 1) return undefined;

  const typeName = ts.isTypeReferenceNode(reference) ? reference.typeName : reference.expression;
  const generic = yield* finalSymbol(checker, yield* checker.getSymbolAtLocation.gen(typeName));
  const handle = generic?.declarations[0];
  const declaration = handle && (yield* handle.resolve.gen());
  const parameters = [
    ...((declaration as { typeParameters?: readonly ts.TypeParameterDeclaration[] } | undefined)?.typeParameters ?? []),
  ];
  const keyed = /^(?:keyof (\w+)|PropertyKey)/.exec(parameters[index]?.constraint?.getText() ?? "");
  return keyed
    ? typeArguments[
        Math.max(
          0,
          parameters.findIndex(({ name }) => name.text === keyed[1]),
        )
      ]
    : undefined;
}
