import * as ts from "typescript/ast";
import type { ProjectLayout } from "../projects/layout.js";
import { isJavaScript } from "../syntax/file-types.js";
import { walk } from "../syntax/nodes.js";

/** A name that code uses without spelling it as an identifier. */
export interface ImplicitUse {
  name: string;
  /** The JSX, or the node that the doc comment is above. */
  node: ts.Node;
  /** A `{@link}` needs its import, but is no reason for a declaration to exist. */
  kind: "jsx" | "doc-type" | "doc-link";
}

const DOC_LINK = /(?:\{@link(?:code|plain)?|@see)\s+([\p{ID_Continue}$]+)/gu;
const DOC_TYPE = /@\w+\s*\{[^@]*\}|@(?:extends|augments|implements|type)\s+\S+/g;

/** The factories that JSX calls, and the names in doc comments, which in JavaScript are its types. */
export function implicitUsesIn(layout: ProjectLayout, path: string, sourceFile: ts.SourceFile): ImplicitUse[] {
  const { text } = sourceFile;
  const uses: ImplicitUse[] = [];
  let factories: string[] | undefined;
  walk(sourceFile, (node) => {
    if (ts.isJsxOpeningLikeElement(node) || ts.isJsxOpeningFragment(node)) {
      factories ??= jsxFactoriesOf(layout, path, text);
      for (const name of factories) uses.push({ name, node, kind: "jsx" });
    }
    for (const doc of node.jsDoc ?? []) {
      const comment = text.slice(doc.pos, doc.end);
      for (const [, name = ""] of comment.matchAll(DOC_LINK)) uses.push({ name, node, kind: "doc-link" });
      const types = isJavaScript(path) ? (comment.match(DOC_TYPE) ?? []).join(" ") : "";
      for (const [name] of types.matchAll(/(?<![@.\p{ID_Continue}$])[\p{ID_Continue}$]+/gu))
        uses.push({ name, node, kind: "doc-type" });
    }
  });
  return uses;
}

/** The names that the JSX of a file may call. It reads only the text, so it can spare a walk of the tree. */
export function jsxFactoriesOf(layout: ProjectLayout, path: string, text: string): string[] {
  const pragmas = [...text.matchAll(/@jsx(?:Frag)?\s+([\w$]+)/g)].map(([, name = ""]) => name);
  const { jsx, jsxFactory, jsxFragmentFactory, reactNamespace } = layout.ownerOf(path)?.config?.options ?? {};
  if (/^react-jsx/i.test(String(jsx)) && !/@jsxRuntime\s+classic/.test(text)) return pragmas;
  const configured = [jsxFactory, jsxFragmentFactory, reactNamespace].filter((each) => typeof each === "string");
  // Where another tool compiles the JSX, its settings are not known, so the usual factories all count.
  const usual = /^react$/i.test(String(jsx)) ? ["React"] : ["React", "h", "Fragment", "jsx", "createElement"];
  return [...pragmas, ...configured.map((each) => each.replace(/\..*/, "")), ...usual];
}
