import { ancestorsOf, joinPaths } from "../../../workspace/paths.js";
import type { Dependency, PackageManager, Scratch } from "../../api/package-manager.js";
import { assertPublished, unpublished } from "../../shared/manifests/published.js";
import { childOf, scanXml, type XmlElement } from "../../shared/manifests/xml.js";

const PROBE = ".mortise-probe";

export const maven: PackageManager = {
  id: "maven",
  installCommand: "mvn dependency:resolve",
  inputs: /(^|\/)pom\.xml$/,
  dependencies(scratch) {
    const poms = pomsOf(scratch);
    const [own] = poms;
    return (own?.elements ?? []).flatMap((element): Dependency[] => {
      if (!own || element.name !== "dependency") return [];
      const name = ["groupId", "artifactId"].map((field) => childOf(element, field)?.content.value).join(":");
      const version = childOf(element, "version");
      const property = /^\$\{(.+)\}$/.exec(version?.content.value ?? "")?.[1];
      const definitionIn = ({ elements }: Pom): XmlElement | undefined =>
        childOf(childOf(elements[0], "properties"), property ?? "");
      const holder = property ? poms.find(definitionIn) : own;
      const { value = "", start = 0, end = 0 } = (property ? holder && definitionIn(holder) : version)?.content ?? {};
      const obstacle = value === "" || `${name}${value}`.includes("$") ? "its version is set elsewhere" : undefined;
      return [{ name, path: (holder ?? own).path, requirement: value, start, end, obstacle }];
    });
  },
  published,
  resolve: async (scratch, dependency) => assertPublished(dependency, await published(scratch, dependency)),
};

interface Pom {
  path: string;
  text: string;
  elements: XmlElement[];
}

/** The project's own, and those in the folders above it. */
function pomsOf({ folder, read }: Scratch): Pom[] {
  return [folder, ...ancestorsOf(folder)].flatMap((each) => {
    const path = joinPaths(each, "pom.xml");
    const text = read(path)?.text;
    return text === undefined ? [] : [{ path, text, elements: scanXml(text) }];
  });
}

/**
 * Maven lists versions only through plugins, which are code to download and run. But to resolve a parent's version
 * range, its core fetches the same list, with the user's mirrors and credentials. The build then fails, as it should.
 */
async function published(scratch: Scratch, dependency: Dependency): Promise<string[]> {
  const [group = "", artifact = ""] = dependency.name.split(":");
  const repositories = pomsOf(scratch).flatMap(({ text, elements }) =>
    (childOf(elements[0], "repositories")?.children ?? []).map((each) => ({
      id: childOf(each, "id")?.content.value,
      text: text.slice(each.start, each.end),
    })),
  );
  const distinct = new Map(repositories.reverse().map(({ id, text }) => [id, text]));
  scratch.write(
    `${PROBE}/pom.xml`,
    `<project><modelVersion>4.0.0</modelVersion>
      <parent><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>[0.0.0.0.1,0.0.0.0.2]</version><relativePath/></parent>
      <artifactId>probe</artifactId><version>1</version><repositories>${[...distinct.values()].join("")}</repositories>
    </project>`,
  );
  const folder = joinPaths(PROBE, "repository", ...group.split("."), artifact);
  const command = ["mvn", "--batch-mode", "--quiet", "-Dmaven.repo.local=repository", "validate"];
  if (scratch.list(folder).length === 0) await scratch.run(command, { cwd: PROBE, mayFail: true });
  const versions = scratch
    .list(folder)
    .filter((name) => name.endsWith(".xml"))
    .flatMap((name) => scanXml(scratch.read(joinPaths(folder, name))?.text ?? ""))
    .filter(({ parent }) => parent?.name === "versions")
    .map(({ content }) => content.value);
  if (versions.length === 0) throw unpublished(dependency, "the repositories of pom.xml and settings.xml");
  return versions;
}
