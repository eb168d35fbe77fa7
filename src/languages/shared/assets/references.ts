// Moving src/colours.css to src/theme/colours.css:
//
//   @import "./colours.css";          →   @import "./theme/colours.css";          in a style sheet
//   url(img/sea.png)                  →   url(../img/sea.png)                     in the moved file
//   <link href="/src/colours.css">    →   <link href="/src/theme/colours.css">    in a page

import type { ChangeSet } from "../../../plan/change-set.js";
import { replay } from "../../../plan/replay.js";
import { baseName, extensionOf, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { FileSpan, TextFile } from "../../../workspace/text-file.js";
import type { Context, DraftContext } from "../../api/language.js";
import { buildOutputMatcher } from "../../api/lookup.js";
import { fileKindOf } from "../text/file-kinds.js";
import { decodeUrlPath, encodeUrlPath, isRelative, movedPath } from "../text/relative-paths.js";
import { assetsInPage } from "./pages.js";
import { type AssetRequest, AssetResolver, type Resolved } from "./resolver.js";
import { assetsInStyles } from "./style-sheets.js";

const HOLDER = /\.(p?css|s[ac]ss|less|styl|html?|vue|svelte|astro)$/i;
/** A server renders these at an address that their path does not tell. */
const RENDERED = /(^|\/)(templates|views)\/.*\.html?$/i;
/** A scheme, a host, a fragment, or a part that a template fills in. */
const NO_PATH = /^([a-z][\w+.-]*:|\/\/|#(?![\w-]*\/)|$)|[{}<]/i;

type Written = AssetRequest & FileSpan & { isRaw: boolean };

export interface AssetReference extends Written {
  resolved: Resolved | undefined;
}

const known = new WeakMap<TextFile, Omit<Written, "path">[]>();

/** The paths in those style sheets and pages that are among `paths`, or may name one of them. */
export async function assetReferences(context: Context, paths: readonly string[]): Promise<AssetReference[]> {
  const { snapshot } = context;
  const holders = snapshot
    .files()
    .filter((file) => HOLDER.test(file) && !RENDERED.test(file) && fileKindOf(file) !== "generated");
  if (holders.length === 0 || paths.length === 0) return [];
  const isOutput = await buildOutputMatcher(context);
  const [given, words] = [new Set(paths), [...new Set(paths.flatMap(wordsFor))]];
  const written = holders.flatMap((path) => {
    const document = isOutput(path) ? undefined : snapshot.tryDocument(path);
    if (!document || !(given.has(path) || words.some((word) => document.text.includes(word)))) return [];
    const found = known.get(document) ?? writtenIn(path, document.text);
    known.set(document, found);
    return found.map((each) => ({ ...each, path }));
  });
  if (written.length === 0) return [];
  const resolver = await AssetResolver.of(context);
  return written.map((each) => ({ ...each, resolved: resolver.resolve(each) }));
}

/** The files that pages load as scripts. */
export function pageScripts(snapshot: Snapshot): string[] {
  const resolver = new AssetResolver(snapshot, []);
  return snapshot
    .files()
    .filter(
      (path) => /\.html?$/i.test(path) && !RENDERED.test(path) && snapshot.tryDocument(path)?.text.includes("<script"),
    )
    .flatMap((path) => writtenIn(path, snapshot.text(path)).map((each) => ({ ...each, path })))
    .flatMap((each) => (each.kind === "script" && resolver.resolve(each)?.target) || []);
}

/** The references that would no longer lead to their file after these changes, each with a path that would. */
export async function brokenBy(
  context: Context,
  changes: ChangeSet,
  references: readonly AssetReference[],
): Promise<{ reference: AssetReference; respelled: string | undefined }[]> {
  const open = references.filter(
    (each) => each.resolved && changes.pathAfter(each.path) !== undefined && !changes.overlapsEdit(each),
  );
  if (open.length === 0 || changes.moves.length === 0)
    return open.flatMap((reference) => (isRemoved(changes, reference) ? { reference, respelled: undefined } : []));
  const after = await AssetResolver.of({ ...context, snapshot: replay(context.snapshot, [changes.toWorkspaceEdit()]) });
  return open.flatMap((reference) => {
    const { resolved } = reference;
    if (!resolved || isRemoved(changes, reference)) return { reference, respelled: undefined };
    const [request, target] = [
      { ...reference, path: movedPath(changes, reference.path) },
      movedPath(changes, resolved.target),
    ];
    return after.resolve(request)?.target === target
      ? []
      : { reference, respelled: after.spell(request, resolved, target) };
  });
}

/** Respells what the draft's moves break. What cannot be respelled is left to the search for gaps. */
export async function mendAssets(context: DraftContext, moved: readonly string[]): Promise<void> {
  const { snapshot, draft } = context;
  const { changes } = draft;
  const references = await assetReferences(context, [...moved, ...moved.map((path) => movedPath(changes, path))]);
  for (const { reference, respelled } of await brokenBy(context, changes, references)) {
    if (respelled === undefined) continue;
    const isEncoded =
      !reference.isRaw || snapshot.text(reference.path).slice(reference.start, reference.end).includes("%");
    const text = isEncoded ? encodeUrlPath(respelled) : respelled;
    const unsafe = isEncoded ? /["'(),&]/g : /["']/g;
    keepNamespace(context, reference, respelled);
    changes.replace(
      reference,
      text.replace(unsafe, (each) => (isEncoded ? `%${each.charCodeAt(0).toString(16).toUpperCase()}` : `\\${each}`)),
    );
  }
}

/** `@use "vars"` offers its members as `vars.$name`, after the name of the file. */
function keepNamespace({ snapshot, draft }: DraftContext, reference: AssetReference, respelled: string): void {
  const { path, start, end, written } = reference;
  const text = snapshot.text(path);
  const [was, is] = [written, respelled].map((each) => baseName(each).replace(/^_|\..*/g, ""));
  const isNamedByFile =
    /@use\s*["']$/.test(text.slice(Math.max(0, start - 20), start)) && !/^["']\s*as\b/.test(text.slice(end));
  if (isNamedByFile && was !== is && text.includes(`${was}.`, end))
    draft.changes.replace({ path, start: end + 1, end: end + 1 }, ` as ${was}`);
}

/** Whether a path that leads to no file yet, such as one into a build, starts from a folder that its file leaves. */
export function isLeftBehind(changes: ChangeSet, { path, written, resolved, mayBeRelative }: AssetReference): boolean {
  if (resolved || !mayBeRelative || !isRelative(written) || extensionOf(written) === "") return false;
  const now = changes.pathAfter(path);
  return (
    now !== undefined && joinPaths(parentOf(now), written) !== movedPath(changes, joinPaths(parentOf(path), written))
  );
}

function isRemoved(changes: ChangeSet, { resolved }: AssetReference): boolean {
  return resolved !== undefined && changes.pathAfter(resolved.target) === undefined;
}

/** A word that any path to a file holds, however it is encoded. */
function wordsFor(path: string): string[] {
  const wordOf = (file: string): string => /[a-z\d]+/i.exec(baseName(file))?.[0] ?? "";
  return wordOf(path) === "index" ? ["index", wordOf(parentOf(path))] : [wordOf(path)];
}

function writtenIn(path: string, text: string): Omit<Written, "path">[] {
  const dialect = extensionOf(path).slice(1);
  const isPage = /^(html?|vue|svelte|astro)$/.test(dialect);
  const { assets, hasBase } = isPage
    ? assetsInPage(text, !dialect.startsWith("htm"))
    : { assets: assetsInStyles(text, dialect), hasBase: false };
  return assets.flatMap(({ start, end, kind, isRaw }) => {
    const whole = text.slice(start, end);
    if (NO_PATH.test(whole)) return [];
    const raw = whole.replace(/(?<=.)[?#].*/s, "");
    const written = decodeUrlPath(raw.replace(/\\(.)/g, "$1"));
    // Svelte and Astro leave a URL in an attribute to the browser, which starts from the address of the page.
    const isLeftToBrowser =
      /^(svelte|astro)$/.test(dialect) &&
      kind === "url" &&
      /=\s*["']?$/.test(text.slice(Math.max(0, start - 4), start));
    return { start, end: start + raw.length, kind, isRaw, written, mayBeRelative: !hasBase && !isLeftToBrowser };
  });
}
