import fs from "node:fs";
import { expect, test } from "vitest";
import { nodeManagers } from "../../src/languages/typescript/packages/managers.js";
import { describeWith } from "../languages/scenarios/suite.js";
import { openSession } from "../support/cases.js";
import { makeTree, openWorkspace, readTree } from "../support/workspace.js";
import {
  useCargoRegistry,
  useGoProxy,
  useMavenRepository,
  useNpmRegistry,
  useNugetFeed,
  useSwiftRepository,
  useWheelFolder,
} from "./registries.js";
import { applyAndUndo, describeWithProgram, refusalOf, run } from "./support.js";

const versionsOf = ({ updates }) =>
  Object.fromEntries(updates.updated.map(({ name, new_version }) => [name, new_version]));

/** The files after a command has written their lock file. */
async function lockedBy(files, ...command) {
  const root = makeTree(files);
  await run(root, ...command);
  return Object.fromEntries(
    Object.entries(readTree(root)).filter(([path]) => !/^(node_modules|obj|\.build)\//.test(path)),
  );
}

/** Locked at 1.0.0, as if they had been installed when that was the newest. */
async function nodeProject(scripts, ...install) {
  const manifest = { name: "app", scripts, dependencies: { left: "1.0.0" }, devDependencies: { right: "1.0.0" } };
  const files = await lockedBy(
    { "package.json": JSON.stringify(manifest, null, "\t") },
    ...install,
    ...(install.some((flag) => flag.startsWith("--mode")) ? [] : ["--ignore-scripts"]),
  );
  return { ...files, "package.json": files["package.json"].replace('"1.0.0"', '"^1.0.0"') };
}

describeWithProgram("npm", "npm", () => {
  test("one dependency gets a version, in the lock file too, and no script runs", async () => {
    const { marker, scripts } = await useNpmRegistry();
    const files = await nodeProject(scripts, "npm", "install", "--package-lock-only");
    const { result, after } = await applyAndUndo(
      files,
      "update_dependency",
      { dependency_name: "left", version: "^2.0.0" },
      { check: true },
    );
    expect(result).toMatchObject({
      dependency: "left",
      old_version: "^1.0.0",
      new_version: "^2.0.0",
      package_manager: "npm",
      install_command: "npm install",
      files_modified: ["package-lock.json", "package.json"],
    });
    expect(after["package.json"]).toBe(files["package.json"].replace("^1.0.0", "^2.0.0"));
    expect(JSON.parse(after["package-lock.json"]).packages["node_modules/left"].version).toBe("2.0.0");
    expect(fs.existsSync(marker)).toBe(false);
  });

  test("a patch update locks the patch, though the range allows more", async () => {
    const { scripts } = await useNpmRegistry();
    const files = await nodeProject(scripts, "npm", "install", "--package-lock-only");
    const { result, after } = await applyAndUndo(files, "update_dependencies", { update_type: "patch" });
    expect(versionsOf(result)).toEqual({ left: "^1.0.1", right: "1.0.1" });
    expect(JSON.parse(after["package-lock.json"]).packages).toMatchObject({
      "": { dependencies: { left: "^1.0.1" } },
      "node_modules/left": { version: "1.0.1" },
    });
  });

  test("a package that is no member of the workspace around it gets its own lock file updated", async () => {
    await useNpmRegistry();
    const own = Object.entries(await nodeProject({}, "npm", "install", "--package-lock-only"));
    const files = {
      "package.json": '{"workspaces": ["packages/*"]}',
      ...Object.fromEntries(own.map(([path, text]) => [`site/${path}`, text])),
    };
    const { after } = await applyAndUndo(files, "update_dependency", { project_path: "site", dependency_name: "left" });
    expect(JSON.parse(after["site/package-lock.json"]).packages["node_modules/left"].version).toBe("2.0.0");
  });

  test("a dry run in a workspace says what it would skip, and why", async () => {
    await useNpmRegistry();
    const files = {
      "package.json": '{"workspaces": ["app", "lib"]}',
      "lib/package.json": '{"name": "lib", "version": "1.0.0"}',
      "app/package.json":
        '\ufeff{"name": "app",\r\n"dependencies": {"left": "~1.0.0", "right": ">=1 <3", "lib": "1.0.0"}}',
    };
    const { root, call } = openSession(files);
    const result = await call("update_dependencies", { project_path: "app", update_type: "major", dry_run: true });
    expect(result).toMatchObject({ status: "preview", files_modified: ["app/package.json"] });
    expect(versionsOf(result)).toEqual({ left: "~2.0.0" });
    expect(result.updates.skipped.map(({ reason }) => reason)).toEqual([
      "it names no single version",
      "it is a package of this workspace",
    ]);
    expect(readTree(root)).toEqual(files);
  });

  test.each([
    [{ dependency_name: "left", version: "9.9.9" }, /npm install failed[\s\S]*9\.9\.9/],
    [{ dependency_name: "lefty" }, /no dependency.*nearest names are left/],
    [{ dependency_name: "left", version: "1.0.0; echo" }, /is no version/],
    [{ dependency_name: "left", version: "--force" }, /is no version/],
    [{ dependency_name: "left", package_manager: "cargo" }, /no manifest of cargo/],
  ])("%j is refused", async (args, message) => {
    await useNpmRegistry();
    expect(
      (await refusalOf({ "package.json": '{"dependencies": {"left": "1.0.0"}}' }, "update_dependency", args)).message,
    ).toMatch(message);
  });
});

test.each([{ "package.json": "{}", "bun.lock": "{}" }, { "package.json": '{"packageManager": "bun@1.2.0"}' }])(
  "Bun is not taken for npm: %j",
  async (files) => {
    expect((await refusalOf(files, "update_dependencies", {})).message).toContain("bun update");
  },
);

test("of a pnpm lock file with two documents, the project's is read", () => {
  const importer = (version) => `---\nimporters:\n  .:\n    dependencies:\n      left: {version: ${version}}\n`;
  const { snapshot } = openWorkspace({ "pnpm-lock.yaml": importer("12.0.0") + importer("1.0.1") }).context();
  const scratch = { snapshot, folder: "", read: (path) => snapshot.tryDocument(path) };
  expect(nodeManagers.find(({ id }) => id === "pnpm").locked(scratch, { name: "left" })).toEqual(["1.0.1"]);
});

test("a folder with two kinds of manifest needs a choice", async () => {
  const error = await refusalOf({ "package.json": "{}", "Cargo.toml": "" }, "update_dependencies", {});
  expect(error.details.managers).toEqual(["npm", "cargo"]);
});

for (const [manager, lock, locked] of [
  ["pnpm", "pnpm-lock.yaml", /specifier: \^1\.0\.1\s+version: 1\.0\.1/],
  ["yarn", "yarn.lock", /left@(npm:)?\^1\.0\.1"?:\s+version:? "?1\.0\.1/],
]) {
  describeWithProgram(manager, manager, () => {
    test("is found by its lock file, which it updates without scripts", async () => {
      const isYarnBerry = manager === "yarn" && !(await run(makeTree(), "yarn", "--version")).startsWith("1.");
      const { marker, scripts } = await useNpmRegistry({ isYarnBerry });
      const { result, after } = await applyAndUndo(
        await nodeProject(scripts, manager, "install", ...(isYarnBerry ? ["--mode=update-lockfile"] : [])),
        "update_dependencies",
        { update_type: "patch" },
      );
      expect(result).toMatchObject({ package_manager: manager, files_modified: ["package.json", lock] });
      expect(after[lock]).toMatch(locked);
      expect(fs.existsSync(marker)).toBe(false);
    });
  });
}

describeWithProgram("pnpm", "pnpm", () => {
  test("a package that is no member of the workspace around it keeps to its own lock file", async () => {
    await useNpmRegistry();
    const own = Object.entries(await nodeProject({}, "pnpm", "install"));
    const files = {
      "pnpm-workspace.yaml": "packages: [packages/*]\n",
      ...Object.fromEntries(own.map(([path, text]) => [`site/${path}`, text])),
    };
    const { after } = await applyAndUndo(files, "update_dependency", { project_path: "site", dependency_name: "left" });
    expect(after["site/pnpm-lock.yaml"]).toMatch(/specifier: \^2\.0\.0\s+version: 2\.0\.0/);
  });
});

describeWithProgram("cargo", "cargo", () => {
  const WORKSPACE = {
    "Cargo.toml":
      '[workspace]\nmembers = ["app"]\nresolver = "2"\n\n[workspace.dependencies]\nleft = "=1.0.0" # shared\n',
    "app/Cargo.toml":
      '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n\n[dependencies]\nleft.workspace = true\n\n[dependencies.right]\nversion = "=1.0.0"\n',
    "app/src/main.rs": "fn main() {}\n",
  };

  test.each([
    ["patch", "1.0.1"],
    ["minor", "1.1.0"],
    ["major", "2.0.0"],
  ])("a %s update goes to %s", async (update_type, version) => {
    useCargoRegistry();
    const locked = Object.entries(await lockedBy(WORKSPACE, "cargo", "generate-lockfile"));
    const files = Object.fromEntries(locked.map(([path, text]) => [path, text.replace('"=1', '"1')]));
    const { result, after } = await applyAndUndo(files, "update_dependencies", { project_path: "app", update_type });
    expect(versionsOf(result)).toEqual({ left: version, right: version });
    expect(after).toEqual(
      Object.fromEntries(
        Object.entries(files).map(([path, text]) => [path, text.replaceAll('"1.0.0"', `"${version}"`)]),
      ),
    );
  });
});

describeWithProgram("go", "go", () => {
  const MODULE = {
    "go.mod":
      "module app\n\ngo 1.21\n\nrequire (\n\texample.test/left v1.0.0 // ours\n\texample.test/right v1.0.0\n)\n",
    "main.go": 'package main\n\nimport (\n\t_ "example.test/left"\n\t_ "example.test/right"\n)\n\nfunc main() {}\n',
  };

  test("updates go.mod and writes go.sum, after which the module builds", async () => {
    useGoProxy();
    const { result, after } = await applyAndUndo(MODULE, "update_dependencies", {});
    expect(result.files_modified).toEqual(["go.mod", "go.sum"]);
    expect(after["go.mod"]).toBe(MODULE["go.mod"].replaceAll("v1.0.0", "v1.1.0"));
    await run(makeTree(after), "go", "list", "-deps", ".");
  });
});

describeWithProgram("pip", "pip", () => {
  test("updates requirements and pyproject.toml in their own spelling", async () => {
    useWheelFolder();
    const files = {
      "requirements.txt": "# Ours\r\nLeft == 1.0.0  # pinned\r\n-e .\r\n",
      "pyproject.toml": '[project]\nname = "app"\ndependencies = ["right>=1.0.0; python_version > \'3\'"]\n',
    };
    const { result, after } = await applyAndUndo(files, "update_dependencies", {});
    expect(versionsOf(result)).toEqual({ Left: "1.1.0", right: ">=1.1.0" });
    expect(after).toEqual(
      Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace("1.0.0", "1.1.0")])),
    );
    expect((await refusalOf(files, "update_dependency", { dependency_name: "left", version: "9.0" })).name).toBe(
      "E_VALIDATION_FAILED",
    );
  });
});

