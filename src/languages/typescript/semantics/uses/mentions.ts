// Gives each spelling of a name that a step leaves alone its fate: another symbol's, prose, or a gap.

import * as ts from "typescript/ast";
import { isTestPath } from "../../../../model/test-conventions.js";
import type { GapCode } from "../../../../plan/gap.js";
import type { SymbolSubject } from "../../../../plan/subject.js";
import { COMMENT, type GapSearch, type Surroundings } from "../../../api/gaps.js";
import { isInType } from "../../scopes/nesting.js";
import { lookUp, variableOf } from "../../scopes/variables.js";
import { isInDocComment, isQuoted, nameChildOf, nodeAt, unwrap, walk } from "../../syntax/nodes.js";
import { mentionsOf, type Occurrence } from "../bindings/occurrences.js";
import { exposureOfUses } from "./exposure.js";
import type { Uses } from "./search.js";
import { isStray } from "./stray-keys.js";
import { isGlobal, StringReader } from "./strings.js";
import { moduleUsesOf } from "./whole-modules.js";

type Fate = [where: Surroundings, code?: GapCode | undefined] | undefined;

/** `isOnObject` says that something holds it whose keys cannot all be followed. */
export function reportMentions(search: GapSearch, subject: SymbolSubject, uses: Uses, isOnObject: boolean): void {
  const { view, name, references } = uses;
  const { change } = subject;
  const exposure = exposureOfUses(uses);
  const strings = new StringReader(uses, exposure);
  const bound = new Map(references.candidates.map((each) => [`${each.start}:${each.path}`, each]));
  // A rename and a query follow all that was traced, and the other rewrites only the uses of an assigned member.
  const followsTraced = change === "renamed" || change === "searched" || (uses.assigned && change !== "removed");
  const untyped = new Set([...uses.untyped, ...(followsTraced ? [] : uses.traced)]);
  const losesName = change !== "signature" && change !== "moved";

  const ofOccurrence = (occurrence: Occurrence): Fate => {
    const { node, local } = occurrence;
    if (untyped.has(occurrence)) {
      if (isTestData(occurrence) && !strings.isComparedKey(node)) return undefined;
      if (isStray(uses, occurrence)) return undefined;
      const mayMeanIt = exposure === "member" || isOnObject || isReachedUntyped(uses, occurrence);
      return ["untyped code", mayMeanIt && bearsOn(subject, node) ? "untyped_use" : undefined];
    }
    if (local.length > 0) return undefined;
    if (isQuoted(node)) return ofString(node, occurrence.start);
    return isInDocComment(node) ? [COMMENT] : undefined;
  };
  const ofString = (node: ts.Node, offset: number): Fate => {
    const isCall = node.getSourceFile().text[offset + name.length] === "(";
    const code = change === "signature" && !isCall ? undefined : strings.gapAt(node, offset);
    // A move keeps the name, so markup that spells it still finds it.
    return [
      code === "name_in_template" ? "a template" : "a string",
      change === "moved" && code === "name_in_template" ? undefined : code,
    ];
  };

  const files = references.isFileLocal ? [references.origin.path] : view.layout.sources;
  for (const [path, offsets] of mentionsOf(view, name, files)) {
    const { text } = search.snapshot.document(path);
    for (const start of offsets) {
      const occurrence = bound.get(`${start}:${path}`);
      if (!occurrence && !mayBeText(path, text, start)) continue;
      const fate = occurrence ? ofOccurrence(occurrence) : ofText(treeOf(uses, path), start, ofString);
      if (fate && (fate[1] || (losesName && change !== "searched")))
        search.mention(subject, { path, start, end: start + name.length }, ...fate);
    }
  }
  if (exposure !== "member") reportEvals(search, subject, uses);
}

/** A file whose project is not loaded is only parsed, until a string in it needs a checker. */
function treeOf({ view, references }: Uses, path: string): ts.SourceFile {
  const owner = view.layout.ownerOf(path);
  if (references.candidates.some(({ project }) => project.spec === owner)) return view.open(path).sourceFile;
  const document = view.snapshot.document(path);
  const tree = parsed.get(document) ?? (view.compiler.parse([{ path, text: document.text }])[0] as ts.SourceFile);
  parsed.set(document, tree);
  return tree;
}

const parsed = new WeakMap<object, ts.SourceFile>();

