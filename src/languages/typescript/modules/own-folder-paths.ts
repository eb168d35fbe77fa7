import * as ts from "typescript/ast";
import { joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Span } from "../../../workspace/text-file.js";
import { isRelative } from "../../shared/text/relative-paths.js";
import { dottedName } from "../modules/module-references.js";
import { isExported, isReassigned, useOf, variableOf } from "../scopes/variables.js";
import { isQuoted, nameSpanOf, walk } from "../syntax/nodes.js";
import { fileAt } from "./resolution.js";

export const MAY_BUILD_PATHS =
  /__(dir|file)name|import\.meta\.(dir|file)name|fileURLToPath|\b(import|require)\s*\(\s*[\w$]/;

/**
 * `join(__dirname, "a", "b")`, `__dirname + "/a/b"`, `${__dirname}/a/b`, or the "./a/b" that reaches `import()` or
 * `require` through a constant or a condition. The span is the text of the segments.
 */
export interface OwnFolderPath extends Span {
  /** The whole call, sum or template. */
  node: ts.Node;
  /** What stands between two segments: a slash, or the quotes and comma between two arguments. */
  separator: string;
  /** What it spells, from the root. Undefined where no part of it is written out. */
  spelled: string | undefined;
  /** The file or folder that is there. An extension or an index may be left out. */
  target: string | undefined;
}

interface Written {
  node: ts.Node;
  parts: Span[];
  separator?: string | undefined;
}

/** The paths that a file builds on its own folder, as far as their segments are written out. */
export function ownFolderPathsIn(snapshot: Snapshot, path: string, sourceFile: ts.SourceFile): OwnFolderPath[] {
  if (!MAY_BUILD_PATHS.test(sourceFile.text)) return [];
  const found: Written[] = [];
  walk(sourceFile, (node) => {
    if (isOwnFolder(node)) found.push(...(aliasAt(node.parent) ? [] : [continuationOf(node)]));
    else if (isQuoted(node) && isRelative(node.text) && !ts.isCallExpression(node.parent) && isOnlyLoaded(node))
      found.push({ node, parts: [nameSpanOf(node)] });
  });
  return found.map(({ node, parts, separator = "/" }) => {
    const segments = parts.map(({ start, end }) => sourceFile.text.slice(start, end));
    const isPlain = segments.length > 0 && segments.every((each) => each !== "" && !/\\|^\//.test(each));
    const spelled = isPlain ? joinPaths(parentOf(path), segments.join("/")) : undefined;
    const isInside = spelled !== undefined && !/^\.\.(\/|$)/.test(spelled);
    const target = isInside ? (snapshot.isDirectory(spelled) ? spelled : fileAt(snapshot, spelled)) : undefined;
    return { node, separator, spelled, target, start: parts[0]?.start ?? 0, end: parts.at(-1)?.end ?? 0 };
  });
}

/** Whether `fileURLToPath(import.meta.url)` serves only to find the file's folder, whose uses are found above. */
export function leadsToOwnFolder(file: ts.Node): boolean {
  const { parent } = file;
  const uses = ts.isVariableDeclaration(parent) && aliasAt(parent) ? variableOf(parent.name)?.uses : [{ node: file }];
  return uses?.every(({ node }) => isOwnFolder(node.parent)) ?? false;
}

function isOnlyLoaded(value: ts.Node): boolean {
  const { parent } = value;
  if (ts.isCallExpression(parent))
    return parent.arguments[0] === value && /^(import|require)$/.test(parent.expression.getText());
  if (ts.isParenthesizedExpression(parent) || ts.isConditionalExpression(parent)) return isOnlyLoaded(parent);
  const variable = ts.isVariableDeclaration(parent) ? variableOf(parent.name) : undefined;
  if (variable?.kind !== "const" || variable.uses.length === 0) return false;
  return variable.uses.every(({ node }) => ts.isCallExpression(node.parent) && isOnlyLoaded(node));
}

/** `__dirname`, any other way to spell it, or a constant that holds it. */
function isOwnFolder(node: ts.Node): boolean {
  if (ts.isPropertyAccessExpression(node)) return dottedName(node) === "import.meta.dirname";
  if (ts.isCallExpression(node))
    return /(^|\.)dirname$/.test(dottedName(node.expression) ?? "") && node.arguments.some(isOwnFile);
  const use = ts.isIdentifier(node) ? useOf(node) : undefined;
  const declaration = use?.variable?.declarations[0]?.parent;
  if (!declaration) return use?.node.text === "__dirname";
  const value = aliasAt(declaration);
  const isSpelledOtherwise = use?.node.text === "__dirname" && /import\.meta/.test(declaration.getText());
  return isSpelledOtherwise || (value !== undefined && value.end <= node.pos && isOwnFolder(value));
}

function isOwnFile(node: ts.Node): boolean {
  const value = aliasAt(variableOf(node)?.declarations[0]?.parent) ?? node;
  return /^(__filename|import\.meta\.filename|(\w+\.)?fileURLToPath\(import\.meta\.url\))$/.test(value.getText());
}

/** The value of a variable that keeps it, and that no other file sees. */
function aliasAt(declaration: ts.Node | undefined): ts.Node | undefined {
  if (!declaration || !ts.isVariableDeclaration(declaration)) return undefined;
  const variable = variableOf(declaration.name);
  return variable && !isReassigned(variable) && !isExported(variable) ? declaration.initializer : undefined;
}

function continuationOf(folder: ts.Node): Written {
  const { parent } = folder;
  if (ts.isCallExpression(parent) && parent.arguments[0] === folder) {
    const rest = /\b(join|resolve)$/.test(parent.expression.getText()) ? parent.arguments.slice(1) : [];
    const computed = rest.findIndex((each) => !isQuoted(each));
    const parts = rest.slice(0, computed === -1 ? undefined : computed).map(nameSpanOf);
    // To `join`, a leading slash is only a separator.
    const [first] = parts;
    if (
      first &&
      /join$/.test(parent.expression.getText()) &&
      /^.\/./.test(rest[0]?.getText() ?? "") &&
      first.end - first.start > 1
    )
      first.start += 1;
    const quote = parts.length > 1 ? rest[0]?.getText().charAt(0) : undefined;
    const isUniform = rest.slice(0, parts.length).every((each) => each.getText().startsWith(quote ?? ""));
    return { node: parent, parts: isUniform ? parts : [], separator: quote && `${quote}, ${quote}` };
  }
  if (ts.isTemplateSpan(parent)) {
    const { literal } = parent;
    return { node: parent.parent, parts: afterSlash(literal, ts.isTemplateTail(literal)) };
  }
  const isSum = (node: ts.Node): node is ts.BinaryExpression =>
    ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken;
  if (isSum(parent) && parent.left === folder && isQuoted(parent.right))
    return { node: parent, parts: afterSlash(parent.right, !isSum(parent.parent)) };
  return { node: folder, parts: [] };
}

/** The segments of "/a/b". Where more text follows, the last one is not whole. */
function afterSlash(literal: ts.Node, isWhole: boolean): Span[] {
  const [, segments] = (isWhole ? /^.\/(.+).$/ : /^.\/(.+)\//).exec(literal.getText()) ?? [];
  const start = literal.getStart() + 2;
  return segments === undefined ? [] : [{ start, end: start + segments.length }];
}
