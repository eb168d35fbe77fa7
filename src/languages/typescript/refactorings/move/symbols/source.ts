import * as ts from "typescript/ast";
import { namesDeclaredBy } from "../../../modules/export-entries.js";
import { isPureType } from "../../../modules/modules.js";
import { styleOf } from "../../../rewrite/style.js";
import { isInside } from "../../../scopes/nesting.js";
import type { Use } from "../../../scopes/variables.js";
import { assignmentIn, spanOf } from "../../../syntax/nodes.js";
import { exportFromCommonJs } from "./commonjs-exports.js";
import type { Job } from "./job.js";
import { keepElidedLoad, wouldLoseEffects } from "./lost-effects.js";
import { exportOffsetOf } from "./moved-text.js";
import { servesOnlyTypes } from "./needs.js";
import { assignedExportIn } from "./units.js";

/** The uses of moved names that stay behind, by name. */
export function usesLeftBehind({ moving }: Job): Map<string, Use[]> {
  const byName = new Map<string, Use[]>();
  for (const use of moving.stayingUses) {
    const name = use.variable?.name;
    if (name !== undefined && moving.names.has(name) && !byName.get(name)?.push(use)) byName.set(name, [use]);
  }
  return byName;
}

/** Takes the moved code out of the source, and gives it the imports and exports that it now needs. */
export function emptySource(job: Job, mustLoadDestination: boolean): void {
  const { source, moving, keepsExports, context } = job;
  const editor = job.editorOf(source);
  const specifier = job.specifierFrom(source);
  const importBack = (local: string, isTypeOnly: boolean): void =>
    editor.add({ specifier, imported: job.exportNameOf(local), local, isTypeOnly });

  for (const { node, names } of moving.moved) {
    const value = keepsExports && assignedExportIn(source, node) !== undefined && (assignmentIn(node)?.right ?? node);
    if (value) context.draft.changes.replace({ path: source.path, ...spanOf(value) }, names[0] ?? "");
    else editor.removeNode(node);
  }
  let isLoaded = false;
  for (const [name, uses] of usesLeftBehind(job)) {
    const isTypeOnly = isPureType(source.variable(name)) || servesOnlyTypes(job, uses);
    importBack(name, isTypeOnly);
    isLoaded ||= !isTypeOnly;
  }
  const reexported = new Set<string>();
  for (const { node, exported, local = exported, isTypeOnly } of moving.exports) {
    if (source.isCommonJs && keepsExports) importBack(local, false);
    else if (!moving.moved.some((unit) => unit.node === node || unit.statement === node)) editor.removeNode(node);
    if (source.isCommonJs || !keepsExports || reexported.has(exported) || passesOn(job, exported, local)) continue;
    reexported.add(exported);
    editor.add({
      syntax: "export",
      specifier,
      imported: job.exportNameOf(local),
      local: exported,
      isTypeOnly: isTypeOnly || isPureType(source.variable(local)),
    });
  }
  if (mustLoadDestination && !isLoaded && !keepsExports) editor.load(specifier);
  dropOrphanedImports(job);
  expose(job);
}

/** Whether an `export *` of the source will carry a moved name. */
export function passesOn(job: Job, exported: string, local: string): boolean {
  const { source, path } = job;
  return (
    exported !== "default" &&
    job.exportNameOf(local) === exported &&
    source.exports.some((each) => each.exported === "*" && !each.isTypeOnly && source.targetOf(each.specifier) === path)
  );
}

function dropOrphanedImports(job: Job): void {
  const { source, moving } = job;
  const namesIn = (uses: readonly Use[]): Set<string | undefined> =>
    new Set(uses.map(({ variable }) => variable?.name));
  const [moved, staying] = [namesIn(moving.moved.flatMap(({ uses }) => uses)), namesIn(moving.stayingUses)];
  const orphans = source.bindings.filter(({ local }) => moved.has(local) && !staying.has(local));
  const gone = [...orphans.map(({ name }) => name), ...moving.moved.map(({ node }) => node)];
  for (const reference of source.references.filter(({ node }) => ts.isImportDeclaration(node)))
    keepElidedLoad(job, source, reference, gone);
  for (const binding of orphans) {
    const reference = source.references.find(({ node }) => isInside(node, binding.statement));
    job
      .editorOf(source)
      .remove(binding, { keepLoading: reference !== undefined && wouldLoseEffects(job, source, reference) });
  }
}

function expose(job: Job): void {
  const { source, moving, exposed } = job;
  const editor = job.editorOf(source);
  if (source.isCommonJs) {
    const lines = exportFromCommonJs(job, source, [...exposed]);
    if (lines.length > 0) editor.append(lines.join("\n"));
    return;
  }
  const units = moving.staying.filter(({ node }) => namesDeclaredBy(node).some(({ text }) => exposed.has(text)));
  // A keyword on a statement would export its other names too.
  const listed = new Set(
    units
      .filter(({ statement }) => ts.isVariableStatement(statement) && namesDeclaredBy(statement).length > 1)
      .flatMap(({ names }) => names),
  );
  for (const { statement, names } of units) {
    if (!names.some((name) => listed.has(name))) editor.insertAt(exportOffsetOf(statement), "export ");
  }
  const names = [...exposed].filter((name) => listed.has(name) || !units.some((unit) => unit.names.includes(name)));
  if (names.length > 0) editor.append(`export { ${names.join(", ")} }${styleOf(source.sourceFile).semicolon}`);
}