describeWithProgram("dotnet", "NuGet", () => {
  test("updates a central version, and the lock file", async () => {
    const config = useNugetFeed();
    const framework = `net${(await run(makeTree(), "dotnet", "--version")).split(".")[0]}.0`;
    const project = {
      "nuget.config": config,
      "Directory.Packages.props":
        '<Project><PropertyGroup><ManagePackageVersionsCentrally>true</ManagePackageVersionsCentrally></PropertyGroup>\n<ItemGroup><PackageVersion Include="left" Version="1.0.0" /></ItemGroup></Project>',
      "app.csproj": `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>${framework}</TargetFramework></PropertyGroup><ItemGroup><PackageReference Include="left" /></ItemGroup></Project>`,
    };
    const files = await lockedBy(project, "dotnet", "restore", "--use-lock-file", "--disable-build-servers");
    const { result, after } = await applyAndUndo(files, "update_dependency", { dependency_name: "left" });
    expect(result).toMatchObject({
      new_version: "2.0.0",
      files_modified: ["Directory.Packages.props", "packages.lock.json"],
    });
    expect(after["packages.lock.json"]).toContain('"resolved": "2.0.0"');
  });
});

describeWithProgram("mvn", "Maven", () => {
  test("updates a version, and one that a property holds", async () => {
    useMavenRepository();
    const dependency = (name, version) =>
      `<dependency><groupId>test.example</groupId><artifactId>${name}</artifactId><version>${version}</version></dependency>`;
    const pom = `<project><properties><right.version>1.0.0</right.version></properties>\n<dependencies>${dependency("left", "1.0.0")}${dependency("right", "$".concat("{right.version}"))}</dependencies></project>`;
    const { after } = await applyAndUndo({ "pom.xml": pom }, "update_dependencies", { update_type: "major" });
    expect(after["pom.xml"]).toBe(pom.replaceAll("1.0.0", "2.0.0"));
  });
});

describeWith("Swift", "SwiftPM", () => {
  test("updates Package.swift and Package.resolved", { timeout: 300_000 }, async () => {
    const manifest = `// swift-tools-version:5.9\nimport PackageDescription\nlet package = Package(name: "app", dependencies: [\n  .package(url: "${useSwiftRepository()}", exact: "1.0.0"),\n])\n`;
    const files = {
      ...(await lockedBy({ "Package.swift": manifest }, "swift", "package", "resolve")),
      "Package.swift": manifest.replace("exact", "from"),
    };
    const { result, after } = await applyAndUndo(files, "update_dependencies", { update_type: "patch" });
    expect(result.updates.updated).toEqual([{ name: "left", old_version: "1.0.0", new_version: "1.0.1" }]);
    expect(after["Package.swift"]).toContain('from: "1.0.1"');
    expect(after["Package.resolved"]).toContain('"version" : "1.0.1"');
  });
});
