// The untyped spellings of a member's name that cannot mean it, since no value that has the member gets there.

import * as ts from "typescript/ast";
import { TypeFlags } from "typescript/sync";
import { isTestPath } from "../../../../model/test-conventions.js";
import { virtualCodeIn } from "../../components/virtual-files.js";
import { collectedSuffixOf } from "../../modules/conventions.js";
import { withWrappers } from "../../scopes/access.js";
import { variableOf } from "../../scopes/variables.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { isAssignment, isQuoted, unwrap, walk } from "../../syntax/nodes.js";
import type { Occurrence } from "../bindings/occurrences.js";
import { UNTYPED } from "../type-flags.js";
import { meetsUntyped } from "./erasures.js";
import { holderTest } from "./holder-test.js";
import type { Uses } from "./search.js";
import { TEST_SUPPORT } from "./test-doubles.js";

export function isStray(uses: Uses, occurrence: Occurrence): boolean {
  const { view, references, shapes } = uses;
  // A component is given its props by their names alone.
  const isPlain = (file: string | undefined): boolean =>
    file !== undefined && !isJavaScript(file) && !virtualCodeIn(view.snapshot, file);
  if (references.origin.isMember && isForeignWorker(uses, occurrence.path)) return true;
  if (!references.origin.isMember || !references.family.members.every(({ path }) => isPlain(path))) return false;
  if (isStrangersMock(uses, occurrence) || isKeyOfAnother(uses, occurrence)) return true;
  if (shapes.files.length === 0 || shapes.files.some(isJavaScript)) return false;
  const isApart =
    isInDictionary(occurrence) ||
    isStrangersTest(uses, occurrence.path) ||
    (isPlain(occurrence.path) && isStrangersOption(occurrence, shapes.files));
  return isApart && !meetsUntyped(uses);
}

/** As in `mock = { check }` and `mock.check`, where `mock` is a `Record<keyof Health, Mock>` and `Health` is another type. */
function isKeyOfAnother(uses: Uses, { node: { parent }, isComputedKey, project }: Occurrence): boolean {
  if (!isComputedKey) return false;
  const { parent: taker } = withWrappers(parent.parent);
  const holder = ts.isAccessExpression(parent)
    ? parent.expression
    : ts.isVariableDeclaration(taker)
      ? taker.name
      : isAssignment(taker) && taker.left;
  const declaration = holder ? variableOf(holder)?.declarations[0]?.parent : undefined;
  const sources: ts.Node[] = [];
  if (declaration && ts.isVariableDeclaration(declaration) && declaration.type)
    walk(declaration.type, (each) => {
      if (ts.isTypeOperatorNode(each) && each.operator === ts.SyntaxKind.KeyOfKeyword) sources.push(each.type);
    });
  const holds = holderTest(uses, true);
  const { checker } = project;
  return sources.length > 0 && checker.getTypeAtLocation(sources).every((type) => holds(checker, type, false));
}

/** A service worker that loads no code shares no object with the page. What is posted or sent to it is a gap where it leaves. */
function isForeignWorker({ view, references }: Uses, path: string): boolean {
  const text = view.snapshot.text(path);
  return (
    /\baddEventListener\(\s*["'](install|activate)["']/.test(text) &&
    !/^\s*import\b|\b(importScripts|import|require)\(/m.test(text) &&
    references.family.members.every((member) => member.path !== path)
  );
}

/** As in `params.id`. */
function isInDictionary({ node: { parent }, path, project }: Occurrence): boolean {
  if (!ts.isAccessExpression(parent) || isJavaScript(path)) return false;
  const type = project.checker.getTypeAtLocation(unwrap(parent.expression)).getNonNullableType();
  const value = type.flags & TypeFlags.Object ? type.getStringIndexType() : undefined;
  return value !== undefined && !(value.flags & UNTYPED);
}

/** An option in code that cannot see the member's type. */
function isStrangersOption({ node, path }: Occurrence, users: readonly string[]): boolean {
  if (!ts.isObjectLiteralExpression(node.parent.parent) || isTestPath(path) || TEST_SUPPORT.test(path)) return false;
  // A message on a named channel reaches listeners that its sender never sees.
  const [channel] = ts.findAncestor(node, ts.isCallExpression)?.arguments ?? [];
  return !users.includes(path) && !(channel && isQuoted(channel) && !channel.text.includes("/"));
}

/** A key in a test that loads no code which can call the method. Unlike data, a method does not travel as text. */
function isStrangersMock(uses: Uses, { node, path }: Occurrence): boolean {
  const { declarations } = uses;
  const isMethod = (each: ts.Node): boolean => ts.isMethodDeclaration(each) || ts.isMethodSignatureDeclaration(each);
  if (!ts.isObjectLiteralExpression(node.parent.parent)) return false;
  return declarations.length > 0 && declarations.every(isMethod) && isStrangersTest(uses, path);
}

/** A test that loads no code which can see the member. */
function isStrangersTest({ view, references }: Uses, path: string): boolean {
  if (collectedSuffixOf(path) !== "test") return false;
  if (/\b(import|require)\(\s*[^"'\s]/.test(view.snapshot.text(path))) return false;
  return !new Set(view.graph.dependentsOf(references.family.members.flatMap((each) => each.path ?? []))).has(path);
}
