import type { Span } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../api/language.js";
import { commentedSpanOf } from "../../../shared/syntactic/trivia.js";
import { indentAt, startsLine } from "../../../shared/text/indentation.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import type { ImportEditor } from "../../rewrite/import-editor.js";
import { copyIndented, indentOf, insertBefore, type Replacement } from "../../rewrite/layout.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { overtakenBy } from "../../semantics/effects/hoisting.js";
import { cannotFail, freeNamesIn } from "../../semantics/effects/values.js";
import { conditionOn } from "../../semantics/flow/conditions.js";
import type { Call } from "../../semantics/uses/callable.js";
import { pythonDescription } from "../../syntax/description.js";
import { isMangled, type Scope } from "../../syntax/names.js";
import { classOf, statementOf, withBrackets } from "../../syntax/nodes.js";
import { type Argument, argumentsToHoist, bindArguments, effectsOnArguments } from "./bind-arguments.js";
import type { Body } from "./body.js";
import { asValue, bracketed, resultText } from "./expression-text.js";
import { guardedLines, hasOnlyGuardClauses } from "./guard-clauses.js";
import { supplyNames, textInPlaceholder } from "./write-value.js";

/** Writes a function's body in the place of its calls in one file. */
export class Expander {
  readonly #context: DraftContext;
  readonly #body: Body;
  readonly #editor: ImportEditor;
  readonly #introduced = new Map<Scope, Set<string>>();
  /** For the calls expanded so far. A call around them takes them into its own text. */
  #replacements: Replacement[] = [];

  constructor(context: DraftContext, body: Body, editor: ImportEditor) {
    this.#context = context;
    this.#body = body;
    this.#editor = editor;
  }

  expandAll(calls: readonly Call[]): void {
    for (const call of calls.toSorted((a, b) => a.node.end - b.node.end)) {
      const obstacle = this.#expand(call);
      if (obstacle === undefined) continue;
      const remedy = "Give that call a statement of its own, with plain arguments, or inline the others one by one.";
      const place = call.file.cite(call.node, obstacle);
      objectAsUnsafe(this.#context, `${this.#body.name} cannot be inlined at this call.`, remedy, place);
    }
    for (const { text, ...span } of this.#replacements)
      if (calls[0]) this.#context.draft.changes.replace(calls[0].file.span(span), text);
  }

  /** Returns what prevents it. */
  #expand(call: Call): string | undefined {
    const body = this.#body;
    const { file } = call;
    const isAsync = body.definition.child("async") !== undefined;
    const site = isAsync ? withBrackets(call.node).parent : call.node;
    if (!site || (isAsync && !site.is("await"))) return "it is not awaited here";
    const all = bindArguments(body, call);
    if (typeof all === "string") return all;
    const hoisted = argumentsToHoist(body, all);
    const statement = statementOf(site);
    const isAlone = (kind: string): boolean =>
      statement.is(kind) && site.parent === statement && statement.parts.length === 1;
    const isGuarded = body.earlyReturns.length > 0 && isAlone("expression_statement") && hasOnlyGuardClauses(body);
    if (body.earlyReturns.length > 0 && !isAlone("return_statement") && !isGuarded)
      return "the function may return early, which fits only where its result is returned";
    const obstacle = this.#obstacleInClass(site) ?? this.#obstacleToHoisting(file, site, all, hoisted);
    if (obstacle) return obstacle;

    const defaults = all.filter(({ node }) => contains(body.definition, node) && node.root === body.file.root);
    const needs = [
      ...body.needs,
      ...defaults.flatMap(({ node }) => freeNamesIn(body.file, node).map((each) => each.variable)),
    ];
    supplyNames(this.#context, { file: body.file, subject: `The body of ${body.name}`, needs }, call, this.#editor);
    const indent = indentOf(file, statement);
    const names = this.#nameVariables(file, site, all, hoisted);
    const substitutions = this.#substitutions(all, names, indent);
    if (!substitutions) return "an f-string of the function prints the name of a variable that would change";
    const copy = (span: Span, from: string, deeper = ""): string =>
      this.#copy(body.file, span, { from, to: indent + deeper }, substitutions);
    const lines = [
      ...hoisted.map((each) => `${names.get(each.parameter)} = ${asValue(this.#textOf(each, indent))}`),
      ...(isGuarded
        ? guardedLines(body, (span, model, deeper) => copy(span, indentOf(body.file, model), deeper))
        : statementSpanOf(body).map((span) => copy(span, indentOf(body.file, body.statements[0] ?? body.block)))),
    ];
    const result = resultText(body, (node) => copy(node, indentAt(node.source, node.start)));
    const isNeeded =
      body.resultParts.length > 0 &&
      (body.effectsOf(body.resultParts).some(({ changes }) => changes) ||
        ![...body.resultParts, ...all.filter((each) => !hoisted.includes(each)).map(({ node }) => node)].every(
          cannotFail,
        ));
    const fitted = this.#fitted(result, call, site);
    this.#replacements = this.#replacements.filter((each) => !contains(site, each));

    const { changes } = this.#context.draft;
    const takesStatement = isAlone("expression_statement") && !isNeeded;
    if (takesStatement && lines.length === 0) this.#editor.remove(statement);
    else if (lines.length > 0 && !startsLine(file.root.source, statement.start))
      return "it shares its line with other code";
    else if (takesStatement)
      this.#replacements.push({ start: site.start, end: site.end, text: lines.join(`\n${indent}`) });
    else {
      if (lines.length > 0) insertBefore(changes, file, statement, lines.join(`\n${indent}`));
      this.#replacements.push({ start: site.start, end: site.end, text: fitted });
    }
    return undefined;
  }

  #obstacleInClass(site: TreeNode): string | undefined {
    const { block, definition } = this.#body;
    const hasPrivateName = block.descendants("identifier").some(({ text }) => isMangled(text));
    const isElsewhere =
      site.closest("class_definition") !== (classOf(definition) ?? definition.closest("class_definition"));
    return hasPrivateName && isElsewhere
      ? "the body has a __name, which means something else in another class"
      : undefined;
  }

  #obstacleToHoisting(
    file: SourceFile,
    site: TreeNode,
    all: readonly Argument[],
    hoisted: readonly Argument[],
  ): string | undefined {
    const body = this.#body;
    const bindsInResult = [...body.scope.variables.keys()].length > body.parameters.length;
    if (body.statements.length + hoisted.length === 0 && !bindsInResult) return undefined;
    const condition = conditionOn(site);
    if (condition) return `it needs statements of its own, but ${condition.reason}`;
    if (file.names.scopeAt(site).kind === "class") return "its variables would become attributes of the class";
    const effects = [
      ...all.flatMap((each) => each.effects),
      ...body.effectsOf(body.statements),
      ...(body.statements.length > 0 ? effectsOnArguments(body, all) : []),
    ];
    return overtakenBy(file, site, effects) && "its body would run before code that now runs first";
  }

