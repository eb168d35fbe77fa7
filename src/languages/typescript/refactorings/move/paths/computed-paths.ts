import * as ts from "typescript/ast";
import { extensionOf, joinPaths, parentOf } from "../../../../../workspace/paths.js";
import type { DraftContext } from "../../../../api/language.js";
import { isRelative, movedPath, relativePath, respellPath } from "../../../../shared/text/relative-paths.js";
import { dottedName } from "../../../modules/module-references.js";
import { leadsToOwnFolder, type OwnFolderPath, ownFolderPathsIn } from "../../../modules/own-folder-paths.js";
import { isQuoted, spanOf, walk } from "../../../syntax/nodes.js";

const MAY_COMPUTE =
  /\b(import|require|URL)\s*\(|\.(glob|context)\b|__(dir|file)name|import\.meta\.((dir|file)name|url)/;

/**
 * A path that is put together at run time, such as import(`./locales/${name}.js`), follows as far as its folder is
 * written out. What cannot be known is a gap.
 */
export function mendComputedPaths(context: DraftContext, path: string, sourceFile: ts.SourceFile): void {
  if (!MAY_COMPUTE.test(sourceFile.text)) return;
  const { draft } = context;
  const isRelocated = parentOf(movedPath(draft.changes, path)) !== parentOf(path);
  const ownPaths = ownFolderPathsIn(context.snapshot, path, sourceFile);
  for (const each of ownPaths) {
    if (!mendOwnFolderPath(context, path, folderOfGlob(context, path, each) ?? each) && isRelocated)
      warn(context, path, each.node, "starts from this file's folder, which changes");
  }
  walk(sourceFile, (node) => {
    if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return;
    const [first, second] = node.arguments ?? [];
    if (!first || ownPaths.some((each) => each.node === first)) return;
    const callee = node.expression.kind === ts.SyntaxKind.ImportKeyword ? "import" : dottedName(node.expression);
    const isUrl = callee === "URL" && second !== undefined && dottedName(second) === "import.meta.url";
    if (callee === "import.meta.glob" || callee === "require.context") {
      for (const pattern of ts.isArrayLiteralExpression(first) ? first.elements : [first])
        mendFolder(context, path, pattern, callee === "require.context");
    } else if ((callee === "import" || callee === "require" || isUrl) && !isQuoted(first)) {
      if (!mendFolder(context, path, first, false) && isRelocated && !isAbsolute(first))
        warn(context, path, first, "starts from this file's folder if it is relative");
    } else if (isRelocated && callee?.endsWith("fileURLToPath") && dottedName(first) === "import.meta.url") {
      if (!leadsToOwnFolder(node)) warn(context, path, node, "starts from this file's folder, which changes");
    }
  });
}

/** As `join(process.cwd(), name)` and `pathToFileURL(file).href`, which mean the same from any folder. */
function isAbsolute(expression: ts.Node): boolean {
  return /^(\w+\.)?(resolve|pathToFileURL)\(|^(\w+\.)?join\(\s*process\.cwd\(/.test(expression.getText());
}

/** The `../modules` of `join(__dirname, "../modules/*.entity.js")`. */
function folderOfGlob({ snapshot }: DraftContext, path: string, own: OwnFolderPath): OwnFolderPath | undefined {
  const text = snapshot.text(path).slice(own.start, own.end);
  const fixed = own.target === undefined ? /^([^*{]+?)(?:\/|["'`]\s*,\s*["'`])[^/"'`]*[*{]/.exec(text)?.[1] : undefined;
  if (fixed === undefined || own.spelled === undefined) return undefined;
  const folder = joinPaths(parentOf(path), fixed.replace(/(["'`])\s*,\s*\1/g, "/"));
  const isInside = !/^\.\.(\/|$)/.test(folder) && snapshot.isDirectory(folder);
  return isInside ? { ...own, end: own.start + fixed.length, spelled: folder, target: folder } : undefined;
}

/** Returns false where the path leads to nothing in the workspace. */
function mendOwnFolderPath(context: DraftContext, path: string, own: OwnFolderPath): boolean {
  const { changes } = context.draft;
  const { spelled, target, start, end, separator } = own;
  if (spelled === undefined || target === undefined) return false;
  const [origin, moved] = [parentOf(movedPath(changes, path)), movedPath(changes, target)];
  if (origin === parentOf(path) && moved === target) return true;
  const written = context.snapshot
    .text(path)
    .slice(start, end)
    .replace(/(["'`])\s*,\s*\1/g, "/");
  // An extension that the path leaves out, or writes as ".js" for ".ts", stays so.
  const stemOf = (file: string): string => file.slice(0, file.length - extensionOf(file).length);
  const wanted = spelled === target ? moved : stemOf(moved) + spelled.slice(stemOf(target).length);
  const plain = respellPath(written, origin, wanted);
  const respelled = isRelative(written) && !isRelative(plain) ? `./${plain}` : plain;
  if (respelled !== written) changes.replace({ path, start, end }, respelled.replaceAll("/", separator));
  return true;
}

/** Returns false where the expression does not open with a relative path. */
function mendFolder(context: DraftContext, path: string, expression: ts.Node, isFolder: boolean): boolean {
  const { changes } = context.draft;
  let first = expression;
  while (ts.isBinaryExpression(first) && first.operatorToken.kind === ts.SyntaxKind.PlusToken) first = first.left;
  const head = ts.isTemplateExpression(first) ? first.head : isQuoted(first) ? first : undefined;
  if (!head) return false;
  const negation = head.text.startsWith("!") ? 1 : 0;
  const fixed = head.text.slice(negation).replace(/[*{].*/s, "");
  const written = isFolder ? fixed.replace(/\/$/, "") : fixed.slice(0, Math.max(0, fixed.lastIndexOf("/")));
  if (!isRelative(written)) return written !== "";

  const folder = joinPaths(parentOf(path), written);
  const [origin, target] = [parentOf(movedPath(changes, path)), movedPath(changes, folder)];
  const start = head.getStart() + 1 + negation;
  if (joinPaths(origin, written) !== target)
    changes.replace({ path, start, end: start + written.length }, relativePath(origin, target));
  return true;
}

function warn({ draft }: DraftContext, path: string, node: ts.Node, what: string): void {
  const text = node.getText().replace(/\s+/g, " ").slice(0, 100);
  const message = `The path ${text} is computed, and ${what}.`;
  draft.warn("computed_path", `${message} Check it.`, { path, offset: node.getStart() });
  draft.gaps.push({ code: "computed_path", message, path, span: spanOf(node) });
}
