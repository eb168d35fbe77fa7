import { baseName, parentOf } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { baseRuleOf, decoratorRuleOf, onlyMakesValue } from "../../frameworks/frameworks.js";
import { isPackageFile, stemOf } from "../../modules/modules.js";
import type { PythonImport } from "../../modules/read-imports.js";
import { readableOf } from "../../projects/installed.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { calledNameOf, IMPORTS, isMainGuard, isTypeCheckingGuard, topLevelOf } from "../../syntax/nodes.js";
import { ancestryOf } from "../scopes/classes.js";
import { identifiersIn } from "../scopes/members.js";
import { originOf, thirdPartyBasesOf } from "../uses/libraries.js";
import { effectsOf } from "./effects.js";
import { CallReader, stepsIn } from "./load-calls.js";

// What importing a module does, besides binding names.

/** The first thing in a statement that other code could notice, apart from the names that it binds. */
export function sideEffectOf(file: SourceFile, statement: TreeNode): TreeNode | undefined {
  const own = new Set(file.names.within(statement).map(({ variable }) => variable));
  return effectsOf(file, statement).find(
    ({ state, changes, node }) =>
      changes &&
      (typeof state === "string"
        ? !node.closest("augmented_assignment")?.text.startsWith("__all__")
        : !(own.has(state) && node.is("identifier"))),
  )?.node;
}

/**
 * The first thing in a top-level statement that makes it matter whether and when its module is imported. A decorator
 * that only wraps is none, nor is a call that only builds a value.
 */
export function loadActionOf(file: SourceFile, statement: TreeNode): TreeNode | undefined {
  if (statement.is(...IMPORTS) || isMainGuard(statement) || /^__all__\b/.test(statement.text)) return undefined;
  return file.remember(`load action ${statement.start}`, () => stepsIn(statement).find((node) => isAction(file, node)));
}

function isAction(file: SourceFile, step: TreeNode): boolean {
  if (step.is("call") && step.parent?.is("expression_statement")) return true;
  const stated = statedEffectOf(file, step);
  if (stated) return stated === "registers";
  const { acts, isUnread } = readLoadStep(file, step);
  return acts || isUnread || (step.is("class_definition") && isListedAsSubclass(file, step));
}

/** Whether a definition only registers itself under a key of its own, as a model or a Flask route does. */
export function registersInAnyOrder(file: SourceFile, statement: TreeNode): boolean {
  const isUnordered = (node: TreeNode): boolean =>
    node.is("class_definition")
      ? thirdPartyBasesOf({ file, node }).some(
          (base) => baseRuleOf(base.name, calledNameOf(base.node), base.options)?.isUnordered,
        )
      : decoratorRuleOf(originOf(file, node), calledNameOf(node))?.isUnordered === true;
  const buildsField = (step: TreeNode): boolean => {
    const owner = step.closest("assignment")?.closest("class_definition");
    return owner !== undefined && isUnordered(owner);
  };
  return file.remember(
    `registers in any order ${statement.start}`,
    () =>
      statement.is("class_definition", "decorated_definition") &&
      stepsIn(statement).every((step) => isUnordered(step) || buildsField(step) || !isAction(file, step)),
  );
}

/** What a call, a decorator or the making of a class does, as far as source code tells. */
export function readLoadStep(file: SourceFile, node: TreeNode): CallReader {
  return file.remember(`load step ${node.start} ${node.end}`, () => {
    const reader = new CallReader();
    reader.readStep({ module: readableOf(file) }, node);
    return reader;
  });
}

/** What a framework's entry says, which holds also where the framework is not installed. */
function statedEffectOf(file: SourceFile, node: TreeNode): "wraps" | "builds" | "registers" | undefined {
  if (node.is("class_definition")) {
    const site = { file, node };
    const effects = thirdPartyBasesOf(site).map(
      (base) => baseRuleOf(base.name, calledNameOf(base.node), base.options)?.effect,
    );
    if (effects.includes("registers")) return "registers";
    const hasHook = ancestryOf(site).some((each) => /__init_subclass__|metaclass/.test(each.node.text));
    const isSettled = effects.length > 0 && effects.every(Boolean) && !hasHook && !isListedAsSubclass(file, node);
    return isSettled ? "builds" : undefined;
  }
  const [origin, name] = [originOf(file, node), calledNameOf(node)];
  if (node.is("decorator") || node.parent?.is("decorator")) return decoratorRuleOf(origin, name)?.effect;
  return node.is("call") && onlyMakesValue(origin, name) ? "builds" : undefined;
}

