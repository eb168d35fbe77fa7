import * as ts from "typescript/ast";
import { plainText } from "../../../../plan/change-set.js";
import type { Pieces } from "../../../shared/text/indentation.js";
import { checkerAt } from "../../compiler/compiler.js";
import { wordsIn } from "../../rewrite/new-names.js";
import { joinText, type Rewriter } from "../../rewrite/rewriter.js";
import { annotationOf, asserted, isInJavaScript, typeTextAt } from "../../rewrite/typing.js";
import { asOperand, called, code, named, type Value } from "../../rewrite/values.js";
import { unwrap } from "../../syntax/nodes.js";
import { type Callee, looseCommentsOf } from "./callee.js";

/** The function as an arrow function that can stand at a site. `self` is a first parameter for the receiver. */
export function literalOf(fork: Rewriter, callee: Callee, site: ts.Node, self?: string): Value {
  const { node, body, parameters, isAsync, choice } = callee;
  const listOf = (nodes: readonly ts.Node[]): Pieces =>
    joinText(
      nodes.map((each) => fork.textOf(each)),
      ", ",
    );
  const generics = isInJavaScript(node) ? [] : listOf(node.typeParameters ?? []);
  // In TSX, `<T>` would open an element.
  const comma = site.getSourceFile().fileName.endsWith("x") ? "," : "";
  const annotation = annotationOf(node);
  const isConcise = choice && "kind" in choice && looseCommentsOf(callee).length === 0;
  const head = code`${isAsync ? "async " : ""}${generics.length > 0 ? code`<${generics}${comma}>` : ""}(${joinText([self ?? "", listOf(parameters)], ", ")})`;
  const result = annotation && annotation.getText() !== "this" ? code`: ${fork.textOf(annotation)}` : "";
  const text = code`${head}${result} => ${isConcise ? asOperand(fork.valueAt(choice), "arrow-body") : fork.textOf(body)}`;
  return { text, shape: "assignment" };
}

/** `((x) => …)(argument)`, which means the same as the call wherever it stands. */
export function callOfLiteral(fork: Rewriter, callee: Callee, call: ts.CallExpression): Value {
  const target = unwrap(call.expression);
  const receiver = callee.isMethod && ts.isAccessExpression(target) ? target.expression : undefined;
  const isPassed =
    receiver && receiver.kind !== ts.SyntaxKind.ThisKeyword && receiver.kind !== ts.SyntaxKind.SuperKeyword;
  const words = wordsIn(plainText(fork.textOf(callee.node)));
  let self = "self";
  for (let number = 2; words.has(self); number++) self = `self${number}`;
  if (isPassed) for (const use of callee.selves) fork.put(use, named(self));

  const literal = literalOf(fork, callee, call, isPassed ? self : undefined);
  const args = [...(isPassed ? [receiver] : []), ...call.arguments].map((each) => fork.textOf(each));
  const types = callee.isOverloaded ? [] : (call.typeArguments?.map((each) => fork.textOf(each)) ?? []);
  const value = called(
    code`(${literal.text})${types.length > 0 ? code`<${joinText(types, ", ")}>` : ""}(${joinText(args, ", ")})`,
  );
  if (!callee.isOverloaded || ts.isExpressionStatement(call.parent)) return value;
  const { context } = fork;
  return asserted(value, typeTextAt(context, checkerAt(context, call).getTypeAtLocation(call), call), call);
}
