import type { Dependency } from "../languages/api/package-manager.js";
import { ManifestText } from "../languages/shared/manifests/manifest-text.js";
import {
  ceilingOf,
  compareVersions,
  newestRelease,
  type UpdateType,
  versionIn,
} from "../languages/shared/manifests/versions.js";
import { MortiseError } from "../workspace/errors.js";
import { listSome, nearestNames } from "../workspace/wording.js";
import type { Project } from "./project.js";

/** None starts with `-`, and none is a URL or a path, whose code a manager would build. */
const NAME = /^[\w@][\w@./:~+-]*$/;
const VERSION = /^[\w^~><=*!][\w .,*^~><=!|+-]*$/;
const WHOLE_VERSION = /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/;
/** One version, perhaps behind one operator. A range with two ends is a decision that is not ours to undo. */
const ONE_VERSION = /^([\^~=]|[=>~]=|[a-zA-Z.]+[(:][a-z: ]*")?\s*v?\d[\w.+-]*(?<!\.x)("\s*\)?)?$/;
const LOOKUP_FAILURES = ["E_VALIDATION_FAILED", "E_NOT_FOUND"];

export interface Update {
  name: string;
  old_version: string;
  new_version: string;
}

export interface Updates {
  updated: Update[];
  skipped: { name: string; version: string; reason: string }[];
}

/** Gives one declared dependency a version or a range; without one, or for "latest", its newest release. */
export async function updateOne(project: Project, given: string, version: string | undefined): Promise<Update> {
  if (version !== undefined && !VERSION.test(version))
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `${JSON.stringify(version)} is no version. Give one like 1.2.0, or a range.`,
    );
  const dependency = findDeclared(project, given);
  const { name } = dependency;
  const obstacle = obstacleOf(dependency);
  if (obstacle)
    throw new MortiseError(
      "E_NOT_SUPPORTED",
      `${name} cannot be updated: ${obstacle}. Edit ${dependency.path} yourself.`,
      { name },
    );
  if (version !== undefined && version !== "latest") {
    const requirement = project.manager.requirementFor?.(dependency, version) ?? version;
    return settle(project, dependency, requirement, WHOLE_VERSION.test(version) ? version : undefined);
  }
  const newest = await newestFor(project, dependency, "major");
  if (newest === undefined)
    throw new MortiseError("E_NOT_FOUND", `${name} has no release. Give the version that you want.`, { name });
  return raise(project, dependency, newest);
}

/** One that the manager cannot resolve is skipped. If it can resolve none, that is an error. */
export async function updateAll(project: Project, type: UpdateType): Promise<Updates> {
  const { manager, scratch } = project;
  const updates: Updates = { updated: [], skipped: [] };
  const failures: MortiseError[] = [];
  let tried = 0;
  for (const name of new Set(manager.dependencies(scratch).map((each) => each.name))) {
    const dependency = findDeclared(project, name);
    const { requirement, heldBack } = dependency;
    const skip = (reason: string): void => void updates.skipped.push({ name, version: shown(requirement), reason });
    const reason =
      obstacleOf(dependency) ?? heldBack ?? (ONE_VERSION.test(requirement) ? undefined : "it names no single version");
    if (reason) {
      skip(reason);
      continue;
    }
    const restore = scratch.remember();
    tried++;
    try {
      const current = currentOf(project, dependency);
      const newest = await newestFor(project, dependency, type);
      if (newest !== undefined && compareVersions(newest, current) > 0)
        updates.updated.push(await raise(project, dependency, newest));
      else skip(`no ${type} update is newer than ${current}`);
    } catch (error) {
      if (!(error instanceof MortiseError && LOOKUP_FAILURES.includes(error.name))) throw error;
      restore();
      failures.push(error);
      skip(error.message);
    }
  }
  if (failures[0] && failures.length === tried) throw failures[0];
  return updates;
}

