// Moves statements or an expression into a new function, and calls it.
//
//   def climb(steps):                  def ascend(height, rise):
//       height = 100                       height = height + rise
//       for rise in steps:                 print("at", height)
//           height = height + rise         return height
//           print("at", height)
//                                      def climb(steps):
//                                          height = 100
//                                          for rise in steps:
//                                              height = ascend(height, rise)
//
// It is a method where the code uses `self`. Where a variable cannot be passed and returned, as when an exception
// handler or a closure sees it change, the function is nested in the old one and shares it through `nonlocal`.

import { Draft } from "../../../../plan/draft.js";
import { replay } from "../../../../plan/replay.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../api/language.js";
import { commentedSpanOf, endOfLineComment, tokenBefore } from "../../../shared/syntactic/trivia.js";
import { type Pieces, startsLine } from "../../../shared/text/indentation.js";
import { contains } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { copyIndented, indentOf, indentUnitIn, insertBefore } from "../../rewrite/layout.js";
import { gapsOfNewName } from "../../semantics/uses/listing-gaps.js";
import { pythonDescription } from "../../syntax/description.js";
import type { Variable } from "../../syntax/names.js";
import { DEFINITIONS, statementOf, topLevelOf } from "../../syntax/nodes.js";
import { parameterText, returnTypeText } from "./annotations.js";
import { type Extraction, isWrittenIn, planExtraction } from "./extraction.js";
import { objectIfMemberTaken } from "./home.js";
import { inferredResultOf, inferredTypeOf, isTyped, mayBeNoneAt } from "./inferred-types.js";
import { assertionsAfter, assertionsFor, testedLocalsIn } from "./narrowing.js";
import { withRepeats } from "./repeats.js";
import { codeSpanOf, type Selection } from "./selection.js";
import { replaceExpression, valueText } from "./variable.js";

const LONGEST_LINE = 88;

export async function extractFunction(
  context: DraftContext,
  file: SourceFile,
  selection: Selection,
  name: string,
  allOccurrences = false,
): Promise<void> {
  const selected = planExtraction(context, file, selection, name);
  if (selected.method) await objectIfMemberTaken(context, selected.region, selected.method, name);
  const isSound = context.draft.objections.length === 0;
  // The first copy gives the text, so that the function and the types that it names exist before any call runs.
  const [first = selected, ...others] = allOccurrences && isSound ? await withRepeats(context, selected) : [];
  if (isTyped(first.region) && isSound) await inferTypes(context, first);
  for (const each of isSound ? [first, ...others] : []) await findOptional(context, each);
  if (!first.isNested) context.draft.gaps.push(...gapsOfNewName(file, name, first.method?.owner));
  writeDefinition(context, first);
  writeCall(context, first);
  for (const each of others) writeCall(context, each, codeSpanOf(each.region.selection));
}

/** `if not match: return` narrows only a type that has None, and the checker knows which do. */
async function findOptional(context: DraftContext, { region, optional }: Extraction): Promise<void> {
  for (const node of testedLocalsIn(region)) if (await mayBeNoneAt(context, region, node)) optional.add(node.text);
}

async function inferTypes(context: DraftContext, extraction: Extraction): Promise<void> {
  const { region, name, parameters, exits, inferred, isGenerator } = extraction;
  for (const variable of parameters.filter((each) => parameterText(region, each) === each.name))
    inferred.set(variable, await inferredTypeOf(context, region, variable));
  if (isGenerator || returnTypeText(region, exits) !== "") return;
  // The checker can tell the result only of a function that exists.
  const trial = { ...context, draft: new Draft(context.snapshot) };
  writeDefinition(trial, extraction);
  writeCall(trial, extraction);
  const snapshot = replay(context.snapshot, [trial.draft.changes.toWorkspaceEdit()]);
  const { path } = region.file;
  const written = [...trial.draft.changes.writtenSpans()].map(({ start }) => start);
  const offset = snapshot.text(path).indexOf(`def ${name}(`, Math.min(...written)) + "def ".length;
  inferred.set("result", await inferredResultOf({ ...context, snapshot }, region, { path, offset }));
}

