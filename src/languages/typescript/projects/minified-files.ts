import { joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import { withPrefix } from "../../../workspace/sorted.js";
import type { TextFile } from "../../../workspace/text-file.js";
import { isJavaScript } from "../syntax/file-types.js";
import { roughSpecifiers } from "../syntax/rough-specifiers.js";

/** A smaller file costs little, whatever it holds. */
const MIN_BYTES = 20_000;
const LONG_LINE = 400;
/** Data may fill long lines too, but has hardly a function in them. */
const CHARACTERS_PER_FUNCTION = 2000;

const verdicts = new WeakMap<TextFile, boolean>();

/**
 * The committed bundles and vendored libraries that a minifier wrote. Nobody edits them, and checking one can take
 * gigabytes, so they count as build output. One that imports a file or a package of the workspace stays a source.
 */
export function minifiedFiles(snapshot: Snapshot, code: readonly string[], packages: readonly string[]): string[] {
  return code.filter((file) => {
    const document = isJavaScript(file) && (snapshot.sizeOf(file) ?? 0) >= MIN_BYTES && snapshot.tryDocument(file);
    if (!document || !isMinified(document)) return false;
    const isOurs = (specifier: string): boolean =>
      specifier.startsWith(".")
        ? withPrefix(snapshot.files(), joinPaths(parentOf(file), specifier).replace(/\.[cm]?js$/, "")).length > 0
        : packages.some((name) => `${specifier}/`.startsWith(`${name}/`));
    return !roughSpecifiers(document).some(isOurs);
  });
}

function isMinified(document: TextFile): boolean {
  let verdict = verdicts.get(document);
  if (verdict === undefined) {
    const { text } = document;
    const dense = text
      .split("\n")
      .filter((line) => line.length > LONG_LINE)
      .join("");
    const functions = dense.match(/\bfunction\b|=>/g)?.length ?? 0;
    verdict = dense.length > text.length / 2 && functions > dense.length / CHARACTERS_PER_FUNCTION;
    verdicts.set(document, verdict);
  }
  return verdict;
}
