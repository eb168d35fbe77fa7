// A component hands a value down under a key, and nothing checks the type that its reader claims.
//
//   provide("theme", { accent })          inject<{ accent: string }>("theme")

import * as ts from "typescript/ast";
import type { Checker, Type } from "typescript/sync";
import { findMentions } from "../../../../workspace/mentions.js";
import type { CompilerView } from "../../compiler/view.js";
import { isComponentFile } from "../../components/virtual-files.js";
import { withWrappers } from "../../scopes/access.js";
import { isQuoted, unwrap, walk } from "../../syntax/nodes.js";

const [GIVERS, TAKERS] = [
  ["provide", "setContext"],
  ["inject", "getContext"],
] as const;

interface End {
  key: string;
  node: ts.Node;
  checker: Checker;
  type: Type;
}

const known = new WeakMap<CompilerView, [End, End][]>();

/** Each value that is provided, with each place that injects it. */
export function injectionsIn(view: CompilerView): [given: End, taken: End][] {
  let pairs = known.get(view);
  if (!pairs) {
    const given = view.layout.sources.some(isComponentFile) ? endsOf(view, GIVERS, (call) => call.arguments[1]) : [];
    const taken = given.length > 0 ? endsOf(view, TAKERS, withWrappers) : [];
    pairs = given.flatMap((one) => taken.filter(({ key }) => key === one.key).map((other): [End, End] => [one, other]));
    known.set(view, pairs);
  }
  return pairs;
}

function endsOf(
  view: CompilerView,
  names: readonly string[],
  typedPartOf: (call: ts.CallExpression) => ts.Node | undefined,
): End[] {
  const files = new Set(names.flatMap((name) => [...findMentions(view.snapshot, view.layout.sources, name).keys()]));
  return view.openAll([...files]).flatMap(({ sourceFile, project: { checker } }) => {
    const ends: End[] = [];
    walk(sourceFile, (call) => {
      if (!ts.isCallExpression(call) || !names.includes(call.expression.getText().replace(/^\w+\./, ""))) return;
      const [first, node] = [call.arguments[0], typedPartOf(call)];
      const key = first && unwrap(first);
      if (key && node)
        ends.push({
          key: isQuoted(key) ? key.text : key.getText(),
          node,
          checker,
          type: checker.getTypeAtLocation(node),
        });
    });
    return ends;
  });
}
