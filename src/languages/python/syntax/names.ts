import { findWord } from "../../../workspace/mentions.js";
import { partitionPoint } from "../../../workspace/sorted.js";
import type { Span } from "../../../workspace/text-file.js";
import { contains, type TreeNode } from "../../shared/tree/tree.js";

export const COMPREHENSIONS = [
  "list_comprehension",
  "set_comprehension",
  "dictionary_comprehension",
  "generator_expression",
];
/** What passes being assigned to on to its parts. */
export const UNPACKING =
  /^(pattern_list|expression_list|(tuple|list)(_pattern)?|(list|dictionary)_splat(_pattern)?|as_pattern_target|parenthesized_expression)$/;

/** `declare` neither reads nor binds, as in `x: int` and `global x`. */
export type Access = "read" | "write" | "update" | "delete" | "declare";

export interface Scope {
  kind: "module" | "function" | "class" | "comprehension" | "types";
  node: TreeNode;
  parent: Scope | undefined;
  variables: Map<string, Variable>;
  /** The names in its `global` and `nonlocal` statements. */
  borrowed: Map<string, "global" | "nonlocal">;
}

/** A built-in, or a name that nothing binds, is a variable of the module without writes. */
export interface Variable {
  name: string;
  scope: Scope;
  occurrences: Occurrence[];
  /** The occurrences that bind, change or delete it. */
  writes: Occurrence[];
}

export interface Occurrence extends Span {
  name: string;
  node: TreeNode;
  access: Access;
  /** Where it stands, which may be inside the scope of its variable. */
  scope: Scope;
  variable: Variable;
  /** It is in a string that spells a type. `node` is then the string's content. */
  isQuoted: boolean;
}

/** The span is all that follows the name of the function or class. */
interface UnreadDefinition extends Span {
  node: TreeNode;
  outer: Scope;
}

/**
 * Which variable each name in a file means, by Python's rules of scope. Most questions are about one name or one place,
 * and walking a tree is slow, so a function or class is read only when a question reaches into it.
 */
export class Names {
  readonly module: Scope;
  readonly #source: string;
  readonly #globals = new Map<string, Variable>();
  readonly #byStart = new Map<number, Occurrence>();
  readonly #scopes = new Map<TreeNode, Scope>();
  /** Of the code that has been read, in source order. So are the lists in `#occurrencesOf`. */
  readonly #known: Occurrence[] = [];
  readonly #occurrencesOf = new Map<Variable, Occurrence[]>();
  readonly #searchedNames = new Set<string>();
  #unread: UnreadDefinition[] = [];
  #found: Omit<Occurrence, "variable">[] = [];

