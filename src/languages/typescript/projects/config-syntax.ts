// Reads the settings of a tool's config from its syntax. None of it is run, so what is not spelled out stays unknown.

import { createRequire } from "node:module";
import path from "node:path";
import type { SgNode } from "@ast-grep/napi";
import { groupBy } from "../../../workspace/group-by.js";
import { joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Span } from "../../../workspace/text-file.js";

/** Stands for the root in absolute paths. It is deep, so that a path which climbs out is still known as a path. */
const ROOT = "/\0/\0/\0/\0/\0/\0/root";
const MAX_STEPS = 20_000;
const MAX_DEPTH = 40;
const MAX_TEXT = 4096;

export interface Text {
  kind: "text";
  text: string;
  /** The string that it ends with, without its quotes. */
  literal?: Span | undefined;
}

export interface Entry {
  key: Value;
  value: Value;
  span: Span;
}

/** Undefined for what is computed. */
export type Value =
  | Text
  | { kind: "regex"; source: string }
  | { kind: "list"; items: Value[] }
  | { kind: "object"; entries: Entry[] }
  | undefined;

interface Scope {
  parameters: ReadonlyMap<string, Value>;
  depth: number;
}

/** For an absolute path that a config has built, its path from the root. */
export function placeOf(text: string): string | undefined {
  return text.startsWith("/\0") ? path.posix.relative(ROOT, text) : undefined;
}

export class ConfigSyntax {
  readonly #file: string;
  readonly #cwd: string;
  readonly #root: SgNode;
  readonly #shift: number;
  readonly #declared: Map<string, SgNode[]>;
  #steps = 0;

