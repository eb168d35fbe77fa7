import * as ts from "typescript/ast";
import { refusal } from "../../../../../plan/refusal.js";
import { MortiseError } from "../../../../../workspace/errors.js";
import type { Span } from "../../../../../workspace/text-file.js";
import { type Pieces, startsLine } from "../../../../indentation.js";
import type { DraftContext } from "../../../../language.js";
import { needsLeadingSemicolon } from "../../../behaviour/precedence.js";
import { functionOf, isStatementList } from "../../../behaviour/scopes.js";
import { viewOf } from "../../../compiler/compiler.js";
import type { OpenFile } from "../../../compiler/view.js";
import { isJavaScript } from "../../../file-types.js";
import { guardMentions } from "../../../guards.js";
import { commentedSpanOf, commentsBetween, endOfLineComments, writtenEndOf } from "../../../syntax/comments.js";
import { indentOf } from "../../../syntax/indentation.js";
import { styleOf } from "../../../syntax/style.js";
import { nameConflicts, obstacle, toObjection } from "../obstacles.js";
import { type Rewrite, startWithAnnotations } from "../rewrite.js";
import type { SelectedCode } from "../selection.js";
import { draftSpellings, type Spelling } from "../trial.js";
import { TypeWriter } from "../type-writer.js";
import { analyzeFunction, type FunctionAnalysis } from "./analysis.js";
import { callStatements, callText } from "./call-site.js";
import { declarationText } from "./declaration.js";
import { type Choices, type Design, designFunction } from "./design.js";
import { memberConflicts } from "./member-conflicts.js";
import type { Placement } from "./placement.js";

const TYPED: readonly Choices[] = [
  { types: "plain", result: "declared" },
  { types: "plain", result: "asserts" },
  { types: "plain", result: "inferred" },
  { types: "exact", result: "declared", passesVisible: true },
  { types: "exact", result: "declared", passesVisible: true, hasTypeArguments: true },
];
const UNTYPED: Choices = { types: "none", result: "inferred" };

export async function extractFunction(
  context: DraftContext,
  file: OpenFile,
  selected: SelectedCode,
  name: string,
): Promise<void> {
  const { draft, snapshot } = context;
  const analysis = analyzeFunction(selected, file.project.checker);
  const [site] = analysis.code.nodes;
  const groups = designsFor(context, file, analysis, name);
  const [best] = groups.flat();
  if (!best) {
    const problem = "The code's variables and types cannot be named from any place where the function could go.";
    const unnamed = obstacle(problem, "Select the whole statement, or rename what is hidden.", [site], "starts here");
    throw refusal(snapshot, toObjection(file.path, analysis.obstacles[0] ?? unnamed));
  }

  const conflictsAt = ({ form, scope }: Placement): ReturnType<typeof nameConflicts> =>
    form === "method" ? [] : nameConflicts(file, name, scope, site);
  const clashesAt = ({ form, anchor }: Placement): ReturnType<typeof memberConflicts> =>
    form === "method" ? memberConflicts(viewOf(context), file, anchor, name) : [];
  const places = clashesAt(best.placement);
  if (places.length > 0)
    draft.object({
      name: "E_NAME_CONFLICT",
      problem: `The name ${name} is taken.`,
      remedy: "Choose another name.",
      places,
    });
  const isFree = ({ placement }: Design): boolean =>
    placement === best.placement || conflictsAt(placement).length + clashesAt(placement).length === 0;

  const toSpelling =
    (design: Design): Spelling =>
    (rewrite) => {
      writeFunction(design, name, rewrite);
      if (design.placement.form !== "method") return;
      rewrite.context.draft.action = `Extracts method ${name}`;
      rewrite.context.draft.affected = "dependents";
      guardMentions(rewrite.context, [name]);
    };
  const spellings = groups.filter(([design]) => design && isFree(design)).map((designs) => designs.map(toSpelling));
  await draftSpellings(context, file, site, spellings, [...conflictsAt(best.placement), ...analysis.obstacles]);
}

/** The ways to write the function, in one group for each place where it could go. */
function designsFor(context: DraftContext, file: OpenFile, analysis: FunctionAnalysis, name: string): Design[][] {
  const [site] = analysis.code.nodes;
  const placements = analysis.placements.filter(({ form }) => form === "method" || !name.startsWith("#"));
  if (placements.length === 0) {
    const message = `${name} would be a private method, but this code cannot become a method. Choose a name without #.`;
    throw new MortiseError("E_INVALID_NAME", message, { name });
  }
  const tools = {
    checker: file.project.checker,
    writer: new TypeWriter(context, file, site),
    quote: styleOf(file.sourceFile).quote,
  };
  const scriptChoices = hasDocumentedTypes(file, site) ? [...TYPED, UNTYPED] : [UNTYPED, ...TYPED];
  const choices = isJavaScript(file.path) ? scriptChoices : TYPED;
  return placements.map((placement) =>
    choices.flatMap((each) => designFunction(analysis, placement, each, tools) ?? []),
  );
}

