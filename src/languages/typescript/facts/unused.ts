import * as ts from "typescript/ast";
import { holds, type UnusedCode, type UnusedKind } from "../../../model/code-facts.js";
import type { UnusedCodeFinder } from "../../api/analysis.js";
import type { Context } from "../../api/language.js";
import type { CleanUpRequest } from "../../api/refactorings.js";
import { findDeadCode } from "../dead-code/dead-code.js";
import type { Unit } from "../dead-code/units.js";
import { unusedImportsOf } from "../dead-code/unused-imports.js";
import type { UsageGraph } from "../dead-code/usage-graph.js";
import { type LinkedFile, linkFiles } from "../modules/resolution.js";
import { layoutOf } from "../projects/layouts.js";
import { isCallee } from "../scopes/access.js";
import { declaredIn, type Use, usesIn, variableOf } from "../scopes/variables.js";
import { hasModifier, isParameterProperty, nameChildOf, spanOf, walk } from "../syntax/nodes.js";

const BY_REACH: Partial<Record<Unit["kind"], UnusedKind>> = {
  file: "symbols",
  export: "symbols",
  symbol: "symbols",
  member: "symbols",
  type: "types",
  variable: "variables",
  unreachable: "unreachable",
};

const IN_ONE_FILE: readonly UnusedKind[] = ["imports", "parameters", "variables"];

export const unusedCodeFinder: UnusedCodeFinder = {
  kinds: ["imports", "symbols", "parameters", "variables", "types", "unreachable"],
  async find(context, request, kinds) {
    const files = IN_ONE_FILE.some((kind) => kinds.includes(kind)) ? linkFiles(context, request.files) : [];
    const needsReach = Object.values(BY_REACH).some((kind) => kinds.includes(kind));
    const found = [
      ...(kinds.includes("imports") ? files.flatMap((file) => unusedImports(context, file)) : []),
      ...(kinds.includes("parameters") ? files.flatMap(unusedParameters) : []),
      ...(needsReach ? await unreached(context, request) : []),
    ];
    const parts = kinds.includes("variables") ? files.flatMap((file) => unusedParts(file, found)) : [];
    return [...found.filter(({ kind }) => kinds.includes(kind)), ...parts];
  },
};

function unusedImports(context: Context, file: LinkedFile): UnusedCode[] {
  return unusedImportsOf(layoutOf(context), file).map(({ name, local }) => ({
    kind: "imports",
    path: file.path,
    ...spanOf(name),
    name: local,
    goesWith: "imports",
  }));
}

function unusedParameters({ path, sourceFile }: LinkedFile): UnusedCode[] {
  const found: UnusedCode[] = [];
  walk(sourceFile, (node) => {
    if (!ts.isFunctionLikeDeclaration(node) || !node.body || isPrescribed(node)) return;
    const parameters = [...node.parameters].map((parameter) =>
      isParameterProperty(parameter) ? [] : declaredIn(parameter.name),
    );
    // A callback needs the parameters ahead of one that it uses.
    const lastUsed = parameters.findLastIndex((each) => each.some(({ uses }) => uses.length > 0));
    const unused = parameters
      .slice(isCallback(node) ? lastUsed + 1 : 0)
      .flat()
      .filter(
        ({ name, uses, kind }) => kind === "parameter" && uses.length === 0 && name !== "this" && !name.startsWith("_"),
      );
    if (unused.length === 0 || usesIn(node.body).some((use) => use.node.text === "arguments")) return;
    for (const {
      name,
      declarations: [declared],
    } of unused)
      if (declared && !keepsKeyFromRest(declared))
        found.push({ kind: "parameters", path, ...spanOf(declared), name, goesWith: undefined });
  });
  return found;
}

/** Whether code that it is handed to, or a declared type, decides the order of its parameters. */
function isCallback(node: ts.FunctionLikeDeclaration): boolean {
  const { parent } = node;
  if (ts.isClassLikeDeclaration(parent)) return false;
  const declaration = ts.isVariableDeclaration(parent) && !parent.type ? parent : node;
  if (declaration === node && !ts.isFunctionDeclaration(node)) return true;
  const name = nameChildOf(declaration);
  const isHandedOver = ({ node: use, inType }: Use): boolean =>
    !inType && !isCallee(use) && !ts.isExportSpecifier(use.parent) && !ts.isExportAssignment(use.parent);
  return (name && variableOf(name)?.uses.some(isHandedOver)) ?? false;
}

/** Its signature is not its own choice, or its body only stands in for those of subclasses. */
function isPrescribed(node: ts.FunctionLikeDeclaration): boolean {
  if (ts.isSetAccessorDeclaration(node) || hasModifier(node, ts.SyntaxKind.OverrideKeyword)) return true;
  if (!ts.isMethodDeclaration(node) || !ts.isClassLikeDeclaration(node.parent)) return false;
  const mayOverride = node.parent.heritageClauses !== undefined && !hasModifier(node, ts.SyntaxKind.PrivateKeyword);
  return (
    mayOverride || (node.body !== undefined && ts.isBlock(node.body) && node.body.statements.every(ts.isThrowStatement))
  );
}

