// Moves declarations to another file, with the extensions of a type. Within a module no use of them changes.

import type { DraftContext } from "../api/language.js";
import type { MoveSymbolsRequest } from "../api/refactorings.js";
import { appendTo, cutDeclarations, objectToTakenNames, topLevelSymbols } from "../shared/server/declaration-text.js";
import { type TreeNode, treeOf } from "../shared/tree/tree.js";
import { swiftDescription } from "./description.js";

export async function moveSymbols(context: DraftContext, { targets, destination }: MoveSymbolsRequest): Promise<void> {
  const { snapshot, draft } = context;
  const { changes } = draft;
  const symbols = topLevelSymbols(targets);
  const { path } = symbols[0];
  const partsOf = (file: string): readonly TreeNode[] =>
    snapshot.isFile(file) ? treeOf("swift", snapshot.document(file)).parts : [];
  const importsOf = (file: string): string[] =>
    partsOf(file).flatMap((part) => (part.is("import_declaration") ? part.text : []));
  const variables = symbols.filter(({ kind }) => ["Variable", "Constant"].includes(kind));
  if (variables.length > 0 && [path, destination].some((file) => /(^|\/)main\.swift$/.test(file))) {
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: "A variable is initialised in order in main.swift, and on first use elsewhere.",
      remedy: "Leave it in its file.",
      places: variables.map(({ name, nameSpan }) => ({
        path,
        offset: nameSpan.start,
        reason: `${name} is declared here`,
      })),
    });
  }
  const types = symbols.filter(({ kind }) => kind !== "Function").map(({ name }) => name);
  await objectToTakenNames(context, [destination], types);
  const extensions = partsOf(path).filter(
    (part) => part.child("extension") && types.includes(part.field("name")?.text ?? ""),
  );
  const spans = cutDeclarations(changes, swiftDescription, path, [...symbols.map(({ span }) => span), ...extensions]);
  const moved = spans.flatMap((span, index) => [index > 0 ? "\n\n" : "", changes.copyOf({ path, ...span })]);
  const missing = importsOf(path).filter((line) => !importsOf(destination).includes(line));
  const header = missing.length > 0 ? `${missing.join("\n")}\n${importsOf(destination).length > 0 ? "" : "\n"}` : "";
  if (!snapshot.isFile(destination))
    return changes.createFile(destination, [header, ...moved, "\n"], snapshot.document(path).lineEnd);
  changes.insert(
    { path: destination, offset: partsOf(destination).find((part) => part.is("import_declaration"))?.start ?? 0 },
    header,
  );
  appendTo(changes, destination, moved);
}
