import type { DraftContext } from "../../../api/language.js";
import { indentAt } from "../../../shared/text/indentation.js";
import type { SourceFile } from "../../projects/project.js";
import type { ImportEditor } from "../../rewrite/import-editor.js";
import { copyIndented } from "../../rewrite/layout.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { importFor, plainImportsOf, providesAlready } from "../../rewrite/supply.js";
import { loadedWith } from "../../semantics/effects/loading.js";
import { freeNamesIn } from "../../semantics/effects/values.js";
import type { Use } from "../../semantics/uses/users.js";
import type { Variable } from "../../syntax/names.js";
import { contentOf, topLevelOf, withoutBrackets } from "../../syntax/nodes.js";
import { breaksLine, needsBrackets } from "../../syntax/precedence.js";
import type { Definition } from "./definition.js";

/** Puts the value in the place of one use, with the imports that it needs there. */
export function writeValue(context: DraftContext, definition: Definition, use: Use, editor: ImportEditor): void {
  const { changes } = context.draft;
  const { file, variable } = definition;
  const needs = freeNamesIn(file, definition.value).map((each) => each.variable);
  supplyNames(context, { file, subject: `The value of ${variable.name}`, needs }, use, editor);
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
    ? [textInPlaceholder(context, use, value.text, quote)]
    : copyIndented(changes, file, value, indents);
  const isSoleArgument =
    value.is("generator_expression") && use.node.parent?.is("argument_list") && use.node.parent.children.length === 3;
  const replaced = isSoleArgument ? (use.node.parent ?? use.node) : use.node;
  changes.replace(use.file.span(replaced), needsBrackets(value, use.node) ? ["(", ...text, ")"] : text);
}

/** Before Python 3.12 a placeholder cannot hold its string's own quote, a backslash or a line end. */
export function textInPlaceholder(context: DraftContext, { file, node }: Use, text: string, quote: string): string {
  const other = quote.startsWith('"') ? "'" : '"';
  const canSwap =
    quote.length === 1 && !text.includes(other) && node.lineage().filter((each) => each.is("string")).length === 1;
  const fitted = canSwap ? text.replaceAll(quote, other) : text;
  if (/[\\#\r\n]/.test(fitted) || fitted.includes(quote))
    objectAsUnsafe(
      context,
      "The value cannot be written inside this f-string.",
      "Assign it to a variable before the f-string.",
      file.cite(node, "the use"),
    );
  return fitted;
}

/** Makes the names that some code of `file` needs mean the same at a use, by importing them, or objects. */
export function supplyNames(
  context: DraftContext,
  { file, subject, needs }: { file: SourceFile; subject: string; needs: readonly Variable[] },
  use: Use,
  editor: ImportEditor,
): void {
  const scope = use.file.names.scopeAt(use.node);
  const isElsewhere = use.file !== file;
  const place = use.file.cite(use.node, "the use");
  for (const needed of new Set(needs)) {
    const there = use.file.names.resolve(scope, needed.name);
    if (there === needed) continue;
    if (isElsewhere && needed.writes.some((write) => write.scope !== file.names.module)) {
      const problem = `${subject} uses ${needed.name}, whose later values an import would not see.`;
      objectAsUnsafe(context, problem, `Inline only the uses in ${file.path}.`, place);
    } else if (isElsewhere && providesAlready(file, needed, use.file, there)) continue;
    else if (!isElsewhere || there.occurrences.length > 0) {
      context.draft.object({
        name: "E_NAME_CONFLICT",
        problem: `${subject} uses ${needed.name}, which means something else at this use.`,
        remedy: `Rename one ${needed.name} first.`,
        places: [place],
      });
    } else if (wouldCycle(file, needed, use.file)) {
      const problem = `${subject} uses ${needed.name}, and importing that here would close a cycle.`;
      objectAsUnsafe(context, problem, `Move ${needed.name} to another module first.`, place);
    } else for (const spec of importFor(file, needed, use.file.path)) editor.add(spec, topLevelOf(use.node).start);
  }
}

function wouldCycle(home: SourceFile, needed: Variable, importer: SourceFile): boolean {
  const entries = plainImportsOf(home, needed);
  const sources = entries.length > 0 ? entries.flatMap((entry) => home.filesOf(entry)) : [home.path];
  return needed.writes.length > 0 && loadedWith(home.project, sources).has(importer.path);
}
