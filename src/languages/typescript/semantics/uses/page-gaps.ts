// The scripts of an HTML page, which no compiler here reads.

import type * as ts from "typescript/ast";
import type { SymbolSubject } from "../../../../plan/subject.js";
import { findMentions, findWord } from "../../../../workspace/mentions.js";
import type { GapSearch } from "../../../api/gaps.js";
import { pageScripts } from "../../../shared/assets/references.js";
import { findPageImports } from "../../modules/embedded-imports.js";
import { namesDeclaredBy } from "../../modules/export-entries.js";
import { isScript } from "../../modules/globals.js";
import { isCommonJs, isModuleSyntax } from "../../modules/module-format.js";
import { layoutOf } from "../../projects/layouts.js";

/** A page runs a plain `<script src>` with globals, also where package.json makes a module of it for Node. */
export function ofPageGlobals(search: GapSearch, sourceFile: ts.SourceFile, subjects: readonly SymbolSubject[]): void {
  const path = subjects[0]?.site.path ?? "";
  const layout = layoutOf(search);
  if (
    sourceFile.statements.some(isModuleSyntax) ||
    isScript(layout, path, sourceFile) ||
    isCommonJs(layout, path, sourceFile)
  )
    return;
  const scripts = pageScripts(search.snapshot);
  if (!scripts.includes(path)) return;
  const users = [
    ...search.snapshot.files().filter((file) => /\.html?$/i.test(file)),
    ...scripts.filter((file) => file !== path),
  ];
  const globals = new Set(sourceFile.statements.flatMap(namesDeclaredBy).map((name) => name.getStart()));
  for (const subject of subjects.filter(({ site }) => globals.has(site.start))) {
    for (const [user, offsets] of findMentions(search.snapshot, users, subject.name))
      for (const start of offsets)
        search.mention(
          subject,
          { path: user, start, end: start + subject.name.length },
          "a page or its scripts",
          "name_in_template",
        );
  }
}

/** A rename gives an inline module's import the old name as its alias, so the rest of that script holds. */
export function settlePageImports(search: GapSearch, subjects: readonly SymbolSubject[]): void {
  for (const subject of subjects.filter(({ change }) => change === "renamed")) {
    for (const { key, script } of findPageImports(search, subject.name).filter(({ key }) => search.isEdited(key))) {
      const text = search.snapshot.text(key.path);
      for (const offset of findWord(text.slice(script.start, script.end), subject.name)) {
        const start = script.start + offset;
        if (text.charAt(start - 1) !== ".") search.settle(subject, { ...key, start });
      }
    }
  }
}
