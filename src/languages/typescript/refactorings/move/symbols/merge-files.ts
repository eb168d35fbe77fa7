// Merging extra.ts into types.ts moves all of its code, points its importers there, and deletes it:
//
//   import { Pilot } from "./extra.js";       →     import { Pilot, Vessel } from "./types.js";
//   import { Vessel } from "./types.js";

import * as ts from "typescript/ast";
import type { Citation } from "../../../../../plan/draft.js";
import { refusal } from "../../../../../plan/refusal.js";
import { baseName } from "../../../../../workspace/paths.js";
import type { DraftContext } from "../../../../api/language.js";
import type { MergeFilesRequest } from "../../../../api/refactorings.js";
import type { ExportEntry } from "../../../modules/export-entries.js";
import { isScript } from "../../../modules/globals.js";
import { loadsAtOnce } from "../../../modules/loads.js";
import { isNamespace, memberUsesOf } from "../../../modules/member-uses.js";
import type { Module } from "../../../modules/modules.js";
import { mainTarget } from "../../../modules/resolution.js";
import { escapeSpecifier } from "../../../rewrite/import-text.js";
import { variableOf } from "../../../scopes/variables.js";
import { effectsOnLoad } from "../../../semantics/effects/load-behaviour.js";
import { mendBarrel } from "./barrels.js";
import { carriedSpecifier } from "./carried-specifier.js";
import { type Job, placeOf } from "./job.js";
import { checkResult, startMove, writeDestination } from "./move-symbols.js";
import { assertCanHold, checkGlobals, checkSelfReferences } from "./preconditions.js";
import { checkStrictness } from "./surroundings.js";
import { bindingsAt } from "./taken-names.js";
import { isOutOfReach, redirect, type Usage } from "./users.js";

export async function mergeFiles(context: DraftContext, request: MergeFilesRequest): Promise<void> {
  const { job, importers, usages } = startMove(context, request.path, "all", request.destination);
  const { source, moving, modules, path } = job;
  assertCanHold(job);
  const destination = job.destination as Module;
  moving.repeatDeclarations(destination);
  if (!isScript(modules.layout, path, destination.sourceFile)) checkGlobals(job);
  checkSelfReferences(job);
  checkStrictness(job);
  job.runsFirst = effectsOnLoad(modules, source.path).some(ts.isExpressionStatement) && ranFirst(job, usages);

  const exported = new Set(moving.exports.map(({ local, exported }) => local ?? exported));
  writeDestination(job, exported, importers);
  const stuck = carryLinks(job, destination);
  for (const usage of usages) repoint(job, usage);
  for (const barrel of importers) if (barrel !== source) mendBarrel(job, barrel);
  job.commit();
  context.draft.changes.delete(source.path);

  for (const { user, reference } of usages) {
    const place = { path: user.path, offset: reference.start };
    const reason = reference.kind === "mock" ? "mocks the file" : `cannot take the same from ${path}`;
    if (context.draft.changes.placesAfter(place).length > 0) stuck.push({ ...place, reason });
  }
  for (const config of modules.layout.configs.filter(({ files }) => files?.includes(source.path))) {
    const offset = Math.max(0, context.snapshot.text(config.path).indexOf(baseName(source.path)));
    stuck.push({ path: config.path, offset, reason: "lists the file" });
  }
  if (stuck.length > 0) {
    throw refusal(context.snapshot, {
      name: "E_UNSAFE_REFACTORING",
      problem: `${source.path} cannot give way to ${path} in all places.`,
      remedy: "Change those places first, or move only the declarations, with symbols.",
      places: stuck,
    });
  }
  await checkResult(job);
  context.draft.affected = "dependents";
}

function ranFirst({ modules, source, path }: Job, usages: readonly Usage[]): boolean {
  const orders = [path, ...usages.map(({ user }) => user.path)].map((start) => modules.runOrder([start]));
  const order = orders.find((each) => each.includes(source.path) && each.includes(path));
  return order !== undefined && order.indexOf(source.path) < order.indexOf(path);
}

