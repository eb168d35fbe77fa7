// An annotation hides the type that `load` returns, so SvelteKit types a page's data from a copy that has none. Here
// the original is read without it, and the copy only passes that on. So `data.total` leads to the key that makes it.
//
//   export const load: PageLoad = () => ({ total: 1 });       export const load=$l=        () => ({ total: 1 });

import * as ts from "typescript/ast";
import { baseName, joinPaths, parentOf } from "../../../../workspace/paths.js";
import type { Span } from "../../../../workspace/text-file.js";
import { relativePath } from "../../../shared/text/relative-paths.js";
import { hasModifier, spanOf } from "../../syntax/nodes.js";
import type { Host } from "../framework.js";
import { VirtualCode } from "../virtual-code.js";
import { padded } from "./estree.js";
import { ROUTE_MODULE } from "./route-modules.js";

const COPY = /^(.*?)\.svelte-kit\/types\/(.*)proxy(\+[^/]*)$/;

interface Annotation {
  name: string;
  type: Span;
  /** What is overwritten, and the text that still gives the parameter its type. */
  patch: Span;
  text: string;
}

export function generateForKit(path: string, text: string, host: Host): VirtualCode | undefined {
  const [, root, folder = "", name = ""] = COPY.exec(path) ?? [];
  if (root !== undefined) {
    const original = joinPaths(root + folder.replace(/\/$/, ""), name);
    if (!annotationsIn(host.read(original), host)) return undefined;
    const specifier = JSON.stringify(relativePath(parentOf(path), original).replace(/ts$/, "js"));
    return new VirtualCode(path, text, []).derived(`export * from ${specifier};\n`, { start: 0, end: 0 });
  }
  const annotations = ROUTE_MODULE.test(baseName(path)) ? annotationsIn(text, host) : undefined;
  if (!annotations?.length) return undefined;
  const code = new VirtualCode(path, text);
  code.isOptional = true;
  code.movesAsWritten = true;
  for (const number of [2454, 6133, 6196]) code.ignoredErrors.generated.add(number);
  for (const { name, type, patch, text: replacement } of annotations) {
    const alias = `$${name[0]}`;
    code.patch(patch.start, padded(text, patch, replacement));
    code.write(`type ${alias} = `).copy(type).write(`;\nvar ${alias}: ${alias};\n`);
    // The tag of a parameter does not check what the function returns.
    if (replacement.startsWith("@param")) code.anchor(`${alias} = `, type).derived(name, type).write(";\n");
  }
  return code;
}

/** Those of `load` and `actions`. Undefined where one leaves no room to be written in another way. */
function annotationsIn(text: string | undefined, host: Host): Annotation[] | undefined {
  if (text === undefined) return undefined;
  const annotations = host
    .parse(text)
    .statements.filter((statement) => hasModifier(statement, ts.SyntaxKind.ExportKeyword))
    .flatMap((statement) => annotationOf(text, statement) ?? []);
  return annotations.every(({ patch, text: written }) => fits(text, patch, written)) ? annotations : undefined;
}

function fits(source: string, { start, end }: Span, text: string): boolean {
  return source.slice(start, end).search(/[\r\n]|$/) >= text.length;
}

function annotationOf(text: string, statement: ts.Statement): Annotation | undefined {
  const [variable] = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
  const declared = variable?.name ?? (ts.isFunctionDeclaration(statement) ? statement.name : undefined);
  const name = declared?.getText();
  if (!declared || (name !== "load" && name !== "actions")) return undefined;
  const alias = `$${name[0]}`;
  if (variable?.type && variable.initializer) {
    const patch = { start: declared.end, end: text.indexOf("=", variable.type.end) + 1 };
    return { name, type: spanOf(variable.type), patch, text: `=${alias}=` };
  }
  const comments = text.slice(statement.pos, statement.getStart());
  const [tag, type] = /@type\s*\{([^@*]*)\}(?=[^/]*\/\s*$)/d.exec(comments)?.indices ?? [];
  if (!tag || !type) return undefined;
  const inFile = ([start, end]: [number, number]): Span => ({ start: statement.pos + start, end: statement.pos + end });
  const parameter = ts.isFunctionDeclaration(statement) ? statement.parameters[0]?.name : undefined;
  const written = variable
    ? `@satisfies {${alias}}`
    : `@param {Parameters<${alias}>[0]} ${parameter && ts.isIdentifier(parameter) ? parameter.text : "_"}`;
  return { name, type: inFile(type), patch: inFile(tag), text: written };
}
