// The names that Angular matches as text: the element or attribute of a selector, and the alias of an input or output.

import * as ng from "@angular/compiler";
import { findWord } from "../../../../workspace/mentions.js";
import type { Host } from "../framework.js";
import type { Label } from "../virtual-code.js";
import type { AngularClass, ClassSource } from "./classes.js";
import { whySetByName } from "./inputs-by-name.js";
import { selectorsOf, type TemplateScope } from "./scope.js";
import type { Writer } from "./writer.js";

/** One attribute or event of a tag. */
export interface Key {
  name: string;
  span: ng.ParseSourceSpan;
  side: "inputs" | "outputs";
  hasValue: boolean;
  /** Angular makes the name of another binding from it. */
  namesAnother: boolean;
}

/** A directive that selects one of these only joins what a library puts there. */
const OF_LIBRARIES = /^(?:ng|mat|cdk|ion|router|form|aria|data)[A-Z-]/;

let schema: ng.DomElementSchemaRegistry | undefined;

/** What a class declares, by name. An attribute that is also a member's name is renamed with that member. */
function kindsOf(scope: TemplateScope, owner: AngularClass): Map<string, Label["kind"]> {
  const ports = [...scope.portsOf(owner, "inputs"), ...scope.portsOf(owner, "outputs")];
  const kinds = new Map<string, Label["kind"]>();
  for (const { name } of owner.inputs) kinds.set(name, "alias");
  for (const { name, kind } of owner.outputs) if (kind !== "model") kinds.set(name, "alias");
  for (const { element, attrs } of selectorsOf(owner.selector)) {
    if (element?.includes("-") && attrs.length === 0) kinds.set(element, "element");
    for (const [at, name] of attrs.entries()) if (at % 2 === 0 && attrs[at + 1] === "") kinds.set(name, "attribute");
  }
  for (const { name, isAliased } of ports) if (!isAliased) kinds.delete(name);
  return kinds;
}

function idOf({ path, name }: AngularClass, label: string): string {
  return `${path}#${name}#${label}`;
}

export function declareLabels({ code, scope }: Writer, { summary, selector, aliases }: ClassSource, host: Host): void {
  const taken = [...scope.portsOf(summary, "inputs"), ...scope.portsOf(summary, "outputs")].map(({ name }) => name);
  const context = [summary.name, ...selectorsOf(summary.selector).flatMap(({ element }) => element ?? [])];
  for (const [name, kind] of kindsOf(scope, summary)) {
    const input = summary.inputs.find((each) => each.name === name);
    const doubt = OF_LIBRARIES.test(name)
      ? `A library may use ${name} too.`
      : input && whySetByName(host, summary, input);
    const inSelector = [...(selector?.text.matchAll(/[\w$-]+/g) ?? [])]
      .filter(([word]) => word === name && kind !== "alias")
      .map(({ index }) => (selector?.start ?? 0) + index);
    const starts = [...inSelector, ...aliases.filter(({ text }) => text === name).map((each) => each.start)];
    for (const start of starts) {
      const span = { path: code.path, start, end: start + name.length };
      code.labels.push({ ...span, id: idOf(summary, name), name, kind, taken, doubt, context });
      if (start === starts[0]) code.declare(span, "String", kind === "alias" ? kind : "selector");
    }
  }
}

/** `directives` are those on the tag, each with its rivals. */
export function useLabels(
  writer: Writer,
  tag: ng.TmplAstElement | ng.TmplAstTemplate,
  keys: readonly Key[],
  directives: readonly AngularClass[][],
): void {
  const { code, scope, text } = writer;
  const element = tag instanceof ng.TmplAstElement ? tag.name : "ng-template";
  const taken = keys.map(({ name }) => name);
  const takes = (directive: AngularClass, { name, side }: Key): boolean =>
    scope.portsOf(directive, side).some((port) => port.name === name);

  for (const rivals of directives) {
    for (const directive of rivals) {
      const use = (owner: AngularClass, name: string, kind: Label["kind"], start: number, doubt?: string): void => {
        const reason = rivals.length > 1 ? `More than one directive may be meant by ${name} here.` : doubt;
        const span = writer.at({ start, end: start + name.length });
        code.labels.push({ ...span, id: idOf(owner, name), name, kind, taken, doubt: reason });
      };
      const others = directives.flat().filter((each) => each !== directive);
      if (kindsOf(scope, directive).get(element) === "element") {
        const [opening, closing] = [
          writer.at(tag.startSourceSpan),
          writer.at(tag.endSourceSpan ?? tag.startSourceSpan),
        ];
        use(directive, element, "element", opening.start + "<".length);
        if (text.startsWith(`</${element}`, closing.start)) use(directive, element, "element", closing.start + 2);
      }
      for (const owner of scope.lineageOf(directive)) {
        const kinds = kindsOf(scope, owner);
        for (const key of keys) {
          const isOfModel =
            key.side === "outputs" && owner.outputs.some((port) => port.kind === "model" && port.name === key.name);
          const name = isOfModel ? key.name.replace(/Change$/, "") : key.name;
          const kind = kinds.get(name);
          const isTaken = takes(directive, key);
          if (!kind || kind === "element" || (kind === "alias" && !isTaken)) continue;
          const { start } = writer.at(key.span);
          schema ??= new ng.DomElementSchemaRegistry();
          const isShared =
            others.some((other) => takes(other, key) || findWord(other.selector ?? "", name).length > 0) ||
            (!isTaken && (key.hasValue || schema.hasProperty(element.includes("-") ? "div" : element, name, [])));
          const doubt =
            key.namesAnother || !text.startsWith(name, start)
              ? `Angular makes the name of another binding from ${name} here.`
              : isShared
                ? `The element or another directive may use ${name} here too.`
                : undefined;
          use(owner, name, kind, start, doubt);
        }
      }
    }
  }
}
