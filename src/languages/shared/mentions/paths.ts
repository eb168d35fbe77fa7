import type { PathSubject } from "../../../plan/subject.js";
import { ancestorsOf, extensionOf, isWithin, joinPaths, parentOf, withoutExtension } from "../../../workspace/paths.js";
import type { GapSearch } from "../../api/gaps.js";
import { findOldPaths, type OldPath } from "../gaps/old-paths.js";
import type { SearchedFiles } from "../gaps/searched-files.js";
import { fileKindOf } from "../text/file-kinds.js";
import { movedPath, relativePath } from "../text/relative-paths.js";
import { type Respelling, respellModule } from "./respelling.js";

/** What may stand for the root before a path: a slash as in CODEOWNERS, or a variable. */
const ROOT = /^(\$\w+)?\/(?!\/)/;

/** The whole paths, and dotted module names, in docs, comments, scripts and configs that should follow a move. */
export function respellPaths(search: GapSearch, subjects: readonly PathSubject[], files: SearchedFiles): Respelling[] {
  const comments = new Set(search.mentions.flatMap(({ gap, path, start }) => (gap ? [] : `${start}:${path}`)));
  const commented = new Set(search.mentions.flatMap(({ gap, path }) => (gap ? [] : path)));
  const texts = files.others.filter((path) => ["prose", "config", "script"].includes(fileKindOf(path)));
  const sources = new Set(files.sources.filter((path) => commented.has(path)));
  return [...findOldPaths(search, subjects, [...texts, ...sources])].flatMap((found) => {
    const { path, start, end, hasRival, lostTarget, before } = found;
    const isInComment = comments.has(`${start}:${path}`) && /^\s*\/?\*|(^|\s)(\/\/|#)|:\w+:`[~.]?$/.test(before);
    if (hasRival || lostTarget !== undefined || (sources.has(path) && !isInComment)) return [];
    // Real links have been mended, so this one is an example of their syntax.
    if (before.endsWith("](")) return [];
    const written = found.document.text.slice(start, end);
    const text = asPath(search, found, written) ?? asModule(found, written);
    return text === undefined || text === written ? [] : [{ path, start, end, text }];
  });
}

function asPath({ changes, snapshot }: GapSearch, { path, subject }: OldPath, written: string): string | undefined {
  const root = ROOT.exec(written)?.[0] ?? "";
  const rest = written.slice(root.length);
  // A single word, such as `test`, is too often something else.
  if (/\\|^\//.test(rest) || (!written.includes("/") && extensionOf(rest) === "")) return undefined;
  for (const base of root === "" ? ancestorsOf(path) : [""]) {
    const place = joinPaths(base, rest);
    const isFile = [subject.path, withoutExtension(subject.path)].includes(place);
    if (!isFile && !(subject.kind === "folder" && isWithin(place, subject.path))) continue;
    // A script may change its folder first, and then mean another file whose path ends alike.
    const tail = `/${relativePath(base, place).replace(/^(\.\.?\/)+/, "")}`;
    const isRival = (file: string): boolean => !isWithin(file, subject.path) && `/${file}/`.includes(`${tail}/`);
    if (fileKindOf(path) !== "prose" && snapshot.files().some(isRival)) return undefined;

    const whole = isFile ? (subject.destination ?? "") : movedPath(changes, place);
    const target = isFile && place !== subject.path ? withoutExtension(whole) : whole;
    const from = base === parentOf(path) ? parentOf(movedPath(changes, path)) : movedPath(changes, base);
    const relative = relativePath(from, target).replace(/^\.\//, "");
    const dot = rest.startsWith("./") && !relative.startsWith("../") ? "./" : "";
    return root + dot + relative + (rest.endsWith("/") ? "/" : "");
  }
  return undefined;
}

/** The end of `shop.tasks.send` may be a name in the module. */
function asModule({ subject }: OldPath, written: string): string | undefined {
  if (written.includes("/") || subject.destination === undefined) return undefined;
  // Sphinx shows only the last part of a name that follows a tilde.
  const tilde = written.startsWith("~") ? "~" : "";
  const parts = written.slice(tilde.length).split(".");
  for (let length = parts.length; length > 1; length--) {
    const module = respellModule(parts.slice(0, length).join("."), subject.path, subject.destination);
    if (module !== undefined) return [tilde + module, ...parts.slice(length)].join(".");
  }
  return undefined;
}
