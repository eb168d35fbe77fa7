import * as ts from "typescript/ast";
import type { ChangeSet, NewText } from "../../../plan/change-set.js";
import type { Span } from "../../../workspace/text-file.js";
import type { DraftContext } from "../../api/language.js";
import { indentAt, startsLine } from "../../shared/text/indentation.js";
import { isComponentFile, isGeneratedAt } from "../components/virtual-files.js";
import { bindingsOfStatement, type ImportBinding, importBindingsOf } from "../modules/import-bindings.js";
import { importsWithRequire, isAlwaysModule, isCommonJs, isModuleSyntax } from "../modules/module-format.js";
import { requiredBy } from "../modules/module-references.js";
import type { ProjectLayout } from "../projects/layout.js";
import { layoutOf } from "../projects/layouts.js";
import { commentedSpanOf, writtenEndOf } from "../syntax/comments.js";
import { isJavaScript } from "../syntax/file-types.js";
import { isPrologue, isQuoted, isReparsed, spanOf } from "../syntax/nodes.js";
import { removalSpans, removeNodes } from "../syntax/removal.js";
import {
  groupByModule,
  type ImportStyle,
  type ImportSyntax,
  isNamed,
  itemText,
  type NewImport,
  quoted,
  statementsFor,
} from "./import-text.js";
import { extensionOfList, maxImportLength, type NameList, nameListOf, wrappedList } from "./name-lists.js";
import { styleOf } from "./style.js";

type Addition = NewImport & { syntax: ImportSyntax; after: ts.Statement | undefined };

/** How a file writes its imports. What it does not show is taken from the next file given. */
export function importStyleOf(path: string, ...sourceFiles: readonly ts.SourceFile[]): ImportStyle {
  const text = sourceFiles.map((each) => each.text).join("\n");
  return {
    ...styleOf(...sourceFiles),
    padding: /^(?:import|export|const) (?:type )?\{([^}\r\n])/m.exec(text)?.[1]?.trim() ? "" : " ",
    mixesTypes: /^import \{[^}]*\btype \w/m.test(text),
    isJavaScript: isJavaScript(isComponentFile(path) ? (sourceFiles[0]?.fileName ?? path) : path),
    maxLength: maxImportLength(sourceFiles),
  };
}

/** Collects the changes to one file's imports and re-exports, and turns them into edits that do not overlap. */
export class ImportEditor {
  readonly path: string;
  readonly sourceFile: ts.SourceFile;
  readonly bindings: readonly ImportBinding[];
  readonly #changes: ChangeSet;
  readonly #snapshot: DraftContext["snapshot"];
  readonly #layout: ProjectLayout;
  readonly #models: readonly ts.SourceFile[];
  readonly #additions: Addition[] = [];
  readonly #loaded: string[] = [];
  readonly #inserted: { offset: number; code: NewText }[] = [];
  readonly #appended: NewText[] = [];
  readonly #removed = new Set<ts.Node>();
  readonly #stillLoaded = new Set<ts.Statement>();

  /** `models` lend their style where the file shows none. */
  constructor(context: DraftContext, path: string, sourceFile: ts.SourceFile, ...models: readonly ts.SourceFile[]) {
    this.path = path;
    this.sourceFile = sourceFile;
    this.bindings = importBindingsOf(sourceFile);
    this.#changes = context.draft.changes;
    this.#layout = layoutOf(context);
    this.#snapshot = context.snapshot;
    this.#models = models;
  }

  /** The caller sees to it that `local` is free. A new statement goes after `after`, or else after the last import. */
  add(name: NewImport, after?: ts.Statement): void {
    const syntax = name.syntax ?? (this.#usesRequire() ? "require" : "import");
    const same = this.#additions.find(
      (each) =>
        each.syntax === syntax &&
        each.local === name.local &&
        (name.local !== "*" || each.specifier === name.specifier),
    );
    if (same) same.isTypeOnly &&= name.isTypeOnly;
    else this.#additions.push({ ...name, syntax, after });
  }

  /** With `keepLoading`, a statement that loses its last name stays as a bare import, for the module's effects. */
  remove({ name, statement }: ImportBinding, { keepLoading = false } = {}): void {
    const holder = name.parent;
    const isItem = ts.isImportSpecifier(holder) || ts.isBindingElement(holder) || ts.isNamespaceImport(holder);
    this.#removed.add(isItem ? holder : ts.isImportClause(holder) ? name : statement);
    if (keepLoading) this.#stillLoaded.add(statement);
  }

