import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { returnsOf } from "../../rewrite/returns.js";
import { contextUsesOf } from "../../scopes/context-uses.js";
import { isInside } from "../../scopes/nesting.js";
import { declaredIn, freeUsesIn, type Variable } from "../../scopes/variables.js";
import { cannot, type Evidence } from "../../semantics/objections.js";
import { callOf } from "../../semantics/uses/calls.js";
import { usesOfOwnName, valueParametersOf } from "../../semantics/uses/signatures.js";
import { commentsBetween } from "../../syntax/comments.js";
import { overloadsBefore } from "../../syntax/declarations.js";
import { childrenOf, hasModifier, isPrologue, walk } from "../../syntax/nodes.js";
import type { Inlining } from "./inlining.js";

const MAX_BRANCHES = 3;

/** A value, or `if` statements that only choose between values. */
export type Choice = ts.Expression | { condition: ts.Expression; whenTrue: Choice; whenFalse: Choice };

/** What the sites need to know of the function that is inlined. */
export interface Callee {
  name: string;
  node: ts.FunctionLikeDeclaration;
  body: ts.Node;
  parameters: ts.ParameterDeclaration[];
  isMethod: boolean;
  isAsync: boolean;
  /** Its calls have the types of its overloads, and not those of its own signature. */
  isOverloaded: boolean;
  usesSuper: boolean;
  /** The `this` keywords that stand for the receiver. */
  selves: ts.Node[];
  /** The variables that the body declares, at any depth. */
  locals: Variable[];
  /** The whole body, where that can be written as one expression. */
  choice: Choice | undefined;
  /** It returns anywhere but in its last statement. */
  returnsEarly: boolean;
  /** The value of its last statement, if that is a `return`. */
  result: ts.Expression | undefined;
  /** It has a `using` declaration, which needs its block. */
  disposes: boolean;
}

export function calleeFrom(context: DraftContext, inlining: Inlining, node: ts.FunctionLikeDeclaration): Callee {
  const { name, declaration } = inlining;
  const body = node.body as ts.Node;
  const parameters = valueParametersOf(node);
  const isMethod =
    ts.isClassElement(declaration) ||
    ts.isObjectLiteralElement(declaration) ||
    ts.isTypeElement(declaration) ||
    ts.isPropertyAccessExpression(declaration);
  const uses = contextUsesOf([...parameters, body]);
  const hasOwnThis = !ts.isArrowFunction(node) || ts.isPropertyDeclaration(declaration);
  const refuse = (what: string, evidence: Evidence): Error =>
    cannot(
      context,
      { problem: `${name} ${what}, so its body cannot stand in for a call.`, remedy: "Keep the function." },
      evidence,
    );

  const recursion = recursionIn(inlining, node);
  if (recursion) throw refuse("is recursive", [recursion, `leads back to ${name}`]);
  if ("asteriskToken" in node && node.asteriskToken) throw refuse("is a generator", [node, "runs in steps"]);
  const decorator = childrenOf(declaration).find(ts.isDecorator);
  if (decorator) throw refuse("has a decorator", [decorator, "may replace it"]);
  const directive = ts.isBlock(body)
    ? body.statements.filter(isPrologue).find((each) => /^.use (?!strict)/.test(each.getText()))
    : undefined;
  if (directive)
    throw refuse(`is marked ${directive.getText().replace(/;$/, "")}`, [directive, "applies to the function"]);
  const [tie] = [
    ...uses.eval,
    ...(hasOwnThis ? [...uses.arguments, ...uses.newTarget] : []),
    ...(hasOwnThis === isMethod ? [] : uses.this),
  ];
  if (tie) throw refuse(`uses ${tie.getText()}`, [tie, "belongs to the function"]);

  const statements = ts.isBlock(body) ? body.statements : [];
  const last = statements.at(-1);
  let disposes = false;
  walk(body, (each) => {
    disposes ||= ts.isVariableDeclarationList(each) && (each.flags & ts.NodeFlags.Using) !== 0;
  });
  return {
    name,
    node,
    body,
    parameters,
    isMethod,
    isAsync: hasModifier(node, ts.SyntaxKind.AsyncKeyword),
    isOverloaded: overloadsBefore(node).length > 0,
    usesSuper: isMethod && uses.super.length > 0,
    selves: isMethod ? uses.this : [],
    locals: declaredIn(body),
    choice: ts.isBlock(body) ? wholeChoiceOf(body) : (body as ts.Expression),
    returnsEarly: returnsOf(statements).some((each) => each !== last),
    result: last && ts.isReturnStatement(last) ? last.expression : undefined,
    disposes,
  };
}

