import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import type { Context } from "../../language.js";
import { withWrappers } from "../behaviour/access.js";
import { type Effects, effectsOf } from "../behaviour/effects.js";
import { changesObject, walkReached } from "../behaviour/reach.js";
import { functionOf, isInside } from "../behaviour/scopes.js";
import { isCaptured, useOf, usesIn, variableOf } from "../behaviour/variables.js";
import { viewOf } from "../compiler/compiler.js";
import type { CompilerView } from "../compiler/view.js";
import { isDeclarationFile } from "../file-types.js";
import { unwrap, walk } from "../syntax/nodes.js";
import { bindingsOfStatement } from "./import-bindings.js";
import { Modules } from "./modules.js";

const HARMLESS_GLOBALS =
  /^(?:undefined|module|exports|Object|Symbol|Error|Map|Set|WeakMap|WeakSet|RegExp|Math|Number)$/;

/** An import, re-export or top-level `require` that is still there at run time. */
export interface Load {
  /** Where its specifier starts. */
  offset: number;
  /** A source of the workspace, or an asset. */
  target: string;
  /** The module reads one of the imported names while it loads itself. */
  isNeededAtOnce: boolean;
}

/** What a module's top level does that others can see, and what it sees of others. */
interface Conduct {
  acts: boolean;
  observes: boolean;
}

/**
 * When the modules of a workspace run, and whether that matters. Packages are taken to do nothing on load, and a
 * declaration such as `const a = build()` to do nothing but make its value, unless its code shows otherwise.
 */
export class LoadOrder {
  readonly #modules: Modules;
  readonly #view: CompilerView;
  readonly #loads = new Map<string, Load[]>();
  readonly #conduct = new Map<string, Conduct>();

  constructor(context: Context) {
    this.#modules = new Modules(context);
    this.#view = viewOf(context);
  }

  loadsOf(path: string): Load[] {
    const loads = this.#loads.get(path) ?? (this.#isCode(path) ? this.#findLoads(path) : []);
    this.#loads.set(path, loads);
    return loads;
  }

  /** The modules that loading these runs, in that order. Those in `started` are loaded or loading already. */
  runOrder(paths: readonly string[], started: Iterable<string> = []): string[] {
    const seen = new Set(started);
    const order: string[] = [];
    const visit = (path: string): void => {
      if (seen.has(path)) return;
      seen.add(path);
      for (const { target } of this.loadsOf(path)) visit(target);
      order.push(path);
    };
    for (const path of paths) visit(path);
    return order;
  }

  actsOnLoad(path: string): boolean {
    return this.#conductOf(path).acts;
  }

  /** Whether it matters that `earlier` runs before `later`. */
  dependsOnOrder(earlier: string, later: string): boolean {
    if (this.loadsOf(later).some(({ target, isNeededAtOnce }) => isNeededAtOnce && target === earlier)) return true;
    const [a, b] = [this.#conductOf(earlier), this.#conductOf(later)];
    return (a.acts && (b.acts || b.observes)) || (b.acts && a.observes);
  }

  #isCode(path: string): boolean {
    return this.#view.layout.ownerOf(path) !== undefined && !isDeclarationFile(path);
  }

  #findLoads(path: string): Load[] {
    const module = this.#modules.find(path);
    const loading = module?.references.filter((reference) => this.#modules.loads(module, reference)) ?? [];
    return loading.flatMap(({ start, node, targets }) => {
      const bindings = module?.bindings.filter(({ statement }) => isInside(node, statement)) ?? [];
      const isNeededAtOnce = bindings
        .flatMap(({ name }) => variableOf(name)?.uses ?? [])
        .some((use) => !use.inType && !isCaptured(use) && !ts.isExportSpecifier(use.node.parent));
      return targets.map((target) => ({ offset: start, target, isNeededAtOnce }));
    });
  }

