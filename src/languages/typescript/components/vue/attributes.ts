import {
  type AttributeNode,
  type DirectiveNode,
  type ElementNode,
  NodeTypes,
  type SimpleExpressionNode,
} from "@vue/compiler-core";
import { lookUpOf } from "../list-keys.js";
import { camelCase, kebabCase, pascalCase } from "../spellings.js";
import type { VirtualCode } from "../virtual-code.js";
import { type Expressions, spanOfNode, spelledLike, writeKey } from "./expressions.js";
import type { Name } from "./script.js";

const STRUCTURAL = /^(if|else|else-if|for|slot|pre|once|cloak)$/;
const BUILT_IN = /^(bind|model|show|html|text|memo)$/;
/** Vue takes these for itself, or hands them to the root element. */
const NO_PROP = /^(key|ref|is|class|style|(data|aria)-.*)$/;
const IS_FUNCTION = /^((Optional)?MemberExpression|(Arrow)?FunctionExpression)$/;

const DIRECTIVE_HOOKS = ["created", "beforeMount", "mounted", "beforeUpdate", "updated", "beforeUnmount", "unmounted"];

export function directiveOf({ props }: ElementNode, name: string): DirectiveNode | undefined {
  return props.find((prop): prop is DirectiveNode => prop.type === NodeTypes.DIRECTIVE && prop.name === name);
}

/** An attribute as it is written, or as it is bound. */
export function attributeOf(
  { props }: ElementNode,
  name: string,
): { written?: AttributeNode | undefined; bound?: DirectiveNode | undefined } {
  return {
    written: props.find((prop): prop is AttributeNode => prop.type === NodeTypes.ATTRIBUTE && prop.name === name),
    bound: props.find(
      (prop): prop is DirectiveNode =>
        prop.type === NodeTypes.DIRECTIVE && prop.name === "bind" && argumentOf(prop)?.text === name,
    ),
  };
}

/** Undefined where there is none, or it is computed. */
export function argumentOf({ arg }: DirectiveNode): Name | undefined {
  return arg?.type === NodeTypes.SIMPLE_EXPRESSION && arg.isStatic
    ? { text: arg.content, ...spanOfNode(arg) }
    : undefined;
}