/** The comments of a body that its expression alone would leave behind. */
export function looseCommentsOf({ body, result }: Callee): string[] {
  const { text } = body.getSourceFile();
  const [only, ...others] = ts.isBlock(body) ? body.statements : [];
  if (!only || !result || others.length > 0) return [];
  const spans = [...commentsBetween(text, only.pos, only.getStart()), ...commentsBetween(text, only.end, body.end - 1)];
  return spans.map(({ start, end }) => text.slice(start, end).replace(/\n[ \t]+\*/g, "\n *"));
}

/** The comments among a call's arguments, and around the last `return` of the body, which no copied node holds. */
export function commentsAround(call: ts.CallExpression, { body }: Callee): string[] {
  const between = (node: ts.Node, start: number, end: number): string[] => {
    const { text } = node.getSourceFile();
    return commentsBetween(text, start, end).map((span) =>
      text.slice(span.start, span.end).replace(/\n[ \t]+\*/g, "\n *"),
    );
  };
  const last = ts.isBlock(body) ? body.statements.at(-1) : undefined;
  const { text } = call.getSourceFile();
  return [
    ...call.arguments.flatMap((each) => [
      ...between(call, each.pos, each.getStart()),
      ...between(call, each.end, ts.skipTrivia(text, each.end)),
    ]),
    ...(call.arguments.hasTrailingComma ? between(call, call.arguments.end, call.end - 1) : []),
    ...(last && ts.isReturnStatement(last)
      ? [...between(body, last.pos, last.getStart()), ...between(body, last.end, body.end - 1)]
      : []),
  ].filter((comment) => !/@(type|satisfies)\b/.test(comment));
}

/** A use of the function in itself, or in a function of its file that it calls, however indirectly. */
function recursionIn({ uses }: Inlining, node: ts.FunctionLikeDeclaration): ts.Node | undefined {
  const reached = new Set<ts.Node>([node]);
  for (const code of reached) {
    const use = uses.find((each) => isInside(each, code) && (code === node || callOf(each)));
    if (use) return use;
    for (const { node: name, variable } of freeUsesIn(code)) {
      const declarations = callOf(name) ? (variable?.declarations.map(({ parent }) => parent) ?? []) : [];
      for (const each of declarations) if (!isInside(node, each) && !ts.isParameterDeclaration(each)) reached.add(each);
    }
  }
  return usesOfOwnName(node)[0];
}

function wholeChoiceOf(body: ts.Block): Choice | undefined {
  const count = returnsOf(body.statements).length;
  const hasComments = count > 1 && /\/[/*]/.test(body.getText());
  return count > MAX_BRANCHES || hasComments ? undefined : choiceOf(body.statements);
}

function choiceOf([first, ...rest]: readonly ts.Statement[]): Choice | undefined {
  if (!first) return undefined;
  if (rest.length === 0 && ts.isReturnStatement(first)) return first.expression;
  if (rest.length === 0 && ts.isBlock(first)) return choiceOf(first.statements);
  if (!ts.isIfStatement(first) || (first.elseStatement && rest.length > 0)) return undefined;
  const [whenTrue, whenFalse] = [
    choiceOf([first.thenStatement]),
    choiceOf(first.elseStatement ? [first.elseStatement] : rest),
  ];
  return whenTrue && whenFalse && { condition: first.expression, whenTrue, whenFalse };
}
