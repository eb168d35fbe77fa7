// A class is reached without its name through its instances, also in the code of its bases.
//
//   this.constructor.name        new order.constructor(lines)        new.target

import * as ts from "typescript/ast";
import type { CompilerView } from "../../compiler/view.js";
import { unwrap, walk } from "../../syntax/nodes.js";
import { declarationAt } from "../bindings/declaration-refs.js";
import { heritageOf } from "../bindings/heritage.js";

const MAY_READ = /\.constructor\b|\bnew\.target\b/;

/** Each `object.constructor` and `new.target` that may give a class, as far as the object has a type. */
export function constructorReadsOf(view: CompilerView, owner: ts.ClassLikeDeclaration): ts.Node[] {
  const { layout, snapshot, graph } = view;
  const readers = layout.sources.filter((path) => MAY_READ.test(snapshot.tryDocument(path)?.text ?? ""));
  if (readers.length === 0) return [];
  const { classes } = heritageOf(view, owner);
  const homes = classes.flatMap((each) => view.spanOf(each)?.path ?? []);
  const near = new Set([...homes, ...graph.dependentsOf(homes)]);
  const isOfLine = (node: ts.Node | undefined): boolean => classes.some((each) => each === node);

  return view.openAll(readers.filter((path) => near.has(path))).flatMap(({ sourceFile, project: { checker } }) => {
    const mayBeInstance = (object: ts.Node): boolean => {
      const type = checker.getTypeAtLocation(object).getNonNullableType();
      const parts = type.isUnionType() ? type.getTypes() : [type];
      return parts
        .flatMap((part) => checker.getApparentType(part).getSymbol()?.declarations ?? [])
        .some((handle) => view.sourcePathOf(handle.path) !== undefined && isOfLine(declarationAt(view, handle)));
    };
    const reads: ts.Node[] = [];
    walk(sourceFile, (node) => {
      const isRead = ts.isMetaProperty(node)
        ? node.keywordToken === ts.SyntaxKind.NewKeyword && isOfLine(ts.findAncestor(node, ts.isClassLikeDeclaration))
        : ts.isPropertyAccessExpression(node) &&
          node.name.text === "constructor" &&
          mayBeInstance(unwrap(node.expression));
      if (isRead) reads.push(node);
    });
    return reads;
  });
}
