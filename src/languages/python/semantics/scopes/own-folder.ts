// `os.path.dirname(__file__)` and `Path(__file__).parent` name a folder, which moved code must go on finding.

import { isWithin, parentOf } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { SourceFile } from "../../projects/project.js";
import { assignedValueOf, calledNameOf } from "../../syntax/nodes.js";

export interface FolderExpression {
  node: TreeNode;
  /** What it must become in the other file. */
  text: string;
}

/** For a use of `__file__` in code that goes to `destination`. Undefined unless it only leads to a folder. */
export function folderExpressionAt(file: SourceFile, use: TreeNode, destination: string): FolderExpression | undefined {
  const found = folderNamedAt(file, use);
  if (!found) return undefined;
  const { node, folder, base, first } = found;
  if (parentOf(destination) === parentOf(file.path)) return { node, text: node.text };

  let [common, levels] = [parentOf(destination), 1];
  for (; !isWithin(folder, common); common = parentOf(common)) levels++;
  const quote = use.closest("string")?.text.endsWith('"') ? "'" : '"';
  const below = folder.slice(common.length).split("/").filter(Boolean);
  const names = below.map((name) => quote + name + quote).join(", ");
  if (below.some((name) => /["'\\{}]/.test(name))) return undefined;
  const dirname = first.is("call") ? first.parts[0]?.text : undefined;
  if (!dirname) return { node, text: base.text + ".parent".repeat(levels) + (names && `.joinpath(${names})`) };
  const text = `${dirname}(`.repeat(levels) + base.text + ")".repeat(levels);
  if (names === "") return { node, text };
  return dirname.includes(".") ? { node, text: `${dirname.replace(/\w+$/, "join")}(${text}, ${names})` } : undefined;
}

interface NamedFolder {
  node: TreeNode;
  folder: string;
  /** The path of the file, and its first step upwards. */
  base: TreeNode;
  first: TreeNode;
}

/** The folder that a use of `__file__` climbs to. */
export function folderNamedAt(file: SourceFile, use: TreeNode): NamedFolder | undefined {
  let base = use;
  for (let next = normalized(file, base); next; next = normalized(file, base)) base = next;
  let [node, folder] = [base, file.path];
  let first: TreeNode | undefined;
  for (let step = climbed(file, node); step; step = climbed(file, node)) {
    for (let level = 0; level < step.levels; level++) {
      if (folder === "") return undefined;
      folder = parentOf(folder);
    }
    node = step.node;
    first ??= node;
  }
  return first && { node, folder, base, first };
}

/** The folder that an expression is, also by way of a variable that is assigned once. */
export function folderOf(file: SourceFile, value: TreeNode | undefined): string | undefined {
  const [write, ...others] = file.names.at(value)?.variable.writes ?? [];
  const given = write && others.length === 0 ? assignedValueOf(write.node) : value;
  const use = given?.descendants("identifier").find(({ text }) => text === "__file__");
  const found = use && folderNamedAt(file, use);
  let whole = found?.node;
  while (whole && whole !== given) whole = normalized(file, whole);
  return whole && found?.folder;
}

function callTaking(file: SourceFile, argument: TreeNode, callee: RegExp): TreeNode | undefined {
  const call =
    argument.parent?.is("argument_list") && argument.parent.parts.length === 1 ? argument.parent.parent : undefined;
  return callee.test(libraryNameOf(file, call?.parts[0]) ?? "") ? call : undefined;
}

/** The same path in another form. */
function normalized(file: SourceFile, path: TreeNode): TreeNode | undefined {
  const method = path.fills("attribute", "object") ? path.parent : undefined;
  if (method?.fills("call", "function") && /^(resolve|absolute)$/.test(calledNameOf(method))) return method.parent;
  return callTaking(file, path, /^(os\.path\.(abs|real|norm)path|pathlib\.Path)$/);
}

function climbed(file: SourceFile, path: TreeNode): { node: TreeNode; levels: number } | undefined {
  const member = path.fills("attribute", "object") ? path.parent : undefined;
  const index = calledNameOf(member) === "parents" ? member?.parent?.field("subscript") : undefined;
  if (index?.is("integer") && index.parent) return { node: index.parent, levels: Number(index.text) + 1 };
  const node = calledNameOf(member) === "parent" ? member : callTaking(file, path, /^os\.path\.dirname$/);
  return node && { node, levels: 1 };
}
