// A namespace that mirrored its file's folder goes on doing so after a move, and what names its types follows.
//
//   Shop/Till.cs → Bank/Till.cs      namespace App.Shop;  →  namespace App.Bank;

import type { FileSymbol } from "../../model/file-symbols.js";
import { findWord } from "../../workspace/mentions.js";
import { baseName, isWithin, parentOf } from "../../workspace/paths.js";
import type { DraftContext } from "../api/language.js";
import { symbolsOf } from "../api/symbols.js";
import { tidyRemovals } from "../shared/text/removal.js";
import { textKindAt } from "../shared/tree/text-kinds.js";
import { type TreeNode, treeOf } from "../shared/tree/tree.js";
import { csharpImports } from "./import-rules.js";

const NAMESPACES = ["namespace_declaration", "file_scoped_namespace_declaration"];

/** A source file, with its namespace before and after the moves. */
interface Unit {
  path: string;
  root: TreeNode;
  from: string;
  to: string;
  types: FileSymbol[];
  /** By which other files use it: those of its types and extension methods. */
  names: string[];
}

export async function mendNamespaces(context: DraftContext): Promise<void> {
  const { snapshot, draft } = context;
  const sources = snapshot.files().filter((path) => path.endsWith(".cs") && snapshot.tryDocument(path));
  if (sources.every((path) => parentOf(draft.changes.pathAfter(path) ?? path) === parentOf(path))) return;
  const units: Unit[] = [];
  for (const path of sources) units.push(await unitOf(context, path));
  // The parts of a partial type must share a namespace.
  for (const unit of units.filter(({ from, to }) => from !== to)) {
    const isParted = (other: Unit): boolean =>
      other.from === unit.from && other.to !== unit.to && other.types.some(({ name }) => unit.names.includes(name));
    if (units.some(isParted) || /\.\w+\.cs$/.test(baseName(unit.path))) unit.to = unit.from;
  }
  const moving = units.filter(({ from, to }) => from !== to);
  if (moving.length === 0) return;
  const global = units.flatMap(({ root }) => usingsIn(root).filter(({ node }) => node.child("global")));
  for (const unit of units) {
    respellQualifiedNames(context, unit, moving);
    mendUsings(
      context,
      unit,
      units,
      global.map(({ name }) => name),
    );
  }
  for (const { path, root, to, types, names } of moving) {
    const name = root.descendants(...NAMESPACES)[0]?.field("name");
    if (name) draft.changes.replace({ path, start: name.start, end: name.end }, to);
    const destination = draft.changes.pathAfter(path);
    for (const { name, nameSpan } of types)
      draft.subjects.push({ kind: "symbol", change: "moved", name, site: { path, ...nameSpan }, destination });
    // A neighbour in the new namespace would hide a type that a `using` gave.
    const neighbours = units.filter((each) => each.to === to).flatMap((each) => each.names);
    for (const each of [...names, ...neighbours.filter((word) => findWord(root.source, word).length > 0)])
      draft.boundNames.add(each);
  }
}

