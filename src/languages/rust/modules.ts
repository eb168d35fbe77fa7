import { baseName, joinPaths, parentOf } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import { attributesOf } from "../shared/syntactic/trivia.js";
import { type TreeNode, treeOf } from "../shared/tree/tree.js";
import { type Crate, cratesOf } from "./crates.js";
import { rustDescription } from "./description.js";
import { leavesOf, nameBoundBy, type UseLeaf } from "./paths.js";

/** A crate's root file and then names, joined by `::`. */
export type Address = string;

export interface RustModule {
  address: Address;
  crate: Crate;
  parent: RustModule | undefined;
  /** Its `mod` item, in the parent's file. */
  declaration: TreeNode | undefined;
  file: string;
  /** All of the file, or the braces of an inline module. */
  body: TreeNode;
  /** Where the files of its own modules are. */
  folder: string;
  /** Its file is found through a `#[path]` attribute, and not by its name. */
  isPinned: boolean;
}

/** Where one segment of a path leads, and how. */
export type Step =
  | { via: "root" | "self" | "super"; address: Address }
  | { via: "item"; address: Address; module: RustModule; item: TreeNode }
  | { via: "use"; address: Address; module: RustModule; leaf: UseLeaf }
  | { via: "glob"; address: Address; module: RustModule; inner: Step & { module: RustModule } };

export function above(address: Address): Address {
  return address.slice(0, Math.max(0, address.lastIndexOf("::")));
}

export function lastName(address: Address): string {
  return address.slice(address.lastIndexOf("::") + 2);
}

export function isInside(address: Address, outer: Address): boolean {
  return address === outer || address.startsWith(`${outer}::`);
}

/** Whether it leads to an `extern crate`, as `alloc` does in `crate::alloc::vec`. */
export function isExternCrate(step: Step | undefined): boolean {
  return step?.via === "item" && step.item.is("extern_crate_declaration");
}

/** The modules of all crates, and what a path in one of them names. It reads syntax, and expands no macro. */
export class ModuleTree {
  readonly crates: Crate[];
  /** Each parent before its children. A file that two crates share is here twice. */
  readonly modules = new Map<Address, RustModule>();
  readonly #snapshot: Snapshot;
  readonly #leaves = new Map<RustModule, UseLeaf[]>();

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
    this.crates = cratesOf(snapshot);
    for (const crate of this.crates) {
      const { path: file } = crate;
      const body = treeOf("rust", snapshot.document(file));
      this.#add({
        address: file,
        crate,
        parent: undefined,
        declaration: undefined,
        file,
        body,
        folder: parentOf(file),
        isPinned: false,
      });
    }
  }

  /** Those in its functions too, which are taken as the module's own. */
  leavesIn(module: RustModule): UseLeaf[] {
    const { body } = module;
    const isOwn = (node: TreeNode): boolean => node.closest("mod_item") === body.closest("mod_item");
    const leaves = this.#leaves.get(module) ?? body.descendants("use_declaration").filter(isOwn).flatMap(leavesOf);
    this.#leaves.set(module, leaves);
    return leaves;
  }

  /** One step for each segment, as far as the path stays within modules of the workspace. */
  resolve(module: RustModule, path: readonly { text: string }[], isPrefix = false, open = new Set<UseLeaf>()): Step[] {
    const steps: Step[] = [];
    let current: RustModule | undefined = module;
    for (const [index, { text }] of path.entries()) {
      const wantsModule = isPrefix || index < path.length - 1;
      const step: Step | undefined =
        current && (this.#keyword(current, text) ?? this.#lookUp(current, text, wantsModule, open));
      const library = index === 0 && !step ? this.crates.find(({ name }) => name === text) : undefined;
      const found: Step | undefined = library ? { via: "root", address: library.path } : step;
      if (!found) break;
      steps.push(found);
      current = this.modules.get(found.address);
    }
    return steps;
  }

  #keyword({ address, crate }: RustModule, text: string): Step | undefined {
    if (text === "crate" || text === "$crate") return { via: "root", address: crate.path };
    if (text === "self") return { via: "self", address };
    return text === "super" ? { via: "super", address: above(address) } : undefined;
  }

  /** `open` holds the imports being followed, which must not answer for themselves. */
  #lookUp(
    module: RustModule,
    name: string,
    wantsModule: boolean,
    open: Set<UseLeaf>,
  ): (Step & { module: RustModule }) | undefined {
    const items = module.body.parts.filter(
      (part) => (part.field("alias") ?? part.field("name"))?.text === name && !part.is("macro_definition"),
    );
    const item =
      items.find((each) => each.is("mod_item") === wantsModule) ??
      items.find((each) => !wantsModule || !each.is("function_item"));
    // A function and a module may share a name, so the function's address is marked.
    const mark = items.length > 1 && !item?.is("mod_item") && items.some((each) => each.is("mod_item")) ? "()" : "";
    if (item) return { via: "item", address: `${module.address}::${name}${mark}`, module, item };
    const leaves = this.leavesIn(module).filter((leaf) => !open.has(leaf));
    const follow = (leaf: UseLeaf): Address | undefined =>
      this.resolve(module, leaf.segments, wantsModule || leaf.isGlob, new Set([...open, leaf]))[
        leaf.segments.length - 1
      ]?.address;
    const leaf = leaves.find((each) => nameBoundBy(each) === name);
    if (leaf) return { via: "use", address: follow(leaf) ?? "", module, leaf };
    const globs = leaves.filter(({ isGlob }) => isGlob);
    for (const glob of globs) {
      const steps = this.resolve(module, glob.segments, true, new Set([...open, ...globs]));
      const source = this.modules.get(steps[glob.segments.length - 1]?.address ?? "");
      const inner = source && this.#lookUp(source, name, wantsModule, new Set([...open, ...globs]));
      if (inner) return { via: "glob", address: inner.address, module, inner };
    }
    return undefined;
  }

  #add(module: RustModule): void {
    this.modules.set(module.address, module);
    const { crate, file, folder } = module;
    for (const declaration of module.body.parts.filter((part) => part.is("mod_item"))) {
      const name = declaration.field("name")?.text ?? "";
      const attributes = attributesOf(rustDescription, declaration)
        .map(({ text }) => text)
        .join("");
      const pinned = /#\[\s*path\s*=\s*"([^"]+)"/.exec(attributes)?.[1];
      const own = joinPaths(folder, name.replace(/^r#/, ""));
      const base = { address: `${module.address}::${name}`, crate, parent: module, declaration };
      const inline = declaration.field("body");
      const candidates = pinned
        ? [joinPaths(module.body.parent ? folder : parentOf(file), pinned)]
        : [`${own}.rs`, `${own}/mod.rs`];
      const path = candidates.find((each) => this.#snapshot.isListed(each) && this.#snapshot.tryDocument(each));
      if (inline) this.#add({ ...base, file, body: inline, folder: own, isPinned: module.isPinned });
      else if (path && !isAmongAncestors(module, path)) {
        const body = treeOf("rust", this.#snapshot.document(path));
        this.#add({
          ...base,
          file: path,
          body,
          folder: pinned ? parentOf(path) : own,
          isPinned: module.isPinned || pinned !== undefined,
        });
      }
    }
  }
}

/** Where the files of a file's own modules are. */
export function folderFor(file: string): string {
  return baseName(file) === "mod.rs" ? parentOf(file) : file.replace(/\.rs$/, "");
}

function isAmongAncestors(module: RustModule | undefined, file: string): boolean {
  return module !== undefined && (module.file === file || isAmongAncestors(module.parent, file));
}
