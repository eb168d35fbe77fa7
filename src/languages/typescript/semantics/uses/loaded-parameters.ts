// A framework fills the parameters of the exports that it calls, whatever type the code gives them.
//
//   export default function Page({ params }: { params: { slug: string } }) {}      // in app/[slug]/page.tsx

import * as ts from "typescript/ast";
import { type Checker, SignatureKind, type Type } from "typescript/sync";
import type { Context } from "../../../api/language.js";
import { isComponentFile } from "../../components/virtual-files.js";
import { isListed } from "../../frameworks/framework.js";
import { describeLoading, loadedFilesIn } from "../../modules/loaded-files.js";
import { declarationAt } from "../bindings/declaration-refs.js";
import { filesWithHolder } from "./holder-files.js";
import { holderTest } from "./holder-test.js";
import type { Uses } from "./search.js";

/** The members of such a parameter whose keys come from the address or the request. */
const FROM_REQUEST = /^(params|searchParams|query|body|pathParameters|queryStringParameters)$/;

/** The parameters that a framework fills with the member, each with a sentence on how it loads their file. */
export function loadedParametersOf(context: Context, uses: Uses): { node: ts.Node; loading: string }[] {
  const { view, references, declarations } = uses;
  const loaded = loadedFilesIn(context);
  if (!references.origin.isMember || references.isFileLocal || loaded.tools.length === 0) return [];
  const homes = references.family.members.flatMap(({ path }) => path ?? []);
  const files = filesWithHolder(view, references, homes).filter(
    (path) => !isComponentFile(path) && loaded.needed(path).length > 0,
  );
  const holds = holderTest(uses);
  return view.openAll(files).flatMap(({ path, sourceFile, project: { checker } }) => {
    // A key that the file writes too is its own, as in the props that `getStaticProps` returns.
    const isWritten = (node: ts.Node): boolean =>
      ts.isObjectLiteralExpression(node.parent) && node.getSourceFile() === sourceFile;
    const module = declarations.some(isWritten) ? undefined : checker.getSymbolAtLocation(sourceFile);
    return (module ? checker.getExportsOfModule(module) : []).flatMap((exported) => {
      const loading = loaded.needed(path).find(({ exports }) => !exports || isListed(exported.name, exports));
      if (!loading) return [];
      return checker
        .getSignaturesOfType(checker.getTypeOfSymbol(exported), SignatureKind.Call)
        .flatMap((signature) => signature.getParameters())
        .filter((each) =>
          filledTypesOf(checker, checker.getTypeOfSymbol(each)).some((type) => holds(checker, type, false)),
        )
        .flatMap(({ declarations: [handle] }) => (handle && declarationAt(view, handle)) ?? [])
        .map((node) => ({ node, loading: describeLoading(path, loading) }));
    });
  });
}

function filledTypesOf(checker: Checker, parameter: Type): Type[] {
  const parts = parameter.getProperties().filter(({ name }) => FROM_REQUEST.test(name));
  return [parameter, ...checker.getTypeOfSymbol(parts).map((type) => checker.getAwaitedType(type) ?? type)];
}
