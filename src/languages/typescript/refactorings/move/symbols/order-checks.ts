import * as ts from "typescript/ast";
import type { Citation } from "../../../../../plan/draft.js";
import { listSome } from "../../../../../workspace/wording.js";
import type { Context } from "../../../../api/language.js";
import { viewOf } from "../../../compiler/compiler.js";
import { namesDeclaredBy } from "../../../modules/export-entries.js";
import { type Module, Modules } from "../../../modules/modules.js";
import { entryKindOf } from "../../../modules/routes.js";
import { eagerUsesOf, interfere, prints } from "../../../semantics/effects/eager-uses.js";
import { cycleThrough, earlyNeeds, type Need, type State } from "../../../semantics/effects/early-needs.js";
import { effectsOnLoad, isBareImportOfDependency } from "../../../semantics/effects/load-behaviour.js";
import { isLoadedByPlace } from "./conventions.js";
import { doubt, type Job, placeOf } from "./job.js";

/** Works out the load order before and after the move, and objects to what would now come too early or not at all. */
export function checkLoadOrder(job: Job, context: Context): void {
  const before = { context: job.context, modules: job.modules };
  const after = { context, modules: new Modules(context) };
  const { graph } = viewOf(job.context);
  // A destination that nothing imports or loads, and that does nothing, is a spare file and no program.
  const isSpare = (path: string): boolean =>
    path === job.path && effectsOnLoad(job.modules, path).length === 0 && !isLoadedByPlace(job, path);
  const isStart = (path: string): boolean =>
    entryKindOf(job.modules.layout, path) === "named" || (graph.importersOf(path).length === 0 && !isSpare(path));
  const ends = [job.source.path, job.path];

  const early = ends.flatMap((path) => earlyNeeds(after, path, isStart));
  const keyOf = ({ name, statement }: Need): string => `${name} ${namesDeclaredBy(statement)[0]?.text}`;
  const known = new Set(early.length > 0 ? ends.flatMap((path) => earlyNeeds(before, path, isStart)).map(keyOf) : []);
  const fresh = early.filter((need) => !known.has(keyOf(need)));
  if (fresh.length > 0) {
    job.context.draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: "The move would make a cycle of imports in which a value is read before its module has run.",
      remedy: `Move ${listSome([...new Set(fresh.map(({ name }) => name))])} together with the code that uses it, or to a third file first.`,
      places: fresh.map((need) => cite(job, need)),
    });
    return;
  }
  const cycle = cycleThrough(after.modules, job.path);
  if (cycle.length > 1 && cycleThrough(before.modules, job.path).length < 2)
    job.context.draft.warn(
      "import_cycle",
      `${listSome(cycle)} now import each other. In the order in which they are loaded today, no value is read too early.`,
    );
  const starts = [...graph.dependentsOf(ends)].filter(isStart);
  checkEffects(job, after, starts);
  if (job.moving.isWholeFile) checkMergedEffects(job, after, starts);
  checkInitializerOrder(job, after, starts);
}

/** The moved initializers now run with the destination, and so may pass the code of other modules. */
function checkInitializerOrder(job: Job, after: State, starts: readonly string[]): void {
  const { modules, source, moving } = job;
  const own = moving.moved
    .flatMap(({ node }) => eagerUsesOf(modules, source, node))
    .filter(({ declared }) => declared?.module !== source || !moving.names.has(declared.variable.name));
  if (!prints(own) && !own.some(({ state }) => state !== undefined)) return;
  const passed = new Map<ts.Statement, Module>();
  for (const start of starts) {
    const [was, is] = [modules.runOrder([start]), after.modules.runOrder([start])];
    if (!is.includes(job.path)) continue;
    // Where the code did not run at all, it now passes everything.
    const ranAt = was.includes(source.path) ? was.indexOf(source.path) : was.length;
    for (const module of modules.findAll(is.filter((path) => path !== source.path && was.includes(path)))) {
      for (const statement of module.sourceFile.statements) {
        const isEarlier =
          module.path === job.path ? statement.pos < job.offset : is.indexOf(module.path) < is.indexOf(job.path);
        if (isEarlier !== was.indexOf(module.path) < ranAt) passed.set(statement, module);
      }
    }
  }
  const readsGlobals = own.some(({ use, state }) => !use.variable && state !== undefined);
  const places = [...passed]
    .filter(
      ([statement, module]) =>
        interfere(own, eagerUsesOf(modules, module, statement)) ||
        (readsGlobals && isBareImportOfDependency(module, statement)),
    )
    .map(([statement, module]) => ({
      ...placeOf(module, statement),
      reason: "would change places with the moved initializer",
    }));
  if (places.length === 0) return;
  const remedy = "Choose another destination, or turn the value into a function.";
  job.context.draft.object({
    name: "E_UNSAFE_REFACTORING",
    problem: "Top-level code would run in another order.",
    remedy,
    places,
  });
}

