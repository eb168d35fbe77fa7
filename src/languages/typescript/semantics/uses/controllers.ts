// A framework fills the parameters of a decorated method from a request, and sends its result as the response.
//
//   @Post() create(@Body() order: Order): Receipt {}

import * as ts from "typescript/ast";
import type { Checker, Type } from "typescript/sync";
import type { Query } from "../../compiler/requests.js";
import type { CompilerView } from "../../compiler/view.js";
import { answersRequest, GIVES_OBJECT, READS_REQUEST } from "../../frameworks/data-libraries.js";
import { childrenOf, hasModifier } from "../../syntax/nodes.js";
import { finalSymbol } from "../bindings/declaration-refs.js";
import { classRuleOf, onlyDescribes } from "../class-rules.js";
import { assignedValueOf } from "./signatures.js";

/** The type of the parameter that a decorator fills, or of the result that it sends. */
export function* servedTypeOf(view: CompilerView, checker: Checker, decorator: ts.Decorator): Query<Type | undefined> {
  const { parent, expression } = decorator;
  const name = (ts.isCallExpression(expression) ? expression.expression : expression).getText().replace(/.*\./, "");
  if (ts.isParameterDeclaration(parent)) {
    // A constructor is given services.
    const mayBeFilled = ts.isMethodDeclaration(parent.parent) && !GIVES_OBJECT.test(name);
    const isFilled = READS_REQUEST.test(name) || (mayBeFilled && (yield* isOfUnknownLibrary(view, checker, decorator)));
    const type = isFilled ? yield* checker.getTypeAtLocation.gen(parent) : undefined;
    return type && type !== (yield* madeTypeOf(view, checker, decorator)) ? type : undefined;
  }
  if (!ts.isMethodDeclaration(parent)) return undefined;
  if (!answersRequest(name) && !(isOfRegisteredClass(parent) && (yield* isOfUnknownLibrary(view, checker, decorator))))
    return undefined;
  const result = yield* (yield* checker.getSignatureFromDeclaration.gen(parent)).getReturnType.gen();
  return (yield* checker.getAwaitedType.gen(result)) ?? result;
}

/** After `const User = createParamDecorator((): Account => …)`, the program makes the value itself, and has its type. */
function* madeTypeOf(view: CompilerView, checker: Checker, { expression }: ts.Decorator): Query<Type | undefined> {
  if (!ts.isCallExpression(expression) || expression.arguments.length > 0) return undefined;
  const symbol = yield* finalSymbol(checker, yield* checker.getSymbolAtLocation.gen(expression.expression));
  const [handle] = symbol?.declarations ?? [];
  const declaration = handle && view.sourcePathOf(handle.path) !== undefined ? yield* handle.resolve.gen() : undefined;
  const made = declaration && assignedValueOf(declaration as ts.Node);
  const [factory] = made && ts.isCallExpression(made) ? made.arguments : [];
  if (!factory || !ts.isFunctionLikeDeclaration(factory)) return undefined;
  const result = yield* (yield* checker.getSignatureFromDeclaration.gen(factory)).getReturnType.gen();
  return yield* checker.getAwaitedType.gen(result);
}

/** Whether a framework may have the method's object, and not only to inject it. */
function isOfRegisteredClass(method: ts.MethodDeclaration): boolean {
  const decorators = childrenOf(method.parent).filter(ts.isDecorator);
  return !hasModifier(method, ts.SyntaxKind.StaticKeyword) && !decorators.every(onlyDescribes);
}

function* isOfUnknownLibrary(view: CompilerView, checker: Checker, decorator: ts.Decorator): Query<boolean> {
  if (classRuleOf(decorator)) return false;
  const { expression } = decorator;
  const { declaration } = yield* checker.getResolvedSignature.gen(
    ts.isCallExpression(expression) ? expression : decorator,
  );
  return declaration === undefined || view.sourcePathOf(declaration.path) === undefined;
}
