// A method becomes a function beside its class, which then moves as any function does.
//
//   class Cart {                                      function gross(cart: Cart, rate: number) {
//     gross(rate: number) {                    →        return cart.net * rate;
//       return this.net * rate;                       }
//     }
//   }
//   cart.gross(2);                                    gross(cart, 2);

import * as ts from "typescript/ast";
import { declarationOf } from "../../../../../model/target.js";
import type { DraftContext } from "../../../../api/language.js";
import type { MoveMethodRequest } from "../../../../api/refactorings.js";
import { isRelative } from "../../../../shared/text/relative-paths.js";
import { checkerAt, viewOf } from "../../../compiler/compiler.js";
import { importBindingsOf } from "../../../modules/import-bindings.js";
import { isNamespace } from "../../../modules/member-uses.js";
import { isModuleSyntax } from "../../../modules/module-format.js";
import { specifierFor } from "../../../modules/specifiers.js";
import { Linkage } from "../../../rewrite/linkage.js";
import { checkLoading } from "../../../rewrite/load-changes.js";
import { joinText, Rewriter } from "../../../rewrite/rewriter.js";
import { statement } from "../../../rewrite/statements.js";
import { effectsIn } from "../../../rewrite/typing.js";
import { asOperand, called, code, named, type Value } from "../../../rewrite/values.js";
import { accessOf } from "../../../scopes/access.js";
import { contextUsesOf } from "../../../scopes/context-uses.js";
import { isInside, isInType } from "../../../scopes/nesting.js";
import { freeUsesIn, freshName, lookUp, variableOf } from "../../../scopes/variables.js";
import { declarationAt, isAlias } from "../../../semantics/bindings/declaration-refs.js";
import { mustRun } from "../../../semantics/effects/effects.js";
import { cannot, objectTo } from "../../../semantics/objections.js";
import { callOf } from "../../../semantics/uses/calls.js";
import { findUses, objectToEscapes, type SymbolUses } from "../../../semantics/uses/symbol-uses.js";
import { commentedSpanOf } from "../../../syntax/comments.js";
import { declaringNodeOf } from "../../../syntax/declarations.js";
import { hasModifier, nameSpanOf, unwrap } from "../../../syntax/nodes.js";
import { moveSymbols } from "../symbols/move-symbols.js";
import { targetsIn } from "./follow-ups.js";
import { functionText, type Method, readMethod } from "./method.js";
import { reportMockFactories, reportWholeUses } from "./new-exports.js";

export async function moveMethod(context: DraftContext, request: MoveMethodRequest): Promise<void> {
  const { target, destination, keepExportedName: keeps } = request;
  const { draft } = context;
  const symbol = declarationOf(target);
  const { path, sourceFile } = viewOf(context).open(symbol.path);
  const found = await findUses(context, { path, ...symbol.nameSpan });
  const method = readMethod(context, declaringNodeOf(sourceFile, symbol), keeps ? [] : found.uses);
  const { name, node, owner, signatures } = method;
  if (!keeps) checkDispatch(context, method, found);

  const rewriter = new Rewriter(context);
  const inner = rewriter.fork();
  const linkage = new Linkage(context, sourceFile);
  const uses = keeps ? [] : innermostFirst(found.uses);
  const files = new Set(uses.map((use) => use.getSourceFile()));
  const locals = new Map([...files].map((file) => [file, bringInto(context, linkage, method, file, uses)]));
  for (const self of method.selves) inner.replace(self, method.selfName);
  for (const use of uses) {
    const reason = rewriteUse(
      isInside(use, node) ? inner : rewriter,
      method,
      use,
      locals.get(use.getSourceFile()) ?? name,
    );
    const problem = `Not every use of ${name} can become one of a function.`;
    const remedy =
      "Rewrite those as plain calls first, or leave a method that calls the function, with keep_exported_name.";
    if (reason) objectTo(context, { problem, remedy }, [use, reason]);
  }

  const isExported = sourceFile.statements.some(isModuleSyntax) && [...files].some((file) => file !== sourceFile);
  const text = functionText(inner, method, isExported, keeps);
  draft.changes.insert({ path, offset: commentedSpanOf(owner).end }, ["\n\n", ...text]);
  if (keeps) delegate(rewriter, method);
  else for (const each of [...signatures, node]) linkage.remove(each);
  for (const use of freeUsesIn([...signatures, node])) {
    linkage.need(use.node.text, sourceFile);
    if (!isInside(use.variable?.scope ?? sourceFile, owner)) draft.bindVariable(use.node.text);
  }
  if (!keeps) draft.boundNames.add(name);
  rewriter.commit();
  linkage.commit(files);
  // The parameter and the class's type parameters are declared anew.
  for (const each of [method.selfName, ...(owner.typeParameters ?? []).map((each) => each.name.text)])
    draft.boundNames.delete(each);
  if (keeps) draft.bindVariable(name);
  checkLoading(context, draft.changes.editedFiles(), "Leave the method in place with keep_exported_name.");

  if ([...files].some((file) => file !== sourceFile)) {
    reportMockFactories(context, [path], name);
    if (destination === path) reportWholeUses(context, path, name);
  }
  if (destination !== path)
    draft.followUps.push(async (next) =>
      moveSymbols(next, { targets: await targetsIn(next, path, [name]), destination, areNew: true }),
    );
}

