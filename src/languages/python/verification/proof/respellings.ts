// Decides whether the differences between two versions of a file are of a kind that no type depends on.

import type { TreeNode } from "../../../shared/tree/tree.js";
import { isImportable } from "../../projects/profile.js";
import type { SourceFile } from "../../projects/project.js";
import { BUILT_IN_NAMES } from "../../syntax/built-in-names.js";
import type { Occurrence, Variable } from "../../syntax/names.js";
import { DIRECTIVE, type Differences, type Pair } from "./alignment.js";
import { headAt, isListedExport, isLookedUpAtRunTime, isProse } from "./blind-spots.js";
import { implicitNameOf } from "./routes.js";

/** The checker knows these by their spelling alone. */
const SPECIAL_NAMES =
  /^(_|__.*|self|cls|os|sys|typing|TYPE_CHECKING|reveal_(type|locals)|(Windows|PythonFinalization)Error)$/;

export interface Respellings {
  /** The top-level names that come or go. */
  globals: Set<string>;
  locals: Set<string>;
  /** Whether one of the globals is declared here, and not just imported. */
  isHome: boolean;
  /** Those at which a difference starts. */
  uses: Pair<Occurrence[]>;
}

/** Undefined where a name changes that is part of a type, or that the checker treats in its own way. */
export function respellingsIn([old, fresh]: Pair<SourceFile>, differences: Differences): Respellings | undefined {
  const found: Respellings = { globals: new Set(), locals: new Set(), isHome: false, uses: [[], []] };
  const variables = new Set<Variable>();
  for (const [ours, theirs] of [
    ...differences.names,
    ...differences.strings.filter((pair) => pair.every(isAnnotation)),
  ]) {
    const [use, other] = [headAt(old, ours.start), headAt(fresh, theirs.start)];
    if (use?.start !== ours.start || other?.start !== theirs.start) return undefined;
    if (use.access !== other.access || styleOf(use.name) !== styleOf(other.name)) return undefined;
    found.uses[0].push(use);
    found.uses[1].push(other);
    if (use.name === other.name) continue;
    variables.add(use.variable).add(other.variable);
    found.isHome ||= use.access !== "read" && use.variable.scope.kind === "module";
  }
  for (const variable of [...importedOnlyIn(old, fresh), ...importedOnlyIn(fresh, old)]) variables.add(variable);
  for (const { name, scope, writes } of variables) {
    const isParameter = writes.some(({ node }) => node.closest("parameters", "lambda_parameters"));
    if (scope.kind === "class" || isParameter || !isOrdinaryName(name)) return undefined;
    (scope.kind === "module" ? found.globals : found.locals).add(name);
  }
  return found;
}

/** Whether a string can change without a type noticing, given that `words` are respelled throughout. */
export function isHarmlessString([old, fresh]: Pair<TreeNode>, words: ReadonlySet<string>): boolean {
  const hasWord = ({ text }: TreeNode): boolean => text.split(/\W+/).some((word) => words.has(word));
  // The routes of exports and annotations are compared like those of other names.
  return [isProse, isListedExport, isAnnotation, (node: TreeNode) => hasWord(node) && isLookedUpAtRunTime(node)].some(
    (test) => test(old) && test(fresh),
  );
}

/** Whether a rewritten run of imports is surely valid, and means the same wherever its lines break. */
export function isPlainRun(run: readonly TreeNode[]): boolean {
  const indentOf = ({ source, start }: TreeNode): string => source.slice(source.lastIndexOf("\n", start) + 1, start);
  const statements = run.filter(({ isComment }) => !isComment);
  return (
    run.every(({ text }) => !DIRECTIVE.test(text)) &&
    new Set(statements.map(indentOf)).size === 1 &&
    statements.every(({ text }) => isValidImport(text.replace(/#.*|\\\r?\n/g, " ")))
  );
}

/** The grammar lets these pass: a last comma without brackets, `from a import b.c` and reserved words. */
function isValidImport(statement: string): boolean {
  const [, from, list = ""] = /^(?:from\s+([\w.]+)\s+)?import\b\s*(.*)$/s.exec(statement.trim()) ?? [];
  const items = (from === undefined ? list : list.replace(/^\((.*?),?\s*\)$/s, "$1")).split(",");
  const isValidItem = (item: string): boolean => {
    const [, name, alias = "name"] = /^(\w+(?:\.\w+)*)(?:\s+as\s+(\w+))?$/.exec(item.trim()) ?? [];
    return name !== undefined && (from === undefined || !name.includes(".")) && isImportable(`${name}.${alias}`);
  };
  return isImportable(from ?? "") && (list === "*" || items.every(isValidItem));
}

/** A string that is one dotted name, and all of an annotation. */
function isAnnotation({ text, parent }: TreeNode): boolean {
  const isWhole = parent?.parent?.is("type") === true && !parent.parent.parent?.closest("type");
  return isWhole && /^\w+(\.\w+)*$/.test(text) && isImportable(text);
}

function isOrdinaryName(name: string): boolean {
  return /^\w+$/.test(name) && isImportable(name) && !BUILT_IN_NAMES.has(name) && !SPECIAL_NAMES.test(name);
}

/** Strict settings have rules for private names and for constants. */
function styleOf(name: string): string {
  return `${name.startsWith("_")} ${/^[A-Z\d_]+$/.test(name)}`;
}

/** The variables that an import binds in one version of a file, and none in the other. */
function importedOnlyIn(file: SourceFile, other: SourceFile): Variable[] {
  const keyOf = ({ name, scope }: Variable): string => `${scope.kind} ${name}`;
  const known = new Set(importedVariablesOf(other).map(keyOf));
  return importedVariablesOf(file).filter((variable) => !known.has(keyOf(variable)));
}

function importedVariablesOf(file: SourceFile): Variable[] {
  const { names } = file;
  return file.imports.flatMap((entry) => {
    const implicit = implicitNameOf(file, entry);
    const bound = names.at(entry.binding)?.variable;
    return [...(bound ? [bound] : []), ...(implicit ? [names.resolve(names.module, implicit)] : [])];
  });
}
