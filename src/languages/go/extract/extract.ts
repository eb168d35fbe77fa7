// Extracts statements or an expression as a function. gopls has an action for it, which loses the changes that the
// code makes to its variables and garbles early returns, so it only supplies names and types here.
//
//   if n < 0 {                    result, shouldReturn := check(n, &log)
//     log.WriteString("less")     if shouldReturn {
//     return 0                      return result
//   }                             }

import type { NewText } from "../../../plan/change-set.js";
import type { Splice } from "../../../plan/replay.js";
import { MortiseError } from "../../../workspace/errors.js";
import { findWord } from "../../../workspace/mentions.js";
import { parentOf } from "../../../workspace/paths.js";
import type { DraftContext } from "../../api/language.js";
import type { ExtractRequest } from "../../api/refactorings.js";
import { symbolsOf } from "../../api/symbols.js";
import { warnOfBehaviour } from "../../shared/server/actions/code-action.js";
import { serverExtract } from "../../shared/server/actions/extract.js";
import { objectToTakenNames, textWith } from "../../shared/server/declaration-text.js";
import { assertValidName } from "../../shared/server/names.js";
import { endOfLineComment, verbatimSpansIn } from "../../shared/syntactic/trivia.js";
import { indentAt, reindent } from "../../shared/text/indentation.js";
import { guardMentions } from "../../shared/text/sources.js";
import { treeOf, treeOfText } from "../../shared/tree/tree.js";
import { goDescription } from "../description.js";
import { editImports } from "../imports.js";
import { missingImportsOf } from "../missing-imports.js";
import { goFilesOf } from "../packages.js";
import { goProfile } from "../profile.js";
import { gopls } from "../server.js";
import { typeOfExpression } from "../types.js";
import { type Region, readRegion, refuseAt } from "./region.js";
import { type Variable, type Variables, variablesOf } from "./variables.js";

/** What differs between the ways in which code can end. */
interface Wiring {
  results: string[];
  /** Before and after the code in the new function. */
  around: [string, string];
  splices: Splice[];
  /** The lines that stand where the code was. */
  lines: string[];
}

export async function extract(context: DraftContext, request: ExtractRequest): Promise<void> {
  if (request.kind !== "function") return extractValue(context, request);
  const { draft } = context;
  const { name } = request;
  assertValidName(goProfile, name);
  const region = readRegion(context, request.selection);
  const { path, start, end, declaration } = region;
  const { source } = declaration;
  await objectToName(context, region, name);

  const variables = await variablesOf(context, region);
  const receiver = variables.inputs.find(
    (each) => each.isReceiver && !each.isPointer && !mayServeInterface(context, name),
  );
  const inputs = variables.inputs.filter((each) => each !== receiver);
  const typeParameters = variables.isGeneric ? declaration.field("type_parameters") : undefined;
  const typeArguments = typeParameters?.parts.flatMap((each) =>
    each.fields("name").filter((node) => node.is("identifier")),
  );
  const call = `${receiver ? `${receiver.name}.` : ""}${name}${typeArguments ? `[${typeArguments.map(({ text }) => text).join(", ")}]` : ""}(${inputs.map((each) => (each.isPointer ? "&" : "") + each.name).join(", ")})`;
  const wiring = await wire(context, region, variables, call);

  const indent = indentAt(source, start);
  const code = textWith(source, region, [...variables.dereferences, ...wiring.splices]);
  const tree = treeOfText("go", code);
  const verbatim = verbatimSpansIn(goDescription, tree, tree);
  const parameters = inputs.map((each) => `${each.name} ${each.isPointer ? "*" : ""}${each.type}`).join(", ");
  const results = wiring.results.length > 1 ? `(${wiring.results.join(", ")})` : wiring.results.join("");
  const head = `func ${receiver ? `${declaration.field("receiver")?.text} ` : ""}${name}${typeParameters?.text ?? ""}(${parameters}) ${results && `${results} `}{`;
  const added: NewText = [
    `\n\n${head}\n\t${wiring.around[0]}`,
    ...reindent(code, { from: indent, to: "\t", verbatim }),
    `${wiring.around[1]}\n}`,
  ];
  draft.changes.replace({ path, start, end }, wiring.lines.join(`\n${indent}`));
  draft.changes.insert({ path, offset: endOfLineComment(declaration.root, declaration.end) }, added);
  // A type that was inferred is now spelled out.
  editImports(draft.changes, path, await missingImportsOf(context, path), []);
  draft.boundNames.add(name);
  draft.affected = new Set();
  guardMentions(context, gopls, [name]);
  warnOfBehaviour(draft);
}

/** A new method of such a name could change which interfaces its type has, or hide an embedded type's. */
function mayServeInterface({ snapshot }: DraftContext, name: string): boolean {
  const isWellKnown =
    goProfile.protocolNames?.test(name) || /^(Close|Read|Write|Flush|Format|Is|As|Len|Scan|Value)$/.test(name);
  const isMember = new RegExp(`(\\.|\\) |^\\t)${name}\\b`, "m");
  return isWellKnown || goFilesOf(snapshot).some((path) => isMember.test(snapshot.tryDocument(path)?.text ?? ""));
}

