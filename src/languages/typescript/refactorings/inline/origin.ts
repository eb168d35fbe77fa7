import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt } from "../../compiler/compiler.js";
import { asOperand, code, type Value } from "../../rewrite/values.js";
import { accessOf } from "../../scopes/access.js";
import { isConstant } from "../../semantics/effects/effects.js";
import { cannot } from "../../semantics/objections.js";
import { childrenOf, hasModifier, unwrap } from "../../syntax/nodes.js";
import type { Inlining } from "./inlining.js";
import { effectsOfValue } from "./movement.js";

/** Where a declaration gets its value: an expression, and for `const { a } = b` or `const [a] = b`, the key to read from it. */
export interface Origin {
  value: ts.Node;
  key?: string | number;
  /** The variable declaration or field. */
  holder: ts.Node;
}

export function originOf(context: DraftContext, { name, declaration }: Inlining): Origin {
  const refuse = (reason: string): Error => {
    const concern = {
      problem: `${name} has no one value to put in its place.`,
      remedy: "Inline a variable or a readonly field that is declared with a value.",
    };
    return cannot(context, concern, [declaration, `${name} ${reason}`]);
  };
  if (ts.isPropertyDeclaration(declaration)) {
    if (!declaration.initializer) throw refuse("is declared without a value");
    const isFixed =
      hasModifier(declaration, ts.SyntaxKind.ReadonlyKeyword) &&
      isConstant(effectsOfValue(context, declaration.initializer));
    if (!isFixed) throw refuse("is not a readonly field with a constant value");
    return { value: declaration.initializer, holder: declaration };
  }
  const isElement = ts.isBindingElement(declaration);
  const holder = isElement ? declaration.parent.parent : declaration;
  if (!ts.isVariableDeclaration(holder))
    throw refuse(isElement ? "comes from a parameter or a nested pattern" : "is not a variable");
  if (!ts.isVariableStatement(holder.parent.parent)) throw refuse("is set by a loop or a catch");
  if (!holder.initializer) throw refuse("is declared without a value");
  if (holder.parent.flags & ts.NodeFlags.Using) throw refuse("is disposed of at the end of its block");
  if (!isElement) return { value: holder.initializer, holder };

  if (ts.isArrayBindingPattern(declaration.parent) && !declaration.initializer && !declaration.dotDotDotToken) {
    const checker = checkerAt(context, holder);
    const type = checker.getTypeAtLocation(holder.initializer);
    if (!checker.isArrayType(type) && !checker.isTupleType(type))
      throw refuse("is taken from something that may have no index");
    return { value: holder.initializer, key: declaration.parent.elements.indexOf(declaration), holder };
  }
  const key = declaration.propertyName ?? declaration.name;
  const isPlain = ts.isObjectBindingPattern(declaration.parent) && !declaration.initializer;
  const hasRest = childrenOf(declaration.parent).some((each) => ts.isBindingElement(each) && each.dotDotDotToken);
  if (!isPlain || hasRest || !key || !ts.isIdentifier(key))
    throw refuse("comes from a pattern with a default or a rest");
  return { value: holder.initializer, key: key.text, holder };
}

/** For `limits.retries` and the value `{ retries: 3, … }`, the `3`, which reads better than the whole record. */
export function fieldReadAt(site: ts.Node, value: ts.Node): ts.Node | undefined {
  const [read, record] = [site.parent, unwrap(value)];
  if (!ts.isPropertyAccessExpression(read) || !ts.isObjectLiteralExpression(record)) return undefined;
  if (accessOf(read).writes || ts.isOptionalChain(read)) return undefined;
  const fields = record.properties
    .filter(ts.isPropertyAssignment)
    .filter(
      ({ name, initializer }) =>
        ts.isIdentifier(name) && (ts.isLiteralExpression(initializer) || ts.isBooleanLiteral(initializer)),
    );
  const isPlain = fields.length === record.properties.length;
  return isPlain ? fields.findLast(({ name }) => name.getText() === read.name.text)?.initializer : undefined;
}

export function propertyOf(object: Value, key: string | number): Value {
  return {
    text: code`${asOperand(object, "member")}${typeof key === "number" ? `[${key}]` : `.${key}`}`,
    shape: "member",
  };
}
