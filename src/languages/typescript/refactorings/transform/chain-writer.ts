import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import { type NewText, plainText } from "../../../../plan/change-set.js";
import type { DraftContext } from "../../../api/language.js";
import type { Pieces } from "../../../shared/text/indentation.js";
import { checkerAt } from "../../compiler/compiler.js";
import { type NewNames, nameFor } from "../../rewrite/new-names.js";
import { insideOf, leadOf, ReturnRemover, replaceStatement, returnsOf } from "../../rewrite/returns.js";
import type { Rewriter } from "../../rewrite/rewriter.js";
import { guardedStatements, statement } from "../../rewrite/statements.js";
import {
  annotationOf,
  effectsIn,
  isInJavaScript,
  isThenableType,
  mayBeThenable,
  typeTextAt,
} from "../../rewrite/typing.js";
import { asOperand, awaited, called, code, named, type Value } from "../../rewrite/values.js";
import { canCompleteNormally } from "../../scopes/control-flow.js";
import { declaredIn, isReassigned } from "../../scopes/variables.js";
import { hasSideEffects } from "../../semantics/effects/effects.js";
import { commentsBetween } from "../../syntax/comments.js";
import { ChainNames } from "./chain-names.js";
import { isWrittenInPlace, type Link, linkOf, throwIn } from "./chains.js";

/** Where the outcome of a chain goes. */
export type Sink =
  | { kind: "discard" }
  /** `awaits` is set under a `try`, and `isLast` where running off the end returns too. */
  | { kind: "return"; awaits: boolean; isLast: boolean }
  | { kind: "assign"; name: string }
  /** `head` is all that stands before the `=`. `name` is set where it declares one plain name. */
  | { kind: "declare"; head: NewText; name: string | undefined; type?: NewText | undefined };

/** Writes one promise chain as statements that await. */
export class ChainWriter {
  readonly #rewriter: Rewriter;
  readonly #names: ChainNames;
  readonly #chain: ts.Node;
  readonly #keepsTypes: boolean;
  readonly #started = new Map<ts.Node, string>();

  constructor(rewriter: Rewriter, names: NewNames, chain: ts.Node, keepsTypes: boolean) {
    this.#rewriter = rewriter;
    this.#names = new ChainNames(rewriter, names, chain);
    this.#chain = chain;
    this.#keepsTypes = keepsTypes;
  }