async function extractValue(context: DraftContext, request: ExtractRequest): Promise<void> {
  const { selection } = request;
  const node = treeOf("go", context.snapshot.document(selection.path)).covering(selection);
  if (![node, node.parent].some((each) => each?.is("expression_statement")))
    return serverExtract(goProfile)(context, request);
  throw new MortiseError(
    "E_UNSAFE_REFACTORING",
    "Nothing uses this value, and Go allows no unused variable. Select a part of it, or extract a function.",
  );
}

async function objectToName(context: DraftContext, region: Region, name: string): Promise<void> {
  const { path, declaration } = region;
  const files = goFilesOf(context.snapshot).filter((file) => parentOf(file) === parentOf(path));
  await objectToTakenNames(context, files, [name]);
  const local = (await symbolsOf(context, path)).all.find(
    (each) =>
      each.name === name && each.isLocal && declaration.start <= each.span.start && each.span.start < region.end,
  );
  if (!local && !["init", "main"].includes(name)) return;
  context.draft.object({
    name: "E_NAME_CONFLICT",
    problem: `The name ${name} means something else here.`,
    remedy: "Choose another name.",
    places: [{ path, offset: local?.nameSpan.start ?? region.start, reason: "it is taken" }],
  });
}

async function wire(context: DraftContext, region: Region, variables: Variables, call: string): Promise<Wiring> {
  const { resultTypes, isExpression, alwaysReturns } = region;
  if (isExpression) {
    const type = await typeOfExpression(context, region);
    if (!type) throw refuseAt(context, region, region, "this has not exactly one value", "Select its whole statement.");
    return { results: [type], around: ["return ", ""], splices: [], lines: [call] };
  }
  if (!alwaysReturns) return wireExits(region, variables, call);
  const lines = resultTypes.length > 0 ? [`return ${call}`] : [call, "return"];
  return { results: resultTypes, around: ["", ""], splices: [], lines };
}

/** The function returns its variables, then what a `return` in it gave, then a flag for each way of leaving. */
function wireExits({ exits, resultTypes, declaration }: Region, { outputs }: Variables, call: string): Wiring {
  const taken = new Set<string>();
  const fresh = (name: string, type: string, number = 1): Variable => {
    const numbered = number === 1 ? name : `${name}${number}`;
    if (taken.has(numbered) || findWord(declaration.text, numbered).length > 0) return fresh(name, type, number + 1);
    taken.add(numbered);
    return { name: numbered, type, isNew: true, isPointer: false };
  };
  const kindOf = (exit: Region["exits"][number]): string => (exit.is("return_statement") ? "return" : exit.text);
  const kinds = [...new Set(exits.map(kindOf))];
  const returned = kinds.includes("return")
    ? resultTypes.map((type) => fresh(type === "error" ? "err" : "result", type))
    : [];
  const flags = kinds.map((kind) =>
    fresh(`should${kind.replace(/(?:^|\s+)(\w)/g, (_, first: string) => first.toUpperCase())}`, "bool"),
  );
  const all = [...outputs, ...returned, ...flags];
  const zeros = (list: readonly Variable[]): string[] => list.map(({ type }) => zeroOf(type));
  const names = (list: readonly Variable[]): string[] => list.map(({ name }) => name);

  const splices = exits.flatMap((exit): Splice[] => {
    const raised = kinds.map((kind) => String(kind === kindOf(exit)));
    const values = exit.child("expression_list");
    if (!values)
      return [
        {
          start: exit.start,
          end: exit.end,
          text: `return ${[...zeros([...outputs, ...returned]), ...raised].join(", ")}`,
        },
      ];
    return [
      { start: exit.start, end: values.start, text: `return ${[...zeros(outputs), ""].join(", ")}` },
      { start: values.end, end: values.end, text: `, ${raised.join(", ")}` },
    ];
  });
  // With `:=` a variable of an outer block would be declared anew.
  const isAllNew = all.every(({ isNew }) => isNew);
  const lines = [
    ...all.flatMap(({ name, type, isNew }) => (isNew && !isAllNew ? `var ${name} ${type}` : [])),
    all.length > 0 ? `${names(all).join(", ")} ${isAllNew ? ":=" : "="} ${call}` : call,
    ...kinds.flatMap((kind, index) => [
      `if ${flags[index]?.name} {`,
      `\t${kind} ${kind === "return" ? names(returned).join(", ") : ""}`.trimEnd(),
      "}",
    ]),
  ];
  const last = all.length > 0 ? `\n\treturn ${[...names(outputs), ...zeros([...returned, ...flags])].join(", ")}` : "";
  return { results: all.map(({ type }) => type), around: ["", last], splices, lines };
}

function zeroOf(type: string): string {
  if (/^(u?int\d*|uintptr|float\d+|byte|rune)$/.test(type)) return "0";
  if (/^(\*|\[\]|map\[|<-|(chan|func|error|any|interface)\b)/.test(type)) return "nil";
  return type === "string" ? '""' : type === "bool" ? "false" : `*new(${type})`;
}
