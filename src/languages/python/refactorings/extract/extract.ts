import type { DraftContext } from "../../../api/language.js";
import type { ExtractRequest } from "../../../api/refactorings.js";
import { assertValidName } from "../../../shared/server/names.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { libraryNameOf } from "../../projects/library-name.js";
import { pythonProfile } from "../../projects/profile.js";
import { projectOf, type SourceFile } from "../../projects/project.js";
import { checkBindingsOfEdits } from "../../rewrite/check-bindings.js";
import { objectAsUnsafe, objectIfTaken, objectIfUnparsed } from "../../rewrite/objections.js";
import { gapsOfNewName } from "../../semantics/uses/listing-gaps.js";
import { extractFunction } from "./function.js";
import { occurrencesOfConstant, occurrencesOfVariable } from "./occurrences.js";
import { selectCode, selectExpression } from "./selection.js";
import { extractConstant, extractVariable, replaceExpression } from "./variable.js";

const STATIC_CONDITIONS = /^(sys\.(version_info|platform)|os\.name|typing\.TYPE_CHECKING)$/;

export async function extract(context: DraftContext, request: ExtractRequest): Promise<void> {
  const { kind, selection, name, allOccurrences } = request;
  assertValidName(pythonProfile, name);
  const file = projectOf(context.snapshot).file(selection.path);
  objectIfUnparsed(context, file, file.root.covering(selection));
  objectIfReadByChecker(context, file, file.root.covering(selection));
  if (kind === "function") await extractFunction(context, file, selectCode(file, selection), name, allOccurrences);
  else {
    const selected = selectExpression(file, selection);
    const find = kind === "variable" ? occurrencesOfVariable : occurrencesOfConstant;
    const [first = selected, ...others] = allOccurrences ? find(file, selected) : [];
    (kind === "variable" ? extractVariable : extractConstant)(context, file, first, name);
    if (kind === "constant") context.draft.gaps.push(...gapsOfNewName(file, name));
    for (const copy of others) {
      objectIfTaken(context, file, name, file.names.scopeAt(copy), file.names.scopeAt(copy));
      replaceExpression(context, file, copy, name);
    }
  }
  // A constant may stand for a parameter's default.
  context.draft.guarantee = "keeps signatures";
  context.draft.boundNames.add(name);
  checkBindingsOfEdits(context);
  context.draft.affected = new Set();
}

/** A checker skips the branch that such a test rules out, but only while the test is spelled out. */
function objectIfReadByChecker(context: DraftContext, file: SourceFile, node: TreeNode): void {
  const test = node
    .lineage()
    .find((each) => each.fills("if_statement", "condition") || each.fills("elif_clause", "condition"));
  const comparison = test && (node.closest("comparison_operator") ?? node);
  const isStatic = (each: TreeNode): boolean => STATIC_CONDITIONS.test(libraryNameOf(file, each) ?? "");
  if (!comparison || ![comparison, ...comparison.descendants("attribute", "identifier")].some(isStatic)) return;
  objectAsUnsafe(
    context,
    "Type checkers decide this test themselves, and only as it is written.",
    "Keep it in place.",
    file.cite(comparison, "the test"),
  );
}
