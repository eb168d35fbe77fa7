// Strings in sources that spell the path of a file or folder, other than as a module's specifier.

import * as ts from "typescript/ast";
import { baseName, extensionOf, joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { FileSpan } from "../../../../workspace/text-file.js";
import type { Context } from "../../../api/language.js";
import { maskNames, oddNamesIn } from "../../../shared/text/odd-names.js";
import { isRelative } from "../../../shared/text/relative-paths.js";
import { parseFile } from "../../compiler/parse.js";
import { dottedName, moduleReferencesIn } from "../../modules/module-references.js";
import { ownFolderPathsIn } from "../../modules/own-folder-paths.js";
import { meaningOfPath, type PathMeaning } from "../../modules/written-paths.js";
import { layoutOf } from "../../projects/layouts.js";
import { constantValueOf } from "../../scopes/variables.js";
import { isQuoted, nodeAt } from "../../syntax/nodes.js";
import { roughSpecifiers } from "../../syntax/rough-specifiers.js";

const PATH_CHARACTER = /[\p{ID_Continue}$@~+./[\]-]/u;
const QUOTED_WORD = /(?<=["'`])[\w$@~+./[\]-]+(?=["'`?#])/g;
/** Words that a command or a list of paths does not hold. */
const SENTENCE = /(?<=[\s"'`])(the|is|are|was|for|see|to|of|has|not|must|should|please)\s/i;
const SPEAKS = /^(console\.\w+|\w*Error|(describe|it|test|suite)(\.\w+)?)$/;

export interface PathString extends FileSpan {
  target: string;
  written: string;
  /** The folder that it starts from. Undefined where only its end is written out. */
  from: string | undefined;
  /** `own folder`: it is built on `__dirname` or the like. */
  kind: "string" | "own folder";
}

/** The paths in `files` that lead to one of `targets`, and all the paths in `holders`. */
export function findPathStrings(
  context: Context,
  targets: ReadonlySet<string>,
  holders: ReadonlySet<string> = new Set(),
  files: readonly string[] = layoutOf(context).sources,
): PathString[] {
  const words = new Set([...targets].flatMap(wordsFor));
  const anyWord = new RegExp(`(?<![\\w-])(?:${[...words].map(escapeRegExp).join("|")})(?![\\w-])`, "g");
  const odd = oddNamesIn(context.snapshot.files());
  const joinedTails = tailFinder(targets);
  return files.flatMap((path) => {
    const document = context.snapshot.tryDocument(path);
    if (!document) return [];
    const { text } = document;
    const hits = [...text.matchAll(anyWord), ...(holders.has(path) ? text.matchAll(QUOTED_WORD) : [])];
    const masked = hits.length > 0 ? maskNames(text, odd) : text;
    const tokens = new Map(hits.map(({ index }) => tokenAt(text, masked, index)));
    const isWanted = (target: string): boolean => target !== path && (targets.has(target) || holders.has(path));
    let tree: Tree | undefined;
    return [...tokens].flatMap(([start, written]): PathString[] => {
      const place = { path, start, end: start + written.length, written };
      const isWhole = /^(["'`])\1$/.test(text.charAt(start - 1) + text.charAt(place.end));
      const lead = text.slice(Math.max(0, start - 200), start);
      // Most are plain imports, and need no parsing.
      if (isWhole && /\bfrom\s*["']$/.test(lead) && roughSpecifiers(document).includes(written)) return [];
      const mayBeJoined =
        isWhole && /\b(join|resolve)\([^\n]*$|,\s*["'`]$/.test(lead) && /\b(join|resolve)\(/.test(text);
      const meaning = looksLikePath(written) ? meaningOf(context, path, written) : undefined;
      if (!(meaning && isWanted(meaning.target)) && !mayBeJoined) return [];

      tree ??= treeOf(context, path);
      const within = ({ start: from, end }: { start: number; end: number }): boolean => from <= start && start < end;
      if (tree.references.some(within)) return [];
      const own = tree.ownPaths.find(within);
      if (own?.target !== undefined)
        return isWanted(own.target) ? [{ ...place, target: own.target, from: parentOf(path), kind: "own folder" }] : [];
      const node = nodeAt(tree.sourceFile, start);
      const isText = (isQuoted(node) || ts.isTemplateLiteralToken(node)) && node.getStart() < start;
      if (meaning && isWanted(meaning.target)) {
        if (!isText || isSpoken(node)) return [];
        return [{ ...place, target: meaning.target, from: meaning.from, kind: "string" }];
      }
      const joined = isText && !meaning ? joinedPathAt(node) : undefined;
      return (joined === undefined ? [] : joinedTails(joined))
        .filter(isWanted)
        .map((target) => ({ ...place, written: joined ?? written, target, from: undefined, kind: "string" }));
    });
  });
}

type Tree = ReturnType<typeof treeOf>;

function treeOf(
  context: Context,
  path: string,
): {
  sourceFile: ts.SourceFile;
  references: ReturnType<typeof moduleReferencesIn>;
  ownPaths: ReturnType<typeof ownFolderPathsIn>;
} {
  const sourceFile = parseFile(context, path);
  const ownPaths = ownFolderPathsIn(context.snapshot, path, sourceFile);
  return { sourceFile, references: moduleReferencesIn(sourceFile), ownPaths };
}

/** `src/jobs.nightly` names the export of a file, as hosts of functions spell it. */
function meaningOf(context: Context, holder: string, written: string): PathMeaning | undefined {
  const meaning = meaningOfPath(context, holder, written);
  // "/users" and "a/b" are as likely to be a URL or a key, unless they name a file in full or start from the root.
  if (meaning)
    return extensionOf(written) !== "" || isRelative(written) || isFromRoot(written, meaning) ? meaning : undefined;
  const name = extensionOf(written).slice(1);
  const module = name === "" ? undefined : meaningOfPath(context, holder, written.slice(0, -name.length - 1));
  const text =
    module && layoutOf(context).ownerOf(module.target) ? context.snapshot.tryDocument(module.target)?.text : "";
  return written.includes("/") && name.length > 4 && text?.includes(name) ? module : undefined;

  function isFromRoot(text: string, { from }: PathMeaning): boolean {
    return !text.startsWith("/") && (from === "" || from === layoutOf(context).packageOf(holder)?.directory);
  }
}

function looksLikePath(written: string): boolean {
  return /\w/.test(written) && (written.includes("/") || /\w\.\w+$/.test(written));
}

/** The words that a path must hold to lead to a file. */
function wordsFor(target: string): string[] {
  const stem = baseName(target).replace(/(?<=.)\..*/, "");
  return stem === "index" && parentOf(target) !== "" ? [stem, baseName(parentOf(target))] : [stem];
}

function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
}

function tokenAt(text: string, masked: string, offset: number): [start: number, written: string] {
  let [start, end] = [offset, offset];
  while (offset - start < 300 && PATH_CHARACTER.test(masked.charAt(start - 1))) start--;
  while (end - offset < 300 && PATH_CHARACTER.test(masked.charAt(end))) end++;
  return [start, text.slice(start, end).replace(/(?<=\w)\.$/, "")];
}

/** The path in `join(somewhere, "a", "b.txt")`, at its last argument. */
function joinedPathAt(node: ts.Node): string | undefined {
  const call = node.parent;
  if (!ts.isCallExpression(call) || call.arguments.at(-1) !== node) return undefined;
  if (!joinsPaths(call) || call.arguments.length < 2) return undefined;
  return joinPaths(...lastSegmentsOf(call)).replace(/^(\.\.\/|\/)+/, "");
}

function joinsPaths(node: ts.Node): node is ts.CallExpression {
  return ts.isCallExpression(node) && /^(\w+\.)?(join|resolve)$/.test(dottedName(node.expression) ?? "");
}

/** As far back as they are written out, in the call or in the constant that it starts from. */
function lastSegmentsOf({ arguments: parts, pos }: ts.CallExpression): string[] {
  const computed = parts.findLastIndex((each) => !isQuoted(each));
  const start = computed === 0 ? knownValueOf(parts[0] as ts.Node) : undefined;
  const before = start && start.end <= pos && joinsPaths(start) ? lastSegmentsOf(start) : [];
  return [...before, ...parts.slice(computed + 1).flatMap((each) => (isQuoted(each) ? [each.text] : []))];
}

/** For `source`, and for `paths.source`. */
function knownValueOf(name: ts.Node): ts.Node | undefined {
  if (!ts.isPropertyAccessExpression(name)) return constantValueOf(name);
  const holder = knownValueOf(name.expression);
  const members =
    holder && ts.isObjectLiteralExpression(holder) ? holder.properties.filter(ts.isPropertyAssignment) : [];
  return members.find((each) => each.name.getText() === name.name.text)?.initializer;
}

function tailFinder(targets: ReadonlySet<string>): (tail: string) => string[] {
  return (tail) => [...targets].filter((target) => `/${target}`.endsWith(`/${tail}`));
}

/** A message or a title. */
function isSpoken(text: ts.Node): boolean {
  const { parent } = ts.findAncestor(text, ts.isTemplateExpression) ?? text;
  const isCall = ts.isCallExpression(parent) || ts.isNewExpression(parent);
  return (isCall && SPEAKS.test(dottedName(parent.expression) ?? "")) || SENTENCE.test(text.getText());
}
