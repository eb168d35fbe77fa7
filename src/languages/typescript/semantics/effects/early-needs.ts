// Values that a module reads while it loads, before the module that declares them has run.

import * as ts from "typescript/ast";
import type { Context } from "../../../api/language.js";
import { viewOf } from "../../compiler/compiler.js";
import { loadsAtOnce } from "../../modules/loads.js";
import type { Module, Modules } from "../../modules/modules.js";
import { entryKindOf } from "../../modules/routes.js";
import { eagerUsesOf } from "./eager-uses.js";

/** A value that a module needs while it loads. */
export interface Need {
  module: Module;
  statement: ts.Node;
  name: string;
  /** The module that declares it, and where. */
  home: string;
  offset: number;
}

export interface State {
  context: Context;
  modules: Modules;
}

/** A file, and those that it loads which also load it. */
export function cycleThrough(modules: Modules, path: string): string[] {
  const reached = [...modules.closureOf([path])];
  const cycle = new Set([path]);
  for (const member of cycle)
    for (const other of reached) if (modules.dependenciesOf(other).includes(member)) cycle.add(other);
  return [...cycle];
}

/** What is needed too early in the cycle through a file, for any module at which a program can enter it. */
export function earlyNeeds({ context, modules }: State, path: string, isStart: (path: string) => boolean): Need[] {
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
