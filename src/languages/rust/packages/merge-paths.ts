import { attributesOf } from "../../shared/syntactic/trivia.js";
import type { TreeNode } from "../../shared/tree/tree.js";
import type { Crate } from "../crates.js";
import { rustDescription } from "../description.js";
import { type Address, isExternCrate, type RustModule } from "../modules.js";
import { pathsIn, type Segment } from "../paths.js";
import type { Reshaping } from "../reshaping.js";
import type { CargoManifest } from "./manifest.js";
import type { Merger } from "./merge-manifests.js";

export interface CrateMerger extends Merger {
  /** The library that goes, and the crate that takes it in. */
  library: Crate;
  host: Crate;
  /** The module that the library becomes. */
  address: Address;
}

/** Attributes that only the root of a crate may have. */
const ROOT_ATTRIBUTE =
  /^#!\[.*\b(no_std|no_main|feature\s*\(|crate_(name|type)|(recursion|type_length)_limit|html_\w+_url)/s;

/** Respells each path that starts at the merged crate, or in it leads to the one that takes it in. */
export function mergePaths(reshaping: Reshaping, merger: CrateMerger): void {
  const { manifests, source, target, library, host, address } = merger;
  const inner = address.split("::").slice(1).join("::");
  for (const module of reshaping.tree.modules.values()) {
    const owner = manifests.all.find(({ path }) => path === module.crate.manifest);
    if (!owner || module.body.parent) continue;
    const [isMerged, isHost] = [module.crate === library, module.crate === host];
    const hostName = namesFor(owner, target)[0] ?? target.crateName;
    const outside = new Map(namesFor(owner, source).map((name) => [name, `${hostName}::${inner}`]));
    const heads = new Map(isHost || isMerged ? [...outside.keys()].map((name) => [name, `crate::${inner}`]) : outside);
    if (isMerged) {
      for (const name of namesFor(owner, target)) heads.set(name, "crate");
      heads.set("crate", `crate::${inner}`);
    }
    if (heads.size === 0) continue;
    respellHeads(reshaping, module, heads, [library.path, host.path]);
    respellComments(
      reshaping,
      module,
      new Map([...outside, ...(isMerged ? [["crate", `crate::${inner}`] as const] : [])]),
    );
    for (const item of module.body.descendants("extern_crate_declaration"))
      mergeExternCrate(reshaping, merger, module, item, heads, hostName);
    if (isMerged && !module.parent) settleRoot(reshaping, module, address);
  }
}

/** What the code of `user` calls the library of `other`. */
function namesFor(user: CargoManifest, other: CargoManifest): string[] {
  if (user === other) return [other.crateName];
  return user.dependencies.filter(({ folder }) => folder === other.folder).map((each) => user.externName(each));
}

function respellHeads(
  reshaping: Reshaping,
  file: RustModule,
  heads: ReadonlyMap<string, string>,
  roots: Address[],
): void {
  const { tree } = reshaping;
  const { source } = file.body;
  const modules = [...tree.modules.values()].filter((each) => each.file === file.file && each.crate === file.crate);
  const respell = (head: Segment | undefined, suffix = ""): void => {
    const text = head && heads.get(head.text);
    if (!head || text === undefined) return;
    const hasColons = source.endsWith("::", head.start);
    const module = modules.findLast(({ body }) => body.start <= head.start && head.start < body.end) ?? file;
    // A module or an import of the same name hides the crate.
    const [step] = hasColons || head.text === "crate" ? [] : tree.resolve(module, [head], true);
    const isCrate = (leaf: { segments: Segment[] }): boolean =>
      leaf.segments.length === 1 && heads.has(leaf.segments[0]?.text ?? "");
    if (step && !roots.includes(step.address) && !(step.via === "use" && isCrate(step.leaf)) && !isExternCrate(step))
      return;
    const start = hasColons && text.startsWith("crate") ? head.start - 2 : head.start;
    reshaping.splice(file.file, { start, end: head.end }, text + suffix);
  };

  for (const { segments, alias, isGlob, node } of modules.flatMap((module) => tree.leavesIn(module))) {
    const [head] = segments;
    const isRenamed =
      segments.length === 1 &&
      !isGlob &&
      !alias &&
      heads.has(head?.text ?? "") &&
      !heads.get(head?.text ?? "")?.endsWith(`::${head?.text}`);
    const isHead = node.end === head?.end;
    respell(head, isRenamed && isHead ? ` as ${head?.text}` : "");
    if (isRenamed && !isHead) reshaping.splice(file.file, { start: node.end, end: node.end }, ` as ${head?.text}`);
  }
  // `pathsIn` leaves out those that start with `::`, and those in a visibility.
  const paths = pathsIn(file.body).flatMap(([head]) => head ?? []);
  const others = file.body
    .descendants("identifier", "crate")
    .filter((token) => heads.has(token.text) && !token.closest("use_declaration"))
    .filter(
      (token) =>
        token.closest("visibility_modifier") ||
        /[^\w>:]\s*::$/.test(source.slice(Math.max(0, token.start - 40), token.start)),
    );
  for (const head of [...paths, ...others]) {
    const plain = head.text === "$crate" ? { ...head, start: head.start + 1, text: "crate" } : head;
    if (/^\s*::(?!\s*<)/.test(source.slice(head.end, head.end + 40)))
      respell({ start: plain.start, end: plain.end, text: plain.text });
  }
}

