// Sorts a file's imports by module name, within each group.
//
//   import { z } from "./z.js"; // last      import { a } from "./a.js";
//   import { a } from "./a.js";              import { z } from "./z.js"; // last
//   import "./setup.js";                     import "./setup.js";
//   import { b } from "./b.js";              import { b } from "./b.js";

import * as ts from "typescript/ast";
import type { Span } from "../../../../workspace/text-file.js";
import { compareText } from "../../../../workspace/wording.js";
import type { DraftContext } from "../../../api/language.js";
import type { SortImportsRequest } from "../../../api/refactorings.js";
import { startsLine } from "../../../shared/text/indentation.js";
import { endsLine } from "../../../shared/text/removal.js";
import { viewOf } from "../../compiler/compiler.js";
import { bindingsOfStatement } from "../../modules/import-bindings.js";
import { LoadOrder } from "../../semantics/effects/load-order.js";
import { warnAt } from "../../semantics/objections.js";
import { commentedSpanOf, commentsBetween } from "../../syntax/comments.js";
import { isReparsed } from "../../syntax/nodes.js";

const FILE_HEADER =
  /copyright|\(c\)|©|licen[cs]e|SPDX-|generated|do not edit|^\/\/\/|^\/\*[*!]|@\w|eslint|biome-ignore-|#region/i;
const FOR_NEXT_LINE = /@ts-(?:ignore|expect-error)|eslint-disable-next-line|(?:biome|prettier)-ignore\s/;

/** An import with its comments. */
interface Entry extends Span {
  node: ts.ImportDeclaration;
  module: string;
}

export async function sortImports(context: DraftContext, { path }: SortImportsRequest): Promise<void> {
  const { draft } = context;
  await context.task.checkpoint("Loading the project");
  const { sourceFile } = viewOf(context).open(path);
  const loads = new LoadOrder(context);
  draft.affected = new Set();
  for (const group of groupsIn(sourceFile)) {
    await context.task.checkpoint();
    const sorted = sortGroup(context, loads, path, group);
    for (const [index, slot] of group.entries()) {
      const entry = sorted[index] ?? slot;
      if (entry === slot) continue;
      // On a shared line, a comment or a missing semicolon would swallow what follows.
      const isOpen = entry.end !== entry.node.end || sourceFile.text[entry.end - 1] !== ";";
      const lineEnd = isOpen && !endsLine(sourceFile.text, slot.end) ? "\n" : "";
      draft.changes.replace({ path, ...slot }, [draft.changes.copyOf({ path, ...entry }), lineEnd]);
    }
  }
  if (!draft.changes.touches(path)) draft.action = `Finds no imports to sort in ${path}`;
}

/** Moves each import up as far as its name asks and the order of loading allows. */
function sortGroup(context: DraftContext, loads: LoadOrder, path: string, group: readonly Entry[]): Entry[] {
  const targetsOf = ({ node }: Entry): string[] =>
    loads.loadsOf(path).flatMap(({ offset, target }) => (node.pos <= offset && offset < node.end ? [target] : []));
  const ahead = loads.loadsOf(path).flatMap(({ offset, target }) => (offset < (group[0]?.start ?? 0) ? [target] : []));
  const sorted: Entry[] = [];
  for (const entry of group) {
    let index = sorted.length;
    for (let other = sorted[index - 1]; other && compareModules(other, entry) > 0; other = sorted[index - 1]) {
      const started = [path, ...loads.runOrder([...ahead, ...sorted.slice(0, index - 1).flatMap(targetsOf)], [path])];
      const conflict = findConflict(loads, targetsOf(other), targetsOf(entry), started);
      const pair = [other.node, entry.node];
      const [actor] = pair.every((node) => loads.isLoad(path, node))
        ? pair.flatMap((node) => loads.packageStartedBy(path, node, started) ?? [])
        : [];
      if (conflict || actor) {
        const reason = conflict
          ? `it matters that ${conflict[0]} loads before ${conflict[1]}`
          : `${actor} acts when it loads`;
        warnAt(context, "load_order", [entry.node, `${entry.module} stays after ${other.module}, since ${reason}.`]);
        break;
      }
      index--;
    }
    sorted.splice(index, 0, entry);
  }
  return sorted;
}

/** Two modules that would run in the other order if two neighbouring imports changed places, and must not. */
function findConflict(
  loads: LoadOrder,
  first: readonly string[],
  second: readonly string[],
  started: readonly string[],
): [string, string] | undefined {
  const before = loads.runOrder([...first, ...second], started);
  const after = new Map(loads.runOrder([...second, ...first], started).map((path, index) => [path, index]));
  for (const [index, earlier] of before.entries()) {
    const overtakes = (later: string): boolean => (after.get(later) ?? 0) < (after.get(earlier) ?? 0);
    const later = before.slice(index + 1).find((each) => overtakes(each) && loads.dependsOnOrder(earlier, each));
    if (later !== undefined) return [earlier, later];
  }
  return undefined;
}

function compareModules(a: Entry, b: Entry): number {
  return compareText(a.module.toLowerCase(), b.module.toLowerCase()) || compareText(a.module, b.module);
}

/** A group ends at a blank line, a bare import, any other statement, and a comment that belongs to no import. */
function groupsIn({ statements, text }: ts.SourceFile): Entry[][] {
  const groups: Entry[][] = [];
  for (const node of statements) {
    const module = isReparsed(node) ? undefined : bindingsOfStatement(node)[0]?.specifier;
    if (!ts.isImportDeclaration(node) || module === undefined) continue;
    const entry = { ...commentedSpanOf(node), node, module };
    if (node.pos === 0) entry.start = Math.min(entry.start, startAtTopOfFile(node));
    const group = groups.at(-1);
    const follows = /^[ \t]*(?:\r\n|\n|\r)?[ \t]*$/.test(text.slice(group?.at(-1)?.end ?? 0, entry.start));
    if (group && follows) group.push(entry);
    else groups.push([entry]);
  }
  return groups;
}

/** Right above the first import, a plain comment is about it. A licence, a pragma or a doc comment is about the file. */
function startAtTopOfFile(node: ts.Node): number {
  const { text } = node.getSourceFile();
  let start = node.getStart();
  for (const comment of commentsBetween(text, 0, start).reverse()) {
    const body = text.slice(comment.start, comment.end);
    if (/\n\s*\n/.test(text.slice(comment.end, start)) || !startsLine(text, comment.start)) break;
    if (FILE_HEADER.test(body) && !FOR_NEXT_LINE.test(body)) return node.getStart();
    start = comment.start;
  }
  return start;
}
