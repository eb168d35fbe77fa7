// Shows without the type checker that a change leaves its verdicts as they were. No type depends on what a variable or
// a module is called. So if each file keeps its syntax tree, and each name leads to the same declarations by the same
// imports, the checker would see the same program. The proof reads only the two states, and trusts no refactoring.

import { isManifest } from "../../../../lsp/project-state.js";
import { findWord } from "../../../../workspace/mentions.js";
import { baseName, extensionOf, parentOf } from "../../../../workspace/paths.js";
import type { Snapshot } from "../../../../workspace/snapshot.js";
import type { Comparison, Proof } from "../../../api/verifier.js";
import { isPackageFile, stemOf } from "../../modules/modules.js";
import type { PythonImport } from "../../modules/read-imports.js";
import { isStandardModule } from "../../modules/standard-library.js";
import { type Project, projectOf, type SourceFile } from "../../projects/project.js";
import { basedpyright } from "../../projects/server.js";
import { escapesOf } from "../../semantics/uses/module-escapes.js";
import type { Occurrence } from "../../syntax/names.js";
import { contentOf, IMPORTS, listedExports } from "../../syntax/nodes.js";
import { type Differences, differencesBetween, oldOffsetOf, type Pair } from "./alignment.js";
import { hasLooseAttribute, hasSpelledType, headAt, isInCode } from "./blind-spots.js";
import { checkerConfigOf } from "./resolution.js";
import { isHarmlessString, isPlainRun, type Respellings, respellingsIn } from "./respellings.js";
import { Routes, type Target } from "./routes.js";

interface Edit extends Respellings {
  differences: Differences;
}

const proofs = new WeakMap<Snapshot, { before: Snapshot; proof: Proof | undefined }>();

/** Undefined where the states differ in more than spelling, or where a name would change its meaning. */
export async function proveAlike(comparison: Comparison): Promise<Proof | undefined> {
  const { before, after } = comparison;
  const known = proofs.get(after.snapshot);
  const proof = known?.before === before.snapshot ? known.proof : await prove(comparison);
  proofs.set(after.snapshot, { before: before.snapshot, proof });
  return proof;
}

async function prove({ before, after }: Comparison): Promise<Proof | undefined> {
  // Another checker, or other settings, may have other rules.
  const { command, settings, initialization_options } = after.workspace.config.servers[basedpyright.id] ?? {};
  if (command ?? settings ?? initialization_options) return undefined;
  const [old, fresh] = [projectOf(before.snapshot), projectOf(after.snapshot)];
  const oldPaths = pairFiles(old, fresh);
  if (!oldPaths) return undefined;
  const oldPathOf = (path: string): string => oldPaths.get(path) ?? path;
  const versionsOf = (path: string): Pair<SourceFile> => [old.file(oldPathOf(path)), fresh.file(path)];

  const aligned = new Map<string, Differences>();
  for (const path of oldPaths.keys()) {
    await after.task.checkpoint();
    const [ours, theirs] = versionsOf(path);
    const differences = differencesBetween(ours.root, theirs.root);
    if (!differences || theirs.isBroken) return undefined;
    aligned.set(path, differences);
  }
  const edits = new Map<string, Edit>();
  for (const [path, differences] of aligned) {
    await after.task.checkpoint();
    const respellings = respellingsIn(versionsOf(path), differences);
    if (!respellings) return undefined;
    edits.set(path, { ...respellings, differences });
  }

  const moved = new Set([...oldPaths].flatMap((paths) => (paths[0] === paths[1] ? [] : paths)));
  const globals = [...edits.values()].flatMap((edit) => [...edit.globals]);
  const words = new Set([...globals, ...moduleNamesOf(moved, old, fresh)]);
  const strings = [...aligned.values()].flatMap((differences) => differences.strings);
  if (!strings.every((pair) => isHarmlessString(pair, words)) || mayMatter(fresh, words, moved)) return undefined;

  const oldOffsetIn = (path: string, offset: number): number => {
    const differences = aligned.get(path);
    return differences ? oldOffsetOf(differences, offset) : offset;
  };
  const routes = [
    new Routes({ project: old, words, moved, oldPathOf: (path) => path, oldOffsetOf: (_, offset) => offset }),
    new Routes({ project: fresh, words, moved, oldPathOf, oldOffsetOf: oldOffsetIn }),
  ] as const;
  const proof: Proof = { proven: [], doubted: [] };
  const handedOn = [...edits].flatMap(([path, { isHome }]) => (isHome ? escapesOf(versionsOf(path)[0]) : []));
  const mentioners = fresh.mentioning(...words).filter((file) => [...words].some((word) => isInCode(file, word)));
  const holders = new Set(handedOn.map(({ file }) => file.path));
  for (const path of new Set([...edits.keys(), ...mentioners.map((file) => file.path), ...holders])) {
    if (!fresh.snapshot.isFile(path)) continue;
    await after.task.checkpoint();
    const versions = versionsOf(path);
    const edit = edits.get(path);
    const linesIn = (side: 0 | 1): Target[][] => [
      ...routesOfInterface(versions[side], routes[side], words, edit),
      ...usesAtStake(versions[side], words, edit, side).map((use) => [
        { route: routes[side].placeOf(versions[side], use) },
        ...routes[side].ofUse(versions[side], use),
      ]),
    ];
    const [ours, theirs] = [linesIn(0), linesIn(1)];
    if (describe(ours) !== describe(theirs) || declaresProtocol(versions[1], globals)) return undefined;
    const isDoubted =
      holders.has(versions[0].path) ||
      [...ours, ...theirs].some((targets) => targets.some(({ isDoubtful }) => isDoubtful)) ||
      hasBlindSpot(versions, words, edit, moved.size > 0);
    (isDoubted ? proof.doubted : proof.proven).push(path);
  }
  return proof;
}

