// Vue's test utilities open a component that the compiler takes for closed:
//
//   wrapper.vm.count          vi.spyOn(wrapper.vm, "save")          wrapper.props("title")

import * as ts from "typescript/ast";
import type { SymbolSubject } from "../../../../plan/subject.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { GapSearch } from "../../../api/gaps.js";
import { textAround } from "../../../shared/text/word-search.js";
import { variableOf } from "../../scopes/variables.js";
import { nodeAt } from "../../syntax/nodes.js";
import { importersOf, testsThatLoad } from "./importers.js";

const FINDS_CHILD = /\b(find|get)(All)?Components?\(/;
const READS_BY_NAME = /\.(props|emitted)\(\s*["'`]$/;

export function ofMountedComponent(search: GapSearch, subject: SymbolSubject, sourceFile: ts.SourceFile): void {
  const { name, site, change } = subject;
  if (!site.path.endsWith(".vue")) return;
  const node = nodeAt(sourceFile, site.start);
  const variable = subject.isKey ? undefined : variableOf(node);
  // What is moved is imported under its name, and so is still a binding.
  if (change === "moved" || (variable && variable.scope !== sourceFile) || ts.isTypeNode(node.parent)) return;
  const importers = new Set(importersOf(search, site.path));
  for (const path of testsThatLoad(search, site.path)) {
    const text = search.snapshot.tryDocument(path)?.text ?? "";
    if (!importers.has(path) && !FINDS_CHILD.test(text)) continue;
    for (const start of findWord(text, name)) {
      const { before, after } = textAround(text, start, name.length);
      const place = { path, start, end: start + name.length };
      const isRead = variable ? isReadFromInstance(text, before, after) : READS_BY_NAME.test(before);
      if (isRead && !search.isEdited(place)) search.mention(subject, place, "a test of the component", "untyped_use");
    }
  }
}

/** After `vm`, or a variable that the test gives it. */
function isReadFromInstance(text: string, before: string, after: string): boolean {
  const aliases = [...text.matchAll(/(\w+)\s*(?::[^=\n]+)?=\s*[^=;\n]*\.vm\b(?![.[])/g)].map(([, alias]) => alias);
  const instance = `\\b(${["vm", ...aliases].join("|")})\\b( as [^\\n)]*\\)?)?[!?]?`;
  const isTakenApart = new RegExp(`^[^=\\n]*\\}\\s*=[^\\n]*${instance}`).test(after);
  return isTakenApart || new RegExp(`${instance}(\\.|\\[["'\`]|,\\s*["'\`])$`).test(before);
}
