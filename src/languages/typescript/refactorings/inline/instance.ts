import * as ts from "typescript/ast";
import { type Checker, type Type, TypeFlags } from "typescript/sync";
import { type NewText, plainText } from "../../../../plan/change-set.js";
import type { Pieces } from "../../../shared/text/indentation.js";
import { checkerAt } from "../../compiler/compiler.js";
import { type NewNames, nameFor, namesIn, renameVariable, wordsIn } from "../../rewrite/new-names.js";
import { joinText, type Rewriter } from "../../rewrite/rewriter.js";
import { statement } from "../../rewrite/statements.js";
import { annotationOf, asserted, isInJavaScript, typeTextAt } from "../../rewrite/typing.js";
import { asOperand, called, code, named, type Value } from "../../rewrite/values.js";
import { functionOf, isInside } from "../../scopes/nesting.js";
import { declaredIn, isReassigned, type Variable, variableOf } from "../../scopes/variables.js";
import { isPlatformFile } from "../../semantics/effects/built-ins.js";
import { hasSideEffects } from "../../semantics/effects/effects.js";
import { removalSpans } from "../../syntax/removal.js";
import { type Binding, hasTypeOfParameter, isSpreadInList, mayBe, type Slot } from "./arguments.js";
import type { Callee, Choice } from "./callee.js";
import { foldAround } from "./folding.js";

/** The body of a function as it reads for one call: the edits that put in its arguments and keep names apart. */
export class Instance {
  readonly #fork: Rewriter;
  readonly #callee: Callee;
  readonly #call: ts.CallExpression;
  readonly #names: NewNames;
  readonly #keepsTypes: boolean;
  /** Every word of the function and of the call, which no new name may be. */
  readonly #words: Set<string>;
  readonly #given: Set<string>;

  constructor(fork: Rewriter, names: NewNames, callee: Callee, call: ts.CallExpression, keepsTypes: boolean) {
    this.#fork = fork;
    this.#callee = callee;
    this.#call = call;
    this.#names = names;
    this.#keepsTypes = keepsTypes;
    this.#given = fork.edits(call) ? wordsIn(plainText(fork.textOf(call))) : namesIn(call);
    this.#words = new Set([...namesIn(callee.node), ...this.#given]);
  }

  /** Whether a variable of the body could take a name without capturing anything. */
  isFree(name: string, own?: Variable): boolean {
    return !this.#given.has(name) && (own?.name === name || !this.#words.has(name));
  }

  claim(base: string): string {
    const name = this.#names.claim(base, this.#call, this.#words);
    this.#words.add(name);
    return name;
  }

