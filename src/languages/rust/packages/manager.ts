import { joinPaths } from "../../../workspace/paths.js";
import type { Dependency, PackageManager, Scratch } from "../../api/package-manager.js";
import { TomlFile } from "../../shared/manifests/toml.js";
import { ceilingOf, compareVersions, versionIn } from "../../shared/manifests/versions.js";
import { cratesOf } from "../crates.js";
import { lockedPackagesIn, lockPathOf } from "./lock.js";
import { type CargoManifest, CargoManifests } from "./manifest.js";

const ENV = { RUSTUP_AUTO_INSTALL: "0", CARGO_TERM_COLOR: "never" };

export const cargo: PackageManager = {
  id: "cargo",
  installCommand: "cargo fetch",
  inputs: /(^|\/)Cargo\.(toml|lock)$/,
  settings: [".cargo/config.toml", ".cargo/config"],
  /** Cargo reads no source to resolve, but refuses a package whose targets are missing. */
  prepare(scratch) {
    for (const { path } of cratesOf(scratch.snapshot)) scratch.write(path, "");
  },
  dependencies(scratch) {
    const own = manifestIn(scratch);
    return [...(own?.dependencies ?? []), ...(own?.sharedDependencies ?? [])].flatMap((dependency): Dependency[] => {
      const { spec, resolved, packageName: name } = dependency;
      const holder = spec.workspace === true ? own?.workspace : own;
      const keys = [...(spec.workspace === true ? ["workspace", "dependencies"] : dependency.table), dependency.name];
      const [version] = holder?.stringsIn(holder.entry([...keys, "version"]) ?? holder.entry(keys)) ?? [];
      const origin = ["path", "git"].find((field) => resolved[field] !== undefined);
      const obstacle = origin ? `it is a ${origin} dependency` : version ? undefined : "it names no version";
      const span = version ? { start: version.start + 1, end: version.end - 1 } : { start: 0, end: 0 };
      return holder ? [{ name, path: holder.path, requirement: version?.value ?? "", ...span, obstacle }] : [];
    });
  },
  locked: lockedVersions,
  published: {
    range: (floor, ceiling) => `>=${floor}${ceiling ? `, <${ceiling}` : ""}`,
    async unlock(scratch, dependency) {
      await resolve(scratch);
      const floor = versionIn(dependency.requirement) ?? "0";
      const series = lockedVersions(scratch, dependency).filter(
        (each) => ceilingOf(each, "minor") === ceilingOf(floor, "minor"),
      );
      const version = series.sort(compareVersions).at(-1);
      await scratch.run(["cargo", "update", "--package", dependency.name + (version ? `@${version}` : "")], {
        env: ENV,
      });
    },
  },
  pin: (version) => `=${version}`,
  resolve,
};

async function resolve(scratch: Scratch): Promise<void> {
  await scratch.run(["cargo", "update", "--workspace"], { env: ENV });
}

function lockedVersions(scratch: Scratch, { name }: Dependency): string[] {
  const manifest = manifestIn(scratch);
  const path = manifest ? lockPathOf(manifest) : joinPaths(scratch.folder, "Cargo.lock");
  const document = scratch.read(path);
  const packages = document ? lockedPackagesIn(new TomlFile(path, document)) : [];
  return packages.filter((each) => each.name === name && each.source).map(({ version }) => version);
}

function manifestIn({ snapshot, folder, read }: Scratch): CargoManifest | undefined {
  const manifests = new CargoManifests(snapshot, read);
  const path = joinPaths(folder, "Cargo.toml");
  const document = read(path);
  // Reading one that does not parse throws the reason.
  if (document) new TomlFile(path, document).get();
  return manifests.at(folder);
}
