import fs from "node:fs";
import { stampOf } from "../../../workspace/disk.js";
import type { FileContent } from "../../../workspace/file-content.js";
import { unlessMissing } from "../../../workspace/file-system.js";
import { baseName, isWithin, joinPaths, parentOf, toPosix } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import { generatedFilesIn } from "../components/virtual-files.js";
import type { ProjectLayout } from "../projects/layout.js";
import { isSourceFile } from "../syntax/file-types.js";
import type { FileNames } from "./file-names.js";
import { FolderWatch } from "./folder-watch.js";
import { needsOverlay } from "./overlay.js";

const INSTALL_MARKERS = ["", "@types", ".package-lock.json", ".modules.yaml", ".yarn-state.yml"];
/** The folder of the package that a file belongs to, and the `node_modules` that holds it. */
const INSTALLED_PACKAGE = /^(.*\/node_modules)\/(@[^/]+\/)?[^/]+(?=\/)/;
/** A running tool writes here all the time. The typings in it are watched once a program has loaded one. */
const BUSY_OUTPUT = /(^|\/)(\.next|\.turbo|\.angular|\.cache|\.parcel-cache|coverage)$/;

/** Each change of overlaid files adds a layer to the compiler's file system. */
const MAX_LAYERS = 50;

/** What the compiler must be told, by absolute file name. */
export interface DiskChanges {
  changed: string[];
  created: string[];
  deleted: string[];
  /** By workspace path, those that it must be given as text again. */
  overlaid: string[];
}

/** The compiler does not watch the disk. This finds what changed between two calls, without a watcher to wait for. */
export class DiskWatch {
  /** The sources that the compiler must be given as text, with the names that it knows them by. */
  readonly overlaid = new Map<string, string>();
  #layers = 0;
  readonly #names: FileNames;
  /** Sources are compared by content, which the workspace caches; all else that was loaded, by time stamp. */
  #contents = new Map<string, FileContent | undefined>();
  readonly #stamps = new Map<string, string>();
  readonly #installs: string;
  readonly #folders: FolderWatch;

  constructor(names: FileNames, disk: Snapshot, layout: ProjectLayout) {
    this.#names = names;
    this.#folders = new FolderWatch(disk.disk.fs);
    this.#contents = contentsOf(disk, layout);
    this.#installs = installStamp(disk, layout);
    for (const [file, content] of this.#contents)
      if (needsOverlay(content)) this.overlaid.set(file, names.absolute(file));
  }

  /** Adds what a program loaded besides the sources: dependencies, generated files, JSON. */
  watch(fileNames: readonly string[]): void {
    for (const fileName of fileNames) {
      const isKnown = this.#stamps.has(fileName) || this.#contents.has(this.#names.relative(fileName) ?? "");
      if (isKnown || /\/lib\.[^/]*d\.ts$/.test(fileName)) continue;
      this.#stamps.set(fileName, stampAt(fileName));
      const manifest = INSTALLED_PACKAGE.exec(fileName)?.[0].concat("/package.json");
      if (manifest && !this.#stamps.has(manifest)) this.#stamps.set(manifest, stampAt(manifest));
    }
  }

  /** What differs from the last look; "everything" where only a fresh start is safe. */
  update(disk: Snapshot, layout: ProjectLayout): DiskChanges | "everything" {
    if (installStamp(disk, layout) !== this.#installs || this.#hasNewUnlisted(disk, layout)) return "everything";
    const changes: DiskChanges = { changed: [], created: [], deleted: [], overlaid: [] };
    const contents = contentsOf(disk, layout);
    for (const file of new Set([...this.#contents.keys(), ...contents.keys()])) {
      const [was, is] = [this.#contents.has(file), contents.has(file)];
      if (was === is && this.#contents.get(file) === contents.get(file)) continue;
      if (file.endsWith("package.json")) return "everything";
      if (this.overlaid.has(file) || needsOverlay(contents.get(file))) {
        const name = this.#names.absolute(file);
        if ((this.overlaid.get(file) ?? name) !== name) return "everything";
        this.overlaid.set(file, name);
        changes.overlaid.push(file);
        continue;
      }
      (was && is ? changes.changed : is ? changes.created : changes.deleted).push(this.#names.absolute(file));
    }
    if (changes.overlaid.length > 0 && ++this.#layers > MAX_LAYERS) return "everything";
    this.#contents = contents;
    for (const [fileName, stamp] of this.#stamps) {
      const now = stampAt(fileName);
      if (now === stamp) continue;
      if (baseName(fileName) === "package.json") return "everything";
      (stamp === "absent" ? changes.created : now === "absent" ? changes.deleted : changes.changed).push(fileName);
      this.#stamps.set(fileName, now);
    }
    return changes;
  }

  /** Whether a file that an import may now find has been generated into an ignored folder or an installed package. */
  #hasNewUnlisted(disk: Snapshot, { packages }: ProjectLayout): boolean {
    const at = (file: string): string => joinPaths(toPosix(disk.root), file);
    const loaded = [...this.#stamps.keys()];
    const declared = packages.flatMap(({ directory, dependencies }) =>
      [...dependencies.keys()].map((name) => at(joinPaths(directory, "node_modules", name))),
    );
    const installs = new Set([
      ...packages.map(({ directory }) => at(joinPaths(directory, "node_modules"))),
      at("node_modules"),
      ...loaded.flatMap((fileName) => INSTALLED_PACKAGE.exec(fileName)?.[1] ?? []),
    ]);
    const { ignored, unlisted } = disk.disk.listing;
    const isUnlisted = (folder: string): boolean =>
      folder.includes("/node_modules/") || unlisted.some((entry) => isWithin(folder, at(entry)));
    const created = this.#folders.newFiles([
      [
        ...[...installs].map((install) => `${install}/.prisma`),
        ...ignored.filter((entry) => !BUSY_OUTPUT.test(entry)).map(at),
      ],
      [...[...new Set(loaded.map(parentOf))].filter(isUnlisted), ...declared, ...installs],
    ]);
    return created.some((fileName) => isSourceFile(fileName) || baseName(fileName) === "package.json");
  }
}

/** A JSON file is only known to exist, until a program loads it. */
function contentsOf(disk: Snapshot, { sources, packages }: ProjectLayout): Map<string, FileContent | undefined> {
  const files = [
    ...sources,
    ...generatedFilesIn(disk),
    ...packages.map(({ directory }) => joinPaths(directory, "package.json")),
  ];
  return new Map(files.map((file) => [file, disk.tryDocument(file) && disk.read(file)]));
}

/** Changes when packages are installed, or when a file that an import may now find comes or goes. */
function installStamp(disk: Snapshot, { packages }: ProjectLayout): string {
  const folders = new Set(["", ...packages.map(({ directory }) => directory)]);
  const installed = [...folders].filter((folder) => disk.disk.stat(joinPaths(folder, "node_modules")));
  const stamps = installed.flatMap((folder) =>
    INSTALL_MARKERS.map((marker) => stampOf(disk.disk.stat(joinPaths(folder, "node_modules", marker)))),
  );
  const json = disk.files().filter((file) => file.endsWith(".json"));
  const ignored = disk.unlisted().filter((entry) => isSourceFile(entry) || disk.disk.listing.links.has(entry));
  return [...stamps, ...json, ...ignored].join("\n");
}

function stampAt(fileName: string): string {
  return stampOf(unlessMissing(() => fs.statSync(fileName, { throwIfNoEntry: false })));
}
