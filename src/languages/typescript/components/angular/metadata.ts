// Reads what Angular's decorators and signal functions say about the classes of a file, from the syntax alone.

import * as ts from "typescript/ast";
import {
  childrenOf,
  hasModifier,
  isQuoted,
  nameChildOf,
  nameSpanOf,
  spanOf,
  unwrap,
  walk,
} from "../../syntax/nodes.js";
import type { AngularClass, ClassSource, Port, Quoted, Reference } from "./classes.js";

const KINDS = ["Component", "Directive", "Pipe", "NgModule"] as const;

export function readClasses(path: string, sourceFile: ts.SourceFile): ClassSource[] {
  const reader = new MetadataReader(path, sourceFile);
  const classes: ClassSource[] = [];
  walk(sourceFile, (node) => {
    const found = ts.isClassDeclaration(node) ? reader.read(node) : undefined;
    if (found) classes.push(found);
  });
  return classes;
}

class MetadataReader {
  readonly #path: string;
  readonly #imports = new Map<string, Reference>();

  constructor(path: string, sourceFile: ts.SourceFile) {
    this.#path = path;
    for (const { importClause, moduleSpecifier } of sourceFile.statements.filter(ts.isImportDeclaration)) {
      const specifier = isQuoted(moduleSpecifier) ? moduleSpecifier.text : "";
      const add = (local: string, name: string): unknown => this.#imports.set(local, { local, name, specifier });
      const bindings = importClause?.namedBindings;
      if (importClause?.name) add(importClause.name.text, "default");
      if (bindings && ts.isNamespaceImport(bindings)) add(bindings.name.text, "*");
      else for (const { name, propertyName } of bindings?.elements ?? []) add(name.text, (propertyName ?? name).text);
    }
  }

