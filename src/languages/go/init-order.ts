// Go runs a package's initializers file by file, in the order of the files' names. So a move can change that order:
//
//   a.go   var first = next()        moved to z.go, it would run after second
//   m.go   var second = next()

import { parentOf } from "../../workspace/paths.js";
import type { Span } from "../../workspace/text-file.js";
import type { DraftContext } from "../api/language.js";
import { symbolsOf } from "../api/symbols.js";
import { hasEffect, isClosure, isEffect, nodesIn } from "../shared/server/actions/evaluation.js";
import { contains, type TreeNode } from "../shared/tree/tree.js";
import { goFilesOf, goTreeOf } from "./packages.js";

interface Initializer {
  path: string;
  node: TreeNode;
}

/** For code that moves within its package, to the end of `destination`. */
export async function checkInitOrder(
  context: DraftContext,
  source: string,
  spans: readonly Span[],
  destination: string,
): Promise<void> {
  const { snapshot, draft } = context;
  const initializersIn = (path: string): Initializer[] =>
    goTreeOf(snapshot, path).parts.flatMap((node) => (runsAtStart(node) ? { path, node } : []));
  const isMoved = ({ path, node }: Initializer): boolean =>
    path === source && spans.some((span) => contains(span, node));
  const moved = initializersIn(source).filter(isMoved);
  if (moved.length === 0 || parentOf(source) !== parentOf(destination)) return;

  const files = goFilesOf(snapshot).filter((file) => parentOf(file) === parentOf(source));
  const declared = new Set(["Print", "Printf", "Println"]);
  for (const file of files) {
    for (const { name, kind } of (await symbolsOf(context, file)).roots)
      if (["Variable", "Function"].includes(kind) && name !== "init") declared.add(name);
  }
  const mentionsIn = ({ node }: Initializer): string[] =>
    node.descendants("identifier", "field_identifier").flatMap(({ text }) => (declared.has(text) ? text : []));

  const staying = files.flatMap(initializersIn).filter((each) => !isMoved(each));
  const swaps = moved.flatMap((own) =>
    staying.flatMap((other) => {
      const wasFirst = other.path === source ? other.node.start < own.node.start : other.path < source;
      if (other.node.kind !== own.node.kind || wasFirst === other.path <= destination) return [];
      return { other, shared: mentionsIn(own).find((name) => mentionsIn(other).includes(name)) };
    }),
  );
  const placeOf = ({ path, node }: Initializer): { path: string; offset: number } => ({ path, offset: node.start });
  const places = swaps.flatMap(({ other, shared }) =>
    shared ? { ...placeOf(other), reason: `this uses ${shared} too, and would trade places with it` } : [],
  );
  if (places.length > 0) {
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: "Go initializes files in the order of their names, so the code would run at another time.",
      remedy: "Choose a file whose name sorts to the same place.",
      places,
    });
  } else if (swaps[0]) {
    const message = "This and the moved code will be initialized in the other order, as their files' names sort.";
    draft.warn("init_order", message, placeOf(swaps[0].other));
  }
}

function runsAtStart(node: TreeNode): boolean {
  if (node.is("function_declaration")) return node.field("name")?.text === "init" && hasEffect(node);
  const isCall = (each: TreeNode): boolean =>
    each.is("call_expression") && isEffect(each) && !each.lineage().some(isClosure);
  return node.is("var_declaration") && nodesIn(node).some(isCall);
}
