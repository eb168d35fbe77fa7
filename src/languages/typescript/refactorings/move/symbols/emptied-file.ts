import * as ts from "typescript/ast";
import { replay } from "../../../../../plan/replay.js";
import { findGaps } from "../../../../shared/gaps/find-gaps.js";
import { isGeneratedAt } from "../../../components/virtual-files.js";
import { type Module, Modules } from "../../../modules/modules.js";
import { entryKindOf } from "../../../modules/routes.js";
import { isPrologue } from "../../../syntax/nodes.js";
import type { Job } from "./job.js";

/** A file that has lost its last declaration goes, unless something still names it, or may. */
export async function deleteIfEmptied(job: Job, importers: readonly Module[]): Promise<void> {
  const { context, source, moving, modules } = job;
  const { path } = source;
  const { changes } = context.draft;
  if (
    job.keepsExports ||
    moving.staying.some(({ names }) => names.length > 0 && !source.bindingOf(source.variable(names[0] ?? "")))
  )
    return;
  const after = new Modules({ ...context, snapshot: replay(context.snapshot, [changes.toWorkspaceEdit()]) });
  const left = after.find(path);
  // An import that the move kept only to load a module does nothing in a file that is no longer imported.
  const isLeftover = (statement: ts.Statement): boolean =>
    importers.length > 0 && isBareImport(statement) && !source.sourceFile.statements.some(isBareImport);
  if (!left?.sourceFile.statements.every((each) => saysNothing(each) || isLeftover(each))) return;
  if (!left.references.every(({ node }) => ts.isImportDeclaration(node))) return;
  // What is generated for a template is made anew from the result.
  const writers = importers.filter((each) =>
    each.references.some(
      ({ targets, start }) => targets.includes(path) && !isGeneratedAt(context.snapshot, each.path, start),
    ),
  );
  const isNamed = after
    .findAll([job.path, ...writers.map((each) => each.path)])
    .some(({ references }) => references.some(({ targets }) => targets.includes(path)));
  const isListed = modules.layout.configs.some(({ files }) => files?.includes(path));
  if (isNamed || isListed || entryKindOf(modules.layout, path) === "named") return;
  const { gaps } = await findGaps(context, [{ kind: "file", change: "removed", path }], changes);
  if (gaps.length === 0) changes.delete(path);
}

function isBareImport(statement: ts.Statement): boolean {
  return ts.isImportDeclaration(statement) && !statement.importClause;
}

/** A directive, `export {}` or `module.exports = {}`. */
function saysNothing(statement: ts.Statement): boolean {
  const text = statement.getText().replace(/[\s;]/g, "");
  return isPrologue(statement) || ts.isEmptyStatement(statement) || /^(export|module\.exports=)\{\}$/.test(text);
}
