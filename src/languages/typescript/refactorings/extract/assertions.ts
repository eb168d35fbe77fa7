import * as ts from "typescript/ast";
import { type Type, TypeFormatFlags } from "typescript/sync";
import { viewOf } from "../../compiler/compiler.js";
import type { OpenFile } from "../../compiler/view.js";
import { needsBrackets, needsLeadingSemicolon } from "../../rewrite/precedence.js";
import { accessOf } from "../../scopes/access.js";
import { isInside, isInType } from "../../scopes/nesting.js";
import { useOf, variableOf } from "../../scopes/variables.js";
import { isJavaScript } from "../../syntax/file-types.js";
import { nameChildOf, nodeAt, walk } from "../../syntax/nodes.js";
import type { TrialResult } from "../../verification/trials.js";
import type { ExtractRewriter } from "./extract-rewriter.js";
import { TypeWriter } from "./type-writer.js";

/** Says, at a use or a declaration, what the compiler used to work out from the flow of the code. */
export interface Assertion {
  node: ts.Node;
  /** Undefined for `!`. */
  type: Type | undefined;
}

/** A node, and the one that stands for it after the edits. */
interface Pair {
  node: ts.Node;
  twin: ts.Node;
}

const USED_BEFORE_ASSIGNED = "TS2454";
const FIELD_NOT_ASSIGNED = "TS2564";
const NO_LONGER_EVOLVES = "TS7034";

/** The assertions that may mend the errors of an extraction at `site`. */
export function assertionsFor(file: OpenFile, site: ts.Node, { changes, after, errors }: TrialResult): Assertion[] {
  const { path, project } = file;
  const now = viewOf(after).open(path);
  const pairs = namesNear(site).flatMap((node) => {
    const [place] = changes.placesAfter({ path, offset: node.end - 1 });
    const last = place && nodeAt(now.sourceFile, place.offset);
    const twin = last && (last.kind === node.kind && !ts.isPropertyAccessExpression(node) ? last : last.parent);
    return twin?.kind === node.kind ? [{ node, twin }] : [];
  });
  const found = errors
    .filter((error) => error.path === path)
    .flatMap((error): Assertion[] => {
      const isAtError = ({ twin }: Pair): boolean => twin.getStart() < error.end && error.start < twin.end;
      const names = pairs.filter((pair) => isAtError(pair) && ts.isMemberName(pair.node)).map(({ node }) => node);
      if (error.code === USED_BEFORE_ASSIGNED || error.code === FIELD_NOT_ASSIGNED)
        return names.map((node) => ({ node, type: undefined }));
      if (error.code === NO_LONGER_EVOLVES)
        return names.flatMap((node) => {
          const lastRead = variableOf(node)?.uses.findLast(({ reads }) => reads);
          return lastRead ? { node, type: project.checker.getTypeAtLocation(lastRead.node) } : [];
        });
      const statement = ts.findAncestor(nodeAt(now.sourceFile, error.start), ts.isStatement) ?? now.sourceFile;
      const lost = lostNarrowings(
        file,
        now,
        pairs.filter(({ node, twin }) => !isDeclaring(node) && isInside(twin, statement)),
      );
      return lost.some(isAtError) ? lost.filter(isAtError) : lost;
    });
  // A type at the declaration usually mends the uses too.
  const declared = found.filter(({ node }) => isDeclaring(node));
  return [...new Map((declared.length > 0 ? declared : found).map((each) => [each.node, each])).values()];
}

/** The references whose type has changed. Where `a` has, `a.b` is left for the next round. */
function lostNarrowings(before: OpenFile, now: OpenFile, pairs: readonly Pair[]): (Assertion & Pair)[] {
  const typeAt = ({ project }: OpenFile, node: ts.Node): Type => project.checker.getTypeAtLocation(node);
  const spell = ({ project }: OpenFile, type: Type): string =>
    project.checker.typeToString(type, undefined, TypeFormatFlags.NoTruncation);
  const changed = pairs.filter(
    ({ node, twin }) => spell(before, typeAt(before, node)) !== spell(now, typeAt(now, twin)),
  );
  return changed
    .filter(({ node }) => !changed.some((other) => other.node !== node && isInside(other.node, node)))
    .map(({ node, twin }) => {
      const type = typeAt(before, node);
      const isNullCheck = spell(now, typeAt(now, twin).getNonNullableType()) === spell(before, type);
      return { node, twin, type: isNullCheck ? undefined : type };
    });
}

export function writeAssertion(rewriter: ExtractRewriter, { node, type }: Assertion): void {
  const { file, context } = rewriter;
  const key = ts.isShorthandPropertyAssignment(node.parent) ? `${node.getText()}: ` : "";
  const isScript = isJavaScript(file.sourceFile.fileName);
  if (!type && !isScript) {
    rewriter.surround(node, key, "!");
    return;
  }
  const written = new TypeWriter(context, file, node).write(type ?? file.project.checker.getTypeAtLocation(node));
  if (!written) return;
  const text = rewriter.use(written);
  const guard = needsLeadingSemicolon("(", node) ? ";" : "";
  const isOperand = ts.isBinaryExpression(node.parent) && !ts.isEqualsToken(node.parent.operatorToken);
  if (isDeclaring(node))
    rewriter.surround(node, isScript ? `/** @type {${text}} */ ` : "", isScript ? "" : `: ${text}`);
  else if (isScript) rewriter.surround(node, `${key}${guard}/** @type {${text}} */ (`, ")");
  else if (needsBrackets("assertion", node) || isOperand) rewriter.surround(node, `${guard}(`, ` as ${text})`);
  else rewriter.surround(node, key, ` as ${text}`);
}

function isDeclaring(node: ts.Node): boolean {
  return ts.isVariableOrPropertyDeclaration(node.parent) && nameChildOf(node.parent) === node;
}

/** The variables and properties that a file declares, and those read from a node's top-level statement on. */
function namesNear(site: ts.Node): ts.Node[] {
  const sourceFile = site.getSourceFile();
  const outermost = ts.findAncestor(site, ({ parent }) => parent === sourceFile) ?? site;
  const names: ts.Node[] = [];
  walk(sourceFile, (node) => {
    if (ts.isJsxClosingElement(node)) return false;
    if (ts.isMemberName(node) && isDeclaring(node)) names.push(node);
    const isReference = ts.isIdentifier(node) ? useOf(node) : ts.isAccessExpression(node) || ts.isThisExpression(node);
    if (isReference && node.end > outermost.pos && accessOf(node).reads && !isInType(node)) names.push(node);
    return true;
  });
  return names;
}
