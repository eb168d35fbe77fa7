// Compares what importing each module does before and after some edits.

import type { ChangeSet } from "../../../../plan/change-set.js";
import type { Citation } from "../../../../plan/draft.js";
import { replay } from "../../../../plan/replay.js";
import { libraryNameOf } from "../../projects/library-name.js";
import { type Project, projectOf } from "../../projects/project.js";
import { topLevelOf } from "../../syntax/nodes.js";
import { thirdPartyBasesOf } from "../uses/libraries.js";
import { EXCEPTION, effectsOf } from "./effects.js";
import { type CycleFailure, ImportRun, packagesAround, type Statement } from "./import-run.js";
import { loadActionOf, registersInAnyOrder } from "./loading.js";
import { findNewEarlyNeed } from "./set-up.js";
import { freeNamesIn } from "./values.js";

export interface LoadChange {
  kind: "cycle" | "lost" | "gained" | "reordered";
  problem: string;
  /** In the earlier state. */
  place: Citation;
  /** It seldom depends on when it runs: a definition that the edits leave alone, or a subclass of a library's class. */
  isRemote: boolean;
}

export interface LoadComparison {
  changes: ChangeSet;
  /** By their old paths, the modules whose import must do what it did. */
  entries: readonly string[];
  /** The statements that go to another module. */
  moved?: readonly Statement[];
}

/** The gravest change that is found. */
export function findLoadChange(comparison: LoadComparison): LoadChange | undefined {
  const { changes, entries } = comparison;
  const before = projectOf(changes.snapshot);
  const after = projectOf(replay(changes.snapshot, [changes.toWorkspaceEdit()]));
  const edited = changes.editedFiles().filter((path) => path.endsWith(".py"));
  for (const path of new Set([...edited, ...entries])) {
    const now = changes.pathAfter(path);
    const failures = now === undefined ? [] : runOf(after, now).failures;
    if (failures.length === 0) continue;
    // A new module is measured against the one that its code comes from.
    const model = before.snapshot.isFile(path) ? path : (comparison.moved?.[0]?.file.path ?? path);
    const known = runOf(before, model).failures;
    const failure = failures.find(({ name }) => !known.some((each) => each.name === name));
    if (failure) return cycleAt(before, failure, model);
  }
  const early = findNewEarlyNeed(before, after);
  if (early) {
    const [{ file, node } = { file: before.file(entries[0] ?? early.entry), node: undefined }] = comparison.moved ?? [];
    const place = file.cite(node ?? file.root, "this would load too early");
    return { kind: "gained", problem: early.problem, place, isRemote: false };
  }
  let remote: LoadChange | undefined;
  const compared = new Set<ImportRun>();
  for (const path of new Set(entries)) {
    const now = changes.pathAfter(path);
    const [old, fresh] = [runOf(before, path), now === undefined ? undefined : runOf(after, now)];
    if (!fresh || (compared.has(old) && compared.has(fresh))) continue;
    compared.add(old).add(fresh);
    for (const change of differencesOf(comparison, after, path, old.statements, fresh.statements)) {
      if (!change.isRemote) return change;
      remote ??= change;
    }
  }
  return remote;
}

/** Most modules are loaded by their package, and then share its run. */
function runOf(project: Project, path: string): ImportRun {
  return project.remember(`import run ${path}`, () => {
    const init = packagesAround(project, path).at(-1);
    const outer = init === undefined ? undefined : runOf(project, init);
    return outer?.loads(path) ? outer : new ImportRun(project, path);
  });
}

function cycleAt(before: Project, { file, from, name }: CycleFailure, entry: string): LoadChange {
  const home = before.file([file.path, from].find((path) => before.snapshot.isFile(path)) ?? entry);
  const [use] = home.names.named(name);
  return {
    kind: "cycle",
    problem: `${file.path} and ${from} would import each other.`,
    place: home.cite(use ?? home.root, `${file.path} needs ${name} before ${from} has defined it`),
    isRemote: false,
  };
}

