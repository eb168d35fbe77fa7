import type { ChangeSet } from "../../plan/change-set.js";
import { replay } from "../../plan/replay.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { Span } from "../../workspace/text-file.js";
import { compareText } from "../../workspace/wording.js";
import { commentedSpanOf } from "../shared/syntactic/trivia.js";
import { lineStartAt } from "../shared/text/indentation.js";
import { tidyRemovals } from "../shared/text/removal.js";
import type { TreeNode } from "../shared/tree/tree.js";
import { goDescription } from "./description.js";
import { folderOf, goTreeOf, type Modules, modulesOf, packageNameOf, usualNameFor } from "./packages.js";

export interface Import {
  importPath: string;
  /** What the file calls the package. */
  name: string;
  isAliased: boolean;
}

export interface WrittenImport extends Import {
  node: TreeNode;
}

export function importsOf(snapshot: Snapshot, modules: Modules, path: string): WrittenImport[] {
  return goTreeOf(snapshot, path)
    .descendants("import_spec")
    .map((node) => {
      const importPath = node.field("path")?.text.slice(1, -1) ?? "";
      const alias = node.field("name")?.text;
      const folder = folderOf(modules, importPath);
      const name = alias ?? (folder === undefined ? undefined : packageNameOf(snapshot, folder));
      return { node, importPath, name: name ?? usualNameFor(importPath), isAliased: alias !== undefined };
    });
}

/** The names before a dot that may stand for a package: `pond` in `pond.New()` and in `pond.Pond`. */
export function qualifiersIn(root: TreeNode): TreeNode[] {
  return root.descendants("selector_expression", "qualified_type").flatMap((node) => {
    const [first] = node.parts;
    return first?.is("identifier", "package_identifier") ? [first] : [];
  });
}

export function importBlock(imports: readonly Import[]): string {
  if (imports.length <= 1) return imports.map((each) => `import ${spell(each)}`).join("");
  const groups = [true, false].map((wanted) =>
    imports
      .filter(({ importPath }) => isStandard(importPath) === wanted)
      .sort((a, b) => (a.importPath < b.importPath ? -1 : 1))
      .map((each) => `\t${spell(each)}\n`)
      .join(""),
  );
  return `import (\n${groups.filter(Boolean).join("\n")})`;
}

/** Adds imports where gofmt would sort them, and removes others with their comments. */
export function editImports(
  changes: ChangeSet,
  path: string,
  added: readonly Import[],
  removed: readonly WrittenImport[],
): void {
  const root = goTreeOf(changes.snapshot, path);
  const gone = new Set(removed.map(({ node }) => node.start));
  const isKept = (spec: TreeNode): boolean => !gone.has(spec.start);
  const declarations = root.parts.filter((part) => part.is("import_declaration"));
  const [waiting, cut]: [Import[], Span[]] = [[...added], []];
  for (const declaration of declarations) {
    const specs = declaration.descendants("import_spec");
    const kept = specs.filter(isKept);
    const isList = declaration.child("import_spec_list") && /\n/.test(declaration.text);
    if (kept.length === 0 && specs.length > 0 && waiting.length > 0) {
      changes.replace({ path, start: declaration.start, end: declaration.end }, importBlock(waiting.splice(0)));
    } else if (kept.length === 0 && specs.length > 0) cut.push(declaration);
    else {
      const dropped = specs.filter((spec) => !isKept(spec));
      if (isList) {
        for (const each of waiting.splice(0)) {
          const stale = dropped.shift();
          if (stale) changes.replace({ path, start: stale.start, end: stale.end }, spell(each));
          else insertInList(changes, path, declaration, kept, each);
        }
      }
      cut.push(...dropped.map((spec) => commentedSpanOf(goDescription, spec)));
    }
  }
  for (const { start, end } of tidyRemovals(root.source, cut)) {
    // The removal of all that follows has taken the blank line after the imports, so the one before them goes.
    const rest = changes.editedSpans(path).find((edit) => start < edit.start && edit.start < end);
    const blank = rest ? (/(?<=\n)\s*$/.exec(root.source.slice(0, start))?.[0].length ?? 0) : 0;
    changes.remove({ path, start: start - blank, end: rest?.start ?? end });
  }
  const last = declarations.findLast((each) => !cut.includes(each));
  const anchor = last ?? root.child("package_clause");
  if (waiting.length === 0 || !anchor) return;
  const offset = commentedSpanOf(goDescription, anchor).end;
  changes.insert({ path, offset }, `${last ? "\n" : "\n\n"}${importBlock(waiting)}`);
}

