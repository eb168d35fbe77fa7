import * as ts from "typescript/ast";
import { MortiseError } from "../../../../workspace/errors.js";
import type { FileSpan } from "../../../../workspace/text-file.js";
import type { DraftContext } from "../../../api/language.js";
import type { TransformRequest } from "../../../api/refactorings.js";
import { viewOf } from "../../compiler/compiler.js";
import { isLoop, type Loop } from "../../scopes/control-flow.js";
import { functionOf } from "../../scopes/nesting.js";
import { signaturesOf } from "../../semantics/uses/signatures.js";
import { nameChildOf, nodeAt, walk } from "../../syntax/nodes.js";
import { isHandler } from "./chains.js";
import { loopToIterator } from "./loop-to-iterator.js";
import { toAsync } from "./to-async.js";

export async function transform(context: DraftContext, { kind, span, target }: TransformRequest): Promise<void> {
  await context.task.checkpoint("Loading the project");
  const place = target?.symbol && kind === "to_async" ? { path: target.symbol.path, ...target.symbol.nameSpan } : span;
  const { sourceFile } = viewOf(context).open(place.path);
  const node = nodeAt(sourceFile, ts.skipTrivia(sourceFile.text, place.start));
  const where = `${place.path}:${context.snapshot.document(place.path).lineAt(place.start)}`;
  if (kind === "loop_to_iterator") {
    const loops = target?.atDeclaration ? loopsOf(node.parent) : [];
    if (loops.length > 1) {
      const lines = loops.map((loop) => context.snapshot.document(place.path).lineAt(loop.getStart()));
      const message = `${target?.name} has loops at lines ${lines.join(", ")}. Pick one with path and line.`;
      throw new MortiseError("E_INVALID_ARGUMENT", message, { lines });
    }
    const loop = loops[0] ?? firstIn(sourceFile, place, isLoop) ?? ts.findAncestor(node, isLoop);
    if (loop) return loopToIterator(context, loop);
    throw new MortiseError("E_NOT_FOUND", `There is no loop at ${where}. Give the line on which it starts.`);
  }
  const declared = ts.isConstructorDeclaration(node) || ts.isSourceFile(node) ? node : node.parent;
  const isAtName = target !== undefined || nameChildOf(declared) === node;
  const signature =
    (isAtName ? functionDeclaredBy(declared) : undefined) ?? (target ? undefined : functionAt(sourceFile, place, node));
  if (signature) return toAsync(context, signature);
  throw new MortiseError("E_NOT_CALLABLE", `There is no function at ${where}. Name a function or a method.`);
}

function functionDeclaredBy(declaration: ts.Node): ts.SignatureDeclaration | undefined {
  if (ts.isAccessorDeclaration(declaration)) return declaration;
  const { initializer } = declaration as { initializer?: ts.Node };
  return (
    signaturesOf(declaration)?.[0] ??
    (initializer && ts.isFunctionLikeDeclaration(initializer) ? initializer : undefined)
  );
}

/** The function that is selected or declared there, or else the one around it. The steps of a chain do not count. */
function functionAt(sourceFile: ts.SourceFile, span: FileSpan, node: ts.Node): ts.SignatureDeclaration | undefined {
  const isCandidate = (each: ts.Node): each is ts.FunctionLikeDeclaration =>
    ts.isFunctionLikeDeclaration(each) && !isHandler(each);
  const starting = firstIn(sourceFile, span, isCandidate);
  const around = ts.findAncestor(node, isCandidate);
  const isCallback = starting && ts.isCallOrNewExpression(starting.parent) && starting.getStart() !== span.start;
  return isCallback && starting.end <= span.end ? (around ?? starting) : (starting ?? around);
}

function firstIn<Found extends ts.Node>(
  root: ts.Node,
  { start, end }: FileSpan,
  test: (node: ts.Node) => node is Found,
): Found | undefined {
  let found: Found | undefined;
  walk(root, (node) => {
    if (found || node.end <= start || node.pos > end) return false;
    if (test(node) && start <= node.getStart() && node.getStart() <= end) found = node;
    return true;
  });
  return found;
}

/** The outermost loops of the function that a declaration holds. */
function loopsOf(declaration: ts.Node): Loop[] {
  const owner = functionDeclaredBy(declaration);
  const loops: Loop[] = [];
  walk(declaration, (node) => {
    if (isLoop(node) && functionOf(node) === owner) loops.push(node);
    return !isLoop(node);
  });
  return loops;
}