/** Whether a comment, a string or markup may be open at an offset. It spares parsing every stranger with the name. */
function mayBeText(path: string, text: string, offset: number): boolean {
  const line = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
  return (
    (/\.(jsx?|tsx)$/.test(path) && /<\/|\/>/.test(text)) ||
    /["']|\/\//.test(line) ||
    text.lastIndexOf("`", offset) >= 0 ||
    text.lastIndexOf("/*", offset) > text.lastIndexOf("*/", offset)
  );
}

function ofText(sourceFile: ts.SourceFile, offset: number, ofString: (node: ts.Node, offset: number) => Fate): Fate {
  const node = nodeAt(sourceFile, offset);
  if (isInDocComment(node) || offset < node.getStart()) return [COMMENT];
  // A file of the same name is something else, and so is a name in code that cannot see the symbol.
  if (ts.isMemberName(node) || sourceFile.imports.includes(node)) return undefined;
  if (ts.isStringTextContainingNode(node)) return ofString(node, offset);
  return [ts.isJsxText(node) ? "a string" : "a comment or string"];
}

/** A key that a test hands to the parameter of a callback, as in `response.json({ total: 1 })`. */
function isTestData({ node, path }: Occurrence): boolean {
  if (!isTestPath(path) || !ts.isObjectLiteralExpression(node.parent.parent)) return false;
  let root = ts.findAncestor(node, ts.isCallExpression) as ts.Node | undefined;
  while (root && (ts.isCallExpression(root) || ts.isPropertyAccessExpression(root))) root = root.expression;
  return root !== undefined && variableOf(root)?.kind === "parameter";
}

/** Only a call, or a function that may override it, depends on a signature. */
function bearsOn({ change, affectedCalls }: SymbolSubject, name: ts.Node): boolean {
  if (change !== "signature") return true;
  const { parent } = name;
  if (ts.isPropertyAssignment(parent) && ts.isLiteralExpression(parent.initializer)) return false;
  if (!ts.isAccessExpression(parent)) return !isQuoted(name) && !isInType(name);
  const user = parent.parent;
  if (ts.isCallExpression(user) && user.expression === parent)
    return user.arguments.length >= (affectedCalls?.leastAffected ?? 1) || user.arguments.some(ts.isSpreadElement);
  if (ts.isPropertyAccessExpression(user)) return /^(?:call|apply|bind)$/.test(user.name.text);
  return !ts.isTypeOfExpression(user) && !ts.isIfStatement(user) && !ts.isPrefixUnaryExpression(user);
}

/** Whether an untyped mention can mean a variable: as a global, or taken from a module that was not resolved. */
function isReachedUntyped(uses: Uses, { node }: Occurrence): boolean {
  const { parent } = node;
  const isKey = isQuoted(node) || nameChildOf(parent) === node || ts.isBindingElement(parent);
  if (isInType(node) || ts.isImportOrExportSpecifier(parent) || ts.isJsxAttribute(parent)) return false;
  // A tool may supply the import of a name that nothing declares.
  if (!isKey)
    return uses.exports.length > 0 && ts.isIdentifier(node) && !variableOf(node) && !/^[a-z]/.test(tagNameOf(node));
  const holder = ts.isBindingElement(parent) ? parent.parent.parent : parent;
  const { expression, initializer } = holder as { expression?: ts.Node; initializer?: ts.Node };
  const object = expression ?? initializer;
  if (!object) return false;
  const source = unwrap(object);
  if (/^(?:window|globalThis|global|self)$/.test(source.getText())) return isGlobal(uses.declarations);
  const variable = ts.isIdentifier(source) ? lookUp(source.text, source) : undefined;
  const value = (variable?.declarations[0]?.parent as { initializer?: ts.Node } | undefined)?.initializer ?? source;
  const isLoaded = /^\(*(?:await\s+)?(?:import|require)\s*\(\s*(?!["'][^"']*["']\s*\))/.test(value.getText());
  const modules = uses.exports.flatMap(({ path }) => moduleUsesOf(uses.view, path).whole);
  return uses.exports.length > 0 && (isLoaded || modules.some((each) => unwrap(each) === source));
}

function tagNameOf(node: ts.Node): string {
  return (node.parent as { tagName?: ts.Node }).tagName === node ? node.getText() : "";
}

/** A direct `eval` of computed text can name any variable that it sees. */
function reportEvals(search: GapSearch, subject: SymbolSubject, { view, name, references }: Uses): void {
  const ours = references.candidates.filter(({ local }) => references.family.includes(local));
  for (const path of new Set(ours.map((each) => each.path))) {
    if (!search.snapshot.text(path).includes("eval(")) continue;
    walk(view.open(path).sourceFile, (node) => {
      if (!ts.isCallExpression(node) || node.expression.getText() !== "eval" || isQuoted(node.arguments[0] ?? node))
        return;
      const seen = lookUp(name, node)?.declarations ?? [];
      const span = { start: node.getStart(), end: node.end };
      const message = `Computed code is run where it can see ${name}.`;
      if (ours.some((each) => seen.includes(each.node as ts.Identifier)))
        search.gap(subject, { code: "name_in_string", message, path, span });
    });
  }
}
