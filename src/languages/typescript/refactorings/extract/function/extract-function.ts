import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import { MortiseError } from "../../../../../workspace/errors.js";
import type { DraftContext } from "../../../../api/language.js";
import { viewOf } from "../../../compiler/compiler.js";
import type { OpenFile } from "../../../compiler/view.js";
import { infersTypeGuards } from "../../../projects/compiler-options.js";
import { guardMentions } from "../../../projects/guards.js";
import { styleOf } from "../../../rewrite/style.js";
import { functionOf } from "../../../scopes/nesting.js";
import { homeOf, type Variable, variableOf } from "../../../scopes/variables.js";
import { cannot } from "../../../semantics/objections.js";
import { isJavaScript } from "../../../syntax/file-types.js";
import { warnOfKeptCopy } from "../copies.js";
import type { ExtractRewriter } from "../extract-rewriter.js";
import { nameConflicts, type Obstacle, obstacle } from "../obstacles.js";
import type { SelectedCode } from "../selection.js";
import { draftSpellings, type Spelling, type SpellingGroup } from "../spellings.js";
import { TypeWriter } from "../type-writer.js";
import { analyzeFunction, type FunctionAnalysis } from "./analysis.js";
import { filesThatMayImitate, memberConflicts } from "./class-members.js";
import { type Choices, type Design, designFunction, type Tools } from "./design.js";
import type { Placement } from "./placement.js";
import { type CallDesign, designOfCall, repeatsOf } from "./repeats.js";
import { writeCall, writeFunction } from "./write-function.js";

const TYPED: readonly Choices[] = [
  { types: "plain", result: "declared" },
  { types: "plain", result: "asserts" },
  { types: "exact", result: "declared" },
  { types: "plain", result: "inferred" },
  { types: "exact", result: "declared", passesVisible: true },
  { types: "exact", result: "declared", passesVisible: true, hasTypeArguments: true },
];
const UNTYPED: Choices = { types: "none", result: "inferred" };

/** Where the calls of all copies do not compile, those with the same types may. */
const COPIES_TO_TRY: readonly ((call: CallDesign) => boolean)[] = [
  () => true,
  (call) => call.hasSameTypes,
  () => false,
];

export async function extractFunction(
  context: DraftContext,
  file: OpenFile,
  selected: SelectedCode,
  name: string,
  allOccurrences = false,
): Promise<void> {
  const analysis = analyzeFunction(selected, file.project.checker);
  const [site] = analysis.code.nodes;
  const placements = analysis.placements.filter(({ form }) => form === "method" || !name.startsWith("#"));
  if (placements.length === 0) {
    const message = `${name} would be a private method, but this code cannot become a method. Choose a name without #.`;
    throw new MortiseError("E_INVALID_NAME", message, { name });
  }
  const { checker } = file.project;
  const toolsAt = (node: ts.Node): Tools => ({
    checker,
    writer: new TypeWriter(context, file, node),
    quote: styleOf(file.sourceFile).quote,
  });
  const mayInfer =
    infersTypeGuards(viewOf(context).layout, file.project.spec) ||
    !ts.isExpression(site) ||
    !(checker.getTypeAtLocation(site).flags & TypeFlags.BooleanLike);
  const designsAt = designerFor(file, analysis, toolsAt(site), mayInfer);
  const best = placements.find((placement) => designsAt(placement).length > 0);
  if (!best) {
    const problem = "The code's variables and types cannot be named from any place where the function could go.";
    const unnamed = obstacle(problem, "Select the whole statement, or rename what is hidden.", [site], "starts here");
    const { evidence, ...concern } = analysis.obstacles[0] ?? unnamed;
    throw cannot(context, concern, ...evidence);
  }

  const view = viewOf(context);
  const conflictsAt = ({ form, anchor, scope }: Placement, at = site): Obstacle[] =>
    form === "method" ? memberConflicts(view, file, anchor, name) : nameConflicts(file, name, scope, at);
  const repeats = allOccurrences ? repeatsOf(context, file, analysis.code) : [];
  const callsOf = (design: Design): CallDesign[] =>
    repeats.flatMap((copy) => {
      const call = designOfCall(copy, design, toolsAt(copy.code.nodes[0]));
      return call && conflictsAt(design.placement, copy.code.nodes[0]).length === 0 ? [call] : [];
    });
  function* groups(): Generator<SpellingGroup> {
    for (const placement of placements) {
      if (placement !== best && conflictsAt(placement).length > 0) continue;
      const alsoCheck = [
        ...(placement.form === "method" ? filesThatMayImitate(view, file, placement.anchor.parent) : []),
        ...(analysis.code.nodes.some(declaresProperty) ? view.graph.importersOf(file.path) : []),
      ];
      for (const isTaken of repeats.length > 0 ? COPIES_TO_TRY : [() => false]) {
        const spellings = designsAt(placement).map(
          (design): Spelling =>
            (rewriter) => {
              const calls = callsOf(design).filter(isTaken);
              for (const call of calls) writeCall(call, name, rewriter, call.facts.code.span);
              for (const copy of repeats.filter((each) => !calls.some(({ facts }) => facts === each)))
                warnOfKeptCopy(rewriter.context, file, copy.code.nodes[0], name);
              write(design, name, rewriter);
            },
        );
        yield { spellings, alsoCheck };
      }
    }
  }
  await draftSpellings(context, file, site, groups(), [...conflictsAt(best), ...analysis.obstacles]);
}

