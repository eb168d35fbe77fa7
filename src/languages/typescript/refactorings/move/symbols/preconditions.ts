import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import type { Citation } from "../../../../../plan/draft.js";
import { MortiseError } from "../../../../../workspace/errors.js";
import { findMentions } from "../../../../../workspace/mentions.js";
import { parentOf } from "../../../../../workspace/paths.js";
import { listSome } from "../../../../../workspace/wording.js";
import { isScript } from "../../../modules/globals.js";
import { isCommonJs } from "../../../modules/module-format.js";
import { dottedName } from "../../../modules/module-references.js";
import { isTypeOnly } from "../../../scopes/nesting.js";
import { isReassigned } from "../../../scopes/variables.js";
import { type EagerUse, eagerUsesOf, prints } from "../../../semantics/effects/eager-uses.js";
import { canSwap, type Effects, effectsOf, hasSideEffects, isConstant } from "../../../semantics/effects/effects.js";
import { isDeclarationFile, isJavaScript } from "../../../syntax/file-types.js";
import { assignmentIn, walk } from "../../../syntax/nodes.js";
import { ownExportReadAt } from "./commonjs-exports.js";
import { doubt, type Job, placeOf } from "./job.js";
import { usesGlobal } from "./needs.js";
import { assignedExportIn, type Unit } from "./units.js";

/** Refuses a destination in which the code cannot be written at all. */
export function assertCanHold({ source, destination, path, moving, modules, context }: Job): void {
  const refuse = (problem: string): never => {
    throw new MortiseError("E_UNSAFE_REFACTORING", `${problem} Choose another destination.`, { path });
  };
  if (context.snapshot.isFile(path) && !destination) refuse(`${path} is build output, ignored or unreadable.`);
  if (
    isDeclarationFile(path) !== isDeclarationFile(source.path) &&
    moving.moved.some(({ node }) => !ts.isInterfaceDeclaration(node) && !ts.isTypeAliasDeclaration(node))
  )
    refuse("Only interfaces and type aliases can move into or out of a declaration file.");
  const format = isCommonJs(modules.layout, path, destination?.sourceFile);
  if (format !== undefined && format !== source.isCommonJs)
    refuse(`Of ${source.path} and ${path}, one is CommonJS and the other an ES module.`);
  const holds = (test: (node: ts.Node) => boolean): boolean => {
    let found = false;
    for (const { node } of moving.moved)
      walk(node, (each) => {
        found ||= test(each);
      });
    return found;
  };
  if (isJavaScript(path)) {
    if (holds((node) => isTypeOnly(node) || ts.isEnumDeclaration(node) || ts.isModuleDeclaration(node)))
      refuse(`The code holds TypeScript's own syntax, and ${path} is JavaScript.`);
  } else if (path.endsWith(".tsx")) {
    if (holds(ts.isTypeAssertion)) refuse(`The code holds a cast of the form <T>x, which ${path} would read as JSX.`);
  } else if (holds((node) => ts.isJsxOpeningLikeElement(node) || ts.isJsxFragment(node))) {
    refuse(`The code holds JSX, and ${path} is no .tsx file.`);
  }
}

/** An import or an export makes a script a module, whose names the other files no longer see. */
export function checkGlobals({ source, moving, modules, context }: Job): void {
  const { layout } = modules;
  if (!isScript(layout, source.path, source.sourceFile)) return;
  const isLinked = moving.crossingUses.length > 0;
  const names = [...moving.moved, ...(isLinked ? moving.staying : [])].flatMap((unit) => unit.names);
  const others = layout.sources.filter((path) => path !== source.path);
  const places = names.flatMap((name) =>
    modules.findAll([...findMentions(context.snapshot, others, name).keys()]).flatMap((user) => {
      const use = usesGlobal(user, name);
      return use ? { ...placeOf(user, use.node), reason: `uses ${name} without an import` } : [];
    }),
  );
  // In a module, `declare module "x"` would only add to a module that has types already.
  for (const { node } of moving.moved)
    if (ts.isModuleDeclaration(node) && ts.isStringLiteral(node.name))
      places.push({ ...placeOf(source, node), reason: `gives ${node.name.text} its types` });
  if (places.length === 0) return;
  context.draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: `${source.path} declares globals, which the move would turn into exports.`,
    remedy: "Export them and import them where they are used first, or move the whole file.",
    places,
  });
}

