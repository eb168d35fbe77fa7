// The members of a component that its script names in a way that no type follows. Each is tied to its declaration.
//
//   props: ["size"], watch: { size() { this.size } }          void __ctx.size; void __ctx.size;

import * as ts from "typescript/ast";
import { isQuoted, nameChildOf, spanOf, walk } from "../../syntax/nodes.js";
import type { VirtualCode } from "../virtual-code.js";
import { holderOfMember, type Name, nameOf, type Script, variableOf } from "./script.js";

/** In an expression of the template. */
const READ = /(?<![\w$.'"])([\w$]+)\.([\w$]+)/g;

/** The props that are declared as a list of strings. */
export function listedProps({ macros, options }: Script): Name[] | undefined {
  const listed = macros.get("defineProps")?.[0]?.arguments[0] ?? options.get("props");
  return listed && ts.isArrayLiteralExpression(listed) ? listed.elements.filter(isQuoted).map(nameOf) : undefined;
}

export function writeMemberNames(code: VirtualCode, script: Script): void {
  const mapped = script.storeKeys.filter(({ isMember }) => isMember).map(({ key }) => key.text);
  const listed = listedProps(script)?.map(({ text }) => text) ?? [];
  for (const read of readsOfMembers(code, script, [...listed, ...mapped])) {
    if (mapped.includes(read.text)) code.followed.push(read);
    code
      .write(`void ${holderOfMember(read.text, script)}.`)
      .name(read.text, read)
      .write(";\n");
  }
  for (const { store, key } of script.storeKeys) {
    code.followed.push(spanOf(key));
    code.write("void ").derived(store.text, spanOf(store)).write("().").name(key.text, nameOf(key)).write(";\n");
  }
  const watchers = script.options.get("watch");
  for (const watcher of watchers && ts.isObjectLiteralExpression(watchers) ? watchers.properties : []) {
    const key = ts.isShorthandPropertyAssignment(watcher) ? undefined : nameChildOf(watcher);
    const path = key && nameOf(key);
    if (!key || !path || !/^[\w$]+(?:\.[a-z_$][\w$]*)*$/i.test(path.text)) continue;
    code.followed.push(spanOf(key));
    code.write(`void ${holderOfMember(path.text.replace(/\..*/, ""), script)}`);
    for (const { 0: part, index } of path.text.matchAll(/[^.]+/g))
      code.write("?.").name(part, { start: path.start + index, end: path.start + index + part.length });
    code.write(";\n");
  }
}

function readsOfMembers(code: VirtualCode, script: Script, names: readonly string[]): Name[] {
  const [macro] = script.macros.get("defineProps") ?? [];
  const scope = macro ? macro.getSourceFile() : script.defaultExport;
  const holder = macro ? variableOf(macro)?.text : "this";
  const reads: Name[] = [];
  if (!scope || names.length === 0) return reads;
  walk(scope, (node) => {
    if (node !== scope && hidesHolder(node, holder, script)) return false;
    if (ts.isPropertyAccessExpression(node) && node.expression.getText() === holder && names.includes(node.name.text))
      reads.push(nameOf(node.name));
    return true;
  });
  for (const { kind, start, end, source } of macro && holder ? code.mappings : []) {
    for (const { 1: object, 2: text = "", index } of kind === "copy"
      ? code.text.slice(start, end).matchAll(READ)
      : []) {
      const at = source.start + index + `${object}.`.length;
      if (object === holder && names.includes(text)) reads.push({ text, start: at, end: at + text.length });
    }
  }
  return reads;
}

/** Inside it, `this` or the variable of the props means something else. */
function hidesHolder(node: ts.Node, holder: string | undefined, { defaultExport }: Script): boolean {
  if (ts.isClassLikeDeclaration(node)) return holder === "this";
  if (!ts.isFunctionLikeDeclaration(node)) return false;
  if (holder !== "this") return node.parameters.some(({ name }) => name.getText() === holder);
  const outer = ts.findAncestor(node.parent, (each) => each === defaultExport || ts.isFunctionLikeDeclaration(each));
  return !ts.isArrowFunction(node) && outer !== defaultExport;
}