function* differencesOf(
  { changes, moved = [] }: LoadComparison,
  after: Project,
  entry: string,
  old: readonly Statement[],
  fresh: readonly Statement[],
): Iterable<LoadChange> {
  const successorOf = ({ file, node }: Statement): Statement["node"] | undefined => {
    const places = [node.start, node.end - 1].flatMap((offset) => changes.placesAfter({ path: file.path, offset }));
    const { path = changes.pathAfter(file.path), offset = changes.spanAfter(file.span(node)).start } = places[0] ?? {};
    const isDropped = places.length === 0 && moved.some((each) => each.node === node);
    return path === undefined || isDropped ? undefined : topLevelOf(after.file(path).root.at(offset));
  };
  // An untouched file may share its tree with the later state, or have been parsed again.
  const pairs = old.map((statement) => {
    const isShared =
      !changes.touches(statement.file.path) && after.file(statement.file.path).root === statement.file.root;
    return { ...statement, successor: isShared ? statement.node : successorOf(statement) };
  });
  let [start, end] = [0, 0];
  const shortest = Math.min(pairs.length, fresh.length);
  while (start < shortest && pairs[start]?.successor === fresh[start]?.node) start++;
  while (end < shortest - start && pairs.at(-1 - end)?.successor === fresh.at(-1 - end)?.node) end++;
  const [was, is] = [pairs.slice(start, pairs.length - end), fresh.slice(start, fresh.length - end)];
  const ranks = new Map(is.map(({ node }, rank) => [node, rank]));
  const rankOf = ({ successor }: (typeof was)[number]): number | undefined => successor && ranks.get(successor);
  const acts = ({ file, node }: Statement): boolean => loadActionOf(file, node) !== undefined;
  const isMoved = ({ node }: Statement): boolean => moved.some((each) => each.node === node);
  const change = (kind: LoadChange["kind"], problem: string, reason: string, ...involved: Statement[]): LoadChange => {
    const [{ file, node }] = involved as [Statement];
    const isRemote = !involved.some(isMoved) && involved.some((each) => !isBareCall(each));
    return { kind, problem, place: file.cite(node, reason), isRemote: isRemote && kind !== "lost" };
  };
  const reordered = (problem: string, verb: string, one: Statement, other: Statement): LoadChange => {
    const found = change("reordered", problem, `this would ${verb} ${placeOf(other)}`, one, other);
    return { ...found, isRemote: found.isRemote || [one, other].every(isLibrarySubclass) };
  };

  for (const each of was.filter((pair) => rankOf(pair) === undefined && pair.successor && acts(pair)))
    yield change("lost", `Importing ${entry} would no longer run code that has an effect.`, "this would not run", each);
  const kept = new Set(was.map(({ successor }) => successor));
  for (const each of is.filter((statement) => !kept.has(statement.node) && acts(statement))) {
    const { path } = each.file;
    const original = [...moved, ...statementsOf(changes, path)].find((other) => successorOf(other) === each.node);
    const problem = `${entry} would begin to import ${path}, which does something when it loads.`;
    if (original) yield change("gained", problem, "this would run", original);
  }

  const problem = "The definition would run at another time, and that may be noticed.";
  const staying = was.flatMap((each) => {
    const rank = rankOf(each);
    return rank === undefined ? [] : { ...each, rank };
  });
  for (const [index, each] of staying.entries()) {
    if (!isMoved(each)) continue;
    const depends = acts(each) ? acts : dependenceOf(each);
    const isClass = each.node.descendants("class_definition")[0]?.field("superclasses") !== undefined;
    const minds = isClass ? (other: Statement) => replacesClassHook(other) || depends?.(other) === true : depends;
    const passed =
      minds &&
      staying.find(
        (other, at) => at < index !== other.rank < each.rank && minds(other) && acts(other) && !commute(each, other),
      );
    if (passed) yield reordered(problem, "change places with", each, passed);
  }
  const isInOrder = staying.every((each, index) => index === 0 || (staying[index - 1]?.rank ?? 0) < each.rank);
  const active = isInOrder ? [] : staying.filter(acts);
  for (const [index, each] of active.entries()) {
    const next = active.find((other, at) => at > index && other.rank < each.rank && !commute(each, other));
    if (next) yield reordered(`Importing ${entry} would have its effects in another order.`, "run after", each, next);
  }
}

/** Of two definitions, one registers in any order. Two routes with one pattern would still compete. */
function commute(a: Statement, b: Statement): boolean {
  const keyOf = ({ node }: Statement): string | undefined =>
    node
      .child("decorator")
      ?.child("call")
      ?.text.replace(/<[^>]*>/g, "");
  return (
    [a, b].every(({ node }) => node.is("class_definition", "decorated_definition")) &&
    [a, b].some(({ file, node }) => registersInAnyOrder(file, node)) &&
    !(keyOf(a)?.includes("/") && keyOf(a) === keyOf(b))
  );
}

function statementsOf({ snapshot }: ChangeSet, path: string): Statement[] {
  const file = snapshot.isFile(path) ? projectOf(snapshot).file(path) : undefined;
  return file?.root.parts.map((node) => ({ file, node })) ?? [];
}

function placeOf({ file, node }: Statement): string {
  return `${file.path}:${file.project.snapshot.document(file.path).lineAt(node.start)}`;
}

/** `Meta.__new__ = refuse` changes what each later definition of a subclass does. */
function replacesClassHook({ node }: Statement): boolean {
  return /^[\w.]+\.__(new|init|init_subclass|prepare)__\s*=/.test(node.text);
}

/** A library that keeps its subclasses seldom minds their order. */
function isLibrarySubclass({ file, node }: Statement): boolean {
  return node.is("class_definition") && thirdPartyBasesOf({ file, node }).length > 0;
}

/** It is there only for its effect, and defines nothing. */
function isBareCall({ node }: Statement): boolean {
  return !node.is("class_definition", "decorated_definition") && !node.parts[0]?.field("left")?.is("identifier");
}

/** Which effects a statement that only reads could notice: any, if it reads the workspace's data. */
function dependenceOf({ file, node }: Statement): ((other: Statement) => boolean) | undefined {
  const reads = effectsOf(file, node)
    .filter(({ state }) => typeof state === "string" && state !== EXCEPTION)
    .map((effect) => effect.node)
    .filter((each) => !each.is("class_definition") && !each.closest("decorator"))
    .filter((each) => !each.lineage().some((around) => around.fills("class_definition", "superclasses")))
    .filter((each) => !each.is("attribute") || /^$|environ|^sys\.|settings/.test(libraryNameOf(file, each) ?? ""));
  if (reads.length === 0) return undefined;
  const readsOurs = reads
    .flatMap((each) => freeNamesIn(file, each))
    .some(
      (use) =>
        use.variable.scope === file.names.module && use.variable.writes.length > 0 && !libraryNameOf(file, use.node),
    );
  return (other) => (other.file === file && readsOurs) || ((readsOurs || other.file === file) && isBareCall(other));
}
