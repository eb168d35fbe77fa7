import type { Grammar } from "../tree/parse.js";
import type { TreeNode } from "../tree/tree.js";

/** What the refactorings in this folder need to know about one language. */
export interface Description {
  grammar: Grammar;
  /** The kinds of nodes that are functions, methods and the like. */
  functions: readonly string[];
  /** The kinds of decorators, annotations and attributes. */
  attributes: readonly string[];
  /** The kinds of strings that may span lines. */
  strings: readonly string[];
  /** Blocks are told by their indentation, and not by braces. */
  isIndented?: boolean;
  /** For a file that shows none. Default: four spaces. */
  indentUnit?: string;
  /** Matches the start of a comment that documents what follows it. */
  docComment?: RegExp;
  /** The documentation that a function holds as its first statement. */
  docstringOf?(body: TreeNode): TreeNode | undefined;
  /** Whether other files can tell one body of this function from another. */
  infersTypesFrom?(declaration: TreeNode): boolean;
  /** The larger construct that has no purpose left once these nodes have gone. */
  wholeOf?(node: TreeNode, going: readonly TreeNode[]): TreeNode | undefined;
  /** Where it is not the field `body`. */
  bodyOf?(declaration: TreeNode): TreeNode | undefined;
}

/** One thing that a file imports. */
export interface ImportEntry {
  statement: TreeNode;
  /** Its part of the statement, which may be all of it. */
  node: TreeNode;
  /** As the file spells it. */
  module: string;
  /** The name that it brings into the file. Undefined for a wildcard, and where the syntax does not tell. */
  name: string | undefined;
  /** The name is only what convention suggests. */
  isNameGuessed?: boolean;
}
