// Moves declarations to another file, of the same package or another. A type takes the file's methods of it along.

import { MortiseError } from "../../workspace/errors.js";
import { parentOf } from "../../workspace/paths.js";
import type { DraftContext } from "../language.js";
import { appendTo, cutDeclarations, topLevelSymbols } from "../lsp-backed/declaration-text.js";
import type { MoveSymbolsRequest } from "../refactorings.js";
import { symbolsOf } from "../symbols.js";
import { goDescription } from "./description.js";
import { importBlock } from "./imports.js";
import { goTreeOf, packageFor, packageNameIn } from "./packages.js";
import { relocate } from "./relocation.js";

export async function moveSymbols(context: DraftContext, { targets, destination }: MoveSymbolsRequest): Promise<void> {
  const { snapshot, draft } = context;
  const chosen = topLevelSymbols(targets);
  const { path } = chosen[0];
  const root = goTreeOf(snapshot, path);
  const { roots } = await symbolsOf(context, path);
  const symbols = [
    ...chosen,
    ...roots.filter(({ owner }) => chosen.some(({ qualifiedName }) => qualifiedName === owner)),
  ];
  // A constant's value may come from its place in its group, so a group moves only as a whole.
  const declarations = symbols.map(({ span }) => root.covering(span).lineage().at(-2) ?? root);
  const left = roots.find(
    (other) =>
      !symbols.includes(other) &&
      declarations.some(({ start, end }) => start <= other.span.start && other.span.end <= end),
  );
  if (left) {
    throw new MortiseError(
      "E_UNSAFE_REFACTORING",
      `${left.name} is declared in the same group. Name all of the group in symbols.`,
    );
  }

  const spans = cutDeclarations(draft.changes, goDescription, path, declarations);
  const to = packageFor(snapshot, parentOf(destination), false);
  const { texts, imports } = await relocate(context, { path, spans, landsIn: destination, to });
  if (snapshot.isFile(destination)) return appendTo(draft.changes, destination, texts.join("\n\n"));
  const constraint = /^\/\/go:build .*/m.exec(root.source.slice(0, root.child("package_clause")?.start))?.[0];
  const name = to.folder === parentOf(path) ? packageNameIn(root)?.text : to.name;
  const parts = [constraint, `package ${name}`, importBlock(imports), ...texts].filter(Boolean);
  draft.changes.createFile(destination, `${parts.join("\n\n")}\n`, snapshot.document(path).lineEnd);
}