  constructor(root: TreeNode) {
    this.#source = root.source;
    const variables = (): Map<string, Variable> => {
      this.#read(() => true);
      return this.#globals;
    };
    this.module = Object.defineProperty(this.#open("module", root, undefined), "variables", { get: variables });
    this.#visit(root, this.module);
    this.#bindFound();
  }

  /** In source order. It reads the whole file. */
  get occurrences(): readonly Occurrence[] {
    this.#read(() => true);
    return this.#known;
  }

  /** The occurrences with one spelling, in any scope. */
  named(name: string): Occurrence[] {
    this.#readMentions(name);
    return this.#known.filter((each) => each.name === name);
  }

  at(node: Span | undefined): Occurrence | undefined {
    if (!node) return undefined;
    if (!this.#byStart.has(node.start)) this.#readAround(node);
    const found = this.#byStart.get(node.start);
    return found?.end === node.end ? found : undefined;
  }

  within(span: Span): Occurrence[] {
    this.#read(({ start, end }) => start < span.end && span.start < end);
    return this.#known
      .slice(this.#indexFrom(span.start), this.#indexFrom(span.end))
      .filter((each) => contains(span, each));
  }

  /** The scope in which a node is evaluated. */
  scopeAt(node: TreeNode): Scope {
    this.#readAround(node);
    return node.lineage().flatMap((each) => this.#scopes.get(each) ?? [])[0] ?? this.module;
  }

  /** What a name would mean in a scope. */
  resolve(scope: Scope, name: string): Variable {
    for (let each: Scope | undefined = scope; each && each.borrowed.get(name) !== "global"; each = each.parent) {
      const isVisible = each.kind !== "class" || each === scope || (scope.kind === "types" && scope.parent === each);
      const variable = isVisible ? this.#variablesOf(each).get(name) : undefined;
      if (variable) return variable;
    }
    return this.#variableIn(this.module, name);
  }

  /** The module's variable of that name, if the file binds one. */
  global(name: string): Variable | undefined {
    const variable = this.#globals.get(name);
    return variable?.writes.length ? variable : undefined;
  }

  #readAround({ start: offset }: Span): void {
    this.#read(({ start, end }) => start <= offset && offset < end);
  }

  #readMentions(name: string): void {
    if (this.#unread.length === 0 || this.#searchedNames.has(name)) return;
    this.#searchedNames.add(name);
    const offsets = findWord(this.#source, name);
    this.#read(({ start, end }) => offsets.some((offset) => start <= offset && offset < end));
  }

  #read(isWanted: (span: Span) => boolean): void {
    const wanted = new Set(this.#unread.filter(isWanted));
    if (wanted.size === 0) return;
    this.#unread = this.#unread.filter((each) => !wanted.has(each));
    for (const { node, outer } of wanted) this.#visitParts(node, outer);
    this.#bindFound();
    // A class leaves its methods unread.
    this.#read(isWanted);
  }

  #bindFound(): void {
    const lists = new Set([this.#known]);
    for (const found of this.#found.sort(byStart)) {
      const occurrence = { ...found, variable: this.#variableOf(found) };
      const list = this.#occurrencesOf.get(occurrence.variable) ?? [];
      lists.add(list);
      list.push(occurrence);
      if (!["read", "declare"].includes(found.access)) occurrence.variable.writes.push(occurrence);
      this.#known.push(occurrence);
      this.#byStart.set(found.start, occurrence);
    }
    for (const list of lists) list.sort(byStart);
    this.#found = [];
  }

  /** Of the first occurrence that starts at or after an offset. */
  #indexFrom(offset: number): number {
    return partitionPoint(this.#known, ({ start }) => start < offset);
  }

  #variablesOf(scope: Scope): Map<string, Variable> {
    return scope.parent ? scope.variables : this.#globals;
  }

  #variableIn(scope: Scope, name: string): Variable {
    const known = this.#variablesOf(scope).get(name);
    if (known) return known;
    const list: Occurrence[] = [];
    const variable: Variable = { name, scope, occurrences: list, writes: [] };
    const complete = (): Occurrence[] => {
      this.#readMentions(name);
      return list;
    };
    if (frameOf(scope).kind === "module") Object.defineProperty(variable, "occurrences", { get: complete });
    this.#occurrencesOf.set(variable, list);
    this.#variablesOf(scope).set(name, variable);
    return variable;
  }

  #variableOf({ name, scope, access, end }: Omit<Occurrence, "variable">): Variable {
    const variable = this.resolve(scope, name);
    if (scope.kind !== "class" || access !== "read" || variable.scope !== scope) return variable;
    // Until a class body has bound a name, it reads the module's: `date: date`, `open = open`.
    const isBound = variable.writes.some(
      ({ node }) => (node.parent?.is("for_statement") ? node : (node.parent ?? node)).end < end,
    );
    return isBound ? variable : this.#variableIn(this.module, name);
  }

  #open(kind: Scope["kind"], node: TreeNode, parent: Scope | undefined): Scope {
    return { kind, node, parent, variables: new Map(), borrowed: new Map() };
  }

  #note(node: TreeNode | undefined, scope: Scope, access: Access): void {
    if (!node) return;
    const { text: name, start, end } = node;
    if (access !== "read" && !scope.borrowed.has(name)) this.#variableIn(scope, name);
    this.#found.push({ name, start, end, node, access, scope, isQuoted: false });
  }

  /** Visits a part that is evaluated in another scope than its parent. */
  #enter(node: TreeNode | undefined, scope: Scope, access: Access = "read"): void {
    if (node) this.#scopes.set(node, scope);
    this.#visit(node, scope, access);
  }

