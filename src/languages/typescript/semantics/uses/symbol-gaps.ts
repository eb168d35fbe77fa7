import * as ts from "typescript/ast";
import type { SymbolSubject } from "../../../../plan/subject.js";
import { findWord } from "../../../../workspace/mentions.js";
import type { GapSearch } from "../../../api/gaps.js";
import { viewOf } from "../../compiler/compiler.js";
import { isQuoted, nodeAt } from "../../syntax/nodes.js";

/** The places in TypeScript and JavaScript that may depend on these symbols, and that no checker follows. */
export async function findSymbolGaps(search: GapSearch, subjects: readonly SymbolSubject[]): Promise<void> {
  const view = viewOf(search);
  for (const subject of subjects) {
    const { path } = subject.site;
    const text = search.snapshot.text(path);
    if (!view.layout.ownerOf(path) || !/\beval\s*\(/.test(text)) continue;
    for (const start of findWord(text, subject.name)) {
      const node = nodeAt(view.open(path).sourceFile, start);
      if (!isQuoted(node) || !ts.isCallExpression(node.parent) || node.parent.expression.getText() !== "eval") continue;
      const message = `Code in a string spells ${subject.name}.`;
      search.gap(subject, { code: "name_in_string", message, path, span: { start, end: start + subject.name.length } });
    }
  }
}
