import type * as ts from "typescript/ast";
import { loadsAtOnce } from "../../../modules/loads.js";
import type { Module } from "../../../modules/modules.js";
import { mainTarget, type ResolvedReference } from "../../../modules/resolution.js";
import { isInside } from "../../../scopes/nesting.js";
import { eagerUsesOf } from "../../../semantics/effects/eager-uses.js";
import { effectsOnLoad } from "../../../semantics/effects/load-behaviour.js";
import type { Job } from "./job.js";

/** Whether a module that stops loading a file would miss effects which that file, or one that it loads, has. */
export function wouldLoseEffects(job: Job, user: Module, dropped: ResolvedReference, isLazy = false): boolean {
  const { modules, source, destination, moving } = job;
  const target = mainTarget(dropped.targets);
  // All that a merged file does goes along.
  if (moving.isWholeFile && target === source.path) return false;
  if (target === undefined || !(isLazy || loadsAtOnce(modules.layout, dropped))) return false;
  const viaDestination =
    user === source
      ? []
      : [
          ...job.needed,
          ...(destination ? modules.dependenciesOf(job.path).filter((path) => path !== source.path) : []),
        ];
  if (viaDestination.includes(target)) return false;
  const hasEffects = (path: string): boolean =>
    effectsOnLoad(modules, path, { evenUnknown: true }).some(
      (statement) => !moving.moved.some((unit) => unit.statement === statement),
    );
  if (hasEffects(target) || (target === source.path && preparesMovedCode(job))) return true;
  const others = user.references.filter(
    (each) => each !== dropped && mainTarget(each.targets) !== target && loadsAtOnce(modules.layout, each),
  );
  const atStake = [...modules.closureOf([target])].filter((path) => path !== user.path && hasEffects(path));
  if (atStake.length === 0) return false;
  const stillLoaded = modules.closureOf([
    ...viaDestination,
    ...others.flatMap(({ targets }) => mainTarget(targets) ?? []),
  ]);
  return atStake.some((path) => !stillLoaded.has(path));
}

/** TypeScript drops an import whose remaining names serve only as types. Adds a bare one where that would lose effects. */
export function keepElidedLoad(job: Job, user: Module, reference: ResolvedReference, gone: readonly ts.Node[]): void {
  const isLeft = user.bindings.some(
    ({ name, statement }) => isInside(reference.node, statement) && !isInside(name, gone),
  );
  const isElided = isLeft && !loadsAtOnce(job.modules.layout, reference, (node) => !isInside(node, gone));
  if (isElided && wouldLoseEffects(job, user, reference)) job.editorOf(user).load(reference.specifier);
}

/** Whether code that stays fills in what moves, as `list.push(1)` does, and so must run for its users. */
function preparesMovedCode({ modules, source, moving }: Job): boolean {
  return moving.staying.some(({ node, names, statement }) => {
    const isAction = names.length === 0 && !source.exports.some((each) => each.statement === statement);
    return eagerUsesOf(modules, source, node).some(
      ({ declared, changes }) =>
        declared?.module === source && moving.names.has(declared.variable.name) && (isAction || changes),
    );
  });
}
