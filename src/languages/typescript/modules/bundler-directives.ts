import * as ts from "typescript/ast";

/** The directive at the top of a file that a bundler acts on, such as "use client". */
export function directiveOf({ statements }: ts.SourceFile): string | undefined {
  for (const statement of statements) {
    if (!ts.isExpressionStatement(statement) || !ts.isStringLiteral(statement.expression)) return undefined;
    if (statement.expression.text !== "use strict") return statement.expression.text;
  }
  return undefined;
}

/** A quick test that spares parsing. */
export function mayHaveDirective(text: string): boolean {
  return /^\s*["'][\w :]+["']/m.test(text);
}
