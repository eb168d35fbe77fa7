// gopls inlines calls. For a variable it leaves the declaration and ignores precedence, so values are inlined here.
//
//   sum := a + b            return (a + b) * 2
//   return sum * 2

import { refusal } from "../../plan/refusal.js";
import { parentOf } from "../../workspace/paths.js";
import type { DraftContext } from "../language.js";
import { nodesIn } from "../lsp-backed/actions/evaluation.js";
import { initializerOf, readInlining, serverInline } from "../lsp-backed/actions/inline.js";
import { cutDeclarations } from "../lsp-backed/declaration-text.js";
import type { InlineRequest } from "../refactorings.js";
import { type TreeNode, treeOf } from "../tree-sitter/tree.js";
import { goDescription } from "./description.js";
import { goProfile } from "./profile.js";

const TAKES_ANY_EXPRESSION = /^(argument_list|expression_list|parenthesized_expression|literal_element)$/;

export async function inline(context: DraftContext, request: InlineRequest): Promise<void> {
  if (request.kind === "function") return serverInline(goProfile)(context, request);
  const { snapshot, draft } = context;
  const { symbol, uses, chosen, removesDeclaration } = await readInlining(context, goProfile, request);
  const { path, name } = symbol;
  const rootOf = (file: string): TreeNode => treeOf("go", snapshot.document(file));
  const values = initializerOf(rootOf(path), symbol);
  const declaration = values?.parent;
  const [value, second] = values?.parts ?? [];
  const isAlone = !second && !/^[^=]*,/.test(declaration?.text ?? ",");
  if (!value || !isAlone || /\biota\b/.test(value.text) || (!symbol.isLocal && symbol.kind !== "Constant")) {
    throw refusal(snapshot, {
      name: "E_UNSAFE_REFACTORING",
      problem: `${name} is not a constant or a local variable with one value of its own.`,
      remedy: "Give it a declaration of its own first.",
      places: [{ path, offset: symbol.nameSpan.start, reason: "it is declared here" }],
    });
  }

  // A variable gives an untyped constant a type, on which division depends: `n := 1; n / 2.0` is 0.
  const isUntypedInteger = symbol.kind !== "Constant" && value.kind === "int_literal";
  const copy = draft.changes.copyOf({ path, start: value.start, end: value.end });
  for (const use of chosen) {
    const node = rootOf(use.path).covering({ start: use.offset, end: use.offset + name.length });
    const isQualified = parentOf(use.path) !== parentOf(path) && node.parent?.kind === "selector_expression";
    const replaced = (isQualified && node.parent) || node;
    const parent = replaced.parent;
    if (parent?.kind === "unary_expression" && parent?.text.startsWith("&")) {
      const places = [{ ...use, reason: "its address is taken here" }];
      draft.object({
        name: "E_UNSAFE_REFACTORING",
        problem: `${name} may be changed.`,
        remedy: "Keep the variable.",
        places,
      });
    }
    const meetsFloat = isUntypedInteger && parent && parent.descendants("float_literal").length > 0;
    const type = declaration?.field("type")?.text ?? (meetsFloat ? "int" : undefined);
    const isBare = !/^(binary|unary)_expression$/.test(value.kind) || TAKES_ANY_EXPRESSION.test(parent?.kind ?? "");
    const conversion = type === undefined ? "" : /^[\w.]+$/.test(type) ? type : `(${type})`;
    draft.changes.replace(
      { path: use.path, start: replaced.start, end: replaced.end },
      isBare && !type ? copy : [`${conversion}(`, copy, ")"],
    );
  }
  // Go does not allow an unused variable.
  if (removesDeclaration || (symbol.isLocal && chosen.length === uses.length)) {
    cutDeclarations(draft.changes, goDescription, path, [symbol.span]);
  }
  for (const part of nodesIn(value)) if (part.kind === "identifier") draft.boundNames.add(part.text);
}
