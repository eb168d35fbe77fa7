import * as ts from "typescript/ast";

const LISTS_KEYS =
  /^(Object\.(keys|values|entries|getOwnPropertyNames)|Reflect\.ownKeys|JSON\.stringify|console\.(log|info|warn|error|dir|table))$/;

/** Whether the code around an expression lists, prints or serializes all the keys of its value. */
export function isEnumerated(expression: ts.Node): boolean {
  const { parent } = expression;
  if (ts.isParenthesizedExpression(parent) || ts.isAssertionExpression(parent) || ts.isAwaitExpression(parent))
    return parent.expression === expression && isEnumerated(parent);
  if (ts.isForInStatement(parent)) return parent.expression === expression;
  return (
    ts.isCallExpression(parent) && parent.expression !== expression && LISTS_KEYS.test(parent.expression.getText())
  );
}
