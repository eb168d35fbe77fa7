// Shows without the type checker that a change leaves its verdicts as they were. No type depends on what a variable or
// a module is called. So if each file keeps its syntax tree, and each name leads to the same declarations by the same
// imports, the checker would see the same program. The proof reads only the two states, and trusts no refactoring.

import { findWord } from "../../../../workspace/mentions.js";
import type { Snapshot } from "../../../../workspace/snapshot.js";
import type { Task } from "../../../../workspace/task.js";
import type { Comparison, Proof } from "../../../api/verifier.js";
import { stemOf } from "../../modules/modules.js";
import { isStandardModule } from "../../modules/standard-library.js";
import { type Project, projectOf, type SourceFile } from "../../projects/project.js";
import { basedpyright } from "../../projects/server.js";
import { escapesOf } from "../../semantics/uses/module-escapes.js";
import { type Differences, differencesBetween, oldOffsetOf, type Pair } from "./alignment.js";
import { isInCode } from "./blind-spots.js";
import { moduleNamesOf, pairFiles } from "./moves.js";
import { checkerConfigOf, unreadModulesOf } from "./resolution.js";
import { isHarmlessString, respellingsIn } from "./respellings.js";
import { Routes } from "./routes.js";
import { type Edit, verdictOn } from "./verdict.js";

/** The last proof from each state. A rename asks when it is tried, for its bindings and for its types. */
const proofs = new WeakMap<Snapshot, { after: Snapshot; proof: Proof | undefined }>();

/** Undefined where the states differ in more than spelling, or where a name would change its meaning. */
export async function proveAlike(comparison: Comparison): Promise<Proof | undefined> {
  const { before, after } = comparison;
  const known = proofs.get(before.snapshot);
  const proof = known && differOnlyInProse(known.after, after.snapshot) ? known.proof : await prove(comparison);
  proofs.set(before.snapshot, { after: after.snapshot, proof });
  return proof;
}

/** Whether two states are the same but for the text of docs. */
function differOnlyInProse(one: Snapshot, other: Snapshot): boolean {
  const isSame = (path: string): boolean =>
    one.originOf(path) === other.originOf(path) &&
    one.isFile(path) === other.isFile(path) &&
    (/\.(md|rst)$/.test(path) || one.tryDocument(path)?.text === other.tryDocument(path)?.text);
  return (
    [...one.layer.files.keys(), ...other.layer.files.keys()].every(isSame) &&
    one.layer.carried.size === other.layer.carried.size
  );
}

async function prove({ before, after }: Comparison): Promise<Proof | undefined> {
  // Another checker, or other settings, may have other rules.
  const { command, settings, initialization_options } = after.workspace.config.servers[basedpyright.id] ?? {};
  if (command ?? settings ?? initialization_options) return undefined;
  const [old, fresh] = [projectOf(before.snapshot), projectOf(after.snapshot)];
  const oldPaths = pairFiles(old, fresh);
  if (!oldPaths) return undefined;
  const oldPathOf = (path: string): string => oldPaths.get(path) ?? path;
  const versionsOf = (path: string): Pair<SourceFile> => [old.file(oldPathOf(path)), fresh.file(path)];
  const edits = await editsIn([...oldPaths.keys()].map(versionsOf), after.task);
  if (!edits) return undefined;

  const moved = new Set([...oldPaths].flatMap((paths) => (paths[0] === paths[1] ? [] : paths)));
  const globals = [...edits.values()].flatMap((edit) => [...edit.globals]);
  const words = new Set([...globals, ...moduleNamesOf(moved, old, fresh)]);
  const strings = [...edits.values()].flatMap(({ differences }) => differences.strings);
  if (!strings.every((pair) => isHarmlessString(pair, words)) || mayMatter(fresh, words, moved)) return undefined;

  const oldOffsetIn = (path: string, offset: number): number => oldOffsetOf(edits.get(path)?.differences, offset);
  const routes = [
    new Routes({ project: old, words, moved, oldPathOf: (path) => path, oldOffsetOf: (_, offset) => offset }),
    new Routes({ project: fresh, words, moved, oldPathOf, oldOffsetOf: oldOffsetIn }),
  ] as const;
  // Where a module is a value, it may have to fit a library's protocol.
  const escapes = [...edits].flatMap(([path, { isHome }]) => (isHome ? escapesOf(fresh.file(path)) : []));
  const holders = new Set(escapes.map(({ file }) => file.path));
  const mentioners = [...words].flatMap((word) => fresh.mentioning(word).filter((file) => isInCode(file, word)));
  const proof: Proof = { proven: [], doubted: [] };
  for (const path of new Set([...edits.keys(), ...mentioners.map((file) => file.path), ...holders])) {
    await after.task.checkpoint();
    const verdict = verdictOn(versionsOf(path), edits.get(path), { routes, words, hasMoves: moved.size > 0 });
    if (verdict === "differs") return undefined;
    proof[holders.has(path) ? "doubted" : verdict].push(path);
  }
  return proof;
}

/** By the new paths. All files are aligned first, which is cheap, and where most other changes end. */
async function editsIn(files: readonly Pair<SourceFile>[], task: Task): Promise<Map<string, Edit> | undefined> {
  const aligned = new Map<Pair<SourceFile>, Differences>();
  for (const versions of files) {
    await task.checkpoint();
    const differences = differencesBetween(versions[0].root, versions[1].root);
    if (!differences || versions[1].isBroken) return undefined;
    aligned.set(versions, differences);
  }
  const edits = new Map<string, Edit>();
  for (const [versions, differences] of aligned) {
    await task.checkpoint();
    const respellings = respellingsIn(versions, differences);
    if (!respellings) return undefined;
    edits.set(versions[1].path, { ...respellings, differences });
  }
  return edits;
}

/** Whether the checker's settings, or a module that Mortise does not read, may go by one of the names or paths. */
function mayMatter(project: Project, words: ReadonlySet<string>, moved: ReadonlySet<string>): boolean {
  if ([...words].some((word) => unreadModulesOf(project).has(word))) return true;
  const config = checkerConfigOf(project.snapshot);
  if (config === undefined) return [...moved].some((path) => isStandardModule(project.modules.nameOf(stemOf(path))));
  return moved.size > 0 || ["extends", ...words].some((word) => findWord(config, word).length > 0);
}
