import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import type { NamedExport, RewriteRequest } from "../../../api/rewrite.js";
import type { Dialect, PatternFile, TypeQuestion } from "../../../shared/patterns/dialect.js";
import { rewriteWith } from "../../../shared/patterns/rewrite.js";
import { filesSpelling } from "../../../shared/patterns/spellings.js";
import { checkerAt, viewOf } from "../../compiler/compiler.js";
import { parseText } from "../../compiler/parse.js";
import type { Module } from "../../modules/modules.js";
import { needsBrackets, needsLeadingSemicolon } from "../../rewrite/precedence.js";
import { isStatementList } from "../../scopes/nesting.js";
import { useOf } from "../../scopes/variables.js";
import { canSwap, type Effects, effectsOf, hasSideEffects } from "../../semantics/effects/effects.js";
import { evaluationOf, statementOf } from "../../semantics/flow/order.js";
import { childrenOf, spanOf, walk } from "../../syntax/nodes.js";
import { TsCodeNode } from "./code-node.js";
import { NewImports } from "./new-imports.js";
import { Origins } from "./origins.js";
import { hasType } from "./types.js";

/** `…` is where the pattern goes. Alone, a brace would open a block, and a method would not parse. */
const SURROUNDINGS = ["…", "(…)", "class A {\n…\n}", "type A = …"];

export function rewrite(context: DraftContext, request: RewriteRequest): Promise<void> {
  return rewriteWith(new TypeScriptDialect(context, request), context, request);
}

class TypeScriptDialect implements Dialect<ts.Node> {
  readonly #context: DraftContext;
  readonly #origins: Origins;
  readonly #imports: NewImports;

  constructor(context: DraftContext, { names }: RewriteRequest) {
    this.#context = context;
    this.#origins = new Origins(context);
    this.#imports = new NewImports(
      context,
      this.#origins,
      [...names.values()].map(({ module }) => module),
    );
  }

  parse(code: string): ReturnType<Dialect<ts.Node>["parse"]> {
    let errorAt: number | undefined;
    for (const surrounding of code.startsWith("{") ? ["(…)", "…"] : SURROUNDINGS) {
      const offset = surrounding.indexOf("…");
      // A module, so that `await` is an operator.
      const text = `${surrounding.replace("…", () => code)}\nexport {};`;
      for (const name of ["pattern.tsx", "pattern.ts"]) {
        const sourceFile = parseText(this.#context, name, text);
        const fault = firstErrorIn(sourceFile);
        errorAt ??= fault;
        const nodes = fault === undefined ? nodesAt(sourceFile, offset, offset + code.length) : [];
        if (nodes.length > 0) return { nodes: nodes.map((node) => new TsCodeNode(node, text)), offset };
      }
    }
    return { errorAt: Math.min(code.length, errorAt ?? 0) };
  }

  needsBrackets(value: ts.Node, slot: ts.Node): boolean {
    return needsBrackets(value, slot);
  }

  statementStartOf(node: ts.Node): number {
    return (statementOf(node) ?? node).getStart();
  }

  statementOf(node: ts.Node): ReturnType<Dialect<ts.Node>["statementOf"]> {
    const statement = ts.isExpressionStatement(node.parent) ? node.parent : node;
    if (!ts.isStatement(statement)) return undefined;
    const isInList = isStatementList(statement.parent);
    return { ...spanOf(statement), isInList, emptied: isInList ? undefined : "{}" };
  }

  prefixAt(text: string, node: ts.Node): string {
    if (ts.isShorthandPropertyAssignment(node.parent) && node.parent.name === node) return `${node.getText()}: `;
    return needsLeadingSemicolon(text, node) ? ";" : "";
  }

  mayNotRunOnce(node: ts.Node, root: ts.Node): boolean {
    return evaluationOf(node, root).barriers.length > 0;
  }

  filesNaming(target: NamedExport, files: readonly string[]): readonly string[] {
    const origin = this.#origins.ofTarget(target);
    const { sources } = this.#origins.modules.layout;
    // A barrel may offer it under another name than it is declared by.
    const names = new Set([target.exported, origin.replace(/.*#/, "") || "*"].map((each) => each.replace(/\..*/, "")));
    return [...names].flatMap((name) => filesSpelling(this.#context.snapshot, name, sources, files));
  }

  open(paths: readonly string[]): PatternFile<ts.Node>[] {
    const view = viewOf(this.#context);
    const own = view.openAll(paths.filter((path) => view.layout.ownerOf(path)));
    // The checker can be asked only about the nodes of its own trees.
    this.#origins.modules.adopt(new Map(own.map(({ path, sourceFile }) => [path, sourceFile])));
    return this.#origins.modules.findAll(own.map(({ path }) => path)).map((module) => this.#fileOf(module));
  }

  async haveTypes(asked: readonly TypeQuestion<ts.Node>[]): Promise<(boolean | undefined)[]> {
    return asked.map(({ node, type }) => hasType(checkerAt(this.#context, node), node, type.trim()));
  }

  finish(): void {
    this.#imports.commit();
  }

  #fileOf(module: Module): PatternFile<ts.Node> {
    const { path, sourceFile } = module;
    const effects = (code: readonly ts.Node[]): Effects => effectsOf(code, checkerAt(this.#context, sourceFile));
    return {
      path,
      root: new TsCodeNode(sourceFile, sourceFile.text),
      hasEffect: (code) => hasSideEffects(effects(code)),
      canSwap: (a, b) => canSwap(effects(a), effects(b)),
      means: (node, target) => isUse(node) && this.#origins.ofNode(module, node) === this.#origins.ofTarget(target),
      prepare: (survives, plainNames) => this.#imports.open(module, survives, plainNames),
      spell: (target, preferred, at) => this.#imports.spell(module, target, preferred, at),
    };
  }
}

/** An import or export only passes a name on. */
function isUse(node: ts.Node): boolean {
  if (ts.isIdentifier(node)) return !ts.isExportSpecifier(node.parent) && useOf(node) !== undefined;
  return ts.isAccessExpression(node) || ts.isQualifiedName(node);
}

function firstErrorIn(sourceFile: ts.SourceFile): number | undefined {
  let found: number | undefined;
  walk(sourceFile, (node) => {
    if (node.flags & ts.NodeFlags.ThisNodeHasError)
      found = Math.min(found ?? sourceFile.end, node.pos === node.end ? node.pos : node.getStart());
  });
  return found;
}

/** The innermost node that is all of a span, or else the siblings that fill it. */
function nodesAt(root: ts.Node, start: number, end: number): ts.Node[] {
  const inside = childrenOf(root).filter((child) => child.end > start && child.getStart() < end);
  const [only] = inside;
  if (!only || inside.length > 1)
    return inside.every((each) => ts.isStatement(each) || ts.isClassElement(each)) ? inside : [];
  if (only.getStart() < start || only.end > end) return nodesAt(only, start, end);
  return [ts.isExpressionStatement(only) && only.expression.end === only.end ? only.expression : only];
}