function hasDocumentedTypes({ sourceFile, project }: OpenFile, site: ts.Node): boolean {
  const isChecked = project.spec.config?.options.checkJs === true || /^\s*\/\/\s*@ts-check\b/m.test(sourceFile.text);
  const owner = ts.findAncestor(functionOf(site), (node) => ts.isStatement(node) || ts.isClassElement(node));
  return isChecked || (owner !== undefined && /@param\s*\{/.test(sourceFile.text.slice(owner.pos, owner.getStart())));
}

function writeFunction(design: Design, name: string, rewrite: Rewrite): void {
  const { facts, placement, protocol } = design;
  const { anchor, form } = placement;
  const [first] = facts.code.nodes;
  const isLocal = form === "nested" || form === "arrow";
  const span = protocol ? spanWithComments(facts.code) : facts.code.span;
  const declaration = declarationText(
    design,
    name,
    span,
    isLocal ? rewrite.indentAhead(anchor) : indentOf(anchor),
    rewrite,
  );
  if (protocol) {
    replaceStatements(
      rewrite,
      first,
      span,
      callStatements(design, protocol, name, rewrite),
      isLocal ? declaration : undefined,
    );
  } else {
    const call = callText(design, name, rewrite);
    const shape = facts.isGenerator ? "assignment" : facts.isAsync ? "await" : "call";
    if (design.isBoxed) rewrite.replaceExpression(first, `(${call}).value`);
    else rewrite.replaceExpression(first, call, shape);
    if (isLocal) rewrite.insertBefore(anchor, declaration);
  }
  if (isLocal) return;
  const { text } = rewrite.file.sourceFile;
  const { start, end } = commentedSpanOf(anchor);
  const after = { start, end: Math.max(end, endOfLineComments(text, end), span.end) };
  const isOneLine = form === "method" && !startsLine(text, start);
  const close = isOneLine && ts.isPropertyDeclaration(anchor) && text[end - 1] !== ";" ? ";" : "";
  rewrite.surround(after, "", [`${close}\n\n${indentOf(anchor)}`, ...declaration]);
}

/** The statements with the comments that were selected, and those that must not be parted from them. */
function spanWithComments({ nodes, span }: SelectedCode): Span {
  const [first] = nodes;
  const last = nodes.at(-1) ?? first;
  const { text } = first.getSourceFile();
  const end = writtenEndOf(last);
  const leading = commentsBetween(text, first.pos, first.getStart()).find((comment) => comment.end > span.start);
  const trailing = commentsBetween(text, end, ts.skipTrivia(text, end)).findLast((comment) => comment.start < span.end);
  const start = Math.min(leading?.start ?? first.getStart(), startWithAnnotations(first));
  return { start, end: Math.max(trailing?.end ?? end, startsLine(text, start) ? endOfLineComments(text, end) : end) };
}

function replaceStatements(
  rewrite: Rewrite,
  first: ts.Node,
  span: Span,
  statements: string[],
  local: Pieces | undefined,
): void {
  const { text } = rewrite.file.sourceFile;
  const isListed = isStatementList(first.parent);
  const indent = rewrite.indentAhead(first);
  const lines = statements.map((statement) => statement.replaceAll("\n", `\n${indent}`));
  const [head = ""] = lines;
  if (head.startsWith("(") && (local ? !rewrite.style.semicolon : needsLeadingSemicolon(head, first)))
    lines[0] = `;${head}`;
  const next = ts.skipTrivia(text, span.end);
  const runsOn =
    /[([`<+\-/]/.test(text[next] ?? "") ||
    !(/[\r\n]/.test(text.slice(span.end, next)) || /^[};]?$/.test(text[next] ?? ""));
  if (runsOn && !/[;}]$/.test(lines.at(-1) ?? "")) lines.push(`${lines.pop()};`);

  if (!isListed && (local || lines.length > 1 || head.startsWith("if ") || /^(?:const|let) /.test(head))) {
    rewrite.replaceWithBlock({ node: first, end: span.end }, [...(local ? [local] : []), ...lines]);
    return;
  }
  rewrite.replace(span, [...(local ? [...local, `\n${indent}`] : []), lines.join(`\n${indent}`)]);
}
