// Which files a change can give a type error. A file's types follow from its own text and from the types of the
// names that it takes from others. So the change is followed from declaration to declaration, and stops where a written
// or an unchanged type stands in the way. Whatever this cannot read reaches all dependents.

import * as ts from "typescript/ast";
import { TypeFormatFlags } from "typescript/sync";
import { baseName, isWithin, parentOf } from "../../../../workspace/paths.js";
import type { Context } from "../../../api/language.js";
import type { Comparison } from "../../../api/verifier.js";
import { viewOf } from "../../compiler/compiler.js";
import type { CompilerView } from "../../compiler/view.js";
import { namesDeclaredBy } from "../../modules/export-entries.js";
import { bindingsOfStatement } from "../../modules/import-bindings.js";
import { isSourceFile } from "../../syntax/file-types.js";
import { nodeAt } from "../../syntax/nodes.js";
import { roughSpecifiers } from "../../syntax/rough-specifiers.js";
import { ChangedExports } from "./changed-exports.js";
import { changedStatements } from "./changed-statements.js";
import { optionsAt, plainModuleAt } from "./plain-modules.js";
import { Spread } from "./spread.js";

/** In one file. */
const MAX_SIGNATURES = 100;
/** Comments that the compiler reads for other files too. */
const PRAGMAS = /^\s*\/\/\/\s*<.*|@jsx\w*\s+\S+/gm;
const PRINTED_WHOLE = TypeFormatFlags.NoTruncation | TypeFormatFlags.UseFullyQualifiedType;
/** What the compiler prints for a type that is too deep or circular, and for any unique symbol. */
const ELIDED_TYPE = /\.\.\.(?![\w$[{])|\bunique symbol\b|\(Anonymous/;

export async function dependentsOf(comparison: Comparison, touched: readonly string[]): Promise<string[]> {
  const { after } = comparison;
  const spread = new Spread(after);
  for (const path of touched) {
    await after.task.checkpoint();
    const exports = changedExportsOf(comparison, path);
    if (!exports) return allDependentsOf(comparison, touched);
    spread.from(path, exports);
  }
  return [...spread.finish()].filter((path) => viewOf(after).layout.ownerOf(path));
}

function allDependentsOf({ before, after }: Comparison, touched: readonly string[]): string[] {
  const view = viewOf(after);
  // Who imported a file that is now gone, and who imports one that is new, are known only to one state each.
  const listingChanges = touched.some(
    (path) => before.snapshot.isFile(path) !== after.snapshot.isFile(path) || !isSourceFile(path),
  );
  const dependents = (listingChanges ? [viewOf(before), view] : [view]).flatMap((each) => [
    ...each.graph.dependentsOf([...touched, ...touched.flatMap((path) => governedBy(each, path))]),
  ]);
  return [...new Set(dependents)].filter((path) => view.layout.ownerOf(path));
}

/** The sources whose meaning a manifest has a say in. */
function governedBy({ layout }: CompilerView, manifest: string): string[] {
  if (baseName(manifest) === "package.json") return layout.sources.filter((file) => isWithin(file, parentOf(manifest)));
  return layout.projects.filter(({ config }) => config?.sources.includes(manifest)).flatMap(({ roots }) => roots);
}

/** The exports of a touched file that came, went or may have another type. Undefined where that cannot be told. */
function changedExportsOf(comparison: Comparison, path: string): Set<string> | undefined {
  const { before, after } = comparison;
  const old = plainModuleAt(before, path);
  const fresh = old && plainModuleAt(after, path);
  if (!old || !fresh || String(old.text.match(PRAGMAS)) !== String(fresh.text.match(PRAGMAS))) return undefined;
  if (!loadsSameFiles(comparison, path)) return undefined;
  let asked = 0;
  const changed = changedStatements(old, fresh, (a, b) => {
    // To count a signature as changed is always safe.
    if (++asked > MAX_SIGNATURES) return false;
    const signature = inferredSignatureOf(before, path, a);
    return signature !== undefined && signature === inferredSignatureOf(after, path, b);
  });
  const imports = changed.map((statements) => statements.filter(ts.isImportDeclaration).flatMap(bindingsOfStatement));
  const keys = imports.map((side) => side.map(({ name: _name, statement: _statement, ...key }) => JSON.stringify(key)));
  const rebound = imports.flatMap((side, at) =>
    side.filter((_, index) => !keys[1 - at]?.includes(keys[at]?.[index] ?? "")),
  );
  return new Set(
    [old, fresh].flatMap((sourceFile, side) => {
      const found = new ChangedExports(sourceFile, optionsAt(after, path));
      const others = (changed[side] ?? []).filter((statement) => !ts.isImportDeclaration(statement));
      // A declaration that only the other version has changes what its name means in this one.
      const declared = (changed[1 - side] ?? []).flatMap(namesDeclaredBy).map(({ text }) => text);
      found.add(others, [...rebound.map(({ local }) => local), ...declared]);
      return [...found.exports];
    }),
  );
}

/** An import that comes or goes may bring globals into a program, unless every program holds its file anyway. */
function loadsSameFiles({ before, after }: Comparison, file: string): boolean {
  const [old, fresh] = [
    roughSpecifiers(before.snapshot.document(file)),
    roughSpecifiers(after.snapshot.document(file)),
  ];
  const differing = [...old, ...fresh].filter((specifier) => old.includes(specifier) !== fresh.includes(specifier));
  if (differing.length === 0) return true;
  const { graph, layout } = viewOf(after);
  const projects = [...new Set([...graph.dependentsOf([file])].map((path) => layout.ownerOf(path)))];
  return graph
    .resolveAll(differing.map((specifier) => ({ file, specifier })))
    .every(
      (targets) => targets.length > 0 && targets.every((each) => projects.every((it) => it?.roots.includes(each))),
    );
}

/** Undefined where the printed signature would not tell all. */
function inferredSignatureOf(context: Context, path: string, parsed: ts.Node): string | undefined {
  const { sourceFile, project } = viewOf(context).open(path);
  const isSame = ({ kind, pos, end }: ts.Node): boolean =>
    kind === parsed.kind && pos === parsed.pos && end === parsed.end;
  const node = ts.findAncestor(nodeAt(sourceFile, parsed.end - 1), isSame);
  const { checker } = project;
  const printed =
    node && checker.signatureToString(checker.getSignatureFromDeclaration(node), undefined, PRINTED_WHOLE);
  return printed === undefined || ELIDED_TYPE.test(printed) ? undefined : printed;
}
