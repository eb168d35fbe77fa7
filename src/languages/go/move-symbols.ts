// Moves declarations to another file, of the same package or another. A type takes the file's methods of it along.

import type { FileSymbol } from "../../model/file-symbols.js";
import { MortiseError } from "../../workspace/errors.js";
import { parentOf } from "../../workspace/paths.js";
import type { DraftContext } from "../api/language.js";
import type { MoveSymbolsRequest } from "../api/refactorings.js";
import { symbolsOf } from "../api/symbols.js";
import { appendTo, cutDeclarations, topLevelSymbols } from "../shared/server/declaration-text.js";
import { conditionsOf, isTestFile, platformOf, spellConditions } from "./constraints.js";
import { goDescription } from "./description.js";
import { importBlock } from "./imports.js";
import { checkInitOrder } from "./init-order.js";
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

  objectToOtherBuilds(context, symbols, destination);
  await checkInitOrder(context, path, declarations, destination);
  const spans = cutDeclarations(draft.changes, goDescription, path, declarations);
  const to = packageFor(snapshot, parentOf(destination), false);
  const { texts, imports } = await relocate(context, { path, spans, landsIn: destination, to });
  if (snapshot.isFile(destination)) return appendTo(draft.changes, destination, texts.join("\n\n"));
  const implied = platformOf(destination);
  const conditions = conditionsOf(snapshot, path).filter((term) => !implied.includes(term));
  const constraint = conditions.length > 0 && `//go:build ${spellConditions(conditions)}`;
  const name = to.folder === parentOf(path) ? packageNameIn(root)?.text : to.name;
  const parts = [constraint, `package ${name}`, importBlock(imports), ...texts].filter(Boolean);
  draft.changes.createFile(destination, `${parts.join("\n\n")}\n`, snapshot.document(path).lineEnd);
}

/** A file's name and its `//go:build` line say which builds have its code, and a move must keep that. */
function objectToOtherBuilds({ snapshot, draft }: DraftContext, symbols: FileSymbol[], destination: string): void {
  const places = symbols.flatMap(({ path, name, nameSpan }) => {
    const [own, other] = [conditionsOf(snapshot, path), conditionsOf(snapshot, destination)];
    const exists = snapshot.isFile(destination);
    const isExternalTest = (file: string): boolean =>
      packageNameIn(goTreeOf(snapshot, file))?.text.endsWith("_test") ?? false;
    const needsTestFile = isTestFile(path) && (isExternalTest(path) || /^(Test|Benchmark|Example|Fuzz)/.test(name));
    const builtFor = (terms: string[]): string => (terms.length > 0 ? `for ${spellConditions(terms)}` : "always");
    const reason =
      ((other.some((term) => !own.includes(term)) || (exists && other.length < own.length)) &&
        `${name} is built ${builtFor(own)}, and ${destination} ${builtFor(other)}`) ||
      (!isTestFile(path) && isTestFile(destination) && `${name} would be built only for tests`) ||
      (needsTestFile && !isTestFile(destination) && `${name} belongs in a file whose name ends in _test.go`) ||
      (exists && isExternalTest(path) !== isExternalTest(destination) && "only one of the files is an external test") ||
      (snapshot.text(path).includes('import "C"') && "its file has C code, which cannot follow it");
    return reason ? { path, offset: nameSpan.start, reason } : [];
  });
  if (places.length === 0) return;
  draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: `${destination} is not built under the same conditions.`,
    remedy: "Choose a file that is, or a new one whose name ends as the old one's does.",
    places,
  });
}
