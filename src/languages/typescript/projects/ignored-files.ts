// Sources that git leaves out: local scripts, generated code and nested repositories.

import { systemErrorCode } from "../../../workspace/errors.js";
import { baseName, isProtected, joinPaths, rebase } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import { isDeclarationFile, isSourceFile } from "../syntax/file-types.js";

/** Larger folders are build output or caches, whatever a config includes. */
const MAX_FOLDER_ENTRIES = 500;
const USUAL_OUTPUT = /^(\..*|dist|build|out|coverage|te?mp|target|vendor)$/;
const GENERATED = /generated|do not (edit|modify)/i;
const HEADER_LENGTH = 600;

/** The sources that these entries of the disk are or hold, where the snapshot has them. Sorted. */
export function sourcesAmong(snapshot: Snapshot, entries: readonly string[], limit = MAX_FOLDER_ENTRIES): string[] {
  const { listing } = snapshot.disk;
  return entries
    .filter((entry) => !isProtected(entry) && !listing.links.has(entry))
    .flatMap((entry) => {
      const now = snapshot.layer.carried.get(entry);
      const inside = isSourceFile(entry)
        ? [entry]
        : USUAL_OUTPUT.test(baseName(entry))
          ? []
          : sourcesIn(snapshot, entry, limit);
      return inside.filter((file) => !listing.isUnwanted(file)).map((file) => (now ? rebase(file, entry, now) : file));
    })
    .filter((file) => snapshot.isFile(file))
    .sort();
}

/** The ignored sources that people write. An edit to a generated one would not last. */
export function writtenIgnoredSources(snapshot: Snapshot): string[] {
  return sourcesAmong(snapshot, snapshot.disk.listing.ignored).filter((file) => {
    const text = isDeclarationFile(file) ? undefined : snapshot.tryDocument(file)?.text;
    return text !== undefined && !GENERATED.test(headerOf(text));
  });
}

/** Whether a file's opening comment says that a tool wrote it. */
export function saysItIsGenerated(text: string): boolean {
  return /@generated|(auto|automatically|code|file (is|was))[ -]?generated|do not (edit|modify)/i.test(headerOf(text));
}

function headerOf(text: string): string {
  return (
    text
      .slice(0, HEADER_LENGTH)
      .match(/^\s*(\/[/*]|\*).*/gm)
      ?.join() ?? ""
  );
}

function sourcesIn({ disk }: Snapshot, folder: string, limit: number): string[] {
  const entries = [folder];
  for (const entry of entries) {
    if (entries.length > limit) return [];
    if (isProtected(entry) || isSourceFile(entry) || !disk.stat(entry)?.isDirectory()) continue;
    const inside = readable(() => disk.fs.readdirSync(`${disk.root}/${entry}`, { withFileTypes: true }));
    entries.push(...inside.filter((each) => !each.isSymbolicLink()).map(({ name }) => joinPaths(entry, name)));
  }
  return entries.slice(1).filter(isSourceFile);
}

/** An ignored folder may belong to another user, as a database's does, and then holds no source of this project. */
function readable<Entry>(read: () => Entry[]): Entry[] {
  try {
    return read();
  } catch (error) {
    if (["EACCES", "EPERM"].includes(systemErrorCode(error) ?? "")) return [];
    throw error;
  }
}

export function isBuiltInPlace(file: string, isSource: (file: string) => boolean): boolean {
  return (
    /(\.d\.ts|\.jsx?)$/.test(file) &&
    [".ts", ".tsx"].some((ending) => isSource(file.replace(/(\.d\.ts|\.jsx?)$/, ending)))
  );
}
