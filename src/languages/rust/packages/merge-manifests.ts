import type { Draft } from "../../../plan/draft.js";
import { MortiseError } from "../../../workspace/errors.js";
import { spellValue } from "../../shared/manifests/toml-syntax.js";
import { ceilingOf, compareVersions, versionIn } from "../../shared/manifests/versions.js";
import { mendLocks } from "./lock.js";
import type { CargoDependency, CargoManifest, CargoManifests } from "./manifest.js";
import { removeMember } from "./workspaces.js";

export interface Merger {
  manifests: CargoManifests;
  source: CargoManifest;
  target: CargoManifest;
}

const ORIGIN_FIELDS = ["git", "branch", "tag", "rev", "registry"];

/** Gives the target all that the source's manifest declares, and turns the source's users to the target. */
export function mergeManifests(draft: Draft, merger: Merger): void {
  const { manifests, source, target } = merger;
  const rest = manifests.all.filter((each) => each !== source);
  for (const dependency of source.dependencies)
    if (dependency.folder !== target.folder) takeDependency(merger, dependency);
  takeFeatures(merger);
  for (const table of source.tables.filter(({ keys }) => /^(test|bench|example)$/.test(keys.join())))
    target.addSection(source.text.slice(table.start, table.end));

  for (const user of rest) {
    for (const dependency of user.dependencies.filter(({ folder }) => folder === source.folder)) {
      if (user === target) dropOwnDependency(merger, dependency);
      else turnToTarget(merger, user, dependency);
    }
  }
  for (const root of rest.filter((each) => each.get("workspace"))) {
    for (const { table, name, folder } of root.sharedDependencies)
      if (folder === source.folder) root.remove([...table, name]);
    for (const profile of Object.keys(root.table("profile")))
      root.remove(["profile", profile, "package", source.name ?? ""]);
  }
  const others = rest.flatMap(({ name, folder }) => (name ? [folder] : []));
  if (source.workspace) removeMember(source.workspace, source.folder, target.folder, others);
  mendLocks(draft.changes, rest, source, true);
  for (const manifest of rest) manifest.save(draft.changes);
}

/** The packages through which the merged one would depend on itself, if there are any. */
export function cycleOf({ manifests, source, target }: Merger): string[] | undefined {
  const seen = new Set<CargoManifest>();
  const search = (from: CargoManifest, trail: string[]): string[] | undefined => {
    for (const { folder, isForTests } of from.dependencies) {
      const next = isForTests ? undefined : manifests.at(folder);
      if (!next || seen.has(next)) continue;
      const isMerged = next === source || next === target;
      if (isMerged && trail.length > 1) return [...trail, next.name ?? ""];
      const found = isMerged ? undefined : seen.add(next) && search(next, [...trail, next.name ?? ""]);
      if (found) return found;
    }
    return undefined;
  };
  return search(target, [target.name ?? ""]) ?? search(source, [source.name ?? ""]);
}

function takeDependency({ source, target }: Merger, dependency: CargoDependency): void {
  const namesakes = target.dependencies.filter(({ name }) => name === dependency.name);
  const alias = target.dependencies.find(
    ({ name, packageName, resolved }) =>
      name !== dependency.name &&
      packageName === dependency.packageName &&
      isCompatible(resolved.version, dependency.resolved.version),
  );
  const conflict = alias ?? namesakes.find((own) => !isSamePackage(own, dependency));
  if (conflict) {
    const [theirs, ours] = [dependency, conflict].map(({ name, resolved }) => `${name} = ${spellValue(resolved)}`);
    throw new MortiseError(
      "E_UNSAFE_REFACTORING",
      `The dependency ${dependency.name} has a version conflict: ${source.path} has ${theirs}, and ${target.path} has ${ours}. Make them agree first.`,
      { dependency: dependency.name, paths: [source.path, target.path] },
    );
  }
  const own = namesakes.find(({ table }) => table.join() === dependency.table.join());
  if (own) widen(target, own, dependency);
  else target.adopt(dependency);
  const [had, wanted] = [own, dependency].map((each) => versionIn(String(each?.resolved.version ?? "")));
  if (own?.spec.version && had && wanted && compareVersions(wanted, had) > 0)
    target.setDependencyField(own, "version", dependency.resolved.version);
}

function isSamePackage(a: CargoDependency, b: CargoDependency): boolean {
  return (
    a.packageName === b.packageName &&
    a.folder === b.folder &&
    ORIGIN_FIELDS.every((field) => a.resolved[field] === b.resolved[field]) &&
    (a.folder !== undefined || isCompatible(a.resolved.version, b.resolved.version))
  );
}

/** Cargo gives two requirements one version where they are equal, or plain ones of the same series. */
function isCompatible(a: unknown, b: unknown): boolean {
  const seriesOf = (requirement: unknown): unknown =>
    typeof requirement === "string" && /^\^?(?!0\.0\.)\d[\d.]*$/.test(requirement)
      ? ceilingOf(requirement, "minor")
      : requirement;
  return seriesOf(a) === seriesOf(b);
}