  /** A name in the caller for each local variable and hoisted argument. */
  #nameVariables(
    file: SourceFile,
    site: TreeNode,
    all: readonly Argument[],
    hoisted: readonly Argument[],
  ): Map<string, string> {
    const body = this.#body;
    const scope = file.names.scopeAt(site);
    const introduced = this.#introduced.get(scope) ?? new Set<string>();
    this.#introduced.set(scope, introduced);
    const inBody = new Set(body.file.names.within(body.definition).map(({ name }) => name));
    const isTaken = (name: string): boolean =>
      introduced.has(name) || file.names.resolve(scope, name).occurrences.length > 0;
    const names = new Map<string, string>();
    for (const own of body.scope.variables.keys()) {
      if (all.some((each) => each.parameter === own && !hoisted.includes(each))) continue;
      let name = own;
      for (let suffix = 2; isTaken(name) || (name !== own && inBody.has(name)); suffix++) name = `${own}_${suffix}`;
      introduced.add(name);
      names.set(own, name);
    }
    return names;
  }

  #substitutions(all: readonly Argument[], names: Map<string, string>, indent: string): Replacement[] | undefined {
    const substitutions: Replacement[] = [];
    for (const own of this.#body.scope.variables.keys()) {
      const argument = all.find(({ parameter }) => parameter === own);
      const text = names.get(own) ?? (argument ? this.#textOf(argument, indent) : own);
      for (const { start, end, node } of text === own ? [] : this.#body.occurrencesOf(own)) {
        if (node.closest("interpolation")?.child("=")) return undefined;
        const isImported = node.parent?.is("dotted_name") && node.closest("import_from_statement");
        substitutions.push({ start, end, text: isImported ? `${own} as ${text}` : bracketed(text, node) });
      }
    }
    return substitutions.sort((a, b) => a.start - b.start);
  }

  #textOf({ file, node }: Argument, indent: string): string {
    const inner = contains(this.#body.definition, node) && file === this.#body.file ? [] : this.#replacements;
    return this.#copy(file, node, { from: indentAt(node.source, node.start), to: indent }, inner);
  }

  #copy(file: SourceFile, span: Span, indents: { from: string; to: string }, all: readonly Replacement[]): string {
    const inside = all.filter((each) => contains(span, each));
    const pieces = copyIndented(this.#context.draft.changes, file, span, indents, inside);
    return pieces.map((piece) => (typeof piece === "string" ? piece : piece.text)).join("");
  }

  #fitted(text: string, { file }: Call, site: TreeNode): string {
    const quote = site.closest("interpolation", "format_expression")?.closest("string")?.parts.at(-1)?.text;
    return bracketed(quote ? textInPlaceholder(this.#context, { file, node: site }, text, quote) : text, site);
  }
}

/** The statements of a body with their comments. */
function statementSpanOf({ statements }: Body): Span[] {
  const [first, last] = [statements[0], statements.at(-1)];
  if (!first || !last) return [];
  return [
    { start: commentedSpanOf(pythonDescription, first).start, end: commentedSpanOf(pythonDescription, last).end },
  ];
}
