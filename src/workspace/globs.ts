import picomatch from "picomatch";
import { MortiseError, messageOf } from "./errors.js";
import { isWithin, joinPaths } from "./paths.js";

/** As in .gitignore, a pattern without a slash matches at any depth, and a folder stands for all that is in it. */
export function matcherFor(root: string, filter: string): (path: string) => boolean {
  const pattern = fromRoot(root, filter.replaceAll("\\", "/")).replace(/^\.\/|\/$/g, "");
  if (pattern === "" || pattern === ".") return () => true;
  if (/^![^(]/.test(pattern)) {
    const isExcluded = matcherFor(root, pattern.slice(1));
    return (path) => !isExcluded(path);
  }
  const anchored = pattern.includes("/") ? pattern : `**/${pattern}`;
  try {
    const matches = picomatch(
      anchored.includes("*", anchored.lastIndexOf("/")) ? anchored : [anchored, `${anchored}/**`],
      { dot: true },
    );
    return (path) => matches(path) || isWithin(path, pattern);
  } catch (error) {
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `The filter is not a glob: ${messageOf(error)}. Write one like src/**/*.ts.`,
    );
  }
}

/** A root with a drive letter or a share is on Windows, where case does not count. */
function fromRoot(root: string, pattern: string): string {
  const prefix = `${root.replaceAll("\\", "/")}/`;
  const start = pattern.slice(0, prefix.length);
  const isBelow = root.startsWith("/") ? start === prefix : start.toLowerCase() === prefix.toLowerCase();
  return isBelow ? joinPaths(".", pattern.slice(prefix.length)) : pattern;
}
