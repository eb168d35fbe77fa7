// A minified file is never parsed or edited, but it may find other files from its own place.

import type { PathSubject } from "../../../../plan/subject.js";
import { parentOf } from "../../../../workspace/paths.js";
import type { GapSearch } from "../../../api/gaps.js";
import { movedPath, relativePath } from "../../../shared/text/relative-paths.js";
import { layoutOf } from "../../projects/layouts.js";

const USES_OWN_PLACE =
  /\b__(?:dir|file)name\b|\bimport\.meta\.(?:url|dirname|filename|resolve)\b|\.currentScript\b|\b(?:import|require)\(\s*["'`]\.\.?\//;

export function inMinifiedFiles(search: GapSearch, files: readonly PathSubject[]): void {
  const { snapshot, changes } = search;
  for (const path of layoutOf(search).minified) {
    const now = changes.pathAfter(path);
    const text = snapshot.tryDocument(path)?.text ?? "";
    if (now === undefined || !USES_OWN_PLACE.test(text)) continue;
    const [folder, newFolder] = [parentOf(path), parentOf(now)];
    for (const subject of files) {
      const isSelf = subject.path === path;
      const isParted = isSelf
        ? movedPath(changes, folder) !== newFolder
        : relativePath(folder, subject.path) !== (subject.destination && relativePath(newFolder, subject.destination));
      if (!isParted || (!isSelf && !spells(text, relativePath(folder, subject.path)))) continue;
      const message = `This minified file may find ${isSelf ? "other files" : subject.path} from its own place.`;
      search.gap(subject, { code: "computed_path", message, path });
    }
  }
}

function spells(text: string, way: string): boolean {
  return ['"', "'", "`"].some((quote) => text.includes(way.replace(/^\.\//, "") + quote));
}
