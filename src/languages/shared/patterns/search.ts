import type { Place } from "../../../plan/change-set.js";
import { findWord } from "../../../workspace/mentions.js";
import type { Span } from "../../../workspace/text-file.js";
import type { DraftContext } from "../../api/language.js";
import type { RewriteRequest } from "../../api/rewrite.js";
import { contains } from "../tree/tree.js";
import { type CodeNode, type Dialect, type PatternFile, walkCode } from "./dialect.js";
import { type Match, Matcher, type Miss } from "./matcher.js";
import type { Pattern } from "./pattern.js";

const FILES_PER_CHECKPOINT = 200;
/** Where nothing matches, this many of the files with some of the pattern's words are read for what comes nearest. */
const FILES_FOR_A_HINT = 50;

export interface FileMatches<Native> {
  file: PatternFile<Native>;
  /** Outer before inner. Each inner one lies in a capture. */
  matches: Match<Native>[];
  /** The uses of the names in `find`, matched or not. */
  uses: { name: string; node: CodeNode<Native> }[];
}

export interface Found<Native> {
  files: FileMatches<Native>[];
  /** The best of the attempts that failed. */
  nearest: (Miss & Place) | undefined;
}

export async function findMatches<Native>(
  context: DraftContext,
  dialect: Dialect<Native>,
  pattern: Pattern<Native>,
  { files, types }: RewriteRequest,
): Promise<Found<Native>> {
  const { snapshot } = context;
  const readable = files.filter((path) => snapshot.tryDocument(path));
  const wordsIn = (path: string): number =>
    [...pattern.words].filter((word) => findWord(snapshot.text(path), word).length > 0).length;
  const targets = pattern.holes.flatMap((hole) => (hole.kind === "name" ? [hole.target] : []));
  // With names, every file that uses one is read, so that the uses which do not match can be listed.
  const naming = new Set(targets.flatMap((target) => dialect.filesNaming?.(target, readable) ?? []));
  const likely = readable.filter((path) =>
    targets.length > 0 ? naming.has(path) : wordsIn(path) === pattern.words.size,
  );

  const found: Found<Native> = { files: [], nearest: undefined };
  await searchFiles(context, dialect, pattern, likely, found);
  await keepTyped(context, dialect, types, found);
  for (const each of found.files) each.matches = withoutOverlaps(each.matches);
  if (found.files.every(({ matches }) => matches.length === 0)) {
    const others = readable.filter((path) => wordsIn(path) > 0);
    const hints: Found<Native> = { files: [], nearest: found.nearest };
    const likelyFirst = found.nearest ? likely : [...new Set([...likely, ...others])];
    await searchFiles(context, dialect, pattern, likelyFirst.slice(0, FILES_FOR_A_HINT), hints, true);
    found.nearest = hints.nearest;
  }
  return found;
}

async function searchFiles<Native>(
  { task, draft }: DraftContext,
  dialect: Dialect<Native>,
  pattern: Pattern<Native>,
  paths: readonly string[],
  found: Found<Native>,
  isForHint = false,
): Promise<void> {
  const names = new Map(pattern.holes.flatMap((hole) => (hole.kind === "name" ? [[hole.name, hole.target]] : [])));
  for (let done = 0; done < paths.length; done += FILES_PER_CHECKPOINT) {
    await task.checkpoint(`Matching the pattern in ${paths.length} files`);
    for (const file of dialect.open(paths.slice(done, done + FILES_PER_CHECKPOINT))) {
      const own: FileMatches<Native> = { file, matches: [], uses: [] };
      const matcher = new Matcher(pattern, file);
      // The uses of a name may be anywhere, and what comes nearest may lack a word.
      const holdsWords = names.size > 0 || isForHint ? () => true : wordTest(file.root.source, pattern.words);
      walkCode(file.root, (node) => {
        if (!holdsWords(node)) return false;
        const match = node === file.root ? undefined : matcher.at(node);
        if (match) own.matches.push(match);
        else if (matcher.wasCutShort) {
          const message = "The pattern has too many ways to match here, so it was not tried to the end.";
          const span = { start: node.start, end: node.end };
          draft.gaps.push({ code: "analysis_bound", message, remedy: "Use fewer $$$.", path: file.path, span });
        } else if (matcher.miss.agreed > (found.nearest?.agreed ?? 0))
          found.nearest = { ...matcher.miss, path: file.path, offset: node.start };
        for (const [name, target] of names) if (file.means?.(node.native, target)) own.uses.push({ name, node });
        return true;
      });
      if (own.matches.length + own.uses.length > 0) found.files.push(own);
    }
  }
}

/** Tells whether a span holds each of the words, so that most of a tree need not be read. */
function wordTest(text: string, words: ReadonlySet<string>): (span: Span) => boolean {
  const cursors = [...words].map((word) => ({ offsets: findWord(text, word), next: 0 }));
  // Spans come in source order.
  return ({ start, end }) =>
    cursors.every((cursor) => {
      while ((cursor.offsets[cursor.next] ?? start) < start) cursor.next++;
      return (cursor.offsets[cursor.next] ?? end) < end;
    });
}

/** Drops the matches whose captures lack their types. One of unknown type is left too, and said to be. */
async function keepTyped<Native>(
  { draft }: DraftContext,
  dialect: Dialect<Native>,
  types: ReadonlyMap<string, string>,
  found: Found<Native>,
): Promise<void> {
  const asked = found.files.flatMap(({ file: { path }, matches }) =>
    matches.flatMap((match) =>
      match.captures.flatMap(({ name, nodes }) => {
        const type = types.get(name);
        return type === undefined
          ? []
          : nodes.map(({ native, start }) => ({ path, node: native, type, name, start, match }));
      }),
    ),
  );
  if (asked.length === 0) return;
  const answers = (await dialect.haveTypes?.(asked)) ?? [];
  const dropped = new Set<Match<Native>>();
  for (const [index, { path, type, name, start, match }] of asked.entries()) {
    if (answers[index]) continue;
    dropped.add(match);
    const place = { path, offset: start };
    found.nearest = { ...place, agreed: Number.POSITIVE_INFINITY, reason: `its $${name} is not known to be ${type}` };
    if (answers[index] === undefined)
      draft.warn("not_rewritten", `This fits the pattern, but the type of $${name} is not known.`, place);
  }
  for (const each of found.files) each.matches = each.matches.filter((match) => !dropped.has(match));
}

/** A match that lies in the fixed part of another is replaced with that. */
function withoutOverlaps<Native>(matches: readonly Match<Native>[]): Match<Native>[] {
  const open: Match<Native>[] = [];
  return matches.filter((match) => {
    while (open.length > 0 && !contains((open.at(-1) as Match<Native>).node, match.node)) open.pop();
    const outer = open.at(-1);
    if (outer && !outer.captures.some(({ nodes }) => nodes.some((node) => contains(node, match.node)))) return false;
    open.push(match);
    return true;
  });
}
