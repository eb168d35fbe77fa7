import { ancestorsOf, joinPaths } from "../../workspace/paths.js";
import type { Dependency, PackageManager, Scratch } from "../api/package-manager.js";
import { assertPublished, unpublished } from "../shared/manifests/published.js";
import { childOf, scanXml } from "../shared/manifests/xml.js";

const PROJECT = /\.(cs|fs|vb)proj$/;
const CENTRAL = "Directory.Packages.props";
const ENV = { DOTNET_CLI_TELEMETRY_OPTOUT: "1", DOTNET_NOLOGO: "1", DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "1" };

interface SearchAnswer {
  searchResult?: { packages?: { version?: string }[] }[];
}

export const nuget: PackageManager = {
  id: "nuget",
  installCommand: "dotnet restore",
  inputs: /\.((cs|fs|vb)proj|props|targets)$|(^|\/)(packages\.lock|global)\.json$/,
  settings: ["nuget.config", "NuGet.config", "NuGet.Config"],
  dependencies(scratch) {
    const { folder, list, read } = scratch;
    const own = list(folder)
      .filter((name) => PROJECT.test(name))
      .map((name) => joinPaths(folder, name));
    const central = [folder, ...ancestorsOf(folder)].map((each) => joinPaths(each, CENTRAL)).find(read);
    const shared = central === undefined ? [] : referencesIn(scratch, central);
    if (own.length === 0) return shared;
    return own
      .flatMap((path) => referencesIn(scratch, path))
      .map(
        (each) =>
          (each.requirement === "" && shared.find(({ name }) => name.toLowerCase() === each.name.toLowerCase())) ||
          each,
      );
  },
  published,
  async resolve(scratch, dependency) {
    assertPublished(dependency, await published(scratch, dependency));
    const locks = scratch.snapshot.files().filter((file) => file.endsWith("packages.lock.json"));
    // A lock file also holds the packages of the projects that its own refers to.
    for (const cwd of locks.map((file) => joinPaths(file, ".."))) {
      for (const project of scratch.list(cwd).filter((name) => PROJECT.test(name)))
        await scratch.run(["dotnet", "restore", `./${project}`, "--force-evaluate", "--disable-build-servers"], {
          cwd,
          env: ENV,
        });
    }
  },
};

function referencesIn({ read }: Scratch, path: string): Dependency[] {
  return scanXml(read(path)?.text ?? "").flatMap((element): Dependency[] => {
    const { attributes } = element;
    const name = (attributes.get("Include") ?? attributes.get("Update"))?.value;
    if (!name || !/^(Global)?Package(Reference|Version)$/.test(element.name)) return [];
    const version =
      attributes.get("VersionOverride") ?? attributes.get("Version") ?? childOf(element, "Version")?.content;
    const { value = "", start = 0, end = 0 } = version ?? {};
    const obstacle = value === "" || value.includes("$") ? "its version is set elsewhere" : undefined;
    return [{ name, path, requirement: value, start, end, obstacle }];
  });
}

async function published(scratch: Scratch, dependency: Dependency): Promise<string[]> {
  const command = ["dotnet", "package", "search", dependency.name, "--exact-match", "--prerelease", "--format", "json"];
  const { searchResult = [] } = JSON.parse(await scratch.run(command, { env: ENV })) as SearchAnswer;
  const versions = searchResult.flatMap(({ packages = [] }) => packages.flatMap(({ version }) => version ?? []));
  if (versions.length === 0) throw unpublished(dependency, "the sources of nuget.config");
  return versions;
}
