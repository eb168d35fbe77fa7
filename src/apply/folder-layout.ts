import path from "node:path";
import { MortiseError } from "../workspace/errors.js";
import { unlessMissing } from "../workspace/file-system.js";
import { ancestorsOf, joinPaths, parentOf } from "../workspace/paths.js";
import type { Site } from "../workspace/state-directory.js";
import { compareText } from "../workspace/wording.js";
import { entryAt } from "./durable.js";
import { foldName, Vacancies } from "./vacancies.js";

/** A path that gains an entry, and the entry that it stands for if that was moved. */
export interface Arrival {
  path: string;
  from: string | undefined;
}

export interface Traffic {
  departures: readonly string[];
  /** Folders whose entries travel one by one, with where each folder goes. It may have none. */
  opened: ReadonlyMap<string, string | null>;
  arrivals: readonly Arrival[];
}

/** Parents come before their children. */
export interface FolderLayout {
  removed: string[];
  created: Arrival[];
  /** The paths that must be free and are not. */
  occupied: string[];
}

/** Works out which folders the departures empty and which the arrivals need. */
export function layOutFolders(site: Site, { departures, opened, arrivals }: Traffic): FolderLayout {
  const needed = new Map<string, string | undefined>();
  for (const arrival of arrivals) {
    const sources = arrival.from === undefined ? [] : [...ancestorsOf(arrival.from)];
    for (const [depth, folder] of [...ancestorsOf(arrival.path)].entries()) {
      if (folder !== "") needed.set(folder, needed.get(folder) ?? sources[depth]);
    }
  }
  for (const [from, to] of opened) if (to !== null) needed.set(to, from);

  const vacancies = new Vacancies(site, departures);
  const candidates = new Set([
    ...opened.keys(),
    ...[...departures, ...opened.keys()].flatMap((entry) => [...ancestorsOf(entry)]),
  ]);
  const removed = new Set<string>();
  for (const folder of [...candidates].sort().reverse()) {
    if (folder === "" || needed.has(folder)) continue;
    if (!entriesOf(site, folder).every((entry) => vacancies.leaves(entry))) continue;
    vacancies.add(folder);
    removed.add(folder);
  }

  const isFolder = (folder: string): boolean =>
    !vacancies.leaves(folder) && Boolean(entryAt(site.fs, path.join(site.root, folder))?.isDirectory());
  const created = [...needed]
    .filter(([folder]) => !isFolder(folder))
    .map(([folder, from]) => ({ path: folder, from: from !== undefined && removed.has(from) ? from : undefined }))
    .sort((a, b) => compareText(a.path, b.path));
  const newEntries = [...created, ...arrivals];
  const occupied = newEntries.map((entry) => entry.path).filter((entry) => !vacancies.isFree(entry));
  if (occupied.length === 0) checkSpellings(site, newEntries, vacancies);
  return { removed: [...removed].reverse(), created, occupied };
}

function entriesOf({ fs, root }: Site, folder: string): string[] {
  return (unlessMissing(() => fs.readdirSync(path.join(root, folder))) ?? []).map((name) => joinPaths(folder, name));
}

/** Two names that differ only in case or Unicode form are one file on macOS and Windows, wherever they were made. */
function checkSpellings(site: Site, newEntries: readonly Arrival[], vacancies: Vacancies): void {
  const taken = new Map<string, Arrival>();
  for (const folder of new Set(newEntries.map((entry) => parentOf(entry.path)))) {
    for (const entry of vacancies.leaves(folder) ? [] : entriesOf(site, folder)) {
      if (!vacancies.leaves(entry)) taken.set(foldName(entry), { path: entry, from: entry });
    }
  }
  for (const entry of newEntries) {
    const twin = taken.get(foldName(entry.path));
    taken.set(foldName(entry.path), entry);
    if (!twin) continue;
    const collidedBefore = entry.from && twin.from && foldName(entry.from) === foldName(twin.from);
    if (collidedBefore && entry.path !== twin.path) continue;
    throw new MortiseError(
      "E_ALREADY_EXISTS",
      `${entry.path} and ${twin.path} would be one path on a disk that ignores case or Unicode form. Choose another name.`,
      { path: entry.path, collides_with: twin.path },
    );
  }
}
