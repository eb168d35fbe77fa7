// Tests share one process, and run in the order of their names. One that leaves a module changed affects all later ones:
//
//   def test_auto(self): settings.AUTO = True

import type { TreeNode } from "../../../shared/tree/tree.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { assignedValueOf, classOf } from "../../syntax/nodes.js";
import type { Doubt } from "./inquiry.js";
import type { ModuleDoubt } from "./path-gaps.js";
import { isCase, isOnlyTest, patternsCollecting } from "./test-runner.js";

const SETS_ATTRIBUTE = /^\s+\w+(\.\w+)+(\[[^\]\n]+\])? *=[^=]/m;
const REMEDY = "Make that test restore the value, or run the tests to check.";

interface Leak {
  file: SourceFile;
  target: TreeNode;
}

export const orderOfModules: ModuleDoubt = (search, subject, file) => {
  if (subject.destination === undefined || !patternsCollecting(file)) return;
  const placeOf = (path: string): string => search.changes.pathAfter(path) ?? path;
  const leak = leakCrossedBy(file, subject.destination, placeOf, leaksIn(file));
  if (leak) search.gap(subject, { code: "unknown_effect", ...gapAt(leak, subject.path), remedy: REMEDY });
};

export const orderOfTests: Doubt = ({ search, subject, file, name, exposure, definition }) => {
  if (exposure === "parameter" || !definition || !isOnlyTest(file, definition)) return;
  const { change, destination, newName = name } = subject;
  const own = leaksIn(file).filter(({ target }) => target.lineage().includes(definition));
  let leak: Leak | undefined;
  if (change === "moved" && destination !== undefined) {
    const stays = leaksIn(file).find((each) => !own.includes(each));
    leak = leakCrossedBy(file, destination, (path) => path, own) ?? own[0] ?? stays;
  } else if (change === "renamed" && isCase(file, classOf(definition) ?? definition)) {
    const siblings = (classOf(definition) ?? file.root)
      .descendants(definition.kind)
      .filter((each) => each !== definition);
    const passed = siblings.filter((each) => swaps(name, newName, each.field("name")?.text ?? ""));
    const isInPassed = ({ target }: Leak): boolean => passed.some((each) => target.lineage().includes(each));
    leak = passed.length > 0 ? (own[0] ?? leaksIn(file).find(isInPassed)) : undefined;
  }
  if (leak) search.gap(subject, { code: "unknown_effect", ...gapAt(leak, name), remedy: REMEDY });
};

/** A leak of the code that moves, or of a module that it would change places with. */
function leakCrossedBy(
  { project, path }: SourceFile,
  destination: string,
  placeOf: (path: string) => string,
  own: readonly Leak[],
): Leak | undefined {
  const swapsWith = (other: string): boolean => other !== path && path < other !== destination < placeOf(other);
  const passed = project.sources.filter((other) => /test[^/]*$/.test(other) && swapsWith(other));
  if (own.length > 0 && passed.some((other) => patternsCollecting(project.file(other)))) return own[0];
  return leaksAmong(project, passed)[0];
}

function swaps(name: string, newName: string, other: string): boolean {
  return name < other !== newName < other;
}

function gapAt(
  { file, target }: Leak,
  what: string,
): { message: string; path: string; span: { start: number; end: number } } {
  const message = `A test leaves ${target.text} changed, and ${what} would run in another turn among the tests.`;
  return { message, path: file.path, span: { start: target.start, end: target.end } };
}

function leaksAmong(project: Project, paths: readonly string[]): Leak[] {
  return paths
    .filter((path) => SETS_ATTRIBUTE.test(project.snapshot.tryDocument(path)?.text ?? ""))
    .map((path) => project.file(path))
    .flatMap((file) => (patternsCollecting(file) ? leaksIn(file) : []));
}

/** The assignments to something imported that nothing in the file takes back. */
function leaksIn(file: SourceFile): Leak[] {
  return file.remember("leaks", () => {
    const targets = file.root.descendants("assignment").flatMap((assignment) => {
      const target = assignment.field("left");
      if (!target?.is("attribute", "subscript") || !assignment.closest("function_definition")) return [];
      const variable = file.names.at(file.root.at(target.start))?.variable;
      return variable && file.importsOf(variable).length > 0 ? target : [];
    });
    const isRestored = (target: TreeNode): boolean =>
      targets.some((each) => each.text === target.text && each !== target && restores(each)) ||
      restores(target) ||
      file.text.includes(`del ${target.text}`);
    return targets.filter((target) => !isRestored(target)).map((target) => ({ file, target }));
  });
}

/** It runs when a test is over, or puts back a value that was kept. */
function restores(target: TreeNode): boolean {
  const owner = target.closest("function_definition");
  const isAfterYield = owner?.descendants("yield").some(({ start }) => start < target.start) ?? false;
  const kept = assignedValueOf(target);
  const wasKept = kept?.is("identifier", "attribute") && target.source.includes(`${kept.text} = ${target.text}`);
  return (
    /^tear_?down/i.test(owner?.field("name")?.text ?? "") ||
    !!target.closest("finally_clause") ||
    isAfterYield ||
    !!wasKept
  );
}