/** Each call is rewritten after those in its object and its arguments. */
function innermostFirst(uses: readonly ts.Node[]): ts.Node[] {
  const endOf = (use: ts.Node): number => (callOf(use) ?? callOf(use.parent) ?? use).end;
  return uses.toSorted((a, b) => endOf(a) - endOf(b) || b.pos - a.pos);
}

/** A call of a function always runs the same code, so every call of the method must. */
function checkDispatch(context: DraftContext, { name, node, signatures }: Method, found: SymbolUses): void {
  const remedy = "Leave a method that calls the function, with keep_exported_name.";
  const rivals = found.declarations.filter((each) => each !== node && !signatures.some((own) => own === each));
  if (rivals.length > 0 || found.isTiedToForeign) {
    const problem = `${name} overrides, implements or is overridden by another member, so a call may mean either.`;
    throw cannot(context, { problem, remedy }, ...[node, ...rivals].map((each) => [each, `declares ${name}`] as const));
  }
  objectToEscapes(context, name, found);
  const problem = `${name} may be used through values of unknown type, which would lose it.`;
  for (const use of found.untyped) objectTo(context, { problem, remedy }, [use, `may be a use of ${name}`]);
}

/** Returns what the function is called in a file. */
function bringInto(
  context: DraftContext,
  linkage: Linkage,
  method: Method,
  file: ts.SourceFile,
  uses: readonly ts.Node[],
): string {
  const { name, node } = method;
  const view = viewOf(context);
  const own = uses.filter((use) => use.getSourceFile() === file);
  if (file === node.getSourceFile()) {
    const concern = {
      name: "E_NAME_CONFLICT",
      problem: `Another ${name} would hide the function.`,
      remedy: "Rename one of the two first.",
    } as const;
    for (const use of own) if (lookUp(name, use)) objectTo(context, concern, [use, `sees another ${name}`]);
    return name;
  }
  const [from = "", module = ""] = [view.spanOf(own[0] ?? file)?.path, view.spanOf(node)?.path];
  const specifier = specifierFor(context, from, module);
  if (view.layout.packageOf(from) !== view.layout.packageOf(module) && isRelative(specifier)) {
    const problem = `Another package calls ${name}, and could not import the function.`;
    objectTo(context, { problem, remedy: "Leave a method that calls it, with keep_exported_name." }, [
      own[0] ?? file,
      "calls it",
    ]);
  }
  const local = freshName(name, file);
  linkage.addImport({ module, specifier, imported: name, isTypeOnly: false }, local, file);
  linkage.exportNew(name);
  return local;
}

