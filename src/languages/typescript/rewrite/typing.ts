import * as ts from "typescript/ast";
import { type Type, TypeFlags, TypeFormatFlags } from "typescript/sync";
import { type NewText, plainText } from "../../../plan/change-set.js";
import type { DraftContext } from "../../api/language.js";
import { checkerAt, viewOf } from "../compiler/compiler.js";
import { fileAt } from "../modules/resolution.js";
import { specifierFor } from "../modules/specifiers.js";
import { type Code, nodesOf } from "../scopes/nesting.js";
import { type Effects, effectsOf, joinEffects } from "../semantics/effects/effects.js";
import { asOperand, called, code, type Value } from "./values.js";

/** The effects of code, asked of the project that holds it. */
export function effectsIn(context: DraftContext, code: Code): Effects {
  const [first] = nodesOf(code);
  return first ? effectsOf(code, checkerAt(context, first)) : joinEffects();
}

export function isInJavaScript(node: ts.Node): boolean {
  return (node.getSourceFile().flags & ts.NodeFlags.JavaScriptFile) !== 0;
}

/** A type as it can be written at a node. */
export function typeTextAt(context: DraftContext, type: Type, at: ts.Node): string {
  const text = checkerAt(context, at).typeToString(type, at, TypeFormatFlags.NoTruncation);
  const view = viewOf(context);
  const from = view.sourcePathOf(at.getSourceFile().fileName) ?? "";
  // The compiler names a type that is not imported by the absolute path of its module.
  return withPackageSpecifiers(text).replace(/import\("([^"]+)"[^)]*\)/g, (whole, module: string) => {
    const stem = view.compiler.names.relative(module);
    const target = stem === undefined ? undefined : fileAt(context.snapshot, stem);
    return target === undefined ? whole : `import("${specifierFor(context, from, target)}")`;
  });
}

/** The compiler may name a package's type by a path into node_modules, which holds only for this one install. */
export function withPackageSpecifiers(type: string): string {
  return type.replace(/(?<=import\(["'])[^"']*\bnode_modules\/([^"']+)/g, (_, inside: string) =>
    inside
      .replace(/^@types\/([^/]+)__/, "@$1/")
      .replace(/^@types\//, "")
      .replace(/\/index(\.js)?$/, ""),
  );
}

/** `value as type`, or the comment that says so in JavaScript. */
export function asserted(value: Value, type: NewText, at: ts.Node): Value {
  if (isInJavaScript(at)) return called(code`/** @type {${plainText(type)}} */ (${value.text})`);
  const isAsserted = value.shape === "assertion";
  return { text: code`${isAsserted ? value.text : asOperand(value, "unary")} as ${type}`, shape: "assertion" };
}

/** Whether awaiting an expression may give something other than its value. */
export function mayBeThenable(context: DraftContext, expression: ts.Node): boolean {
  return isThenableType(checkerAt(context, expression).getTypeAtLocation(expression));
}

export function isThenableType(type: Type): boolean {
  if (type.isUnionType()) return type.getTypes().some(isThenableType);
  const open = TypeFlags.Any | TypeFlags.Unknown | TypeFlags.Instantiable | TypeFlags.NonPrimitive;
  return (type.flags & open) !== 0 || type.getProperty("then") !== undefined;
}

/** The annotation that is really written on a declaration, and not taken from a doc comment. */
export function annotationOf(declaration: ts.Node): ts.Node | undefined {
  const { type } = declaration as { type?: ts.Node };
  return type && !isInJavaScript(declaration) ? type : undefined;
}
