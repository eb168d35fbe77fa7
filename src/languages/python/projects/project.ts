import { findWord } from "../../../workspace/mentions.js";
import { baseName } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Span, TextFile } from "../../../workspace/text-file.js";
import { type TreeNode, treeOf } from "../../shared/tree/tree.js";
import { type Module, Modules } from "../modules/modules.js";
import { mayImportAny, type PythonImport, readImports, starredModulesIn } from "../modules/read-imports.js";
import { importRootsOf } from "../modules/roots.js";
import { Names, type Occurrence, type Variable } from "../syntax/names.js";
import { editedTreeOf, mentions, scanOf, type TextScan } from "./kept-answers.js";

const projects = new WeakMap<Snapshot, Project>();
/** A tree outlives a snapshot while its file stays the same. */
const scopes = new WeakMap<TreeNode, Names>();
const imports = new WeakMap<TreeNode, PythonImport[]>();

export function projectOf(snapshot: Snapshot): Project {
  const project = projects.get(snapshot) ?? new Project(snapshot);
  projects.set(snapshot, project);
  return project;
}

/** The Python sources of one snapshot, each parsed when it is first needed. */
export class Project {
  readonly snapshot: Snapshot;
  readonly sources: readonly string[];
  readonly modules: Modules;
  readonly #files = new Map<string, SourceFile>();
  readonly #mentioners = new Map<string, string[]>();
  readonly #answers = new Map<string, unknown>();

  constructor(snapshot: Snapshot) {
    this.snapshot = snapshot;
    this.sources = snapshot.files().filter((path) => /\.pyi?$/i.test(path));
    this.modules = new Modules(this.sources, importRootsOf(snapshot));
  }

  file(path: string): SourceFile {
    const file = this.#files.get(path) ?? new SourceFile(this, path);
    this.#files.set(path, file);
    return file;
  }

  /** The files that hold one of the words. */
  mentioning(...words: string[]): SourceFile[] {
    const paths = new Set(words.flatMap((word) => this.#mentionersOf(word)));
    return [...paths].sort().map((path) => this.file(path));
  }

  /** The files that hold some text, also inside a longer name. */
  holding(text: string): SourceFile[] {
    return this.#readable.filter(({ document }) => document.text.includes(text)).map(({ path }) => this.file(path));
  }

  /** The files in whose text `find` finds something. Its answer for a file is kept while that stays the same. */
  scan(find: TextScan): { file: SourceFile; found: readonly string[] }[] {
    return this.#readable.flatMap(({ path, document }) => {
      const found = scanOf(document, find);
      return found.length > 0 ? { file: this.file(path), found } : [];
    });
  }

  /** An answer that holds for as long as the snapshot does. */
  remember<Answer>(question: string, find: () => Answer): Answer {
    if (!this.#answers.has(question)) this.#answers.set(question, find());
    return this.#answers.get(question) as Answer;
  }

  /** The files that may import `*` from a module. */
  starImportersOf(stem: string): SourceFile[] {
    return this.remember("star imports", () => this.scan(starredModulesIn))
      .filter(({ file, found }) => found.some((spelled) => this.modules.resolve(file.path, spelled)?.stem === stem))
      .map(({ file }) => file);
  }

  get #readable(): { path: string; document: TextFile }[] {
    return this.remember("readable", () =>
      this.sources.flatMap((path) => {
        const document = this.snapshot.tryDocument(path);
        return document ? { path, document } : [];
      }),
    );
  }

  #mentionersOf(word: string): string[] {
    const paths =
      this.#mentioners.get(word) ??
      this.#readable.filter(({ document }) => mentions(document, word)).map(({ path }) => path);
    this.#mentioners.set(word, paths);
    return paths;
  }
}

export class SourceFile {
  readonly project: Project;
  readonly path: string;
  readonly #document: TextFile;
  readonly #answers = new Map<string, unknown>();
  #root: TreeNode | undefined;

  constructor(project: Project, path: string) {
    this.project = project;
    this.path = path;
    this.#document = project.snapshot.document(path);
  }

  /** To search this first may spare parsing the file. */
  get text(): string {
    return this.#document.text;
  }

