import type { ChangeSet, NewText } from "../../../plan/change-set.js";
import { nodesOfImports, removeNodes } from "../../shared/syntactic/removal.js";
import { commentedSpanOf, endOfLineComment } from "../../shared/syntactic/trivia.js";
import { indentAt, startsLine } from "../../shared/text/indentation.js";
import { endsLine } from "../../shared/text/removal.js";
import type { TreeNode } from "../../shared/tree/tree.js";
import { type ImportSpec, itemText, type PythonImport } from "../modules/read-imports.js";
import { isStandardModule } from "../modules/standard-library.js";
import type { SourceFile } from "../projects/project.js";
import { pythonDescription } from "../syntax/description.js";
import { DEFINITIONS, docstringOf, IMPORTS } from "../syntax/nodes.js";

/** Collects the changes to one file's imports, and writes them with as little rewriting as will do. */
export class ImportEditor {
  readonly #file: SourceFile;
  readonly #changes: ChangeSet;
  readonly #changed = new Map<PythonImport, ImportSpec | undefined>();
  readonly #beside = new Map<TreeNode, ImportSpec[]>();
  readonly #added: ImportSpec[] = [];
  readonly #removed: TreeNode[] = [];
  readonly #inserted: { offset: number; text: NewText }[] = [];
  #neededAt = Number.POSITIVE_INFINITY;

  constructor(file: SourceFile, changes: ChangeSet) {
    this.#file = file;
    this.#changes = changes;
  }

  /** Without a spec the import goes. */
  change(entry: PythonImport, spec: ImportSpec | undefined): void {
    if (!spec || !isSame(entry, spec)) this.#changed.set(entry, spec);
  }

  /** Adds an import that runs whenever `entry` does. */
  addBeside({ statement }: PythonImport, spec: ImportSpec): void {
    this.#beside.set(statement, [...(this.#beside.get(statement) ?? []), spec]);
  }

  /** Adds an import at the top of the file, ahead of the offset at which it is needed. */
  add(spec: ImportSpec, neededAt = Number.POSITIVE_INFINITY): void {
    this.#added.push(spec);
    this.#neededAt = Math.min(this.#neededAt, neededAt);
  }

  /** Other code that goes from this file, since neighbours must be removed together. */
  remove(...nodes: TreeNode[]): void {
    this.#removed.push(...nodes);
  }

  /** Other code that comes into this file, which must land after the imports that are added at the same place. */
  insertCode(offset: number, text: NewText): void {
    this.#inserted.push({ offset, text });
  }

