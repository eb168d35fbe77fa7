import { findWord } from "../../workspace/mentions.js";
import type { Span } from "../../workspace/text-file.js";
import { attributesOf } from "../shared/syntactic/trivia.js";
import { indentAt } from "../shared/text/indentation.js";
import type { TreeNode } from "../shared/tree/tree.js";
import { rustDescription } from "./description.js";
import { type Address, above, isExternCrate, isInside, lastName, type RustModule, type Step } from "./modules.js";
import { nameBoundBy, pathsIn, type Segment, spellLeaf, type UseLeaf } from "./paths.js";
import type { Reshaping } from "./reshaping.js";

export interface Respelling {
  /** The module that holds the code at an offset afterwards. */
  homeOf(module: RustModule, offset: number): Address;
  /** A name that is no longer in scope is imported. Otherwise the path to it is written out. */
  importsNames: boolean;
  /** Whether the move leaves an import without a use. */
  isObsolete?(module: RustModule, leaf: UseLeaf): boolean;
}

/** How a path must change: its first `count` segments become `start`, and later ones may get new names. */
interface Rewrite {
  count: number;
  start: string[];
  names: string[];
  steps: Step[];
}

/** Respells every path, in `use` and in code, that would no longer lead to the same item. */
export function respellPaths(reshaping: Reshaping, respelling: Respelling): void {
  const names = [...reshaping.relocations.keys()].map((address) => lastName(address).replace("()", ""));
  for (const module of reshaping.tree.modules.values()) {
    const { address, body } = module;
    if (reshaping.after(address) === address && !names.some((name) => findWord(body.text, name).length > 0)) continue;
    const leaves = reshaping.tree.leavesIn(module);
    for (const declaration of new Set(leaves.map((leaf) => leaf.declaration))) {
      respellUse(
        reshaping,
        respelling,
        module,
        leaves.filter((leaf) => leaf.declaration === declaration),
      );
    }
    for (const path of pathsIn(body)) {
      const isOwn = body.at(path[0]?.start ?? 0).closest("mod_item") === body.closest("mod_item");
      if (isOwn && (path.length > 1 || (respelling.importsNames && path[0]?.text !== "self")))
        respellCode(reshaping, respelling, module, path);
    }
  }
}

/** The whole path that a leaf needs in another module. */
export function leafFrom(reshaping: Reshaping, module: RustModule, leaf: UseLeaf, home: Address): string[] {
  const { start, names, count } = rewriteOf(reshaping, module, leaf.segments, home, leaf.isGlob);
  return [...start, ...names.slice(count)];
}

function rewriteOf(
  reshaping: Reshaping,
  module: RustModule,
  path: readonly Segment[],
  home: Address,
  isPrefix = false,
): Rewrite {
  const steps = reshaping.tree.resolve(module, path, isPrefix);
  const rewrite: Rewrite = { count: 0, start: [], names: path.map(({ text }) => text), steps };
  let from = home;
  for (const [index, step] of steps.entries()) {
    const target = reshaping.after(step.address);
    if (isExternCrate(step) && !isInside(home, module.crate.path)) {
      // The code's new crate declares it too.
      rewrite.count = index + 1;
      rewrite.start = [lastName(step.address)];
      return rewrite;
    }
    if (!holds(reshaping, step, from)) {
      const leaf = originOf(step);
      rewrite.count = index + 1;
      rewrite.start =
        leaf.via === "use" && target === ""
          ? leafFrom(reshaping, leaf.module, leaf.leaf, home)
          : spell(reshaping, target, home);
    } else if (
      "module" in step &&
      target !== "" &&
      lastName(step.address) === path[index]?.text &&
      above(target) !== ""
    ) {
      const origin = originOf(step);
      if (origin.via !== "use" || origin.leaf.alias === undefined) rewrite.names[index] = lastName(target);
    }
    from = target;
  }
  if (home !== module.address || steps.some(({ address }) => reshaping.after(address) !== address))
    reveal(reshaping, rewrite, home);
  return rewrite;
}