/** Returns why it cannot, if so. */
function rewriteUse(rewriter: Rewriter, method: Method, use: ts.Node, local: string): string | undefined {
  const { context } = rewriter;
  const { takesSelf, isStatic, owner } = method;
  const call = callOf(use);
  if (!ts.isAccessExpression(use) || isInType(use) || accessOf(use).writes) return "is no call";
  if (ts.isOptionalChain(use)) return "may be skipped by ?.";

  const { expression } = use;
  const key = ts.isPropertyAccessExpression(use) ? use.name : use.argumentExpression;
  const copy = context.draft.changes.copyOf({ path: rewriter.pathOf(use), ...nameSpanOf(key) });
  const callee: Value = { text: [copy.text === local ? copy : local], shape: "name" };
  const isSuper = expression.kind === ts.SyntaxKind.SuperKeyword;
  const receiver = isSuper ? named("this") : rewriter.valueAt(expression);
  if (
    isStatic &&
    method.selves.length > 0 &&
    !method.selves.includes(expression) &&
    !isClassItself(context, expression, owner)
  )
    return "may give it a subclass as this";
  if (!takesSelf && !isSuper && mustRun(effectsIn(context, expression)))
    return "has an object whose effects would be lost";

  const binding =
    ts.isPropertyAccessExpression(use.parent) && use.parent.name.text === "bind" ? callOf(use.parent) : undefined;
  const [bound, ...fixed] = binding?.arguments ?? [];
  const isBoundToReceiver =
    bound && unwrap(bound).getText() === unwrap(expression).getText() && !mustRun(effectsIn(context, bound));
  if (binding && isBoundToReceiver) {
    const args = [
      ...(takesSelf ? [asOperand(receiver, "argument")] : []),
      ...fixed.map((each) => rewriter.textOf(each)),
    ];
    rewriter.put(
      binding,
      args.length === 0 ? callee : called(code`${callee.text}.bind(undefined, ${joinText(args, ", ")})`),
    );
  } else if (!takesSelf && !(ts.isAccessExpression(use.parent) && method.selves.length > 0)) {
    rewriter.put(use, callee);
  } else if (call && !call.questionDotToken && !(call.typeArguments && method.typeParameters.length > 0)) {
    const file = use.getSourceFile();
    const [first] = call.arguments;
    const lead = file.text.slice(call.arguments.pos, first?.getStart() ?? call.arguments.pos);
    const space = /^\s*\n/.test(lead) ? lead.slice(0, lead.length - lead.trimStart().length) : "";
    const types = rewriter.textOf({ file, start: call.expression.end, end: call.arguments.pos });
    const rest = rewriter.textOf({ file, start: call.arguments.pos, end: call.end });
    const self = asOperand(receiver, "argument");
    const gap = space ? `\n${method.indentUnit}` : "";
    rewriter.put(call, called(code`${callee.text}${types}${gap}${self}${first ? (space ? "," : ", ") : ""}${rest}`));
  } else return "does not call it on its object";
  return undefined;
}

/** Only the class's own name is sure to give it. A value of its type, or `super`, may stand for a subclass. */
function isClassItself(context: DraftContext, expression: ts.Node, owner: ts.ClassDeclaration): boolean {
  const checker = checkerAt(context, expression);
  const name = ts.isPropertyAccessExpression(expression) ? expression.name : expression;
  if (!ts.isIdentifier(name)) return false;
  const variable = variableOf(ts.isPropertyAccessExpression(expression) ? expression.expression : name);
  const isImported = importBindingsOf(name.getSourceFile()).some(
    (each) => variable?.declarations.includes(each.name) && (name === expression || isNamespace(each)),
  );
  // CommonJS passes a class on through keys, which the checker does not take for aliases.
  const symbol = isImported ? checker.getTypeAtLocation(expression).getSymbol() : checker.getSymbolAtLocation(name);
  const { declarations = [] } = (isAlias(symbol) ? checker.getAliasedSymbol(symbol) : symbol) ?? {};
  return declarations.some((handle) => declarationAt(viewOf(context), handle) === owner);
}

/** The method stays, and hands its arguments on. */
function delegate(rewriter: Rewriter, { name, node, takesSelf, isStatic, selves }: Method): void {
  const { context } = rewriter;
  const parameters = node.parameters.filter((each) => each.name.getText() !== "this");
  const pattern = parameters.find((each) => !ts.isIdentifier(each.name) || each.name.text === name);
  const [reading] = node.body ? contextUsesOf(node.body).arguments : [];
  const obstacle = pattern ?? reading ?? (isStatic ? selves[0] : undefined);
  if (obstacle || !node.body) {
    const concern = {
      problem: `${name} cannot hand on what it is given.`,
      remedy: "Give each argument a plain parameter first, and in a static method name the class.",
    };
    throw cannot(context, concern, [obstacle ?? node, "cannot be passed on"]);
  }
  const args = [
    ...(takesSelf ? ["this"] : []),
    ...parameters.map((each) => (each.dotDotDotToken ? "..." : "") + each.name.getText()),
  ];
  const keyword = node.asteriskToken ? "return yield* " : "return ";
  rewriter.replace(node.body, rewriter.block([statement(`${keyword}${name}(${args.join(", ")})`, node)], node));
  // An async method that returned the promise would take longer to settle than the function does.
  const modifier =
    hasModifier(node, ts.SyntaxKind.AsyncKeyword) &&
    !node.asteriskToken &&
    node.modifiers?.find(({ kind }) => kind === ts.SyntaxKind.AsyncKeyword);
  if (modifier)
    rewriter.replace({ file: node.getSourceFile(), start: modifier.getStart(), end: node.name.getStart() }, "");
}
