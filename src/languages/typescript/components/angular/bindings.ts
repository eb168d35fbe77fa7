// Writes the attributes of an element: what it gives to the inputs of its directives, and the events that it hears.
//
//   <app-tag [price]="cost" (sold)="log($event)" />
//
//   (null! as Tag).price = (this.cost);
//   if (__maybe()) { const $event = __payload((null! as Tag).sold); (this.log($event)); return; }

import * as ng from "@angular/compiler";
import type { FileSpan } from "../../../../workspace/text-file.js";
import { HOLDS_ITEMS, USUAL_KEYS } from "../list-keys.js";
import type { AngularClass, Port } from "./classes.js";
import { type Key, useLabels } from "./labels.js";
import { type Writer, writeClassType } from "./writer.js";

export type Tag = ng.TmplAstElement | ng.TmplAstTemplate;
export type Attribute = ng.TmplAstBoundAttribute | ng.TmplAstTextAttribute;

/** The bindings that turn the keys of an object into class names, styles or parameters. */
const READS_KEYS = /^(?:ngClass|ngStyle|class|className|style|queryParams|ngComponentOutletInputs)$/;
const NAME_PATH = /^[A-Za-z_$][\w$]*(?:\.[A-Za-z_$][\w$]*)*$/;
/** The attributes whose value is known to name no member. */
const NAMES_NOTHING =
  /^(?:class|id|type|role|slot|color|appearance|size|label|title|placeholder|routerLink\w*|ngProjectAs|form\w+Name|aria-.*|i18n.*)$/;

interface Target {
  directive: AngularClass;
  port: Port;
  /** The scope leaves no other directive that it could be. */
  isCertain: boolean;
}

/** `*ngFor` makes a template that repeats the attributes of its element. */
export function attributesOf(tag: Tag): Attribute[] {
  return isStructural(tag) ? tag.templateAttrs : [...tag.attributes, ...tag.inputs];
}

export function isStructural(tag: Tag): tag is ng.TmplAstTemplate {
  return tag instanceof ng.TmplAstTemplate && tag.templateAttrs.length > 0;
}

export class Bindings {
  readonly directives: AngularClass[][];
  readonly #writer: Writer;
  readonly #tag: Tag;

  constructor(writer: Writer, tag: Tag) {
    this.#writer = writer;
    this.#tag = tag;
    this.directives = writer.scope.directivesOn(ng.createCssSelectorFromNode(tag));
  }