function originOf(step: Step): Step {
  return step.via === "glob" ? originOf(step.inner) : step;
}

/** Whether a step still leads to the same thing when it is taken from the module at `from`. */
function holds(reshaping: Reshaping, step: Step, from: Address): boolean {
  const target = reshaping.after(step.address);
  switch (step.via) {
    case "root":
      return true;
    case "self":
      return target === from;
    case "super":
      return target === above(from);
    case "item":
      return above(target) === from;
    case "use":
      return reshaping.after(step.module.address) === from || (above(target) === from && step.leaf.alias === undefined);
    case "glob":
      return (
        above(target) === from ||
        (reshaping.after(step.module.address) === from &&
          holds(reshaping, step.inner, reshaping.after(step.inner.module.address)))
      );
  }
}

function spell(reshaping: Reshaping, address: Address, home: Address): string[] {
  const [root, ...names] = address.replace("()", "").split("::");
  const isOwnCrate = home.split("::")[0] === root;
  return [isOwnCrate ? "crate" : (reshaping.tree.crates.find(({ path }) => path === root)?.name ?? "crate"), ...names];
}

function reveal(reshaping: Reshaping, { steps, count }: Rewrite, home: Address): void {
  for (const [index, step] of steps.entries()) {
    const target = reshaping.after(step.address);
    if (index === count - 1) reshaping.revealModules(target, home);
    const origin = index === count - 1 || step.via === "item" ? declarationOf(reshaping, step) : undefined;
    if (origin && index >= count - 1) reshaping.reveal(origin.module.file, origin.item, above(target), home);
  }
}

function declarationOf({ tree }: Reshaping, step: Step): { module: RustModule; item: TreeNode } | undefined {
  const holder = tree.modules.get(above(step.address));
  const found =
    step.via === "item"
      ? step
      : holder && tree.resolve(holder, [{ text: lastName(step.address).replace("()", "") }])[0];
  return found?.via === "item" ? found : undefined;
}

function respellCode(
  reshaping: Reshaping,
  { homeOf, importsNames }: Respelling,
  module: RustModule,
  path: Segment[],
): void {
  const home = homeOf(module, path[0]?.start ?? 0);
  const rewrite = rewriteOf(reshaping, module, path, home);
  const [first] = rewrite.steps;
  const name = path[0]?.text ?? "";
  // A lone name that leads to a module is a variable.
  if (!first || (path.length === 1 && reshaping.tree.modules.has(first.address))) return;
  if (!(importsNames && rewrite.count === 1 && "module" in first)) {
    spliceRewrite(reshaping, module, path, rewrite);
    return;
  }
  const origin = originOf(first);
  // An import inside a function moves with it.
  if (origin.via === "use" && origin.leaf.declaration.parent !== origin.module.body) return;
  const written = origin.via === "use" ? leafFrom(reshaping, origin.module, origin.leaf, home) : rewrite.start;
  const imported = origin.via === "use" && !reshaping.relocations.has(first.address) ? written : rewrite.start;
  const known = reshaping.moduleAt(home);
  const present = known && known !== module ? reshaping.tree.resolve(known, [{ text: name }])[0] : undefined;
  const pathOf = (leaf: UseLeaf): string => leaf.segments.map(({ text }) => text).join("::");
  const isPresent =
    present?.address === first.address &&
    (present.address !== "" || (present.via === "use" && pathOf(present.leaf) === imported.join("::")));
  const [head] = path;
  // There the name means something else. A bare one in lower case may be a variable, and needs nothing.
  if (!isPresent && present && head) {
    const isItem = path.length > 1 || /^\p{Lu}/u.test(name) || module.body.source[head.end] === "(";
    if (isItem) reshaping.splice(module.file, head, imported.join("::"));
  } else if (!isPresent)
    reshaping.add(home, "uses", `use ${imported.join("::")}${imported.at(-1) === name ? "" : ` as ${name}`};`);
}

