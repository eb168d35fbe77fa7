// A template as statements.
//
//   <li v-for="item in items" v-text="item.name" />      for (const [item] of __each((items.value))) { (item.name); }
//   <price-tag :unit-price="3" />                        __use(PriceTag)({ unitPrice: (3) });

import {
  type DirectiveNode,
  type ElementNode,
  type ExpressionNode,
  extractIdentifiers,
  NodeTypes,
  type SimpleExpressionNode,
  type TemplateChildNode,
} from "@vue/compiler-core";
import { isHTMLTag, isSVGTag } from "@vue/shared";
import type { Host } from "../framework.js";
import { importSpecifierOf } from "../imports.js";
import { camelCase, kebabCase, pascalCase } from "../spellings.js";
import type { VirtualCode } from "../virtual-code.js";
import { Attributes, argumentOf, attributeOf, directiveOf, textOf } from "./attributes.js";
import type { AutomaticNames } from "./automatic-names.js";
import { writeDataKeys } from "./data-keys.js";
import { type Expressions, spanOfNode } from "./expressions.js";
import { specifierOfRegistered } from "./registered.js";
import type { Name, Script } from "./script.js";

/** One `<slot>`, and the variable that holds what it passes. */
interface Outlet {
  name: Name | undefined;
  variable: string;
}

const BUILT_IN = /^(Transition|TransitionGroup|KeepAlive|Teleport|Suspense)$/;

export class TemplateWriter {
  readonly outlets: Outlet[] = [];
  readonly #code: VirtualCode;
  readonly #expressions: Expressions;
  readonly #attributes: Attributes;
  readonly #script: Script;
  readonly #automatic: AutomaticNames;
  readonly #host: Host;
  #count = 0;

  constructor(expressions: Expressions, script: Script, automatic: AutomaticNames, host: Host) {
    this.#code = expressions.code;
    this.#expressions = expressions;
    this.#attributes = new Attributes(expressions);
    this.#script = script;
    this.#automatic = automatic;
    this.#host = host;
  }

  /** `owner` is the variable of the component whose slots they fill. */
  writeChildren(children: readonly TemplateChildNode[], owner?: string): void {
    const code = this.#code;
    let isInChain = false;
    for (const child of children) {
      if (child.type === NodeTypes.INTERPOLATION) {
        // Vue prints an object with its keys.
        code.write("JSON.stringify");
        this.#expressions.write(child.content);
        code.write(";\n");
        isInChain = false;
      }
      if (child.type !== NodeTypes.ELEMENT) continue;
      const condition = directiveOf(child, "if") ?? directiveOf(child, "else-if");
      if (isInChain && (condition?.name === "else-if" || directiveOf(child, "else"))) code.write("else ");
      if (condition) {
        code.write("if (");
        this.#expressions.write(condition.exp);
        code.write(") ");
      }
      code.write("{\n");
      this.#writeLoop(child, () => this.#writeElement(child, owner));
      code.write("}\n");
      isInChain = condition !== undefined;
    }
  }

