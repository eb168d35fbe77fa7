// Code that a move brings to the other side of a line that a framework draws by the names of files.
//
//   $lib/format.ts → $lib/server/format.ts     while a page imports it
//   todos.remote.ts → todos.ts                 whose functions would run in the browser

import * as ts from "typescript/ast";
import type { Subject } from "../../../../plan/subject.js";
import type { GapSearch } from "../../../api/gaps.js";
import type { Context } from "../../../api/language.js";
import { isListed, type ServerOnly } from "../../frameworks/framework.js";
import { namesDeclaredBy } from "../../modules/export-entries.js";
import { bindingsOfStatement, topLevelStatementOf } from "../../modules/import-bindings.js";
import { loadedFilesIn } from "../../modules/loaded-files.js";
import { Modules } from "../../modules/modules.js";
import { linkFiles } from "../../modules/resolution.js";
import type { ToolInUse } from "../../modules/tool-in-use.js";
import { layoutOf } from "../../projects/layouts.js";
import { variableOf } from "../../scopes/variables.js";
import { roughSpecifiers } from "../../syntax/rough-specifiers.js";
import { resultOf } from "./exposed.js";
import { importersOf } from "./importers.js";
import { isInType } from "./loaded-exports.js";

export function ofServerOnlyCode(search: GapSearch, subjects: readonly Subject[]): void {
  const seen = new Set<ToolInUse>();
  for (const subject of subjects) {
    const { destination } = subject;
    if (subject.change !== "moved" || subject.kind === "folder" || destination === undefined) continue;
    const path = subject.kind === "symbol" ? subject.site.path : subject.path;
    const tools = loadedFilesIn(search)
      .toolsFor(path)
      .filter(({ framework }) => framework.marked ?? framework.serverOnly);
    if (tools.length === 0 || (subject.kind === "symbol" && isInType(search, subject))) continue;
    const result = resultOf(search);
    for (const tool of tools) {
      const { name, marked = [], serverOnly } = tool.framework;
      const later = loadedFilesIn(result)
        .toolsFor(destination)
        .find(({ framework }) => framework === tool.framework);
      if (!later) continue;
      for (const { role, files } of marked.filter(
        (each) => tool.matches(each.files, path) !== later.matches(each.files, destination),
      )) {
        const [is, isNot] = tool.matches(files, path) ? [path, destination] : [destination, path];
        const message = `${name} builds ${is} as ${role}, and ${isNot} otherwise.`;
        search.gap(subject, { code: "loaded_by_convention", message, remedy: "Choose a name of the same kind.", path });
      }
      if (!serverOnly || seen.has(tool)) continue;
      seen.add(tool);
      const leak = leakIn(result, later, serverOnly);
      if (!leak || leakIn(search, tool, serverOnly)) continue;
      const message = `${name} keeps ${leak.file} from the browser, and ${leak.entry} would load it there.`;
      const gap = { code: "loaded_by_convention", message, remedy: "Choose another destination.", path } as const;
      search.refuse(subject, gap, subject.kind === "symbol" ? subject.site.start : 0);
    }
  }
}

/** A module for the server alone, and an entry of the browser that loads it. */
function leakIn(context: Context, tool: ToolInUse, rule: ServerOnly): { file: string; entry: string } | undefined {
  const { files, modules: specifiers, entries, stubbed = [], strippedExports } = rule;
  const modules = new Modules(context);
  const importsOne = (file: string): boolean =>
    specifiers !== undefined &&
    tool.stemOf(file) !== undefined &&
    roughSpecifiers(context.snapshot.tryDocument(file)).some((each) => isListed(each, specifiers)) &&
    modules.loadingReferencesOf(file).some(({ specifier }) => isListed(specifier, specifiers));
  const isEntry = (file: string): boolean =>
    !tool.matches(files, file) && (tool.matches(entries, file) || tool.namedFiles().has(file));
  const starts = layoutOf(context).sources.filter((file) => tool.matches(files, file) || importsOne(file));
  const origins = new Map(starts.map((file) => [file, file]));
  for (const [each, file] of origins) {
    if (tool.matches(stubbed, each)) continue;
    if (isEntry(each)) return { file, entry: each };
    for (const importer of importersOf(context, each)) {
      if (origins.has(importer) || !modules.dependenciesOf(importer).includes(each)) continue;
      const isStripped = strippedExports && isEntry(importer) && servesOnly(context, importer, each, strippedExports);
      if (!isStripped) origins.set(importer, file);
    }
  }
  return undefined;
}

/** Whether all that a file takes from another is used by these exports alone, or by what only they use. */
function servesOnly(context: Context, path: string, target: string, exports: readonly string[]): boolean {
  const [file] = linkFiles(context, [path]);
  const visited = new Set<ts.Node>();
  const isStripped = (name: ts.Identifier): boolean =>
    (variableOf(name)?.uses ?? []).every(({ node, inType }) => {
      const statement = topLevelStatementOf(node);
      if (inType || visited.has(statement)) return true;
      visited.add(statement);
      if (ts.isExportSpecifier(node.parent)) return exports.includes(node.parent.name.text);
      const declared = namesDeclaredBy(statement);
      const isExported = /^export\b/.test(statement.getText());
      return (
        declared.length > 0 && declared.every((each) => (isExported ? exports.includes(each.text) : isStripped(each)))
      );
    });
  return (file?.references ?? [])
    .filter(({ targets, isTypeOnly }) => targets.includes(target) && !isTypeOnly)
    .every(({ node }) => {
      if (ts.isImportDeclaration(node)) return bindingsOfStatement(node).every(({ name }) => isStripped(name));
      const clause = ts.isExportDeclaration(node) ? node.exportClause : undefined;
      return !clause || !ts.isNamedExports(clause) || clause.elements.every(({ name }) => exports.includes(name.text));
    });
}
