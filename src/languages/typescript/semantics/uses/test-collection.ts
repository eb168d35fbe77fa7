// Jest and Vitest fail a file that they collect and that holds no test.

import * as ts from "typescript/ast";
import type { SymbolSubject } from "../../../../plan/subject.js";
import { baseName, isWithin, joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { GapSearch } from "../../../api/gaps.js";
import type { Context } from "../../../api/language.js";
import { jest, vitest } from "../../frameworks/test-runners.js";
import { loadedFilesIn } from "../../modules/loaded-files.js";
import { mayMatch, type PathPattern, pathPatternsIn } from "../../modules/path-patterns.js";
import { layoutOf } from "../../projects/layouts.js";
import { resultOf } from "./exposed.js";

const RUNNER_CONFIG = /^(vite(st)?|jest)\.config\./;
const CHOOSES_TESTS = /\btest(Match|Regex|PathIgnorePatterns)\b/;

/** For a file that a move creates. */
export function ofEmptySuite(search: GapSearch, subject: SymbolSubject, destination: string): void {
  const result = resultOf(search);
  const text = result.snapshot.tryDocument(destination)?.text ?? "";
  if (/\b(describe|it|test)\b[\w.]*\s*[(`]/.test(text) || !isCollected(result, destination)) return;
  search.gap(subject, {
    code: "loaded_by_convention",
    message: `The test runner would collect ${destination}, and fail because it holds no test.`,
    remedy: "Choose a destination that the runner does not collect.",
    path: subject.site.path,
  });
}

function isCollected(context: Context, file: string): boolean {
  const configs = layoutOf(context).sources.filter(
    (each) => RUNNER_CONFIG.test(baseName(each)) && isWithin(file, parentOf(each)),
  );
  const patterns = configs.flatMap((config) => pathPatternsIn(context, config));
  const under = (key: RegExp): PathPattern[] => patterns.filter(({ node }) => key.test(keysAround(node)));
  const included = under(/(^|\.)(test\.include|testMatch)$/);
  const matches = (pattern: PathPattern): boolean => mayMatch(pattern, file);
  if (included.length > 0) {
    const isNegated = ({ node }: PathPattern): boolean => /^.!/.test(node.getText());
    const excluded = [...under(/(^|\.)test\.exclude$/), ...included.filter(isNegated)];
    return included.some(matches) && !excluded.some(matches);
  }
  return loadedFilesIn(context)
    .of(file)
    .some(({ tool: { framework, folder }, rule }) => {
      const settings = [...configs, ...["package.json", "jest.config.json"].map((name) => joinPaths(folder, name))];
      const isDefault = !settings.some((each) => CHOOSES_TESTS.test(context.snapshot.tryDocument(each)?.text ?? ""));
      return (framework === jest || framework === vitest) && rule.role === "a test" && isDefault;
    });
}

/** As in "test.include". */
function keysAround(node: ts.Node): string {
  const property = ts.findAncestor(node.parent, ts.isPropertyAssignment);
  return property ? `${keysAround(property)}.${property.name.getText().replace(/["']/g, "")}` : "";
}
