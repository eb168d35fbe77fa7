import type { ChangeSet, NewText } from "../../../plan/change-set.js";
import { groupBy } from "../../../workspace/group-by.js";
import { nodesOfImports, removeNodes } from "../../shared/syntactic/removal.js";
import { commentedSpanOf, endOfLineComment } from "../../shared/syntactic/trivia.js";
import { indentAt, startsLine } from "../../shared/text/indentation.js";
import { endsLine } from "../../shared/text/removal.js";
import type { TreeNode } from "../../shared/tree/tree.js";
import { type ImportSpec, itemText, type PythonImport } from "../modules/read-imports.js";
import type { SourceFile } from "../projects/project.js";
import { pythonDescription } from "../syntax/description.js";
import { DEFINITIONS, docstringOf, IMPORTS } from "../syntax/nodes.js";
import { ImportStyle } from "./import-style.js";

/** Collects the changes to one file's imports, and writes them with as little rewriting as will do. */
export class ImportEditor {
  readonly #file: SourceFile;
  readonly #changes: ChangeSet;
  readonly #changed = new Map<PythonImport, ImportSpec | undefined>();
  readonly #beside = new Map<TreeNode, ImportSpec[]>();
  readonly #ahead = new Map<TreeNode, ImportSpec>();
  readonly #style: ImportStyle;
  readonly #sorts: boolean;
  readonly #added: ImportSpec[] = [];
  readonly #removed: TreeNode[] = [];
  readonly #inserted: { offset: number; text: NewText }[] = [];
  /** New statements after an import. They are written after the names that join it at the same offset. */
  readonly #following: { offset: number; text: NewText }[] = [];
  #neededAt = Number.POSITIVE_INFINITY;

