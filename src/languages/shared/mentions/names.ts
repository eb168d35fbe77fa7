import type { FileSymbol } from "../../../model/file-symbols.js";
import type { SymbolSubject } from "../../../plan/subject.js";
import { findWord } from "../../../workspace/mentions.js";
import { ancestorsOf, joinPaths } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { GapSearch } from "../../api/gaps.js";
import type { Context } from "../../api/language.js";
import { symbolsOf } from "../../api/symbols.js";
import { type SearchedFiles, searchedFiles } from "../gaps/searched-files.js";
import { areKindred, fileKindOf } from "../text/file-kinds.js";
import { findWords, isDistinctive, textAround } from "../text/word-search.js";
import {
  type CodeBlock,
  codeBlocksIn,
  currentClassAt,
  currentModuleAt,
  isInInlineCode,
  isInStringOrComment,
  opensReference,
} from "./doc-text.js";
import { endsWithParts, modulePartsOf, type Respelling, respellModule } from "./respelling.js";

const QUALIFIER = /(?:[\p{ID_Continue}$]+(?:\.|::|#))*$/u;

/** A declaration, as documentation addresses it. */
interface Addressed {
  subject: SymbolSubject;
  symbol: FileSymbol | undefined;
  /** The parts of its module's name. */
  module: string[];
  /** The classes and namespaces around it. */
  holders: string[];
  /** Whether nothing else in the workspace is declared with its name. */
  isUnique(): Promise<boolean>;
  /** Whether an import in an example is of this workspace. */
  isOwnSpecifier(specifier: string): boolean;
}

/** One place that spells its name. */
interface Spelling {
  path: string;
  text: string;
  start: number;
  /** The parts of the dotted name before it. */
  qualifier: string[];
  /** Its line, before the whole dotted name and after it. */
  before: string;
  after: string;
  block: CodeBlock | undefined;
  /** Whether it is known to be in documentation or a comment. */
  isProse: boolean;
}

/** The mentions of a renamed or moved symbol that should follow it. `after` is the result of the step. */
export async function respellName(
  search: GapSearch,
  after: Context,
  subject: SymbolSubject,
  { sources, others }: SearchedFiles,
  everyWord: boolean,
): Promise<Respelling[]> {
  const { snapshot } = search;
  const { name, site, newName } = subject;
  const symbol = (await symbolsOf(search, site.path)).withNameAt(site.start);
  const own = search.mentions.filter((each) => each.subject === subject);
  const prose = new Set(own.flatMap(({ isInComment, path, start }) => (isInComment ? `${start}:${path}` : [])));
  const reported = new Set(own.map(({ path, start }) => `${start}:${path}`));
  let unique: Promise<boolean> | undefined;
  const addressed: Addressed = {
    subject,
    symbol,
    module: modulePartsOf(site.path),
    holders: symbol?.container?.split(".") ?? [],
    isUnique: () => (unique ??= isDeclaredNowhere(after, name, site.path)),
    isOwnSpecifier: (specifier) =>
      /^(\.|[@~]\/|[$#])/.test(specifier) || namesOwnPackage(snapshot, site.path, specifier),
  };

  const respellings: Respelling[] = [];
  const checked = new Set(sources);
  const files = symbol?.isLocal ? [site.path] : [...others, ...sources.filter((path) => areKindred(path, site.path))];
  for (const { path, document, offsets } of findWords(snapshot, files, [name])) {
    const { text } = document;
    const isDoc = fileKindOf(path) === "prose";
    let blocks: CodeBlock[] | undefined;
    for (const start of offsets) {
      const place = { path, start, end: start + name.length };
      if (search.isEdited(place)) continue;
      const line = textAround(text, start, name.length);
      const lead = QUALIFIER.exec(line.before)?.[0] ?? "";
      const isProse = isDoc || prose.has(`${start}:${path}`);
      blocks ??= isProse ? codeBlocksIn(text) : undefined;
      const spelling: Spelling = {
        path,
        text,
        start,
        qualifier: lead.split(/\.|::|#/).slice(0, -1),
        before: line.before.slice(0, line.before.length - lead.length),
        after: line.after,
        block: isProse ? blocks?.find((each) => each.start <= start && start < each.end) : undefined,
        isProse,
      };
      if (newName === undefined) {
        respellings.push(...respellMoved(addressed, spelling));
        continue;
      }
      // In a source, a name that was not reported is one that a checker bound to something else.
      const isAnyWord = everyWord && (!checked.has(path) || reported.has(`${start}:${path}`));
      if ((isAnyWord && isProse) || (await refersTo(addressed, spelling)))
        respellings.push({ ...place, text: newName });
      else if (isAnyWord) respellings.push({ ...place, text: newName, mayChangeBehaviour: true });
    }
  }
  return respellings;
}

async function refersTo(addressed: Addressed, spelling: Spelling): Promise<boolean> {
  const { subject, symbol, holders, module } = addressed;
  const { path, text, start, qualifier, before, after, block, isProse } = spelling;
  if (symbol?.isLocal) return documentsParameter(symbol, spelling);
  const isReference = opensReference(before);
  // In code, `rows[i][total]` is no Markdown reference.
  if (!isProse && (!isReference || before.endsWith("]["))) return false;
  // A path or an address only looks like a dotted name.
  if (/[/\\-]$/.test(before) || /^([/\\-]\w|\.(py|[cm]?[jt]sx?|md|rst|json|html)\b)/.test(after)) return false;
  if (block) return refersInCode(addressed, spelling, block);
  if (qualifier.length > 0 && isOwnQualifier(addressed, qualifier))
    return isReference || isFullyKnown(addressed, spelling);

  if (isReference && qualifier.length === 0) {
    const isInHolder =
      path === subject.site.path &&
      symbol?.parent &&
      symbol.parent.span.start <= start &&
      start < symbol.parent.span.end;
    if (holders.length > 0)
      return isInHolder || (currentClassAt(text, start) ?? (await holderIfUnique(addressed))) === holders.at(-1);
    const current = currentModuleAt(text, start);
    if (path === subject.site.path || (current !== undefined && endsWithParts(module, current.split(".")))) return true;
    return (current === undefined || isOwnQualifier(addressed, current.split("."))) && addressed.isUnique();
  }
  if (!isInInlineCode(before, after) || qualifier.length > (holders.length > 0 ? 1 : 0)) return false;
  // A common word in backticks is as likely a command, a key or a value.
  const looksLikeCode =
    isDistinctive(subject.name) || /^[(<]/.test(after) || (holders.length === 0 && /^\p{Lu}\p{Ll}/u.test(subject.name));
  return looksLikeCode && (holders.length === 0 || isAboutHolder(addressed, spelling)) && addressed.isUnique();
}

/** Whether the parts before a name lead to it: its module or a package above that, and then what holds it. */
function isOwnQualifier({ module, holders }: Addressed, qualifier: readonly string[]): boolean {
  if (endsWithParts([...module, ...holders], qualifier)) return true;
  if (!endsWithParts(qualifier, holders)) return false;
  const head = qualifier.slice(0, qualifier.length - holders.length);
  return module.some((_, length) => length > 0 && endsWithParts(module.slice(0, length), head));
}

/** Two modules may end alike, and `cart.total` may be a variable's field, so a short name needs to be the only one. */
async function isFullyKnown(addressed: Addressed, { qualifier }: Spelling): Promise<boolean> {
  const isLong = qualifier.length > 1 && endsWithParts([...addressed.module, ...addressed.holders], qualifier);
  return isLong || addressed.holders.length > 0 || addressed.isUnique();
}

async function holderIfUnique(addressed: Addressed): Promise<string | undefined> {
  return (await addressed.isUnique()) ? addressed.holders.at(-1) : undefined;
}

function isAboutHolder({ holders, subject }: Addressed, { path, text }: Spelling): boolean {
  return path === subject.site.path || findWord(text, holders.at(-1) ?? "").length > 0;
}

async function refersInCode(addressed: Addressed, spelling: Spelling, block: CodeBlock): Promise<boolean> {
  const { subject, holders, module } = addressed;
  const { text, qualifier, before, after } = spelling;
  if (block.extension !== undefined && !areKindred(`a${block.extension}`, subject.site.path)) return false;
  if (qualifier.length > 0 && isOwnQualifier(addressed, qualifier)) return isFullyKnown(addressed, spelling);
  if (isInStringOrComment(before)) return false;
  const name = subject.name.replaceAll("$", "\\$");
  if (holders.length > 0) {
    const isRead = qualifier.length > 0 || before.endsWith(".");
    // Without types, `items.map(…)` could be anyone's.
    const isTelling = isDistinctive(subject.name) || qualifier.at(-1)?.toLowerCase() === holders.at(-1)?.toLowerCase();
    const isMade = new RegExp(`\\b${qualifier.at(-1)}\\s*:?=\\s*(new\\s+)?${holders.at(-1)}\\b`).test(text);
    return isRead && (isMade || (isTelling && isAboutHolder(addressed, spelling) && addressed.isUnique()));
  }
  const code = text.slice(block.start, block.end);
  const isKey = /^\s*(:|=(?![=>]))/.test(after);
  const isDeclared = new RegExp(
    `\\b(def|class|function|const|let|var|fn|func|for|as)\\s+${name}\\b|^[\\s>.]*${name}\\s*=[^=]`,
    "m",
  ).test(code);
  if (qualifier.length > 0 || before.endsWith(".") || isKey || isDeclared) return false;
  const imports = new RegExp(
    `from\\s+([\\w.]+)\\s+import\\s+(?:\\([^)]*|[^\\n(]*)\\b${name}\\b|import\\s[^;"']*\\b${name}\\b[^;"']*["']([^"']+)`,
  );
  const [, dotted, specifier] = imports.exec(code) ?? imports.exec(text) ?? [];
  if (dotted !== undefined)
    return (
      endsWithParts(module, dotted.split(".")) || (isOwnQualifier(addressed, dotted.split(".")) && addressed.isUnique())
    );
  if (specifier !== undefined) return addressed.isOwnSpecifier(specifier) && addressed.isUnique();
  return block.extension !== undefined && (isDistinctive(subject.name) || /^[(<]/.test(after)) && addressed.isUnique();
}

/** `:param name:`, `@param name`, or an entry of a Google or NumPy docstring, in the function's own text. */
function documentsParameter(
  { parent, noun }: FileSymbol,
  { text, start, before, after, qualifier }: Spelling,
): boolean {
  if (!parent || noun !== "parameter" || qualifier.length > 0) return false;
  const holder = parent.name === "__init__" ? (parent.parent ?? parent) : parent;
  const others = holder.children.filter((child) => child !== parent && !child.isLocal);
  const isInside = ({ span }: FileSymbol): boolean => span.start <= start && start < span.end;
  const lead = text.slice(start, parent.span.start);
  const isInComment =
    start < parent.span.start &&
    lead
      .split("\n")
      .slice(1, -1)
      .every((line) => /^\s*(\/?\*|\/\/|@|\[)/.test(line));
  if (
    !isInComment &&
    (!isInside(holder) ||
      others.some(isInside) ||
      parent.children.some((child) => child.children.length > 0 && isInside(child)))
  )
    return false;
  if (/:(param|parameter|arg|keyword|type)\s+(\S.*\s)?\\?\*{0,2}$/.test(before)) return after.startsWith(":");
  if (/@param\s+$|<param(ref)? name="$/.test(before)) return true;
  const section =
    /\b(Args|Arguments|Parameters|Returns|Raises|Attributes|Examples?|Yields)(:|\s*\n\s*-{3,})(?![\s\S]*("""|'''))/g;
  const heading = [...text.slice(holder.span.start, start).matchAll(section)].at(-1)?.[1];
  return /^(Arg|Param)/.test(heading ?? "") && /^\s*\**$/.test(before) && /^\s*(\(.*\))?\s*:/.test(after);
}

/** A moved symbol keeps its name, so it is the module before it, or in its import, that changes. */
function respellMoved({ subject, holders }: Addressed, spelling: Spelling): Respelling[] {
  const { path, start, qualifier, before, after, isProse } = spelling;
  const { site, destination } = subject;
  if (destination === undefined || holders.length > 0 || (!isProse && !opensReference(before))) return [];
  if (!isProse && before.endsWith("][")) return [];
  const imported = /^\s*(as \w+\s*)?$/.test(after) ? /\bfrom ([\w.]+) import $/.exec(before)?.[1] : undefined;
  const written = imported ?? qualifier.join(".");
  const end = start - (imported === undefined ? 1 : " import ".length);
  const isTelling = written.includes(".") || imported !== undefined || opensReference(before);
  const text =
    isTelling && spelling.text.endsWith(written, end) ? respellModule(written, site.path, destination) : undefined;
  return text === undefined ? [] : [{ path, start: end - written.length, end, text }];
}

function namesOwnPackage(snapshot: Snapshot, path: string, specifier: string): boolean {
  return [...ancestorsOf(path)].some((folder) => {
    const name = /"name"\s*:\s*"([^"]+)"/.exec(
      snapshot.tryDocument(joinPaths(folder, "package.json"))?.text ?? "",
    )?.[1];
    return name !== undefined && `${specifier}/`.startsWith(`${name}/`);
  });
}

async function isDeclaredNowhere(after: Context, name: string, home: string): Promise<boolean> {
  const { sources } = await searchedFiles(after);
  for (const { path } of findWords(
    after.snapshot,
    sources.filter((each) => areKindred(each, home)),
    [name],
  )) {
    const { all } = await symbolsOf(after, path);
    if (all.some((symbol) => symbol.name === name && !symbol.isLocal)) return false;
  }
  return true;
}