  #conductOf(path: string): Conduct {
    const conduct = this.#conduct.get(path) ?? this.#findConduct(path);
    this.#conduct.set(path, conduct);
    return conduct;
  }

  #findConduct(path: string): Conduct {
    // The order of style sheets decides which rule wins.
    if (!this.#isCode(path)) return { acts: /\.(?:css|scss|sass|less|styl)$/.test(path), observes: false };
    const { sourceFile, project } = this.#view.open(path);
    const conduct = { acts: false, observes: false };
    for (const statement of sourceFile.statements) {
      if (isLinkage(statement)) continue;
      const effects = effectsOf(statement, project.checker);
      const isOutward = reachesOut(statement);
      const isDeclaration =
        ts.isVariableStatement(statement) || ts.isDeclarationStatement(statement) || isExporting(statement);
      conduct.acts ||= effects.outputs || writesForeignVariable(effects, sourceFile);
      conduct.acts ||= isOutward && effects.runsUnknownCode && !isDeclaration;
      const mayWrite = effects.writesProperties.size > 0 || effects.runsUnknownCode;
      conduct.acts ||= isOutward && mayWrite && changesSharedObject(statement, project.checker);
      conduct.observes ||=
        isOutward && (effects.runsUnknownCode || effects.readsProperties.size + effects.reads.size > 0);
    }
    return conduct;
  }
}

function isLinkage(statement: ts.Statement): boolean {
  return (
    ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement) || bindingsOfStatement(statement).length > 0
  );
}

/** `exports.a = …`, which is how CommonJS declares. */
function isExporting(statement: ts.Statement): boolean {
  return /^(?:module\.)?exports\b[\w.]*\s*=/.test(statement.getText());
}

function writesForeignVariable({ writes }: Effects, sourceFile: ts.SourceFile): boolean {
  return [...writes].some(({ scope }) => scope.getSourceFile() !== sourceFile);
}

/** Whether a statement, or what it calls, changes an object that another module can see. */
function changesSharedObject(statement: ts.Statement, checker: Checker): boolean {
  const home = statement.getSourceFile();
  const handsOverImport = usesIn(statement).some(({ node, variable }) => {
    const isArgument = ts.isCallOrNewExpression(node.parent) && node.parent.expression !== node;
    return isArgument && !ts.isNewExpression(node.parent) && variable?.declarations.some(isImported);
  });
  const isShared = (root: ts.Node, body: ts.Node): boolean => {
    // A method changes its receiver, where a constructor only fills a new object.
    if (root.kind === ts.SyntaxKind.ThisKeyword)
      return ts.isMethodDeclaration(body.parent) && body.getSourceFile() !== home;
    const variable = variableOf(root);
    if (!variable) return ts.isIdentifier(root) && !/^(?:module|exports)$/.test(root.text);
    if (variable.kind === "parameter") return handsOverImport;
    return variable.declarations.some(isImported) || (ts.isSourceFile(variable.scope) && variable.scope !== home);
  };
  let found = false;
  walkReached(statement, checker, (node, body) => {
    const isIdle =
      node !== body && ts.isFunctionLikeDeclaration(node) && !ts.isCallOrNewExpression(withWrappers(node).parent);
    if (found || isIdle) return false;
    let root = changesObject(node) || useOf(node)?.writes ? node : undefined;
    while (root && ts.isAccessExpression(root)) root = unwrap(root.expression);
    found = root !== undefined && isShared(root, body) && (root !== node || variableOf(root)?.kind !== "parameter");
    return true;
  });
  return found;
}

/** Whether running a statement may touch anything but the module's own objects: it names an import or a global. */
function reachesOut(statement: ts.Statement): boolean {
  const pending = new Set<ts.Node>([statement]);
  let found = false;
  for (const code of pending) {
    walk(code, (node) => {
      if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return false;
      if (code === statement && node !== statement && functionOf(node) !== functionOf(statement)) return false;
      const use = ts.isIdentifier(node) ? useOf(node) : undefined;
      const [declared] = use?.variable?.declarations ?? [];
      if (use && !declared) found ||= !HARMLESS_GLOBALS.test(use.node.text);
      else if (declared && isImported(declared)) found = true;
      else if (declared) pending.add(declared.parent);
      return !found;
    });
  }
  return found;
}

function isImported(name: ts.Identifier): boolean {
  const statement = ts.findAncestor(name, ts.isStatement);
  return statement !== undefined && bindingsOfStatement(statement).length > 0;
}
