// Writes the structure of a template as statements, so that the compiler scopes its variables and narrows its types.
//
//   @for (item of items; track item.id) {          for (const item of (this.items)!) { (item.id);
//     {{ item.cost }}                                (item.cost);
//   }                                              }

import * as ng from "@angular/compiler";
import { type Attribute, attributesOf, Bindings, isStructural, type Tag } from "./bindings.js";
import type { Quoted } from "./classes.js";
import { type Writer, writeClassName, writeClassType } from "./writer.js";

const FORM_DIRECTIVES = new Map([
  ["ngForm", "NgForm"],
  ["ngModel", "NgModel"],
]);

export class TemplateWriter {
  readonly #writer: Writer;
  readonly #code: Writer["code"];
  readonly #viewQueries: readonly Quoted[];
  /** The variable that holds the form group around the current element. */
  #form = "__untyped()";

  constructor(writer: Writer, viewQueries: readonly Quoted[]) {
    this.#writer = writer;
    this.#code = writer.code;
    this.#viewQueries = viewQueries;
  }

  /** A view is the whole template, or the body of a block or an `<ng-template>`. Its `#references` are hoisted. */
  view(nodes: readonly ng.TmplAstNode[]): void {
    const members = membersOf(nodes);
    const tags = members.filter(isTag);
    const lets = members.filter((node) => node instanceof ng.TmplAstLetDeclaration);
    const names = [...tags.flatMap(({ references }) => references), ...lets].map(({ name }) => name);
    this.#writer.withLocals(names, () => {
      this.#code.write("{\n");
      for (const tag of tags) for (const reference of tag.references) this.#reference(tag, reference);
      for (const node of nodes) this.#node(node);
      this.#code.write("}\n");
    });
  }

  #node(node: ng.TmplAstNode): void {
    const [writer, code] = [this.#writer, this.#code];
    if (node instanceof ng.TmplAstBoundText) writer.expression(node.value).write(";\n");
    else if (node instanceof ng.TmplAstElement) this.#element(node);
    else if (node instanceof ng.TmplAstTemplate) this.#template(node);
    else if (node instanceof ng.TmplAstIfBlock) this.#branches(node.branches);
    else if (node instanceof ng.TmplAstForLoopBlock) this.#loop(node);
    else if (node instanceof ng.TmplAstSwitchBlock) this.#switch(node);
    else if (node instanceof ng.TmplAstDeferredBlock) this.#deferred(node);
    else if (node instanceof ng.TmplAstContent) this.view(node.children);
    else if (node instanceof ng.TmplAstLetDeclaration) {
      code.write("const ");
      writer.variable(node.name, writer.at(node.nameSpan)).write(" = ");
      writer.expression(node.value).write(";\n");
    } else if (node instanceof ng.TmplAstIcu) {
      for (const part of Object.values({ ...node.placeholders, ...node.vars })) this.#node(part);
    } else if (!(node instanceof ng.TmplAstText)) code.unmapped.push(writer.at(node.sourceSpan));
  }

  #element(element: ng.TmplAstElement): void {
    const [writer, code, outer] = [this.#writer, this.#code, this.#form];
    const bindings = new Bindings(writer, element);
    const group = element.inputs.find(({ name }) => name === "formGroup");
    const member = attributesOf(element).find(({ name }) => /^form(?:Control|Group|Array)Name$/.test(name));
    if (group) {
      this.#form = this.#hold(() => bindings.value(group));
    }
    if (member) {
      this.#form = this.#hold(() => {
        code.write(`${this.#form}!.controls[`);
        bindings.value(member);
        code.write("]");
      });
    }
    bindings.write([group, member]);
    for (const child of element.children) this.#node(child);
    this.#form = outer;
  }

  #template(template: ng.TmplAstTemplate): void {
    const [writer, code] = [this.#writer, this.#code];
    const bindings = new Bindings(writer, template);
    const bound = attributesOf(template).filter((each) => each instanceof ng.TmplAstBoundAttribute);
    const [condition, list] = ["ngIf", "ngForOf"].map((name) => bound.find((each) => each.name === name));
    const library = condition || list || bindings.directives.length > 0 ? undefined : this.#libraryOf(template);
    bindings.write(library ? bound : [condition, list]);
    const context = writer.newVariable();
    let read = (key: string, source?: ng.ParseSourceSpan): unknown =>
      source ? code.write(`${context}.`) && writer.name(key, writer.at(source)) : code.write(`${context}.$implicit`);

    if (condition) {
      const value = template.variables.length > 0 ? this.#hold(() => bindings.value(condition)) : undefined;
      code.write(`if (${value ?? ""}`);
      if (!value) bindings.value(condition);
      code.write(") ");
      read = () => code.write(value ?? "");
    } else if (list) {
      const items = this.#hold(() => bindings.value(list));
      code.write(`for (const ${context} of ${items}!) `);
      read = (key) => code.write(key === "$implicit" ? context : key === "ngForOf" ? `${items}!` : loopValueOf(key));
    } else {
      code.write(`const ${context}: any = null;\n`);
      if (library) this.#libraryGuard(library, bindings, bound, context);
      for (const directive of bindings.directives.flat().filter(({ hasContextGuard }) => hasContextGuard)) {
        const use = writer.at(template.startSourceSpan);
        code.write("if ((null! as typeof ");
        writeClassName(writer.code, directive, use)
          .write(").")
          .anchor("ngTemplateContextGuard", use)
          .write("(null! as ");
        writeClassType(writer.code, directive, use).write(`, ${context})) `);
      }
    }
    this.#body(template.variables, template.children, ({ value, valueSpan }) =>
      value === "" || value === "$implicit" ? read("$implicit") : read(value, valueSpan),
    );
  }

  /** The imported class of a library's structural directive, which by convention is called as its selector is. */
  #libraryOf(template: ng.TmplAstTemplate): string | undefined {
    const selector = isStructural(template) ? template.templateAttrs[0]?.name.toLowerCase() : undefined;
    if (template.variables.length === 0) return undefined;
    return this.#writer.scope.owner.lists.imports.find(
      (each) => each && selector === each.name.replace(/Directive$/, "").toLowerCase(),
    )?.local;
  }

  #libraryGuard(library: string, bindings: Bindings, inputs: readonly Attribute[], context: string): void {
    const values = inputs.map((input) => `${JSON.stringify(input.name)}: ${this.#hold(() => bindings.value(input))}`);
    const use = this.#writer.at(inputs[0]?.sourceSpan ?? { start: 0, end: 0 });
    this.#code.write("if (").derived(`${library}.ngTemplateContextGuard(__create(${library})({ ${values} })`, use);
    this.#code.write(`, ${context})) `);
  }

  #branches([branch, ...rest]: readonly ng.TmplAstIfBlockBranch[]): void {
    const [writer, code] = [this.#writer, this.#code];
    if (!branch?.expression) {
      this.view(branch?.children ?? []);
      return;
    }
    const { expression, expressionAlias: alias } = branch;
    const value = alias ? this.#hold(() => writer.expression(expression)) : undefined;
    code.write(`if (${value ?? ""}`);
    if (!value) writer.expression(expression);
    code.write(") ");
    this.#body(alias ? [alias] : [], branch.children, () => code.write(value ?? ""));
    code.write("else {");
    this.#branches(rest);
    code.write("}\n");
  }

  #loop({ item, expression, contextVariables, trackBy, children, empty }: ng.TmplAstForLoopBlock): void {
    const [writer, code] = [this.#writer, this.#code];
    const [items, each] = [this.#hold(() => writer.expression(expression)), writer.newVariable()];
    code.write(`for (const ${each} of ${items}!) `);
    const writeValue = (variable: ng.TmplAstVariable): unknown =>
      code.write(variable === item ? each : loopValueOf(variable.value));
    this.#body([item, ...contextVariables], children, writeValue, trackBy);
    if (empty) this.view(empty.children);
  }

  #switch({ expression, groups }: ng.TmplAstSwitchBlock): void {
    const [writer, code] = [this.#writer, this.#code];
    code.write("switch (");
    writer.expression(expression).write(") {\n");
    for (const { cases, children } of groups) {
      for (const { expression: label } of cases) {
        code.write(label ? "case " : "default");
        (label ? writer.expression(label) : code).write(": ");
      }
      this.view(children);
      code.write("break;\n");
    }
    code.write("}\n");
  }

  #deferred(block: ng.TmplAstDeferredBlock): void {
    const writer = this.#writer;
    for (const trigger of [block.triggers, block.prefetchTriggers, block.hydrateTriggers].flatMap(Object.values)) {
      if (trigger instanceof ng.TmplAstBoundDeferredTrigger) writer.use(trigger.value);
      // `on viewport(banner)` names a reference, which may lie in the placeholder.
      else if (trigger?.reference) this.#code.unmapped.push(writer.at(trigger.sourceSpan));
    }
    for (const part of [block, block.placeholder, block.loading, block.error]) if (part) this.view(part.children);
  }

  /** A block that declares variables. `track` sees them too. */
  #body(
    variables: readonly ng.TmplAstVariable[],
    children: readonly ng.TmplAstNode[],
    writeValue: (variable: ng.TmplAstVariable) => unknown,
    track?: ng.AST,
  ): void {
    const [writer, code] = [this.#writer, this.#code];
    code.write("{ ");
    for (const variable of variables) {
      const source = writer.at(variable.keySpan);
      code.write("const ");
      // Such as `$index`, which is there without being written.
      (source.start === source.end ? code.write(variable.name) : writer.variable(variable.name, source)).write(" = ");
      writeValue(variable);
      code.write("; ");
    }
    const names = variables.map(({ name }) => name);
    writer.withLocals(names, () => {
      if (track) writer.use(track);
      this.view(children);
    });
    code.write("}\n");
  }

  #reference(tag: Tag, { name, value, keySpan }: ng.TmplAstReference): void {
    const [writer, code] = [this.#writer, this.#code];
    const source = writer.at(keySpan);
    if (!/^[A-Za-z_$][\w$]*$/.test(name)) return;
    const [directive, rival] =
      new Bindings(writer, tag).directives.find(([each]) =>
        value ? each?.exportAs.includes(value) : each?.kind === "Component",
      ) ?? [];
    code.write("const ");
    writer.variable(name, source).write(" = null! as ");
    if (directive && !rival) writeClassType(writer.code, directive, source);
    else if (FORM_DIRECTIVES.has(value)) code.write(`import("@angular/forms").${FORM_DIRECTIVES.get(value)}`);
    else code.write(tag instanceof ng.TmplAstElement && !value ? `__Element<${JSON.stringify(tag.name)}>` : "any");
    code.write(";\n");
    for (const query of this.#viewQueries.filter(({ text }) => text === name))
      writer.variable(name, { path: code.path, start: query.start, end: query.end }).write(";\n");
    if (writer.scope.isQueriedAsContent(name))
      code.anchor(name, source, `A content query may find #${name} by its name.`).write(";\n");
  }

  /** Declares a variable for a value. */
  #hold(writeValue: () => unknown): string {
    const variable = this.#writer.newVariable();
    this.#code.write(`const ${variable} = `);
    writeValue();
    this.#code.write(";\n");
    return variable;
  }
}

function isTag(node: ng.TmplAstNode): node is Tag {
  return node instanceof ng.TmplAstElement || node instanceof ng.TmplAstTemplate;
}

/** The nodes of one view. */
function membersOf(nodes: readonly ng.TmplAstNode[]): ng.TmplAstNode[] {
  return nodes.flatMap((node) => [node, ...(node instanceof ng.TmplAstElement ? membersOf(node.children) : [])]);
}

function loopValueOf(key: string): string {
  return /index|count/.test(key) ? "0 as number" : "__maybe()";
}
