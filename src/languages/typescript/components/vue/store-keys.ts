// Pinia's helpers for the options API name the members of a store by strings, which no type ties to the store.
//
//   computed: { ...mapState(useCart, ["size"]) }          void useCart().size;

import * as ts from "typescript/ast";
import { isQuoted } from "../../syntax/nodes.js";

const MAPS_STORE = /^map(?:State|WritableState|Getters|Actions)$/;

export interface StoreKey {
  /** The function that gives the store. */
  store: ts.Identifier;
  key: ts.StringLiteral | ts.NoSubstitutionTemplateLiteral;
  /** The component has a member of the same name, as it has not with `{ amount: "size" }`. */
  isMember: boolean;
}

export function storeKeysIn(options: ReadonlyMap<string, ts.Expression>): StoreKey[] {
  return ["computed", "methods"]
    .flatMap((option) => options.get(option) ?? [])
    .flatMap((value) =>
      ts.isObjectLiteralExpression(value)
        ? value.properties.filter(ts.isSpreadAssignment).map(({ expression }) => expression)
        : [value],
    )
    .flatMap((call) => {
      const [store, keys] =
        ts.isCallExpression(call) && MAPS_STORE.test(call.expression.getText()) ? call.arguments : [];
      // Vuex has helpers of the same names, whose first argument is a namespace.
      if (!store || !keys || !ts.isIdentifier(store) || !/^use/.test(store.text)) return [];
      const isMember = ts.isArrayLiteralExpression(keys);
      const values: readonly ts.Node[] = isMember
        ? keys.elements
        : ts.isObjectLiteralExpression(keys)
          ? keys.properties.filter(ts.isPropertyAssignment).map(({ initializer }) => initializer)
          : [];
      return values.filter(isQuoted).map((key) => ({ store, key, isMember }));
    })
    .filter(({ key }) => /^[a-z_$][\w$]*$/i.test(key.text));
}
