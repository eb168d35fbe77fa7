import { parseAllDocuments } from "yaml";
import { MortiseError } from "../../../workspace/errors.js";
import { isRecord } from "../../../workspace/jsonc.js";
import { baseName, joinPaths } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Dependency, PackageManager, Scratch } from "../../api/package-manager.js";
import { JsonFile } from "../../shared/manifests/json.js";
import { foldersWith, isMember, pathFrom } from "../../shared/manifests/members.js";
import { compareVersions, versionIn } from "../../shared/manifests/versions.js";
import { installRootOf, memberListsFor } from "./workspaces.js";

const FIELDS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
const ENV = { npm_config_ignore_scripts: "true", npm_config_update_notifier: "false", YARN_ENABLE_TELEMETRY: "0" };

const NEWEST_ASKED = 3;

interface Release {
  version: string;
  deprecated?: string;
  "dist-tags"?: { latest?: string };
}

const shared = {
  inputs:
    /(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-(lock|workspace)\.yaml|\.yarn\/(releases|plugins|patches)\/.*|patches\/.*\.patch|[^/]*\.tgz)$/,
  settings: [".npmrc", ".yarnrc", ".yarnrc.yml"],
  dependencies,
  async published(scratch: Scratch, dependency: Dependency): Promise<string[]> {
    const command = ["npm", "view", "--json", `${dependency.name}@>=0`, "version", "deprecated", "dist-tags"];
    const releases = [JSON.parse((await scratch.run(command, { env: ENV })).trim() || "[]")].flat(2) as Release[];
    return candidatesAmong(releases, dependency);
  },
  pin: (version: string): string => version,
};

const npm: PackageManager = {
  ...shared,
  id: "npm",
  installCommand: "npm install",
  claims: (snapshot, folder) => nodeManagerFor(snapshot, folder) === npm,
  locked(scratch, { name }) {
    const root = rootOf(scratch);
    const document =
      scratch.read(joinPaths(root, "npm-shrinkwrap.json")) ?? scratch.read(joinPaths(root, "package-lock.json"));
    const lock = document && new JsonFile("", document);
    const places = [joinPaths(pathFrom(root, scratch.folder), "node_modules", name), `node_modules/${name}`];
    return places
      .flatMap((place) => lock?.get("packages", place, "version") ?? [])
      .slice(0, 1)
      .map(String);
  },
  async resolve(scratch) {
    const command = ["npm", "install", "--package-lock-only", "--ignore-scripts", "--no-audit", "--no-fund"];
    await scratch.run(command, { cwd: rootOf(scratch), env: ENV });
  },
};