  get root(): TreeNode {
    this.#root ??= this.project.snapshot.layer.files.has(this.path)
      ? editedTreeOf(this.path, this.#document)
      : treeOf("python", this.#document);
    return this.#root;
  }

  get names(): Names {
    const names = scopes.get(this.root) ?? new Names(this.root);
    scopes.set(this.root, names);
    return names;
  }

  get imports(): readonly PythonImport[] {
    const found = imports.get(this.root) ?? readImports(this.root);
    imports.set(this.root, found);
    return found;
  }

  get defersAnnotations(): boolean {
    return this.imports.some(({ from, imported }) => from === "__future__" && imported === "annotations");
  }

  get isBroken(): boolean {
    return this.root.isBroken;
  }

  /** An answer about this file that holds for as long as the snapshot does. */
  remember<Answer>(question: string, find: () => Answer): Answer {
    if (!this.#answers.has(question)) this.#answers.set(question, find());
    return this.#answers.get(question) as Answer;
  }

  span({ start, end }: Span): Span & { path: string } {
    return { path: this.path, start, end };
  }

  /** A place in it for a refusal. */
  cite({ start }: Span, reason: string): { path: string; offset: number; reason: string } {
    return { path: this.path, offset: start, reason };
  }

  /** The workspace module after `from`, or after a plain `import`. */
  moduleOf({ module }: Pick<PythonImport, "module">): Module | undefined {
    return this.project.modules.resolve(this.path, module);
  }

  /** Whether it may import a module, or reach it from a package that it imports. This needs no parsing. */
  mayBindModule(stem: string): boolean {
    const name = baseName(stem);
    return this.remember(`may bind ${stem}`, () =>
      mayImportAny(this.text, this.followsDot(name) ? stem.split("/") : [name]),
    );
  }

  /** Whether a word may be an attribute somewhere. This needs no parsing. */
  followsDot(word: string): boolean {
    const { text } = this;
    const isAttribute = (offset: number): boolean => {
      const before = text.slice(Math.max(0, offset - 200), offset).trimEnd();
      return (
        before.endsWith(".") && !/^[ \t]+import\b/.test(text.slice(offset + word.length, offset + word.length + 20))
      );
    };
    return this.remember(`follows a dot ${word}`, () => findWord(text, word).some(isAttribute));
  }

  /** The module that `from package import name` means, unless the package gives that name to something else. */
  submoduleOf(entry: PythonImport): Module | undefined {
    const parent = entry.from === undefined ? undefined : this.moduleOf(entry);
    return parent && this.memberModule(parent, entry.imported);
  }

  memberModule(parent: Module, name: string): Module | undefined {
    const module = this.project.modules.submodule(parent, name);
    if (!module || parent.file === undefined || parent.file === this.path) return module;
    const init = this.project.file(parent.file);
    const isModule = (node: TreeNode): boolean => {
      const entry = init.importBinding(node);
      return entry?.imported === name && init.moduleOf(entry)?.stem === parent.stem;
    };
    return init.names.global(name)?.writes.some(({ node }) => !isModule(node)) ? undefined : module;
  }

  /** The module that the name which an import binds stands for: `a` for `import a.b`. */
  boundModuleOf(entry: PythonImport): Module | undefined {
    if (entry.from !== undefined) return this.submoduleOf(entry);
    const module = this.moduleOf(entry);
    if (entry.alias !== undefined || !module) return module;
    const below = entry.imported.split(".").length - 1;
    const top = this.project.modules.at(below ? module.stem.split("/").slice(0, -below).join("/") : module.stem);
    return top && { ...top, root: module.root };
  }

  importBinding(identifier: TreeNode): PythonImport | undefined {
    return this.imports.find(({ binding }) => binding === identifier);
  }

  /** The imports that bind a variable. */
  importsOf({ writes }: Variable): PythonImport[] {
    return writes.flatMap(({ node }) => this.importBinding(node) ?? []);
  }

  /** The dotted name that starts at a use of a module, as far as it leads through submodules. */
  modulePathAt({ start, end }: Span, head: Module): Span & { module: Module } {
    const next = /\s*\.\s*([\p{ID_Continue}]+)/uy;
    next.lastIndex = end;
    const name = next.exec(this.root.source)?.[1];
    const module = name === undefined ? undefined : this.memberModule(head, name);
    return module ? this.modulePathAt({ start, end: next.lastIndex }, module) : { start, end, module: head };
  }

  /** Whether a name could be brought into the module and still mean that at each of these uses. */
  isFree(name: string, uses: readonly Occurrence[] = []): boolean {
    const scopes = [this.names.module, ...uses.map(({ scope }) => scope)];
    return scopes.every((scope) => this.names.resolve(scope, name).occurrences.length === 0);
  }

  /** The workspace files that an import names. */
  filesOf(entry: PythonImport): string[] {
    return [this.moduleOf(entry)?.file, this.submoduleOf(entry)?.file].filter((file) => file !== undefined);
  }
}
