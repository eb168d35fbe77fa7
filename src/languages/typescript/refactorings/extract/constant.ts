//   function late(since: number) {               const MAX_AGE = 60 * 1000;
//     return since > 60 * 1000;           →
//   }                                            function late(since: number) {
//                                                  return since > MAX_AGE;
//                                                }

import * as ts from "typescript/ast";
import type { DraftContext } from "../../../api/language.js";
import { startsLine } from "../../../shared/text/indentation.js";
import { viewOf } from "../../compiler/compiler.js";
import type { OpenFile } from "../../compiler/view.js";
import { importBindingsOf } from "../../modules/import-bindings.js";
import { type Module, Modules } from "../../modules/modules.js";
import { indentOf } from "../../rewrite/indentation.js";
import { continuesLine } from "../../rewrite/precedence.js";
import { named, withBrackets } from "../../rewrite/values.js";
import { functionOf } from "../../scopes/nesting.js";
import { freeUsesIn } from "../../scopes/variables.js";
import { eagerUsesOf } from "../../semantics/effects/eager-uses.js";
import { effectsOf } from "../../semantics/effects/effects.js";
import { gapAt } from "../../semantics/objections.js";
import { commentedSpanOf } from "../../syntax/comments.js";
import { childrenOf } from "../../syntax/nodes.js";
import { declarationOf, type Typing, typingsFor } from "./annotations.js";
import { analyzeConstant } from "./constant-analysis.js";
import type { ExtractRewriter } from "./extract-rewriter.js";
import { nameConflicts, type Obstacle, obstacle } from "./obstacles.js";
import { repeatableCopiesOf } from "./occurrences.js";
import { draftSpellings } from "./spellings.js";

export async function extractConstant(
  context: DraftContext,
  file: OpenFile,
  expression: ts.Node,
  name: string,
  allOccurrences = false,
): Promise<void> {
  const { sourceFile } = file;
  const place = withBrackets(expression);
  const { checker } = file.project;
  const { before: own, obstacles } = analyzeConstant(place, checker);
  const { before, places } = allOccurrences
    ? constantOccurrences(context, file, place, own)
    : { before: own, places: [place] };
  for (const word of [name, ...freeUsesIn(place).map(({ node }) => node.text)]) context.draft.boundNames.add(word);

  const write = (rewriter: ExtractRewriter, typing: Typing): void => {
    const indent = indentOf(before);
    const declaration = declarationOf(rewriter, { name, expression: place, typing });
    for (const each of places) rewriter.standIn(each, named(name));
    const statements = childrenOf(sourceFile);
    const previous = statements[statements.indexOf(before) - 1];
    const { start } = commentedSpanOf(before);
    const isOwnLine = startsLine(sourceFile.text, start);
    const end = rewriter.style.semicolon || (isOwnLine && !continuesLine(before.getText()) ? "" : ";");
    if (previous && isOwnLine && (ts.isVariableStatement(previous) || ts.isEndOfFile(before))) {
      const after = commentedSpanOf(previous);
      const isPlain =
        ts.isVariableStatement(previous) && !/[\r\n]|require\(/.test(sourceFile.text.slice(after.start, after.end));
      rewriter.insert(after.end, indent, [isPlain ? "\n" : "\n\n", declaration, end]);
      return;
    }
    const isClose = previous && !/\n\s*\n/.test(sourceFile.text.slice(previous.end, start));
    const gap = !isOwnLine ? " " : isClose ? "\n" : "\n\n";
    rewriter.insert(start, indent, [declaration, end, gap]);
  };
  const typings = typingsFor(context, file, place, sourceFile);
  const spellings = typings.map((typing) => (rewriter: ExtractRewriter) => write(rewriter, typing));
  const all = [
    ...places.flatMap((each) => nameConflicts(file, name, sourceFile, each)).slice(0, 1),
    ...obstacles,
    ...checkLoadOrder(context, file, place),
  ];
  await draftSpellings(context, file, place, [{ spellings }], all);
}

/** The copies that could each be this constant. One that reads state is the same only where it is a variable's value. */
function constantOccurrences(
  context: DraftContext,
  file: OpenFile,
  place: ts.Node,
  own: ts.Node,
): { before: ts.Node; places: ts.Node[] } {
  const { checker } = file.project;
  const { reads, readsProperties } = effectsOf(place, checker);
  const copies = repeatableCopiesOf(context, file, place, file.sourceFile).flatMap((copy) => {
    const { before, obstacles } = analyzeConstant(copy, checker);
    const runsLater = functionOf(copy) !== file.sourceFile && functionOf(place) !== file.sourceFile;
    const isSame = obstacles.length === 0 && (runsLater || reads.size + readsProperties.size === 0);
    return copy === place || (isSame && checkLoadOrder(context, file, copy).length === 0) ? [{ copy, before }] : [];
  });
  const [before = own] = copies.map((each) => each.before).sort((a, b) => a.pos - b.pos);
  return { before, places: copies.map(({ copy }) => copy) };
}

/** In an import cycle, a module's functions can run before its constants exist, and its imports may still be empty. */
function checkLoadOrder(context: DraftContext, { path, sourceFile }: OpenFile, expression: ts.Node): Obstacle[] {
  if (functionOf(expression) === sourceFile) return [];
  const { graph } = viewOf(context);
  const bindings = importBindingsOf(sourceFile).filter(({ isTypeOnly }) => !isTypeOnly);
  const targets = graph.resolveAll(bindings.map(({ specifier }) => ({ file: path, specifier })));
  const dependents = targets.flat().length > 0 ? graph.dependentsOf([path]) : new Set();
  const cyclic = bindings.filter((_, index) => targets[index]?.some((target) => dependents.has(target)));
  if (cyclic.length === 0) return [];

  const early = freeUsesIn(expression).filter(
    ({ node, variable, inType }) =>
      !inType &&
      functionOf(node) === functionOf(expression) &&
      cyclic.some(({ name }) => variable?.declarations.includes(name)),
  );
  if (early.length > 0) {
    const problem = "The constant would read an import from a module that imports this one, and may not have run yet.";
    return [
      obstacle(
        problem,
        "Extract a variable or a function instead.",
        early.map(({ node }) => node),
        "is in the cycle",
      ),
    ];
  }
  if (ts.isFunctionDeclaration(ts.findAncestor(expression, ({ parent }) => parent === sourceFile) ?? expression)) {
    const message = `${path} is in an import cycle. If another module calls this function while it loads, the constant may not exist yet.`;
    context.draft.warn("IMPORT_CYCLE", message, { path, offset: expression.getStart() });
    const modules = new Modules(context);
    const callsIn = (module: Module): boolean =>
      eagerUsesOf(modules, module, module.sourceFile).some(
        ({ declared }) => declared?.module.path === path && declared.variable.kind === "function",
      );
    const cycle = [...modules.closureOf([path])].filter((other) => other !== path && dependents.has(other));
    if (modules.findAll(cycle).some(callsIn))
      gapAt(context, "unknown_effect", [expression, message], "Extract a variable instead.");
  }
  return [];
}