const pnpm: PackageManager = {
  ...shared,
  id: "pnpm",
  installCommand: "pnpm install",
  claims: (snapshot, folder) => nodeManagerFor(snapshot, folder) === pnpm,
  locked(scratch, { name }) {
    // Where there are two documents, the first locks pnpm itself.
    const text = scratch.read(joinPaths(rootOf(scratch), "pnpm-lock.yaml"))?.text ?? "";
    const lock: unknown = parseAllDocuments(text).at(-1)?.toJS();
    const at = (value: unknown, key: string): unknown => (isRecord(value) ? value[key] : undefined);
    const importer = at(at(lock, "importers"), pathFrom(rootOf(scratch), scratch.folder)) ?? lock;
    return FIELDS.flatMap((field) => /^\d[^(]*/.exec(String(at(at(at(importer, field), name), "version")))?.[0] ?? []);
  },
  async resolve(scratch) {
    const command = [
      "pnpm",
      "install",
      "--lockfile-only",
      "--no-frozen-lockfile",
      "--ignore-scripts",
      "--ignore-pnpmfile",
      ...(rootOf(scratch) === installRootOf(scratch.snapshot, scratch.folder) ? [] : ["--ignore-workspace"]),
    ];
    await scratch.run(command, { cwd: rootOf(scratch), env: ENV });
  },
};

const yarn: PackageManager = {
  ...shared,
  id: "yarn",
  installCommand: "yarn install",
  claims: (snapshot, folder) => nodeManagerFor(snapshot, folder) === yarn,
  locked(scratch, { name, requirement }) {
    const lock = scratch.read(joinPaths(rootOf(scratch), "yarn.lock"))?.text ?? "";
    const keys = [`${name}@${requirement}`, `${name}@npm:${requirement}`];
    return [...lock.matchAll(/^(\S.*):\r?\n\s+version:? "?([^"\s]+)/gm)].flatMap(([, head = "", version = ""]) =>
      head
        .replaceAll('"', "")
        .split(", ")
        .some((key) => keys.includes(key))
        ? [version]
        : [],
    );
  },
  async published(scratch, dependency) {
    if (await isClassicYarn(scratch)) return shared.published(scratch, dependency);
    const command = ["yarn", "npm", "info", dependency.name, "--fields", "versions,dist-tags", "--json"];
    const answer = JSON.parse(await scratch.run(command, { env: ENV })) as Release & { versions: string[] };
    const releases = answer.versions.map((version): Release => ({ version, "dist-tags": answer["dist-tags"] ?? {} }));
    const notices = await deprecationsOf(scratch, dependency, candidatesAmong(releases, dependency));
    return candidatesAmong(
      releases.map((release) => ({ ...release, ...notices.get(release.version) })),
      dependency,
    );
  },
  async resolve(scratch, dependency) {
    keepPinnedVersion(scratch, dependency);
    const flags = (await isClassicYarn(scratch))
      ? ["--ignore-scripts", "--non-interactive"]
      : ["--mode=update-lockfile"];
    const env = { ...ENV, YARN_ENABLE_SCRIPTS: "0", YARN_ENABLE_IMMUTABLE_INSTALLS: "0" };
    await scratch.run(["yarn", "install", ...flags], { cwd: rootOf(scratch), env });
  },
};

export const nodeManagers = [npm, yarn, pnpm];

