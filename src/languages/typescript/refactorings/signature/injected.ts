// An injector finds each argument of a constructor by the parameter's own type or decorator, wherever it stands.
//
//   @Injectable() class Mail { constructor(config: Config, log: Log) {} }
//   @Module({ providers: [Mail] }) class App {}                              // needs no edit

import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { checkerAt, viewOf } from "../../compiler/compiler.js";
import { withWrappers } from "../../scopes/access.js";
import { gapAt } from "../../semantics/objections.js";
import { childrenOf, nameChildOf } from "../../syntax/nodes.js";
import { callsImportedFrom } from "../../verification/build-rules/rule.js";

const INJECTORS = /^@(angular\/core|nestjs\/\w+)$/;
const TAKES_TOKEN = /(^|\.)(inject|Inject|get|resolve|createComponent|override\w+|forwardRef|Use\w+)$/;

/** Whether a signature is the constructor of a class that Angular or NestJS makes. */
export function isInjected(signature: ts.Node, injectors = INJECTORS): boolean {
  return (
    ts.isConstructorDeclaration(signature) &&
    callsImportedFrom(signature.getSourceFile(), injectors).some(
      ({ call }) => ts.isDecorator(call.parent) && call.parent.parent === signature.parent,
    )
  );
}

/** Whether a use of such a class only names it to the injector. `deps` lists the arguments by position. */
export function isToken(use: ts.Node): boolean {
  const node = withWrappers(use);
  const { parent } = node;
  if (ts.isPropertyAssignment(parent))
    return !childrenOf(parent.parent).some((each) => nameChildOf(each)?.getText() === "deps");
  if (ts.isArrowFunction(parent)) return isToken(parent);
  if (ts.isCallExpression(parent)) return TAKES_TOKEN.test(parent.expression.getText());
  return ts.isArrayLiteralExpression(parent) || (ts.isPropertyAccessExpression(parent) && parent.name.text === "name");
}

/** Angular makes a service only when something asks for it, and some are asked for only so that they start. */
export function doubtUnstartedServices(context: DraftContext, removed: readonly ts.ParameterDeclaration[]): void {
  for (const parameter of removed.filter(({ parent }) => isInjected(parent, /^@angular\/core$/))) {
    const type = checkerAt(context, parameter).getTypeAtLocation(parameter);
    const service = type.getSymbol()?.declarations[0]?.resolve() as ts.Node | undefined;
    if (!service || !ts.isClassDeclaration(service) || !viewOf(context).spanOf(service)) continue;
    const starts = (member: ts.Node): boolean =>
      ts.isConstructorDeclaration(member)
        ? (member.body?.statements.length ?? 0) > 0
        : ts.isPropertyDeclaration(member) && /\b(effect|subscribe|toSignal)\(/.test(member.getText());
    if (!service.members.some(starts)) continue;
    const message = `${service.name?.text} acts when it is made, and nothing else may ask the injector for it.`;
    gapAt(context, "registered", [parameter, message], "Check that the service is still started.");
  }
}