  /** `cwd` is the folder that the tool runs in. */
  constructor(file: string, text: string, cwd: string) {
    const { parse } = createRequire(import.meta.url)("@ast-grep/napi") as typeof import("@ast-grep/napi");
    const isJson = !/\.[cm]?[jt]s$/.test(file);
    this.#file = joinPaths(ROOT, file);
    this.#cwd = joinPaths(ROOT, cwd);
    this.#shift = Number(isJson);
    this.#root = parse("TypeScript", isJson ? `(${text}\n)` : text).root();
    const declarations = this.#all("variable_declarator", "function_declaration", "import_statement");
    const names = declarations.flatMap((node) =>
      (node.is("import_statement") ? this.#localImports(node) : [node.field("name")?.text() ?? ""]).map((name) => ({
        name,
        node,
      })),
    );
    const groups = [...groupBy(names, ({ name }) => name)];
    this.#declared = new Map(groups.map(([name, group]) => [name, group.map(({ node }) => node)]));
  }

  /**
   * Every value that is given to a setting, at any depth: `alias: x`, `a.alias = x`, and, as an object of one entry,
   * `a.alias.key = x` and `a.alias.set("key", x)`.
   */
  settings(name: string): Value[] {
    const scope: Scope = { parameters: new Map(), depth: 0 };
    const read = (node: SgNode | null | undefined): Value => this.#read(node, scope);
    const one = (key: Value, value: SgNode | null | undefined, at: SgNode): Value[] => [
      { kind: "object", entries: [{ key, value: read(value), span: this.#spanOf(at) }] },
    ];
    const isSetting = (node: SgNode | null | undefined): boolean =>
      node?.is("call_expression")
        ? node.field("function")?.field("property")?.text() === "set" &&
          isSetting(node.field("function")?.field("object"))
        : node?.field("property")?.text() === name;
    return this.#all("pair", "shorthand_property_identifier", "assignment_expression", "call_expression").flatMap(
      (node) => {
        if (node.is("pair")) return unquoted(node.field("key")) === name ? [read(node.field("value"))] : [];
        if (node.is("shorthand_property_identifier")) return node.text() === name ? [read(node)] : [];
        if (node.is("call_expression")) {
          const [key, value] = partsOf(node.field("arguments"));
          return key && isSetting(node) ? one(read(key), value, key) : [];
        }
        const left = node.field("left");
        if (isSetting(left)) return [read(node.field("right"))];
        if (!left || !isSetting(left.field("object"))) return [];
        return one(read(left.field("index") ?? left.field("property")), node.field("right"), left);
      },
    );
  }

  #read(node: SgNode | null | undefined, { parameters, depth }: Scope): Value {
    if (!node || depth > MAX_DEPTH || this.#steps++ > MAX_STEPS) return undefined;
    const scope = { parameters, depth: depth + 1 };
    const read = (part: SgNode | null | undefined): Value => this.#read(part, scope);
    switch (node.kind()) {
      case "string": {
        const { start, end } = this.#spanOf(node);
        return { kind: "text", text: unquoted(node), literal: { start: start + 1, end: end - 1 } };
      }
      case "template_string":
        return concatenated(partsOf(node).map(read));
      case "string_fragment":
        return { kind: "text", text: node.text(), literal: this.#spanOf(node) };
      case "property_identifier":
        return text(node.text());
      case "regex":
        return { kind: "regex", source: node.field("pattern")?.text() ?? "" };
      case "binary_expression":
        return node.field("operator")?.text() === "+" ? concatenated(partsOf(node).map(read)) : undefined;
      case "template_substitution":
      case "computed_property_name":
      case "parenthesized_expression":
      case "as_expression":
      case "satisfies_expression":
      case "spread_element":
      case "return_statement":
        return read(partsOf(node)[0]);
      case "statement_block":
        return partsOf(node).length === 1 ? read(partsOf(node)[0]) : undefined;
      case "array": {
        const spread = (value: Value): Value[] => (value?.kind === "list" ? value.items : [value]);
        const items = partsOf(node).flatMap((part) => (part.is("spread_element") ? spread(read(part)) : [read(part)]));
        return { kind: "list", items };
      }
      case "object":
        return { kind: "object", entries: partsOf(node).flatMap((part) => this.#entriesOf(part, scope)) };
      case "identifier":
      case "shorthand_property_identifier":
        return this.#variable(node.text(), scope);
      case "member_expression":
        return this.#member(node, scope);
      case "call_expression":
      case "new_expression":
        return this.#call(node, scope);
      default:
        return undefined;
    }
  }

  #entriesOf(node: SgNode, scope: Scope): Entry[] {
    const key = node.field("key");
    const value = this.#read(node.field("value") ?? node, scope);
    if (node.is("spread_element"))
      return value?.kind === "object"
        ? value.entries
        : [{ key: undefined, value: undefined, span: this.#spanOf(node) }];
    return [{ key: key ? this.#read(key, scope) : text(node.text()), value, span: this.#spanOf(key ?? node) }];
  }

  #variable(name: string, scope: Scope): Value {
    if (scope.parameters.has(name)) return scope.parameters.get(name);
    if (name === "__dirname") return text(parentOf(this.#file));
    if (name === "__filename") return text(this.#file);
    const [only, other] = this.#declared.get(name) ?? [];
    return other || only?.parent()?.text().startsWith("let") ? undefined : this.#read(only?.field("value"), scope);
  }

  #member(node: SgNode, scope: Scope): Value {
    if (/^import\.meta\.(url|filename)$/.test(node.text())) return text(this.#file);
    if (node.text() === "import.meta.dirname") return text(parentOf(this.#file));
    const [owner, name] = [this.#read(node.field("object"), scope), node.field("property")?.text() ?? ""];
    return owner?.kind === "text" ? (name === "pathname" ? owner : undefined) : propertyOf(owner, name);
  }

  #call(node: SgNode, scope: Scope): Value {
    const callee = (node.field("function") ?? node.field("constructor"))?.text() ?? "";
    const values = partsOf(node.field("arguments")).map((each) => this.#read(each, scope));
    const [declared, other] = this.#declared.get(callee.replace(/\..*/s, "")) ?? [];
    const definition = declared?.field("value") ?? declared;
    if (other || definition?.is("import_statement") || /^require\(.\./.test(definition?.text() ?? "")) return undefined;
    const body = definition?.field("body");
    if (definition && body) {
      const single = definition.field("parameter");
      const names = (single ? [single] : partsOf(definition.field("parameters"))).map((each) =>
        (each.field("pattern") ?? each).text(),
      );
      return this.#read(body, { ...scope, parameters: new Map(names.map((name, at) => [name, values[at]])) });
    }
    if (!values.every((each) => each?.kind === "text")) return undefined;
    const parts = values.map((each) => each.text);
    const result = builtIn(callee, parts, this.#cwd, parentOf(this.#file));
    return result === undefined
      ? undefined
      : { ...text(result), literal: values.findLast((each) => each.literal)?.literal };
  }

  /** The names that come from another file of the project, where `resolve` may mean anything. */
  #localImports(node: SgNode): string[] {
    return unquoted(node.field("source")).startsWith(".")
      ? node.findAll({ rule: { kind: "identifier" } }).map((each) => each.text())
      : [];
  }

  #all(...kinds: string[]): SgNode[] {
    return this.#root.findAll({ rule: { any: kinds.map((kind) => ({ kind })) } });
  }

  #spanOf(node: SgNode): Span {
    const { start, end } = node.range();
    return { start: start.index - this.#shift, end: end.index - this.#shift };
  }
}

export function propertyOf(owner: Value, name: string): Value {
  const entries = owner?.kind === "object" ? owner.entries : [];
  return entries.findLast(({ key }) => key?.kind === "text" && key.text === name)?.value;
}

/** What Node's functions for paths give. A file URL is kept as its path. */
function builtIn(callee: string, parts: readonly string[], cwd: string, folder: string): string | undefined {
  const [first = "", second] = parts;
  if (callee === "process.cwd") return cwd;
  if (callee === "require.resolve") return first.startsWith(".") ? path.posix.resolve(folder, first) : first;
  switch (callee.replace(/.*\./s, "")) {
    case "resolve":
      return path.posix.resolve(cwd, ...parts);
    case "join":
      return path.posix.join(...parts);
    case "dirname":
      return path.posix.dirname(first);
    case "URL":
      return second === undefined
        ? undefined
        : path.posix.join(second.replace(/[^/]*$/, ""), first.replace(/(^|\/)\.\.?$/, "$&/"));
    case "fileURLToPath":
    case "normalizePath":
    case "normalize":
      return first;
    default:
      return undefined;
  }
}

function text(value: string): Text {
  return { kind: "text", text: value };
}

function concatenated(values: readonly Value[]): Value {
  if (!values.every((each) => each?.kind === "text")) return undefined;
  const whole = values.map((each) => each.text).join("");
  const literal = values.findLast((each) => each.text !== "/")?.literal;
  return whole.length > MAX_TEXT ? undefined : { ...text(whole), literal };
}

function partsOf(node: SgNode | null | undefined): SgNode[] {
  return node?.children().filter((child) => child.isNamed() && !child.is("comment")) ?? [];
}

function unquoted(node: SgNode | null | undefined): string {
  return node?.is("string") ? node.text().slice(1, -1).replace(/\\(.)/g, "$1") : (node?.text() ?? "");
}
