// Moves items to another module of their crate. A type takes its `impl` blocks along, what is private becomes
// `pub(crate)` where it must, and each file gains the imports that it then needs.

import { MortiseError } from "../../workspace/errors.js";
import { findWord } from "../../workspace/mentions.js";
import type { Span } from "../../workspace/text-file.js";
import type { DraftContext } from "../api/language.js";
import type { MoveSymbolsRequest } from "../api/refactorings.js";
import { objectToTakenNames, topLevelSymbols } from "../shared/server/declaration-text.js";
import { attributesOf, commentedSpanOf } from "../shared/syntactic/trivia.js";
import { guardMentions } from "../shared/text/sources.js";
import type { TreeNode } from "../shared/tree/tree.js";
import { rustDescription } from "./description.js";
import { respellInDocTests } from "./doc-tests.js";
import { rustFiles } from "./files.js";
import { type Address, ModuleTree, type RustModule } from "./modules.js";
import { nameBoundBy, pathsIn, spellLeaf, type UseLeaf } from "./paths.js";
import { Reshaping } from "./reshaping.js";
import { leafFrom, respellPaths } from "./respell-paths.js";

export async function moveSymbols(context: DraftContext, { targets, destination }: MoveSymbolsRequest): Promise<void> {
  const { snapshot, draft } = context;
  const symbols = topLevelSymbols(targets);
  const refuse = (message: string): MortiseError => new MortiseError("E_UNSAFE_REFACTORING", message);
  const unmovable = symbols.find(
    ({ owner, kind, noun }) => owner !== undefined || kind === "Module" || noun === "macro",
  );
  if (unmovable)
    throw refuse(`${unmovable.qualifiedName} is a method, a module or a macro. Move its type or its file.`);
  const tree = new ModuleTree(snapshot);
  const modules = [...tree.modules.values()].filter(({ body }) => !body.parent);
  const source = modules.find(({ file }) => file === symbols[0].path);
  if (!source) throw refuse(`${symbols[0].path} is no module of a crate. Declare it with mod first.`);
  const existing = modules.find(({ file, crate }) => file === destination && crate === source.crate);
  if (!existing && snapshot.isFile(destination)) {
    throw refuse(`${destination} is no module of the crate ${source.crate.path}. Choose one that is, or a new file.`);
  }

  const reshaping = new Reshaping(tree, draft.changes);
  const home = existing?.address ?? reshaping.addressOf(source.crate, destination);
  if (!existing && tree.modules.has(home))
    throw refuse(`The module of ${destination} exists already, elsewhere. Choose another name.`);
  const names = symbols.map(({ name }) => name);
  await objectToTakenNames(context, [destination], names);
  const subjectOf = (item: TreeNode): string | undefined =>
    item.is("impl_item")
      ? item.field("type")?.descendants("type_identifier")[0]?.text
      : item.is("mod_item")
        ? undefined
        : item.field("name")?.text;
  const items = source.body.parts.filter((part) => names.includes(subjectOf(part) ?? ""));
  const spans = items.map((item) => commentedSpanOf(rustDescription, item));
  const isMoved = (offset: number): boolean => spans.some(({ start, end }) => start <= offset && offset < end);

  for (const name of names)
    reshaping.relocations.set(tree.resolve(source, [{ text: name }])[0]?.address ?? name, `${home}::${name}`);
  const gates = gatesOf(source);
  const others = existing ? gatesOf(existing) : gates;
  if (gates.toSorted().join() !== others.toSorted().join()) {
    const built = (list: string[]): string => (list.length > 0 ? `under ${list.join(" ")}` : "always");
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: `${destination} is built ${built(others)}, and ${source.file} ${built(gates)}.`,
      remedy: "Choose a module that is built under the same conditions, or a new file.",
      places: items.map(({ start }) => ({ path: source.file, offset: start, reason: "this would be in other builds" })),
    });
  }
  const isPublic =
    source.crate.name !== undefined && items.some((item) => item.child("visibility_modifier")?.text === "pub");
  reshaping.ensureModule(
    source.crate,
    home,
    isPublic ? "pub " : "pub(crate) ",
    destination,
    gates.map((gate) => `${gate}\n`).join(""),
  );
  for (const item of items) reshaping.add(home, "items", reshaping.cut(source.file, item));

  const heads = pathsIn(source.body).flatMap(([head]) => head ?? []);
  const mentionsOf = (leaf: UseLeaf): Span[] => heads.filter(({ text }) => text === nameBoundBy(leaf));
  carryUnnamedImports(reshaping, source, home, (leaf) => mentionsOf(leaf).length > 0, isMoved);
  importMacros(reshaping, source, home, isMoved);
  revealMembers(reshaping, source, home, isMoved);
  respellPaths(reshaping, {
    homeOf: (module, offset) => (module === source && isMoved(offset) ? home : module.address),
    importsNames: true,
    isObsolete: (module, leaf) =>
      module === source &&
      leaf.declaration.parent === source.body &&
      isOnlyForMovedCode(reshaping, source, leaf, mentionsOf(leaf), isMoved),
  });
  for (const edit of respellInDocTests(context, tree, reshaping.relocations))
    reshaping.splice(edit.path, edit, edit.text);
  reshaping.finish(source.file);
  guardMentions(context, rustFiles, names);
}

