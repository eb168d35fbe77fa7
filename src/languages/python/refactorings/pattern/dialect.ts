import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import type { NamedExport, RewriteRequest } from "../../../api/rewrite.js";
import type { PatternFile, TypeQuestion } from "../../../shared/patterns/dialect.js";
import { rewriteWith } from "../../../shared/patterns/rewrite.js";
import { filesSpelling } from "../../../shared/patterns/spellings.js";
import { TreeDialect } from "../../../shared/patterns/tree-dialect.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { type Module, stemOf } from "../../modules/modules.js";
import type { PythonImport } from "../../modules/read-imports.js";
import { type Project, projectOf, type SourceFile } from "../../projects/project.js";
import { ImportEditors } from "../../rewrite/import-editor.js";
import { spellModule } from "../../rewrite/supply.js";
import { type Effect, effectsOf, firstClash } from "../../semantics/effects/effects.js";
import { hasLoadEffect } from "../../semantics/effects/loading.js";
import { type Origin, originsOf } from "../../semantics/scopes/origins.js";
import { breaksLine, needsBrackets } from "../../syntax/precedence.js";
import { haveTypes } from "./types.js";

export function rewrite(context: DraftContext, request: RewriteRequest): Promise<void> {
  return rewriteWith(new PythonDialect(context), context, request);
}

/** What the rewrite does to one file's names. */
interface FileImports {
  /** The imports that have lost their last use. */
  unused: Set<PythonImport>;
  plainNames: ReadonlySet<string>;
  /** The local names of what is newly imported. */
  added: Map<NamedExport, string>;
}

class PythonDialect extends TreeDialect {
  readonly #project: Project;
  readonly #editors: ImportEditors;
  readonly #imports = new Map<SourceFile, FileImports>();
  readonly #targets = new Map<NamedExport, string>();

  constructor(context: DraftContext) {
    super(context, "python");
    this.#project = projectOf(context.snapshot);
    this.#editors = new ImportEditors(context.draft.changes);
  }

  override needsBrackets(value: TreeNode, slot: TreeNode): boolean {
    const isEnclosed = slot.parent?.closest(
      "argument_list",
      "list",
      "tuple",
      "set",
      "dictionary",
      "parenthesized_expression",
    );
    return needsBrackets(value, slot) || (breaksLine(value) && !isEnclosed);
  }

  filesNaming(target: NamedExport, files: readonly string[]): readonly string[] {
    this.#originOf(target);
    const name = target.exported === "*" ? target.module.replace(/.*[./]/, "") : target.exported.replace(/\..*/, "");
    return filesSpelling(this.context.snapshot, name, this.#project.sources, files);
  }

  override open(paths: readonly string[]): PatternFile<TreeNode>[] {
    return super.open(paths).map(({ path, root }) => {
      const file = this.#project.file(path);
      const effects = (code: readonly TreeNode[]): Effect[] => code.flatMap((node) => effectsOf(file, node));
      return {
        path,
        root,
        hasEffect: (code) => effects(code).some(({ changes }) => changes),
        canSwap: (a, b) => firstClash(effects(a), effects(b)) === undefined,
        means: (node, target) => isUse(file, node) && this.#keyAt(file, node) === this.#originOf(target),
        prepare: (survives, plainNames) => this.#prepare(file, survives, plainNames),
        spell: (target, preferred, at) => this.#spell(file, target, preferred, at),
      };
    });
  }

  haveTypes(asked: readonly TypeQuestion<TreeNode>[]): Promise<(boolean | undefined)[]> {
    return haveTypes(this.context, asked);
  }

  finish(): void {
    for (const [file, { unused }] of this.#imports)
      for (const entry of unused) this.#editors.of(file).change(entry, undefined);
    this.#editors.commit();
  }

  #moduleOf({ module }: NamedExport): Module | undefined {
    const { modules, snapshot } = this.#project;
    return /\/|\.pyi?$/.test(module) ? modules.at(stemOf(snapshot.resolveFile(module))) : modules.resolve("", module);
  }

  #originOf(target: NamedExport): string {
    const known = this.#targets.get(target);
    if (known !== undefined) return known;
    const module = this.#moduleOf(target);
    const start: Origin = module ? { path: module.file ?? module.stem, offset: -1 } : target.module;
    const members = target.exported === "*" ? [] : target.exported.split(".");
    const key = keyOf(members.reduce<Origin | undefined>((owner, name) => this.#member(owner, name), start));
    if (key === undefined || (module && key.startsWith("builtins.")))
      throw new MortiseError("E_NOT_FOUND", `${target.module} does not define ${target.exported}. Check its name.`);
    this.#targets.set(target, key);
    return key;
  }

  #keyAt(file: SourceFile, node: TreeNode): string | undefined {
    const trace = (each: TreeNode | undefined): Origin | undefined => {
      if (each?.is("attribute")) return this.#member(trace(each.parts[0]), each.parts[1]?.text ?? "");
      const variable = each?.is("identifier") ? file.names.at(each)?.variable : undefined;
      return variable && soleOf(originsOf(file, variable));
    };
    return keyOf(trace(node));
  }

  #member(owner: Origin | undefined, name: string): Origin | undefined {
    if (owner === undefined || typeof owner === "string" || owner.offset !== -1)
      return owner && `${keyOf(owner)}.${name}`;
    const { modules, snapshot } = this.#project;
    const home = snapshot.tryDocument(owner.path) && this.#project.file(owner.path);
    const module = modules.at(stemOf(owner.path));
    const inner = module && (home ? home.memberModule(module, name) : modules.submodule(module, name));
    if (inner) return { path: inner.file ?? inner.stem, offset: -1 };
    return home && soleOf(originsOf(home, home.names.resolve(home.names.module, name)));
  }

