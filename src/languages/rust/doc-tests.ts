// The examples in doc comments are compiled by `cargo test`. Neither `cargo check` nor the server reads them.

import type { Target } from "../../model/target.js";
import { ChangeSet, type Place } from "../../plan/change-set.js";
import { replay } from "../../plan/replay.js";
import { findMentions, findWord } from "../../workspace/mentions.js";
import { isWithin, parentOf } from "../../workspace/paths.js";
import type { Snapshot } from "../../workspace/snapshot.js";
import type { FileSpan } from "../../workspace/text-file.js";
import type { DraftContext } from "../api/language.js";
import type { Refactoring, RenameRequest } from "../api/refactorings.js";
import { ServerNavigator } from "../shared/server/navigator.js";
import { sourcesOf } from "../shared/text/sources.js";
import { textKindAt } from "../shared/tree/text-kinds.js";
import { cratesOf } from "./crates.js";
import { type Address, above, lastName, type ModuleTree } from "./modules.js";
import { rustAnalyzer } from "./server.js";

const FENCED = /^[ \t]*\/\/[/!][ \t]*```+(.*)\r?\n((?:[ \t]*\/\/[/!].*\r?\n)*?)[ \t]*\/\/[/!][ \t]*```/dgm;
const IS_COMPILED = /^(\s*,?\s*(rust|no_run|should_panic|edition\d+))*\s*$/;
const NOT_CODE = /^[ \t]*\/\/[/!]([ \t]*#(?=\s))?|\bextern crate \w+;/gm;

interface DocTest extends FileSpan {
  /** With blanks in place of the comment marks, so that offsets are kept. */
  code: string;
  /** What it calls the library that it documents. */
  library: string;
}

/** Renames the uses in doc tests too. */
export async function renameInDocTests(context: DraftContext, { target, newName }: RenameRequest): Promise<void> {
  const { changes } = context.draft;
  const { uses, unresolved } = await usesInDocTests(context, target, (place) => changes.isEditedAt(place));
  for (const { path, offset } of uses)
    changes.replace({ path, start: offset, end: offset + target.name.length }, newName);
  report(context, target.name, unresolved);
}

/** Makes a plan partial if doc tests use what it reorders or removes. */
export function mindingDocTests<Request extends { target: Target }>(
  refactoring: Refactoring<Request>,
): Refactoring<Request> {
  return async (context, request) => {
    await refactoring(context, request);
    const { changes } = context.draft;
    const { symbol, name } = request.target;
    const isChanged = symbol && changes.overlapsEdit({ path: symbol.path, ...symbol.span });
    if (!isChanged) return;
    const isOurs = ({ path, offset }: Place): boolean => path === symbol.path && offset === symbol.nameSpan.start;
    const { uses } = await usesInDocTests(context, request.target, isOurs);
    report(
      context,
      name,
      uses.filter((place) => !changes.isEditedAt(place)),
    );
  };
}

/** Gives the edits for whole paths to what moves, such as `shop::cart::total`. Other ways to it are reported. */
export function respellInDocTests(
  context: DraftContext,
  tree: ModuleTree,
  relocations: ReadonlyMap<Address, Address>,
): (FileSpan & { text: string })[] {
  return [...relocations].flatMap(([from, to]) => {
    const [root, ...names] = from.replace("()", "").split("::");
    const library = tree.crates.find(({ path }) => path === root)?.name;
    const name = names.at(-1);
    if (!library || !name) return [];
    const [old, text] = [names, to.split("::").slice(1)].map((path) => [library, ...path].join("::")) as [
      string,
      string,
    ];
    const holder = names.length > 1 ? lastName(above(from)) : library;
    const unsure = new RegExp(`\\b${holder}::(\\*|\\{|${name}\\b)${tree.modules.has(from) ? `|\\b${name}::` : ""}`);
    return docTestsMentioning(context.snapshot, name).flatMap(({ path, start, code }) => {
      const rest = code.replaceAll(old, " ".repeat(old.length));
      const left = unsure.test(rest) ? findWord(rest, name) : [];
      report(
        context,
        name,
        left.map((at) => ({ path, offset: start + at })),
      );
      return findWord(code, old).map((at) => ({ path, start: start + at, end: start + at + old.length, text }));
    });
  });
}

function docTestsMentioning(snapshot: Snapshot, word: string): DocTest[] {
  const libraries = cratesOf(snapshot).filter(({ name }) => name);
  return [...findMentions(snapshot, sourcesOf(snapshot, rustAnalyzer), word).keys()].flatMap((path) => {
    const library = libraries.findLast((crate) => isWithin(path, parentOf(crate.path)))?.name;
    return [...snapshot.text(path).matchAll(FENCED)].flatMap(({ 1: info = "", 2: lines = "", indices }) => {
      const [start = 0, end = 0] = indices?.[2] ?? [];
      const code = lines.replace(NOT_CODE, (marks) => " ".repeat(marks.length));
      return library && IS_COMPILED.test(info) && findWord(code, word).length > 0
        ? { path, start, end, code, library }
        : [];
    });
  });
}

/** The server is shown each doc test as a function at the end of its file, and asked where the name leads. */
async function usesInDocTests(
  context: DraftContext,
  { name, symbol }: Target,
  isDeclaration: (place: Place) => boolean,
): Promise<{ uses: Place[]; unresolved: Place[] }> {
  const { snapshot } = context;
  const found: { uses: Place[]; unresolved: Place[] } = { uses: [], unresolved: [] };
  const tests = symbol?.isLocal ? [] : docTestsMentioning(snapshot, name);
  const changes = new ChangeSet(snapshot);
  const ends = new Map<string, number>();
  const mentions = tests.flatMap(({ path, start, code, library }, index) => {
    const length = snapshot.text(path).length;
    const head = `\nmod doc_test_${index} { use crate as ${library}; fn test() {\n`;
    const [end, text] = [ends.get(path) ?? length, `${head}${code}}}\n`];
    changes.replaceVerbatim({ path, start: length, end: length }, text);
    ends.set(path, end + text.length);
    return findWord(code, name).map((at) => ({ path, offset: start + at, inCopy: end + head.length + at }));
  });
  if (mentions.length === 0) return found;

  const shown = { ...context, snapshot: replay(snapshot, [changes.toWorkspaceEdit()]) };
  for (const { path, offset, inCopy } of mentions) {
    if (textKindAt("rust", shown.snapshot.document(path), inCopy) !== "code") continue;
    const { items } = await new ServerNavigator(rustAnalyzer).definitions(shown, { path, offset: inCopy });
    if (items.length === 0) found.unresolved.push({ path, offset });
    else if (items.some((item) => isDeclaration({ path: item.path, offset: item.start })))
      found.uses.push({ path, offset });
  }
  return found;
}

function report({ draft }: DraftContext, name: string, places: readonly Place[]): void {
  const message = `Doc tests may still use ${name} the old way.`;
  for (const { path, offset: start } of places) {
    const span = { start, end: start + (/^\w+/.exec(draft.changes.snapshot.text(path).slice(start))?.[0].length ?? 1) };
    draft.gaps.push({ code: "not_checked", message, remedy: "Run cargo test --doc.", path, span });
  }
}
