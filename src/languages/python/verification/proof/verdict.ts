import { findWord } from "../../../../workspace/mentions.js";
import { stemOf } from "../../modules/modules.js";
import type { PythonImport } from "../../modules/read-imports.js";
import type { SourceFile } from "../../projects/project.js";
import type { Occurrence } from "../../syntax/names.js";
import { contentOf, IMPORTS, listedExports } from "../../syntax/nodes.js";
import type { Differences, Pair } from "./alignment.js";
import { hasLooseAttribute, hasSpelledType, headAt } from "./blind-spots.js";
import { isPlainRun, type Respellings } from "./respellings.js";
import type { Routes, Target } from "./routes.js";

/** What differs in a file that is edited or moved. */
export interface Edit extends Respellings {
  differences: Differences;
}

export interface Change {
  routes: Pair<Routes>;
  /** The top-level names and names of modules that come or go. */
  words: ReadonlySet<string>;
  hasMoves: boolean;
}

/** `doubted`: the file itself may gain an error. `differs`: a type may change, and with it any other file. */
export function verdictOn(
  versions: Pair<SourceFile>,
  edit: Edit | undefined,
  { routes, words, hasMoves }: Change,
): "proven" | "doubted" | "differs" {
  const linesIn = (side: 0 | 1): Target[][] => [
    ...routesOfInterface(versions[side], routes[side], words, edit),
    ...usesAtStake(versions[side], words, edit, side).map((use) => [
      { route: routes[side].placeOf(versions[side], use) },
      ...routes[side].ofUse(versions[side], use),
    ]),
  ];
  const [ours, theirs] = [linesIn(0), linesIn(1)];
  if (describe(ours) !== describe(theirs) || [...words].some((word) => hasTypeThatSpells(versions[1], word)))
    return "differs";
  const hasDoubt = [...ours, ...theirs].some((targets) => targets.some(({ isDoubtful }) => isDoubtful));
  return hasDoubt || hasBlindSpot(versions, words, edit, hasMoves) ? "doubted" : "proven";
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

/** A module can stand for a protocol, and a respelled string may have to be a key or a literal. */
function hasTypeThatSpells({ text, names }: SourceFile, word: string): boolean {
  const isMember =
    /Protocol|TypedDict/.test(text) && names.named(word).some(({ variable }) => variable.scope.kind === "class");
  return isMember || (text.match(/Literal\[[^\]]*/g) ?? []).some((literal) => findWord(literal, word).length > 0);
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
