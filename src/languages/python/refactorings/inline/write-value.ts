import { indentAt } from "../../../indentation.js";
import type { DraftContext } from "../../../language.js";
import type { TreeNode } from "../../../tree-sitter/tree.js";
import type { ImportEditor } from "../../modules/import-editor.js";
import { importFor, providesAlready } from "../../modules/supply.js";
import { copyIndented } from "../../syntax/layout.js";
import { contentOf, topLevelOf, withoutBrackets } from "../../syntax/nodes.js";
import { breaksLine, needsBrackets } from "../../syntax/precedence.js";
import { freeNamesIn } from "../extract/variable.js";
import { objectAsUnsafe } from "../objections.js";
import type { Definition, Use } from "./uses.js";

/** Puts the value in the place of one use, with the imports that it needs there. */
export function writeValue(context: DraftContext, definition: Definition, use: Use, editor: ImportEditor): void {
  const { changes } = context.draft;
  const { file } = definition;
  supplyNames(context, definition, use, editor);
  const bare = withoutBrackets(definition.value);
  const value = breaksLine(bare) || definition.value.child("comment") ? definition.value : bare;
  const placeholder = use.node.closest("interpolation", "format_expression");
  const quote = placeholder?.closest("string")?.parts.at(-1)?.text ?? "";
  const content = contentOf(value);
  const isPlainText =
    content && /^["']/.test(value.text) && !/[\\{}\r\n]/.test(content.text) && !content.text.includes(quote.charAt(0));
  if (
    placeholder?.is("interpolation") &&
    placeholder.parts.length === 1 &&
    placeholder.parts[0] === use.node &&
    isPlainText
  ) {
    changes.replace(use.file.span(placeholder), content.text);
    return;
  }
  const indents = { from: indentAt(value.source, value.start), to: indentAt(use.node.source, use.node.start) };
  const text = placeholder
    ? [textInPlaceholder(context, use, value, quote)]
    : copyIndented(changes, file, value, indents);
  const isSoleArgument =
    value.is("generator_expression") && use.node.parent?.is("argument_list") && use.node.parent.children.length === 3;
  const replaced = isSoleArgument ? (use.node.parent ?? use.node) : use.node;
  changes.replace(use.file.span(replaced), needsBrackets(value, use.node) ? ["(", ...text, ")"] : text);
}

/** Before Python 3.12 a placeholder cannot hold its string's own quote, a backslash or a line end. */
function textInPlaceholder(context: DraftContext, { file, node }: Use, { text }: TreeNode, quote: string): string {
  const other = quote.startsWith('"') ? "'" : '"';
  const canSwap =
    quote.length === 1 && !text.includes(other) && node.lineage().filter((each) => each.is("string")).length === 1;
  const fitted = canSwap ? text.replaceAll(quote, other) : text;
  if (/[\\#\r\n]/.test(fitted) || fitted.includes(quote))
    objectAsUnsafe(
      context,
      "The value cannot be written inside this f-string.",
      "Keep the variable.",
      file.cite(node, "the use"),
    );
  return fitted;
}

function supplyNames(
  { draft }: DraftContext,
  { file, value, variable }: Definition,
  use: Use,
  editor: ImportEditor,
): void {
  const scope = use.file.names.scopeAt(use.node);
  for (const needed of new Set(freeNamesIn(file, value).map((each) => each.variable))) {
    const there = use.file.names.resolve(scope, needed.name);
    if (there === needed || (use.file !== file && providesAlready(file, needed, use.file, there))) continue;
    if (use.file !== file && there.occurrences.length === 0) {
      for (const spec of importFor(file, needed, use.file.path)) editor.add(spec, topLevelOf(use.node).start);
      continue;
    }
    draft.object({
      name: "E_NAME_CONFLICT",
      problem: `The value of ${variable.name} uses ${needed.name}, which means something else at this use.`,
      remedy: `Rename one ${needed.name} first.`,
      places: [use.file.cite(use.node, "the use")],
    });
  }
}