/** Gives the destination the source's re-exports and bare imports. Returns those that it cannot have. */
function carryLinks(job: Job, destination: Module): Citation[] {
  const { source, moving, modules, path } = job;
  const editor = job.editorOf(destination);
  const stuck: Citation[] = [];
  for (const reference of source.references) {
    const target = mainTarget(reference.targets);
    const isUnused = bindingsAt(source, reference).every(({ name }) => variableOf(name)?.uses.length === 0);
    const isLink = moving.staying.some(({ node }) => node === reference.node || node === reference.node.parent);
    const isThere = target === path || modules.dependenciesOf(path).includes(target ?? "");
    if (isLink && isUnused && !isThere && reference.kind !== "export" && loadsAtOnce(modules.layout, reference))
      editor.load(carriedSpecifier(job, reference));
  }
  for (const entry of source.exports.filter((each) => !moving.exports.includes(each))) {
    const reason = carryExport(job, destination, entry);
    if (reason) stuck.push({ ...placeOf(source, entry.node), reason });
  }
  return stuck;
}

/** Returns why it cannot, if so. */
function carryExport(job: Job, destination: Module, entry: ExportEntry): string | undefined {
  const { source, modules, path } = job;
  const { exported } = entry;
  const link = source.bindingOf(entry.local === undefined ? undefined : source.variable(entry.local)) ?? entry;
  const reference = source.references.find(({ specifier }) => specifier === link.specifier);
  if (!reference || link.imported === undefined || source.isCommonJs) return "is no export that a name can carry";
  if (mainTarget(reference.targets) === path)
    return link.imported === exported ? undefined : `passes on a name of ${path} under another name`;

  const names = exported === "*" ? modules.starredNames(modules.find(mainTarget(reference.targets))) : [exported];
  const fresh = [];
  for (const name of names ?? []) {
    const [own, rival] = [modules.originOf(source, name), modules.originOf(destination, name)];
    if (rival && (rival.module !== own?.module || rival.local !== own.local)) return `${path} exports another ${name}`;
    const isDirect = destination.exports.some(
      (each) => each.exported === name && destination.targetOf(each.specifier) !== source.path,
    );
    if (!rival) job.offered.add(name);
    if (!isDirect) fresh.push(name);
  }
  if (names && fresh.length === 0) return undefined;
  const specifier = carriedSpecifier(job, reference);
  const isTypeOnly = entry.isTypeOnly || link.isTypeOnly;
  job.editorOf(destination).add({ syntax: "export", specifier, imported: link.imported, local: exported, isTypeOnly });
  return undefined;
}

/** A reference that it leaves as it is stops the merge. */
function repoint(job: Job, usage: Usage): void {
  const { user, reference, together } = usage;
  const { source, modules, context } = job;
  const bindings = bindingsAt(user, reference);
  const isStar = user.exports.some(({ exported, statement }) => exported === "*" && statement === reference.node);
  const isBare = ts.isImportDeclaration(reference.node) && bindings.length === 0;
  if (isStar && user !== job.destination && !modules.starredNames(source)) refuseStar(job, usage);
  if (isStar || ["mock", "url", "resolve", "directive"].includes(reference.kind) || isOutOfReach(job, usage)) return;
  if (user === job.destination) {
    if (isBare) job.editorOf(user).removeNode(reference.node);
    return;
  }
  const members = bindings.filter(isNamespace).flatMap((binding) => memberUsesOf(binding).map(({ name }) => name));
  const taken = together === "all" ? source.exports.map(({ exported }) => exported) : [...together, ...members];
  if (taken.some((name) => job.nameAfter(name) !== name)) return;
  const isListed = bindings.length > 0 || user.exports.some(({ node }) => node.parent?.parent === reference.node);
  const specifier = job.specifierFrom(user, reference.specifier);
  if (isListed) redirect(job, usage);
  else context.draft.changes.replace(reference, escapeSpecifier(specifier, user.sourceFile.text.charAt(reference.end)));
}

/** A star that also passes on the names of a dependency cannot be spelled out. */
function refuseStar(job: Job, { user, reference }: Usage): never {
  throw refusal(job.context.snapshot, {
    name: "E_UNSAFE_REFACTORING",
    problem: `${user.path} could not go on exporting the same names.`,
    remedy: "Replace that export * with a list of names first.",
    places: [{ ...placeOf(user, reference.node), reason: "also passes on the names of a dependency" }],
  });
}
