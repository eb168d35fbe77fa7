// Registries on loopback or on disk, each with the packages `left` and `right`. No manager may reach any other.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { onTestFinished, vi } from "vitest";
import { makeTree, writeTree } from "../support/workspace.js";

export const VERSIONS = ["1.0.0", "1.0.1", "1.1.0", "2.0.0"];
const RELEASES = ["left", "right"].flatMap((name) => VERSIONS.map((version) => ({ name, version })));
const INHERITED =
  /^(npm_config_|pnpm_config_|yarn_|pip_|cargo_(registr|source|http)|nuget_|maven_|go(proxy|noproxy|private|flags|sumdb))|_proxy$/i;

function useEnv(variables) {
  for (const name of Object.keys(process.env)) if (INHERITED.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** Writes zip archives: their paths, each with its files. */
function writeZips(archives) {
  const script = `import json, os, sys, zipfile
for path, files in json.load(sys.stdin).items():
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items(): archive.writestr(name, text)`;
  execFileSync("python3", ["-c", script], { input: JSON.stringify(Object.fromEntries(archives)) });
}

/** Each package has an install script that would write `marker`, and deprecated versions and ones above `latest`. */
export async function useNpmRegistry({ isYarnBerry = false } = {}) {
  const home = makeTree({ user: "", global: "" });
  const marker = path.join(home, "ran");
  const scripts = { preinstall: `touch ${marker}`, postinstall: `touch ${marker}` };
  const answers = new Map();
  const server = http.createServer(({ url }, response) => {
    response
      .writeHead(answers.has(url) ? 200 : 404, { "content-type": "application/json" })
      .end(answers.get(url) ?? "{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const registry = `http://127.0.0.1:${server.address().port}/`;
  for (const name of ["left", "right"]) {
    const versions = [...VERSIONS, "1.0.2", "2.1.0", "3.0.0-beta.1", "9.0.0"].map((version) => {
      writeTree(home, { "package/package.json": JSON.stringify({ name, version, scripts }) });
      const tarball = execFileSync("tar", ["-cz", "-C", home, "package"]);
      answers.set(`/${name}/-/${name}-${version}.tgz`, tarball);
      const dist = {
        tarball: `${registry}${name}/-/${name}-${version}.tgz`,
        shasum: createHash("sha1").update(tarball).digest("hex"),
      };
      const deprecated = ["1.0.2", "9.0.0"].includes(version) ? "Published by mistake" : undefined;
      return [version, { name, version, scripts, dist, deprecated }];
    });
    // Newer managers hold back a version whose age they do not know.
    const time = Object.fromEntries(versions.map(([version]) => [version, "2020-01-01T00:00:00.000Z"]));
    answers.set(
      `/${name}`,
      JSON.stringify({ name, "dist-tags": { latest: "2.0.0" }, time, versions: Object.fromEntries(versions) }),
    );
  }
  useEnv({
    HOME: home,
    npm_config_registry: registry,
    npm_config_userconfig: `${home}/user`,
    npm_config_globalconfig: `${home}/global`,
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
    npm_config_fetch_retries: "0",
    pnpm_config_registry: registry,
    pnpm_config_update_notifier: "false",
    // Yarn 2 and later reject a setting that they do not know.
    ...(isYarnBerry
      ? {
          YARN_NPM_REGISTRY_SERVER: registry,
          YARN_UNSAFE_HTTP_WHITELIST: "127.0.0.1",
          YARN_ENABLE_TELEMETRY: "0",
          YARN_ENABLE_SCRIPTS: "0",
          YARN_ENABLE_IMMUTABLE_INSTALLS: "0",
        }
      : { YARN_REGISTRY: registry, YARN_DISABLE_SELF_UPDATE_CHECK: "true" }),
    COREPACK_ENABLE_NETWORK: "0",
  });
  return { marker, scripts, registry };
}

export function useCargoRegistry() {
  const home = makeTree();
  const index = (name) =>
    VERSIONS.map((vers) => JSON.stringify({ name, vers, deps: [], features: {}, cksum: "0".repeat(64) })).join("\n");
  writeTree(home, {
    "registry/index/le/ft/left": index("left"),
    "registry/index/ri/gh/right": index("right"),
    "config.toml": `[source.crates-io]\nreplace-with = "local"\n[source.local]\nlocal-registry = "${home}/registry"\n`,
  });
  useEnv({ CARGO_HOME: home, CARGO_NET_OFFLINE: "true" });
}

export function useGoProxy() {
  const home = makeTree({ "config/go/telemetry/mode": "off" });
  const archives = RELEASES.filter(({ version }) => version < "2").map(({ name, version }) => {
    const [module, folder] = [`example.test/${name}`, `proxy/example.test/${name}/@v`];
    const mod = `module ${module}\n\ngo 1.21\n`;
    writeTree(home, {
      [`${folder}/list`]: "v1.0.0\nv1.0.1\nv1.1.0\n",
      [`${folder}/v${version}.mod`]: mod,
      [`${folder}/v${version}.info`]: `{"Version": "v${version}"}`,
    });
    return [
      `${home}/${folder}/v${version}.zip`,
      { [`${module}@v${version}/go.mod`]: mod, [`${module}@v${version}/a.go`]: `package ${name}\n` },
    ];
  });
  writeZips(archives);
  useEnv({
    GOPROXY: `file://${home}/proxy`,
    GOSUMDB: "off",
    GOVCS: "*:off",
    GOENV: "off",
    GOTOOLCHAIN: "local",
    GOFLAGS: "-modcacherw",
    GOMODCACHE: `${home}/cache`,
    XDG_CONFIG_HOME: `${home}/config`,
  });
}

export function useWheelFolder() {
  const home = makeTree();
  writeZips(
    RELEASES.map(({ name, version }) => [
      `${home}/${name}-${version}-py3-none-any.whl`,
      {
        [`${name}-${version}.dist-info/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`,
        [`${name}-${version}.dist-info/WHEEL`]: "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        [`${name}-${version}.dist-info/RECORD`]: "",
      },
    ]),
  );
  useEnv({ PIP_NO_INDEX: "1", PIP_FIND_LINKS: home, PIP_CONFIG_FILE: "/dev/null", PIP_NO_CACHE_DIR: "1" });
}

/** Returns the project's nuget.config. */
export function useNugetFeed() {
  const home = makeTree();
  const nuspec = (name, version) =>
    `<package><metadata><id>${name}</id><version>${version}</version><authors>a</authors><description>d</description></metadata></package>`;
  writeZips(
    RELEASES.map(({ name, version }) => [
      `${home}/feed/${name}.${version}.nupkg`,
      { [`${name}.nuspec`]: nuspec(name, version) },
    ]),
  );
  useEnv({
    NUGET_PACKAGES: `${home}/packages`,
    NuGetAudit: "false",
    NUGET_CERT_REVOCATION_MODE: "offline",
    DOTNET_CLI_TELEMETRY_OPTOUT: "1",
    DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "1",
  });
  return `<configuration><packageSources><clear/><add key="local" value="${home}/feed"/></packageSources></configuration>`;
}

export function useMavenRepository() {
  const home = makeTree();
  const metadata = `<metadata><versioning><versions>${[...VERSIONS, "3.0.0-RC1"].map((each) => `<version>${each}</version>`).join("")}</versions></versioning></metadata>`;
  const mirror = (of) =>
    `<mirror><id>local${of.length}</id><mirrorOf>${of}</mirrorOf><url>file://${home}/repository</url></mirror>`;
  writeTree(home, {
    "repository/test/example/left/maven-metadata.xml": metadata,
    "repository/test/example/right/maven-metadata.xml": metadata,
    ".m2/settings.xml": `<settings><offline>true</offline><mirrors>${mirror("central")}${mirror("*")}</mirrors></settings>`,
  });
  useEnv({ MAVEN_SKIP_RC: "1", MAVEN_OPTS: `-Duser.home=${home} -Daether.offline.protocols=file` });
}

/** Returns the URL of a repository with a tag for each version. */
export function useSwiftRepository() {
  const repository = path.join(makeTree(), "left");
  writeTree(repository, {
    "Package.swift": '// swift-tools-version:5.9\nimport PackageDescription\nlet package = Package(name: "left")\n',
  });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.test", ...args], {
      cwd: repository,
      stdio: "ignore",
    });
  git("init");
  git("add", ".");
  for (const version of VERSIONS) {
    git("commit", "--allow-empty", "-m", version);
    git("tag", version);
  }
  useEnv({ GIT_ALLOW_PROTOCOL: "file", HOME: fs.mkdtempSync(`${repository}-home`) });
  return `file://${repository}`;
}