function spliceRewrite(
  reshaping: Reshaping,
  { file }: RustModule,
  path: readonly Segment[],
  { count, start, names }: Rewrite,
): void {
  const [first, last] = [path[0], path[count - 1]];
  const prefix = first?.text === "$crate" ? "$" : "";
  if (first && last) reshaping.splice(file, { start: first.start, end: last.end }, prefix + start.join("::"));
  for (const [index, segment] of path.entries()) {
    const name = names[index];
    if (index >= count && name && name !== segment.text) reshaping.splice(file, segment, name);
  }
}

/** Where the change reaches into braces, those leaves get declarations of their own. */
function respellUse(
  reshaping: Reshaping,
  { homeOf, isObsolete }: Respelling,
  module: RustModule,
  leaves: UseLeaf[],
): void {
  const declaration = leaves[0]?.declaration;
  if (!declaration) return;
  const home = homeOf(module, declaration.start);
  const braces = declaration.descendants("use_list")[0]?.start ?? declaration.end;
  const rewrites = leaves.map((leaf) => ({ leaf, ...rewriteOf(reshaping, module, leaf.segments, home, leaf.isGlob) }));
  const isGone = ({ leaf, steps }: (typeof rewrites)[number]): boolean => {
    const address = steps[leaf.segments.length - 1]?.address ?? "";
    const isNowHere = above(reshaping.after(address)) === home && above(address) !== module.address;
    return (
      (isNowHere && nameBoundBy(leaf) === lastName(reshaping.after(address))) || (isObsolete?.(module, leaf) ?? false)
    );
  };
  const split = rewrites.filter((each) => !isGone(each) && (each.leaf.segments[each.count - 1]?.start ?? 0) > braces);
  const kept = rewrites.filter((each) => !isGone(each) && !split.includes(each));
  for (const each of kept) spliceRewrite(reshaping, module, each.leaf.segments, each);
  if (kept.length === leaves.length) return;

  const gap = `\n${indentAt(declaration.source, declaration.start)}`;
  const attributes = attributesOf(rustDescription, declaration)
    .map(({ text }) => text + gap)
    .join("");
  const keyword = declaration.text.slice(0, (declaration.field("argument")?.start ?? 0) - declaration.start);
  const lines = split.map(
    ({ leaf, start, names, count }) => `${keyword}${spellLeaf(leaf, [...start, ...names.slice(count)])};`,
  );
  if (kept.length > 0) {
    for (const span of listRemovals(declaration, new Set(kept.map(({ leaf }) => leaf.node))))
      reshaping.splice(module.file, span, "");
    const end = { start: declaration.end, end: declaration.end };
    if (lines.length > 0) reshaping.splice(module.file, end, lines.map((line) => gap + attributes + line).join(""));
  } else if (lines.length > 0) reshaping.splice(module.file, declaration, lines.join(gap + attributes));
  else reshaping.cut(module.file, declaration);
}

/** The spans of the entries that hold no kept leaf, each with one comma, and braces around a last one. */
function listRemovals(node: TreeNode, kept: ReadonlySet<TreeNode>): Span[] {
  const isKept = (entry: TreeNode): boolean => kept.has(entry) || entry.parts.some(isKept);
  if (!node.is("use_list")) return node.parts.flatMap((part) => listRemovals(part, kept));
  const last = node.parts.findLastIndex(isKept);
  const [only, second] = node.parts.filter(isKept);
  if (only && !second && node.parts.length > 1 && !/^self\b/.test(only.text)) {
    return [{ start: node.start, end: only.start }, ...listRemovals(only, kept), { start: only.end, end: node.end }];
  }
  return node.parts.flatMap((entry, index, entries) => {
    if (isKept(entry)) return listRemovals(entry, kept);
    return index < last
      ? [{ start: entry.start, end: entries[index + 1]?.start ?? entry.end }]
      : [{ start: entries[index - 1]?.end ?? entry.start, end: entry.end }];
  });
}
