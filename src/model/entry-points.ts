import picomatch from "picomatch";
import { isWithin } from "../workspace/paths.js";

/** The files that root-relative paths, folders or globs name. A pattern that starts with `!` takes files out. */
export function matchEntryPoints(files: readonly string[], patterns: readonly string[]): string[] {
  const matcherOf = (pattern: string): ((file: string) => boolean) => {
    const matches = picomatch(pattern, { dot: true });
    return (file) => isWithin(file, pattern === "." ? "" : pattern) || matches(file);
  };
  const wanted = patterns.filter((pattern) => !pattern.startsWith("!")).map(matcherOf);
  const unwanted = patterns.filter((pattern) => pattern.startsWith("!")).map((pattern) => matcherOf(pattern.slice(1)));
  return files.filter((file) => wanted.some((matches) => matches(file)) && !unwanted.some((matches) => matches(file)));
}
