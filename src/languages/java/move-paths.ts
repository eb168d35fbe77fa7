// A Java file's place is its package, and its name is its public type's. Both follow a move, with all that names them.
//
//   package pond;              package water;
//   import pond.Fence;         import water.Fence;

import type { ChangeSet } from "../../plan/change-set.js";
import { Draft } from "../../plan/draft.js";
import { MortiseError } from "../../workspace/errors.js";
import { findWord } from "../../workspace/mentions.js";
import { baseName, isWithin, parentOf } from "../../workspace/paths.js";
import type { DraftContext } from "../api/language.js";
import { symbolsOf, targetAt } from "../api/symbols.js";
import { assertValidName } from "../shared/server/names.js";
import { serverRename } from "../shared/server/rename.js";
import { tidyRemovals } from "../shared/text/removal.js";
import { guardMentions } from "../shared/text/sources.js";
import { type TreeNode, treeOf } from "../shared/tree/tree.js";
import { javaProfile } from "./profile.js";
import { jdtls } from "./server.js";
import { javaSourcesOf, packageOf, sourceRootOf, sourceRootsOf } from "./source-roots.js";
import { type Unit, widenAcrossPackages } from "./visibility.js";

const NAMES_CLASSES =
  /(^|\/)(pom\.xml|[^/]*\.gradle(\.kts)?|MANIFEST\.MF|module-info\.java|META-INF\/services\/[^/]+)$/;

interface JavaType extends Unit {
  name: string;
}

export async function movePaths(context: DraftContext): Promise<void> {
  const { snapshot, draft } = context;
  const sources = javaSourcesOf(snapshot).filter((path) => snapshot.tryDocument(path));
  if (sources.every((path) => draft.changes.pathAfter(path) === path)) return;
  for (const path of sources) await renamePublicType(context, path);
  const roots = sourceRootsOf(snapshot);
  const units = sources.map((path) => ({
    path,
    from: packageOf(snapshot.document(path)),
    to: packageAfter(draft.changes, roots, path),
  }));
  const touched = new Set(units.flatMap(({ from, to }) => (from === to ? [] : [from, to])));
  const types: JavaType[] = [];
  for (const unit of units.filter(({ from }) => touched.has(from))) {
    const declared = (await symbolsOf(context, unit.path)).roots.filter(({ isImport }) => !isImport);
    types.push(...declared.map(({ name }) => ({ ...unit, name })));
  }
  const moving = types.filter(({ from, to }) => from !== to);
  const vacated = new Map(
    moving.filter(({ from }) => !units.some(({ to }) => to === from)).map(({ from, to }) => [from, to]),
  );
  guardMentions(
    context,
    jdtls,
    moving.map(({ name }) => name),
  );

  for (const path of [...sources, ...snapshot.files().filter((file) => NAMES_CLASSES.test(file))]) {
    respellQualifiedNames(draft.changes, path, moving, vacated);
  }
  await widenAcrossPackages(
    context,
    units.filter(({ from }) => touched.has(from)),
  );
  for (const unit of units) {
    const text = snapshot.text(unit.path);
    const mentioned = types.filter(
      (type) => (unit.from !== unit.to || type.from !== type.to) && findWord(text, type.name).length > 0,
    );
    if (unit.from !== unit.to || mentioned.length > 0) mendHeader(context, unit, mentioned, vacated);
  }
}

function packageAfter(changes: ChangeSet, roots: readonly string[], path: string): string {
  const { snapshot } = changes;
  const folder = parentOf(changes.pathAfter(path) ?? path);
  const own = sourceRootOf(snapshot, path);
  if (folder === parentOf(path) || own === undefined) return packageOf(snapshot.document(path));
  const usual = /^(.*\/)?src\/\w+\/java(?=\/|$)/.exec(folder)?.[0];
  const known = [...roots.map((root) => changes.pathAfter(root) ?? root), ...(usual ? [usual] : [])];
  const root = known.filter((each) => isWithin(folder, each)).sort((a, b) => b.length - a.length)[0];
  if (root === undefined) {
    // A new source folder is recognised by the package's folders at its end.
    const old = packageOf(snapshot.document(path));
    if (`/${folder}`.endsWith(`/${old.replaceAll(".", "/")}`) || old === "") return old;
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `${folder} is in no source folder, so it has no package. Choose a place below ${own || "the root"}.`,
    );
  }
  const parts = folder.slice(root.length).split("/").filter(Boolean);
  for (const part of parts) assertValidName(javaProfile, part);
  return parts.join(".");
}

async function renamePublicType(context: DraftContext, path: string): Promise<void> {
  const { snapshot, draft } = context;
  const [name = "", newName = ""] = [path, draft.changes.pathAfter(path) ?? path].map((each) =>
    baseName(each).replace(/\.java$/, ""),
  );
  const symbol = name === newName ? undefined : (await symbolsOf(context, path)).withQualifiedName(name)[0];
  if (!symbol) return;
  // The server's edit moves the file too, which the draft does already.
  const renaming = new Draft(snapshot);
  const target = targetAt(symbol);
  await serverRename(javaProfile)({ ...context, draft: renaming }, { target, newName, keepExportedName: false });
  for (const file of renaming.boundFiles ?? []) {
    for (const { start, end } of renaming.changes.editedSpans(file)) {
      draft.changes.replace({ path: file, start, end }, { text: newName, origin: { path: file, offset: start } });
    }
  }
  draft.boundNames.add(name).add(newName);
  draft.guards.push(...renaming.guards);
  draft.gaps.push(...renaming.gaps);
}