  /** Makes the edits, and gives the statements that go ahead of the body. `chosen` names some locals beforehand. */
  bind(bindings: readonly Binding[], chosen: ReadonlyMap<Variable, string>): NewText[] {
    this.#fillTypeParameters();
    const { locals, body } = this.#callee;
    for (const local of locals) {
      const isTop = local.scope === body || local.scope === this.#callee.node;
      const captures = (binding: Binding): boolean =>
        !binding.goesAhead && binding.uses.some((use) => isInside(use, local.scope)) && this.#given.has(local.name);
      const name =
        chosen.get(local) ??
        (isTop ? this.#claimFor(local) : bindings.some(captures) ? this.claim(local.name) : local.name);
      renameVariable(this.#fork, local, name);
    }
    const lines = bindings.flatMap((binding) =>
      binding.goesAhead ? [this.#declare(binding)] : this.#substitute(binding),
    );
    foldAround(
      this.#fork,
      bindings.flatMap(({ uses, goesAhead }) => (goesAhead ? [] : uses)),
    );
    return lines;
  }

  /** Whether a result is not of the declared type, where that matters. A result of `any` would switch checks off. */
  needsResultType(result: Choice | undefined, isUsed: boolean): boolean {
    const { node } = this.#callee;
    if (result && this.#keepsTypes && this.#callee.isOverloaded) return true;
    if (!result || !node.type) return false;
    if (!("kind" in result)) return this.#keepsTypes;
    const checker = checkerAt(this.#fork.context, node);
    const [actual, declared] = checker.getTypeAtLocation([result, node.type]) as [Type, Type];
    const isUnchecked =
      isUsed &&
      !isInJavaScript(node) &&
      actual.flags & TypeFlags.Any &&
      !(declared.flags & (TypeFlags.Any | TypeFlags.Unknown));
    const isInferredThere = ts.isCallOrNewExpression(result) && !result.typeArguments && node.typeParameters;
    if (isUsed && !isInJavaScript(node) && takesTypeFromContext(checker, result)) return true;
    return Boolean(isUnchecked) || (this.#keepsTypes && (actual !== declared || Boolean(isInferredThere)));
  }

  /** The type that the function declares for its result, as it can be written at the call. */
  resultType(site: ts.Node): NewText {
    const { node, isAsync, isOverloaded } = this.#callee;
    const { context } = this.#fork;
    const annotation = annotationOf(node);
    const isPlain =
      annotation &&
      !isAsync &&
      !ts.isTypePredicateNode(annotation) &&
      !node.typeParameters &&
      annotation.getText() !== "this";
    if (isPlain && !isOverloaded) return this.#fork.textOf(annotation);
    return typeTextAt(context, checkerAt(context, site).getTypeAtLocation(site), site);
  }

  #claimFor(variable: Variable): string {
    const avoid = new Set([...this.#words].filter((word) => word !== variable.name || this.#given.has(word)));
    // A `var` is seen throughout the function that it lands in.
    if (variable.kind === "var") for (const word of namesIn(functionOf(this.#call))) avoid.add(word);
    const name = this.#names.claim(variable.name, this.#call, avoid);
    this.#words.add(name);
    return name;
  }

  #fillTypeParameters(): void {
    const { typeParameters = [] } = this.#callee.node;
    if (typeParameters.length === 0 || isInJavaScript(this.#callee.node)) return;
    const { context } = this.#fork;
    const checker = checkerAt(context, this.#call);
    const signature = checker.getResolvedSignature(this.#call);
    const isOwn = signature.declaration?.resolve() === this.#callee.node;
    const inferred = isOwn ? checker.getTypeArgumentsForResolvedSignature(signature) : [];
    for (const [index, { name }] of [...typeParameters].entries()) {
      const [written, type] = [isOwn ? this.#call.typeArguments?.[index] : undefined, inferred[index]];
      const text = written?.getText() ?? (type ? typeTextAt(context, type, this.#call) : "any");
      for (const { node } of variableOf(name)?.uses ?? []) {
        const { parent } = node.parent;
        const isOperand =
          ts.isArrayTypeNode(parent) ||
          ts.isUnionOrIntersectionTypeNode(parent) ||
          ts.isIndexedAccessTypeNode(parent) ||
          ts.isTypeOperatorNode(parent);
        this.#fork.replace(node, isOperand && /[|&]|=>|^\w+ /.test(text) ? `(${text})` : text);
      }
    }
  }

  #substitute(binding: Binding): [] {
    const { parameter, uses, args } = binding;
    const plain = this.#valueOf(binding);
    const needsType =
      this.#keepsTypes && parameter && uses.length > 0 && !hasTypeOfParameter(this.#fork.context, binding);
    const type = needsType && this.#typeOf(parameter);
    const value = type ? asserted(plain, type, this.#call) : plain;
    for (const use of uses) {
      if (!parameter?.dotDotDotToken || !isSpreadInList(use)) this.#fork.put(use, value);
      else if (args.length > 0) this.#fork.replace(use.parent, this.#listOf(args));
      else
        for (const span of removalSpans([use.parent])) this.#fork.replace({ file: use.getSourceFile(), ...span }, "");
    }
    return [];
  }

  #declare(binding: Binding): Pieces {
    const { parameter, uses, args, effects } = binding;
    const fork = this.#fork;
    const value = this.#valueOf(binding);
    const variables = parameter ? declaredIn(parameter.name) : [];
    const isUnused = uses.length === 0 && (!parameter || ts.isIdentifier(parameter.name));
    if (isUnused && hasSideEffects(effects)) return statement(asOperand(value, "statement"), this.#call);

    for (const variable of variables) renameVariable(fork, variable, this.#claimFor(variable));
    const self = parameter ? undefined : this.claim(nameFor(args[0] ?? this.#call, "self"));
    if (self) for (const use of uses) fork.put(use, named(self));
    const name = parameter ? fork.textOf(parameter.name) : (self ?? "");
    const keyword = variables.some(isReassigned) ? "let" : "const";
    const type =
      parameter && (this.#keepsTypes || this.#isContextual(args[0] ?? binding.fallback))
        ? this.#typeOf(parameter)
        : undefined;
    // A union that is only declared is narrowed to the value at once.
    const isAsserted =
      type &&
      (isInJavaScript(this.#call) ||
        (this.#keepsTypes && (plainText(type).includes("|") || plainText(type) === "boolean")));
    const initializer = asOperand(isAsserted ? asserted(value, type, this.#call) : value, "argument");
    const [head, tail] = [
      code`${keyword} ${name}${type && !isAsserted ? code`: ${type}` : ""} = `,
      binding.fallback && args.length > 0,
    ];
    if (!tail || !this.#isTested(binding) || !hasSideEffects(effects))
      return statement(code`${head}${initializer}`, this.#call);

    const given = this.claim(nameFor(args[0] as ts.Node, "given"));
    const first = statement(
      code`const ${given} = ${asOperand(fork.valueAt(args[0] as ts.Node), "argument")}`,
      this.#call,
    );
    const defaulted = this.#orDefault(named(given), binding).text;
    return code`${first}\n${statement(code`${head}${defaulted}`, this.#call)}`;
  }

  #valueOf(binding: Binding): Value {
    const { parameter, args, fallback } = binding;
    const [argument] = args;
    if (parameter?.dotDotDotToken) return called(code`[${this.#listOf(args)}]`);
    if (!argument) return fallback ? this.#fork.valueAt(fallback) : named("undefined");
    if (argument.kind === ts.SyntaxKind.SuperKeyword) return named("this");
    return this.#orDefault(this.#fork.valueAt(argument), binding);
  }

  #orDefault(value: Value, binding: Binding): Value {
    if (!binding.fallback) return value;
    const fallback = this.#fork.valueAt(binding.fallback);
    const given = asOperand(value, "unary");
    const text = this.#isTested(binding)
      ? code`${given} === undefined ? ${asOperand(fallback, "argument")} : ${given}`
      : code`${given} ?? ${asOperand(fallback, "unary")}`;
    return { text, shape: "conditional" };
  }

  /** A default replaces undefined but not null, so `??` does only where the argument is never null. */
  #isTested({ args: [argument] }: Binding): boolean {
    return argument !== undefined && mayBe(this.#fork.context, argument, TypeFlags.Null);
  }

  /** Such a value takes its type from the parameter that receives it. */
  #isContextual(argument: ts.Node | undefined): boolean {
    if (!argument || isInJavaScript(this.#call)) return false;
    return (
      argument.getText() === "[]" ||
      ts.isObjectLiteralExpression(argument) ||
      checkerAt(this.#fork.context, argument).isContextSensitive(argument)
    );
  }

  #listOf(args: readonly ts.Node[]): Pieces {
    return joinText(
      args.map((argument) => this.#fork.textOf(argument)),
      ", ",
    );
  }

  #typeOf(parameter: Slot): NewText | undefined {
    const { context } = this.#fork;
    const annotation = annotationOf(parameter);
    if (annotation && !isInJavaScript(this.#call)) {
      const text = this.#fork.textOf(annotation);
      if (!ts.isParameterDeclaration(parameter) || !parameter.questionToken) return text;
      return ts.isFunctionOrConstructorTypeNode(annotation) ? code`(${text}) | undefined` : code`${text} | undefined`;
    }
    const checker = checkerAt(context, parameter);
    return checker === checkerAt(context, this.#call)
      ? typeTextAt(context, checker.getTypeAtLocation(parameter), this.#call)
      : undefined;
  }
}

/** As `get<T>(url: string): Promise<T>` does, which anywhere else would quietly give `any` or `unknown`. */
function takesTypeFromContext(checker: Checker, result: ts.Node): boolean {
  if (!ts.isCallExpression(result) || result.typeArguments) return false;
  const handle = checker.getResolvedSignature(result).declaration;
  const signature = handle && !isPlatformFile(handle.path) ? (handle.resolve() as ts.Node | undefined) : undefined;
  if (!signature || !ts.isSignatureDeclaration(signature)) return false;
  const inferable = namesIn(signature.parameters);
  return signature.typeParameters?.some(({ name }) => !inferable.has(name.text)) ?? false;
}
