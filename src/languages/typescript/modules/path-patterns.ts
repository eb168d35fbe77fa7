// The places where a source names many files at once: a glob, or a path with a part that is computed at run time.

import picomatch from "picomatch";
import * as ts from "typescript/ast";
import { isWithin, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { FileSpan } from "../../../workspace/text-file.js";
import type { Context } from "../../api/language.js";
import { listsLoadedCode } from "../../shared/gaps/globs.js";
import { isRelative } from "../../shared/text/relative-paths.js";
import { parseFile } from "../compiler/parse.js";
import { layoutOf } from "../projects/layouts.js";
import { constantValueOf, declaratorOf, isReassigned, variableOf } from "../scopes/variables.js";
import { isDeclarationFile } from "../syntax/file-types.js";
import { isQuoted, nameChildOf, spanOf, unwrap, walk } from "../syntax/nodes.js";
import { collectedSuffixOf } from "./conventions.js";
import { dottedName } from "./module-references.js";
import { ownFolderPathsIn } from "./own-folder-paths.js";
import { routesFrom, translate } from "./routes.js";

const MAY_HOLD_PATTERN =
  /\*\*\/|\*\.[\w{(@]|\/\*["'`]|\b(import|require)\s*\(\s*(?!(["'])[^"']*\2\s*[,)])|\.(glob\w*|context)\b|\breaddir|\bnew URL\b|__dirname|\.dirname\b/;
const LOADER = /^(import|require|import\.meta\.glob\w*|require\.context)$/;
const GLOB = /^(?=.*\*)(?=.*(\/|\*\.))(?!(\*|image|text|audio|video|application)\/\*$)[^\s:]+$/;
/** Under these keys a glob picks the files that a rule applies to, and loads none. */
const FILTER_KEY = /^(files|content|clientFiles|ssrFiles|watch\w*|\w*(include|exclude|ignore|coverage)\w*)$/i;
const OUTPUT_FOLDER = /(?<=^|\/)(dist|build|out)\//;
/** Stands for a computed part, until the rest has been escaped. */
const HOLE = "\0";
const MAX_TRACE = 6;

export interface PathPattern extends FileSpan {
  /**
   * - `loader`: modules are loaded through it, under keys that are their paths.
   * - `computed`: some other path with a computed part, or a folder that is listed.
   * - `glob`: a string that some tool expands.
   * - `filter`: the same, for choosing files that something else loads.
   */
  kind: "loader" | "computed" | "glob" | "filter";
  node: ts.Node;
  /** It may start from any of several folders. None, where a loader's whole path is computed. */
  readings: Reading[];
}

export interface Reading {
  /** The part without wildcards, from the root. */
  folder: string;
  /** The glob below that folder. */
  rest: string;
  /** It moves with the file that holds it. */
  isFromOwnFolder: boolean;
  matches(below: string): boolean;
}

const known = new WeakMap<Context["snapshot"], Map<string, PathPattern[]>>();

export function pathPatternsIn(context: Context, path: string, sourceFile?: ts.SourceFile): PathPattern[] {
  const { snapshot } = context;
  const cache = known.get(snapshot) ?? new Map<string, PathPattern[]>();
  known.set(snapshot, cache);
  if (isDeclarationFile(path) || !MAY_HOLD_PATTERN.test(snapshot.tryDocument(path)?.text ?? "")) return [];
  if (sourceFile) return findPatterns(context, path, sourceFile);
  const patterns = cache.get(path) ?? findPatterns(context, path, parseFile(context, path));
  cache.set(path, patterns);
  return patterns;
}

/** A file's path below the folder of a reading that matches it, or what it is built into. */
export function matchOf({ folder, matches }: Reading, file: string): string | undefined {
  if (folder !== "" && !file.startsWith(`${folder}/`)) return undefined;
  const below = folder === "" ? file : file.slice(folder.length + 1);
  return matches(below) || matches(below.replace(/\.([cm]?)tsx?$/, ".$1js")) ? below : undefined;
}

export function mayMatch({ readings }: PathPattern, file: string): boolean {
  return readings.some((reading) => matchOf(reading, file) !== undefined);
}

/** Whether a pattern is a sign that what it matches is in use. One that takes all the sources is none. */
export function selectsFiles({ kind, node, readings }: PathPattern): boolean {
  const takesAll = ({ folder, rest }: Reading): boolean =>
    /^\*\*(\/\*\*)?(\/\*(\.[^./]+)?)?$/.test(rest) && /(^|\/)(src|source|lib|app|packages)$|^$/.test(folder);
  const isBare = isQuoted(node) && node.text === "**/*";
  return kind === "loader" || (kind !== "filter" && !isBare && !readings.some(takesAll));
}

function findPatterns(context: Context, path: string, sourceFile: ts.SourceFile): PathPattern[] {
  const patterns: PathPattern[] = [];
  const own = new Map(ownFolderPathsIn(context.snapshot, path, sourceFile).map((each) => [each.node, each]));
  const add = (kind: PathPattern["kind"], node: ts.Node, readings: Reading[]): false => {
    patterns.push({ kind, path, ...spanOf(node), node, readings });
    return false;
  };
  const fromOwnFolder = (glob: string): Reading[] => [readingOf(parentOf(path), glob, true)];
  walk(sourceFile, (node) => {
    const call = node.parent && (ts.isCallExpression(node.parent) || ts.isNewExpression(node.parent)) && node.parent;
    const callee = call && call.arguments?.[0] === node ? calleeOf(call) : "";
    if (call && callee === "require.context") return add("loader", node, contextReadings(path, call));
    if (callee.startsWith("import.meta.glob")) {
      for (const each of ts.isArrayLiteralExpression(node) ? node.elements : [node])
        add(shapeOf(each).startsWith("!") ? "filter" : "loader", each, readingsOf(context, path, shapeOf(each)));
      return false;
    }
    if (own.has(node)) {
      // The first hole is the folder itself.
      const shape = ts.isCallExpression(node) ? node.arguments.map(shapeOf).join("/") : shapeOf(outermostSum(node));
      const below = shape.slice(shape.indexOf(HOLE) + 1).replace(/^\//, "");
      if (below.includes("*")) return add(isFilter(node) ? "filter" : "glob", node, fromOwnFolder(below));
      // `require(resolve(__dirname, "..", file))` only says where the package is, and the whole path is computed.
      const climb = /^((?:\.\.\/)+)\0$/.exec(below)?.[1];
      const home = layoutOf(context).packageOf(path)?.directory ?? "";
      if (climb && LOADER.test(callee) && joinPaths(parentOf(path), climb) === home) return add("loader", node, []);
      if (below.includes(HOLE))
        return add(LOADER.test(callee) ? "loader" : "computed", node, fromOwnFolder(globOf(below)));
      const { target } = own.get(node) ?? {};
      const isFolder = target !== undefined && !isWithin(path, target) && context.snapshot.isDirectory(target);
      if (/readdir/i.test(callee) || (isFolder && !isAlias(node)))
        return add("computed", node, fromOwnFolder(joinPaths(escaped(below), isFolder ? "**" : "*")));
      return false;
    }
    const isUrl = call && callee === "URL" && call.arguments?.[1]?.getText() === "import.meta.url";
    if ((LOADER.test(callee) || isUrl) && !isQuoted(node)) {
      if ([...own.keys()].some((each) => node.pos <= each.pos && each.end <= node.end)) return true;
      if (isSpelledOut(node)) return true;
      const written = shapeOf(node);
      const traced = written.startsWith(HOLE) ? tracedShapeOf(node) : written;
      const shape = isRelative(traced) && traced.includes(HOLE) ? traced : written;
      const readings = shape.startsWith(HOLE) ? [] : readingsOf(context, path, globOf(isUrl ? `./${shape}` : shape));
      if (isUrl) return readings.length > 0 && add("computed", node, readings);
      return (readings.length > 0 || shape.startsWith(HOLE)) && add("loader", node, readings);
    }
    if (!isQuoted(node) && !ts.isTemplateExpression(node)) return true;
    const shape = shapeOf(node);
    // Only the text that is written out makes it a glob: a product or a fraction of computed parts is none.
    if (!GLOB.test(shape) || ts.isModuleDeclaration(node.parent)) return true;
    if (isTestData(path, node)) return true;
    const glob = shape.replace(/^\0\/?/, "**/").replaceAll(HOLE, "*");
    const readings = globReadings(context, path, glob);
    // With an option `cwd`, its first folder may be anywhere.
    const mayStartElsewhere = /^[\w-]+\//.test(glob) && /\bcwd\s*[:,}]/.test(sourceFile.text);
    if (mayStartElsewhere && !readings.some(({ folder }) => context.snapshot.isDirectory(folder)))
      readings.push(readingOf("", `**/${glob}`, false));
    add(glob.startsWith("!") || isFilter(node) ? "filter" : "glob", node, readings);
    return true;
  });
  return patterns;
}

/** In a test, the value of a key is its input or its expected result, unless the key is known to load code. */
function isTestData(path: string, glob: ts.Node): boolean {
  const { parent } = ts.isArrayLiteralExpression(glob.parent) ? glob.parent : glob;
  if (collectedSuffixOf(path) !== "test" || !ts.isPropertyAssignment(parent)) return false;
  return !listsLoadedCode(glob.getSourceFile().text, glob.getStart());
}

/** A constant, or a choice between constants, names single files. */
function isSpelledOut(expression: ts.Node): boolean {
  const node = unwrap(expression);
  if (ts.isConditionalExpression(node)) return isSpelledOut(node.whenTrue) && isSpelledOut(node.whenFalse);
  const value = constantValueOf(node);
  return isQuoted(node) || (value !== undefined && value.end <= node.pos && isSpelledOut(value));
}

function calleeOf({ expression }: ts.CallExpression | ts.NewExpression): string {
  return expression.kind === ts.SyntaxKind.ImportKeyword ? "import" : (dottedName(expression) ?? "");
}

function isSum(node: ts.Node): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken;
}

function outermostSum(node: ts.Node): ts.Node {
  return isSum(node.parent) ? outermostSum(node.parent) : node;
}

/** The text of a string expression, with a hole for each part that is computed. */
function shapeOf(expression: ts.Node): string {
  const node = unwrap(expression);
  if (isQuoted(node)) return node.text;
  if (isSum(node)) return shapeOf(node.left) + shapeOf(node.right);
  const constant = constantValueOf(node);
  if (constant && isQuoted(constant) && GLOB.test(constant.text)) return constant.text;
  if (!ts.isTemplateExpression(node)) return HOLE;
  return node.head.text + node.templateSpans.map(({ literal }) => HOLE + literal.text).join("");
}

/** The same, through variables, `concat` and `join`. Whatever may be appended to a variable is a hole. */
function tracedShapeOf(expression: ts.Node, depth = 0): string {
  const node = unwrap(expression);
  const of = (part: ts.Node): string => (depth < MAX_TRACE ? tracedShapeOf(part, depth + 1) : HOLE);
  if (isSum(node)) return of(node.left) + of(node.right);
  if (ts.isTemplateExpression(node))
    return node.head.text + node.templateSpans.map((span) => of(span.expression) + span.literal.text).join("");
  if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
    const { expression: receiver, name } = node.expression;
    if (name.text === "concat") return [receiver, ...node.arguments].map(of).join("");
    if (name.text === "join" && ts.isArrayLiteralExpression(receiver))
      return receiver.elements.map(of).join(node.arguments.map(of).join(""));
  }
  const variable = variableOf(node);
  const value = variable && declaratorOf(variable)?.initializer;
  return value ? of(value) + (isReassigned(variable) ? HOLE : "") : shapeOf(node);
}