  #visit(node: TreeNode | undefined, scope: Scope, access: Access = "read"): void {
    if (!node) return;
    if (node.is("identifier")) this.#note(node, scope, access);
    else if (node.is("function_definition", "lambda", "class_definition")) this.#visitDefinition(node, scope);
    else if (node.is(...COMPREHENSIONS)) this.#visitComprehension(node, scope);
    else if (node.is("case_pattern")) this.#visitPattern(node, scope);
    else if (node.is("string_content")) this.#noteQuoted(node, scope);
    else if (node.is("attribute", "member_type")) this.#visit(node.parts[0], scope);
    else if (node.is("keyword_argument")) this.#visit(node.parts[1], scope);
    else if (node.is("import_statement", "import_from_statement", "future_import_statement")) {
      for (const item of node.fields("name")) this.#note(item.field("alias") ?? item.parts[0], scope, "write");
    } else if (node.is("global_statement", "nonlocal_statement")) {
      for (const name of node.parts) {
        if (scope.parent) scope.borrowed.set(name.text, node.is("global_statement") ? "global" : "nonlocal");
        this.#note(name, scope, "declare");
      }
    } else if (node.is("named_expression")) {
      this.#note(node.parts[0], runningScopeOf(scope), "write");
      this.#visit(node.parts[1], scope);
    } else if (node.is("type_alias_statement") && !isMisreadAssignment(node)) {
      const [name, ...parameters] = node.parts[0]?.descendants("identifier") ?? [];
      const inner = this.#open("types", node, scope);
      this.#note(name, scope, "write");
      for (const parameter of parameters) this.#note(parameter, inner, "write");
      this.#enter(node.parts[1], inner);
    } else {
      for (const [index, part] of node.parts.entries()) this.#visit(part, scope, accessOf(node, part, index, access));
    }
  }

  #visitDefinition(node: TreeNode, outer: Scope): void {
    const name = node.field("name");
    this.#note(name, outer, "write");
    if (name && frameOf(outer).kind === "module" && !bindsOutside(node))
      this.#unread.push({ start: name.end, end: node.end, node, outer });
    else this.#visitParts(node, outer);
  }

  #visitParts(node: TreeNode, outer: Scope): void {
    const typeParameters = node.field("type_parameters")?.parts;
    const typing = typeParameters ? this.#open("types", node, outer) : outer;
    for (const parameter of typeParameters ?? []) {
      for (const [index, name] of parameter.descendants("identifier").entries())
        this.#note(name, typing, index === 0 ? "write" : "read");
    }
    const inner = this.#open(node.is("class_definition") ? "class" : "function", node, typing);
    for (const parameter of node.field("parameters")?.parts ?? []) {
      this.#note(parameterNameOf(parameter), inner, "write");
      this.#enter(parameter.field("type"), typing);
      this.#visit(parameter.field("value"), outer);
    }
    this.#enter(node.field("superclasses") ?? node.field("return_type"), typing);
    this.#enter(node.field("body"), inner);
  }

  #visitComprehension(node: TreeNode, outer: Scope): void {
    const inner = this.#open("comprehension", node, outer);
    const first = node.child("for_in_clause");
    for (const part of node.parts) {
      if (part !== first) this.#enter(part, inner);
      else
        for (const [index, each] of part.parts.entries())
          this.#enter(each, index ? outer : inner, index ? "read" : "write");
    }
  }

  #visitPattern(node: TreeNode, scope: Scope): void {
    if (node.is("identifier")) this.#note(node, scope, "write");
    else if (node.is("dotted_name")) {
      const isValue = node.parts.length > 1 || node.parent?.is("class_pattern");
      this.#note(node.parts[0], scope, isValue ? "read" : "write");
    } else for (const part of node.parts.slice(node.is("keyword_pattern") ? 1 : 0)) this.#visitPattern(part, scope);
  }

  #noteQuoted(node: TreeNode, scope: Scope): void {
    if (!node.parent || !spellsType(node.parent)) return;
    for (const { 0: name, index } of node.text.matchAll(/(?<![.'"\p{ID_Continue}])[\p{ID_Start}_]\p{ID_Continue}*/gu)) {
      const start = node.start + index;
      this.#found.push({ name, start, end: start + name.length, node, access: "read", scope, isQuoted: true });
    }
  }
}

/** The function, class or module whose run a scope is part of. */
function runningScopeOf(scope: Scope): Scope {
  return scope.parent && ["comprehension", "types"].includes(scope.kind) ? runningScopeOf(scope.parent) : scope;
}

/** The function that must be called for code in a scope to run; for code that runs on import, the module. */
export function frameOf(scope: Scope): Scope {
  return scope.parent && scope.kind !== "function" ? frameOf(scope.parent) : scope;
}

export function parameterNameOf(parameter: TreeNode | undefined): TreeNode | undefined {
  return !parameter || parameter.is("identifier") ? parameter : parameterNameOf(parameter.parts[0]);
}

/** Whether Python prefixes it with the name of the class that it stands in. */
export function isMangled(name: string): boolean {
  return /^__(?!.*__$)/.test(name);
}

/** The grammar takes `type(a).b = c` for a type alias. */
export function isMisreadAssignment(node: TreeNode | undefined): boolean {
  return node?.is("type_alias_statement") === true && /^type\s*[([]/.test(node.text);
}

function byStart(a: Span, b: Span): number {
  return a.start - b.start;
}

/** Whether a definition may bind a name of the scope around it, and so must be read with that scope. */
function bindsOutside(definition: TreeNode): boolean {
  const { text, start } = definition;
  const walrus = text.indexOf(":=");
  return /\b(global|nonlocal)\b/.test(text) || (walrus >= 0 && start + walrus < (definition.field("body")?.start ?? 0));
}

function accessOf(parent: TreeNode, part: TreeNode, index: number, inherited: Access): Access {
  if (part.is("as_pattern_target")) return "write";
  if (UNPACKING.test(parent.kind)) return inherited;
  if (parent.is("delete_statement")) return "delete";
  if (index > 0) return "read";
  if (parent.is("assignment")) return parent.child("=") ? "write" : "declare";
  if (parent.is("augmented_assignment")) return "update";
  return parent.is("for_statement", "for_in_clause") ? "write" : "read";
}

function spellsType(string: TreeNode): boolean {
  const holder = string.parent?.closest("generic_type", "subscript", "call", "block", "module");
  const head = holder?.is("block", "module") ? "" : (holder?.parts[0]?.text.replace(/.*\./s, "") ?? "");
  if (holder?.is("call"))
    return /^(cast|TypeVar)$/.test(head) && (holder.parts[1]?.parts[0] === string) === (head === "cast");
  if (head === "Literal") return false;
  return string.closest("type") !== undefined || /^([A-Z][a-z]\w*|list|dict|set|tuple|type)$/.test(head);
}
