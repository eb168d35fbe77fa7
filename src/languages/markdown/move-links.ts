import { baseName, extensionOf, joinPaths, parentOf } from "../../workspace/paths.js";
import type { DraftContext } from "../api/language.js";
import { decodeUrlPath, encodeUrlPath, movedPath, respellPath } from "../shared/text/relative-paths.js";
import { markdownFiles } from "./files.js";

/** Fenced blocks and code spans, in which a link is only an example. */
const CODE =
  /^[ \t>]*(`{3,}|~{3,})[^`\n]*$[\s\S]*?(?:^[ \t>]*\1[`~]*[ \t]*$|(?![\s\S]))|(`+)(?!`)[^\n]*?[^`\n]\2(?!`)/gm;

/** In each, the first group that matched is the destination. */
const LINKS = [
  /\]\(\s*(?:<([^<>\n]+)>|((?:[^\s()]|\([^\s()]*\))+))(?=\s*\)|\s+["'(])/dg,
  /^[ \t>]*\[(?!\^)[^\]\n]+\]:[ \t]*(?:<([^<>\n]+)>|(\S+))(?=[ \t]*$|[ \t]+["'(])/dgm,
  /<(?:a|img|source|video|audio)\s[^<>]*?\b(?:href|src|srcset)=(?:"([^"\n]+)"|'([^'\n]+)')/dg,
];
const NOT_A_PATH = /^([a-z][\w+.-]*:|\/\/|[#?])|\{\{|\$\{/i;

/** Keeps links and images leading to the same files: those to a moved file, and those in one. */
export async function moveLinks(context: DraftContext): Promise<void> {
  const { snapshot, draft } = context;
  if (draft.mentions === "none") return;
  const names = draft.changes.moves.map(({ from }) => baseName(from).replace(/\.md$/, ""));
  for (const path of snapshot.files().filter((file) => markdownFiles.extensions.includes(extensionOf(file)))) {
    const text = snapshot.tryDocument(path)?.text ?? "";
    if (!draft.changes.touches(path) && !text.includes("%") && !names.some((name) => text.includes(name))) continue;
    const prose = text.replace(CODE, (code) => "_".repeat(code.length));
    for (const match of LINKS.flatMap((pattern) => [...prose.matchAll(pattern)])) {
      const [start = 0, end = 0] = match.indices?.[1] ?? match.indices?.[2] ?? [];
      const link = text.slice(start, end);
      if (NOT_A_PATH.test(link)) continue;
      const written = link.replace(/[#?].*/, "");
      const plain = decodeUrlPath(written);
      const mended = linkAfter(context, path, plain);
      if (mended === plain) continue;
      draft.changes.replace(
        { path, start, end: start + written.length },
        written.includes(" ") ? mended : encodeUrlPath(mended),
      );
    }
  }
  draft.affected = new Set();
}

function linkAfter({ snapshot, draft: { changes } }: DraftContext, path: string, link: string): string {
  const isRooted = link.startsWith("/");
  const place = isRooted ? joinPaths(link.slice(1)) : joinPaths(parentOf(path), link);
  const isInside = !place.startsWith("..");
  // Wikis and site generators let a link leave out ".md".
  const isPage = isInside && !snapshot.isFile(place) && snapshot.isFile(`${place}.md`);
  const target = isPage ? movedPath(changes, `${place}.md`).replace(/\.md$/, "") : movedPath(changes, place);
  if (!isRooted) return respellPath(link, parentOf(movedPath(changes, path)), target);
  const exists = isPage || (isInside && (snapshot.isFile(place) || snapshot.isDirectory(place)));
  return exists ? `/${respellPath(link.slice(1), "", target)}` : link;
}
