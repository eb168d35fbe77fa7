import picomatch from "picomatch";
import * as ts from "typescript/ast";
import { rebase } from "../../../../../workspace/paths.js";
import { namesDeclaredBy } from "../../../imports/export-entries.js";
import { isPrologue } from "../../../imports/import-editor.js";
import { isModuleSyntax } from "../../../imports/module-format.js";
import { requiredBy } from "../../../imports/module-references.js";
import type { Module, Modules } from "../../../imports/modules.js";
import { mainTarget, type ResolvedReference } from "../../../imports/resolution.js";
import { stringsIn } from "../../../projects/tsconfig.js";
import { isReparsed } from "../../../syntax/nodes.js";
import { completedBy } from "./cargo.js";
import { type EagerUse, eagerUsesOf } from "./eager-uses.js";
import type { Job } from "./job.js";

/** Globals that a statement can use without anyone else noticing. */
const QUIET =
  /^(undefined|NaN|Infinity|Object|Array|Symbol|Map|Set|WeakMap|WeakSet|Math|Number|String|Boolean|BigInt|JSON|RegExp|\w*Error|module|exports|require)$/;

const known = new WeakMap<Module, ts.Node[]>();

/** The statements for whose sake a module may be loaded: they print, or act on something outside it. */
export function effectsOnLoad(modules: Modules, path: string): ts.Node[] {
  const own = modules.layout.packageOf(path);
  const { sideEffects } = own?.manifest ?? {};
  const isListed = (glob: string): boolean =>
    picomatch.isMatch(rebase(path, own?.directory ?? "", ""), glob.includes("/") ? glob : `**/${glob}`);
  if (sideEffects === false || (Array.isArray(sideEffects) && !stringsIn(sideEffects).some(isListed))) return [];
  const module = modules.find(path);
  if (!module) return [];
  const statements =
    known.get(module) ?? module.sourceFile.statements.filter((each) => hasEffect(modules, module, each));
  known.set(module, statements);
  return statements;
}

export function prints(uses: readonly EagerUse[]): boolean {
  return uses.some(
    ({ use: { node, variable } }) => !variable && /^(console\.|process\.std(out|err))/.test(node.parent.getText()),
  );
}

/** Whether a module that stops loading a file would miss effects which that file, or one that it loads, has. */
export function wouldLoseEffects(job: Job, user: Module, dropped: ResolvedReference, isLazy = false): boolean {
  const { modules, source, destination, cargo } = job;
  const target = mainTarget(dropped.targets);
  if (target === undefined || !(isLazy || modules.loads(user, dropped))) return false;
  const viaDestination =
    user === source
      ? []
      : [
          ...job.needed,
          ...(destination ? modules.dependenciesOf(job.path).filter((path) => path !== source.path) : []),
        ];
  if (viaDestination.includes(target)) return false;
  const hasEffects = (path: string): boolean =>
    effectsOnLoad(modules, path).some((statement) => !cargo.moved.some((unit) => unit.statement === statement));
  if (hasEffects(target) || (target === source.path && preparesCargo(job))) return true;
  const others = user.references.filter(
    (each) => each !== dropped && mainTarget(each.targets) !== target && modules.loads(user, each),
  );
  const atStake = [...modules.closureOf([target])].filter((path) => path !== user.path && hasEffects(path));
  if (atStake.length === 0) return false;
  const stillLoaded = modules.closureOf([
    ...viaDestination,
    ...others.flatMap(({ targets }) => mainTarget(targets) ?? []),
  ]);
  return atStake.some((path) => !stillLoaded.has(path));
}

/** Whether code that stays fills in what moves, as `list.push(1)` does, and so must run for its users. */
function preparesCargo({ modules, source, cargo }: Job): boolean {
  return cargo.staying.some(({ node, names, statement }) => {
    const isAction = names.length === 0 && !source.exports.some((each) => each.statement === statement);
    return eagerUsesOf(modules, source, node).some(
      ({ declared, changes }) =>
        declared?.module === source && cargo.names.has(declared.variable.name) && (isAction || changes),
    );
  });
}

function hasEffect(modules: Modules, module: Module, statement: ts.Statement): boolean {
  if (isReparsed(statement) || isPrologue(statement) || ts.isFunctionDeclaration(statement)) return false;
  if (ts.isImportDeclaration(statement))
    return !statement.importClause && !modules.find(module.targetOf(statement.moduleSpecifier.getText().slice(1, -1)));
  if (ts.isExpressionStatement(statement) && requiredBy(statement.expression) !== undefined) return false;
  const uses = eagerUsesOf(modules, module, statement);
  const isForeign = ({ use, declared }: EagerUse): boolean =>
    use.variable ? declared?.module !== module : !QUIET.test(use.node.text);
  const isDeclaration =
    namesDeclaredBy(statement).length > 0 ||
    isModuleSyntax(statement) ||
    completedBy(statement) ||
    module.exports.some((each) => each.statement === statement);
  return prints(uses) || uses.some((each) => isForeign(each) && (!isDeclaration || each.changes));
}