/** Documentation holds links and examples, which are compiled as tests. Serde's attributes hold paths in strings. */
function respellComments(reshaping: Reshaping, { file, body }: RustModule, heads: ReadonlyMap<string, string>): void {
  const docs = body.descendants("line_comment", "block_comment").filter(({ text }) => /^\/[/*][/*!]/.test(text));
  const strings = body
    .descendants("string_literal")
    .filter((each) => each.closest("attribute") && /^"[\w:]+"$/.test(each.text));
  for (const { text, start } of [...docs, ...strings]) {
    for (const { 0: name, index } of text.matchAll(/(?<![\w:])\w+(?=::)/g)) {
      const path = heads.get(name);
      if (path) reshaping.splice(file, { start: start + index, end: start + index + name.length }, path);
    }
  }
}

function mergeExternCrate(
  reshaping: Reshaping,
  { library, host }: CrateMerger,
  { file, crate, parent }: RustModule,
  item: TreeNode,
  heads: ReadonlyMap<string, string>,
  hostName: string,
): void {
  const [name, alias] = [item.field("name"), item.field("alias")?.text];
  const path = heads.get(name?.text ?? "");
  const visibility = item.child("visibility_modifier")?.text;
  const declares = (body: TreeNode | undefined, wanted: string | undefined): boolean =>
    body?.parts.some((part) => part.is(item.kind) && part.field("name")?.text === wanted) ?? false;
  if (!name) return;
  if (path === undefined) {
    // Only at the root does it put the crate, and its macros, in scope everywhere.
    if (crate !== library || parent || item.parent?.parent) return;
    const text = reshaping.cut(file, item);
    if (!declares(reshaping.tree.modules.get(host.path)?.body, name.text)) reshaping.add(host.path, "mods", text);
  } else if (alias || visibility) {
    reshaping.splice(file, item, `${visibility ? `${visibility} ` : ""}use ${path} as ${alias ?? name.text};`);
  } else if (path.startsWith("crate") || declares(item.parent, hostName)) reshaping.cut(file, item);
  else reshaping.splice(file, name, hostName);
}

/** An exported macro lives at the root of its crate. A re-export lets it be reached through the module too. */
function settleRoot(reshaping: Reshaping, { file, body, crate }: RustModule, address: Address): void {
  for (const attribute of body.parts.filter(
    (part) => part.is("inner_attribute_item") && ROOT_ATTRIBUTE.test(part.text),
  ))
    reshaping.cut(file, attribute);
  const names = exportedMacrosOf(reshaping, crate);
  if (names.length === 0) return;
  reshaping.relocations.set(crate.path, address);
  for (const name of names) reshaping.add(address, "uses", `pub use crate::${name};`);
}

export function exportedMacrosOf({ tree }: Reshaping, crate: Crate): string[] {
  const files = [...tree.modules.values()].filter((module) => module.crate === crate && !module.body.parent);
  const macros = files.flatMap(({ body }) => body.descendants("macro_definition"));
  const exported = macros.filter((item) =>
    attributesOf(rustDescription, item).some(({ text }) => /\bmacro_export\b/.test(text)),
  );
  return [...new Set(exported.flatMap((item) => item.field("name")?.text ?? []))];
}
