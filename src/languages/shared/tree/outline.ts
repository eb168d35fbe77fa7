import type { Declaration, SymbolKind } from "../../../model/declaration.js";
import type { Span, TextFile } from "../../../workspace/text-file.js";
import { descendantsOfKind, type Grammar, kindOf, parseDocument, type SyntaxNode, spanOf } from "./parse.js";

const LONGEST_DETAIL = 160;
const WITH_BODY: readonly SymbolKind[] = ["Function", "Method", "Constructor", "Operator", "Property"];
const VALUES: readonly SymbolKind[] = ["Variable", "Constant", "Field", "Property"];

/** What a rule says about one name that a node declares. */
export interface Found extends Pick<Declaration, "kind" | "noun" | "owner" | "isImport" | "isLocal" | "mergeKey"> {
  /** Without one, as in broken code, nothing is declared. */
  name: SyntaxNode | null | undefined;
  /** Where the name is not the text of that node. */
  spelling?: string | undefined;
  /** The node that is all of it. Default: the node that the rule was given. */
  extent?: SyntaxNode | null | undefined;
  detail?: string | undefined;
  /** It belongs to this declaration and not to the one around it, as `self.x = 1` belongs to the class. */
  parent?: Declaration | undefined;
  /** Assigning to a name that its scope already has declares nothing. */
  onlyIfNew?: boolean | undefined;
}

/** The declarations around a node, outermost first. */
export type Scope = readonly Declaration[];
export type Rule = (node: SyntaxNode, scope: Scope) => Found | Found[];

/** How to read one language's syntax tree. */
export interface SyntaxRules {
  grammar: Grammar;
  /** By node kind. */
  declarations: Record<string, Rule>;
  /** The kinds of anonymous functions and blocks, in which all is local even with no named function around. */
  localScopes: readonly string[];
  /** By node kind: the modules that it imports. */
  imports: Record<string, (node: SyntaxNode) => (string | undefined)[]>;
}

export function outlineOf(rules: SyntaxRules, document: TextFile): Declaration[] {
  const builder = new OutlineBuilder();
  const root = parseDocument(rules.grammar, document);
  for (const node of descendantsOfKind(root, ...Object.keys(rules.declarations), ...rules.localScopes)) {
    const kind = kindOf(node);
    const span = spanOf(node);
    builder.advanceTo(span);
    builder.add(span, [rules.declarations[kind]?.(node, builder.scope) ?? []].flat());
    if (rules.localScopes.includes(kind)) builder.enterLocalScope(span);
  }
  return builder.roots;
}

export function importsOf({ grammar, imports }: SyntaxRules, document: TextFile): string[] {
  const nodes = descendantsOfKind(parseDocument(grammar, document), ...Object.keys(imports));
  return [...new Set(nodes.flatMap((node) => imports[kindOf(node)]?.(node) ?? []))].filter(
    (name) => name !== undefined,
  );
}

/** The rule for a node that has its name in the field `name`. */
export function named(kind: SymbolKind, more: Partial<Found> = {}): (node: SyntaxNode) => Found {
  return (node) => ({ name: node.field("name"), kind, ...more });
}

export function parameter(name: Found["name"], type?: SyntaxNode | null): Found {
  return { name, kind: "Variable", noun: "parameter", isLocal: true, detail: type?.text() };
}

export function typeParameter(name: Found["name"]): Found {
  return { name, kind: "TypeParameter", isLocal: true, extent: name };
}

/** A name that a loop, a pattern or the like binds. It is only the name, so that the body is not taken for its own. */
export function binding(name: Found["name"]): Found {
  return { name, kind: "Variable", extent: name };
}

export function imported(name: Found["name"], isAlias: boolean): Found {
  return { name, kind: "Variable", noun: isAlias ? "alias" : "import", isImport: true, extent: name };
}

/** The text between the name and the body, such as `(a: int) -> int`. */
export function signatureOf(node: SyntaxNode, name = node.field("name"), body = node.field("body")): string {
  const { start, end } = spanOf(node);
  const text = node.text().slice(name ? spanOf(name).end - start : 0, (body ? spanOf(body).start : end) - start);
  return text.replace(/[\s:;]+$/, "");
}

/** The nodes are met in source order, so the declarations around one are a stack. */
class OutlineBuilder {
  readonly roots: Declaration[] = [];
  readonly scope: Declaration[] = [];
  readonly #names = new Map<Declaration[], Set<string>>();
  #localUntil = 0;

  advanceTo({ start }: Span): void {
    while ((this.scope.at(-1)?.span.end ?? Number.POSITIVE_INFINITY) <= start) this.scope.pop();
  }

  enterLocalScope({ end }: Span): void {
    this.#localUntil = Math.max(this.#localUntil, end);
  }

  add(nodeSpan: Span, found: readonly Found[]): void {
    const added = found.flatMap((each) => this.#declare(nodeSpan, each) ?? []);
    const [only] = added;
    if (!only || added.length > 1 || found[0]?.parent || only.span.end === only.nameSpan.end) return;
    // What the initializer of a local holds belongs to the function around it.
    if (only.span.start <= nodeSpan.start && !(only.isLocal && VALUES.includes(only.kind))) this.scope.push(only);
  }

  #declare(nodeSpan: Span, found: Found): Declaration | undefined {
    const { name: nameNode, spelling, extent, parent, onlyIfNew, detail, ...rest } = found;
    const name = spelling ?? nameNode?.text();
    if (!nameNode || !name || name === "_") return undefined;
    const around = parent ?? this.scope.at(-1);
    const siblings = around?.children ?? this.roots;
    const names = this.#names.get(siblings) ?? new Set();
    if (onlyIfNew && names.has(name)) return undefined;
    this.#names.set(siblings, names.add(name));

    const isInBody = WITH_BODY.includes(around?.kind ?? "File") || (!parent && nodeSpan.start < this.#localUntil);
    const declaration: Declaration = {
      ...rest,
      name,
      span: extent ? spanOf(extent) : nodeSpan,
      nameSpan: spanOf(nameNode),
      detail: oneLine(detail ?? ""),
      isLocal: rest.isLocal || around?.isLocal || isInBody,
      children: [],
    };
    // The rule for a list runs before those for the items in it, so names do not always come in source order.
    siblings.splice(
      siblings.findLastIndex((each) => each.nameSpan.start < declaration.nameSpan.start) + 1,
      0,
      declaration,
    );
    return declaration;
  }
}

function oneLine(text: string): string | undefined {
  const line = text.replace(/\s+/g, " ").replace(/\( /g, "(").replace(/,? \)/g, ")").trim();
  return line.length > LONGEST_DETAIL ? `${line.slice(0, LONGEST_DETAIL - 1)}…` : line || undefined;
}
