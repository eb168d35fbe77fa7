// Looks up what frameworks/ knows of a decorator or an injector, by the package that it is imported from.

import * as ts from "typescript/ast";
import { type ClassRule, isListed } from "../frameworks/framework.js";
import { FRAMEWORKS } from "../frameworks/known.js";
import { variableOf } from "../scopes/variables.js";
import { childrenOf } from "../syntax/nodes.js";

type NamedRule = ClassRule & { name: string };

/** Undefined unless the decorator is known to go by no name. */
export function classRuleOf({ expression }: ts.Decorator): NamedRule | undefined {
  return ruleOf(expression, "decorators");
}

export function onlyDescribes({ expression }: ts.Decorator): boolean {
  return ruleOf(expression, "describing") !== undefined;
}

/** Whether a class has decorators, and all of its own only describe it. */
export function isOnlyDescribed(node: ts.ClassLikeDeclaration): boolean {
  const decorators = childrenOf(node).filter(ts.isDecorator);
  return decorators.length > 0 && decorators.every(onlyDescribes);
}

export function injectorRuleOf(call: ts.CallExpression): NamedRule | undefined {
  return ruleOf(call, "injectors");
}

function ruleOf(expression: ts.Node, list: "decorators" | "describing" | "injectors"): NamedRule | undefined {
  const { from = "", imported = "" } =
    importOf(ts.isCallExpression(expression) ? expression.expression : expression) ?? {};
  const known = FRAMEWORKS.find(
    ({ classes }) => isListed(from, classes?.packages) && isListed(imported, classes?.[list]),
  );
  return known?.classes && { ...known.classes, name: known.name };
}

/** For a name that a named import brings in, and for a member of a whole module, such as `React.memo`. */
export function importOf(name: ts.Node): { from: string; imported: string } | undefined {
  const member = ts.isPropertyAccessExpression(name) ? name : undefined;
  const binding = variableOf(member?.expression ?? name)?.declarations[0]?.parent;
  const from = ts.findAncestor(binding, ts.isImportDeclaration)?.moduleSpecifier.getText().slice(1, -1);
  if (!binding || from === undefined || ts.isImportSpecifier(binding) === (member !== undefined)) return undefined;
  const imported = ts.isImportSpecifier(binding) ? (binding.propertyName ?? binding.name) : member?.name;
  return imported && { from, imported: imported.text };
}