export function textOf({ value }: AttributeNode): Name | undefined {
  if (!value) return undefined;
  const start = value.loc.start.offset + Number(/^["']/.test(value.loc.source));
  return { text: value.content, start, end: start + value.content.length };
}

/** The event of a `v-model` goes by the name of its prop. */
export function modelOf({ text, start, end }: Name): Name | undefined {
  return text.startsWith("update:")
    ? { text: text.slice("update:".length), start: start + "update:".length, end }
    : undefined;
}

export class Attributes {
  readonly #code: VirtualCode;
  readonly #expressions: Expressions;
  #count = 0;

  constructor(expressions: Expressions) {
    this.#code = expressions.code;
    this.#expressions = expressions;
  }

  /** The inside of the object that a component or a slot is given. */
  writeProps(element: ElementNode, receiver: "component" | "slot"): void {
    const code = this.#code;
    const isProp = (name: string): boolean => (receiver === "slot" ? name !== "name" : !NO_PROP.test(name));
    for (const prop of element.props) {
      if (prop.type === NodeTypes.ATTRIBUTE) {
        if (!isProp(prop.name)) continue;
        writeKey(code, { text: prop.name, ...spanOfNode({ loc: prop.nameLoc }) }, spelledLike(prop.name));
        const value = textOf(prop);
        if (!value?.text) code.write(": __any, ");
        else if (/^[^"\\\r\n&]*$/.test(prop.value?.loc.source.slice(1, -1) ?? ""))
          code.write(': "').copy(value).write('", ');
        else code.write(`: ${JSON.stringify(value.text)}, `);
        continue;
      }
      const name = argumentOf(prop);
      if ((prop.name !== "bind" && prop.name !== "model") || (prop.arg && !(name && isProp(name.text)))) continue;
      const spell = spelledLike(name?.text ?? "");
      if (name && !prop.exp) {
        const value = camelCase(name.text);
        writeKey(code, name, (key) => (prop.modifiers.length > 0 ? undefined : `${spell(key)}="${value}"`));
        code.write(": ");
        this.#writeShorthandValue(prop, name);
      } else {
        const { start } = spanOfNode(prop);
        if (name) writeKey(code, name, spell);
        else if (prop.name === "model")
          code.name("modelValue", { start, end: start + "v-model".length }, (key) => `v-model:${spell(key)}`);
        code.write(name || prop.name === "model" ? ": " : "...");
        this.#expressions.write(prop.exp);
      }
      code.write(", ");
    }
  }

  /** All that its attributes do besides passing props. `instance` is the variable of a component. */
  writeEffects(element: ElementNode, instance: string | undefined): void {
    const code = this.#code;
    for (const prop of element.props) {
      if (prop.type === NodeTypes.ATTRIBUTE) {
        const name = prop.name === "ref" ? textOf(prop) : undefined;
        const isVariable =
          name &&
          this.#expressions.isBound(name.text) &&
          !new RegExp(`useTemplateRef.*\\(["']${name.text.replaceAll("$", "\\$")}["']`).test(code.source);
        if (isVariable) code.write("void ").name(name.text, name).write(";\n");
        else if (name && /^[\w$]+$/.test(name.text) && code.source.includes("$refs"))
          code.write("__any.").name(name.text, name).write(";\n");
        continue;
      }
      if (STRUCTURAL.test(prop.name)) continue;
      const name = argumentOf(prop);
      if (prop.arg && !name) {
        this.writeDynamicArgument(prop);
        code.write(";\n");
      }
      if (prop.name === "on" && prop.arg) this.#writeListener(prop, name, instance);
      else if (prop.name === "model") this.#writeModel(prop);
      else if (prop.name !== "bind" || !instance || (prop.arg && (!name || NO_PROP.test(name.text))))
        this.#writeValue(prop, name);
    }
  }

  writeDynamicArgument({ arg }: DirectiveNode): void {
    const { loc, ...rest } = arg as SimpleExpressionNode;
    const inside = {
      ...loc,
      start: { ...loc.start, offset: loc.start.offset + 1 },
      end: { ...loc.end, offset: loc.end.offset - 1 },
    };
    this.#expressions.write({ ...rest, loc: inside });
  }

  #writeShorthandValue({ modifiers }: DirectiveNode, name: Name): void {
    const spell = (value: string): string | undefined =>
      modifiers.length > 0 || value.includes('"') ? undefined : `${name.text}="${value}"`;
    this.#expressions.writeName({ ...name, text: camelCase(name.text) }, spell);
  }

  #writeValue(directive: DirectiveNode, name: Name | undefined): void {
    const code = this.#code;
    const variable = `v${pascalCase(directive.name)}`;
    if (!BUILT_IN.test(directive.name) && this.#expressions.isBound(variable)) {
      const { start } = spanOfNode(directive);
      const span = { start, end: start + directive.name.length + 2 };
      code
        .anchor(lookUpOf(DIRECTIVE_HOOKS), span)
        .name(variable, span, (text) => (/^v[A-Z]/.test(text) ? kebabCase(text) : undefined))
        .write(");\n");
    }
    if (!directive.exp && !(name && directive.name === "bind")) return;
    // The keys of such an object become classes, styles, attributes or events.
    const goesByKeys = name
      ? /^(class|style)$/.test(name.text)
      : !BUILT_IN.test(directive.name) || directive.name === "bind";
    code.write(directive.name === "on" ? "Object.keys(" : goesByKeys ? "JSON.stringify(" : "void (");
    if (directive.exp) this.#expressions.write(directive.exp);
    else if (name) this.#writeShorthandValue(directive, name);
    code.write(directive.name === "on" ? " || {});\n" : ");\n");
  }

  /** The `throw` keeps an assignment from narrowing the types in the rest of the template. */
  #writeModel({ exp }: DirectiveNode): void {
    this.#code.write("if (__any) { ");
    this.#expressions.write(exp);
    this.#code.write(" = __any; throw 0; }\n");
  }

  #writeListener({ exp }: DirectiveNode, event: Name | undefined, instance: string | undefined): void {
    const code = this.#code;
    const listener = `__listener${this.#count++}`;
    const key = camelCase(event?.text ?? "");
    const model = event && modelOf(event);
    if (!event) code.write(`const ${listener} = __any;\n`);
    else if (!instance) code.write(`var ${listener}: __Native<${JSON.stringify(event.text)}>;\n`);
    else {
      const fallback = `{ ${JSON.stringify(key)}: __Listener<typeof ${instance}, ${JSON.stringify(`on${pascalCase(key)}`)}> }`;
      code.write(
        `var ${listener}Events: __EventsOf<typeof ${instance}, ${fallback}>;\nconst ${listener} = ${listener}Events`,
      );
      if (model)
        code
          .write(`[${JSON.stringify(key)}];\nvoid ${instance}.$props?.`)
          .name(camelCase(model.text), model, spelledLike(model.text));
      else if (/^[\w$]+$/.test(key)) code.write(".").name(key, event, spelledLike(event.text));
      else code.write('["').name(key, event, spelledLike(event.text)).write('"]');
      code.write(";\n");
    }
    const ast = (exp as SimpleExpressionNode | undefined)?.ast;
    if (!exp) return;
    if (ast === null || (ast && IS_FUNCTION.test(ast.type))) {
      code.write(`__on(${listener})(`);
      this.#expressions.write(exp, { isHandler: true });
      code.write(");\n");
      return;
    }
    code.write(`if (__any) { const $event = __first(${listener});\n`);
    this.#expressions.withLocals(["$event"], () =>
      this.#expressions.write(exp, { isBare: ast !== false && ast?.type === "Program" }),
    );
    code.write(";\nthrow 0; }\n");
  }
}
