import * as ts from "typescript/ast";
import { assignmentIn } from "../../../imports/export-entries.js";
import type { Module } from "../../../imports/modules.js";
import { isExportsObject } from "../../../syntax/nodes.js";
import { styleOf } from "../../../syntax/style.js";
import type { Job } from "./job.js";

/** The statement `module.exports = …`. */
export function wholeExportOf(module: Module | undefined): ts.Statement | undefined {
  return module?.sourceFile.statements.findLast((statement) => {
    const left = assignmentIn(statement)?.left;
    return left !== undefined && isExportsObject(left);
  });
}

/** Adds names to a module's `module.exports = {…}`. Where it has none, returns the statements to append instead. */
export function exportFromCommonJs(job: Job, module: Module | undefined, names: readonly string[]): string[] {
  if (names.length === 0) return [];
  const statement = wholeExportOf(module);
  const object = statement && assignmentIn(statement)?.right;
  if (module && object && ts.isObjectLiteralExpression(object)) {
    if (object.properties.length > 0) job.editorOf(module).extendList([...object.properties], names);
    else job.context.draft.changes.insert({ path: module.path, offset: object.end - 1 }, ` ${names.join(", ")} `);
    return [];
  }
  const { semicolon } = styleOf(...(module ? [module.sourceFile] : []), job.source.sourceFile);
  if (!module?.exports.length && wholeExportOf(job.source))
    return [`module.exports = { ${names.join(", ")} }${semicolon}`];
  const isLong =
    statement !== undefined ||
    (module?.exports.length ? module : job.source).sourceFile.text.includes("module.exports.");
  return names.map((name) => `${isLong ? "module." : ""}exports.${name} = ${name}${semicolon}`);
}
