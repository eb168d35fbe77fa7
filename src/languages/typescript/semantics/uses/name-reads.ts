// A function or class carries its name, as `greet.name` and `this.constructor.name` show.

import * as ts from "typescript/ast";
import { isTestPath } from "../../../../model/test-conventions.js";
import { STORES_CLASS_NAME } from "../../frameworks/data-libraries.js";
import { importBindingsOf } from "../../modules/import-bindings.js";
import { withWrappers } from "../../scopes/access.js";
import { hasModifier, nodeAt } from "../../syntax/nodes.js";
import { mentionsOf } from "../bindings/occurrences.js";
import { constructorReadsOf } from "./constructor-reads.js";
import { isArgument } from "./lookups.js";
import type { Uses } from "./search.js";

const LOGS = /(^|\.)\w*[lL]ogger(\.(log|debug|verbose|trace|info|warn|error|fatal|setContext))?$/;
const RAISES = /^\w*(Error|Exception)$/;
const TITLES = /^(describe|suite|it|test)($|\.(only|skip|todo|concurrent|serial|describe|each|for|skipIf|runIf)\b)/;

export function isTestTitle(text: ts.Node): boolean {
  const [first] = ts.findAncestor(text, ts.isCallExpression)?.arguments ?? [];
  return TITLES.test(receiverOf(text)) && first !== undefined && text.end <= first.end;
}

/** The reads whose value the program may depend on. A title, a log's label or an error's sentence is meant to follow the name. */
export function nameReadsOf(uses: Uses): ts.Node[] {
  // A snapshot is stored under its test's title.
  const reads = allReadsOf(uses).filter(
    (read) => !isTestTitle(read.parent) || /\.to\w*(?<!Inline)Snapshot\(/.test(read.getSourceFile().text),
  );
  const others = reads.filter((read) => !LOGS.test(receiverOf(read.parent)) && !isInErrorMessage(read.parent));
  const own = others.length < reads.length && isExpectedByTest(uses) ? reads : others;
  return [...own, ...uses.declarations.filter(ts.isClassLikeDeclaration).flatMap(basesThatStoreName)];
}

function basesThatStoreName(declaration: ts.ClassLikeDeclaration): ts.Node[] {
  const sourceFile = declaration.getSourceFile();
  const bases = [...(declaration.heritageClauses ?? [])].flatMap(({ types }) => [...types]);
  return bases.filter((written) => {
    const [local, member] = written.getText().split(/[.<]/);
    const binding = importBindingsOf(sourceFile).find((each) => each.local === local);
    return STORES_CLASS_NAME.some(
      ({ specifier, base, unless }) =>
        binding &&
        specifier.test(binding.specifier) &&
        (/^(\*|default)$/.test(binding.imported) ? member : binding.imported) === base &&
        !unless.test(sourceFile.text),
    );
  });
}

function allReadsOf({ view, declarations, named }: Uses): ts.Node[] {
  const carriers = declarations
    .flatMap((node) => [node, (node as { initializer?: ts.Node }).initializer ?? []].flat())
    .filter((node) => ts.isFunctionLikeDeclaration(node) || ts.isClassLikeDeclaration(node));
  if (carriers.length === 0 || carriers.some(ts.isAccessorDeclaration)) return [];
  const classes = carriers
    .filter(ts.isClassLikeDeclaration)
    .filter((each) => !hasModifier(each, ts.SyntaxKind.AbstractKeyword));
  return [
    ...named.map(({ node }) =>
      ts.isPropertyAccessExpression(node.parent) && node.parent.name === node ? node.parent : node,
    ),
    ...classes.flatMap((each) => constructorReadsOf(view, each)),
  ].flatMap((value) => {
    const { parent } = withWrappers(value);
    return ts.isPropertyAccessExpression(parent) && parent.name.text === "name" ? parent.name : [];
  });
}

function isInErrorMessage(text: ts.Node): boolean {
  const { parent } = withWrappers(text);
  const callee = ts.isTemplateSpan(parent) && /\w \w/.test(parent.parent.getText()) ? receiverOf(text) : "";
  const base = ts.findAncestor(text, ts.isClassLikeDeclaration)?.heritageClauses?.[0]?.types[0]?.getText() ?? "";
  return RAISES.test(callee === "super" ? base : callee);
}

/** The callee that is given a text, alone or as a part of a longer one. */
function receiverOf(text: ts.Node): string {
  const node = withWrappers(text);
  const { parent } = node;
  if (ts.isTemplateSpan(parent)) return receiverOf(parent.parent);
  if (ts.isBinaryExpression(parent) && parent.operatorToken.kind === ts.SyntaxKind.PlusToken) return receiverOf(parent);
  return isArgument(node) ? (parent as ts.CallExpression).expression.getText() : "";
}

/** Whether a test has the name in a string that is no title, where it may be compared with a log. */
function isExpectedByTest({ view, name }: Uses): boolean {
  return [...mentionsOf(view, name, view.layout.sources.filter(isTestPath))].some(([path, offsets]) => {
    const { sourceFile } = view.open(path);
    return offsets.some((offset) => {
      const node = nodeAt(sourceFile, offset);
      const callee = receiverOf(node);
      const isText = ts.isStringTextContainingNode(node) && !sourceFile.imports.includes(node);
      return isText && !TITLES.test(callee) && !/\.(spyOn|mock)$/.test(callee);
    });
  });
}
