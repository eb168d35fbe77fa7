// A library keeps the state of a store in the browser, and reads it back under the keys that it had then.
//
//   defineStore("user", { state, persist: true })          persist(makeState, { name: "user" })

import * as ts from "typescript/ast";
import type { Checker, Type } from "typescript/sync";
import { KEEPS_STATE } from "../../frameworks/data-libraries.js";
import { isQuoted, unwrap, walk } from "../../syntax/nodes.js";

interface Stored {
  node: ts.Node;
  type: Type;
  /** Set where only these of the type's own members are stored. */
  keys?: string[];
}

export function persistedStateOf(checker: Checker, call: ts.CallExpression): Stored[] {
  const callee = ts.isIdentifier(call.expression) ? call.expression.text : "";
  return callee === "defineStore" ? ofPinia(checker, call) : KEEPS_STATE.test(callee) ? ofWrapper(checker, call) : [];
}

/** What the options pick from the state, or else all that the library's function is generic in. */
function ofWrapper(checker: Checker, call: ts.CallExpression): Stored[] {
  const signature = checker.getResolvedSignature(call);
  if (signature.target === undefined || !signature.declaration?.path.includes("/node_modules/")) return [];
  const picker = optionsOf(call).find(({ name }) => name.getText() === "partialize");
  const picked = picker && checker.getTypeAtLocation(picker.initializer).getCallSignatures()[0]?.getReturnType();
  const state = picked ?? signature.getTypeArguments()[0];
  return state ? [{ node: call.expression, type: state }] : [];
}

function optionsOf(call: ts.CallExpression): ts.PropertyAssignment[] {
  return call.arguments
    .map(unwrap)
    .flatMap((each) => (ts.isObjectLiteralExpression(each) ? each.properties.filter(ts.isPropertyAssignment) : []));
}

function ofPinia(checker: Checker, call: ts.CallExpression): Stored[] {
  const persist = optionsOf(call).find(
    ({ name, initializer }) => name.getText() === "persist" && initializer.getText() !== "false",
  );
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
