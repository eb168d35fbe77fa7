import * as ts from "typescript/ast";
import { SymbolFlags, type Type, TypeFlags, TypeFormatFlags } from "typescript/sync";
import type { Span } from "../../../../workspace/text-file.js";
import type { Context } from "../../../api/language.js";
import { parseText } from "../../compiler/parse.js";
import type { OpenFile } from "../../compiler/view.js";
import type { NewImport } from "../../rewrite/import-text.js";
import { styleOf } from "../../rewrite/style.js";
import { withPackageSpecifiers } from "../../rewrite/typing.js";
import { freeUsesIn, lookUp, type Use, type Variable } from "../../scopes/variables.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { isQuoted, walk } from "../../syntax/nodes.js";
import { defaultArgumentSpans } from "./default-arguments.js";

/** A type as source text, and what must be in scope where it is written. */
export interface WrittenType {
  text: string;
  /** The file's own declarations that it names. */
  names: Variable[];
  imports: NewImport[];
  mentionsThis: boolean;
}

type Splice = Span & { text: string };

const PREFIX = "type Written$ = ";
/** The most members that are listed, where a shorter spelling exists. */
const MOST_LISTED = 6;

/** Spells the checker's types as someone would write them at one place of a file. */
export class TypeWriter {
  readonly #context: Pick<Context, "workspace">;
  readonly #file: OpenFile;
  readonly #at: ts.Node;
  readonly #written = new Map<Type, WrittenType | undefined>();
  readonly #importedFrom = new Map<string, string>();

  constructor(context: Pick<Context, "workspace">, file: OpenFile, at: ts.Node) {
    this.#context = context;
    this.#file = file;
    this.#at = at;
  }