function writeDefinition(context: DraftContext, extraction: Extraction): void {
  const { region, method, isNested } = extraction;
  const { file, selection } = region;
  const { changes } = context.draft;
  const { path, root } = file;
  if (isNested) {
    const statement = statementOf(selection.first);
    const indent = indentOf(file, statement);
    const text = definitionText(context, extraction, indent);
    if (selection.isExpression) insertBefore(changes, file, statement, text);
    else changes.insert({ path, offset: selection.start }, [...text, `\n\n${indent}`]);
  } else if (method) {
    const statement = method.node.lineage().find((each) => each.parent === method.owner.field("body")) ?? method.node;
    const indent = indentOf(file, statement);
    const offset = Math.max(selection.end, endOfLineComment(root, statement.end));
    changes.insert({ path, offset }, [`\n\n${indent}`, ...definitionText(context, extraction, indent)]);
  } else {
    const top = topLevelOf(selection.first);
    const offset = Math.min(selection.start, commentedSpanOf(pythonDescription, top).start);
    const previousEnd = tokenBefore(root, offset)?.end;
    const lineEnds = root.source.slice(previousEnd, offset).split("\n").length - 1;
    const lead = previousEnd === undefined || top.is(...DEFINITIONS) ? "" : "\n".repeat(Math.max(0, 3 - lineEnds));
    changes.insert({ path, offset }, [lead, ...definitionText(context, extraction, ""), "\n\n\n"]);
  }
}

function definitionText(context: DraftContext, extraction: Extraction, indent: string): Pieces {
  const { region, name, data, exits, method, parameters, isAsync, inferred } = extraction;
  const { file, selection } = region;
  const inner = indent + indentUnitIn(file);
  const list = [
    ...(method ? [method.receiver.name] : []),
    ...parameters.map((each) =>
      inferred.get(each) ? `${each.name}: ${inferred.get(each)}` : parameterText(region, each),
    ),
  ];
  const head = `${isAsync ? "async " : ""}def ${name}(`;
  const tail = `)${inferred.get("result") ? ` -> ${inferred.get("result")}` : returnTypeText(region, exits)}:`;
  const fits = (indent + head + list.join(", ") + tail).length <= LONGEST_LINE;
  const isDeclared = ({ occurrences }: Variable): boolean =>
    occurrences.some((each) => contains(selection, each) && each.node.parent?.is("global_statement"));
  const declarations = Object.entries({
    global: data.globals.filter((each) => !isDeclared(each)),
    nonlocal: [...data.shared.keys()].filter((each) => isWrittenIn(selection, each)),
  });
  const body = selection.isExpression
    ? ["return ", ...valueText(context, file, selection.first, inner)]
    : copyIndented(
        context.draft.changes,
        file,
        selection,
        { from: indentOf(file, selection.first), to: inner },
        exits.replacements,
      );
  return [
    method?.isClassMethod ? `@classmethod\n${indent}` : "",
    fits
      ? head + list.join(", ") + tail
      : `${head}${list.map((each) => `\n${inner}${each},`).join("")}\n${indent}${tail}`,
    ...declarations.map(([keyword, variables]) =>
      variables.length > 0 ? `\n${inner}${keyword} ${variables.map((each) => each.name).join(", ")}` : "",
    ),
    ...assertionsFor(region).map((line) => `\n${inner}${line}`),
    `\n${inner}`,
    ...body,
    exits.closing && !selection.isExpression ? `\n${inner}${exits.closing}` : "",
  ];
}

function writeCall(
  context: DraftContext,
  { region, name, exits, method, parameters, isAsync, isGenerator, optional }: Extraction,
  span: Span = region.selection,
): void {
  const { file, selection } = region;
  const callee = method ? `${method.receiver.name}.${name}` : name;
  const prefix = isAsync ? "await " : isGenerator ? "yield from " : "";
  const call = `${prefix}${callee}(${parameters.map((each) => each.name).join(", ")})`;
  if (selection.isExpression) {
    replaceExpression(context, file, selection.first, isGenerator ? `(${call})` : call);
    return;
  }
  const isBare = !isGenerator || !/^(if|return) /.test(exits.callSite(call)[0] ?? "");
  const lines = [
    ...exits.callSite(isBare ? call : `(${call})`).map((line) => line.replace(/^\t/, indentUnitIn(file))),
    ...(exits.returns === "same" ? [] : assertionsAfter(region, (local) => optional.has(local))),
  ];
  const indent = indentOf(file, selection.first);
  const lead = lines.length > 1 && !startsLine(file.root.source, span.start) ? `\n${indent}` : "";
  context.draft.changes.replace(file.span(span), lead + lines.join(`\n${indent}`));
}
