import { isRecord } from "../../../workspace/jsonc.js";
import { ancestorsOf, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { TextFile } from "../../../workspace/text-file.js";
import { pathFrom } from "../../shared/manifests/members.js";
import { TomlFile } from "../../shared/manifests/toml.js";
import { manifestsOf } from "../crates.js";

const KINDS = ["dependencies", "dev-dependencies", "build-dependencies"];

export type DependencySpec = Record<string, unknown>;

export interface CargoDependency {
  /** Such as `["dependencies"]` or `["target", "cfg(unix)", "dev-dependencies"]`. */
  table: string[];
  /** Its key, which code uses as the crate's name where `package` gives another. */
  name: string;
  packageName: string;
  /** As written, with a bare version as `{ version }`. */
  spec: DependencySpec;
  /** With what it takes from the workspace. */
  resolved: DependencySpec;
  /** Where a path dependency is. */
  folder: string | undefined;
  isForTests: boolean;
}

/** All manifests of a snapshot, to read and to edit. Those that do not parse are left for Cargo to report. */
export class CargoManifests {
  readonly all: CargoManifest[];

  constructor(snapshot: Snapshot, read = (path: string): TextFile | undefined => snapshot.tryDocument(path)) {
    this.all = manifestsOf(snapshot)
      .flatMap((path) => {
        const document = read(path);
        return document ? [new CargoManifest(path, document, this)] : [];
      })
      .filter(({ isValid }) => isValid);
  }

  at(folder: string | undefined): CargoManifest | undefined {
    return this.all.find((manifest) => manifest.folder === folder);
  }

  /** The package that a path is or lies in. */
  owning(path: string): CargoManifest | undefined {
    return [path, ...ancestorsOf(path)].map((folder) => this.at(folder)).find((manifest) => manifest?.name);
  }
}

export class CargoManifest extends TomlFile {
  readonly folder: string;
  readonly #others: CargoManifests;

  constructor(path: string, document: { text: string; lineEnd: string }, others: CargoManifests) {
    super(path, document);
    this.folder = parentOf(path);
    this.#others = others;
  }

  /** Undefined for a workspace that is no package itself. */
  get name(): string | undefined {
    const name = this.get("package", "name");
    return typeof name === "string" ? name : undefined;
  }

  /** What code calls its library. */
  get crateName(): string {
    return crateNameFor(String(this.get("lib", "name") ?? this.name));
  }

  get workspace(): CargoManifest | undefined {
    const named = this.get("package", "workspace");
    if (typeof named === "string") return this.#others.at(joinPaths(this.folder, named));
    return [this, ...[...ancestorsOf(this.folder)].map((folder) => this.#others.at(folder))].find((each) =>
      each?.get("workspace"),
    );
  }

  /** A field of `[package]`, which may come from the workspace. */
  field(name: string): unknown {
    const own = this.get("package", name);
    return isRecord(own) ? this.workspace?.get("workspace", "package", name) : own;
  }

  get dependencies(): CargoDependency[] {
    const scopes = [[], ...Object.keys(this.table("target")).map((platform) => ["target", platform])];
    return scopes.flatMap((scope) => KINDS.flatMap((kind) => this.dependenciesIn([...scope, kind])));
  }

  /** Those that members take with `workspace = true`. */
  get sharedDependencies(): CargoDependency[] {
    return this.dependenciesIn(["workspace", "dependencies"]);
  }

  dependenciesIn(table: string[]): CargoDependency[] {
    return Object.entries(this.table(...table)).map(([name, written]) => {
      const spec = specOf(written);
      const owner = spec.workspace === true ? this.workspace : this;
      const resolved =
        spec.workspace === true ? { ...specOf(owner?.get("workspace", "dependencies", name)), ...spec } : spec;
      const folder = typeof resolved.path === "string" ? joinPaths(owner?.folder ?? "", resolved.path) : undefined;
      const packageName = String(resolved.package ?? name);
      return { table, name, packageName, spec, resolved, folder, isForTests: table.at(-1) === "dev-dependencies" };
    });
  }

  /** What this package's code calls a dependency. */
  externName({ name, resolved, folder }: CargoDependency): string {
    return (resolved.package === undefined && this.#others.at(folder)?.crateName) || crateNameFor(name);
  }

  /** Declares here what another manifest declares. */
  adopt({ table, name, spec, folder }: CargoDependency): void {
    const own =
      spec.path === undefined || folder === undefined ? spec : { ...spec, path: pathFrom(this.folder, folder) };
    this.set([...table, name], Object.keys(own).join() === "version" ? own.version : own);
  }

  /** Declares a dependency on a package of the workspace, through the workspace where that lists it. */
  dependOn(other: CargoManifest, table: string[], more: DependencySpec = {}): void {
    const shared = this.workspace?.sharedDependencies.find(({ folder }) => folder === other.folder);
    // A package that is published must give a version beside each path.
    const isVersioned = this.dependencies.some(({ spec }) => spec.path !== undefined && spec.version !== undefined);
    const version = isVersioned ? other.field("version") : undefined;
    const spec = shared
      ? { workspace: true }
      : { path: pathFrom(this.folder, other.folder), ...(version ? { version } : {}) };
    this.set([...table, shared?.name ?? other.name ?? ""], { ...spec, ...more });
  }

  /** Sets one field of a dependency, which may so far be a bare version. */
  setDependencyField({ table, name }: Pick<CargoDependency, "table" | "name">, field: string, value: unknown): void {
    const keys = [...table, name];
    const written = this.get(...keys);
    if (typeof written !== "string") this.set([...keys, field], value);
    else this.set(keys, field === "version" ? value : { version: written, [field]: value });
  }
}

export function crateNameFor(packageName: string): string {
  return packageName.replaceAll("-", "_");
}

function specOf(written: unknown): DependencySpec {
  return isRecord(written) ? { ...written } : { version: written };
}
