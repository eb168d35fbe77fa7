import * as ts from "typescript/ast";
import type { Arrangement, NewParameter, Slot } from "../../../api/signature.js";
import { isKept } from "../../../api/signature.js";
import { joinText, type Rewriter } from "../../rewrite/rewriter.js";
import { isInJavaScript } from "../../rewrite/typing.js";
import { code } from "../../rewrite/values.js";
import { freshName } from "../../scopes/variables.js";
import { valueParametersOf } from "../../semantics/uses/signatures.js";
import { childrenOf, isReparsed } from "../../syntax/nodes.js";
import { rewriteParameterTags } from "./doc-tags.js";
import { type Item, refillList } from "./lists.js";
import type { ObjectType } from "./object-type.js";
import type { Supplier } from "./supplier.js";

/** Writes the new parameters of signatures, and their `@param` tags. */
export class SignatureRewriter {
  readonly #rewriter: Rewriter;
  readonly #arrangement: Arrangement;
  readonly #supplier: Supplier;
  readonly #object: ObjectType | undefined;

  constructor(rewriter: Rewriter, arrangement: Arrangement, supplier: Supplier, object: ObjectType | undefined) {
    this.#rewriter = rewriter;
    this.#arrangement = arrangement;
    this.#supplier = supplier;
    this.#object = object;
  }

  rewrite(signature: ts.SignatureDeclaration): void {
    const rewriter = this.#rewriter;
    const parameters = valueParametersOf(signature);
    const all = this.#arrangement.slotsFor(parameters.length);
    const isPresent = (slot: Slot): boolean => slot.kind !== "kept" || slot.from < parameters.length;
    const slots = all.slice(0, all.findLastIndex(isPresent) + 1);
    if (slots.length === parameters.length && slots.every(isKept)) return;

    const lastRequired = slots.findLastIndex((slot) => {
      if (slot.kind === "added") return slot.parameter.default === undefined;
      return slot.kind === "object" ? !this.#object?.isOptional : isRequired(parameters[slot.from]);
    });
    const items = slots.map((slot, index): Item => {
      const isOptional = index > lastRequired;
      if (slot.kind === "added") return [this.#newParameter(signature, slot.parameter, isOptional)];
      if (slot.kind === "object") return this.#object?.parameterOf(rewriter, signature, isOptional) ?? [];
      const parameter = parameters[slot.from];
      if (parameter && index < lastRequired) makeRequired(rewriter, parameter);
      return parameter ?? [placeholder(signature, this.#arrangement.names[slot.from] ?? "", isOptional)];
    });
    const [only] = parameters;
    const isBare = only && ts.isArrowFunction(signature) && signature.getSourceFile().text[only.pos - 1] !== "(";
    if (isBare && parameters.length === 1) {
      const texts = items.map((item) => ("kind" in item ? rewriter.textOf(item) : item));
      rewriter.replace(only, code`(${joinText(texts, ", ")})`);
    } else {
      const written = signature.parameters.filter((each) => !isReparsed(each));
      const receiver = written.filter((each) => !parameters.includes(each));
      const list = { file: signature.getSourceFile(), start: signature.parameters.pos, items: written };
      refillList(rewriter, list, [...receiver, ...items]);
    }
    rewriteParameterTags(rewriter, signature, { slots, lastRequired, objectName: this.#object?.variable ?? "" });
  }

  /** Only an implementation can have a default. Elsewhere the parameter is optional. */
  #newParameter(signature: ts.SignatureDeclaration, parameter: NewParameter, isOptional: boolean): string {
    const { name, default: fallback } = parameter;
    const supplier = this.#supplier;
    const at = signature.parameters.at(-1) ?? signature;
    const isTyped = needsTypes(signature);
    const takesDefault = hasBody(signature) && fallback !== undefined && !(isTyped && fallback === "undefined");
    const initializer = takesDefault ? ` = ${supplier.supply(fallback, "expression", at)}` : "";
    if (!isTyped || (takesDefault && parameter.type === undefined)) return name + initializer;
    const type = supplier.supply(supplier.snippets.typeOf(parameter), "type", at);
    if (takesDefault || fallback === undefined) return `${name}: ${type}${initializer}`;
    return isOptional ? `${name}?: ${type}` : `${name}: ${/=>|\?/.test(type) ? `(${type})` : type} | undefined`;
  }
}

export function isRequired(parameter: ts.ParameterDeclaration | undefined): boolean {
  return parameter !== undefined && !parameter.questionToken && !parameter.initializer && !parameter.dotDotDotToken;
}

export function hasBody(signature: ts.SignatureDeclaration): boolean {
  return ts.isFunctionLikeDeclaration(signature) && signature.body !== undefined;
}

/** A function that leaves its parameters' types to its context does so for a new one too. */
export function needsTypes(signature: ts.SignatureDeclaration): boolean {
  if (isInJavaScript(signature)) return false;
  const isInline =
    ts.isArrowFunction(signature) ||
    ts.isFunctionExpression(signature) ||
    ts.isObjectLiteralExpression(signature.parent);
  const { parameters } = signature;
  return !isInline || parameters.some(({ type }) => type) || parameters.every(({ initializer }) => initializer);
}

/** `a?: T` cannot stand before a required parameter, but `a: T | undefined` can. */
function makeRequired(rewriter: Rewriter, { questionToken, type }: ts.ParameterDeclaration): void {
  if (!questionToken || isReparsed(questionToken)) return;
  rewriter.replace(questionToken, "");
  const text = type && rewriter.textOf(type);
  if (!text || admitsUndefined(type)) return;
  rewriter.replace(type, isLoose(type) ? code`(${text}) | undefined` : code`${text} | undefined`);
}

export function admitsUndefined(type: ts.Node): boolean {
  const alternatives = ts.isUnionTypeNode(type) ? childrenOf(type) : [type];
  return alternatives.some((each) => /^(?:undefined|any|unknown)$/.test(each.getText()));
}

/** Whether a type needs brackets in a union. */
export function isLoose(type: ts.Node): boolean {
  return ts.isFunctionOrConstructorTypeNode(type) || ts.isConditionalTypeNode(type);
}

/** Stands for a parameter that this signature leaves out, and that now comes before one that it has. */
function placeholder(signature: ts.SignatureDeclaration, label: string, isOptional: boolean): string {
  const name = freshName(`_${label.replace(/^[#_]+/, "")}`, signature.parameters[0] ?? signature);
  const type = hasBody(signature) ? "unknown" : "undefined";
  return needsTypes(signature) ? `${name}${isOptional ? "?" : ""}: ${type}` : name;
}