/** For edits that are in the change set: removes the imports whose last use they take, which Go does not allow. */
export function followWithImports(changes: ChangeSet, path: string, needed: readonly Import[] = []): void {
  const { snapshot } = changes;
  const namesIn = (state: Snapshot): string[] => qualifiersIn(goTreeOf(state, path)).map(({ text }) => text);
  const [before, after] = [namesIn(snapshot), namesIn(replay(snapshot, [changes.toWorkspaceEdit()]))];
  const written = importsOf(snapshot, modulesOf(snapshot), path);
  const added = needed.filter((need) => !written.some((each) => spell(each) === spell(need)));
  const orphans = written.filter(({ name }) => before.includes(name) && !after.includes(name));
  editImports(changes, path, added, orphans);
}

/** Gives imports new text. A run of lines without comments is sorted again, as gofmt would. */
export function respellImports(changes: ChangeSet, path: string, texts: ReadonlyMap<TreeNode, string>): void {
  const textOf = (spec: TreeNode): string => texts.get(spec) ?? spec.text;
  const pathIn = (text: string): string => /"(.*)"/.exec(text)?.[1] ?? text;
  const follows = (upper: TreeNode | undefined, lower: TreeNode | undefined): boolean =>
    Boolean(
      upper?.is("import_spec") &&
        lower?.is("import_spec") &&
        /^\r?\n[ \t]*$/.test(upper.source.slice(upper.end, lower.start)),
    );
  for (const spec of texts.keys()) {
    const siblings = spec.parent?.parts ?? [spec];
    let [first, last] = [siblings.indexOf(spec), siblings.indexOf(spec)];
    const isBare = !spec.parent?.children.some((child) => child.isComment);
    while (isBare && follows(siblings[first - 1], siblings[first])) first--;
    while (isBare && follows(siblings[last], siblings[last + 1])) last++;
    const run = siblings.slice(first, last + 1);
    const sorted = run.map(textOf).sort((a, b) => compareText(pathIn(a), pathIn(b)));
    for (const [index, { start, end, text }] of run.entries())
      changes.replace({ path, start, end }, sorted[index] ?? text);
  }
}

function insertInList(
  changes: ChangeSet,
  path: string,
  declaration: TreeNode,
  specs: readonly TreeNode[],
  added: Import,
): void {
  const pathOf = (spec: TreeNode): string => spec.field("path")?.text.slice(1, -1) ?? "";
  const group = specs.filter((spec) => isStandard(pathOf(spec)) === isStandard(added.importPath));
  const next =
    group.find((spec) => pathOf(spec) > added.importPath) ??
    (group.length === 0 && isStandard(added.importPath) ? specs[0] : undefined);
  const previous = group.at(-1) ?? specs.at(-1);
  const gap = group.length === 0 && specs.length > 0 ? "\n" : "";
  if (next) {
    const offset = lineStartAt(next.source, commentedSpanOf(goDescription, next).start);
    changes.insert({ path, offset }, `\t${spell(added)}\n${gap}`);
  } else if (previous)
    changes.insert({ path, offset: commentedSpanOf(goDescription, previous).end }, `\n${gap}\t${spell(added)}`);
  else changes.insert({ path, offset: declaration.end - 1 }, `\t${spell(added)}\n`);
}

function spell({ importPath, name, isAliased }: Import): string {
  return `${isAliased ? `${name} ` : ""}"${importPath}"`;
}

function isStandard(importPath: string): boolean {
  return !/^[^/]*\./.test(importPath);
}