  commit(): void {
    const { imports, path } = this.#file;
    this.#placeAdded();
    const going: PythonImport[] = [];
    for (const statement of new Set([
      ...[...this.#changed.keys()].map((each) => each.statement),
      ...this.#beside.keys(),
    ]))
      going.push(...this.#rewrite(statement));
    removeNodes(pythonDescription, this.#changes, path, [...nodesOfImports(imports, going), ...this.#removed]);
    for (const { offset, text } of this.#inserted) this.#changes.insert({ path, offset }, text);
  }

  #specOf(entry: PythonImport): ImportSpec | undefined {
    return this.#changed.has(entry) ? this.#changed.get(entry) : entry;
  }

  #placeAdded(): void {
    const { imports, root, path } = this.#file;
    const limit = Math.min(this.#neededAt, root.parts.find((each) => each.is(...DEFINITIONS))?.start ?? root.end);
    const header = imports.filter(({ statement }) => statement.parent === root && statement.end <= limit);
    const first: ImportSpec[] = [];
    for (const spec of this.#added) {
      if (header.some((entry) => isSame(this.#specOf(entry), spec))) continue;
      const anchor =
        header.find((entry) => spec.from !== undefined && this.#specOf(entry)?.from === spec.from) ??
        header.findLast((entry) => sectionOf(entry) <= sectionOf(spec));
      if (anchor) this.addBeside(anchor, spec);
      else first.push(spec);
    }
    if (first.length === 0) return;
    const lines = importLines(first).join("\n");
    const docstring = docstringOf(root);
    const next = root.parts[0];
    if (docstring) this.#changes.insert({ path, offset: endOfLineComment(root, docstring.end) }, `\n\n${lines}`);
    else if (!next)
      this.#changes.insert({ path, offset: root.end }, `${/[^\n]$/.test(root.source) ? "\n" : ""}${lines}\n`);
    else {
      const staying = root.parts.find((each) => !this.#removed.includes(each));
      const gap = !staying || staying.is(...IMPORTS) ? "\n" : staying.is(...DEFINITIONS) ? "\n\n\n" : "\n\n";
      this.#changes.insert({ path, offset: commentedSpanOf(pythonDescription, next).start }, lines + gap);
    }
  }

  /** Returns the entries that must be removed from it. */
  #rewrite(statement: TreeNode): PythonImport[] {
    const file = this.#file;
    const entries = file.imports.filter((entry) => entry.statement === statement);
    const froms = entries.flatMap((entry) => (this.#specOf(entry) ? [this.#specOf(entry)?.from] : []));
    const oldFrom = entries[0]?.from;
    const from = oldFrom === undefined || froms.includes(oldFrom) ? oldFrom : (froms.find(Boolean) ?? oldFrom);
    const staying = entries.filter((entry) => this.#specOf(entry) && this.#specOf(entry)?.from === from);
    const leaving = entries.filter((entry) => !staying.includes(entry));
    const others = [
      ...leaving.flatMap((entry) => this.#specOf(entry) ?? []),
      ...(this.#beside.get(statement) ?? []),
    ].filter((spec) => !staying.some((entry) => isSame(this.#specOf(entry), spec)));
    const isAlone =
      startsLine(file.root.source, statement.start) &&
      endsLine(file.root.source, endOfLineComment(file.root, statement.end));
    const separator = isAlone ? `\n${indentAt(file.root.source, statement.start)}` : "; ";
    const last = staying.at(-1);
    if (!last) {
      if (others.length === 0) return leaving;
      this.#changes.replace(file.span(statement), importLines(others).join(separator));
      return [];
    }

    const moduleName = statement.field("module_name");
    if (moduleName && from !== undefined && from !== oldFrom) this.#changes.replace(file.span(moduleName), from);
    for (const entry of staying) {
      const text = itemText(this.#specOf(entry) ?? entry);
      if (text !== itemText(entry)) this.#changes.replace(file.span(entry.node), text);
    }
    const joins = (spec: ImportSpec): boolean =>
      from !== undefined && spec.from === from && ![last.imported, spec.imported].includes("*");
    const itemSeparator = startsLine(file.root.source, last.node.start)
      ? `,\n${indentAt(file.root.source, last.node.start)}`
      : ", ";
    for (const item of new Set(others.filter(joins).map(itemText))) {
      const later = staying.find((entry) => entry.imported > item);
      if (later) this.#changes.insert({ path: file.path, offset: later.node.start }, item + itemSeparator);
      else this.#changes.insert({ path: file.path, offset: last.node.end }, itemSeparator + item);
    }
    const lines = importLines(others.filter((spec) => !joins(spec))).map((line) => separator + line);
    const end = isAlone ? endOfLineComment(file.root, statement.end) : statement.end;
    if (lines.length > 0) this.#changes.insert({ path: file.path, offset: end }, lines.join(""));
    return leaving;
  }
}

/** One editor for each file that a refactoring touches. */
export class ImportEditors {
  readonly #changes: ChangeSet;
  readonly #editors = new Map<SourceFile, ImportEditor>();

  constructor(changes: ChangeSet) {
    this.#changes = changes;
  }

  of(file: SourceFile): ImportEditor {
    const editor = this.#editors.get(file) ?? new ImportEditor(file, this.#changes);
    this.#editors.set(file, editor);
    return editor;
  }

  commit(): void {
    for (const editor of this.#editors.values()) editor.commit();
  }
}

/** One statement for each module, in the order given. */
export function importLines(specs: readonly ImportSpec[]): string[] {
  const lines = new Map<string, Set<string>>();
  for (const spec of specs) {
    const isAlone = spec.from === undefined || spec.imported === "*";
    const head = spec.from === undefined ? "import " : `from ${spec.from} import `;
    const key = isAlone ? head + itemText(spec) : head;
    lines.set(key, isAlone ? new Set() : (lines.get(key) ?? new Set<string>()).add(itemText(spec)));
  }
  return [...lines].map(([head, items]) => head + [...items].join(", "));
}

/** By convention `__future__` comes first, then the library, then other packages, then relative imports. */
export function sectionOf({ from, imported }: ImportSpec): number {
  if (from === "__future__") return 0;
  return from?.startsWith(".") ? 3 : isStandardModule(from ?? imported) ? 1 : 2;
}

function isSame(a: ImportSpec | undefined, b: ImportSpec): boolean {
  return a !== undefined && a.from === b.from && a.imported === b.imported && a.alias === b.alias;
}