/** The `#[cfg]` attributes of a module and of those around it. */
function gatesOf({ parent, declaration }: RustModule): string[] {
  const own = declaration ? attributesOf(rustDescription, declaration).map(({ text }) => text) : [];
  return [...new Set([...(parent ? gatesOf(parent) : []), ...own.filter((text) => /^#\[cfg\(/.test(text))])];
}

/** An import also serves those who reach it through this module, and a trait's serves calls that never name it. */
function isOnlyForMovedCode(
  { tree, changes }: Reshaping,
  source: RustModule,
  leaf: UseLeaf,
  mentions: Span[],
  isMoved: (offset: number) => boolean,
): boolean {
  const name = nameBoundBy(leaf) ?? "";
  if (
    leaf.declaration.child("visibility_modifier") ||
    mentions.length === 0 ||
    !mentions.every(({ start }) => isMoved(start))
  )
    return false;
  const mayBeTrait = mentions.some(({ start }) =>
    /(\bimpl(<.*>)?|\bdyn|[:+])\s*$/.test(source.body.source.slice(Math.max(0, start - 40), start)),
  );
  const below = [...tree.modules.values()].filter(
    ({ address, file }) => address.startsWith(`${source.address}::`) && file !== source.file,
  );
  return !mayBeTrait && !below.some(({ file }) => findWord(changes.snapshot.text(file), name).length > 0);
}

/** Method calls need their traits in scope, and globs of other crates cannot be looked into. */
function carryUnnamedImports(
  reshaping: Reshaping,
  source: RustModule,
  home: Address,
  isNamed: (leaf: UseLeaf) => boolean,
  isMoved: (offset: number) => boolean,
): void {
  const { tree } = reshaping;
  const { body } = source;
  const isCalled = (name: string): boolean => findWord(body.source, name).some(isMoved);
  const known = reshaping.moduleAt(home);
  const isInScope = (name: string): boolean => known !== undefined && tree.resolve(known, [{ text: name }]).length > 0;
  const isNeeded = (item: TreeNode): boolean =>
    item.is("trait_item") &&
    (item.field("body")?.parts.some((member) => isCalled(member.field("name")?.text ?? "")) ?? false);
  const usesVariantOf = (item: TreeNode): boolean =>
    item.descendants("enum_variant").some((variant) => isCalled(variant.field("name")?.text ?? ""));
  const callsMethods = [...body.source.matchAll(/[.:]\s*\w+\s*(\(|::<)|write(ln)?!/g)].some(({ index }) =>
    isMoved(index),
  );

  for (const leaf of tree.leavesIn(source).filter(({ declaration }) => declaration.parent === body)) {
    const name = nameBoundBy(leaf) ?? "";
    const step = tree.resolve(source, leaf.segments, leaf.isGlob)[leaf.segments.length - 1];
    const isForeign = !step?.address;
    const isWanted = leaf.isGlob
      ? !tree.modules.has(step?.address ?? "") && (step?.via !== "item" || usesVariantOf(step.item))
      : isForeign
        ? callsMethods &&
          /^[A-Z_]/.test(name) &&
          (!isNamed(leaf) || /^(Write|Read|BufRead|FromStr|Error|Hasher)$/.test(name))
        : step.via === "item" && isNeeded(step.item);
    if (isWanted && !isInScope(name))
      reshaping.add(home, "uses", `use ${spellLeaf(leaf, leafFrom(reshaping, source, leaf, home))};`);
  }
  for (const item of body.parts.filter((part) => isNeeded(part) && !isMoved(part.start))) {
    const name = item.field("name")?.text ?? "";
    reshaping.reveal(source.file, item, source.address, home);
    reshaping.revealModules(source.address, home);
    if (!isInScope(name))
      reshaping.add(home, "uses", `use ${["crate", ...source.address.split("::").slice(1), name].join("::")};`);
  }
}

/** A `macro_rules!` is in scope only in the text after it, until a `use` gives it a path. */
function importMacros(
  reshaping: Reshaping,
  { body, file, address, crate }: RustModule,
  home: Address,
  isMoved: (offset: number) => boolean,
): void {
  for (const macro of body.parts.filter((part) => part.is("macro_definition"))) {
    const name = macro.field("name")?.text ?? "";
    const calls = findWord(body.source, name).filter((offset) => body.source[offset + name.length] === "!");
    if (!calls.some(isMoved)) continue;
    const isExported = attributesOf(rustDescription, macro).some(({ text }) => /\bmacro_export\b/.test(text));
    const holder = isExported ? crate.path : address;
    if (!isExported && !body.source.includes(`use ${name};`))
      reshaping.splice(file, { start: macro.end, end: macro.end }, `\npub(crate) use ${name};`);
    reshaping.revealModules(holder, home);
    if (holder !== home)
      reshaping.add(home, "uses", `use ${["crate", ...holder.split("::").slice(1), name].join("::")};`);
  }
}

/** Private fields and methods that the other side of the move mentions. */
function revealMembers(
  reshaping: Reshaping,
  { body, file, address }: RustModule,
  home: Address,
  isMoved: (offset: number) => boolean,
): void {
  for (const item of body.parts.filter(
    (part) => part.is("struct_item", "union_item") || (part.is("impl_item") && !part.field("trait")),
  )) {
    const leaves = isMoved(item.start);
    const mentionsOf = (name: string | undefined): TreeNode[] =>
      findWord(body.source, name ?? "")
        .filter((offset) => isMoved(offset) !== leaves)
        .map((offset) => body.at(offset))
        .filter(({ kind }) => kind.endsWith("identifier"));
    const isTypeNamed =
      mentionsOf((item.field("name") ?? item.field("type")?.descendants("type_identifier")[0])?.text).length > 0;
    const isMentioned = (name: string): boolean =>
      mentionsOf(name).some(({ previous }) => isTypeNamed || previous?.text === ".");
    const list = item.field("body");
    const isTuple = list?.is("ordered_field_declaration_list");
    const members = isTuple
      ? (list?.fields("type") ?? []).filter((type) => !type.previous?.is("visibility_modifier"))
      : (list?.parts ?? []);
    for (const member of members) {
      if (isMentioned((isTuple ? item : member).field("name")?.text ?? ""))
        reshaping.reveal(file, member, leaves ? home : address, leaves ? address : home);
    }
  }
}