  #writeLoop(element: ElementNode, writeBody: () => void): void {
    const code = this.#code;
    const loop = directiveOf(element, "for")?.forParseResult;
    if (!loop) {
      writeBody();
      return;
    }
    const aliases = [loop.value, loop.key, loop.index];
    const source = `__list${this.#count++}`;
    if (loop.key) {
      code.write("for (const __key in ");
      this.#expressions.write(loop.source);
      code.write(");\n");
    }
    code.write(`const ${source} = __each(`);
    this.#expressions.write(loop.source);
    code.write(");\nfor (const [");
    for (const alias of aliases) {
      if (alias) this.#expressions.write(alias, { isBare: true, isPattern: true });
      code.write(", ");
    }
    code.write(`] of ${source}) {\n`);
    this.#expressions.withLocals(aliases.flatMap(namesIn), writeBody);
    code.write("}\n");
  }

  #writeElement(element: ElementNode, owner: string | undefined): void {
    const slot = directiveOf(element, "slot");
    if (element.tag === "template" && slot) this.#writeSlot(slot, element, owner ?? "__any", undefined);
    else if (element.tag === "slot") this.#writeOutlet(element);
    else this.#writeRendered(element, slot);
  }

  #writeRendered(element: ElementNode, slot: DirectiveNode | undefined): void {
    const instance = this.#isComponent(element) ? this.#writeComponent(element) : undefined;
    this.#attributes.writeEffects(element, instance);
    if (slot && instance) this.#writeSlot(slot, element, instance, instance);
    else this.writeChildren(element.children, instance);
  }

  #isComponent({ tag }: ElementNode): boolean {
    if (BUILT_IN.test(pascalCase(tag))) return false;
    if (/^[A-Z]|[-.]|^component$/.test(tag)) return true;
    return !isHTMLTag(tag) && !isSVGTag(tag) && this.#bindingOf(tag) !== undefined;
  }

  #bindingOf(tag: string): string | undefined {
    return [tag, camelCase(tag), pascalCase(tag)].find((name) => this.#expressions.isBound(name));
  }

  #writeComponent(element: ElementNode): string {
    const code = this.#code;
    const instance = `__instance${this.#count++}`;
    const { start, end } = spanOfNode(element);
    const opening = { start: start + 1, end: start + 1 + element.tag.length };
    code.write(`const ${instance} = __use(`);
    if (/^component$/i.test(element.tag)) this.#expressions.write(attributeOf(element, "is").bound?.exp);
    else this.#writeTag(element.tag, opening.start);
    code.write(")(").anchor("{", opening);
    this.#attributes.writeProps(element, "component");
    code.write("});\n");
    writeDataKeys(this.#expressions, element, !this.#isOwn(element.tag));
    const closing = code.source.lastIndexOf(`</${element.tag}`, end);
    if (!element.isSelfClosing && closing > start && !/^component$/i.test(element.tag)) {
      code.write("__use(");
      this.#writeTag(element.tag, closing + 2);
      code.write(");\n");
    }
    return instance;
  }

  /** Whether a tag is a component of the workspace, as far as its file can tell. */
  #isOwn(tag: string): boolean {
    const name = pascalCase(tag);
    const binding = this.#bindingOf(tag);
    const specifier = importSpecifierOf(this.#code.source, binding ?? name);
    if (specifier !== undefined) return /^[.~]|^@@?\/|\.vue$/.test(specifier);
    return (
      binding !== undefined ||
      this.#automatic.hasComponent(name) ||
      specifierOfRegistered(this.#host, this.#code.path, name) !== undefined
    );
  }

  #writeTag(tag: string, start: number): void {
    const code = this.#code;
    const span = { start, end: start + tag.length };
    const spell = (name: string): string | undefined => {
      if (!/^[\w$]+$/.test(name)) return undefined;
      // In lower case, a name of one word might be an element of HTML.
      return /[A-Z]/.test(tag) || !kebabCase(name).includes("-") ? pascalCase(name) : kebabCase(name);
    };
    const binding = this.#bindingOf(tag);
    const name = { ...span, text: pascalCase(tag) };
    if (tag.includes(".")) code.copy(span);
    else if (binding) this.#expressions.writeName({ ...span, text: binding }, spell, true);
    else if (this.#script.options.get("components")?.getText().includes(name.text))
      code.write("__components.").name(name.text, span, spell);
    else if (this.#automatic.useComponent(name)) code.name(name.text, span, spell);
    else {
      const specifier = specifierOfRegistered(this.#host, code.path, name.text);
      if (specifier === undefined) code.write("__globals.").name(name.text, span, spell);
      else {
        code.write("__registered<").derived(`typeof import(${JSON.stringify(specifier)}).default`, span);
        code
          .write(">(__globals.")
          .anchor(name.text, span, `The application registers ${name.text} by a string.`)
          .write(")");
      }
    }
  }

  #writeSlot(slot: DirectiveNode, element: ElementNode, instance: string, owner: string | undefined): void {
    const code = this.#code;
    const name = argumentOf(slot);
    const slots = `__slots${this.#count++}`;
    code.write(`var ${slots}: __SlotsOf<typeof ${instance}>;\nconst `);
    if (slot.exp) this.#expressions.write(slot.exp, { isBare: true, isPattern: true });
    else code.write(`${slots}Props`);
    code.write(` = __first(${slots}[`);
    if (name) code.write('"').name(name.text, name).write('"');
    else if (slot.arg) this.#attributes.writeDynamicArgument(slot);
    else code.write('"default"');
    code.write("]);\n");
    this.#expressions.withLocals(namesIn(slot.exp), () => this.writeChildren(element.children, owner));
  }

  #writeOutlet(element: ElementNode): void {
    const code = this.#code;
    const { written, bound } = attributeOf(element, "name");
    const name = written && textOf(written);
    const variable = `__outlet${this.#count++}`;
    const isDeclared = this.#script.macros.has("defineSlots");
    if (bound) {
      this.#expressions.write(bound.exp);
      code.write(";\n");
    } else this.outlets.push({ name, variable });
    if (!isDeclared || bound) code.write(`var ${variable} = ({`);
    else if (name) code.write('__ownSlots["').name(name.text, name).write('"]?.({');
    else code.write("__ownSlots.default?.({");
    if (
      name &&
      !isDeclared &&
      this.outlets.findIndex((each) => each.name?.text === name.text) === this.outlets.length - 1
    )
      code.declare(name, "String", "slot");
    this.#attributes.writeProps(element, "slot");
    code.write("});\n");
    this.writeChildren(element.children);
  }

  /** What the component passes to each of its slots. */
  writeOutlets(): void {
    const code = this.#code;
    code.write("return {");
    for (const { name, variable } of this.#script.macros.has("defineSlots") ? [] : this.outlets) {
      if (name) code.write('"').name(name.text, name).write('"');
      code.write(`${name ? "" : "default"}: ${variable}, `);
    }
    code.write("};\n");
  }
}

/** The variables that a loop's alias or a slot's parameter declares. */
function namesIn(node: ExpressionNode | undefined): string[] {
  const { ast, content } = (node ?? {}) as Partial<SimpleExpressionNode>;
  if (!ast) return content ? [content] : [];
  return ast.type === "ArrowFunctionExpression"
    ? ast.params.flatMap((each) => extractIdentifiers(each).map(({ name }) => name))
    : [];
}