  /** With `sorts`, an import that comes to name another module goes to its sorted place, and so runs at another time. */
  constructor(file: SourceFile, changes: ChangeSet, sorts = false) {
    this.#file = file;
    this.#style = new ImportStyle(file);
    this.#sorts = sorts;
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

  /** Adds an import that runs before those that take the place of `entry`. */
  addAhead({ statement }: PythonImport, spec: ImportSpec): void {
    this.#ahead.set(statement, spec);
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
    if (this.#sorts) this.#releaseMisplaced();
    this.#placeAdded();
    const going: PythonImport[] = [];
    for (const statement of new Set([
      ...[...this.#changed.keys()].map((each) => each.statement),
      ...this.#beside.keys(),
      ...this.#ahead.keys(),
    ]))
      going.push(...this.#rewrite(statement));
    for (const { offset, text } of this.#following) this.#changes.insert({ path, offset }, text);
    removeNodes(pythonDescription, this.#changes, path, [...nodesOfImports(imports, going), ...this.#removed]);
    for (const { offset, text } of this.#inserted) this.#changes.insert({ path, offset }, text);
  }

  #specOf(entry: PythonImport): ImportSpec | undefined {
    return this.#changed.has(entry) ? this.#changed.get(entry) : entry;
  }

  /** The imports with which the file opens. */
  #opening(): PythonImport[] {
    const { imports, root } = this.#file;
    const end = root.parts.find((each) => each !== docstringOf(root) && !each.is(...IMPORTS))?.start ?? root.end;
    return imports.filter(({ statement }) => statement.end <= end);
  }

  /** Turns imports that would be out of order into added ones. */
  #releaseMisplaced(): void {
    const { root } = this.#file;
    const opening = this.#opening();
    const keyOf = this.#style.orderOf(opening);
    if (!keyOf) return;
    const staying = opening.filter((entry) => !this.#changed.has(entry));
    for (const statement of new Set(opening.map((entry) => entry.statement))) {
      const hasComment = root.source.slice(statement.start, endOfLineComment(root, statement.end)).includes("#");
      if (hasComment || this.#ahead.has(statement)) continue;
      const isMisplaced = (spec: ImportSpec | undefined): spec is ImportSpec =>
        spec !== undefined &&
        spec.imported !== "*" &&
        staying.some((other) =>
          other.statement.start <= statement.start
            ? keyOf(other) > keyOf(spec) || (keyOf(other) === keyOf(spec) && other.statement !== statement)
            : keyOf(other) <= keyOf(spec),
        );
      for (const entry of opening.filter((each) => each.statement === statement)) {
        const spec = this.#changed.get(entry);
        if (!isMisplaced(spec)) continue;
        this.#changed.set(entry, undefined);
        this.#added.push(spec);
      }
      const beside = this.#beside.get(statement) ?? [];
      this.#added.push(...beside.filter(isMisplaced));
      if (beside.length > 0)
        this.#beside.set(
          statement,
          beside.filter((spec) => !isMisplaced(spec)),
        );
    }
  }

  /** Inserts imports at their places among sorted ones that stay. False where there are none. */
  #insertSorted(header: readonly PythonImport[], specs: readonly ImportSpec[]): boolean {
    const { root, path } = this.#file;
    const style = this.#style;
    const opening = this.#opening().filter((entry) => header.includes(entry));
    const staying = opening.filter((entry) => this.#specOf(entry) && this.#specOf(entry)?.from === entry.from);
    const keyOf = style.orderOf(opening);
    if (!keyOf || staying.length === 0 || opening.some(({ statement }) => statement.next?.is(";"))) return false;
    const hasParagraphs = /\n\r?\n/.test(root.source.slice(opening[0]?.node.start, opening.at(-1)?.node.end));
    const sorted = specs.toSorted((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b)));
    const groups = groupBy(
      sorted,
      (spec) => `${style.sectionOf(spec)} ${staying.findIndex((each) => keyOf(each) > keyOf(spec))}`,
    );
    for (const group of groups.values()) {
      const [spec] = group as [ImportSpec];
      const isKin = (entry: PythonImport | undefined): boolean =>
        !!entry && style.sectionOf(entry) === style.sectionOf(spec);
      const previous = staying.findLast((each) => keyOf(each) <= keyOf(spec));
      const next = staying.find((each) => keyOf(each) > keyOf(spec));
      const gap = hasParagraphs && !isKin(previous) && !isKin(next) ? "\n\n" : "\n";
      const lines = style.linesOf(group).join("\n");
      if (previous && (isKin(previous) || !isKin(next)))
        this.#following.push({ offset: endOfLineComment(root, previous.statement.end), text: gap + lines });
      else if (next) {
        const offset =
          next === opening[0] ? next.statement.start : commentedSpanOf(pythonDescription, next.statement).start;
        this.#changes.insert({ path, offset }, lines + gap);
      }
    }
    return true;
  }

  #placeAdded(): void {
    const { imports, root, path } = this.#file;
    const style = this.#style;
    const limit = Math.min(this.#neededAt, root.parts.find((each) => each.is(...DEFINITIONS))?.start ?? root.end);
    const header = imports.filter(({ statement }) => statement.parent === root && statement.end <= limit);
    const unjoined: ImportSpec[] = [];
    for (const spec of this.#added) {
      if (header.some((entry) => isSame(this.#specOf(entry), spec))) continue;
      const same = header.find((entry) => spec.from !== undefined && this.#specOf(entry)?.from === spec.from);
      if (same) this.addBeside(same, spec);
      else unjoined.push(spec);
    }
    if (unjoined.length === 0 || this.#insertSorted(header, unjoined)) return;
    const first: ImportSpec[] = [];
    for (const spec of unjoined) {
      const anchor = header.findLast((entry) => style.sectionOf(entry) <= style.sectionOf(spec));
      if (anchor) this.addBeside(anchor, spec);
      else first.push(spec);
    }
    if (first.length === 0) return;
    const lines = style.linesOf(first).join("\n");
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
    const indent = indentAt(file.root.source, statement.start);
    const separator = isAlone ? `\n${indent}` : "; ";
    const importLines = (specs: readonly ImportSpec[]): string[] => this.#style.linesOf(specs, indent);
    const ahead = this.#ahead.get(statement);
    const last = staying.at(-1);
    if (!last) {
      if (ahead) others.unshift(ahead);
      if (others.length === 0) return leaving;
      this.#changes.replace(file.span(statement), importLines(others).join(separator));
      return [];
    }

    const joins = (spec: ImportSpec): boolean =>
      from !== undefined &&
      spec.from === from &&
      ![last.imported, spec.imported].includes("*") &&
      !this.#style.hasOneNamePerLine;
    if (ahead)
      this.#changes.insert({ path: file.path, offset: statement.start }, importLines([ahead]).join("") + separator);
    const lines = importLines(others.filter((spec) => !joins(spec))).map((line) => separator + line);
    const end = isAlone ? endOfLineComment(file.root, statement.end) : statement.end;
    if (lines.length > 0) this.#following.push({ offset: end, text: lines.join("") });
    const whole = importLines([...staying.flatMap((entry) => this.#specOf(entry) ?? []), ...others.filter(joins)]).join(
      separator,
    );
    if (whole.includes("(") && isAlone && end === statement.end && !statement.text.includes("\n")) {
      this.#changes.replace(file.span(statement), whole);
      return [];
    }

    const moduleName = statement.field("module_name");
    if (moduleName && from !== undefined && from !== oldFrom) this.#changes.replace(file.span(moduleName), from);
    for (const entry of staying) {
      const text = itemText(this.#specOf(entry) ?? entry);
      if (text !== itemText(entry)) this.#changes.replace(file.span(entry.node), text);
    }
    const itemSeparator = startsLine(file.root.source, last.node.start)
      ? `,\n${indentAt(file.root.source, last.node.start)}`
      : ", ";
    for (const item of new Set(others.filter(joins).map(itemText))) {
      const later = staying.find((entry) => entry.imported > item);
      if (later) this.#changes.insert({ path: file.path, offset: later.node.start }, item + itemSeparator);
      else this.#changes.insert({ path: file.path, offset: last.node.end }, itemSeparator + item);
    }
    return leaving;
  }
}

/** One editor for each file that a refactoring touches. */
export class ImportEditors {
  readonly #changes: ChangeSet;
  readonly #editors = new Map<SourceFile, ImportEditor>();

  readonly #sorts: boolean;

  constructor(changes: ChangeSet, sorts = false) {
    this.#sorts = sorts;
    this.#changes = changes;
  }

  of(file: SourceFile): ImportEditor {
    const editor = this.#editors.get(file) ?? new ImportEditor(file, this.#changes, this.#sorts);
    this.#editors.set(file, editor);
    return editor;
  }

  commit(): void {
    for (const editor of this.#editors.values()) editor.commit();
  }
}

function isSame(a: ImportSpec | undefined, b: ImportSpec): boolean {
  return a !== undefined && a.from === b.from && a.imported === b.imported && a.alias === b.alias;
}
