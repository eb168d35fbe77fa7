// Gives part of an annotation a name.
//
//                                           Rows = list[dict[str, T]]
//   def f(a: list[dict[str, T]]): ...   →   def f(a: Rows[T]): ...

import { MortiseError } from "../../../../workspace/errors.js";
import type { Span } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../api/language.js";
import type { ExtractRequest } from "../../../api/refactorings.js";
import { assertValidName } from "../../../shared/server/names.js";
import { commentedSpanOf } from "../../../shared/syntactic/trivia.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import { pythonProfile } from "../../projects/profile.js";
import { projectOf, type SourceFile } from "../../projects/project.js";
import { checkBindingsOfEdits } from "../../rewrite/check-bindings.js";
import { objectAsUnsafe, objectIfTaken, objectIfUnparsed } from "../../rewrite/objections.js";
import { originsOf } from "../../semantics/scopes/origins.js";
import { typeVariablesIn } from "../../semantics/scopes/type-variables.js";
import { gapsOfNewName } from "../../semantics/uses/listing-gaps.js";
import { pythonDescription } from "../../syntax/description.js";
import { calledNameOf, DEFINITIONS, topLevelOf } from "../../syntax/nodes.js";
import { spellingOf } from "./occurrences.js";
import { valueText } from "./variable.js";

/** They say how a variable is declared, and dataclasses and checkers look for them in the annotation itself. */
const QUALIFIERS = /\b(ClassVar|Final|InitVar|KW_ONLY|(Not)?Required|ReadOnly|TypeAlias|TypeGuard|TypeIs|Self)\b/;
/** The lowest version in a manifest, where that has no `|` between types. */
const OLD_PYTHON = /^\s*(requires-python|python_requires|python)\s*=\s*["']?[>^~]=?\s*(2\.|3\.\d\b)/m;

export async function extractType(context: DraftContext, request: Omit<ExtractRequest, "kind">): Promise<void> {
  const { selection, name, allOccurrences } = request;
  const { draft } = context;
  assertValidName(pythonProfile, name);
  const file = projectOf(context.snapshot).file(selection.path);
  const { names, root, path } = file;
  const selected = selectType(file, selection);
  objectIfUnparsed(context, file, selected);
  const unfit = unfitNameIn(file, selected);
  if (unfit)
    objectAsUnsafe(
      context,
      `An alias is evaluated when its module loads, and ${unfit.name} has no value then.`,
      "Declare or import it at the top of the module first, or select less.",
      file.cite(unfit, "it is used here"),
    );
  if (QUALIFIERS.test(selected.text))
    objectAsUnsafe(
      context,
      "This means something only in the annotation itself.",
      "Select the type inside it.",
      file.cite(selected, "the selection"),
    );

  const isCopy = (each: TreeNode): boolean =>
    isType(each) && spellingOf(each) === spellingOf(selected) && !unfitNameIn(file, each);
  const copies = allOccurrences ? root.descendants(selected.kind).filter(isCopy) : [];
  const places = [...new Set([selected, ...copies])].sort((a, b) => a.start - b.start);
  const user = topLevelOf(places[0] ?? selected);
  draft.changes.insert({ path, offset: commentedSpanOf(pythonDescription, user).start }, [
    `${name} = `,
    ...valueText(context, file, selected, ""),
    user.is(...DEFINITIONS) ? "\n\n\n" : "\n",
  ]);
  const variables = [...new Set(typeVariablesIn(file, selected).map((each) => each.name))];
  for (const place of places) {
    objectIfTaken(context, file, name, names.module, names.scopeAt(place));
    draft.changes.replace(file.span(place), variables.length > 0 ? `${name}[${variables.join(", ")}]` : name);
  }
  if (places.every((place) => isDeferred(file, place))) doubtEvaluation(context, file, selected);
  draft.gaps.push(...gapsOfNewName(file, name));
  draft.boundNames.add(name);
  checkBindingsOfEdits(context);
  draft.affected = new Set();
}

function selectType({ root, path }: SourceFile, given: Span): TreeNode {
  const text = root.source.slice(given.start, given.end);
  const span = { start: given.end - text.trimStart().length, end: given.start + text.trimEnd().length };
  const type = root
    .covering(span)
    .lineage()
    .find((each) => contains(span, each) && contains(each, span) && isType(each));
  if (type) return type;
  const message = "The selection is not a type. Select an annotation, or a whole type inside one, without its quotes.";
  throw new MortiseError("E_INVALID_ARGUMENT", message, { path });
}

/** The arguments of `Literal`, and the later ones of `Annotated`, are values. */
function isType(node: TreeNode): boolean {
  const holders = node.lineage().filter((each) => each.is("generic_type", "subscript") && each !== node);
  const takesValue = (holder: TreeNode): boolean => {
    const [head, first] = holder.parts;
    const argument = first?.is("type_parameter") ? first.parts[0] : first;
    if (head && contains(head, node)) return true;
    return (
      /\bLiteral$/.test(head?.text ?? "") ||
      (/\bAnnotated$/.test(head?.text ?? "") && !contains(argument ?? holder, node))
    );
  };
  return (
    node.is("identifier", "attribute", "member_type", "generic_type", "subscript", "union_type", "binary_operator") &&
    node.closest("type") !== undefined &&
    !node.parent?.is("attribute", "member_type") &&
    !node.closest("call", "type_alias_statement") &&
    !holders.some(takesValue)
  );
}

/** A name that does not yet mean the same just before the top-level statement. */
function unfitNameIn({ names }: SourceFile, type: TreeNode): (Span & { name: string }) | undefined {
  const { start } = topLevelOf(type);
  return names.within(type).find(({ variable: { scope, writes }, isQuoted }) => {
    const isLate = writes.some(
      ({ node, end }) => end > start || /^if\b.*\bTYPE_CHECKING\b/.test(topLevelOf(node).text),
    );
    return scope !== names.module || (isLate && !isQuoted);
  });
}

function isDeferred(file: SourceFile, type: TreeNode): boolean {
  const annotation = type.lineage().findLast((each) => each.is("type"));
  const isOfLocal = annotation?.parent?.is("assignment") && file.names.scopeAt(type).kind === "function";
  return file.defersAnnotations || isOfLocal === true;
}

/** An annotation that was never evaluated may hold what only a checker understands. */
function doubtEvaluation({ draft, snapshot }: DraftContext, file: SourceFile, type: TreeNode): void {
  const isStandard = (head: TreeNode | undefined): boolean => {
    const variable = head && file.names.within(head)[0]?.variable;
    const origins = variable?.writes.length ? originsOf(file, variable) : [];
    return origins.every(
      (each) => typeof each !== "string" || /^(typing|collections|builtins|re)(_extensions)?\b/.test(each),
    );
  };
  const supportsOld = ["pyproject.toml", "setup.cfg", "setup.py"].some((each) =>
    OLD_PYTHON.test(snapshot.tryDocument(each)?.text ?? ""),
  );
  const inner = [type, ...type.descendants("generic_type", "subscript", "union_type", "binary_operator", "call")];
  const risky = inner.find((each) =>
    each.is("generic_type", "subscript")
      ? !isStandard(each.parts[0])
      : each.is("call") || (each.is("union_type", "binary_operator") && supportsOld),
  );
  if (!risky) return;
  const message = `${risky.is("call") ? calledNameOf(risky) : risky.text} is now evaluated when the module loads, which may fail.`;
  const remedy = "Check that it can be evaluated on each Python that you support.";
  draft.gaps.push({
    code: "unknown_effect",
    message,
    remedy,
    path: file.path,
    span: { start: risky.start, end: risky.end },
  });
}
