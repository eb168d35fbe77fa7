// A plugin of Pinia keeps the state of a store in the browser, and reads it back under the keys that it had then.
//
//   defineStore("user", { state, persist: true })          defineStore("user", setup, { persist: { pick: ["token"] } })

import * as ts from "typescript/ast";
import type { Checker, Type } from "typescript/sync";
import { isQuoted, unwrap, walk } from "../../syntax/nodes.js";

/** With `keys`, only those of the type's own members are stored. */
export function persistedStateOf(
  checker: Checker,
  call: ts.CallExpression,
): { node: ts.Node; type: Type; keys?: string[] }[] {
  if (!ts.isIdentifier(call.expression) || call.expression.text !== "defineStore") return [];
  const persist = call.arguments
    .map(unwrap)
    .flatMap((each) => (ts.isObjectLiteralExpression(each) ? each.properties.filter(ts.isPropertyAssignment) : []))
    .find(({ name, initializer }) => name.getText() === "persist" && initializer.getText() !== "false");
  const memberOf = (holder: Type | undefined, name: string): Type | undefined => {
    const member = holder?.getProperty(name);
    return member && checker.getTypeOfSymbol(member);
  };
  const state = persist && memberOf(checker.getTypeAtLocation(call).getCallSignatures()[0]?.getReturnType(), "$state");
  if (!persist || !state) return [];
  const node = persist.name;
  const keys = pickedKeysIn(persist);
  if (keys.length === 0) return [{ node, type: state }];
  const values = keys.flatMap((key) => memberOf(state, key) ?? []);
  return [{ node, type: state, keys }, ...values.map((type) => ({ node, type }))];
}

function pickedKeysIn(persist: ts.Node): string[] {
  const keys: string[] = [];
  walk(persist, (node) => {
    if (!ts.isPropertyAssignment(node) || !/^(pick|paths)$/.test(node.name.getText())) return;
    if (ts.isArrayLiteralExpression(node.initializer))
      keys.push(...node.initializer.elements.filter(isQuoted).map(({ text }) => text.replace(/\..*/, "")));
  });
  return keys;
}
