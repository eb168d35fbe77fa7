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
import type { DraftContext } from "../../../api/language.js";
import { commentedSpanOf, endOfLineComment, tokenBefore } from "../../../shared/syntactic/trivia.js";
import { type Pieces, startsLine } from "../../../shared/text/indentation.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { copyIndented, indentOf, indentUnitIn, insertBefore } from "../../rewrite/layout.js";
import { objectAsUnsafe, objectIfTaken } from "../../rewrite/objections.js";
import { reflectionIn } from "../../semantics/scopes/reflection.js";
import { pythonDescription } from "../../syntax/description.js";
import type { Variable } from "../../syntax/names.js";
import { DEFINITIONS, ownDescendants, statementOf, topLevelOf } from "../../syntax/nodes.js";
import { parameterText, returnTypeText } from "./annotations.js";
import { type DataFlow, Region } from "./data-flow.js";
import { type Exits, planExits } from "./exits.js";
import { classBoundNodesIn, type Method, methodFor, objectIfMemberTaken } from "./home.js";
import { inferredResultOf, inferredTypeOf, isTyped } from "./inferred-types.js";
import { assertionsFor } from "./narrowing.js";
import type { Selection } from "./selection.js";
import { replaceExpression, valueText } from "./variable.js";

const LONGEST_LINE = 88;

interface Extraction {
  region: Region;
  name: string;
  data: DataFlow;
  exits: Exits;
  method: Method | undefined;
  isNested: boolean;
  parameters: Variable[];
  isAsync: boolean;
  isGenerator: boolean;
  /** What the checker tells of the parameters and the result, where nothing is written. */
  inferred: Map<Variable | "result", string | undefined>;
}

export async function extractFunction(
  context: DraftContext,
  file: SourceFile,
  selection: Selection,
  name: string,
): Promise<void> {
  const region = new Region(file, selection);
  const data = region.analyse();
  const classBound = classBoundNodesIn(region);
  const sibling = methodFor(region, classBound.length > 0);
  const isNested = data.shared.size > 0 || (classBound.length > 0 && !sibling);
  const method = isNested ? undefined : sibling;
  const parameters = data.inputs.filter((input) =>
    isNested ? data.outputs.includes(input) || isWrittenIn(selection, input) : input !== method?.receiver,
  );
  const own = (...kinds: string[]): TreeNode[] => selection.nodes.flatMap((node) => ownDescendants(node, ...kinds));
  const isAsync = own("await", "for_statement", "with_statement", "for_in_clause").some(
    (node) => node.is("await") || node.child("async"),
  );
  const isGenerator = own("yield").length > 0;
  const exits = planExits(region, data);
  const extraction: Extraction = {
    region,
    name,
    data,
    exits,
    method,
    isNested,
    parameters,
    isAsync,
    isGenerator,
    inferred: new Map(),
  };

  objectToUnmovableCode(context, extraction);
  if (isNested) objectToNesting(context, extraction, classBound);
  const user = file.names.scopeAt(selection.first);
  if (method) await objectIfMemberTaken(context, region, method, name);
  else objectIfTaken(context, file, name, isNested ? region.frame : file.names.module, user);
  if (isTyped(region) && context.draft.objections.length === 0) await inferTypes(context, extraction);
  writeDefinition(context, extraction);
  writeCall(context, extraction);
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

function objectToUnmovableCode(context: DraftContext, { region, data, isGenerator }: Extraction): void {
  const { file, selection, frame } = region;
  const remedy = "Select other code.";
  const places = reflectionIn(file, selection);
  if (
    data.outputs.length + file.names.within(selection).filter(({ access }) => access === "write").length > 0 &&
    frame.kind === "function"
  )
    places.push(...reflectionIn(file, frame.node));
  for (const node of selection.nodes.flatMap((each) =>
    ownDescendants(each, "global_statement", "nonlocal_statement", "wildcard_import", "future_import_statement"),
  )) {
    const isNeededOutside = node.parts.some((each) =>
      file.names
        .at(each)
        ?.variable.occurrences.some(
          (other) => other.scope === frame && other.access !== "read" && !contains(selection, other),
        ),
    );
    if (!node.is("global_statement") || isNeededOutside)
      places.push(file.cite(node, "this holds for the function or module that it is in"));
  }
  if (!selection.isExpression && file.names.scopeAt(selection.first).kind === "class")
    places.push(file.cite(selection, "this is the body of a class"));
  if (selection.isExpression) {
    for (const { name, writes } of data.outputs)
      places.push(
        ...writes
          .filter((each) => contains(selection, each))
          .map((each) => file.cite(each, `${name} is assigned here, and read later`)),
      );
  }
  if (isGenerator && frame.node.child("async"))
    places.push(file.cite(selection, "an async generator cannot pass on its yields"));
  if (places.length > 0)
    objectAsUnsafe(context, "The selection would not do the same in another function.", remedy, ...places);
}

function objectToNesting(context: DraftContext, { region, data }: Extraction, classBound: readonly TreeNode[]): void {
  const { file, selection, frame } = region;
  const isPlainFunction =
    frame.node.is("function_definition") &&
    file.names.scopeAt(statementOf(selection.first)) === file.names.scopeAt(selection.first) &&
    file.names.scopeAt(selection.first) === frame;
  const cannotShare = ({ occurrences }: Variable): boolean => {
    const isBoundOutside = occurrences.some((each) => each.access !== "read" && !contains(selection, each));
    return (
      !isBoundOutside ||
      occurrences.some(
        (each) =>
          contains(selection, each) &&
          each.scope === frame &&
          each.node.fills("assignment", "left") &&
          each.node.parent?.field("type"),
      )
    );
  };
  const places = [
    ...[...data.shared].flatMap(([variable, place]) =>
      !isPlainFunction || cannotShare(variable) || statementOf(selection.first).is("case_clause") ? place : [],
    ),
    ...classBound
      .filter(({ text }) => !isPlainFunction || text === "super")
      .map((node) => file.cite(node, "this works only in a method of its class")),
  ];
  if (places.length === 0) return;
  const remedy = "Select more of the code that uses it, or give it a value before the selection.";
  objectAsUnsafe(context, "The new function could not see what the selection sees now.", remedy, ...places);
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
  { region, name, exits, method, parameters, isAsync, isGenerator }: Extraction,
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
  const lines = exits.callSite(isBare ? call : `(${call})`).map((line) => line.replace(/^\t/, indentUnitIn(file)));
  const indent = indentOf(file, selection.first);
  const lead = lines.length > 1 && !startsLine(file.root.source, selection.start) ? `\n${indent}` : "";
  context.draft.changes.replace(file.span(selection), lead + lines.join(`\n${indent}`));
}

function isWrittenIn(selection: Selection, { writes }: Variable): boolean {
  return writes.some((write) => contains(selection, write));
}
