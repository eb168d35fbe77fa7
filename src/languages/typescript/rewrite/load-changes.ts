import * as ts from "typescript/ast";
import { isTestPath } from "../../../model/test-conventions.js";
import { replay } from "../../../plan/replay.js";
import { listSome } from "../../../workspace/wording.js";
import type { DraftContext } from "../../api/language.js";
import { viewOf } from "../compiler/compiler.js";
import { Modules } from "../modules/modules.js";
import { entryKindOf } from "../modules/routes.js";
import { earlyNeeds, type Need, type State } from "../semantics/effects/early-needs.js";
import { effectsOnLoad } from "../semantics/effects/load-behaviour.js";
import { spanOf } from "../syntax/nodes.js";

/**
 * For edits that change what `files` import, or what they need while they load. Objects where a value would be read too
 * early, or where modules that act when they load would run differently. Call it after the last edit.
 */
export function checkLoading(context: DraftContext, files: readonly string[], remedy: string): void {
  const { draft, snapshot } = context;
  if (draft.objections.length > 0) return;
  const result = { ...context, snapshot: replay(snapshot, [draft.changes.toWorkspaceEdit()]) };
  const before: State = { context, modules: new Modules(context) };
  const after: State = { context: result, modules: new Modules(result) };
  const { graph, layout } = viewOf(context);
  const isStart = (path: string): boolean =>
    entryKindOf(layout, path) === "named" ||
    !graph.importersOf(path).some((importer) => before.modules.dependenciesOf(importer).includes(path));

  const keyOf = ({ module, name }: Need): string => `${module.path}\n${name}`;
  const early = files.flatMap((path) => earlyNeeds(after, path, isStart));
  const known = new Set(early.length > 0 ? files.flatMap((path) => earlyNeeds(before, path, isStart)).map(keyOf) : []);
  const fresh = [...new Map(early.map((need) => [keyOf(need), need])).values()].filter(
    (need) => !known.has(keyOf(need)),
  );
  if (fresh.length > 0) {
    const places = fresh.map(({ module: { path }, statement, name, home }) => ({
      path,
      offset: Math.max(0, snapshot.text(path).indexOf(statement.getText().slice(0, 20))),
      reason: `would need ${name} before it is set in ${home}`,
    }));
    const problem = `${listSome([...new Set(fresh.map(({ name }) => name))])} would be read before its declaration has run.`;
    draft.object({ name: "E_UNSAFE_REFACTORING", problem, remedy, places });
    return;
  }
  const rewired = files.filter(
    (path) => before.modules.dependenciesOf(path).join() !== after.modules.dependenciesOf(path).join(),
  );
  const reached = [...new Set([...rewired, ...graph.dependentsOf(rewired)])];
  before.modules.findAll(reached);
  for (const start of reached.filter(isStart))
    if (!compareRuns(context, start, before.modules, after.modules, remedy)) return;
}

/** Returns whether a program that starts at a file does the same. */
function compareRuns({ draft }: DraftContext, start: string, before: Modules, after: Modules, remedy: string): boolean {
  const firstEffect = (path: string, evenUnknown = false): ts.Node | undefined =>
    effectsOnLoad(before, path, { evenUnknown }).find((each) => !ts.isImportDeclaration(each));
  const [was, is] = [before.runOrder([start]), after.runOrder([start])];
  const [acted, acts] = [was.filter((path) => firstEffect(path)), is.filter((path) => firstEffect(path))];
  const lost = was.filter((path) => !is.includes(path));
  const path = acted.find((each) => lost.includes(each)) ?? acts.find((each, index) => each !== acted[index]);
  if (path !== undefined) {
    const change = lost.includes(path) ? "no longer run" : was.includes(path) ? "run earlier" : "now run";
    const place = { path, offset: firstEffect(path)?.getStart() ?? 0, reason: `would ${change} when ${start} loads` };
    const problem = "Modules that act when they load would not run as they did.";
    draft.object({ name: "E_UNSAFE_REFACTORING", problem, remedy, places: [place] });
    return false;
  }
  for (const path of isTestPath(start) ? [] : lost) {
    const unknown = firstEffect(path, true);
    if (!unknown || draft.gaps.some((gap) => gap.path === path)) continue;
    const message = `This no longer runs when ${start} loads, and calls code that was not read.`;
    const remedy = `If it is needed for its effect, import ${path} there.`;
    draft.gaps.push({ code: "unknown_effect", message, remedy, path, span: spanOf(unknown) });
  }
  return true;
}