  /** An export specifier, or any other node of the file that goes in the same step, as `removeNodes` would take it. */
  removeNode(node: ts.Node, { keepLoading = false } = {}): void {
    this.#removed.add(node);
    if (keepLoading) this.#stillLoaded.add(ts.findAncestor(node, ts.isStatement) as ts.Statement);
  }

  /** Adds an import that binds no name. */
  load(specifier: string): void {
    this.#loaded.push(specifier);
  }

  /** Adds items to any list of the file that has one. Call it after the removals from that list. */
  extendList(items: readonly ts.Node[], texts: readonly string[]): void {
    for (const { text, ...span } of extensionOfList(items, texts, this.#removed)) this.#replace(span, text);
  }

  /** Inserts code so that it comes after any new imports at the same offset. */
  insertAt(offset: number, code: NewText): void {
    this.#inserted.push({ offset, code });
  }

  /** Puts code at the end of the file, after a blank line. */
  append(code: NewText): void {
    this.#appended.push(code);
  }

  /** Writes the edits, once. `gainsExport` says that other edits leave the file a module. */
  commit({ gainsExport = false } = {}): void {
    const statements = this.sourceFile.statements.filter((each) => !isReparsed(each));
    const fresh = this.#joinLists(statements.flatMap((statement) => nameListOf(statement) ?? []));
    const written = new Map<ts.Statement | undefined, string[]>();
    const write = (after: ts.Statement | undefined, texts: string[]): void => {
      written.set(after, [...(written.get(after) ?? []), ...texts]);
    };
    const style = (): ImportStyle => importStyleOf(this.path, this.sourceFile, ...this.#models);
    const bareImport = (specifier: string): string => {
      const module = quoted(specifier, style().quote);
      return (this.#usesRequire() ? `require(${module})` : `import ${module}`) + style().semicolon;
    };
    for (const statement of statements) {
      const specifier = this.#trim(statement);
      if (specifier !== undefined && this.#stillLoaded.has(statement)) write(statement, [bareImport(specifier)]);
    }
    if (this.#loaded.length > 0) write(lastLeadingImport(statements), this.#loaded.map(bareImport));
    for (const group of groupByModule(fresh)) {
      const [{ after, syntax }] = group;
      write(after ?? lastLeadingImport(statements), statementsFor(group, syntax, style()));
    }
    const isWritten = (each: ts.Node): boolean => !isGeneratedAt(this.#snapshot, this.path, each.getStart());
    const marks = statements.filter(isModuleSyntax).filter((each) => isComponentFile(this.path) || isWritten(each));
    const losesModule = marks.length > 0 && marks.every((each) => this.#removed.has(each));
    if (losesModule && written.size === 0 && !gainsExport && !isAlwaysModule(this.#layout, this.path))
      write(marks.at(-1), [`export {}${style().semicolon}`]);
    this.#place(written, statements);
  }

  #usesRequire(): boolean {
    return (
      isCommonJs(this.#layout, this.path, this.sourceFile) ??
      importsWithRequire(this.#layout, this.path, this.#models[0] ?? this.sourceFile)
    );
  }

  /** Puts names into the lists that are there. Returns those that need a statement of their own. */
  #joinLists(lists: readonly NameList[]): Addition[] {
    const joining = new Map<NameList, Addition[]>();
    const fresh = this.#additions.filter((addition) => {
      const fitting = lists.filter(
        ({ syntax, specifier, statement, items }) =>
          syntax === addition.syntax &&
          specifier === addition.specifier &&
          items.length > 0 &&
          !this.#removed.has(statement),
      );
      const mayMix = addition.isTypeOnly && !isJavaScript(this.path);
      const list =
        fitting.find(({ isTypeOnly }) => isTypeOnly === addition.isTypeOnly) ?? (mayMix ? fitting[0] : undefined);
      if (!list || !(isNamed(addition) || (addition.imported === "default" && list.syntax === "export"))) return true;
      joining.set(list, [...(joining.get(list) ?? []), addition]);
      return false;
    });
    for (const [list, additions] of joining) {
      const texts = additions.map((each) => itemText(each, list.syntax, !list.isTypeOnly));
      const style = importStyleOf(this.path, this.sourceFile);
      const wrapped = wrappedList(list, texts, this.#removed, style, (node) =>
        this.#changes.copyOf({ path: this.path, ...spanOf(node) }),
      );
      if (wrapped) this.#replace(wrapped, wrapped.text);
      else this.extendList(list.items, texts);
    }
    return fresh;
  }

  /** Settles what goes from one statement. Returns its specifier if that is all of it. */
  #trim(statement: ts.Statement): string | undefined {
    const removed = this.#removed;
    const clause = ts.isImportDeclaration(statement) ? statement.importClause : undefined;
    const items =
      ts.isExportDeclaration(statement) && statement.exportClause && ts.isNamedExports(statement.exportClause)
        ? [...statement.exportClause.elements]
        : (nameListOf(statement)?.items ??
          (clause?.namedBindings && ts.isNamespaceImport(clause.namedBindings) ? [clause.namedBindings] : []));
    const parts = [...(clause?.name ? [clause.name] : []), ...items];
    if (removed.has(statement) || (parts.length > 0 && parts.every((part) => removed.has(part)))) {
      for (const part of parts) removed.delete(part);
      removed.add(statement);
      const from = ts.isExportDeclaration(statement) ? statement.moduleSpecifier : undefined;
      return from && isQuoted(from) ? from.text : bindingsOfStatement(statement)[0]?.specifier;
    }
    if (!clause?.name || !clause.namedBindings) return undefined;
    if (removed.delete(clause.name)) {
      this.#replace({ start: clause.name.getStart(), end: clause.namedBindings.getStart() }, "");
    } else if (items.length > 0 && items.every((item) => removed.has(item))) {
      for (const item of items) removed.delete(item);
      this.#replace({ start: clause.name.end, end: clause.namedBindings.end }, "");
    }
    return undefined;
  }

  #place(written: ReadonlyMap<ts.Statement | undefined, string[]>, statements: readonly ts.Statement[]): void {
    const { text } = this.sourceFile;
    for (const [after, texts] of written) {
      if (!after) continue;
      const lineBreak = `\n${indentAt(text, after.getStart())}`;
      const lines = texts.join(lineBreak);
      if (this.#removed.delete(after)) this.#replace({ start: after.getStart(), end: writtenEndOf(after) }, lines);
      else this.#insert(commentedSpanOf(after).end, lineBreak + lines);
    }
    const opening = written.get(undefined)?.join("\n");
    if (opening !== undefined) {
      const first = statements.find((each) => !isPrologue(each));
      const wanted = first ? commentedSpanOf(first).start : text.length;
      const offset =
        removalSpans(this.#removed).find(({ start, end }) => start <= wanted && wanted < end)?.start ?? wanted;
      const isFollowed = statements.some((each) => !isPrologue(each) && !this.#removed.has(each));
      this.#insert(offset, `${startsLine(text, offset) ? "" : "\n"}${opening}\n${isFollowed ? "\n" : ""}`);
    }
    for (const { offset, code } of this.#inserted) this.#insert(offset, code);
    this.#writeEnd(opening !== undefined);
    removeNodes(this.#changes, this.path, this.#removed);
  }

  #writeEnd(hasOpening: boolean): void {
    if (this.#appended.length === 0) return;
    const { text } = this.sourceFile;
    const spans = removalSpans(this.#removed);
    const left = spans.reduceRight((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), text);
    const lineEnds = /\s*$/.exec(left.slice(-100))?.[0].match(/\r\n|\n|\r/g)?.length ?? 0;
    const gap = left.trim() === "" ? (hasOpening ? "\n" : "") : "\n".repeat(Math.max(0, 2 - lineEnds));
    this.#insert(text.length, [
      ...this.#appended.flatMap((code, index) => [index === 0 ? gap : "\n\n", code].flat()),
      "\n",
    ]);
  }

  #insert(offset: number, text: NewText): void {
    this.#changes.insert({ path: this.path, offset }, text);
  }

  #replace({ start, end }: Span, text: NewText): void {
    this.#changes.replace({ path: this.path, start, end }, text);
  }
}

/** The last of the imports that open a file. A later `require` would come after code that may need the new name. */
function lastLeadingImport(statements: readonly ts.Statement[]): ts.Statement | undefined {
  const isImport = (node: ts.Statement): boolean =>
    ts.isImportDeclaration(node) ||
    bindingsOfStatement(node).length > 0 ||
    (ts.isExpressionStatement(node) && requiredBy(node.expression) !== undefined);
  const end = statements.findIndex((each) => !isImport(each) && !isPrologue(each) && !ts.isExportDeclaration(each));
  return statements.slice(0, end === -1 ? undefined : end).findLast(isImport);
}