  read(node: ts.ClassDeclaration): ClassSource | undefined {
    const call = decoratorCallsOf(node).find((each) => KINDS.some((kind) => kind === this.#calleeOf(each)));
    if (!call) return undefined;
    const [argument] = call.arguments;
    const options = propertiesOf(argument);
    const name = node.name?.text ?? "";
    const base = node.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
    const listOf = (key: string): (Reference | undefined)[] =>
      elementsOf(options.get(key)).map((each) => this.#referenceOf(each));
    const [selector, pipeName] = [quoted(options.get("selector")), quoted(options.get("name"))];
    const found: ClassSource = {
      summary: {
        path: this.#path,
        kind: this.#calleeOf(call) as AngularClass["kind"],
        name,
        isExported: hasModifier(node, ts.SyntaxKind.ExportKeyword),
        isDefaultExport: hasModifier(node, ts.SyntaxKind.DefaultKeyword),
        typeParameters: (node.typeParameters ?? []).map((each) => ({ name: each.name.text, text: each.getText() })),
        base: base && this.#referenceOf(childrenOf(base)[0]),
        selector: selector?.text,
        exportAs: quoted(options.get("exportAs"))?.text.split(/\s*,\s*/) ?? [],
        pipeName: pipeName?.text,
        inputs: [],
        outputs: [],
        hasContextGuard: false,
        contentQueries: [],
        lists: { imports: listOf("imports"), declarations: listOf("declarations"), exports: listOf("exports") },
      },
      span: spanOf(node),
      nameSpan: nameSpanOf(node.name ?? call),
      keepsItself: !base && !/\bthis\b(?!\s*[.?!])/.test(node.getText()),
      isTopLevel: ts.isSourceFile(node.parent) && name !== "",
      selector,
      pipeName,
      template: quoted(options.get("template")),
      templateUrl: quoted(options.get("templateUrl")),
      unread: ["selector", "template", "templateUrl"]
        .flatMap((key) => options.get(key) ?? [])
        .filter((value) => !quoted(value))
        .concat(argument && !isPlainObject(argument) ? [argument] : [])
        .map(nameSpanOf),
      host: [],
      memberNames: [],
      aliases: [],
      exposed: [],
      viewQueries: [],
      hostProperties: [],
    };
    this.#readOptions(found, options);
    const parameters = node.members.filter(ts.isConstructorDeclaration).flatMap((each) => [...each.parameters]);
    for (const member of [...node.members, ...parameters]) this.#readMember(found, member);
    return found;
  }

  #readOptions(found: ClassSource, options: Map<string, ts.Node>): void {
    const host = options.get("host");
    if (host && !isPlainObject(host)) found.unread.push(nameSpanOf(host));
    for (const [key, node] of propertiesOf(host)) {
      const value = quoted(node);
      if (!/^[[(]/.test(key)) continue;
      if (value) found.host.push({ key, value });
      else found.unread.push(nameSpanOf(node));
    }
    for (const side of ["inputs", "outputs"] as const) {
      for (const entry of elementsOf(options.get(side))) {
        const parts = propertiesOf(entry);
        const [field, alias = quoted(parts.get("alias"))] = splitAlias(quoted(parts.get("name") ?? entry));
        if (!field) {
          found.unread.push(nameSpanOf(entry));
          continue;
        }
        found.memberNames.push(field);
        if (alias) found.aliases.push(alias);
        found.summary[side].push(portOf(field.text, alias, "field", parts.has("transform")));
      }
    }
    for (const entry of elementsOf(options.get("hostDirectives"))) {
      const parts = propertiesOf(entry);
      const directive = this.#referenceOf(parts.get("directive"));
      for (const each of [...elementsOf(parts.get("inputs")), ...elementsOf(parts.get("outputs"))]) {
        const [port, alias] = splitAlias(quoted(each));
        if (directive && port) found.exposed.push({ directive, port, alias: alias?.text });
      }
    }
  }

  #readMember(found: ClassSource, member: ts.Node): void {
    const name = nameChildOf(member);
    if (!name || !(ts.isIdentifier(name) || isQuoted(name))) return;
    const field = name.text;
    if (field === "ngTemplateContextGuard") found.summary.hasContextGuard = true;
    if (field === "ngOnChanges" && ts.isMethodDeclaration(member)) found.memberNames.push(...changedKeysIn(member));

    const value = ts.isPropertyDeclaration(member) && member.initializer ? unwrap(member.initializer) : undefined;
    for (const call of [...decoratorCallsOf(member), ...(value && ts.isCallExpression(value) ? [value] : [])]) {
      const callee = this.#calleeOf(call) ?? "";
      const [first, second] = call.arguments;
      const options = propertiesOf(/^(input|model|outputFromObservable)$/.test(callee) ? second : first);
      const alias = quoted(/^[A-Z]/.test(callee) && options.size === 0 ? first : options.get("alias"));
      if (alias && /^(?:input|output|model)/i.test(callee)) found.aliases.push(alias);
      const query = quoted(first);
      if (callee === "Input") found.summary.inputs.push(portOf(field, alias, "field", options.has("transform")));
      else if (/^input\b/.test(callee)) found.summary.inputs.push(portOf(field, alias, "signal"));
      else if (/^output/i.test(callee)) found.summary.outputs.push(portOf(field, alias, "field"));
      else if (/^model\b/.test(callee)) {
        const port = portOf(field, alias, "model");
        found.summary.inputs.push(port);
        found.summary.outputs.push({ ...port, name: `${port.name}Change` });
      } else if (query && /^viewChild/i.test(callee)) found.viewQueries.push(query);
      else if (query && /^contentChild/i.test(callee)) found.summary.contentQueries.push(query.text);
      else if (callee === "HostBinding" && !first) found.hostProperties.push({ text: field, ...nameSpanOf(name) });
      else if (callee === "HostListener") {
        for (const each of elementsOf(second)) {
          const given = quoted(each);
          if (given) found.host.push({ key: `(${query?.text})`, value: given });
        }
      }
    }
  }

  /** What Angular calls the function, as in `input.required`. Undefined if it is not Angular's. */
  #calleeOf(call: ts.CallExpression): string | undefined {
    const [root = "", ...rest] = call.expression.getText().split(".");
    const { name, specifier } = this.#imports.get(root) ?? {};
    if (!specifier?.startsWith("@angular/core")) return undefined;
    return (name === "*" ? rest : [name, ...rest]).join(".");
  }

  /** It looks through `forwardRef(() => A)` and `A.forRoot()`. */
  #referenceOf(node: ts.Node | undefined): Reference | undefined {
    if (node && ts.isIdentifier(node))
      return this.#imports.get(node.text) ?? { local: node.text, name: node.text, specifier: undefined };
    if (!node || !ts.isCallExpression(node)) return undefined;
    const [first] = node.arguments;
    if (first && ts.isArrowFunction(first)) return this.#referenceOf(first.body);
    return ts.isPropertyAccessExpression(node.expression) ? this.#referenceOf(node.expression.expression) : undefined;
  }
}

function portOf(field: string, alias: Quoted | undefined, kind: Port["kind"], isTransformed = false): Port {
  return { field, name: alias?.text ?? field, isAliased: alias !== undefined, kind, isTransformed };
}

/** The `a` of `changes["a"]`, `changes.a`, `"a" in changes` and `{ a }: SimpleChanges`. */
function changedKeysIn(method: ts.MethodDeclaration): Quoted[] {
  const changes = method.parameters[0]?.name.getText();
  const keys: ts.Node[] = [];
  walk(method, (node) => {
    if (ts.isAccessExpression(node) && node.expression.getText() === changes)
      keys.push(ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression);
    else if (ts.isBinaryExpression(node) && node.right.getText() === changes) keys.push(node.left);
    else if (ts.isBindingElement(node) && node.propertyName && node.parent.getText() === changes)
      keys.push(node.propertyName);
  });
  return keys.flatMap((key) =>
    isQuoted(key) || (ts.isIdentifier(key) && nameChildOf(key.parent) === key)
      ? [{ text: key.text, ...nameSpanOf(key) }]
      : [],
  );
}

/** The two parts of `"field: alias"`. */
function splitAlias(entry: Quoted | undefined): [Quoted?, Quoted?] {
  const [, field, alias] = /^([\w$]+)\s*(?::\s*(\S+))?/.exec(entry?.text ?? "") ?? [];
  if (!entry || !field) return [];
  const part = (text: string, at: number): Quoted => ({
    text,
    start: entry.start + at,
    end: entry.start + at + text.length,
  });
  return alias ? [part(field, 0), part(alias, entry.text.lastIndexOf(alias))] : [part(field, 0)];
}

function decoratorCallsOf(node: ts.Node): ts.CallExpression[] {
  return childrenOf(node)
    .filter(ts.isDecorator)
    .flatMap(({ expression }) => (ts.isCallExpression(expression) ? [expression] : []));
}

function quoted(node: ts.Node | undefined): Quoted | undefined {
  return node && isQuoted(node) ? { text: node.text, ...nameSpanOf(node) } : undefined;
}

function isPlainObject(node: ts.Node): boolean {
  return ts.isObjectLiteralExpression(node) && !node.properties.some(ts.isSpreadAssignment);
}

function propertiesOf(node: ts.Node | undefined): Map<string, ts.Node> {
  const properties = node && ts.isObjectLiteralExpression(node) ? [...node.properties] : [];
  return new Map(
    properties.flatMap((each): [string, ts.Node][] => {
      const name = nameChildOf(each);
      if (!name || !(ts.isIdentifier(name) || isQuoted(name))) return [];
      return [[name.text, ts.isPropertyAssignment(each) ? unwrap(each.initializer) : name]];
    }),
  );
}

function elementsOf(node: ts.Node | undefined): ts.Node[] {
  if (!node) return [];
  return ts.isArrayLiteralExpression(node) ? node.elements.flatMap(elementsOf) : [node];
}
