// Moving price from cart.ts to price.ts:
//
//   cart.ts    import { round } from "./math.js";       price.ts   import { round } from "./math.js";
//              const RATE = 3;                      →              const RATE = 3;
//              export function price(n) { … }                      export function price(n) { … }
//              export const two = () => price(2);       cart.ts    import { price } from "./price.js";
//                                                                  export const two = () => price(2);
//   index.ts   export * from "./cart.js";           →   index.ts   export * from "./cart.js";
//                                                                  export { price } from "./price.js";

import { declarationOf, type Target } from "../../../../../model/target.js";
import { refusal } from "../../../../../plan/refusal.js";
import { replay } from "../../../../../plan/replay.js";
import { findMentions } from "../../../../../workspace/mentions.js";
import { baseName } from "../../../../../workspace/paths.js";
import { listSome } from "../../../../../workspace/wording.js";
import type { Context, DraftContext } from "../../../../api/language.js";
import type { MoveSymbolsRequest } from "../../../../api/refactorings.js";
import { isComponent } from "../../../../shared/text/file-kinds.js";
import { viewOf } from "../../../compiler/compiler.js";
import { virtualCodeIn } from "../../../components/virtual-files.js";
import { isScript } from "../../../modules/globals.js";
import { modulesNaming } from "../../../modules/importers.js";
import { type Module, Modules } from "../../../modules/modules.js";
import { mainTarget, resolvedReferencesOf } from "../../../modules/resolution.js";
import { entryKindOf } from "../../../modules/routes.js";
import { MODULE_ENDING } from "../../../modules/specifiers.js";
import { guardMentions, guardProjectsOf } from "../../../projects/guards.js";
import { layoutOf } from "../../../projects/layouts.js";
import { checkDirectives } from "../../../rewrite/directives.js";
import { warnOfDependency, whyUnbuildable } from "../boundaries.js";
import { mendBarrel } from "./barrels.js";
import { isReadByFramework, type TwinMove, takesNoExports, twinMovesOf } from "./conventions.js";
import { createDestination, fillDestination } from "./destination.js";
import { deleteIfEmptied } from "./emptied-file.js";
import { Job, placeOf } from "./job.js";
import { checkSpies } from "./mocks.js";
import { MovingCode } from "./moving-code.js";
import { checkNarrowings } from "./narrowing.js";
import { hidesExport, Needs } from "./needs.js";
import { checkLoadOrder } from "./order-checks.js";
import {
  assertCanHold,
  checkAssignments,
  checkGlobals,
  checkInitializers,
  checkSelfReferences,
} from "./preconditions.js";
import { emptySource, passesOn, usesLeftBehind } from "./source.js";
import { checkEnumerations, checkStrictness } from "./surroundings.js";
import { needsOldExports, patchesExport, redirect, type Usage, usagesOf } from "./users.js";

export async function moveSymbols(context: DraftContext, request: MoveSymbolsRequest): Promise<void> {
  const { draft } = context;
  const { twinMoves, keepsExports } = await moveFromFile(context, request, false);
  for (const move of twinMoves) {
    const { boundFiles = [], affected } = draft;
    await moveFromFile(context, { ...request, ...move, keepExportedName: keepsExports }, true);
    for (const file of boundFiles) draft.boundFiles?.add(file);
    draft.affected =
      affected === "dependents" || draft.affected === "dependents"
        ? "dependents"
        : new Set([...affected, ...draft.affected]);
    draft.warn("moved_along", `The same moves from a mock or variant of the source to ${move.destination}.`);
  }
}

async function moveFromFile(
  context: DraftContext,
  { targets, destination: path, standsAlone = false, keepExportedName = false, areNew = false }: MoveSymbolsRequest,
  isTwin: boolean,
): Promise<{ twinMoves: TwinMove[]; keepsExports: boolean }> {
  const { job, importers, usages } = startMove(context, declarationOf(targets[0] as Target).path, targets, path);
  const { moving, source, destination } = job;
  moving.takeHelpers(standsAlone || mustNotExpose(job, usages));
  moving.repeatDeclarations(destination);
  assertCanHold(job);
  checkGlobals(job);
  checkAssignments(job);
  checkSelfReferences(job);
  checkStrictness(job);

  const twinMoves = isTwin ? [] : await twinMovesOf(job);
  const leavesUsers = keepExportedName || twinMoves === "stay";
  job.keepsExports = leavesUsers || (!areNew && mustKeepExports(job, usages));
  job.isPatched = usages.some((usage) => patchesExport(job, usage));
  const leftBehind = usesLeftBehind(job);
  const exported = new Set(
    [...moving.names].filter(
      (name) => moving.asked.has(name) || leftBehind.has(name) || moving.exports.some(({ local }) => local === name),
    ),
  );
  writeDestination(job, exported, importers);
  for (const usage of leavesUsers ? [] : usages) if (usage.user !== destination) redirect(job, usage);
  for (const barrel of importers) mendBarrel(job, barrel, areNew);
  const { checker } = viewOf(context).projectOf(source.path);
  emptySource(job, checkInitializers(job, checker, leftBehind.size > 0 || job.keepsExports));
  job.commit();
  if (!standsAlone) await deleteIfEmptied(job, importers);
  await checkResult(job);
  return { twinMoves: twinMoves === "stay" || keepExportedName ? [] : twinMoves, keepsExports: job.keepsExports };
}