/** The old path of each source that is edited or moved. Undefined if one comes or goes, or changes its kind. */
function pairFiles(old: Project, fresh: Project): Map<string, string> | undefined {
  const [before, after] = [old.snapshot, fresh.snapshot];
  const touched = [...new Set([...before.layer.files.keys(), ...after.layer.files.keys()])].filter(
    (path) => before.layer.files.get(path) !== after.layer.files.get(path),
  );
  if (touched.some((path) => isManifest(basedpyright, path) || baseName(path) === "py.typed")) return undefined;
  if (old.modules.roots.join() !== fresh.modules.roots.join()) return undefined;
  const isSource = (path: string): boolean => basedpyright.extensions.includes(extensionOf(path));
  const identityIn = (snapshot: Snapshot, path: string): string => snapshot.originOf(path) ?? `new ${path}`;
  const sourcesOf = (snapshot: Snapshot): string[] => touched.filter((path) => isSource(path) && snapshot.isFile(path));
  const waiting = new Map(sourcesOf(before).map((path) => [identityIn(before, path), path]));
  // A move into a new folder makes that a package.
  const isNewPackage = (path: string): boolean =>
    isPackageFile(path) &&
    after.sizeOf(path) === 0 &&
    !before.isDirectory(parentOf(path)) &&
    after.filesIn(parentOf(path)).some((each) => isSource(each) && after.originOf(each) !== undefined);
  const oldPaths = new Map<string, string>();
  for (const path of sourcesOf(after)) {
    const oldPath = waiting.get(identityIn(after, path));
    waiting.delete(identityIn(after, path));
    if (!oldPath && isNewPackage(path)) continue;
    if (!oldPath || extensionOf(oldPath) !== extensionOf(path) || isPackageFile(oldPath) !== isPackageFile(path))
      return undefined;
    if (!before.tryDocument(oldPath) || !after.tryDocument(path)) return undefined;
    oldPaths.set(path, oldPath);
  }
  const carriesIgnored = [...after.layer.carried.keys()].some((entry) => baseName(entry) !== "__pycache__");
  return waiting.size === 0 && !carriesIgnored ? oldPaths : undefined;
}

/** The last name of each module that moves, and of each folder that comes or goes with them. */
function moduleNamesOf(moved: ReadonlySet<string>, ...projects: Project[]): string[] {
  const stems = new Set([...moved].map(stemOf));
  for (const stem of stems) {
    const folder = parentOf(stem);
    if (projects.some(({ modules }) => !modules.at(folder))) stems.add(folder);
  }
  return [...stems].map(baseName);
}