/** `f.size = 1` gives the function's type a property, but only where it stands beside the function. */
function declaresProperty(node: ts.Node): boolean {
  if (!ts.isExpressionStatement(node) || !ts.isBinaryExpression(node.expression)) return false;
  const { left } = node.expression;
  const owner = ts.isAccessExpression(left) ? variableOf(left.expression) : undefined;
  return owner !== undefined && homeOf(owner) === functionOf(node) && isFunction(owner);
}

function isFunction({ kind, declarations: [name] }: Variable): boolean {
  const value = name && ts.isVariableDeclaration(name.parent) ? name.parent.initializer : undefined;
  return kind === "function" || kind === "class" || (value !== undefined && ts.isFunctionLikeDeclaration(value));
}

function write(design: Design, name: string, rewriter: ExtractRewriter): void {
  const { context } = rewriter;
  writeFunction(design, name, rewriter);
  if (design.placement.form !== "method") return;
  context.draft.action = `Extracts method ${name}`;
  context.draft.affected = "dependents";
  guardMentions(context, [name]);
}

/**
 * Gives the ways to write the function at one place, best first. Without `mayInfer` the result is always declared,
 * since the checker here would infer a type guard that the project's own does not.
 */
function designerFor(
  file: OpenFile,
  analysis: FunctionAnalysis,
  tools: Tools,
  mayInfer: boolean,
): (placement: Placement) => Design[] {
  const [site] = analysis.code.nodes;
  const scriptChoices = hasDocumentedTypes(file, site) ? [...TYPED, UNTYPED] : [UNTYPED, ...TYPED];
  const choices = isJavaScript(file.sourceFile.fileName)
    ? scriptChoices
    : TYPED.filter(({ result }) => mayInfer || result !== "inferred");
  const known = new Map<Placement, Design[]>();
  return (placement) => {
    const designs =
      known.get(placement) ?? choices.flatMap((each) => designFunction(analysis, placement, each, tools) ?? []);
    known.set(placement, designs);
    return designs;
  };
}

function hasDocumentedTypes({ sourceFile, project }: OpenFile, site: ts.Node): boolean {
  const isChecked = project.spec.config?.options.checkJs === true || /^\s*\/\/\s*@ts-check\b/m.test(sourceFile.text);
  const owner = ts.findAncestor(functionOf(site), (node) => ts.isStatement(node) || ts.isClassElement(node));
  return isChecked || (owner !== undefined && /@param\s*\{/.test(sourceFile.text.slice(owner.pos, owner.getStart())));
}
