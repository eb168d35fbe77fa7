// Svelte compiles runes in a module only if it is named like `cart.svelte.ts`. To TypeScript they are functions anywhere.

import * as ts from "typescript/ast";
import { baseName } from "../../../../workspace/paths.js";
import { hasModifier, nameChildOf, spanOf, walk } from "../../syntax/nodes.js";
import type { Host } from "../framework.js";
import { VirtualCode } from "../virtual-code.js";
import { misplaced } from "./reactivity.js";

const RUNE = /\$(?:state|derived|effect|inspect)\b/;
const MAKES_VARIABLE = /^\$(?:state(?:\.raw)?|derived(?:\.by)?)$/;

export function generateForRunes(path: string, text: string, host: Host): VirtualCode | undefined {
  if (!RUNE.test(text)) return undefined;
  const tree = host.parse(text, path.endsWith("x"));
  const declared = new Set<string>();
  const calls: ts.CallExpression[] = [];
  walk(tree, (node) => {
    if (ts.isCallExpression(node) && RUNE.exec(node.expression.getText())?.index === 0) calls.push(node);
    if (!ts.isPropertyAccessExpression(node)) declared.add(nameChildOf(node)?.getText() ?? "");
  });
  const runeOf = (call: ts.CallExpression): string => RUNE.exec(call.expression.getText())?.[0] ?? "";
  const runes = calls.filter((call) => !declared.has(runeOf(call)));
  if (runes.length === 0) return undefined;

  const code = new VirtualCode(path, text);
  const report = (node: ts.Node, message: string): void => code.reject(spanOf(node), message);
  for (const call of runes) {
    const callee = call.expression.getText();
    const holder = ts.findAncestor(
      call.parent,
      (node) => !ts.isAssertionExpression(node) && !ts.isSatisfiesExpression(node),
    );
    if (!/\.svelte\.(?:[^.]+\.)*[jt]s$/.test(baseName(path)))
      report(call.expression, `${callee} works only in a component, or in a module named like cart.svelte.ts.`);
    else if (!MAKES_VARIABLE.test(callee) || !holder) continue;
    else if (!ts.isVariableDeclaration(holder) && !ts.isPropertyDeclaration(holder) && !ts.isBinaryExpression(holder))
      report(call.expression, misplaced(callee));
    else if (ts.isVariableDeclaration(holder) && hasModifier(holder.parent.parent, ts.SyntaxKind.ExportKeyword)) {
      if (callee.startsWith("$derived") || isAssigned(holder.name.getText(), tree))
        report(holder.name, "A module cannot export a derived value, nor state that it assigns.");
    }
  }
  return code.errors.length > 0 ? code : undefined;
}

function isAssigned(name: string, tree: ts.SourceFile): boolean {
  let found = false;
  walk(tree, (node) => {
    const isAssignment = ts.isBinaryExpression(node) && ts.isAssignmentOperator(node.operatorToken.kind);
    const isStep =
      (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) && /\+\+|--/.test(node.getText());
    found ||= (isAssignment ? node.left : isStep ? node.operand : undefined)?.getText() === name;
  });
  return found;
}
