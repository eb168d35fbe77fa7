// Angular's compiler reads `input()` and its kin from the text, so they work only as they are usually written.

import * as ts from "typescript/ast";
import type { Span } from "../../../../workspace/text-file.js";
import { isQuoted, nameChildOf, spanOf, unwrap, walk } from "../../syntax/nodes.js";

const INITIALIZER = /^(input|model|output|outputFromObservable|(view|content)Child(ren)?)$/;

export interface InitializerCall {
  call: ts.CallExpression;
  /** The arguments that the compiler reads. The first of `input(1)` is any expression. */
  settings: ts.Node[];
}

export function initializerCallsIn(sourceFile: ts.SourceFile): InitializerCall[] {
  const imported = new Map<string, string>();
  for (const { importClause, moduleSpecifier } of sourceFile.statements.filter(ts.isImportDeclaration)) {
    const bindings = /^.@angular\/core(\/|.$)/.test(moduleSpecifier.getText()) && importClause?.namedBindings;
    for (const { name, propertyName } of bindings && ts.isNamedImports(bindings) ? bindings.elements : [])
      if (INITIALIZER.test((propertyName ?? name).text)) imported.set(name.text, (propertyName ?? name).text);
  }
  const calls: InitializerCall[] = [];
  if (imported.size > 0)
    walk(sourceFile, (node) => {
      if (!ts.isCallExpression(node)) return;
      const [, local = "", required] = /^([\w$]+)(\.required)?$/.exec(node.expression.getText()) ?? [];
      const name = imported.get(local);
      const takesValue = !required && /^(input|model|outputFromObservable)$/.test(name ?? "");
      if (name) calls.push({ call: node, settings: node.arguments.slice(takesValue ? 1 : 0) });
    });
  return calls;
}

export function initializerErrorsIn(sourceFile: ts.SourceFile): (Span & { message: string })[] {
  return initializerCallsIn(sourceFile).flatMap(({ call, settings }) => {
    const name = call.expression.getText();
    const holder = ts.findAncestor(call.parent, (node) => unwrap(node) !== call);
    if (!holder || !ts.isPropertyDeclaration(holder))
      return [{ ...spanOf(call), message: `${name} can be called only as the initial value of a field.` }];
    const options = /Child/.test(name) ? settings[1] : settings[0];
    const alias = options && ts.isObjectLiteralExpression(options) ? options.properties.find(isAlias) : undefined;
    const isComputed = alias && !(ts.isPropertyAssignment(alias) && isQuoted(alias.initializer));
    const faulty = options && !ts.isObjectLiteralExpression(options) ? options : isComputed ? alias : undefined;
    return faulty ? [{ ...spanOf(faulty), message: `The options of ${name} must be written out.` }] : [];
  });
}

function isAlias(option: ts.Node): boolean {
  return nameChildOf(option)?.getText() === "alias";
}
