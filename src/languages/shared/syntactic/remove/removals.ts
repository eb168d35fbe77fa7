import type { DraftContext } from "../../../api/language.js";
import { symbolsOf } from "../../../api/symbols.js";
import { contains, type TreeNode } from "../../tree/tree.js";
import type { ImportEntry } from "../description.js";
import { nodesOfImports, removeNodes } from "../removal.js";
import type { ImportSite, UsageRules } from "../usage/rules.js";
import { findOrphanedImports, type UnusedImport } from "../usage/unused-imports.js";

/** Collects what is to go from each file, and removes it together with the imports that only it used. */
export class Removals {
  readonly #context: DraftContext;
  readonly #rules: UsageRules;
  readonly #files = new Map<string, { nodes: TreeNode[]; imports: ImportEntry[] }>();

  constructor(context: DraftContext, rules: UsageRules) {
    this.#context = context;
    this.#rules = rules;
  }

  add(path: string, ...nodes: TreeNode[]): void {
    this.#of(path).nodes.push(...nodes);
  }

  addImport({ path, entry }: ImportSite): void {
    this.#of(path).imports.push(entry);
  }

  /** Takes the certain ones, and says why the others stay. */
  addUnused(unused: readonly UnusedImport[]): void {
    for (const each of unused) {
      const { path, entry, doubt } = each;
      if (doubt === undefined) this.addImport(each);
      else
        this.#context.draft.warn(
          "kept_uncertain",
          `The import of ${entry.name ?? entry.module} looks unused, but stays: ${doubt}.`,
          { path, offset: entry.node.start },
        );
    }
  }

  covers(path: string, offset: number): boolean {
    return this.#files.get(path)?.nodes.some(({ start, end }) => start <= offset && offset < end) ?? false;
  }

  async commit(): Promise<void> {
    const { snapshot, draft } = this.#context;
    const { description, imports, filesHoldOnlyTypes } = this.#rules;
    for (const [path, file] of this.#files) {
      const types = (await symbolsOf(this.#context, path)).roots.filter(({ isImport }) => !isImport);
      const isEmptied =
        types.length > 0 &&
        types.every(
          (type) => !type.isLocal && type.kind !== "Function" && file.nodes.some((node) => contains(node, type.span)),
        );
      if (filesHoldOnlyTypes && isEmptied && !file.nodes[0]?.root.child("global_statement", "global_attribute")) {
        draft.changes.delete(path);
        continue;
      }
      if (file.nodes.length > 0)
        this.addUnused(await findOrphanedImports(this.#context, this.#rules, path, file.nodes));
      removeNodes(description, draft.changes, path, [
        ...file.nodes,
        ...nodesOfImports(imports.read(snapshot, path), file.imports),
      ]);
    }
  }

  #of(path: string): { nodes: TreeNode[]; imports: ImportEntry[] } {
    const file = this.#files.get(path) ?? { nodes: [], imports: [] };
    this.#files.set(path, file);
    return file;
  }
}
