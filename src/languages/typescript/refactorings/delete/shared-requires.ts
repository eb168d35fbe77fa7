import * as ts from "typescript/ast";
import { whyUnusedOnPurpose } from "../../dead-code/intent.js";
import { directEvalIn } from "../../dead-code/unused-imports.js";
import { implicitUsesIn } from "../../modules/implicit-uses.js";
import { namesRequiredBy } from "../../modules/import-bindings.js";
import type { LinkedFile } from "../../modules/resolution.js";
import type { ProjectLayout } from "../../projects/layout.js";
import { variableOf } from "../../scopes/variables.js";
import type { LoadEffects } from "../../semantics/effects/load-effects.js";
import { hasSyntaxError } from "../../syntax/errors.js";

/**
 * What is unused in `var a = require("a"), { b, c } = require("b")`. Such a list has no place for a bare `require`,
 * so the last name of a module that may have effects stays.
 */
export function unusedSharedRequires(
  layout: ProjectLayout,
  effects: LoadEffects,
  file: LinkedFile,
  remains: (use: ts.Node) => boolean = () => true,
): ts.Node[] {
  const { path, sourceFile, references } = file;
  const declarators = sourceFile.statements
    .filter((statement) => !statement.getModifiers()?.length)
    .map((statement) => (ts.isVariableStatement(statement) ? [...statement.declarationList.declarations] : []))
    .flatMap((list) => (list.length > 1 ? list : []))
    .filter((declarator) => namesRequiredBy(declarator).length > 0);
  if (declarators.length === 0 || directEvalIn(sourceFile) || hasSyntaxError(sourceFile)) return [];
  const implicit = new Set(implicitUsesIn(layout, path, sourceFile).map(({ name }) => name));
  return declarators.flatMap((declarator) => {
    const names = namesRequiredBy(declarator).map(({ name }) => name);
    const unused = names.filter(
      (name) =>
        !variableOf(name)?.uses.some(({ node }) => remains(node)) &&
        !implicit.has(name.text) &&
        !whyUnusedOnPurpose(name, path),
    );
    if (unused.length < names.length) return unused.map(({ parent }) => parent);
    const reference = references.find(({ start }) => declarator.pos <= start && start < declarator.end);
    return reference && !effects.follow(reference) ? [declarator] : [];
  });
}
