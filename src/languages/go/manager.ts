import { joinPaths } from "../../workspace/paths.js";
import type { Dependency, PackageManager } from "../api/package-manager.js";

const REQUIRE = /^[ \t]*require\b\s*(\([\s\S]*?^[ \t]*\)|.*)/dgm;
const REQUIREMENT = /^[ \t]*"?([^\s"/][^\s"]*)"?[ \t]+(v[^\s/]+)(.*)/dgm;
const ENV = { GOTOOLCHAIN: "local", GIT_TERMINAL_PROMPT: "0" };

export const goModules: PackageManager = {
  id: "go",
  installCommand: "go mod tidy",
  inputs: /(^|\/)go\.(mod|sum|work|work\.sum)$/,
  creates: "go.sum",
  dependencies(scratch) {
    const path = joinPaths(scratch.folder, "go.mod");
    const text = scratch.read(path)?.text ?? "";
    const replaced = [...text.matchAll(/^[ \t]*(?:replace[ \t]+)?([^\s/]\S*)(?:[ \t]+v\S+)?[ \t]+=>/gm)].map(
      ([, name]) => name,
    );
    return [...text.matchAll(REQUIRE)].flatMap(({ 1: block = "", indices: outer }) =>
      [...block.matchAll(REQUIREMENT)].map(
        ({ 1: name = "", 2: requirement = "", 3: rest = "", indices }): Dependency => {
          const start = (outer?.[1]?.[0] ?? 0) + (indices?.[2]?.[0] ?? 0);
          const obstacle = replaced.includes(name) ? "go.mod replaces it" : undefined;
          const heldBack = /\/\/\s*indirect\b/.test(rest) ? "it is indirect" : undefined;
          return { name, path, requirement, start, end: start + requirement.length, obstacle, heldBack };
        },
      ),
    );
  },
  async published(scratch, { name }) {
    const line = await scratch.run(["go", "list", "-mod=mod", "-m", "-versions", name], {
      env: { ...ENV, GOWORK: "off" },
    });
    return line.trim().split(/\s+/).slice(1);
  },
  requirementFor: (_dependency, given) => (/^\d+(\.|$)/.test(given) ? `v${given}` : given),
  async resolve(scratch, { name, requirement }) {
    await scratch.run(["go", "get", `${name}@${requirement}`], { env: ENV });
  },
};
