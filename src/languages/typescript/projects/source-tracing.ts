import { isWithin, joinPaths, parentOf, rebase } from "../../../workspace/paths.js";
import { withPrefix } from "../../../workspace/sorted.js";
import { isDeclarationFile } from "../syntax/file-types.js";
import type { ObservedFiles } from "./observed-files.js";
import { stringsIn, type TsConfig } from "./tsconfig.js";

const BUILT_EXTENSION = /(\.d\.[cm]?ts|\.[cm]?js|\.jsx)$/;
const SOURCE_ENDINGS = [
  ".ts",
  ".tsx",
  ".mts",
  ".cts",
  "/index.ts",
  "/index.tsx",
  ".js",
  ".jsx",
  ".mjs",
  ".cjs",
  "/index.js",
];
const SOURCE_FOLDERS = ["src", "source", "lib", ""];
const USUAL_OUTPUT = /^(dist|build|lib|out|esm?|cjs|types|typings)(-\w+)?\//;

/** Finds the source that a built file comes from, whether or not it has been built. */
export class SourceTracer {
  readonly #observed: ObservedFiles;
  /** Each folder that a config writes to, with those that its sources may be in. */
  readonly #builds: readonly { output: string; roots: string[] }[];
  readonly #sources: readonly string[];
  readonly #sourceSet: ReadonlySet<string>;

  /** `sources` is sorted, and holds no known build output. */
  constructor(observed: ObservedFiles, configs: readonly TsConfig[], sources: readonly string[]) {
    this.#observed = observed;
    this.#builds = configs.flatMap(({ path, options }) =>
      stringsIn([options.declarationDir, options.outDir]).map((output) => ({
        output,
        roots:
          typeof options.rootDir === "string"
            ? [options.rootDir]
            : SOURCE_FOLDERS.map((folder) => joinPaths(parentOf(path), folder)),
      })),
    );
    this.#sources = sources;
    this.#sourceSet = new Set(sources);
  }

  /** The source for an entry of the package in `directory`: the entry itself, where it is not built. */
  traceFile(directory: string, entry: string): string | undefined {
    const sourceAt = (stem: string): string | undefined =>
      SOURCE_ENDINGS.map((ending) => stem + ending).find((file) => this.#isSource(file));
    if (this.#isSource(entry) && !BUILT_EXTENSION.test(entry)) return entry;
    const stem = entry.replace(BUILT_EXTENSION, "");
    const origin = this.#stemsFor(directory, stem).find(sourceAt);
    const traced = origin === undefined ? this.#fromSourceMap(entry) : sourceAt(origin);
    if (!this.#isSource(entry)) return traced ?? sourceAt(stem);
    // The entry exists and is not known to be built, so only TypeScript of the same name can stand behind it.
    return traced && /\.[cm]?tsx?$/.test(traced) ? traced : entry;
  }

  /** The same for an entry with a `*`, which the result keeps. */
  tracePattern(directory: string, entry: string): string | undefined {
    const stem = entry.replace(BUILT_EXTENSION, "");
    const holdsSources = (candidate: string): boolean =>
      withPrefix(this.#sources, candidate.replace(/\*.*/s, "")).length > 0;
    const candidates = /\.([cm]?tsx?)$/.test(stem) ? [entry] : [...this.#stemsFor(directory, stem), stem];
    return candidates.find((candidate) => candidate.includes("*") && holdsSources(candidate));
  }

  #stemsFor(directory: string, stem: string): string[] {
    const stems = this.#builds
      .filter(({ output }) => isWithin(stem, output))
      .flatMap(({ output, roots }) => roots.map((root) => rebase(stem, output, root)));
    const inPackage = rebase(stem, directory, "");
    if (USUAL_OUTPUT.test(inPackage)) {
      // Bundlers add a folder per format: dist/esm/index.js comes from src/index.ts.
      const parts = inPackage.split("/");
      for (let dropped = 1; dropped < Math.min(parts.length, 4); dropped++) {
        stems.push(...SOURCE_FOLDERS.map((folder) => joinPaths(directory, folder, ...parts.slice(dropped))));
      }
    }
    return [...new Set(stems)].filter((candidate) => candidate !== stem);
  }

  #fromSourceMap(entry: string): string | undefined {
    const map = isDeclarationFile(entry) ? this.#observed.json(`${entry}.map`) : undefined;
    const [only, ...others] = stringsIn(map?.sources);
    const source = only && joinPaths(parentOf(entry), stringsIn(map?.sourceRoot)[0] ?? "", only);
    return source && others.length === 0 && this.#isSource(source) ? source : undefined;
  }

  #isSource(file: string): boolean {
    return this.#sourceSet.has(file);
  }
}
