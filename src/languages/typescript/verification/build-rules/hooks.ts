// React's compiler, its linter and its hot reload tell a hook by its name. `next build` fails on what the linter finds.

import * as ts from "typescript/ast";
import { dottedName } from "../../modules/module-references.js";
import { functionOf } from "../../scopes/nesting.js";
import { hasModifier, nameChildOf, walk } from "../../syntax/nodes.js";
import type { BuildRule, Violation } from "./rule.js";

const HOOK = /^([A-Z]\w*\.)?use[A-Z0-9]\w*$/;
const MAY_CALL_HOOKS = /^([A-Z]|use([A-Z0-9]|$))/;

export const hookRules: BuildRule = {
  sign: /\buse[A-Z0-9]\w*\s*[(<]/,
  check(sourceFile, dependencies) {
    // Vue's composables are named like hooks, and have no such rule.
    const isReact = dependencies.has("react") && !dependencies.has("vue") && !dependencies.has("nuxt");
    if (!isReact || /\.(vue|svelte|astro)\b/.test(sourceFile.fileName)) return [];
    const violations: Violation[] = [];
    walk(sourceFile, (node) => {
      const hook = ts.isCallExpression(node) ? dottedName(node.expression) : undefined;
      if (!hook || !HOOK.test(hook)) return;
      const caller = functionOf(node);
      const name = nameOf(caller);
      if (name && !MAY_CALL_HOOKS.test(name))
        violations.push([node, `A function that calls ${hook} must be a component, or have a name like useThing.`]);
      else if (name && hasModifier(caller, ts.SyntaxKind.AsyncKeyword))
        violations.push([node, `The hook ${hook} cannot be called in an async function.`]);
    });
    return violations;
  },
};

/** A function without a name may be either. */
function nameOf(caller: ts.Node): string | undefined {
  if (!ts.isFunctionLikeDeclaration(caller) || ts.isMethodDeclaration(caller)) return undefined;
  return (nameChildOf(caller) ?? (ts.isVariableDeclaration(caller.parent) ? caller.parent.name : undefined))?.getText();
}