/** A computed part may hold slashes, and a module's path may leave out its ending. */
function globOf(shape: string): string {
  const [head = "", ...others] = escaped(shape).split(HOLE);
  const tail = others.at(-1) ?? "";
  const ending = tail.replace(/.*\//, "") + (/\.\w+$/.test(tail) ? "" : "{,.*}");
  const [folder, start] = [head.replace(/[^/]*$/, ""), head.replace(/.*\//, "")];
  return start === "" ? `${folder}**/*${ending}` : `${folder}{${start}*${ending},${start}*/**/*${ending}}`;
}

function escaped(text: string): string {
  return text.replace(/[()[\]{}!+@]/g, "\\$&");
}

function readingOf(start: string, glob: string, isFromOwnFolder: boolean): Reading {
  const parts = glob.replace(/^!/, "").split("/");
  const wild = parts.findIndex((part) => /(?<!\\)[*?{[]/.test(part));
  const fixed = wild === -1 ? parts.length - 1 : wild;
  const rest = parts.slice(fixed).join("/") || "*";
  const folder = joinPaths(start, parts.slice(0, fixed).join("/").replaceAll("\\", "") || ".");
  return { folder, rest, isFromOwnFolder, matches: picomatch(rest, { dot: true }) };
}

/** A loader's path is relative, starts at the package's root with a slash, or opens with an alias. */
function readingsOf(context: Context, path: string, glob: string): Reading[] {
  const layout = layoutOf(context);
  const written = glob.replace(/^!/, "");
  const home = layout.packageOf(path)?.directory ?? "";
  if (isRelative(written)) return [readingOf(parentOf(path), written, true)];
  if (/^(\/|\*\*)/.test(written)) return [readingOf(home, written.replace(/^\//, ""), false)];
  const plain = written.replace(/^\\/, "");
  const routed = routesFrom(layout, path).flatMap(({ key, target }) => translate(plain, key, target) ?? []);
  if (routed.length > 0) return routed.map((each) => readingOf("", each, false));
  return /^(@\/|[~$#])/.test(plain) ? [readingOf(home, plain.replace(/^[^/]*/, "**"), false)] : [];
}

/** A tool reads a glob from the config's folder or from where it runs, and often over built files. */
function globReadings(context: Context, path: string, glob: string): Reading[] {
  const written = glob.replace(/^!|<rootDir>\//g, "");
  if (written.startsWith("/") && !/\.[\w{(@]/.test(written)) return [];
  const home = layoutOf(context).packageOf(path)?.directory ?? "";
  const spellings = new Set([written, written.replace(OUTPUT_FOLDER, "src/")].map((each) => each.replace(/^\//, "")));
  return [...new Set([parentOf(path), home])].flatMap((start) =>
    [...spellings].map((each) => readingOf(start, each, start !== home)),
  );
}

/** `require.context(folder, recursive, filter)`. The filter is not run, so the pattern may match too much. */
function contextReadings(path: string, call: ts.CallExpression | ts.NewExpression): Reading[] {
  const [folder, recursive, filter] = call.arguments ?? [];
  if (!folder || !isQuoted(folder) || !isRelative(folder.text)) return [];
  const ending = /(?:^|\\)((?:\.[\w-]+\\)*\.[\w-]+)\$\/$/.exec(filter?.getText() ?? "")?.[1]?.replaceAll("\\", "");
  const depth = recursive?.kind === ts.SyntaxKind.FalseKeyword ? "" : "**/";
  const isPlain = !/[|(]/.test(filter?.getText() ?? "");
  return [readingOf(parentOf(path), `${escaped(folder.text)}/${depth}*${isPlain ? (ending ?? "") : ""}`, true)];
}

/** A bundler's alias loads nothing by itself: each import that goes through it spells its file. */
function isAlias(node: ts.Node): boolean {
  return !!ts.findAncestor(node, (each) => ts.isPropertyAssignment(each) && each.name.getText() === "alias");
}

function isFilter(node: ts.Node): boolean {
  const property = ts.findAncestor(node, (each) => ts.isPropertyAssignment(each) || ts.isVariableDeclaration(each));
  return FILTER_KEY.test((property && nameChildOf(property)?.getText().replace(/["']/g, "")) ?? "");
}
