// A plan looks at several states, and a session at many. Most files are the same in all of them.

import { findWord } from "../../../workspace/mentions.js";
import type { TextFile } from "../../../workspace/text-file.js";
import { type TreeNode, treeOf } from "../../shared/tree/tree.js";

export type TextScan = (text: string) => readonly string[];

const MOST_WORDS = 64;
const MOST_EDITED_TREES = 1000;

const scans = new WeakMap<TextScan, WeakMap<TextFile, readonly string[]>>();
const searches = new Map<string, WeakMap<TextFile, boolean>>();
const editedTrees = new Map<string, WeakRef<TreeNode>>();

export function scanOf(document: TextFile, find: TextScan): readonly string[] {
  const known = scans.get(find) ?? new WeakMap<TextFile, readonly string[]>();
  const found = known.get(document) ?? find(document.text);
  scans.set(find, known.set(document, found));
  return found;
}

export function mentions(document: TextFile, word: string): boolean {
  if (searches.size >= MOST_WORDS && !searches.has(word)) searches.clear();
  const known = searches.get(word) ?? new WeakMap<TextFile, boolean>();
  const isMentioned = known.get(document) ?? findWord(document.text, word).length > 0;
  searches.set(word, known.set(document, isMentioned));
  return isMentioned;
}

/** A refactoring may try its edits out before it drafts them, and the same text need not be parsed again. */
export function editedTreeOf(path: string, document: TextFile): TreeNode {
  const root = treeOf("python", document, editedTrees.get(path)?.deref());
  if (editedTrees.size >= MOST_EDITED_TREES) editedTrees.clear();
  editedTrees.set(path, new WeakRef(root));
  return root;
}