/** An imported name cannot be assigned, and one that `require` copied does not see later assignments. */
export function checkAssignments({ source, moving, context }: Job): void {
  const broken = moving.crossingUses.filter(
    ({ writes, variable }) => writes || (source.isCommonJs && variable && isReassigned(variable)),
  );
  if (broken.length === 0) return;
  context.draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: `${listSome([...new Set(broken.map(({ node }) => node.text))])} would become an import, and is assigned.`,
    remedy: "Move the variable together with all the code that assigns it, using symbols.",
    places: broken.map(({ node, writes }) => ({
      ...placeOf(source, node),
      reason: writes ? "assigns it" : "would read a stale copy",
    })),
  });
}

/** Code that asks which file it is in would get another answer. */
export function checkSelfReferences(job: Job): void {
  const { source, moving, path, context } = job;
  const staysInFolder = parentOf(path) === parentOf(source.path);
  const places: Citation[] = [];
  for (const { node: root, uses } of moving.moved) {
    const own = assignedExportIn(source, root) === undefined ? undefined : root.getStart();
    const globals = new Set<ts.Node>(
      uses
        .filter(({ variable, node }) => !variable && node.getStart() !== own && !ownExportReadAt(job, node))
        .map(({ node }) => node),
    );
    walk(root, (node) => {
      const name = globals.has(node) || ts.isPropertyAccessExpression(node) ? (dottedName(node) ?? "") : "";
      const isBase = source.references.some((each) => each.kind === "url" && each.node === node.parent);
      const isFolder =
        /^(__dirname|import\.meta\.dirname)$/.test(name) ||
        (name === "import.meta.url" && /^(new URL|createRequire|(\w+\.)?dirname)\(/.test(outerCallOf(node)));
      const isFile =
        /^(__filename|import\.meta\.(url|filename|main))$/.test(name) ||
        (source.isCommonJs && /^(module|exports)$/.test(name));
      // A function that is called as `module.a()` reaches its neighbours through `this`.
      const isNeighbour =
        source.isCommonJs &&
        ts.isPropertyAccessExpression(node) &&
        node.expression.kind === ts.SyntaxKind.ThisKeyword &&
        !ts.findAncestor(node, ts.isClassLikeDeclaration) &&
        source.exports.some(({ exported }) => exported === node.name.text);
      if (isNeighbour) places.push({ ...placeOf(source, node), reason: "this would no longer be the module" });
      if (!isBase && (isFolder ? !staysInFolder : isFile))
        places.push({ ...placeOf(source, node), reason: `${name} would mean ${path}` });
    });
  }
  if (places.length === 0) return;
  const remedy = "Put that value in an exported constant first, so that it stays behind.";
  context.draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: "The code depends on the file that it is in.",
    remedy,
    places,
  });
}