  #prepare(file: SourceFile, survives: (offset: number) => boolean, plainNames: ReadonlySet<string>): void {
    const unused = file.imports.filter((entry) => {
      const reads = file.names.at(entry.binding)?.variable.occurrences.filter(({ access }) => access !== "write") ?? [];
      const isGone = reads.length > 0 && reads.every(({ start }) => !survives(start));
      return isGone && !plainNames.has(entry.name ?? "") && !this.#mustStay(file, entry);
    });
    this.#imports.set(file, { unused: new Set(unused), plainNames, added: new Map() });
  }

  /** Its module acts as it loads, or others may take the name from this file. */
  #mustStay(file: SourceFile, entry: PythonImport): boolean {
    const name = entry.name ?? "";
    const takes = (other: SourceFile): boolean =>
      other.imports.some((each) => each.imported === name && other.moduleOf(each)?.file === file.path);
    return (
      new RegExp(`["']${name}["']`).test(file.root.source) ||
      file.filesOf(entry).some((path) => hasLoadEffect(this.#project, path)) ||
      this.#project.mentioning(name).some(takes)
    );
  }

  #spell(file: SourceFile, target: NamedExport, preferred: string, at: TreeNode): string {
    const imports = this.#imports.get(file) as FileImports;
    const [exported = "", ...members] = target.exported.split(".");
    const scope = file.names.scopeAt(at);
    const means = (name: string, wanted: NamedExport): boolean =>
      keyOf(soleOf(originsOf(file, file.names.resolve(scope, name)))) === this.#originOf(wanted);
    const names = [exported, ...file.imports.flatMap(({ name }) => name ?? [])];
    const direct = names.find((name) => means(name, { ...target, exported }));
    const module = names.find((name) => exported !== "*" && means(name, { ...target, exported: "*" }));
    const known = direct ?? module;
    for (const entry of imports.unused) if (entry.name === known) imports.unused.delete(entry);
    const head = direct ?? (module ? `${module}.${exported}` : this.#import(file, imports, target, preferred, at));
    return [head, ...members].join(".");
  }

  #import(file: SourceFile, imports: FileImports, target: NamedExport, preferred: string, at: TreeNode): string {
    const earlier = imports.added.get(target);
    if (earlier !== undefined) return earlier;
    const exported = target.exported.replace(/\..*/, "");
    const isFree = (name: string): boolean =>
      !imports.plainNames.has(name) &&
      ![...imports.added.values()].includes(name) &&
      file.names
        .within(file.root)
        .every(
          ({ variable }) =>
            variable.name !== name ||
            (variable.writes.length > 0 &&
              variable.writes.every(({ node }) => [...imports.unused].some(({ binding }) => binding === node))),
        );
    const base = exported === "*" ? preferred : exported;
    let local = [base, preferred].find(isFree);
    for (let number = 2; local === undefined; number++) if (isFree(`${base}_${number}`)) local = `${base}_${number}`;
    imports.added.set(target, local);

    const module = this.#moduleOf(target);
    const spelled = module ? spellModule(this.#project, module, file.path, file) : target.module;
    const whole = module ? this.#project.modules.nameOf(module.stem) : target.module;
    const [from, imported] = exported === "*" ? [undefined, whole] : [spelled, exported];
    this.#editors.of(file).add({ from, imported, alias: local === imported ? undefined : local }, at.start);
    return local;
  }
}

function isUse(file: SourceFile, node: TreeNode): boolean {
  return node.is("attribute") || (node.is("identifier") && file.names.at(node)?.access === "read");
}

function keyOf(origin: Origin | undefined): string | undefined {
  return typeof origin === "object" ? `${origin.path}@${origin.offset}` : origin;
}

/** Overloads bind one name several times in one file, and the first stands for all. */
function soleOf(origins: readonly Origin[]): Origin | undefined {
  const homes = new Set(origins.map((origin) => (typeof origin === "string" ? origin : origin.path)));
  return homes.size === 1 ? origins[0] : undefined;
}