  statementsFor(expression: ts.Node, sink: Sink): NewText[] {
    const { context } = this.#rewriter;
    const links: Link[] = [];
    for (let link = linkOf(context, expression); link; link = linkOf(context, link.source)) links.unshift(link);
    this.#names.separate(links, "name" in sink ? sink.name : undefined);

    const head = links[0]?.source;
    const lines: NewText[] = [];
    // What throws before there is a promise never reached the handlers.
    if (head && links.some(({ onError, always }) => onError ?? always) && throwIn(context, head)) {
      const name = this.#names.claim("pending");
      lines.push(this.#statement(code`const ${name} = ${this.#rewriter.valueAt(head).text}`));
      this.#started.set(head, name);
    }
    return guardedStatements([...lines, ...this.#lower(expression, sink)]);
  }

  #lower(expression: ts.Node, sink: Sink): NewText[] {
    const link = linkOf(this.#rewriter.context, expression);
    if (!link) {
      const started = this.#started.get(expression);
      return this.#deliver(started ? named(started) : this.#rewriter.valueAt(expression), expression, sink);
    }
    const { source, onValue, onError, always } = link;
    const comments = this.#commentsOf(link);
    if (onValue && !onError) {
      const input = this.#sinkFor(onValue, source);
      return [...this.#lower(source, input), ...comments, ...this.#run(onValue, input, sink)];
    }
    if (sink.kind === "declare")
      return this.#throughVariable(sink, link.call, (inner) => this.#lower(expression, inner));
    const guarded = sink.kind === "return" ? { ...sink, awaits: true } : sink;
    if (always) {
      const cleanUp = [...comments, ...this.#run(always, undefined, { kind: "discard" })];
      const inner = linkOf(this.#rewriter.context, source);
      const tried = this.#lower(source, guarded);
      const isJoinable = inner?.onError && !inner.onValue && tried.length === 1;
      return [
        code`${isJoinable ? (tried[0] as NewText) : code`try ${this.#block(tried)}`} finally ${this.#block(cleanUp)}`,
      ];
    }
    if (!onError) return [];
    if (!onValue)
      return [
        code`try ${this.#block(this.#lower(source, guarded))} ${this.#catchOf(onError, source, sink, comments, [])}`,
      ];

    // The second handler of `then` does not see what the first throws.
    const label = sink.kind === "return" ? undefined : this.#names.claim("handled");
    const leave = label ? [this.#statement(`break ${label}`)] : [];
    const failure = this.#catchOf(
      onError,
      source,
      sink.kind === "return" ? { ...sink, isLast: false } : sink,
      [],
      leave,
    );
    const attempt = (inner: Sink): NewText[] => [code`try ${this.#block(this.#lower(source, inner))} ${failure}`];
    const input = this.#sinkFor(onValue, source);
    const lines = [
      ...comments,
      ...(input.kind === "declare" ? this.#throughVariable(input, source, attempt) : attempt(input)),
      ...this.#run(onValue, input, sink),
    ];
    return label ? [code`${label}: ${this.#block(lines)}`] : lines;
  }

  /** Declares the variable ahead of statements that assign it. */
  #throughVariable(sink: Sink & { kind: "declare" }, promise: ts.Node, write: (sink: Sink) => NewText[]): NewText[] {
    const { context } = this.#rewriter;
    const checker = checkerAt(context, promise);
    const name = sink.name ?? this.#names.claim("result");
    const settled = checker.getAwaitedType(checker.getTypeAtLocation(promise));
    const type = isInJavaScript(promise)
      ? undefined
      : (sink.type ?? (settled && typeTextAt(context, settled, this.#chain)));
    const lines = [
      this.#statement(code`let ${name}${type ? code`: ${type}` : ""}`),
      ...write({ kind: "assign", name }),
    ];
    return sink.name ? lines : [...lines, this.#statement(code`${sink.head} = ${name}`)];
  }

  /** Where the value that a handler takes is put. */
  #sinkFor(handler: ts.Node, source: ts.Node): Sink {
    if (!isWrittenInPlace(handler)) {
      const signatures = checkerAt(this.#rewriter.context, handler).getTypeAtLocation(handler).getCallSignatures();
      if (signatures.length > 0 && signatures.every(({ parameters }) => parameters.length === 0))
        return { kind: "discard" };
      const name = this.#names.claim(nameFor(source));
      return { kind: "declare", head: `const ${name}`, name };
    }
    const [parameter] = handler.parameters;
    const variables = parameter ? declaredIn(parameter.name) : [];
    if (!parameter || variables.every(({ uses }) => uses.length === 0)) return { kind: "discard" };
    const annotation = annotationOf(parameter);
    const type = annotation && this.#rewriter.textOf(annotation);
    const pattern = this.#rewriter.textOf(parameter.name);
    const head = code`${variables.some(isReassigned) ? "let" : "const"} ${pattern}${type ? code`: ${type}` : ""}`;
    return ts.isIdentifier(parameter.name)
      ? { kind: "declare", head, name: plainText(pattern), type }
      : { kind: "declare", head, name: undefined };
  }

  #catchOf(handler: ts.Node, source: ts.Node, sink: Sink, comments: NewText[], leave: NewText[]): Pieces {
    const input = isWrittenInPlace(handler) ? this.#sinkFor(handler, source) : this.#sinkForError(handler, source);
    const parameter = isWrittenInPlace(handler) ? handler.parameters[0] : undefined;
    const annotation = parameter && annotationOf(parameter);
    const bound = input.kind !== "declare" ? undefined : parameter ? this.#rewriter.textOf(parameter.name) : input.name;
    const isLoose = this.#keepsTypes && !isInJavaScript(handler);
    const caught =
      bound && isLoose && annotation && annotation.getText() !== "any" ? this.#names.claim("caught") : undefined;
    const cast =
      caught && annotation && input.kind === "declare"
        ? [this.#statement(code`const ${bound ?? ""} = ${caught} as ${this.#rewriter.textOf(annotation)}`)]
        : [];
    // A `finally` that throws leaves a value behind, which a handler that gives none has to clear.
    const clear =
      sink.kind === "assign" &&
      /\.finally\(/.test(source.getText()) &&
      isWrittenInPlace(handler) &&
      ts.isBlock(handler.body) &&
      canCompleteNormally(handler.body);
    const lines = [
      ...comments,
      ...cast,
      ...(clear ? [this.#statement(`${sink.name} = undefined`)] : []),
      ...this.#run(handler, input, sink),
      ...leave,
    ];
    const binding = caught ?? (bound && code`${bound}${isLoose ? ": any" : ""}`);
    return code`catch ${binding ? code`(${binding}) ` : ""}${this.#block(lines)}`;
  }

  #sinkForError(handler: ts.Node, source: ts.Node): Sink {
    const signatures = checkerAt(this.#rewriter.context, source).getTypeAtLocation(handler).getCallSignatures();
    if (signatures.length > 0 && signatures.every(({ parameters }) => parameters.length === 0))
      return { kind: "discard" };
    return { kind: "declare", head: "", name: this.#names.claim("error") };
  }

  /** The body of a handler, whose outcome goes to a sink. */
  #run(handler: ts.Node, input: Sink | undefined, sink: Sink): NewText[] {
    const rewriter = this.#rewriter;
    if (!isWrittenInPlace(handler)) {
      const call = called(code`${rewriter.textOf(handler)}(${input?.kind === "declare" ? (input.name ?? "") : ""})`);
      return this.#deliver(call, undefined, sink, mayGiveThenable(rewriter.context, handler));
    }
    const { body } = handler;
    if (!ts.isBlock(body)) return this.statementsFor(body, sink);
    const returns = returnsOf(body.statements);
    const last = body.statements.at(-1);
    const valueOfReturn = (value: ts.Expression | undefined, into: Sink): NewText[] =>
      value
        ? this.statementsFor(value, into)
        : into.kind === "discard"
          ? []
          : this.#deliver(named("undefined"), undefined, into, false);
    if (sink.kind === "return") {
      for (const each of returns) {
        if (each.expression)
          replaceStatement(
            rewriter,
            each,
            this.statementsFor(each.expression, { ...sink, isLast: sink.isLast && each === last }),
          );
      }
      return [
        rewriter.textOf(insideOf(body)),
        canCompleteNormally(body) && !sink.isLast ? this.#statement("return") : "",
      ];
    }
    if (returns.every((each) => each === last)) {
      const delivered =
        canCompleteNormally(body) || returns.length > 0 ? valueOfReturn(returns[0]?.expression, sink) : [];
      const isSilent = returns.length === 0 && sink.kind === "assign";
      return [rewriter.textOf(leadOf(body)), ...(isSilent ? [] : delivered)];
    }
    const write = (into: Sink): NewText[] => [
      new ReturnRemover(
        rewriter,
        (value) => valueOfReturn(value, into),
        () => this.#names.claim("done"),
      ).statementsOf(body),
    ];
    return sink.kind === "declare" ? this.#throughVariable(sink, handler.parent, write) : write(sink);
  }

  #deliver(value: Value, node: ts.Node | undefined, sink: Sink, isThenable?: boolean): NewText[] {
    const { context } = this.#rewriter;
    const waits = isThenable ?? (node !== undefined && mayBeThenable(context, node));
    const settled = waits && (sink.kind !== "return" || sink.awaits) ? awaited(value) : value;
    if (sink.kind === "assign") return [this.#statement(code`${sink.name} = ${asOperand(settled, "argument")}`)];
    if (sink.kind === "declare") return [this.#statement(code`${sink.head} = ${asOperand(settled, "argument")}`)];
    const isVoid =
      node &&
      ts.isCallExpression(node) &&
      checkerAt(context, node).getTypeAtLocation(node).flags & TypeFlags.Void &&
      /^console\./.test(node.getText());
    if (sink.kind === "return" && !(isVoid && sink.isLast)) return [this.#statement(code`return ${settled.text}`)];
    return waits || !node || hasSideEffects(effectsIn(context, node))
      ? [this.#statement(asOperand(settled, "statement"))]
      : [];
  }

  #commentsOf({ call, source }: Link): string[] {
    const { text } = call.getSourceFile();
    const [first, last] = [call.arguments[0], call.arguments.at(-1)] as [ts.Node, ts.Node];
    const spans = [
      ...commentsBetween(text, source.end, first.getStart()),
      ...commentsBetween(text, last.end, call.end),
    ];
    return spans.map(({ start, end }) => text.slice(start, end));
  }

  #block(lines: readonly NewText[]): Pieces {
    return this.#rewriter.block(guardedStatements(lines), this.#chain);
  }

  #statement(text: NewText): Pieces {
    return statement(text, this.#chain);
  }
}

function mayGiveThenable(context: DraftContext, callee: ts.Node): boolean {
  const checker = checkerAt(context, callee);
  const signatures = checker.getTypeAtLocation(callee).getCallSignatures();
  return signatures.length === 0 || signatures.some((signature) => isThenableType(signature.getReturnType()));
}