/** Opens the source, and finds the modules that refer to it or to the destination. */
export function startMove(
  context: DraftContext,
  from: string,
  targets: readonly Target[] | "all",
  path: string,
): { job: Job; importers: Module[]; usages: Usage[] } {
  const view = viewOf(context);
  const modules = new Modules(context);
  const [source] = modules.adopt(new Map([[from, view.open(from).sourceFile]])) as [Module];
  const options = modules.layout.ownerOf(from)?.config?.options ?? {};
  const moving = new MovingCode(source, targets, options, virtualCodeIn(context.snapshot, from)?.source.length);
  const importers = [
    ...new Set([...modulesNaming(context, modules, from), ...modules.findAll(view.graph.importersOf(path))]),
  ];
  const usages = usagesOf(
    source,
    importers.filter((each) => each !== source),
  );
  return { job: new Job(context, modules, moving, path), importers, usages };
}

/** `exported` are the moved names that other files will use. */
export function writeDestination(job: Job, exported: ReadonlySet<string>, importers: readonly Module[]): void {
  const { source, destination, path } = job;
  const { draft, snapshot } = job.context;
  for (const name of exported) job.offered.add(job.exportNameOf(name));
  if (destination) checkEnumerations(job, usagesOf(destination, importers));
  const needs = new Needs(job, exported);
  if (destination) fillDestination(job, destination, needs, exported);
  else createDestination(job, needs, exported);
  if (needs.conflicts.length > 0) {
    const remedy = "Rename one of the two first, or choose another destination.";
    throw refusal(snapshot, {
      name: "E_NAME_CONFLICT",
      problem: `A name would clash in ${path}.`,
      remedy,
      places: needs.conflicts,
    });
  }

  draft.boundFiles = new Set([source.path, ...(destination ? [path] : [])]);
}

/** Call it after the last edit. */
export async function checkResult(job: Job): Promise<void> {
  const { context } = job;
  const { draft, snapshot } = context;
  checkDirectives(context);
  const after = { ...context, snapshot: replay(snapshot, [draft.changes.toWorkspaceEdit()]) };
  if (draft.objections.length === 0) checkLoadOrder(job, after);
  if (draft.objections.length === 0) await checkNarrowings(job, viewOf(context).projectOf(job.source.path).checker);
  checkBoundaries(job, after);
  checkSpies(job);
  tellVerifier(job);
}

/** Whether the helpers that both sides use should go along, since the source cannot offer them. */
function mustNotExpose(job: Job, usages: readonly Usage[]): boolean {
  const { source, modules, path } = job;
  if (modules.layout.packageOf(path) !== modules.layout.packageOf(source.path)) return true;
  if (entryKindOf(modules.layout, path) === "named") return false;
  const isSeenWhole =
    entryKindOf(modules.layout, source.path) === "named" || usages.some(({ together }) => together === "all");
  const wouldHideExport = job.moving.moved.some(({ uses }) => uses.some((use) => hidesExport(job, use.variable)));
  // Two CommonJS modules cannot take names from each other.
  return (
    isSeenWhole ||
    takesNoExports(job) ||
    wouldHideExport ||
    (source.isCommonJs && (usesLeftBehind(job).size > 0 || mustKeepExports(job, usages)))
  );
}

