import { MortiseError } from "../../workspace/errors.js";
import { joinPaths } from "../../workspace/paths.js";
import type { Dependency, PackageManager, Scratch } from "../api/package-manager.js";
import { versionIn } from "../shared/manifests/versions.js";

const PACKAGE =
  /^(?![ \t]*\/\/).*?\.package\s*\(\s*(?:name:\s*"[^"]*"\s*,\s*)?url:\s*"([^"]+)"\s*,\s*((?:[^()]|\([^()]*\))*?)\s*\)/dgm;
const ONE_VERSION = /^(from:|exact:|\.upToNextM(aj|in)or\(\s*from:|\.exact\()\s*"[^"]+"\s*\)?$/;
const ENV = { GIT_TERMINAL_PROMPT: "0" };

interface Pin {
  identity?: string;
  state?: { version?: string };
}

export const swiftpm: PackageManager = {
  id: "swiftpm",
  installCommand: "swift package resolve",
  inputs: /(^|\/)Package(@swift-[\d.]+)?\.(swift|resolved)$/,
  settings: [".swiftpm/configuration/mirrors.json"],
  dependencies(scratch) {
    const path = joinPaths(scratch.folder, "Package.swift");
    return [...(scratch.read(path)?.text ?? "").matchAll(PACKAGE)].map(
      ({ 1: url = "", 2: requirement = "", indices }): Dependency => {
        const [start = 0, end = 0] = indices?.[2] ?? [];
        const name = url.replace(/(\.git)?\/?$/, "").replace(/.*[/:]/, "");
        const obstacle = /branch|revision/.test(requirement) ? "it follows a branch or a revision" : undefined;
        return { name, path, requirement, start, end, obstacle };
      },
    );
  },
  locked(scratch, { name }) {
    const { pins = [] } = JSON.parse(scratch.read(joinPaths(scratch.folder, "Package.resolved"))?.text ?? "{}") as {
      pins?: Pin[];
    };
    return pins.flatMap(({ identity, state }) => (identity === name.toLowerCase() && state?.version) || []);
  },
  published: {
    range: (floor, ceiling) => `"${floor}"..<"${ceiling ?? "999999.0.0"}"`,
    async unlock(scratch, { name }) {
      await resolve(scratch);
      await scratch.run(["swift", "package", "update", name], { env: ENV });
    },
  },
  requirementFor({ requirement }, given) {
    if (!/^\d+\.\d+\.\d+[\w.+-]*$/.test(given))
      throw new MortiseError(
        "E_INVALID_ARGUMENT",
        `SwiftPM cannot take ${given}. Give a whole version, such as 1.2.0.`,
      );
    return ONE_VERSION.test(requirement)
      ? requirement.replace(versionIn(requirement) ?? "", given)
      : `from: "${given}"`;
  },
  pin: (version) => `exact: "${version}"`,
  resolve,
};

async function resolve(scratch: Scratch): Promise<void> {
  await scratch.run(["swift", "package", "resolve"], { env: ENV });
}
