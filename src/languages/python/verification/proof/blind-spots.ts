// The mentions of a name that the checker may follow, and that scopes and imports cannot.

import { findWord } from "../../../../workspace/mentions.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { namesModule, TAKES_ATTRIBUTE_NAME } from "../../semantics/uses/spelled-uses.js";
import type { Occurrence } from "../../syntax/names.js";
import { calledNameOf, IMPORTS, listedExports } from "../../syntax/nodes.js";
import { DIRECTIVE } from "./alignment.js";
import { mayValueOffer } from "./module-values.js";
import { chainAt } from "./routes.js";

const TYPE_SYNTAX = /^(?!.*\w\s+\w)[\p{ID_Continue}\s.,|*[\]()'"]+$/su;

/** Whether a word stands anywhere but in prose. */
export function isInCode({ root }: SourceFile, word: string): boolean {
  return findWord(root.source, word).some((offset) => !isProse(root.at(offset)));
}

/** `find().total`, where what is found may be a module. */
export function hasLooseAttribute(file: SourceFile, word: string): boolean {
  return findWord(file.root.source, word).some((offset) => {
    const node = file.root.at(offset);
    if (!node.is("identifier") || node.closest(...IMPORTS) || node.fills("keyword_argument", "name")) return false;
    return !headAt(file, offset) && (startsAtImport(file, node) || mayValueOffer(file.project, word));
  });
}

/** Also true for a name that follows no dot, about which nothing is known. */
function startsAtImport(file: SourceFile, name: TreeNode): boolean {
  let head = name.fills("attribute", "attribute") ? name.parent : undefined;
  if (!head) return true;
  while (head?.is("attribute")) head = head.parts[0];
  const variable = file.names.at(head)?.variable;
  return variable !== undefined && (variable.writes.length === 0 || file.importsOf(variable).length > 0);
}

/** `# type: Till`, and a string that may be a forward reference or must repeat a name, as in `TypeVar("T")`. */
export function hasSpelledType(file: SourceFile, word: string): boolean {
  const { root, names } = file;
  return findWord(root.source, word).some((offset) => {
    const node = root.at(offset);
    if (node.isComment || isProse(node)) return !isProse(node);
    if (!node.is("string_content") || !TYPE_SYNTAX.test(node.text) || headAt(file, offset)) return false;
    if (isListedExport(node) || isLookedUpAtRunTime(node)) return false;
    const head = names.resolve(names.scopeAt(node), headOf(root.source, offset).name);
    return (
      head.occurrences.some(({ access }) => access !== "read") || file.imports.some((each) => each.imported === "*")
    );
  });
}

export function isProse(node: TreeNode): boolean {
  if (node.isComment) return !DIRECTIVE.test(node.text);
  return node.is("string_content") && node.parent?.parent?.is("expression_statement") === true;
}

export function isListedExport({ root, parent }: TreeNode): boolean {
  return listedExports(root)?.some((entry) => entry === parent) ?? false;
}

/** `patch("shop.till.total")` and `getattr(till, "total")`, which the checker takes for any string. */
export function isLookedUpAtRunTime(content: TreeNode): boolean {
  const list = content.parent?.parent;
  const isAttributeName =
    list?.is("argument_list") &&
    list.parts[1] === content.parent &&
    TAKES_ATTRIBUTE_NAME.test(calledNameOf(list.parent));
  return isAttributeName || namesModule(content);
}

/** The use at an offset, or the one that starts the dotted name there. */
export function headAt(file: SourceFile, offset: number): Occurrence | undefined {
  const { name, start } = headOf(file.text, offset);
  const use = file.names.at({ start, end: start + name.length });
  return use && chainAt(file, use).end > offset ? use : undefined;
}

/** The first name of the dotted name that holds the word at an offset. */
function headOf(source: string, offset: number): { name: string; start: number } {
  const [before = ""] = /(\p{ID_Continue}+\.)*$/u.exec(source.slice(Math.max(0, offset - 300), offset)) ?? [];
  const start = offset - before.length;
  return { name: /^\p{ID_Continue}*/u.exec(source.slice(start, start + 300))?.[0] ?? "", start };
}