/** What a merged file does when it loads now happens whenever, and only when, the destination loads. */
function checkMergedEffects(job: Job, after: State, starts: readonly string[]): void {
  const { modules, source, path } = job;
  const actionsOf = (file: string, evenUnknown = false): ts.Node[] =>
    effectsOnLoad(modules, file, { evenUnknown }).filter((each) => !ts.isImportDeclaration(each));
  const [[action], [unknown]] = [actionsOf(source.path), actionsOf(source.path, true)];
  if (!unknown) return;
  const merged = job.offset === Number.POSITIVE_INFINITY ? [path, source.path] : [source.path, path];
  const acting = (order: readonly string[]): string => order.filter((file) => actionsOf(file).length > 0).join();
  for (const start of starts) {
    const was = modules.runOrder([start]);
    const is = after.modules
      .runOrder([start === source.path ? path : start])
      .flatMap((file) => (file === path ? merged : file));
    const reason = `would ${was.includes(source.path) ? "run at another time" : "now run"} when ${start} loads`;
    if (action && acting(was) !== acting(is)) {
      job.context.draft.object({
        name: "E_UNSAFE_REFACTORING",
        problem: "The merge would change which top-level code runs, or in what order.",
        remedy: "Move only the declarations, with symbols, or first put that code in a function.",
        places: [{ ...placeOf(source, action), reason }],
      });
      return;
    }
    if (is.includes(source.path) && !was.includes(source.path)) {
      doubt(job, "initializer_order", unknown, `This ${reason}.`);
      return;
    }
  }
}

function checkEffects(job: Job, after: State, starts: readonly string[]): void {
  const { modules, moving } = job;
  // What the moved code does itself is judged with its initializers.
  const statementsOf = (path: string): ts.Node[] =>
    effectsOnLoad(modules, path).filter(
      (each) => !ts.isImportDeclaration(each) && !moving.moved.some(({ statement }) => statement === each),
    );
  const concerned = new Set(
    [...modules.closureOf([job.source.path, job.path])].filter((path) => statementsOf(path).length > 0),
  );
  if (concerned.size === 0) return;
  for (const start of starts) {
    const [was, is] = [modules, after.modules].map((each) =>
      each.runOrder([start]).filter((path) => statementsOf(path).length > 0),
    );
    const at = is?.findIndex((path, index) => path !== was?.[index]) ?? -1;
    const [now, then] = at === -1 ? [undefined, was?.[is?.length ?? 0]] : [is?.[at], was?.[at]];
    const isLost = then !== undefined && !is?.includes(then);
    const path = isLost ? then : now;
    const [module, statement] = [modules.find(path), path === undefined ? undefined : statementsOf(path)[0]];
    if (!module || !statement) continue;
    const change = isLost ? "no longer run" : was?.includes(module.path) ? `run before ${then}` : "now run";
    job.context.draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: "The move would change which modules run, or in what order.",
      remedy: "Choose a destination that does nothing when it loads, such as a new file.",
      places: [{ ...placeOf(module, statement), reason: `would ${change} when ${start} loads` }],
    });
    return;
  }
}

/** The statement is one of the result, and a refusal points into the files as they are. */
function cite({ modules, source, moving }: Job, { module, statement, name, home }: Need): Citation {
  const reason = `would need ${name} before it is set in ${home}`;
  const text = statement.getText().replace(/^export /, "");
  for (const old of [modules.find(module.path), source]) {
    const offset = old?.sourceFile.text.indexOf(text) ?? -1;
    if (old && offset !== -1) return { path: old.path, offset, reason };
  }
  return { ...placeOf(source, moving.moved[0]?.node ?? source.sourceFile), reason: `${module.path} ${reason}` };
}
