import type { ChangeSet } from "../../plan/change-set.js";
import type { Splice } from "../../plan/replay.js";
import { MortiseError } from "../../workspace/errors.js";
import { baseName, isWithin, joinPaths, parentOf } from "../../workspace/paths.js";
import type { Span } from "../../workspace/text-file.js";
import { textWith } from "../shared/server/declaration-text.js";
import { assertValidName } from "../shared/server/names.js";
import { commentedSpanOf } from "../shared/syntactic/trivia.js";
import { indentAt } from "../shared/text/indentation.js";
import { tidyRemovals } from "../shared/text/removal.js";
import { contains, type TreeNode } from "../shared/tree/tree.js";
import type { Crate } from "./crates.js";
import { rustDescription } from "./description.js";
import { type Address, above, folderFor, isInside, lastName, type ModuleTree, type RustModule } from "./modules.js";
import { rustProfile } from "./profile.js";

/** What a module gains. A function stands for moved text, which is read once all splices in it are known. */
type Additions = Record<"mods" | "uses" | "items", (string | (() => string))[]>;

/** Collects the edits of a move, in which items and modules get new addresses. */
export class Reshaping {
  readonly tree: ModuleTree;
  readonly changes: ChangeSet;
  /** From old addresses to new ones. What lies inside one follows it. */
  readonly relocations = new Map<Address, Address>();
  readonly #splices = new Map<string, Map<string, Splice>>();
  readonly #cuts = new Map<string, Span[]>();
  readonly #additions = new Map<Address, Additions>();
  readonly #newFiles = new Map<Address, string>();
  readonly #widened = new Map<TreeNode, { file: string; visibility: string }>();

  constructor(tree: ModuleTree, changes: ChangeSet) {
    this.tree = tree;
    this.changes = changes;
  }

  after(address: Address): Address {
    if (address === "") return address;
    const outer = above(address);
    return this.relocations.get(address) ?? (outer === "" ? address : `${this.after(outer)}::${lastName(address)}`);
  }

  moduleAt(addressAfter: Address): RustModule | undefined {
    return [...this.tree.modules.values()].find(({ address }) => this.after(address) === addressAfter);
  }

  /** The address of the module that a file is by its place. */
  addressOf(crate: Crate, file: string): Address {
    const root = this.changes.pathAfter(crate.path) ?? crate.path;
    const isOtherCrate = this.tree.crates.some(
      (other) =>
        other.manifest !== crate.manifest &&
        isWithin(file, parentOf(other.manifest)) &&
        !isWithin(crate.path, parentOf(other.manifest)),
    );
    if (
      !file.endsWith(".rs") ||
      !isWithin(folderFor(file), parentOf(root)) ||
      folderFor(file) === parentOf(root) ||
      isOtherCrate
    ) {
      throw new MortiseError(
        "E_UNSAFE_REFACTORING",
        `${file} cannot be a module of the crate ${root}. Choose a .rs file below ${parentOf(root)}/.`,
      );
    }
    const names = folderFor(file).slice(parentOf(root).length).split("/").filter(Boolean);
    for (const name of names) assertValidName(rustProfile, name);
    return [crate.path, ...names].join("::");
  }

  /** A file that two crates share gets each splice twice, and keeps one. */
  splice(file: string, { start, end }: Span, text: string): void {
    const splices = this.#splices.get(file) ?? new Map<string, Splice>();
    this.#splices.set(file, splices.set(`${start}:${end}:${text}`, { start, end, text }));
  }

