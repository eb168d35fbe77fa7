import * as ts from "typescript/ast";
import { exportedValueOf } from "../../../modules/export-entries.js";
import { topLevelStatementOf } from "../../../modules/import-bindings.js";
import { memberReadFrom } from "../../../modules/member-uses.js";
import type { Module } from "../../../modules/modules.js";
import { styleOf } from "../../../rewrite/style.js";
import { accessOf } from "../../../scopes/access.js";
import { usesIn } from "../../../scopes/variables.js";
import { isExportsObject } from "../../../syntax/nodes.js";
import type { Job } from "./job.js";

/** The statement `module.exports = …`, or one that holds it, such as `var app = (module.exports = {})`. */
export function wholeExportOf(module: Module | undefined): ts.Statement | undefined {
  const assigned = exportsObjectsIn(module).findLast((node) => accessOf(node).writes);
  return assigned && topLevelStatementOf(assigned);
}

function exportsObjectsIn(module: Module | undefined): ts.Node[] {
  if (!module?.sourceFile.text.includes("exports")) return [];
  return usesIn(module.sourceFile)
    .filter(({ node }) => node.text === "exports" || node.text === "module")
    .map(({ node }) => (isExportsObject(node.parent) ? node.parent : node))
    .filter(isExportsObject);
}

/** The `exports.b` or `module.exports.b` that starts at a use of a global, where it reads one of the source's exports. */
export function ownExportReadAt(
  { source }: Job,
  global: ts.Node,
): { object: ts.Node; node: ts.Node; name: string } | undefined {
  const object = isExportsObject(global.parent) ? global.parent : global;
  // Once `module.exports` is replaced, `exports` is another object.
  if (!source.isCommonJs || !isExportsObject(object) || (object === global && wholeExportOf(source))) return undefined;
  const member = memberReadFrom(object);
  const isAssignedOnce = source.exports.filter(({ exported }) => exported === member?.name).length === 1;
  return member && isAssignedOnce ? { object, ...member } : undefined;
}

/** Adds names to a module's `module.exports = {…}`. Where it has none, returns the statements to append instead. */
export function exportFromCommonJs(job: Job, module: Module | undefined, names: readonly string[]): string[] {
  if (names.length === 0) return [];
  const statement = wholeExportOf(module);
  const object = statement && exportedValueOf(statement);
  if (module && object && ts.isObjectLiteralExpression(object)) {
    if (object.properties.length > 0) job.editorOf(module).extendList([...object.properties], names);
    else job.context.draft.changes.insert({ path: module.path, offset: object.end - 1 }, ` ${names.join(", ")} `);
    return [];
  }
  if (module && statement && module !== job.source) {
    job.context.draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: `${module.path} exports one value, so ${names.join(", ")} would become a property of that value.`,
      remedy: "Choose a new file, or one that exports an object literal.",
      places: [{ path: module.path, offset: statement.getStart(), reason: "sets module.exports" }],
    });
  }
  const { semicolon } = styleOf(...(module ? [module.sourceFile] : []), job.source.sourceFile);
  if (exportsObjectsIn(module).length === 0 && wholeExportOf(job.source))
    return [`module.exports = { ${names.join(", ")} }${semicolon}`];
  const isLong =
    statement !== undefined ||
    (module?.exports.length ? module : job.source).sourceFile.text.includes("module.exports.");
  return names.map((name) => `${isLong ? "module." : ""}exports.${name} = ${name}${semicolon}`);
}