/** Makes a dependency also serve whoever asked for `other`. */
function widen(manifest: CargoManifest, own: CargoDependency, other: CargoDependency): void {
  const keys = [...own.table, own.name];
  const features = [...new Set([...featuresOf(own), ...featuresOf(other)])];
  if (features.length > featuresOf(own).length) manifest.setDependencyField(own, "features", features);
  if (other.spec.optional !== true && own.spec.optional === true) makeRequired(manifest, own);
  if (other.resolved["default-features"] !== false) manifest.remove([...keys, "default-features"]);
}

/** A feature of the same name stays, since code may still ask for it. */
function makeRequired(manifest: CargoManifest, { table, name }: CargoDependency): void {
  manifest.remove([...table, name, "optional"]);
  keepImplicitFeature(manifest, name, []);
  mapFeatures(manifest, (item) => (item === `dep:${name}` ? undefined : item.replace(`${name}?/`, `${name}/`)));
}

function takeFeatures({ source, target }: Merger): void {
  const onTarget = source.dependencies.filter(({ folder }) => folder === target.folder).map(({ name }) => name);
  const isOptional = (name: string): boolean =>
    target.dependencies.some((each) => each.name === name && each.spec.optional);
  for (const { name, spec } of source.dependencies)
    if (spec.optional && !isOptional(name) && !namesExplicitly(source, name)) keepImplicitFeature(target, name, []);
  for (const [feature, written] of Object.entries(source.table("features"))) {
    const items = [written].flat().flatMap((each) => {
      const { dependency, feature: inner } = readFeatureItem(String(each));
      if (dependency === undefined || isOptional(dependency)) return [String(each)];
      return inner === undefined ? [] : [onTarget.includes(dependency) ? inner : `${dependency}/${inner}`];
    });
    if (target.get("features", feature) === undefined) target.set(["features", feature], []);
    target.addItems(
      ["features", feature],
      items.filter((item) => item !== feature),
    );
  }
}

/** What the target asked of the source is now on by default. */
function dropOwnDependency({ target }: Merger, dependency: CargoDependency): void {
  const { table, name, spec } = dependency;
  target.remove([...table, name]);
  if (spec.optional) keepImplicitFeature(target, name, []);
  if (featuresOf(dependency).length > 0) target.addItems(["features", "default"], featuresOf(dependency));
  mapFeatures(target, (item, feature) => {
    const read = readFeatureItem(item);
    return read.dependency !== name ? item : read.feature === feature ? undefined : read.feature;
  });
}

function turnToTarget({ target }: Merger, user: CargoManifest, dependency: CargoDependency): void {
  const { table, name, spec } = dependency;
  const find = (): CargoDependency | undefined =>
    user.dependenciesIn(table).find(({ folder }) => folder === target.folder);
  const existing = find();
  const kept = Object.entries(spec).filter(([field]) => ["features", "optional", "default-features"].includes(field));
  const alias = user.dependencies.find(({ folder, resolved }) => folder === target.folder && resolved.package);
  if (existing) widen(user, existing, dependency);
  else if (alias) user.adopt({ ...alias, table, spec: { ...alias.spec, optional: spec.optional === true } });
  else user.dependOn(target, table, Object.fromEntries(kept));
  user.remove([...table, name]);

  const { name: heir = "", spec: { optional } = {} } = find() ?? {};
  if (spec.optional) keepImplicitFeature(user, name, optional ? [`dep:${heir}`] : []);
  mapFeatures(user, (item) => {
    const read = readFeatureItem(item);
    if (read.dependency !== name) return item;
    if (read.feature === undefined) return optional ? `dep:${heir}` : undefined;
    return `${heir}${optional && item.includes("?") ? "?" : ""}/${read.feature}`;
  });
}

/** An optional dependency is also a feature, unless some feature names it with `dep:`. */
function keepImplicitFeature(manifest: CargoManifest, name: string, items: string[]): void {
  if (!namesExplicitly(manifest, name) && manifest.get("features", name) === undefined)
    manifest.set(["features", name], items);
}

function namesExplicitly(manifest: CargoManifest, name: string): boolean {
  return Object.values(manifest.table("features")).flat().includes(`dep:${name}`);
}

function mapFeatures(manifest: CargoManifest, change: (item: string, feature: string) => string | undefined): void {
  for (const feature of Object.keys(manifest.table("features")))
    manifest.mapItems(["features", feature], (item) => change(item, feature));
}

/** `dep:name`, `name/feature` or `name?/feature`. A plain feature names no dependency. */
function readFeatureItem(item: string): { dependency: string | undefined; feature: string | undefined } {
  const [, explicit, dependency = explicit, feature] = /^dep:(.+)|^(.+?)\??\/(.+)/.exec(item) ?? [];
  return { dependency, feature };
}

function featuresOf({ spec }: CargoDependency): string[] {
  return Array.isArray(spec.features) ? spec.features.map(String) : [];
}