async function unitOf(context: DraftContext, path: string): Promise<Unit> {
  const root = treeOf("csharp", context.snapshot.document(path));
  const declared = root.descendants(...NAMESPACES);
  const from = declared[0]?.field("name")?.text ?? "";
  const { all } = await symbolsOf(context, path);
  const isType = ({ kind, parent, isImport }: FileSymbol): boolean =>
    !isImport && kind !== "Namespace" && (parent === undefined || parent.kind === "Namespace");
  const types = all.filter(isType);
  const extensions = [...root.source.matchAll(/(\w+)(?:<[^()]*>)?\(\s*this\s/g)].flatMap(([, name]) => name ?? []);
  const spellings = types.flatMap(({ name }) => [name, name.replace(/(?<=.)Attribute$/, "")]);
  const after = context.draft.changes.pathAfter(path) ?? path;
  const follows =
    parentOf(after) !== parentOf(path) && declared.length === 1 && from === namespaceFor(context, path, false);
  const to = (follows && namespaceFor(context, after, true)) || from;
  return { path, root, from, to, types, names: [...new Set([...spellings, ...extensions])] };
}

/** The project's root namespace, and then the folders. Undefined where those are no identifiers. */
function namespaceFor({ snapshot, draft }: DraftContext, path: string, isAfter: boolean): string | undefined {
  const placeOf = (project: string): string => (isAfter ? draft.changes.pathAfter(project) : undefined) ?? project;
  const [project] = snapshot
    .files()
    .filter((file) => file.endsWith(".csproj") && isWithin(path, parentOf(placeOf(file))))
    .sort((a, b) => parentOf(placeOf(b)).length - parentOf(placeOf(a)).length);
  if (!project) return undefined;
  const stated = /<RootNamespace>\s*([\w.]+)\s*</.exec(snapshot.tryDocument(project)?.text ?? "")?.[1];
  const folders = parentOf(path)
    .slice(parentOf(placeOf(project)).length)
    .split("/")
    .filter(Boolean);
  const name = [stated ?? baseName(project).replace(/\.csproj$/, ""), ...folders].join(".");
  return name.split(".").every((part) => /^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(part)) ? name : undefined;
}

/** `App.Shop.Till`, and `Shop.Till` inside `App`. */
function respellQualifiedNames({ snapshot, draft }: DraftContext, { path, root }: Unit, moving: readonly Unit[]): void {
  for (const { from, to, types } of moving) {
    for (const end of types.flatMap(({ name }) => findWord(root.source, name))) {
      const qualifier = /[\w.]+(?=\.$)/.exec(root.source.slice(Math.max(0, end - 200), end))?.[0];
      if (!qualifier || !`.${from}`.endsWith(`.${qualifier}`)) continue;
      if (textKindAt("csharp", snapshot.document(path), end) === "code")
        draft.changes.replace({ path, start: end - 1 - qualifier.length, end: end - 1 }, to);
    }
  }
}

function usingsIn(root: TreeNode): { node: TreeNode; name: string }[] {
  return root
    .descendants("using_directive")
    .filter((node) => !node.child("static") && !node.field("name"))
    .map((node) => ({ node, name: node.parts.at(-1)?.text ?? "" }));
}

function mendUsings({ snapshot, draft }: DraftContext, unit: Unit, units: readonly Unit[], global: string[]): void {
  const { path, root } = unit;
  const usings = usingsIn(root);
  const imported = [...usings.map(({ name }) => name), ...global];
  const sees = (own: string, other: string): boolean =>
    other === "" || `${own}.`.startsWith(`${other}.`) || imported.includes(other);
  const isMentioned = (name: string): boolean =>
    findWord(root.source, name).some((offset) => textKindAt("csharp", snapshot.document(path), offset) === "code");
  const needed = units.filter(
    (other) =>
      other !== unit && sees(unit.from, other.from) && !sees(unit.to, other.to) && other.names.some(isMentioned),
  );
  const missing = [...new Set(needed.map(({ to }) => to))].sort();
  const isVacated = (name: string): boolean =>
    units.some(({ from }) => from === name) && !units.some(({ to }) => `${to}.`.startsWith(`${name}.`));
  const vacated = usings.filter(({ name }) => isVacated(name)).map(({ node }) => node);
  const local = csharpImports.read(snapshot, path).filter(({ node }) => !node.child("global") && node.parent === root);
  for (const name of missing) {
    const slot = vacated[0]?.child("global") ? undefined : vacated.shift();
    const next = local.find(({ module }) => !/^System\b/.test(module) && module > name)?.node;
    const last = local.at(-1)?.node;
    const first = root.parts.find((part) => !part.child("global"));
    if (slot) draft.changes.replace({ path, start: slot.start, end: slot.end }, `using ${name};`);
    else if (next) draft.changes.insert({ path, offset: next.start }, `using ${name};\n`);
    else if (last) draft.changes.insert({ path, offset: last.end }, `\nusing ${name};`);
    else {
      const offset = first?.is(...NAMESPACES) || first !== root.parts[0] ? (first?.start ?? 0) : 0;
      draft.changes.insert({ path, offset }, `using ${name};\n${name === missing.at(-1) ? "\n" : ""}`);
    }
  }
  for (const span of tidyRemovals(root.source, vacated))
    draft.changes.remove({ path, start: span.start, end: span.end });
}
