// A runner skips a test that it no longer collects, and Jest and Vitest fail a collected file that holds no test.

import type { PathSubject, SymbolSubject } from "../../../../plan/subject.js";
import type { GapSearch } from "../../../api/gaps.js";
import type { Context } from "../../../api/language.js";
import { loadedFilesIn } from "../../modules/loaded-files.js";
import type { ToolInUse } from "../../modules/tool-in-use.js";
import { resultOf } from "./exposed.js";

const DECLARES_TEST = /(?<![.\w$])(describe|suite|it|test)\b[\w.]*\s*[(`]/;

/** For a file that a symbol's move creates. */
export function ofNewSuite(search: GapSearch, subject: SymbolSubject, destination: string): void {
  ofEmptySuite(search, subject, destination, subject.site.path);
}

export function ofMovedSuite(search: GapSearch, subject: PathSubject, destination: string): void {
  const { path } = subject;
  const runners = runnersOf(search, path);
  // A file that is collected as it is may get its tests from a helper.
  if (runners.length === 0) ofEmptySuite(search, subject, destination, path);
  if (!holdsTest(search, path)) return;
  const later = runnersOf(resultOf(search), destination).map(({ framework }) => framework);
  const laterTools = loadedFilesIn(resultOf(search)).toolsFor(destination);
  // A pattern may be misread, so leaving the runner's folders counts by itself.
  const leavesFolders = (tool: ToolInUse): boolean =>
    tool.searches(path) && laterTools.some((each) => each.framework === tool.framework && !each.searches(destination));
  const lost =
    runners.find(({ framework }) => !later.includes(framework)) ??
    loadedFilesIn(search).toolsFor(path).find(leavesFolders);
  if (!lost) return;
  const message = `${lost.framework.name} collects the tests of ${path}, and would not find them in ${destination}.`;
  search.gap(subject, { code: "loaded_by_convention", message, path });
}

function ofEmptySuite(search: GapSearch, subject: PathSubject | SymbolSubject, file: string, path: string): void {
  const result = resultOf(search);
  const runner = runnersOf(result, file).find(({ framework }) => framework.collects?.failsWithoutTest);
  if (!runner || holdsTest(result, file)) return;
  search.gap(subject, {
    code: "loaded_by_convention",
    message: `${runner.framework.name} would collect ${file}, and fail because it holds no test.`,
    remedy: "Choose a destination that the runner does not collect.",
    path,
  });
}

function runnersOf(context: Context, file: string): ToolInUse[] {
  return loadedFilesIn(context)
    .toolsFor(file)
    .filter((tool) => tool.collects(file));
}

function holdsTest({ snapshot }: Context, file: string): boolean {
  return DECLARES_TEST.test(snapshot.tryDocument(file)?.text ?? "");
}
