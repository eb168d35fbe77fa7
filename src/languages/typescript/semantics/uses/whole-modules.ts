// A module that is used as one object may lose or gain a key with no import to show for it:
//
//   import * as commands from "./commands.js";
//   commands[process.argv[2]]();

import * as ts from "typescript/ast";
import type { CompilerView } from "../../compiler/view.js";
import { exportEntriesOf } from "../../modules/export-entries.js";
import { isStarExport, takenFrom, takingsOf, WHOLE_MODULE } from "../../modules/module-links.js";
import { type ModuleReference, moduleReferencesIn } from "../../modules/module-references.js";
import { withWrappers } from "../../scopes/access.js";
import { isInType } from "../../scopes/nesting.js";
import { isAssignment, isExportsObject, nameChildOf, walk } from "../../syntax/nodes.js";
import { usesUnderAnyName } from "./aliases.js";

export interface ModuleUses {
  /** The expressions that give the module itself, or a promise of it, and the rest patterns that copy it. */
  whole: ts.Node[];
  /** Those of `whole` that give a barrel which passes its exports on with `export *`. */
  ofBarrels: Set<ts.Node>;
  /** Some type is made from it, as `keyof typeof module` is. */
  isInTypes: boolean;
}

/** Text without which a file takes only single exports. */
const MAY_TAKE_ALL = /\*\s*(?:as|from)\b|\b(?:require|import)\s*\(/;
const LOADS_ACTUAL = /\b(?:import|require)Actual(?:<.*>)?\(\s*["'`]([^"'`\n]+)/g;

const cache = new WeakMap<CompilerView, Map<string, ModuleUses>>();

export function moduleUsesOf(view: CompilerView, path: string): ModuleUses {
  const known = cache.get(view) ?? new Map<string, ModuleUses>();
  const uses = known.get(path) ?? findModuleUses(view, path);
  cache.set(view, known.set(path, uses));
  return uses;
}

/**
 * The expressions that give the object declared at `name`, other than to read one member by name. With `keys`, also
 * those that give the object nested in it under these keys.
 */
export function wholeUsesOf(view: CompilerView, name: ts.Node, keys: readonly string[] = []): ts.Node[] {
  const wholeAt = (node: ts.Node, depth: number): ts.Node[] =>
    takenFrom(node).flatMap((taking) => {
      if (taking.name === WHOLE_MODULE) return [taking.node];
      return taking.name === keys[depth] ? wholeAt(taking.node.parent, depth + 1) : [];
    });
  return usesUnderAnyName(view, name).flatMap(({ node }) => {
    const { parent } = node;
    const isProperty = ts.isPropertyAccessExpression(parent) && parent.name === node;
    const isDeclared = nameChildOf(parent) === node && !isProperty && !ts.isShorthandPropertyAssignment(parent);
    if (isDeclared || ts.isImportOrExportSpecifier(parent) || isInType(node) || node.flags & ts.NodeFlags.JSDoc)
      return [];
    return wholeAt(isProperty ? parent : node, 0);
  });
}

/** As `module.exports = value` and `export = value` do. */
export function exportsOneValue(view: CompilerView, path: string): boolean {
  return exportEntriesOf(view.open(path).sourceFile).some(({ exported }) => exported === "=");
}

function findModuleUses(view: CompilerView, path: string): ModuleUses {
  const found: ModuleUses = { whole: ownUsesOf(view, path), ofBarrels: new Set(), isInTypes: false };
  const offering = new Set([path]);
  for (const module of offering) {
    for (const { importer, reference } of referencesTo(view, module)) {
      const all = takenWhole(view, module, reference);
      const values =
        reference.isTypeOnly || reference.kind === "import-type" ? [] : all.filter((node) => !isInType(node));
      const taken = withOtherNames(view, values);
      found.isInTypes ||= values.length < all.length;
      if (isStarExport({ ...reference, path: importer, targets: [] }) || taken.some(isExportedAgain))
        offering.add(importer);
      for (const use of taken.filter((each) => !isExportedAgain(each))) {
        found.whole.push(use);
        if (module !== path) found.ofBarrels.add(use);
      }
    }
  }
  return found;
}

const scanned = new WeakMap<CompilerView, Map<string, string[]>>();

/** Only the files that may take a whole module are opened. */
function referencesTo(view: CompilerView, module: string): { importer: string; reference: ModuleReference }[] {
  const { snapshot, layout, graph } = view;
  const isCommonJs = usesExportsObject(snapshot.tryDocument(module)?.text ?? "");
  const importers = new Set([
    ...graph.importersOf(module).filter((file) => isCommonJs || MAY_TAKE_ALL.test(snapshot.text(file))),
    ...(testLoadersIn(view).get(module) ?? []),
  ]);
  return view.openAll([...importers].filter((file) => layout.ownerOf(file))).flatMap(({ path, sourceFile }) => {
    const references = moduleReferencesIn(sourceFile);
    const targets = graph.resolveAll(references.map(({ specifier }) => ({ file: path, specifier })));
    return references
      .filter((_, index) => targets[index]?.includes(module))
      .map((reference) => ({ importer: path, reference }));
  });
}

/** The files that load each module past its mock, which the graph of imports does not show. */
function testLoadersIn(view: CompilerView): Map<string, string[]> {
  let byTarget = scanned.get(view);
  if (byTarget) return byTarget;
  byTarget = new Map();
  scanned.set(view, byTarget);
  const requests = view.layout.sources.flatMap((file) => {
    const text = view.snapshot.tryDocument(file)?.text ?? "";
    const calls = text.includes("Actual") ? text.matchAll(LOADS_ACTUAL) : [];
    return [...calls].map(([, specifier = ""]) => ({ file, specifier }));
  });
  for (const [index, targets] of view.graph.resolveAll(requests).entries()) {
    const file = requests[index]?.file ?? "";
    for (const target of targets) byTarget.set(target, [...(byTarget.get(target) ?? []), file]);
  }
  return byTarget;
}

function takenWhole(view: CompilerView, module: string, reference: ModuleReference): ts.Node[] {
  if (!["import", "export", "dynamic-import", "require", "mock", "import-type"].includes(reference.kind)) return [];
  return takingsOf({ ...reference, path: "", targets: [] }).flatMap(({ name, node }) => {
    // The default import of a CommonJS module is all of it.
    if (name === "default" && ts.isIdentifier(node) && !view.open(module).sourceFile.externalModuleIndicator)
      return wholeUsesOf(view, node);
    if (name !== WHOLE_MODULE) return [];
    const named = ts.isExportDeclaration(node) ? node.exportClause : ts.isImportEqualsDeclaration(node) && node;
    const namespace = named && nameChildOf(named);
    return namespace ? wholeUsesOf(view, namespace) : [node];
  });
}

/** `const all = module`, `export { module }` and `export default module` only give it another name. */
function withOtherNames(view: CompilerView, uses: readonly ts.Node[]): ts.Node[] {
  const reached = new Set(uses);
  const namings = new Set<ts.Node>();
  for (const use of reached) {
    const { parent } = withWrappers(use);
    const isCopied = ts.isVariableDeclaration(parent) && ts.isIdentifier(parent.name);
    if (!isCopied && !ts.isExportSpecifier(parent) && !ts.isExportAssignment(parent)) continue;
    namings.add(use);
    for (const each of wholeUsesOf(view, isCopied ? parent.name : use)) reached.add(each);
  }
  return [...reached].filter((use) => !namings.has(use));
}

/** `module.exports = require("./x")`, or a spread into what is exported, is CommonJS's `export *`. */
function isExportedAgain(use: ts.Node): boolean {
  const { parent } = withWrappers(use);
  const taker = ts.isSpreadAssignment(parent) ? parent.parent.parent : parent;
  return isAssignment(taker) && isExportsObject(taker.left);
}

function usesExportsObject(text: string): boolean {
  return /\bmodule\.exports\b|\bexports\s*[.[]/.test(text);
}

/** A CommonJS file may index or enumerate its own exports. */
function ownUsesOf(view: CompilerView, path: string): ts.Node[] {
  const found: ts.Node[] = [];
  if (!view.layout.ownerOf(path) || !usesExportsObject(view.snapshot.tryDocument(path)?.text ?? "")) return found;
  walk(view.open(path).sourceFile, (node) => {
    if (!isExportsObject(node)) return true;
    const { parent } = node;
    const isIndexed = ts.isElementAccessExpression(parent) && !ts.isLiteralExpression(parent.argumentExpression);
    const isListed = ts.isCallExpression(parent) && /^Object\.(keys|values|entries)$/.test(parent.expression.getText());
    const isFilled = isAssignment(parent.parent) && parent.parent.left === parent;
    if ((isIndexed && !isFilled) || isListed || ts.isForInStatement(parent)) found.push(node);
    return false;
  });
  return found;
}