  /** Removes a node with its attributes and comments. Returns its text, for `add`. */
  cut(file: string, node: TreeNode): () => string {
    const span = commentedSpanOf(rustDescription, node);
    this.#cuts.set(file, [...(this.#cuts.get(file) ?? []), span]);
    return () => textWith(node.source, span, [...(this.#splices.get(file)?.values() ?? [])]);
  }

  add(address: Address, part: keyof Additions, text: string | (() => string)): void {
    const additions = this.#additions.get(address) ?? { mods: [], uses: [], items: [] };
    if (!additions[part].includes(text)) additions[part].push(text);
    this.#additions.set(address, additions);
  }

  /** Declares the modules down to an address that do not exist yet. */
  ensureModule(crate: Crate, address: Address, visibility: string, file?: string, attributes = ""): void {
    if (this.moduleAt(address) || this.#newFiles.has(address)) return;
    this.ensureModule(crate, above(address), visibility);
    const folder = joinPaths(
      parentOf(this.changes.pathAfter(crate.path) ?? crate.path),
      ...address.split("::").slice(1),
    );
    const usesModFiles = [...this.tree.modules.values()].some(
      (each) => each.crate === crate && baseName(each.file) === "mod.rs",
    );
    this.#newFiles.set(address, file ?? (usesModFiles ? `${folder}/mod.rs` : `${folder}.rs`));
    const isSeenByAll = above(address) === crate.path && visibility !== "pub ";
    this.add(above(address), "mods", `${attributes}${isSeenByAll ? "" : visibility}mod ${lastName(address)};`);
  }

  /** Makes a declaration in the module at `home` visible from `user`. Both are addresses after the move. */
  reveal(file: string, item: TreeNode, home: Address, user: Address): void {
    const written = item.child("visibility_modifier")?.text.replace(/\s/g, "");
    const scope =
      written === "pub(super)" ? above(home) : written === undefined || written === "pub(self)" ? home : undefined;
    const isOtherCrate = home.split("::")[0] !== user.split("::")[0];
    if (isOtherCrate ? written === "pub" : scope === undefined || isInside(user, scope)) return;
    if (this.#widened.get(item)?.visibility !== "pub")
      this.#widened.set(item, { file, visibility: isOtherCrate ? "pub" : "pub(crate)" });
  }

  /** Makes each module on the way to an address visible. */
  revealModules(address: Address, user: Address): void {
    for (let current = address; above(current) !== ""; current = above(current)) {
      const { parent, declaration } = this.moduleAt(current) ?? {};
      if (parent && declaration) this.reveal(parent.file, declaration, above(current), user);
    }
  }

  /** Writes all that was collected into the change set. `model` gives new files their line ends. */
  finish(model: string): void {
    const { changes } = this;
    for (const [item, { file, visibility }] of this.#widened) {
      const written = item.child("visibility_modifier");
      this.splice(file, written ?? { start: item.start, end: item.start }, written ? visibility : `${visibility} `);
    }
    const created = new Map<string, string>();
    for (const [address, { mods, uses, items }] of this.#additions) {
      const read = (list: Additions["mods"]): string[] =>
        list.map((each) => (typeof each === "string" ? each : each()));
      const [module, file] = [this.moduleAt(address), this.#newFiles.get(address)];
      if (module) this.#extend(module, read(mods), read(uses).sort(), read(items));
      else if (file)
        created.set(
          file,
          [read(mods).join("\n"), read(uses).sort().join("\n"), ...read(items)].filter(Boolean).join("\n\n"),
        );
    }
    for (const [file, text] of created) changes.createFile(file, `${text}\n`, changes.snapshot.document(model).lineEnd);
    for (const path of new Set([...this.#splices.keys(), ...this.#cuts.keys()])) {
      const cuts = this.#cuts.get(path) ?? [];
      const splices = [...(this.#splices.get(path)?.values() ?? [])].filter(
        (each) => !cuts.some((cut) => contains(cut, each) && each.start < cut.end),
      );
      const removals = tidyRemovals(changes.snapshot.text(path), cuts);
      for (const { start, end, text } of splices) {
        // White space that goes with a removal may hold the place of an insertion.
        const at = removals.find((removal) => removal.start < start && start < removal.end)?.start;
        changes.replace({ path, start: at ?? start, end: at ?? end }, text);
      }
      for (const span of removals) changes.remove({ path, ...span });
    }
  }

  #extend({ file, body }: RustModule, mods: string[], uses: string[], items: string[]): void {
    const cuts = this.#cuts.get(file) ?? [];
    const parts = body.parts.filter((part) => !part.is("attribute_item") && !cuts.some((cut) => contains(cut, part)));
    const first = parts.find((part) => !part.is("inner_attribute_item"));
    const insert = (offset: number, text: string): void => this.splice(file, { start: offset, end: offset }, text);
    const indent = first ? indentAt(body.source, first.start) : "";
    const lastMod = parts.findLast((part) => part.is("mod_item") && !part.field("body"));
    const lastUse = parts.findLast(
      (part, index) => part.is("use_declaration") && parts.slice(0, index).every((each) => !each.field("body")),
    );
    const trailing: string[] = [];
    for (const [lines, anchor, gap] of [
      [mods, lastMod, ""],
      [uses, lastUse ?? lastMod, lastUse ? "" : "\n"],
    ] as const) {
      const text = lines.join(`\n${indent}`);
      if (text === "") continue;
      if (anchor) insert(commentedSpanOf(rustDescription, anchor).end, `\n${gap}${indent}${text}`);
      else if (first) insert(commentedSpanOf(rustDescription, first).start, `${text}\n\n${indent}`);
      else trailing.push(text);
    }
    if (trailing.length + items.length === 0) return;
    const gap =
      parts.length === 0 && !body.children.some((child) => child.isComment)
        ? ""
        : body.source.endsWith("\n")
          ? "\n"
          : "\n\n";
    insert(body.parent ? body.end - 1 : body.end, `${gap}${[...trailing, ...items].join("\n\n")}\n`);
  }
}