function outerCallOf({ parent }: ts.Node): string {
  return (/^(\w+\.)?fileURLToPath\(/.test(parent.getText()) ? parent.parent : parent).getText();
}

/**
 * Initializers run with their module, so the moved ones will run before or after all that stays. Objects where that is
 * known to matter, and leaves a gap where it cannot be known. Returns whether they do something that must still happen.
 */
export function checkInitializers(job: Job, checker: Checker, isLoadedBySource: boolean): boolean {
  const { source, moving, context } = job;
  const runs = ({ node }: Unit): boolean =>
    !ts.isFunctionDeclaration(node) &&
    !ts.isImportDeclaration(node) &&
    !source.bindings.some(({ statement }) => statement === node) &&
    !source.exports.some((each) => each.statement === node && each.node !== node);
  const moved = moving.moved
    .filter(runs)
    .map((unit) => behaviourOf(job, unit, checker))
    .filter(({ all }) => !isConstant({ ...all, allocates: false }));
  if (moved.length === 0) return false;
  const acts = moved.some(
    ({ certain, unit, uses }) =>
      !ts.isExpressionStatement(unit.node) &&
      (hasSideEffects(certain) || uses.some(({ callsUnknown }) => callsUnknown)),
  );
  const [runsFirst, runsLast] = [isLoadedBySource || acts, job.needed.has(source.path)];
  const staying = moving.staying.filter(runs).map((unit) => behaviourOf(job, unit, checker));

  const places: Citation[] = [];
  for (const one of moved) {
    const passed = staying.filter(
      ({ unit }) => runsFirst === runsLast || unit.node.pos < one.unit.node.pos === runsFirst,
    );
    const name = one.unit.names[0];
    const clashing = passed.filter((other) => !canSwap(one.certain, other.certain) || actsOnShared(other, one));
    for (const { unit } of clashing)
      places.push({ ...placeOf(source, unit.node), reason: `would change places with the initializer of ${name}` });
    if (
      clashing.length === 0 &&
      mayMeetOtherCode(one) &&
      passed.some(({ all, unit }) => unit.names.length === 0 && !canSwap(one.all, all))
    )
      doubt(
        job,
        "initializer_order",
        one.unit.node,
        `The initializer of ${name} now runs with ${job.path}. Check that the order does not matter.`,
      );
  }
  if (places.length > 0) {
    const remedy = "Move those statements' declarations along, or turn the value into a function.";
    context.draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: "Top-level code would run in another order.",
      remedy,
      places,
    });
  }
  return acts;
}

interface Behaviour {
  unit: Unit;
  uses: EagerUse[];
  all: Effects;
  /** Without what unknown code might do. */
  certain: Effects;
}

function behaviourOf({ modules, source }: Job, unit: Unit, checker: Checker): Behaviour {
  const all = effectsOf(unit.node, checker);
  const uses = eagerUsesOf(modules, source, unit.node);
  const variables = (test: (each: EagerUse) => boolean): Effects["reads"] =>
    new Set(uses.filter(test).flatMap(({ declared }) => declared?.variable ?? []));
  // Properties are known only by name, so they count where the code touches an object that others can see.
  const isShared = uses.some(
    ({ state, declared }) => state !== undefined && !unit.names.includes(declared?.variable.name ?? ""),
  );
  const certain: Effects = {
    ...all,
    reads: variables(({ use }) => use.reads),
    writes: variables(({ changes, declared }) => changes && !unit.names.includes(declared?.variable.name ?? "")),
    ...(!isShared && { readsProperties: new Set(), writesProperties: new Set() }),
    outputs: prints(uses),
    runsUnknownCode: false,
    suspends: false,
    mayThrow: false,
  };
  return { unit, uses, all, certain };
}

/** Whether an initializer calls code that is not read, or uses something that other code could change. */
function mayMeetOtherCode({ unit, uses }: Behaviour): boolean {
  const isSetUp = ts.isExpressionStatement(unit.node) && !assignmentIn(unit.node);
  const isShared = ({ state, declared }: EagerUse): boolean =>
    state !== undefined && !unit.names.includes(declared?.variable.name ?? "");
  return uses.some((use) => use.callsUnknown || (!isSetUp && isShared(use)));
}

/** A statement that is there only for its effect, and hands an object that the initializer reads to unknown code. */
function actsOnShared(statement: Behaviour, initializer: Behaviour): boolean {
  if (statement.unit.names.length > 0 || !statement.all.runsUnknownCode || statement.certain.outputs) return false;
  const objects = new Set(initializer.uses.flatMap(({ declared, state }) => (declared && state ? [state] : [])));
  return statement.uses.some(({ declared }) => declared && objects.has(declared.variable));
}