/** The destructured locals that no plan removes, since reading them may have effects. */
function unusedParts({ path, sourceFile }: LinkedFile, found: readonly UnusedCode[]): UnusedCode[] {
  const known = found.filter((each) => each.path === path);
  const parts: UnusedCode[] = [];
  walk(sourceFile, (node) => {
    if (!ts.isVariableDeclaration(node) || ts.isIdentifier(node.name) || !ts.findAncestor(node, ts.isFunctionLike))
      return;
    for (const {
      name,
      uses,
      declarations: [declared],
    } of declaredIn(node.name)) {
      if (!declared || uses.length > 0 || name.startsWith("_") || keepsKeyFromRest(declared)) continue;
      if (!known.some((each) => holds(each, declared.getStart())))
        parts.push({ kind: "variables", path, ...spanOf(declared), name, goesWith: undefined });
    }
  });
  return parts;
}

function keepsKeyFromRest({ parent }: ts.Node): boolean {
  return (
    ts.isBindingElement(parent) &&
    !parent.dotDotDotToken &&
    ts.isObjectBindingPattern(parent.parent) &&
    parent.parent.elements.some(({ dotDotDotToken }) => dotDotDotToken)
  );
}

async function unreached(context: Context, { files, entryPoints }: CleanUpRequest): Promise<UnusedCode[]> {
  // All of the workspace, since what only dead code elsewhere uses is dead too.
  const { dead, kept, graph } = await findDeadCode(context, { files: layoutOf(context).sources, entryPoints });
  const wanted = new Set(files);
  const users = usersIn(graph);
  const isVisible = (unit: Unit): boolean =>
    unit.kind === "file" || [...(graph.files.get(unit.path)?.units.exports.values() ?? [])].flat().includes(unit);
  const withDeadExports = new Set(dead.filter(isVisible).map(({ path }) => path));
  const describe = (unit: Unit, doubt?: string): UnusedCode[] => {
    const { kind: unitKind, path, node, name } = unit;
    const kind = BY_REACH[unitKind];
    const units = graph.files.get(path)?.units;
    const isOverload = ts.isFunctionDeclaration(node) && !node.body && !(node.flags & ts.NodeFlags.Ambient);
    if (!kind || !units || !wanted.has(path) || isOverload) return [];
    const isFile = unitKind === "file";
    const isExported = isVisible(unit);
    const goesWith = doubt === undefined ? reachOfUsers(unit, users) : undefined;
    const span = isFile ? { start: 0, end: 0 } : spanOf(node);
    const own: UnusedCode = {
      kind,
      path,
      ...span,
      name,
      isFile,
      isExported,
      hasDeadExportsBeside: withDeadExports.has(path),
      goesWith,
      doubt,
    };
    if (!isFile || doubt !== undefined) return [own];
    // What a dead file declares is dead, and whoever asks about symbols wants its names.
    const inside = units.all
      .filter((each) => each.parent === unit && each.kind !== "export")
      .flatMap((each) => describe(each));
    return [
      own,
      ...inside.map((each) => ({
        ...each,
        goesWith: each.goesWith === "itself" ? each.goesWith : ("workspace" as const),
      })),
    ];
  };
  return [
    ...dead.flatMap((unit) => describe(unit)),
    ...kept.flatMap(({ unit, reason }) =>
      // A local that is kept for the effects of its value is unused all the same.
      describe(unit, reason).map((each) =>
        unit.kind === "variable" && !users.has(unit) ? { ...each, doubt: undefined } : each,
      ),
    ),
  ];
}

function usersIn(graph: UsageGraph): Map<Unit, Unit[]> {
  const users = new Map<Unit, Unit[]>();
  for (const { units } of graph.files.values()) {
    for (const user of [units.file, ...units.all]) {
      for (const used of graph.usesOf(user))
        if (!isInUnit(user, used) && !users.get(used)?.push(user)) users.set(used, [user]);
    }
  }
  return users;
}

function isInUnit(inner: Unit | undefined, outer: Unit): boolean {
  return inner !== undefined && (inner === outer || isInUnit(inner.parent, outer));
}

function reachOfUsers(unit: Unit, users: ReadonlyMap<Unit, readonly Unit[]>): UnusedCode["goesWith"] {
  const all = new Set([unit]);
  for (const each of all) {
    for (const user of users.get(each) ?? []) all.add(user);
    if (each !== unit && each.parent && each.parent.kind !== "file") all.add(each.parent);
  }
  const isDeclaration = !["export", "unreachable"].includes(unit.kind) && !ts.isBindingElement(unit.node);
  const hasPlainName = unit.kind === "file" || ts.isIdentifier(nameChildOf(unit.node) ?? unit.node);
  if (all.size === 1 && isDeclaration && hasPlainName) return "itself";
  return unit.kind !== "file" && [...all].every(({ path }) => path === unit.path) ? "file" : "workspace";
}