  /** `taken` are those whose expression the caller writes. */
  write(taken: readonly (Attribute | undefined)[]): void {
    const writer = this.#writer;
    const { start } = writer.at(this.#tag.startSourceSpan);
    const use = writer.at({
      start,
      end: start + (/^<?[^\s>=/]*/.exec(writer.text.slice(start, start + 200))?.[0].length ?? 0),
    });
    for (const directive of this.directives.flat()) {
      writer.code.write("null! as ");
      writeClassType(writer.code, directive, use).write(";\n");
    }
    for (const attribute of attributesOf(this.#tag)) if (!taken.includes(attribute)) this.#attribute(attribute);
    for (const event of isStructural(this.#tag) ? [] : this.#tag.outputs) this.#event(event);
    if (this.directives.length > 0) useLabels(writer, this.#tag, this.#keys(), this.directives);
  }

  #keys(): Key[] {
    const inputs = attributesOf(this.#tag).flatMap((attribute): Key[] => {
      const { name, keySpan: span } = attribute;
      const isBound = attribute instanceof ng.TmplAstBoundAttribute;
      if (!span || (isBound && attribute.type !== ng.BindingType.Property && attribute.type !== ng.BindingType.TwoWay))
        return [];
      const hasValue = isBound || attribute.value !== "";
      return [{ name, span, side: "inputs", hasValue, namesAnother: this.#namesAnother(attribute) }];
    });
    const outputs = (isStructural(this.#tag) ? [] : this.#tag.outputs).map(({ name, keySpan: span }): Key => {
      return { name, span, side: "outputs", hasValue: true, namesAnother: false };
    });
    return [...inputs, ...outputs];
  }

  /** `[(a)]` also names `aChange`, and in `*a="x; b: y"` the `b` stands for `aB`. */
  #namesAnother(attribute: Attribute): boolean {
    const { name } = attribute;
    if (attribute instanceof ng.TmplAstBoundAttribute && attribute.type === ng.BindingType.TwoWay)
      return this.#targetsOf(name, "inputs").some(({ port }) => port.kind !== "model");
    return (
      isStructural(this.#tag) &&
      this.#tag.templateAttrs.some((each) => each.name !== name && each.name.startsWith(name))
    );
  }

  value(attribute: Attribute): void {
    const writer = this.#writer;
    const source = attribute.valueSpan && writer.at(attribute.valueSpan);
    if (attribute instanceof ng.TmplAstBoundAttribute) writer.expression(attribute.value, this.#quoteOf(attribute));
    else if (source && NAME_PATH.test(attribute.value)) {
      writer.code.glue('"', source.start, source.path);
      writer.name(attribute.value, source).glue('"', source.end, source.path);
    } else writer.code.write(JSON.stringify(attribute.value));
  }

  #attribute(attribute: Attribute): void {
    const writer = this.#writer;
    const { code } = writer;
    const type = attribute instanceof ng.TmplAstBoundAttribute ? attribute.type : ng.BindingType.Property;
    const isTwoWay = type === ng.BindingType.TwoWay;
    const key = writer.at(attribute.keySpan ?? attribute.sourceSpan);
    const targets = isTwoWay || type === ng.BindingType.Property ? this.#targetsOf(attribute.name, "inputs") : [];
    const namesAnother = this.#namesAnother(attribute);
    const [first, ...others] = targets;
    for (const other of others) this.#port(other, key, namesAnother).write(";\n");
    if (!first) {
      this.#plainAttribute(attribute, key);
      return;
    }

    const isSignal = first.port.kind !== "field";
    const change = isTwoWay ? this.#changeOf(attribute.name) : undefined;
    const changeEnd = change ? this.#port(change, key, false).length : 0;
    code.write(`${change ? "; " : ""}${isSignal ? "__set(" : ""}`);
    this.#port(first, key, namesAnother && !change);
    if (change) {
      const input = { start: code.length - first.port.field.length, end: code.length };
      const output = { start: changeEnd - change.port.field.length, end: changeEnd };
      code.companions.set(input.start, { ...output, spell: (name) => `${name}Change` });
      code.companions.set(output.start, { ...input, spell: withoutChange });
    }
    code.write(isSignal ? ", " : " = ");
    code.write(first.port.isTransformed ? "__untyped(" : isTwoWay ? "__unwrap(" : "(");
    this.value(attribute);
    code.write(isSignal ? "));\n" : ");\n");
  }

  /** The output that `[(name)]` listens to, where it and the input are two members that can be renamed together. */
  #changeOf(name: string): Target | undefined {
    const [[input], [output]] = [this.#targetsOf(name, "inputs"), this.#targetsOf(`${name}Change`, "outputs")];
    const isPlain = (target?: Target): boolean =>
      !!target?.isCertain && !target.port.isAliased && target.port.kind !== "model";
    return isPlain(input) && isPlain(output) ? output : undefined;
  }

  /** Of the DOM, or of a library's directive. */
  #plainAttribute(attribute: Attribute, key: FileSpan): void {
    const writer = this.#writer;
    const { code } = writer;
    const { name } = attribute;
    this.#reserve(name, key);
    if (attribute instanceof ng.TmplAstBoundAttribute) this.#plainValue(attribute, key);
    // A library may look a member up by it, as in `optionLabel="name"`. The value of a form has a key for each `name`.
    const isLibrarys =
      /[A-Z]/.test(name) ||
      (this.#tag instanceof ng.TmplAstElement && this.#tag.name.includes("-")) ||
      (name === "name" && attributesOf(this.#tag).some((each) => each.name === "ngModel"));
    if (!isLibrarys || !attribute.valueSpan || NAMES_NOTHING.test(name)) return;
    const span = writer.at(attribute.valueSpan);
    const written = writer.text.slice(span.start, span.end);
    const isBound = attribute instanceof ng.TmplAstBoundAttribute;
    const path = isBound ? (/^['"](.*)['"]$/.exec(written)?.[1] ?? "") : written;
    let start = span.start + Number(isBound);
    for (const part of NAME_PATH.test(path) ? path.split(".") : []) {
      code.write("__untyped().").anchor(part, writer.at({ start, end: start + part.length }));
      code.write(";\n");
      start += part.length + 1;
    }
  }

  #plainValue(attribute: ng.TmplAstBoundAttribute, key: FileSpan): void {
    const { code } = this.#writer;
    const name = attribute.type === ng.BindingType.Property ? attribute.name : "";
    let closing = ");\n";
    if (READS_KEYS.test(name)) {
      code.write("Object.keys(");
      closing = " as any);\n";
    } else if (name === "routerLink") {
      // An object among its commands becomes the parameters of a segment.
      code.write("JSON.stringify(");
    } else if (HOLDS_ITEMS.test(name)) {
      code.write("__lookUp([");
      for (const each of USUAL_KEYS) code.write('"').anchor(each, key).write('", ');
      code.write("], ");
    } else {
      code.write("[");
      closing = "];\n";
    }
    this.value(attribute);
    code.write(closing);
  }

  #event(event: ng.TmplAstBoundEvent): void {
    const writer = this.#writer;
    const { code } = writer;
    const key = writer.at(event.keySpan);
    const [first, ...others] = event.target ? [] : this.#targetsOf(event.name, "outputs");
    if (event.type === ng.ParsedEventType.TwoWay) {
      if (first && first.port.kind !== "model" && !this.#changeOf(withoutChange(event.name) ?? ""))
        this.#port(first, key, true).write(";\n");
      return;
    }
    for (const other of others) this.#port(other, key, false).write(";\n");
    if (!first) this.#reserve(event.name, key);
    writeHandler(writer, event.handler, this.#quoteOf(event), () => {
      if (!first) return domEvent(writer, event.name);
      code.write("__payload(");
      this.#port(first, key, false).write(")");
    });
  }

  /** Declares a name that no directive here has, so that a port which is renamed to it shows as a capture. */
  #reserve(name: string, key: FileSpan): void {
    if (this.directives.length > 0 && /^[\w$]+$/.test(name))
      this.#writer.code
        .write("({ ")
        .name(name, key, () => undefined)
        .write(": 0 });\n");
  }

  #port({ directive, port, isCertain }: Target, key: FileSpan, namesAnother: boolean): Writer["code"] {
    const writer = this.#writer;
    const { code } = writer;
    const { field } = port;
    code.write("(null! as ");
    writeClassType(writer.code, directive, key).write(").");
    if (port.isAliased) return code.derived(field, key);
    if (!isCertain) return code.anchor(field, key, `More than one directive may take ${port.name} here.`);
    if (namesAnother)
      return code.anchor(field, key, `Angular makes the name of another binding from ${port.name} here.`);
    if (`${writer.text.slice(key.start, key.end)}Change` === field) return code.name(field, key, withoutChange);
    const isChangeEvent = port.kind === "model" && writer.text.slice(key.start, key.end) === `${field}Change`;
    return isChangeEvent ? code.name(field, key, (name) => `${name}Change`) : writer.name(field, key);
  }

  #targetsOf(name: string, side: "inputs" | "outputs"): Target[] {
    const targets = this.directives.flatMap((rivals) =>
      rivals.flatMap((directive) => {
        const port = this.#writer.scope.portsOf(directive, side).find((each) => each.name === name);
        return port ? [{ directive, port, isCertain: rivals.length === 1 }] : [];
      }),
    );
    // One attribute that feeds two directives cannot follow a rename in just one of them.
    return targets.length > 1 ? targets.map((each) => ({ ...each, isCertain: false })) : targets;
  }

  #quoteOf({ sourceSpan }: Attribute | ng.TmplAstBoundEvent): string | undefined {
    const { start, end } = this.#writer.at(sourceSpan);
    const before = this.#writer.text.slice(this.#writer.at(this.#tag.startSourceSpan).start, start);
    const written = isStructural(this.#tag) ? before.slice(before.lastIndexOf("*")) : "";
    return /=\s*(["'])/.exec(written + this.#writer.text.slice(start, end))?.[1];
  }
}

function withoutChange(name: string): string | undefined {
  return /^(.+)Change$/.exec(name)?.[1];
}

/** The block ends in a return, so that what a handler assigns narrows no type after it. */
export function writeHandler(writer: Writer, handler: ng.AST, quote: string | undefined, payload: () => void): void {
  writer.code.write("if (__maybe()) { const $event = ");
  payload();
  writer.code.write("; ");
  writer.withLocals(["$event"], () => writer.expression(handler, quote).write("; return; }\n"));
}

export function domEvent({ code }: Writer, name: string): void {
  code.write(`null! as __Event<${JSON.stringify(name.replace(/^\w+:|\..*/g, ""))}>`);
}
