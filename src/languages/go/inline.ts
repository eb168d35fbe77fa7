// gopls inlines calls. For a variable it leaves the declaration and ignores precedence, so values are inlined here.
//
//   sum := a + b            return (a + b) * 2
//   return sum * 2

import type { FileSymbol } from "../../model/file-symbols.js";
import type { NewText, Place } from "../../plan/change-set.js";
import { refusal } from "../../plan/refusal.js";
import type { DraftContext } from "../api/language.js";
import type { InlineRequest } from "../api/refactorings.js";
import { warnOfBehaviour } from "../shared/server/actions/code-action.js";
import { nodesIn } from "../shared/server/actions/evaluation.js";
import { initializerOf, readInlining, serverInline } from "../shared/server/actions/inline.js";
import { cutDeclarations } from "../shared/server/declaration-text.js";
import type { TreeNode } from "../shared/tree/tree.js";
import { goDescription } from "./description.js";
import { followWithImports, importsOf, qualifiersIn } from "./imports.js";
import { goTreeOf, isExported, modulesOf } from "./packages.js";
import { goProfile } from "./profile.js";
import { changesInPlace } from "./types.js";

const OPERATION = /^(binary|unary|parenthesized)_expression$/;
const PREDECLARED = /^(u?int\d*|uintptr|float\d+|complex\d*|string|byte|rune|bool|len|min|max)$/;
const TAKES_ANY_EXPRESSION = /^(argument_list|expression_list|parenthesized_expression|literal_element)$/;

export async function inline(context: DraftContext, request: InlineRequest): Promise<void> {
  if (request.kind === "function") return serverInline(goProfile)(context, request);
  const { snapshot, draft } = context;
  const { symbol, uses, chosen, removesDeclaration } = await readInlining(context, goProfile, request);
  const { path, name } = symbol;
  const values = initializerOf(goTreeOf(snapshot, path), symbol);
  const declaration = values?.parent;
  const [value, second] = values?.parts ?? [];
  const isAlone = !second && !/^[^=]*,/.test(declaration?.text ?? ",");
  // A constant without a value repeats the one before it.
  const next = declaration?.parent?.parts.find(({ start }) => start >= declaration.end);
  const isRepeated = next?.is("const_spec") && !next.field("value");
  if (
    !value ||
    !isAlone ||
    /\biota\b/.test(value.text) ||
    isRepeated ||
    (!symbol.isLocal && symbol.kind !== "Constant")
  ) {
    throw refusal(snapshot, {
      name: "E_UNSAFE_REFACTORING",
      problem: `${name} is not a constant or a local variable with one value of its own.`,
      remedy: "Give it a declaration of its own first.",
      places: [{ path, offset: symbol.nameSpan.start, reason: "it is declared here" }],
    });
  }

  // A variable gives an untyped constant a type, on which division depends: `n := 1; n / 2.0` is 0.
  const isUntypedInteger =
    symbol.kind !== "Constant" && nodesIn(value).every(({ kind }) => kind === "int_literal" || OPERATION.test(kind));
  for (const use of chosen) {
    const node = goTreeOf(snapshot, use.path).at(use.offset);
    const qualifier = node.fills("selector_expression", "field") ? node.previous?.previous : undefined;
    const replaced = (qualifier && node.parent) || node;
    if (symbol.kind !== "Constant" && (await changesInPlace(context, use.path, node))) {
      const places = [{ ...use, reason: "this needs the variable itself, and not its value" }];
      const problem = `${name} may be changed.`;
      draft.object({ name: "E_UNSAFE_REFACTORING", problem, remedy: "Keep the variable.", places });
    }
    const around = replaced.lineage().find(({ parent }) => !OPERATION.test(parent?.kind ?? "")) ?? replaced;
    const meetsFloat = isUntypedInteger && around.descendants("float_literal").length > 0;
    const type = declaration?.field("type");
    const copy = (part: TreeNode): NewText => copyInto(context, symbol, part, qualifier?.text, use);
    const isBare =
      !/^(binary|unary)_expression$/.test(value.kind) || TAKES_ANY_EXPRESSION.test(replaced.parent?.kind ?? "");
    const conversion = type
      ? /^[\w.]+$/.test(type.text)
        ? [copy(type)]
        : ["(", copy(type), ")"]
      : meetsFloat
        ? ["int"]
        : [];
    draft.changes.replace(
      { path: use.path, start: replaced.start, end: replaced.end },
      isBare && conversion.length === 0 ? copy(value) : [...conversion, "(", copy(value), ")"].flat(),
    );
  }
  warnOfBehaviour(draft);
  // Go does not allow an unused variable.
  if (removesDeclaration || (symbol.isLocal && chosen.length === uses.length)) {
    cutDeclarations(draft.changes, goDescription, path, [symbol.span]);
  }
  const qualifiers = qualifiersIn(declaration ?? value).map(({ text }) => text);
  const needed = importsOf(snapshot, modulesOf(snapshot), path).filter((each) => qualifiers.includes(each.name));
  for (const file of new Set([path, ...chosen.map((use) => use.path)])) followWithImports(draft.changes, file, needed);
  for (const { kind, text } of nodesIn(value))
    if (kind === "identifier" && !needed.some((each) => each.name === text)) draft.boundNames.add(text);
}

/** In another package, the names of the constant's own are reached through `qualifier`. */
function copyInto(
  { snapshot, draft }: DraftContext,
  { path }: FileSymbol,
  node: TreeNode,
  qualifier: string | undefined,
  use: Place,
): NewText {
  const qualifiers = qualifiersIn(node);
  const isOwn = (name: TreeNode): boolean =>
    !qualifiers.includes(name) && name.previous?.text !== "." && !PREDECLARED.test(name.text);
  const names = qualifier ? node.descendants("identifier", "type_identifier").filter(isOwn) : [];
  const hidden = names.find(({ text }) => !isExported(text));
  if (hidden) {
    throw refusal(snapshot, {
      name: "E_UNSAFE_REFACTORING",
      problem: `The value needs ${hidden.text}, which is not exported.`,
      remedy: "Export it first with rename_plan.",
      places: [{ ...use, reason: "this is in another package" }],
    });
  }
  const starts = [node.start, ...names.map(({ start }) => start)];
  return starts.flatMap((start, index) => [
    index > 0 ? `${qualifier}.` : "",
    draft.changes.copyOf({ path, start, end: starts[index + 1] ?? node.end }),
  ]);
}
