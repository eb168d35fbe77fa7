import * as ts from "typescript/ast";
import { importBindingsOf } from "../../modules/import-bindings.js";
import { dottedName } from "../../modules/module-references.js";
import { variableOf } from "../../scopes/variables.js";
import { walk } from "../../syntax/nodes.js";

export type Violation = readonly [node: ts.Node, message: string];

/** Something that a framework's compiler or a test runner demands of code, and that is good TypeScript either way. */
export interface BuildRule {
  /** Text that each file with a violation has. It spares parsing the others. */
  sign: RegExp;
  /** `dependencies` are those of the file's package and of the workspace's root. */
  check(sourceFile: ts.SourceFile, dependencies: ReadonlySet<string>): Violation[];
}

export interface ImportedCall {
  call: ts.CallExpression;
  /** As the package spells it, such as `input.required` or `default`, whatever the file calls it. */
  name: string;
}

/** The calls of what a file imports from some packages, by name or through a namespace. */
export function callsImportedFrom(sourceFile: ts.SourceFile, packages: RegExp): ImportedCall[] {
  const bindings = importBindingsOf(sourceFile).filter(({ specifier }) => packages.test(specifier));
  const calls: ImportedCall[] = [];
  if (bindings.length > 0)
    walk(sourceFile, (call) => {
      if (!ts.isCallExpression(call)) return;
      const [local, ...members] = dottedName(call.expression)?.split(".") ?? [];
      const binding = bindings.find((each) => each.local === local);
      if (!binding || variableOf(rootOf(call.expression)) !== variableOf(binding.name)) return;
      calls.push({ call, name: [...(binding.imported === "*" ? [] : [binding.imported]), ...members].join(".") });
    });
  return calls;
}

function rootOf(name: ts.Node): ts.Node {
  return ts.isPropertyAccessExpression(name) ? rootOf(name.expression) : name;
}
