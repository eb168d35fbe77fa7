import * as ts from "typescript/ast";
import type { Citation } from "../../../../../plan/draft.js";
import type { Pieces } from "../../../../shared/text/indentation.js";
import { namesDeclaredBy } from "../../../modules/export-entries.js";
import type { ImportBinding } from "../../../modules/import-bindings.js";
import { isNamespace, memberUsesOf } from "../../../modules/member-uses.js";
import type { Module } from "../../../modules/modules.js";
import { importStyleOf } from "../../../rewrite/import-editor.js";
import { statementsForAll } from "../../../rewrite/import-text.js";
import { styleOf } from "../../../rewrite/style.js";
import { lookUp, variableOf } from "../../../scopes/variables.js";
import { commentedSpanOf, commentsBetween } from "../../../syntax/comments.js";
import { isPrologue, spanOf } from "../../../syntax/nodes.js";
import { exportFromCommonJs } from "./commonjs-exports.js";
import { type Job, placeOf } from "./job.js";
import { wouldLoseEffects } from "./lost-effects.js";
import { movedText, PRAGMA } from "./moved-text.js";
import { type Needs, respelled, usesGlobal } from "./needs.js";
import { statementAfterMovedCode } from "./placement.js";

/** Writes the moved code, with its imports and exports, into a new file. */
export function createDestination(job: Job, needs: Needs, exported: ReadonlySet<string>): void {
  const { source, path, context } = job;
  const { text, statements } = source.sourceFile;
  const pragmas = commentsBetween(text, 0, statements[0] ? commentedSpanOf(statements[0]).start : 0)
    .map(({ start, end }) => text.slice(start, end))
    .filter((comment) => PRAGMA.test(comment));
  const directives = statements
    .filter((_, index) => statements.slice(0, index + 1).every(isPrologue))
    // It would make an endpoint of a helper.
    .filter((each) => job.moving.exports.length > 0 || !each.getText().includes("use server"))
    .map((each) => each.getText());
  const imports = statementsForAll(
    needs.imports,
    source.isCommonJs ? "require" : "import",
    importStyleOf(path, source.sourceFile),
  );
  const exports = source.isCommonJs ? exportFromCommonJs(job, undefined, [...exported]) : [];
  const head = [[...pragmas, ...directives], imports].flatMap((lines) =>
    lines.length > 0 ? [`${lines.join("\n")}\n\n`] : [],
  );
  const body = movedText(job, needs.splices, exported);
  context.draft.changes.createFile(
    path,
    [...head, ...body, ...paragraph(exports), "\n"],
    context.snapshot.document(source.path).lineEnd,
  );
}

/** The same for a file that exists. Its own imports of the moved code go. */
export function fillDestination(job: Job, destination: Module, needs: Needs, exported: ReadonlySet<string>): void {
  const editor = job.editorOf(destination);
  const aliases = takeOverImports(job, destination, needs.conflicts);
  findConflicts(job, destination, needs);
  for (const name of needs.imports) editor.add(name);

  const body = movedText(job, needs.splices, exported);
  const fresh = [...exported].filter((name) => !destination.exports.some((each) => each.exported === name));
  const tail = [...aliases, ...(job.source.isCommonJs ? exportFromCommonJs(job, destination, fresh) : [])];
  const next = statementAfterMovedCode(
    job,
    destination,
    (binding) => movedBehind(job, destination, binding) !== undefined,
  );
  job.offset = next?.pos ?? job.offset;
  if (next) editor.insertAt(commentedSpanOf(next).start, [...body, "\n\n"]);
  const appended = next ? paragraph(tail).slice(1) : [...body, ...paragraph(tail)];
  if (appended.length > 0) editor.append(appended);
}

function paragraph(lines: readonly string[]): Pieces {
  return lines.length > 0 ? ["\n\n", lines.join("\n")] : [];
}

/** The moved declaration that one of the destination's imports leads to. */
function movedBehind(
  job: Job,
  destination: Module,
  { specifier, imported }: Pick<ImportBinding, "specifier" | "imported">,
): string | undefined {
  const target = job.modules.find(destination.targetOf(specifier));
  return target === job.source ? job.localBehind(imported) : job.localAt(job.modules.originOf(target, imported));
}

/** Returns the statements that keep the destination's re-exports under other names. */
function takeOverImports(job: Job, destination: Module, conflicts: Citation[]): string[] {
  const { changes } = job.context.draft;
  const editor = job.editorOf(destination);
  const rename = (node: ts.Node, name: string): void => {
    if (node.getText() === name) return;
    const rival = lookUp(name, node);
    if (name === "default" || (rival && rival.scope !== destination.sourceFile))
      conflicts.push({ ...placeOf(destination, node), reason: `${name} cannot be named here` });
    changes.replace({ path: destination.path, ...spanOf(node) }, respelled(node, name));
  };
  const drop = (binding: ImportBinding): void => {
    const reference = destination.references.find(
      ({ start }) => binding.statement.pos <= start && start < binding.statement.end,
    );
    editor.remove(binding, { keepLoading: reference !== undefined && wouldLoseEffects(job, destination, reference) });
  };
  const isRedundant = (node: ts.Node, local: string): boolean =>
    ts.isExportSpecifier(node) && node.name.text === job.exportNameOf(local);

  for (const binding of destination.bindings) {
    const uses = variableOf(binding.name)?.uses ?? [];
    const local = movedBehind(job, destination, binding);
    if (local !== undefined) {
      drop(binding);
      for (const { node } of uses) {
        if (isRedundant(node.parent, local)) editor.removeNode(node.parent);
        else rename(node, local);
      }
    } else if (isNamespace(binding) && destination.targetOf(binding.specifier) === job.source.path) {
      const members = memberUsesOf(binding).filter(({ name }) => job.localBehind(name) !== undefined);
      for (const { node, name } of members) rename(node, job.localBehind(name) ?? name);
      if (members.length > 0 && members.length === uses.length) drop(binding);
    }
  }
  return destination.exports.flatMap(({ specifier, imported, exported, node, isTypeOnly }) => {
    const local =
      specifier === undefined || imported === undefined
        ? undefined
        : movedBehind(job, destination, { specifier, imported });
    if (local === undefined) return [];
    editor.removeNode(node);
    if (exported === job.exportNameOf(local)) return [];
    const item = local === exported ? local : `${local} as ${exported}`;
    return [`export ${isTypeOnly ? "type " : ""}{ ${item} }${styleOf(destination.sourceFile).semicolon}`];
  });
}

function findConflicts(job: Job, destination: Module, { conflicts, renamed }: Needs): void {
  const { moving, source, modules } = job;
  for (const name of [...moving.names, ...moving.copied]) {
    if (renamed.has(name) || moving.present.has(name)) continue;
    const rival = destination.variable(name);
    const binding = destination.bindingOf(rival);
    const global = usesGlobal(destination, name);
    const offered = job.offered.has(name) || name === "default" ? modules.originOf(destination, name) : undefined;
    const own =
      moving.moved.flatMap(({ node }) => namesDeclaredBy(node)).find(({ text }) => text === name) ??
      moving.moved[0]?.node;
    if (rival?.declarations[0] && (!binding || movedBehind(job, destination, binding) === undefined))
      conflicts.push({ ...placeOf(destination, rival.declarations[0]), reason: `${name} is already declared here` });
    else if (global)
      conflicts.push({ ...placeOf(destination, global.node), reason: `the global ${name} would mean the moved one` });
    else if (own && offered && offered.module !== source)
      conflicts.push({ ...placeOf(source, own), reason: `${destination.path} already exports another ${name}` });
  }
}
