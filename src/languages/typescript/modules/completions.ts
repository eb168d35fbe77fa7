import * as ts from "typescript/ast";
import { completedBy } from "../modules/export-entries.js";
import { topLevelStatementOf } from "../modules/import-bindings.js";
import { isReassigned, type Variable } from "../scopes/variables.js";
import { assignmentIn, nameChildOf, unwrap } from "../syntax/nodes.js";

/** A deeper path may lead into an object that others hold too. */
const OWN_PROPERTY = /^[^.[]+(\.prototype)?\.[^.[]+$/;

/**
 * The top-level statements that add to a function or class and can reach nothing else, as `f.cache = {}` and
 * `C.prototype.m = …` do. They stand or go with it.
 */
export function completionsOf(variable: Variable | undefined): ts.Statement[] {
  if (!variable || !ts.isSourceFile(variable.scope) || isReassigned(variable)) return [];
  const statements = [...new Set(variable.uses.map(({ node }) => topLevelStatementOf(node)))].filter(
    (statement) =>
      completedBy(statement) === variable && OWN_PROPERTY.test(assignmentIn(statement)?.left.getText() ?? ""),
  );
  return statements.length > 0 && isMadeHere(variable) && !statements.some(sharesPrototype) ? statements : [];
}

export function isCompletion(statement: ts.Statement): boolean {
  return completionsOf(completedBy(statement)).includes(statement);
}

function isMadeHere({ declarations: [name] }: Variable): boolean {
  const declaration = name?.parent;
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  const made = value && unwrap(value);
  if (made && ts.isClassLikeDeclaration(made)) return !made.members.some(ts.isSetAccessorDeclaration);
  return made !== undefined && ts.isFunctionLikeDeclaration(made);
}

/** After `A.prototype = B.prototype`, what is added to one is added to both. */
function sharesPrototype(statement: ts.Statement): boolean {
  const { left, right } = assignmentIn(statement) as ts.BinaryExpression;
  const isFresh = ts.isObjectLiteralExpression(right) || /^(new |Object\.create\()/.test(right.getText());
  return nameChildOf(left)?.getText() === "prototype" && !isFresh;
}