  /** Undefined where the type has a part that cannot be named here, such as another module's private interface. */
  write(type: Type): WrittenType | undefined {
    if (!this.#written.has(type)) this.#written.set(type, this.#spellRest(type) ?? this.#spell(type));
    return this.#written.get(type);
  }

  /** The author's own words, if the annotation stands for exactly this type. */
  writeAs(type: Type, annotation: ts.TypeNode | undefined): WrittenType | undefined {
    const isUsable =
      annotation && !isJavaScript(this.#file.sourceFile.fileName) && !/[\r\n]/.test(annotation.getText());
    if (!isUsable || ts.isTypePredicateNode(annotation)) return this.write(type);
    const isVisible = ({ node, variable }: Use): boolean =>
      !variable || (["type", "value"] as const).some((meaning) => lookUp(node.text, this.#at, meaning) === variable);
    const isSame = this.#file.project.checker.getTypeFromTypeNode(annotation) === type;
    return (isSame && freeUsesIn(annotation).every(isVisible) && this.#adopt(annotation.getText())) || this.write(type);
  }

  #spell(type: Type): WrittenType | undefined {
    if (type.isErrorType()) return plainType("any");
    if (type.flags & TypeFlags.UniqueESSymbol) return plainType("symbol");
    const quotes =
      styleOf(this.#file.sourceFile).quote === "'" ? TypeFormatFlags.UseSingleQuotesForStringLiteralType : 0;
    const text = this.#file.project.checker.typeToString(type, this.#at, TypeFormatFlags.NoTruncation | quotes);
    const isElided = /\.\.\. \d+ more|\.\.\.[;>,\]]|\(Anonymous /.test(text);
    return isElided ? undefined : this.#adopt(withPackageSpecifiers(this.#withoutDefaults(text, type)));
  }

  /** The compiler lists each member of the `rest` in `{ a, ...rest }`, which for an element's props are hundreds. */
  #spellRest(type: Type): WrittenType | undefined {
    const [handle] = (type.flags & TypeFlags.Object && type.getSymbol()?.declarations) || [];
    if (handle?.kind !== ts.SyntaxKind.BindingElement || type.getProperties().length <= MOST_LISTED) return undefined;
    const pattern = (handle.resolve() as ts.Node | undefined)?.parent;
    if (!pattern || !ts.isObjectBindingPattern(pattern) || pattern.getSourceFile() !== this.#file.sourceFile)
      return undefined;
    const keys = pattern.elements.slice(0, -1).map(({ propertyName, name }) => propertyName ?? name);
    const { quote } = styleOf(this.#file.sourceFile);
    const quoted = keys.flatMap((key) =>
      key && (ts.isIdentifier(key) || isQuoted(key)) ? quote + key.text + quote : [],
    );
    const whole = this.#file.project.checker.getTypeAtLocation(pattern);
    if (quoted.length < keys.length || whole.isUnionType()) return undefined;
    return composeType([this.write(whole)], ([text = ""]) =>
      keys.length > 0 ? `Omit<${text}, ${quoted.join(" | ")}>` : text,
    );
  }

  #withoutDefaults(text: string, type: Type): string {
    if (!text.includes("<")) return text;
    const tree = parseText(this.#context, "type.ts", PREFIX + text);
    const spans = defaultArgumentSpans(tree, type, this.#file.project.checker);
    return edited(
      tree,
      spans.map((span) => ({ ...span, text: "" })),
    );
  }

  #adopt(text: string): WrittenType | undefined {
    if (/^(?:string|number|boolean|bigint|void|any|unknown)(?:\[\])?$/.test(text)) return plainType(text);
    const tree = parseText(this.#context, "type.ts", PREFIX + text);
    const written = plainType(text);
    for (const { node } of freeUsesIn(tree)) {
      const isValue =
        ts.findAncestor(node.parent, (each) => !ts.isQualifiedName(each))?.kind !== ts.SyntaxKind.TypeReference;
      const variable = lookUp(node.text, this.#at, isValue ? "value" : "type");
      if (variable) written.names.push(variable);
      else if (!this.#isGlobal(node.text)) return undefined;
    }
    const edits: Splice[] = [];
    walk(tree, (node) => {
      written.mentionsThis ||=
        ts.isThisTypeNode(node) ||
        (ts.isIdentifier(node) && node.text === "this" && !ts.isParameterDeclaration(node.parent));
      const name = ts.isImportTypeNode(node) && this.#importFor(node);
      if (name) written.imports.push(name.import);
      if (name) edits.push({ start: node.getStart(), end: name.end, text: name.import.local });
      // The compiler ends every member with a semicolon; people leave out the last.
      const last = ts.isTypeLiteralNode(node) && node.members.at(-1);
      if (last && tree.text[last.end - 1] === ";") edits.push({ start: last.end - 1, end: last.end, text: "" });
    });
    written.text = edited(tree, edits);
    return written;
  }

  /** `import("./a.js").B` reads better as an imported `B`, where that name is free. */
  #importFor(node: ts.ImportTypeNode): { import: NewImport; end: number } | undefined {
    const { sourceFile } = this.#file;
    let name: ts.Node | undefined = node.qualifier;
    while (name && ts.isQualifiedName(name)) name = name.left;
    const literal = ts.isLiteralTypeNode(node.argument) ? node.argument.literal : undefined;
    if (!name || !ts.isIdentifier(name) || !literal || !isQuoted(literal) || node.isTypeOf) return undefined;
    if (isJavaScript(sourceFile.fileName) || !ts.isExternalModule(sourceFile) || name.text === "default")
      return undefined;
    const [local, specifier] = [name.text, literal.text];
    const isTaken = lookUp(local, this.#at, "type") ?? lookUp(local, this.#at) ?? this.#isGlobal(local);
    if (isTaken || (this.#importedFrom.get(local) ?? specifier) !== specifier) return undefined;
    this.#importedFrom.set(local, specifier);
    return { import: { specifier, imported: local, local, isTypeOnly: true }, end: name.end };
  }

  #isGlobal(name: string): boolean {
    const meaning = SymbolFlags.Type | SymbolFlags.Value | SymbolFlags.Namespace;
    return name === "this" || this.#file.project.checker.resolveName(name, meaning, this.#at) !== undefined;
  }
}

function edited(tree: ts.SourceFile, splices: readonly Splice[]): string {
  return splices
    .toSorted((a, b) => b.start - a.start)
    .reduce((all, { start, end, text }) => all.slice(0, start) + text + all.slice(end), tree.text)
    .slice(PREFIX.length);
}

export function plainType(text: string): WrittenType {
  return { text, names: [], imports: [], mentionsThis: false };
}

/** A type made of others. Undefined if any of them is. */
export function composeType(
  parts: readonly (WrittenType | undefined)[],
  spell: (texts: string[]) => string,
): WrittenType | undefined {
  const known = parts.filter((part) => part !== undefined);
  if (known.length < parts.length) return undefined;
  return {
    text: spell(known.map(({ text }) => text)),
    names: known.flatMap(({ names }) => names),
    imports: known.flatMap(({ imports }) => imports),
    mentionsThis: known.some(({ mentionsThis }) => mentionsThis),
  };
}

export function unionOf(parts: readonly (WrittenType | undefined)[]): WrittenType | undefined {
  return composeType(parts, (texts) => {
    const distinct = [...new Set(texts)];
    const needsBrackets = (text: string): boolean =>
      distinct.length > 1 && /^(?:new |[(<]).*=>|^[^{]* extends /.test(text);
    return distinct.map((text) => (needsBrackets(text) ? `(${text})` : text)).join(" | ");
  });
}
