import * as ts from "typescript/ast";
import { joinText, type Rewriter } from "../../rewrite/rewriter.js";
import { effectsIn, isInJavaScript } from "../../rewrite/typing.js";
import { code } from "../../rewrite/values.js";
import { contextUsesOf, thisOwnerOf } from "../../scopes/context-uses.js";
import { isInside } from "../../scopes/nesting.js";
import { freshName, usesIn } from "../../scopes/variables.js";
import { canSwap } from "../../semantics/effects/effects.js";
import { objectTo, warnAt } from "../../semantics/objections.js";
import { valueParametersOf } from "../../semantics/uses/callbacks.js";
import { childrenOf, isParameterProperty, isReparsed } from "../../syntax/nodes.js";
import { reorderParameterTags } from "./doc-tags.js";
import { type Item, refillList } from "./lists.js";
import type { Permutation } from "./permutation.js";

/** Reorders the parameters of one signature, and its `@param` tags. */
export function reorderSignature(rewriter: Rewriter, signature: ts.SignatureDeclaration, order: Permutation): void {
  const parameters = valueParametersOf(signature);
  checkSignature(rewriter, signature, order);
  const sources = order.sourcesFor(parameters.length);
  if (sources.every((source, index) => source === index)) return;

  const lastRequired = sources.findLastIndex((source) => isRequired(parameters[source]));
  const items = sources.map((source, index): Item => {
    const parameter = parameters[source];
    if (parameter && index < lastRequired) makeRequired(rewriter, parameter);
    return parameter ?? [placeholder(signature, order.names[source] ?? "", index > lastRequired)];
  });
  const [only] = parameters;
  const isBare = only && ts.isArrowFunction(signature) && signature.getSourceFile().text[only.pos - 1] !== "(";
  if (isBare && parameters.length === 1) {
    const texts = items.map((item) => ("kind" in item ? rewriter.textOf(item) : item));
    rewriter.replace(only, code`(${joinText(texts, ", ")})`);
  } else refillList(rewriter, parameters, items);
  reorderParameterTags(rewriter, signature, sources, lastRequired);
}

export function isRequired(parameter: ts.ParameterDeclaration | undefined): boolean {
  return parameter !== undefined && !parameter.questionToken && !parameter.initializer && !parameter.dotDotDotToken;
}

function checkSignature({ context }: Rewriter, signature: ts.SignatureDeclaration, order: Permutation): void {
  const parameters = valueParametersOf(signature);
  const rest = parameters.slice(0, order.reach).find(({ dotDotDotToken }) => dotDotDotToken);
  if (rest) {
    const problem = "A rest parameter gathers arguments that would change places.";
    objectTo(context, { problem, remedy: "Name those parameters first." }, [rest, "gathers them"]);
  }
  const body = ts.isFunctionLikeDeclaration(signature) ? signature.body : undefined;
  for (const use of body ? contextUsesOf([...parameters, body]).arguments : []) {
    if (thisOwnerOf(use) !== signature) continue;
    const problem = "The function reads its arguments by position.";
    objectTo(context, { problem, remedy: "Replace `arguments` with named parameters first." }, [use, "is read here"]);
  }
  for (const [later, parameter] of parameters.entries()) {
    for (const earlier of parameters.slice(0, later).filter((_, index) => order.inverts(index, later))) {
      const isNeeded = usesIn(parameter).some(
        ({ variable, inType }) => !inType && variable?.declarations.some((name) => isInside(name, earlier)),
      );
      if (isNeeded || (body && !canSwap(effectsIn(context, earlier), effectsIn(context, parameter)))) {
        const concern = {
          problem: "A default value depends on a parameter that would come after it.",
          remedy: "Keep those two in their order, or move the default into the body.",
        };
        objectTo(context, concern, [parameter, `has to follow ${earlier.name.getText()}`]);
      }
      if (isParameterProperty(earlier) && isParameterProperty(parameter)) {
        const message = "These properties are now created in another order, which Object.keys and JSON.stringify show.";
        warnAt(context, "property_order", [signature, message]);
      }
    }
  }
}

/** `a?: T` cannot stand before a required parameter, but `a: T | undefined` can. */
function makeRequired(rewriter: Rewriter, { questionToken, type }: ts.ParameterDeclaration): void {
  if (!questionToken || isReparsed(questionToken)) return;
  rewriter.replace(questionToken, "");
  const alternatives = type && ts.isUnionTypeNode(type) ? childrenOf(type) : [type];
  if (!type || alternatives.some((each) => /^(?:undefined|any|unknown)$/.test(each?.getText() ?? ""))) return;
  const text = rewriter.textOf(type);
  const isLoose = ts.isFunctionOrConstructorTypeNode(type) || ts.isConditionalTypeNode(type);
  rewriter.replace(type, isLoose ? code`(${text}) | undefined` : code`${text} | undefined`);
}

/** Stands for a parameter that this signature leaves out, and that now comes before one that it has. */
function placeholder(signature: ts.SignatureDeclaration, label: string, isOptional: boolean): string {
  const name = freshName(`_${label.replace(/^[#_]+/, "")}`, signature.parameters[0] ?? signature);
  const isTyped = !isInJavaScript(signature) && signature.parameters.some(({ type }) => type);
  const hasBody = ts.isFunctionLikeDeclaration(signature) && signature.body;
  return isTyped ? `${name}${isOptional ? "?" : ""}: ${hasBody ? "unknown" : "undefined"}` : name;
}