/** Whether the checker's settings, or a module of the standard library, may go by one of the names or paths. */
function mayMatter({ snapshot, modules }: Project, words: ReadonlySet<string>, moved: ReadonlySet<string>): boolean {
  const config = checkerConfigOf(snapshot);
  if (config === undefined) return [...moved].some((path) => isStandardModule(modules.nameOf(stemOf(path))));
  return moved.size > 0 || ["extends", ...words].some((word) => findWord(config, word).length > 0);
}

/** Any other use is spelled as it was, and its variable is bound as it was. */
function usesAtStake(file: SourceFile, words: ReadonlySet<string>, edit: Edit | undefined, side: 0 | 1): Occurrence[] {
  const mentions = [...words, ...(edit?.locals ?? [])].flatMap((word) => findWord(file.text, word));
  // `import shop.till.tax` makes `shop.till` usable too.
  const packages = edit?.differences.runs.length ? file.imports.filter(isPackagePath) : [];
  const uses = new Set([
    ...(edit?.uses[side] ?? []),
    ...mentions.flatMap((offset) => headAt(file, offset) ?? []),
    ...packages.flatMap(({ imported, name = "" }) => (imported === name ? [] : file.names.named(name))),
  ]);
  return [...uses].filter(({ node }) => !node.closest(...IMPORTS)).sort((a, b) => a.start - b.start);
}

function isPackagePath({ from, alias }: PythonImport): boolean {
  return from === undefined && alias === undefined;
}

/** What each import and each entry of `__all__` leads to. The imports of a run come in no order. */
function routesOfInterface(
  file: SourceFile,
  routes: Routes,
  words: ReadonlySet<string>,
  edit: Edit | undefined,
): Target[][] {
  // In a file that stays as it is, an import can change its meaning only by one of the words.
  const isAtStake = ({ module, imported, alias }: PythonImport): boolean =>
    edit !== undefined || `${module}.${imported}.${alias}`.split(".").some((part) => words.has(part));
  const imports = file.imports.filter(isAtStake).map((entry) => {
    const name = words.has(entry.name ?? "") ? "" : entry.name;
    return [
      ...routes.ofImport(file, entry),
      { route: `as ${name}` },
      ...(isPackagePath(entry) ? [] : routes.ofBinding(file, entry)),
    ];
  });
  const own = { stem: stemOf(file.path), file: file.path };
  const exports = (listedExports(file.root) ?? []).map((entry) => {
    const name = contentOf(entry)?.text ?? entry.text;
    return words.has(name) ? routes.ofMember(own, name) : [{ route: name }];
  });
  const sorted = imports.map((targets) => [describe([targets]), targets] as const).sort(([a], [b]) => (a < b ? -1 : 1));
  return [...sorted.map(([, targets]) => targets), ...exports];
}

function describe(lines: readonly Target[][]): string {
  return lines.map((targets) => targets.map(({ route }) => route).join("\t")).join("\n");
}

/** A module can stand for a protocol, which then goes by the names of its globals. */
function declaresProtocol({ root, names }: SourceFile, globals: readonly string[]): boolean {
  return (
    root.source.includes("Protocol") &&
    globals.some((name) => names.named(name).some(({ variable }) => variable.scope.kind === "class"))
  );
}

function hasBlindSpot(
  versions: Pair<SourceFile>,
  words: ReadonlySet<string>,
  edit: Edit | undefined,
  hasMoves: boolean,
): boolean {
  const spelled = [...words, ...(edit?.locals ?? [])];
  const isBlind = (file: SourceFile): boolean =>
    // A file can switch on rules about the names of modules and cycles of imports.
    (hasMoves && /#\s*pyright:(?!\s*ignore)/.test(file.root.source)) ||
    [...words].some((word) => hasLooseAttribute(file, word)) ||
    spelled.some((word) => hasSpelledType(file, word));
  return versions[1].isBroken || versions.some(isBlind) || !(edit?.differences.runs.flat().every(isPlainRun) ?? true);
}
