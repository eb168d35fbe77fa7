import * as ts from "typescript/ast";
import type { Exposure } from "../../../api/gaps.js";
import { withWrappers } from "../../scopes/access.js";
import { isExported, isGlobalVariable, variableOf } from "../../scopes/variables.js";
import { isAssignment, isExportsObject, isParameterProperty, nameChildOf } from "../../syntax/nodes.js";
import type { Uses } from "./search.js";

/** How other files can reach what a name declares, by the syntax of its own file. */
export function exposureAt(name: ts.Node): Exposure {
  const { parent } = name;
  if (ts.isPrivateIdentifier(name)) return "local";
  if (!parent || ts.isExportSpecifier(parent) || ts.isNamespaceExport(parent)) return "export";
  if (isParameterProperty(parent)) return "member";
  const isKey = nameChildOf(parent) === name;
  if (isKey && (isExportsKey(parent) || (ts.isPropertyAccessExpression(parent) && isExportsObject(parent.expression))))
    return "export";
  const variable = ts.isIdentifier(name) && !ts.isShorthandPropertyAssignment(parent) ? variableOf(name) : undefined;
  if (!variable) return ts.isIdentifier(name) && !isKey ? "export" : "member";
  const isOffered = variable.uses.some(({ node }) => isExportedValue(node));
  return isOffered || isExported(variable) || isGlobalVariable(variable) ? "export" : "local";
}

/** As the `a` of `export default a`, `exports.b = a` and `module.exports = { a }`. */
function isExportedValue(value: ts.Node): boolean {
  const { parent } = withWrappers(value);
  if (ts.isExportAssignment(parent) || isExportsKey(parent)) return true;
  if (!isAssignment(parent)) return false;
  const { left } = parent;
  return isExportsObject(left) || (ts.isAccessExpression(left) && isExportsObject(left.expression));
}

/** A property of the literal that is assigned to `module.exports`. */
export function isExportsKey(member: ts.Node): boolean {
  if (!member.parent || !ts.isObjectLiteralExpression(member.parent)) return false;
  const { parent } = withWrappers(member.parent);
  return isAssignment(parent) && isExportsObject(parent.left);
}

/** Like `exposureAt`, for a symbol whose uses are known. */
export function exposureOfUses({ references, renaming, exports, declarations }: Uses): Exposure {
  const { origin, isFileLocal } = references;
  if (isFileLocal) return "local";
  if (origin.isMember && exports.length === 0) return "member";
  if (exports.length > 0) return "export";
  if (renaming?.keepsExportedName) return "local";
  const exposures = declarations.flatMap((node) => nameChildOf(node) ?? []).map(exposureAt);
  return exposures.includes("member") ? "member" : exposures.includes("export") ? "export" : "local";
}
