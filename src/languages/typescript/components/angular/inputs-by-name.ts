// The ways to set an input without a template: `setInput("price", 1)`, the router, and `ngComponentOutlet`.

import type { Host } from "../framework.js";
import type { VirtualCode } from "../virtual-code.js";
import type { AngularClass, Port } from "./classes.js";
import { classesWithPort } from "./scope.js";
import { writeClassType } from "./writer.js";

const NAMED_PORT =
  /\b(?:setInput|triggerEventHandler|(?:input|output|twoWay)Binding)(?:<[^>(]*>)?\(\s*["'`]([\w$]+)["'`]/dg;
const ROUTER_BINDS = /\bwithComponentInputBinding\(|\bbindToComponentInputs\b/;
const ROUTED = /\bcomponent\s*:\s*([\w$]+)|\bloadComponent\s*:[^;]*?\.then\([^.]*?\.([\w$]+)/g;
const CUSTOM_ELEMENT = /\bcreateCustomElement\(\s*([\w$]+)/g;
const OUTLET = /\bngComponentOutletInputs\b|\bngComponentOutlet\s*=\s*["'][^"']*\binputs\b/;

export function namesPorts(text: string): boolean {
  return text.search(NAMED_PORT) >= 0;
}

/** The string is followed where only one class can be meant: the only one that has it, or that the file names. */
export function writeNamedPorts(code: VirtualCode, host: Host): void {
  for (const { 0: call, 1: name = "", indices } of code.source.matchAll(NAMED_PORT)) {
    const [start = 0, end = 0] = indices?.[1] ?? [];
    const use = { path: code.path, start, end };
    const all = classesWithPort(host, name);
    const named = all.filter((each) => code.source.includes(each.name));
    const owners = named.length === 1 ? named : all;
    for (const owner of owners) {
      writeClassType(code.write("(null! as "), owner, use).write(").");
      // A test may as well trigger the DOM's event of that name.
      if (named.length === 1 && !/^(twoWay|trigger)/.test(call)) code.copy(use);
      else code.anchor(name, use, `This string may name ${name} of ${owner.name}.`);
      code.write(";\n");
    }
  }
}

/** Why something may set an input of this class by a name that no template spells. */
export function whySetByName(host: Host, owner: AngularClass, { name }: Port): string | undefined {
  const has = (key: string): boolean => host.lookUp(settersTable, key) !== undefined;
  if (owner.kind !== "Component") return undefined;
  if (has(`element ${owner.name}`)) return `${name} is an attribute of a custom element, which any page may set.`;
  if (has("router") && (owner.isDefaultExport || has(`routed ${owner.name}`)))
    return `The router sets ${name} from the parameter or data of that name.`;
  return has(`outlet ${name}`) ? `An ngComponentOutlet may set ${name} by its name.` : undefined;
}

function settersTable(files: readonly string[], host: Host): Map<string, true> {
  const keys: string[] = [];
  for (const path of files.filter((file) => /\.(?:ts|html)$/.test(file))) {
    const text = host.read(path) ?? "";
    if (ROUTER_BINDS.test(text)) keys.push("router");
    for (const [, eager, lazy] of text.matchAll(ROUTED)) keys.push(`routed ${eager ?? lazy}`);
    for (const [, name] of text.matchAll(CUSTOM_ELEMENT)) keys.push(`element ${name}`);
    if (!OUTLET.test(text)) continue;
    const near = `${text}\n${host.read(path.replace(/\.html$/, ".ts"))}`;
    for (const [word] of near.matchAll(/[\w$]+/g)) keys.push(`outlet ${word}`);
  }
  return new Map(keys.map((key) => [key, true]));
}
