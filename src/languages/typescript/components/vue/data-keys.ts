// A table, a form or a list is given data in one attribute, and the keys to read from it in others.
//
//   <el-table :data="rows"><el-table-column prop="city" /></el-table>          __lookUp(["city"], (rows.value));

import { type DirectiveNode, type ElementNode, NodeTypes, type SimpleExpressionNode } from "@vue/compiler-core";
import { HOLDS_ITEMS, USUAL_KEYS } from "../list-keys.js";
import { camelCase } from "../spellings.js";
import { argumentOf, textOf } from "./attributes.js";
import { type Expressions, spanOfNode } from "./expressions.js";
import type { Name } from "./script.js";

const HOLDS_DATA = /^(data|model|state|value|list|rows?|records?|source|items|options|\w+(Data|Source|Items|Options))$/;
const HOLDS_KEY = /^(key|prop|name|path|by|field|dataIndex|(item|option)[A-Z]\w*|\w+(Key|Field|By|Prop|Attribute))$/;
/** Their keys are the library's own words, or the names of a form's fields. */
const HOLDS_SETTINGS = /^(option|rules|props|fieldNames|(\w+C|c)onfig|(\w+S|s)ettings|chart(Options|Data))$/;
const HOLDS_COLUMNS = /^(columns|headers|fields)$/;
const PATH = /^[a-z_$][\w$]*(\??\.[a-z_$][\w$]*)*$/i;
/** The value of a property, in a script or in an attribute. */
const PROPERTY = /\b(\w+)["']?\s*:\s*["']([\w$.]+)["']/dg;

export function writeDataKeys(expressions: Expressions, element: ElementNode, isLibrarys: boolean): void {
  const { code } = expressions;
  const bound = new Map(
    element.props.flatMap((prop): [string, DirectiveNode][] =>
      prop.type === NodeTypes.DIRECTIVE && prop.name === "bind" && prop.exp
        ? [[camelCase(argumentOf(prop)?.text ?? ""), prop]]
        : [],
    ),
  );
  for (const [name, directive] of isLibrarys ? bound : []) {
    if (!HOLDS_SETTINGS.test(name) || !PATH.test(contentOf(directive))) continue;
    code.write("JSON.stringify");
    expressions.write(directive.exp);
    code.write(";\n");
  }
  const columns = [...bound].find(([name]) => HOLDS_COLUMNS.test(name))?.[1];
  for (const [name, directive] of [...bound].filter(([each]) => HOLDS_DATA.test(each))) {
    const keys = [...keysInTags(element), ...(columns ? keysInProperties(code.source) : [])];
    // A second copy of more than a path would declare other members.
    const isPath = PATH.test(contentOf(directive));
    if (
      isLibrarys &&
      isPath &&
      /table|grid/i.test(element.tag) &&
      keys.length === 0 &&
      (columns || element.children.length === 0)
    ) {
      // Its columns are in another file, or are made from the keys.
      code.write("JSON.stringify");
      expressions.write(directive.exp);
      code.write(";\n");
    }
    if (isLibrarys && isPath && (HOLDS_ITEMS.test(name) || /tree|transfer/i.test(element.tag)))
      keys.push(...USUAL_KEYS.map((text) => ({ text, ...spanOfNode(directive.arg ?? directive) })));
    if (keys.length === 0) continue;
    if (!isPath) {
      for (const key of keys) code.write("void __any.").anchor(key.text.replace(/.*\./, ""), key).write(";\n");
      continue;
    }
    code.write("__lookUp([");
    for (const key of keys) code.write('"').anchor(key.text, key).write('", ');
    code.write("], ");
    expressions.write(directive.exp);
    code.write(");\n");
  }
}

function contentOf({ exp }: DirectiveNode): string {
  return (exp as SimpleExpressionNode | undefined)?.content ?? "";
}

/** In the attributes of a component and of those inside it. */
function keysInTags({ props, children, tag }: ElementNode): Name[] {
  const own = (/[A-Z-]/.test(tag) ? props : []).flatMap((prop): Name[] => {
    if (prop.type === NodeTypes.ATTRIBUTE)
      return HOLDS_KEY.test(camelCase(prop.name)) ? [textOf(prop) ?? []].flat() : [];
    if (prop.name !== "bind" || !prop.exp) return [];
    const [content, { start }] = [contentOf(prop), spanOfNode(prop.exp)];
    const name = camelCase(argumentOf(prop)?.text ?? "");
    // As in `:props="{ label: 'name' }"`.
    if (!HOLDS_KEY.test(name) && !/^(props|fieldNames)$/.test(name)) return [];
    return [...content.matchAll(/(?<=['"`])[\w$.]+(?=['"`])/g)].map(({ 0: text, index }) => ({
      text,
      start: start + index,
      end: start + index + text.length,
    }));
  });
  const inner = children.flatMap((child) => (child.type === NodeTypes.ELEMENT ? keysInTags(child) : []));
  return [...own.filter(({ text }) => PATH.test(text)), ...inner];
}

function keysInProperties(source: string): Name[] {
  return [...source.matchAll(PROPERTY)].flatMap(({ 1: name = "", 2: text = "", indices }) => {
    const [start = 0, end = 0] = indices?.[2] ?? [];
    return (HOLDS_KEY.test(name) || /^(value|id)$/.test(name)) && PATH.test(text) ? { text, start, end } : [];
  });
}
