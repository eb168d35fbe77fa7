// The templates, static files, fixtures and translations that a framework finds in a folder of each app.

import type { PathSubject } from "../../../../plan/subject.js";
import { joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { GapSearch } from "../../../api/gaps.js";
import { type DataFolder, isAmong } from "../../frameworks/framework.js";
import type { Project } from "../../projects/project.js";
import { frameworksOf } from "./conventions.js";

export function placedData(search: GapSearch, subject: PathSubject, project: Project): void {
  const { path, kind } = subject;
  const parent = parentOf(path);
  // A folder answers for the files that it takes along.
  if (parent !== "" && search.changes.pathAfter(parent) !== parent) return;
  const files = (kind === "file" ? [path] : project.snapshot.filesIn(path)).filter((each) => !/\.pyi?$/.test(each));
  for (const { name, dataFolders = [] } of files.length > 0 ? frameworksOf(project) : []) {
    const lost = files.find((file) => dataFolders.some((rule) => isLost(search, file, rule)));
    if (lost === undefined) continue;
    search.gap(subject, { code: "loaded_by_convention", message: `${name} finds ${lost} by its place.`, path: lost });
    return;
  }
}

/** A name that the code spells is a gap where it stands, so this is for what no code spells. */
function isLost({ snapshot, changes }: GapSearch, file: string, { names, unspelled }: DataFolder): boolean {
  const isApp = (folder: string): boolean => snapshot.isFile(joinPaths(folder, "__init__.py"));
  const parts = file.split("/");
  const at = parts.findIndex((part, index) => isAmong(names, part) && isApp(parts.slice(0, index).join("/")));
  if (at === -1 || parts.slice(0, at).some((part) => /^tests?$/.test(part))) return false;
  const [app, below] = [parts.slice(0, at).join("/"), parts.slice(at + 1).join("/")];
  const now = changes.pathAfter(file);
  const isUnspelled = unspelled?.test(below) ?? false;
  if (now === undefined) return isUnspelled;
  const [, newApp = "", newBelow] = new RegExp(`^(?:(.*?)/)?${parts[at]}/(.*)$`).exec(now) ?? [];
  const staysInApp = newBelow !== undefined && (newApp === changes.pathAfter(app) || isApp(newApp));
  return !staysInApp || (isUnspelled && newBelow !== below);
}
