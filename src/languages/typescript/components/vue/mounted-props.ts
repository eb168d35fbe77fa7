// A test gives a component its props in options that are often untyped. Each key is tied to the prop that it means.
//
//   render(PriceTag, options({ props: { tone: "red" } }));          void __propsOf(PriceTag).tone;

import * as ts from "typescript/ast";
import { isTestPath } from "../../../../model/test-conventions.js";
import { isQuoted, nameChildOf, spanOf, unwrap, walk } from "../../syntax/nodes.js";
import type { Host } from "../framework.js";
import { componentImportsIn } from "../imports.js";
import { camelCase, kebabCase } from "../spellings.js";
import { VirtualCode } from "../virtual-code.js";
import { helpersFor } from "./helpers.js";
import { nameOf } from "./script.js";

const MOUNTS = /(?:mount|render)\w*$/i;

/** Adds to `earlier`, the virtual code that the file has already. */
export function withMountedProps(
  path: string,
  text: string,
  host: Host,
  earlier: VirtualCode | undefined,
): VirtualCode | undefined {
  if (!isTestPath(path) || !/\bprops(Data)?\s*:/.test(text)) return earlier;
  const components = componentImportsIn(text);
  const code = earlier ?? new VirtualCode(path, text);
  const start = code.length;
  walk(host.parse(text, path.endsWith("x")), (node) => {
    if (!ts.isCallExpression(node) || !MOUNTS.test(node.expression.getText())) return;
    const [component = "", options] = [node.arguments[0]?.getText(), node.arguments[1]];
    if (!options || !components.get(component)?.endsWith(".vue")) return;
    for (const property of propsIn(options)) writeProp(code, component, property);
  });
  if (code.length === start) return earlier;
  return code.write(helpersFor("__propsOf", true, new Set()));
}

/** The options may pass through a helper of the tests. */
function propsIn(options: ts.Node): readonly ts.Node[] {
  const value = unwrap(options);
  if (ts.isAwaitExpression(value)) return propsIn(value.expression);
  if (ts.isCallExpression(value)) return value.arguments.flatMap(propsIn);
  const props = ts.isObjectLiteralExpression(value)
    ? value.properties.filter(ts.isPropertyAssignment).find(({ name }) => /^props(Data)?$/.test(name.getText()))
    : undefined;
  const literal = props && unwrap(props.initializer);
  return literal && ts.isObjectLiteralExpression(literal) ? literal.properties : [];
}

function writeProp(code: VirtualCode, component: string, property: ts.Node): void {
  const key = nameChildOf(property);
  const name = key && (ts.isIdentifier(key) || isQuoted(key)) ? nameOf(key) : undefined;
  if (!key || !name || !/^[a-z][\w-]*$/.test(name.text) || /^on[A-Z]/.test(name.text)) return;
  const spell = (text: string): string =>
    ts.isShorthandPropertyAssignment(property)
      ? `${text}: ${name.text}`
      : name.text.includes("-")
        ? kebabCase(text)
        : text;
  code.followed.push(spanOf(key));
  code
    .write("void __propsOf(")
    .derived(component, name)
    .write(").")
    .name(camelCase(name.text), name, spell)
    .write(";\n");
}
