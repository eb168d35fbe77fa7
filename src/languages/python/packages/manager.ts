import { findPrograms } from "../../../lsp/programs.js";
import { MortiseError } from "../../../workspace/errors.js";
import { baseName, joinPaths } from "../../../workspace/paths.js";
import type { Dependency, PackageManager, Scratch } from "../../api/package-manager.js";
import { TomlFile } from "../../shared/manifests/toml.js";
import { versionIn } from "../../shared/manifests/versions.js";

const REQUIREMENT =
  /^[ \t]*([A-Za-z0-9][\w.-]*)(?:[ \t]*\[[^\]]*\])?((?:[ \t]*[=<>!~]=?=?[ \t]*[\w.*+!-]+[ \t]*,?)*)(?=[ \t]*($|[;#@\\]|--))/dgm;
const INDEX_OPTION = /^[ \t]*(--no-index|(?:-i|-f|--(?:extra-)?index-url|--find-links|--trusted-host)[ \t=]+\S+)/gm;
const LISTS = /^(project (dependencies|optional-dependencies .+)|dependency-groups .+)$/;
const FOREIGN_LOCKS = ["poetry.lock", "uv.lock", "pdm.lock", "Pipfile.lock"];
const ENV = { PIP_DISABLE_PIP_VERSION_CHECK: "1", PIP_NO_INPUT: "1", PIP_REQUIRE_VIRTUALENV: "0" };

export const pip: PackageManager = {
  id: "pip",
  installCommand: ({ path }) => (path.endsWith(".toml") ? "pip install -e ." : `pip install -r ${baseName(path)}`),
  inputs: /(^|\/)(pyproject\.toml|requirements[^/]*\.txt)$/,
  prepare({ snapshot, folder }) {
    const lock = FOREIGN_LOCKS.find((name) => snapshot.isFile(joinPaths(folder, name)));
    if (lock)
      throw new MortiseError("E_NOT_SUPPORTED", `pip cannot keep ${lock} true. Update with the tool that wrote it.`);
  },
  dependencies: (scratch) =>
    manifestsIn(scratch).flatMap(({ path, text }) => {
      if (path.endsWith(".txt")) return requirementsIn(path, text, 0);
      const toml = new TomlFile(path, { text, lineEnd: "\n" });
      return toml.entries
        .filter(({ keys }) => LISTS.test(keys.join(" ")))
        .flatMap((entry) => toml.stringsIn(entry))
        .flatMap(({ start, end }) => requirementsIn(path, text.slice(start + 1, end - 1), start + 1));
    }),
  async published(scratch, { name }) {
    const answer = await runPip(scratch, ["index", "versions"], name);
    return /^Available versions: (.*)/m.exec(answer)?.[1]?.trim().split(", ") ?? [];
  },
  requirementFor({ requirement }, given) {
    const old = versionIn(requirement);
    if (!/^\d/.test(given)) return given;
    return old && /^(==|>=|~=)[^,*]*$/.test(requirement) ? requirement.replace(old, given) : `==${given}`;
  },
  pin: (version) => `==${version}`,
  /** Only wheels count, since pip runs a source package's code to learn what it needs. */
  async resolve(scratch, { name, requirement }) {
    await runPip(scratch, ["install", "--dry-run", "--ignore-installed", "--only-binary", ":all:"], name + requirement);
  },
};

function manifestsIn({ folder, list, read }: Scratch): { path: string; text: string }[] {
  const paths = list(folder).map((name) => joinPaths(folder, name));
  return paths.filter((path) => pip.inputs.test(path)).map((path) => ({ path, text: read(path)?.text ?? "" }));
}

function requirementsIn(path: string, text: string, offset: number): Dependency[] {
  return [...text.matchAll(REQUIREMENT)].map(({ 1: name = "", 2: written = "", 3: next, indices }) => {
    const requirement = written.trim();
    const start = offset + (indices?.[2]?.[0] ?? 0) + Math.max(0, written.indexOf(requirement));
    const obstacle =
      next === "@" ? "it is given as a URL" : text.includes("--hash") ? "its file pins hashes" : undefined;
    return { name, path, requirement, start, end: start + requirement.length, obstacle };
  });
}

/** The project's requirements may say which index to ask. They are not handed over whole, since `-e .` would run code. */
function runPip(scratch: Scratch, command: string[], subject: string): Promise<string> {
  const options = manifestsIn(scratch)
    .filter(({ path }) => path.endsWith(".txt"))
    .flatMap(({ text }) =>
      [...text.matchAll(INDEX_OPTION)].flatMap(([, option = ""]) => option.replace(/[ \t=]+/, " ").split(" ")),
    );
  const program = findPrograms(["pip"]).length > 0 ? "pip" : "pip3";
  return scratch.run([program, ...command, ...options, subject], { env: ENV });
}
