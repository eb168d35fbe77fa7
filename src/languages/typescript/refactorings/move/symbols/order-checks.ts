import * as ts from "typescript/ast";
import type { Citation } from "../../../../../plan/draft.js";
import { listSome } from "../../../../../workspace/wording.js";
import type { Context } from "../../../../api/language.js";
import { viewOf } from "../../../compiler/compiler.js";
import { namesDeclaredBy } from "../../../modules/export-entries.js";
import { loadsAtOnce } from "../../../modules/loads.js";
import { type Module, Modules } from "../../../modules/modules.js";
import { entryKindOf } from "../../../modules/routes.js";
import { eagerUsesOf, interfere, prints } from "../../../semantics/effects/eager-uses.js";
import { isBareImportOfDependency } from "../../../semantics/effects/load-behaviour.js";
import { type Job, placeOf } from "./job.js";
import { effectsOnLoad } from "./lost-effects.js";

/** A value that a module needs while it loads. */
interface Need {
  module: Module;
  statement: ts.Node;
  name: string;
  /** The module that declares it, and where. */
  home: string;
  offset: number;
}

interface State {
  context: Context;
  modules: Modules;
}

/** Works out the load order before and after the move, and objects to what would now come too early or not at all. */
export function checkLoadOrder(job: Job, context: Context): void {
  const before = { context: job.context, modules: job.modules };
  const after = { context, modules: new Modules(context) };
  const { graph } = viewOf(job.context);
  // A destination that nothing imports and that does nothing is a spare file, and no program.
  const isSpare = (path: string): boolean => path === job.path && effectsOnLoad(job.modules, path).length === 0;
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

/** A file, and those that it loads which also load it. */
function cycleThrough(modules: Modules, path: string): string[] {
  const reached = [...modules.closureOf([path])];
  const cycle = new Set([path]);
  for (const member of cycle)
    for (const other of reached) if (modules.dependenciesOf(other).includes(member)) cycle.add(other);
  return [...cycle];
}

/** What is needed too early in the cycle through a file, for any module at which a program can enter it. */
function earlyNeeds({ context, modules }: State, path: string, isStart: (path: string) => boolean): Need[] {
  const cycle = cycleThrough(modules, path);
  const needs = modules
    .findAll(cycle)
    .flatMap((module) => needsOf(modules, module))
    .filter(({ home }) => cycle.includes(home));
  const entries = needs.length > 0 && cycle.length > 1 ? entriesOf({ context, modules }, cycle, isStart) : [];
  const early = (entries.length > 0 ? entries : [path]).flatMap((entry) => {
    const order = modules.runOrder([entry]);
    return needs.filter(({ module, statement, home, offset }) =>
      home === module.path ? offset >= statement.end : order.indexOf(home) > order.indexOf(module.path),
    );
  });
  return [...new Set(early)];
}

/** The members of a cycle that are loaded first, by some program, package entry or lazy import. */
function entriesOf(
  { context, modules }: State,
  cycle: readonly string[],
  isStart: (path: string) => boolean,
): string[] {
  const { graph } = viewOf(context);
  const above = new Set(cycle);
  const entries = new Set<string>();
  for (const path of above) {
    const uses = modules
      .findAll(graph.importersOf(path))
      .flatMap((importer) =>
        importer.references
          .filter(({ targets }) => targets.includes(path))
          .map((reference) => ({ importer, reference })),
      );
    const loading = uses.filter(({ reference }) => loadsAtOnce(modules.layout, reference));
    for (const { importer } of loading) above.add(importer.path);
    const isLazy = uses.some((use) => ts.isCallOrNewExpression(use.reference.node) && !loading.includes(use));
    if (!isLazy && loading.length > 0 && !isStart(path) && entryKindOf(modules.layout, path) === undefined) continue;
    // The member that begins first ends last.
    entries.add(modules.runOrder([path]).findLast((each) => cycle.includes(each)) ?? path);
  }
  return [...entries];
}

function needsOf(modules: Modules, module: Module): Need[] {
  // `require` copies what has been exported so far, so even a name that is used later is needed now.
  const required = module.bindings
    .filter(({ statement }) => ts.isVariableStatement(statement))
    .map(({ statement, local, specifier }) => ({
      module,
      statement,
      name: local,
      home: module.targetOf(specifier) ?? "",
      offset: 0,
    }));
  const read = module.sourceFile.statements.flatMap((statement) =>
    eagerUsesOf(modules, module, statement).flatMap(({ declared }) => {
      if (!declared || declared.variable.kind === "function" || declared.variable.kind === "import") return [];
      const { name, declarations } = declared.variable;
      const offset = declarations.find(({ parent }) => !ts.isInterfaceDeclaration(parent))?.pos ?? 0;
      return [{ module, statement, name, home: declared.module.path, offset }];
    }),
  );
  return [...required, ...read];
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