/** `Format.__subclasses__()` finds only the classes whose modules have been imported. */
function isListedAsSubclass(file: SourceFile, node: TreeNode): boolean {
  const mentioning = node.field("superclasses") ? file.project.mentioning("__subclasses__") : [];
  const listers = mentioning.filter((each) => identifiersIn(each, "__subclasses__").length > 0);
  if (listers.length === 0) return false;
  return ancestryOf({ file, node })
    .slice(1)
    .some((base) => {
      // A helper may be given the class, and list its subclasses under another name.
      const listing = new RegExp(`\\b${base.node.field("name")?.text}(\\.__subclasses__|\\))`);
      const isGiven = ({ root }: SourceFile): boolean =>
        listing.test(root.source.replace(/^\s*class .*|\bis(instance|subclass)\(.*/gm, ""));
      return base.node.text.includes("__subclasses__") || listers.some(isGiven);
    });
}

/** The first statement that has an effect when the module is imported. */
function loadEffectOf(file: SourceFile): TreeNode | undefined {
  return file.remember("load effect", () => file.root.parts.find((statement) => loadActionOf(file, statement)));
}

export function hasLoadEffect(project: Project, path: string): boolean {
  const file = project.snapshot.tryDocument(path) && project.file(path);
  return file !== undefined && loadEffectOf(file) !== undefined;
}

/** A file that is run, and not imported. Importing it would run it a second time. */
export function isProgram(file: SourceFile): boolean {
  const { project, path, root } = file;
  if (isPackageFile(path) || !(root.parts.some(isMainGuard) || hasLoadEffect(project, path))) return false;
  return importersOf(file).length === 0;
}

export function importersOf({ project, path }: SourceFile): SourceFile[] {
  // `from . import total` takes from a package without naming it.
  const inside = isPackageFile(path)
    ? project.holding("from .").filter((each) => each.path.startsWith(`${stemOf(path)}/`))
    : [];
  return [...new Set([...project.mentioning(baseName(stemOf(path))), ...inside])].filter((other) =>
    other.imports.some((entry) => other.filesOf(entry).includes(path)),
  );
}

export function runsOnImport({ statement }: PythonImport): boolean {
  const top = topLevelOf(statement);
  return !statement.closest("function_definition") && !isTypeCheckingGuard(top) && !isMainGuard(top);
}

/** The files that an import loads at once: the module, and those packages around it that the importer is not in. */
export function filesLoadedBy(file: SourceFile, entry: PythonImport): string[] {
  return file.filesOf(entry).flatMap((path) => withPackages(file.project, path, file.path));
}

export function withPackages({ modules }: Project, path: string, importer: string): string[] {
  const files = [path];
  for (let folder = parentOf(path); folder !== "" && !importer.startsWith(`${folder}/`); folder = parentOf(folder)) {
    const init = modules.at(folder)?.file;
    if (init?.startsWith(`${folder}/`) && init !== path) files.push(init);
  }
  return files;
}

/** These files and all that importing them imports. `skips` leaves out imports that are about to go. */
export function loadedWith(
  project: Project,
  paths: readonly string[],
  skips?: (entry: PythonImport) => boolean,
): Set<string> {
  const loaded = new Set(paths);
  for (const path of loaded) {
    const file = project.snapshot.tryDocument(path) && project.file(path);
    for (const entry of file?.imports.filter((each) => runsOnImport(each) && !skips?.(each)) ?? [])
      for (const next of file ? filesLoadedBy(file, entry) : []) loaded.add(next);
  }
  return loaded;
}