function mustKeepExports(job: Job, usages: readonly Usage[]): boolean {
  const { source, moving, modules, context } = job;
  if (moving.exports.length === 0) return false;
  const names = moving.exports.map(({ exported }) => exported);
  const components = context.snapshot.files().filter((path) => isComponent(path) && !modules.layout.ownerOf(path));
  return (
    entryKindOf(modules.layout, source.path) !== undefined ||
    isReadByFramework(job) ||
    usages.some((usage) => needsOldExports(job, usage)) ||
    moving.exports.every(({ exported, local = exported }) => passesOn(job, exported, local)) ||
    names.some((name) => findMentions(context.snapshot, components, name).size > 0) ||
    (source.isCommonJs && names.some((name) => moving.staying.some(({ node }) => readsOwnExport(node.getText(), name))))
  );
}

function readsOwnExport(text: string, name: string): boolean {
  return new RegExp(`\\b(exports|this)\\.${name.replaceAll("$", "\\$")}\\b(?!\\s*=[^=])`).test(text);
}

/** What the new imports mean for projects and packages. */
function checkBoundaries(job: Job, after: Context): void {
  const {
    source,
    path,
    moving,
    modules,
    context: { draft, snapshot },
  } = job;
  const layout = layoutOf(after);
  const place = placeOf(source, moving.moved[0]?.node ?? source.sourceFile);
  for (const [file, names] of [
    [source.path, job.exposed],
    [path, job.offered],
  ] as const) {
    const gained = [...names].filter((name) => !modules.originOf(modules.find(file), name));
    if (gained.length > 0 && entryKindOf(layout, file) === "named")
      draft.warn(
        "entry_point_changed",
        `${file} is an entry point of its package, and now also exports ${listSome(gained)}.`,
      );
  }
  // A source that is left empty is gone afterwards.
  const [from, to] = [layout.ownerOf(source.path) ?? layoutOf(job.context).ownerOf(source.path), layout.ownerOf(path)];
  if (
    from?.key === to?.key &&
    layout.packageOf(source.path) === layout.packageOf(path) &&
    !whyUnbuildable(layout, { from: source.path, specifier: ".", target: path })
  )
    return;
  if (!snapshot.isFile(path) && !from?.isInferred && to?.isInferred !== false)
    draft.gaps.push({
      code: "not_checked",
      message: `No tsconfig includes ${path}, so default settings were used.`,
      remedy: "Include it in a tsconfig, or choose another destination.",
      path: source.path,
    });

  const touched = layout.sources.filter((file) => draft.changes.produces(file));
  for (const { path: file, specifier, targets } of resolvedReferencesOf(after, touched)) {
    const target = mainTarget(targets);
    if (target === undefined || modules.find(file)?.references.some((each) => each.specifier === specifier)) continue;
    const reason = whyUnbuildable(layout, { from: file, specifier, target });
    warnOfDependency(draft, layout, { from: file, specifier, target }, place);
    if (reason)
      draft.object({
        name: "E_UNSAFE_REFACTORING",
        problem: "The project would no longer build.",
        remedy: "Choose another destination, or first change the config in a step of the same chain.",
        places: [{ ...place, reason }],
      });
  }
}

function tellVerifier(job: Job): void {
  const { context, moving, source, destination, path } = job;
  const { draft, snapshot } = context;
  const { layout } = job.modules;
  // The checker follows a required name only as far as `module.exports`, so it cannot see that one stays the same.
  const crossesRequire = (name: string): boolean => {
    const binding = source.bindingOf(source.variable(name));
    if (binding) return source.targetOf(binding.specifier) === path;
    return job.offered.has(name) || !moving.names.has(name);
  };
  const used = moving.moved.flatMap(({ uses }) => uses.flatMap(({ variable }) => variable?.name ?? []));
  for (const name of new Set([...moving.names, ...used]))
    if (name !== "default" && !moving.present.has(name) && !(source.isCommonJs && crossesRequire(name)))
      draft.boundNames.add(name);
  for (const { node, variable } of moving.moved.flatMap(({ uses }) => uses))
    if (!variable && !/^(module|exports|require|arguments)$/.test(node.text)) draft.bindVariable(node.text);
  const names = [...new Set([...moving.asked, ...moving.exports.map(({ exported }) => exported)])];
  const words = names.map((name) => (name === "default" ? baseName(source.path).replace(MODULE_ENDING, "") : name));
  // The globals of a script are seen by files that import nothing.
  if (![source, destination].some((module) => module && isScript(layout, module.path, module.sourceFile)))
    draft.affected = new Set(words.flatMap((word) => [...findMentions(snapshot, layout.sources, word).keys()]));
  guardMentions(
    context,
    new Set([...words, ...[source.path, path].map((file) => baseName(file).replace(MODULE_ENDING, ""))]),
  );
  guardProjectsOf(context, [source.path, path]);
}