/** Only the package's part is replaced, since the type may be renamed too. */
function respellQualifiedNames(
  changes: ChangeSet,
  path: string,
  moving: readonly JavaType[],
  vacated: ReadonlyMap<string, string>,
): void {
  const document = changes.snapshot.tryDocument(path);
  const text = document?.text ?? "";
  for (const { from, to, name } of moving.filter((type) => type.from !== "")) {
    for (const start of findWord(text, `${from}.${name}`).filter((offset) => text[offset - 1] !== ".")) {
      const node = document && path.endsWith(".java") ? treeOf("java", document).at(start) : undefined;
      const isDroppedImport = to === "" && node?.closest("import_declaration");
      if (!isDroppedImport && !node?.closest("string_literal"))
        changes.replace({ path, start, end: start + from.length + 1 }, to && `${to}.`);
    }
  }
  for (const match of text.matchAll(
    /(?<=\b(?:exports|opens)\s+)[\w.]+(?=\s*;|\s+to\b)|(?<=\bimport\s+)[\w.]+(?=\.\*)/g,
  )) {
    const to = vacated.get(match[0]);
    if (to) changes.replace({ path, start: match.index, end: match.index + match[0].length }, to);
  }
}

/** The package declaration, and imports for the types that the file saw without one. */
function mendHeader(
  { snapshot, draft }: DraftContext,
  unit: Unit,
  mentioned: readonly JavaType[],
  vacated: ReadonlyMap<string, string>,
): void {
  const { changes } = draft;
  const { path } = unit;
  const root = treeOf("java", snapshot.document(path));
  const imports = root.parts.filter((part) => part.is("import_declaration"));
  const nameOf = ({ text }: TreeNode): string => text.replace(/^import\s+(static\s+)?|[\s;]/g, "");
  const wildcards = imports.map(nameOf).flatMap((name) => (name.endsWith(".*") ? name.slice(0, -2) : []));
  const visibleAfter = [unit.to, ...wildcards.map((name) => vacated.get(name) ?? name)];
  const added = new Set<string>();
  const stale: TreeNode[] = [];
  for (const type of mentioned.filter((each) => each.path !== path)) {
    const single = imports.find((each) => `.${nameOf(each)}`.endsWith(`.${type.name}`));
    const isImported = single !== undefined && nameOf(single) === `${type.from}.${type.name}`;
    const use = simpleUseOf(root, type.name);
    const sawIt = isImported || (!single && [unit.from, ...wildcards].includes(type.from));
    if (isImported && type.to === "") stale.push(single);
    if (!use || !sawIt || visibleAfter.includes(type.to)) continue;
    if (type.to === "") {
      const places = [{ path, offset: use.start, reason: `${type.name} is used here` }];
      const problem = "A type of the unnamed package cannot be imported.";
      draft.object({
        name: "E_UNSAFE_REFACTORING",
        problem,
        remedy: `Move ${type.name} into a package first.`,
        places,
      });
    } else if (!isImported) added.add(`import ${type.to}.${nameAfter(changes, type)};`);
  }

  const declaration = root.child("package_declaration");
  const name = declaration?.child("scoped_identifier", "identifier");
  const removed = declaration && unit.to === "" ? [declaration, ...stale] : stale;
  for (const span of tidyRemovals(root.source, removed)) changes.remove({ path, ...span });
  if (name && unit.to !== "") changes.replace({ path, start: name.start, end: name.end }, unit.to);
  if (!declaration && unit.to !== "") changes.insert({ path, offset: 0 }, `package ${unit.to};\n\n`);
  const kept = imports.filter((each) => !stale.includes(each) && !each.child("static"));
  const lines = [...added].sort();
  const last = kept.at(-1);
  if (last) {
    for (const line of lines) {
      const next = kept.find(({ text }) => text > line);
      changes.insert({ path, offset: next?.start ?? last.end }, next ? `${line}\n` : `\n${line}`);
    }
  } else if (lines.length > 0) {
    const anchor = unit.to === "" ? undefined : declaration;
    changes.insert({ path, offset: anchor?.end ?? 0 }, anchor ? `\n\n${lines.join("\n")}` : `${lines.join("\n")}\n\n`);
  }
}

function nameAfter(changes: ChangeSet, { path, name }: JavaType): string {
  const isNamedAsFile = baseName(path) === `${name}.java`;
  return isNamedAsFile ? baseName(changes.pathAfter(path) ?? path).replace(/\.java$/, "") : name;
}

/** Undefined where the file has it only after a dot, or declares a type of that name itself. */
function simpleUseOf(root: TreeNode, name: string): TreeNode | undefined {
  const nodes = findWord(root.source, name)
    .map((offset) => root.at(offset))
    .filter((node) => node.is("identifier", "type_identifier"));
  const isDeclared = nodes.some((node) => /^(class|interface|enum|record)_declaration$/.test(node.parent?.kind ?? ""));
  return isDeclared
    ? undefined
    : nodes.find((node) => root.source[node.start - 1] !== "." && !node.closest("import_declaration"));
}