/** What marks a project as each manager's, in the order in which they count. */
const MARKERS = {
  pnpm: ["pnpm-lock.yaml", "pnpm-workspace.yaml"],
  bun: ["bun.lock", "bun.lockb"],
  yarn: ["yarn.lock"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};

/** By `packageManager`, else by the lock file; a package with neither follows the workspace around it. */
export function nodeManagerNameFor(snapshot: Snapshot, folder: string): string {
  for (const root of [lockRootOf(snapshot, folder), installRootOf(snapshot, folder)]) {
    const document = snapshot.tryDocument(joinPaths(root, "package.json"));
    const named = String(document && new JsonFile("", document).get("packageManager"));
    const all = Object.entries(MARKERS);
    const [id] =
      all.find(([each]) => named.startsWith(`${each}@`)) ??
      all.find(([, files]) => files.some((file) => snapshot.isFile(joinPaths(root, file)))) ??
      [];
    if (id) return id;
  }
  return "npm";
}

function nodeManagerFor(snapshot: Snapshot, folder: string): PackageManager {
  const name = nodeManagerNameFor(snapshot, folder);
  const manager = nodeManagers.find(({ id }) => id === name);
  if (manager) return manager;
  throw new MortiseError(
    "E_NOT_SUPPORTED",
    `The project in ${folder || "the root"} uses ${name}, whose lock file Mortise cannot update. Run "${name} update" yourself.`,
    { package_manager: name },
  );
}

function dependencies(scratch: Scratch): Dependency[] {
  const path = joinPaths(scratch.folder, "package.json");
  const document = scratch.read(path);
  const manifest = document && new JsonFile(path, document);
  const local = memberNamesOf(scratch);
  const all = FIELDS.flatMap((field) =>
    Object.entries(manifest?.table(field) ?? {}).flatMap(([name, written]) => {
      const node = manifest?.node(field, name);
      if (!node || typeof written !== "string") return [];
      const obstacle = /[:/]/.test(written)
        ? `it is given as ${written}`
        : local.includes(name)
          ? "it is a package of this workspace"
          : undefined;
      const heldBack = field === "peerDependencies" ? "it is a peer dependency" : undefined;
      return [
        {
          name,
          path,
          requirement: written,
          start: node.offset + 1,
          end: node.offset + node.length - 1,
          obstacle,
          heldBack,
        },
      ];
    }),
  );
  // A peer's range says what users may bring, so it does not follow the version that is used here.
  return all.filter(({ name, heldBack }) => !heldBack || !all.some((other) => other.name === name && !other.heldBack));
}

function memberNamesOf({ snapshot, folder }: Scratch): unknown[] {
  const patterns = memberListsFor(snapshot, folder)[0]?.patterns.map(({ value }) => value) ?? [];
  const root = installRootOf(snapshot, folder);
  if (folder !== root && !isMember(patterns, root, folder)) return [];
  return foldersWith(snapshot, "package.json")
    .filter((each) => isMember(patterns, root, each))
    .map((each) => new JsonFile("", snapshot.document(joinPaths(each, "package.json"))).get("name"));
}

function rootOf({ snapshot, folder }: Scratch): string {
  return lockRootOf(snapshot, folder);
}

/** A package that lies in a workspace without being its member has its own lock file. Lerna installs nothing. */
function lockRootOf(snapshot: Snapshot, folder: string): string {
  const root = installRootOf(snapshot, folder);
  const list = memberListsFor(snapshot, folder).find(({ manifest }) => baseName(manifest) !== "lerna.json");
  return isMember(list?.patterns.map(({ value }) => value) ?? [], root, folder) ? root : folder;
}

/**
 * What an update may choose: nothing deprecated, unless the whole package is, and nothing above `latest`, unless the
 * project is there already.
 */
function candidatesAmong(releases: readonly Release[], { requirement }: Dependency): string[] {
  const latest = releases[0]?.["dist-tags"]?.latest;
  const isCapped = latest !== undefined && compareVersions(versionIn(requirement) ?? "0", latest) <= 0;
  const isRetired = releases.some(({ version, deprecated }) => deprecated && version === latest);
  return releases
    .filter(
      ({ version, deprecated }) => (isRetired || !deprecated) && !(isCapped && compareVersions(version, latest) > 0),
    )
    .map(({ version }) => version);
}

/** Yarn 2 and later ask the registry once for each version, so only the newest few that an update could choose. */
async function deprecationsOf(
  scratch: Scratch,
  { name, requirement }: Dependency,
  versions: readonly string[],
): Promise<Map<string, Release>> {
  const [major, minor] = (versionIn(requirement) ?? "").split(".");
  const stable = versions.filter((version) => !version.includes("-")).sort(compareVersions);
  const newest = ["", `${major}.`, `${major}.${minor}.`].flatMap((line) =>
    stable.filter((version) => version.startsWith(line)).slice(-NEWEST_ASKED),
  );
  if (newest.length === 0) return new Map();
  const asked = [...new Set(newest)].map((version) => `${name}@${version}`);
  const answers = await scratch.run(["yarn", "npm", "info", ...asked, "--fields", "version,deprecated", "--json"], {
    env: ENV,
  });
  const releases = answers.split("\n").flatMap((line) => (line.trim() === "" ? [] : [JSON.parse(line) as Release]));
  return new Map(releases.map((release) => [release.version, release]));
}

/** Yarn locks by requirement, and would take a range that it has not seen to its newest version. */
function keepPinnedVersion(scratch: Scratch, dependency: Dependency): void {
  const { name, requirement } = dependency;
  const path = joinPaths(rootOf(scratch), "yarn.lock");
  const lock = scratch.read(path)?.text;
  if (lock === undefined || yarn.locked?.(scratch, dependency).length) return;
  const rekey = (key: string): string => {
    const prefix = [`${name}@`, `${name}@npm:`].find((each) => key === each + versionIn(requirement));
    return prefix && /^[\^~]\S+$/.test(requirement) ? prefix + requirement : key;
  };
  scratch.write(
    path,
    lock.replace(/^[^\s#].*(?=:\r?$)/gm, (head) => head.replace(/[^",\s]+/g, rekey)),
  );
}

async function isClassicYarn(scratch: Scratch): Promise<boolean> {
  return (await scratch.run(["yarn", "--version"], { env: ENV })).startsWith("1.");
}