/** Registries differ in how they read case, `-` and `_`. A Maven artifact may be named without its group. */
function findDeclared({ manager, scratch }: Project, given: string): Dependency {
  const all = manager
    .dependencies(scratch)
    .toSorted((a, b) => Number(Boolean(a.obstacle)) - Number(Boolean(b.obstacle)));
  const fold = (name: string): string => name.toLowerCase().replace(/[_.]/g, "-");
  const similar = all.filter(({ name }) => fold(name) === fold(given) || name.endsWith(`:${given}`));
  const isClear = new Set(similar.map(({ name }) => fold(name))).size === 1;
  const found = all.find(({ name }) => name === given) ?? (isClear ? similar[0] : undefined);
  if (found) return found;
  const nearest = nearestNames(
    given.slice(0, 100),
    all.map(({ name }) => name),
  );
  const advice = nearest.length > 0 ? `The nearest names are ${listSome(nearest)}.` : "It declares none.";
  throw new MortiseError(
    "E_NOT_FOUND",
    `${given} is no dependency of the project in ${scratch.folder || "the root"}. ${advice}`,
    { nearest },
  );
}

function obstacleOf({ name, obstacle }: Dependency): string | undefined {
  return obstacle ?? (NAME.test(name) ? undefined : "its name is not that of a package");
}

/** What is locked, where that is newer than what the manifest names. */
function currentOf({ manager, scratch }: Project, dependency: Dependency): string {
  const floor = versionIn(dependency.requirement) ?? "0.0.0";
  const locked = manager.locked?.(scratch, dependency) ?? [];
  const current = newestRelease(locked, ceilingOf(floor, "minor")) ?? newestRelease(locked, undefined) ?? floor;
  return compareVersions(current, floor) >= 0 ? current : floor;
}

async function newestFor(project: Project, dependency: Dependency, type: UpdateType): Promise<string | undefined> {
  const { manager, scratch } = project;
  const { published } = manager;
  const current = currentOf(project, dependency);
  const ceiling = ceilingOf(current, type);
  const restore = scratch.remember();
  try {
    if (typeof published === "function") return newestRelease(await published(scratch, dependency), ceiling);
    await published.unlock(scratch, write(project, dependency.name, published.range(current, ceiling)));
    return newestRelease(manager.locked?.(scratch, dependency) ?? [], ceiling)?.replace(/\+.*/, "");
  } finally {
    restore();
  }
}

/** Keeps the operator that the requirement has. */
function raise(project: Project, dependency: Dependency, version: string): Promise<Update> {
  const { requirement } = dependency;
  const old = ONE_VERSION.test(requirement) ? versionIn(requirement) : undefined;
  const raised = old
    ? requirement.replace(old, version)
    : (project.manager.requirementFor?.(dependency, version) ?? version);
  return settle(project, dependency, raised, version);
}

/** A manager locks the newest version that fits, so it first sees a requirement that only `version` meets. */
async function settle(
  project: Project,
  old: Dependency,
  requirement: string,
  version: string | undefined,
): Promise<Update> {
  const { manager, scratch } = project;
  const { name } = old;
  const pin = version === undefined ? undefined : manager.pin?.(version);
  for (const each of new Set([pin ?? requirement, requirement]))
    await manager.resolve(scratch, write(project, name, each));
  const settled = findDeclared(project, name);
  const locked = manager.locked?.(scratch, settled) ?? [];
  if (version !== undefined && locked.length > 0 && !locked.some((each) => compareVersions(each, version) === 0)) {
    const message = `${manager.id} locked ${name} at ${listSome(locked)} and not ${version}. See what else asks for it.`;
    throw new MortiseError("E_VALIDATION_FAILED", message, { name, locked });
  }
  return { name, old_version: shown(old.requirement), new_version: shown(settled.requirement) };
}

/** Gives every declaration of a dependency one requirement. */
function write(project: Project, name: string, requirement: string): Dependency {
  const { manager, scratch } = project;
  const places = manager.dependencies(scratch).filter((each) => each.name === name && !each.obstacle);
  for (const path of new Set(places.map((each) => each.path))) {
    const file = new ManifestText(path, scratch.read(path) ?? scratch.snapshot.document(path));
    const spans = new Map(places.filter((each) => each.path === path).map(({ start, end }) => [start, end]));
    file.splice(...[...spans].map(([start, end]) => ({ start, end, text: requirement })));
    scratch.write(path, file.text);
  }
  return findDeclared(project, name);
}

/** `==1.2.0` and `from: "1.2.0"` are reported as `1.2.0`. */
function shown(requirement: string): string {
  return /^==|"/.test(requirement) && ONE_VERSION.test(requirement)
    ? (versionIn(requirement) ?? requirement)
    : requirement;
}
