import type { DraftContext } from "../../../api/language.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { objectAsUnsafe, objectIfTaken } from "../../rewrite/objections.js";
import { frameCountersIn, reflectionIn } from "../../semantics/scopes/reflection.js";
import type { Variable } from "../../syntax/names.js";
import { ownDescendants, statementOf } from "../../syntax/nodes.js";
import { type DataFlow, Region } from "./data-flow.js";
import { type Exits, planExits } from "./exits.js";
import { classBoundNodesIn, type Method, methodFor } from "./home.js";
import type { Selection } from "./selection.js";

/** All that is decided about a new function, short of its text. */
export interface Extraction {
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
  /** The locals that its guards test, and whose type has None. */
  optional: Set<string>;
}

/** Decides what the function takes and gives, and objects where it would not do what the selection does. */
export function planExtraction(
  context: DraftContext,
  file: SourceFile,
  selection: Selection,
  name: string,
): Extraction {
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
    optional: new Set(),
  };

  objectToUnmovableCode(context, extraction);
  if (isNested) objectToNesting(context, extraction, classBound);
  if (!method)
    objectIfTaken(
      context,
      file,
      name,
      isNested ? region.frame : file.names.module,
      file.names.scopeAt(selection.first),
    );
  return extraction;
}

function objectToUnmovableCode(context: DraftContext, { region, data, isGenerator }: Extraction): void {
  const { file, selection, frame } = region;
  const remedy = "Select other code.";
  const places = [...reflectionIn(file, selection), ...frameCountersIn(file, selection.nodes)];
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

export function isWrittenIn(selection: Selection, { writes }: Variable): boolean {
  return writes.some((write) => contains(selection, write));
}
