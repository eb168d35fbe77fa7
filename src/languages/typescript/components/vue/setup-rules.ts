// What Vue's compiler rejects in `<script setup>`, though it is good TypeScript.

import * as ts from "typescript/ast";
import type { Span } from "../../../../workspace/text-file.js";
import { hasModifier, nameChildOf, spanOf, walk } from "../../syntax/nodes.js";
import type { VirtualCode } from "../virtual-code.js";
import { bindingsOf, MACROS, type Script } from "./script.js";

/** Their arguments are hoisted out of the component's instance. */
const HOISTED = ["defineProps", "defineEmits", "withDefaults", "defineOptions", "defineModel", "definePageMeta"];

/** `isEarly` stands for a Vue before 3.3, whose compiler reads no other file and hoists no constant. */
export function checkSetup(
  code: VirtualCode,
  tree: ts.SourceFile,
  setup: Span,
  { macros }: Script,
  isEarly: boolean,
): void {
  const report = (node: ts.Node, message: string): void => code.reject(spanOf(node), message);
  const statements = tree.statements.filter((each) => setup.start <= each.getStart() && each.getStart() < setup.end);
  const calls = new Set<ts.Node>([...macros.values()].flat());
  for (const statement of statements) {
    if (exportsValue(statement)) report(statement, "<script setup> cannot export a value.");
    walk(statement, (node) => {
      if (!ts.isCallExpression(node) || !MACROS.test(node.expression.getText()) || calls.has(node)) return;
      if (node.parent !== statement && !ts.isAsExpression(node.parent))
        report(node, `${node.expression.getText()} must be called at the top of the script.`);
    });
  }
  for (const call of isEarly ? ["defineProps", "defineEmits"].flatMap((name) => macros.get(name) ?? []) : []) {
    const type = call.typeArguments?.[0];
    if (!type || !ts.isTypeReferenceNode(type)) continue;
    const reason = `Vue before 3.3 finds the type of ${call.expression.getText()} only in the component's own file`;
    const name = tree.statements
      .flatMap((each) => nameChildOf(each) ?? [])
      .find((each) => each.getText() === type.getText());
    if (name) code.pinned.push({ ...spanOf(name), reason });
    else report(type, `${reason}.`);
  }
  const isLocal = (statement: ts.Node): boolean =>
    isOfInstance(statement) || (isEarly && ts.isVariableStatement(statement));
  const locals = new Set(statements.filter(isLocal).flatMap((each) => bindingsOf(each).map(([name]) => name)));
  for (const argument of HOISTED.flatMap((name) => macros.get(name) ?? []).flatMap((call) => [...call.arguments])) {
    walk(argument, (node) => {
      const isRead =
        ts.isIdentifier(node) && (nameChildOf(node.parent) !== node || ts.isShorthandPropertyAssignment(node.parent));
      const isParameter = (scope: ts.Node): boolean =>
        ts.isFunctionLikeDeclaration(scope) && scope.parameters.some(({ name }) => name.getText() === node.getText());
      if (isRead && locals.has(node.text) && !ts.findAncestor(node, isParameter))
        report(node, `The argument of a macro cannot use ${node.text}, which <script setup> declares.`);
      // The accessors of a model run in the instance.
      const isAccessor = ts.isObjectLiteralElement(node) && /^(get|set)$/.test(nameChildOf(node)?.getText() ?? "");
      return (
        !ts.isTypeNode(node) &&
        !(isAccessor && macros.get("defineModel")?.includes(argument.parent as ts.CallExpression))
      );
    });
  }
}

function exportsValue(statement: ts.Node): boolean {
  if (ts.isExportDeclaration(statement)) return !statement.isTypeOnly;
  const isType = ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement);
  return ts.isExportAssignment(statement) || (!isType && hasModifier(statement, ts.SyntaxKind.ExportKeyword));
}

/** Vue hoists a constant with a literal value too. */
function isOfInstance(statement: ts.Node): boolean {
  if (!ts.isVariableStatement(statement))
    return ts.isFunctionDeclaration(statement) || ts.isClassDeclaration(statement);
  return !statement.declarationList.declarations.every(
    ({ initializer }) =>
      initializer && (ts.isLiteralExpression(initializer) || /^(true|false|null|-\d+)$/.test(initializer.getText())),
  );
}
