// Turns a default export into a named one, or back. Importers keep their local names.
//
//   export default function chime() {}       ↔       export function chime() {}
//   import ring from "./chime.js";                   import { chime as ring } from "./chime.js";

import * as ts from "typescript/ast";
import { declarationOf, type Target } from "../../../../../model/target.js";
import { refusal } from "../../../../../plan/refusal.js";
import { MortiseError } from "../../../../../workspace/errors.js";
import { listSome } from "../../../../../workspace/wording.js";
import type { DraftContext } from "../../../../api/language.js";
import type { ConvertExportRequest } from "../../../../api/refactorings.js";
import { symbolsOf } from "../../../../api/symbols.js";
import { type ExportEntry, namesDeclaredBy } from "../../../modules/export-entries.js";
import { stemOf } from "../../../modules/importers.js";
import { type Module, Modules } from "../../../modules/modules.js";
import { entryKindOf } from "../../../modules/routes.js";
import { guardMentions, guardProjectsOf } from "../../../projects/guards.js";
import { ImportEditor } from "../../../rewrite/import-editor.js";
import { styleOf } from "../../../rewrite/style.js";
import { freshName, isReassigned } from "../../../scopes/variables.js";
import { commentedSpanOf } from "../../../syntax/comments.js";
import { isValidName } from "../../../syntax/names.js";
import { spanOf, unwrap, walk } from "../../../syntax/nodes.js";
import { redirectTakers } from "./takers.js";

export async function convertExport(
  context: DraftContext,
  { kind, path, target }: ConvertExportRequest,
): Promise<void> {
  const { draft } = context;
  const modules = new Modules(context);
  const home = modules.find(path);
  if (!home || home.isCommonJs)
    throw new MortiseError(
      "E_NOT_SUPPORTED",
      `${path} is no ES module of this workspace. Edit it with text_edit_plan.`,
      { path },
    );
  const toNamed = kind === "to_named_export";
  const entries = entriesOf(home, toNamed, target);
  const [entry] = entries;
  const name = toNamed ? (entry.local ?? nameForValue(home, entry)) : entry.exported;
  const [from, to] = toNamed ? ["default", name] : [name, "default"];

  const rival = modules.originOf(home, to);
  const isThere = rival?.module === home && rival.local !== undefined && rival.local === entry.local;
  if (rival && !isThere) {
    const node = home.exports.find(({ exported }) => exported === to)?.node ?? entry.node;
    throw refusal(context.snapshot, {
      name: "E_NAME_CONFLICT",
      problem: toNamed ? `${path} already exports another ${to}.` : `${path} already has a default export.`,
      remedy: toNamed ? "Rename one of the two first." : "Turn that into a named export first.",
      places: [{ path, offset: node.getStart(), reason: "is exported here" }],
    });
  }
  draft.action = toNamed ? `Exports the default of ${path} as ${name}` : `Makes ${name} the default export of ${path}`;
  const editor = new ImportEditor(context, path, home.sourceFile);
  if (isThere) for (const each of entries) unexport(context, editor, each);
  else if (toNamed) writeNamed(context, editor, home, entries, name);
  else writeDefault(context, editor, home, entries);
  editor.commit({ gainsExport: true });
  redirectTakers(context, modules, { home, from, to });

  const symbol = (await symbolsOf(context, path)).roots.find((each) => each.name === (entry.local ?? "default"));
  // A value without a name is not in the outline.
  const start = home.sourceFile.text.indexOf("default", entry.statement.getStart());
  const span = symbol?.nameSpan ?? (toNamed ? { start, end: start + from.length } : spanOf(entry.node));
  draft.subjects.push({ kind: "symbol", change: "moved", name: symbol?.name ?? from, site: { path, ...span } });
  if (entryKindOf(modules.layout, path) === "named")
    draft.warn("entry_point_changed", `${path} is an entry point of its package, and no longer exports ${from}.`);
  draft.boundNames.add(entry.local ?? name);
  guardMentions(context, [stemOf(path)]);
  guardProjectsOf(context, draft.changes.editedFiles());
}

/** Several where the declaration has overloads or is merged with another. */
function entriesOf(home: Module, toNamed: boolean, target: Target | undefined): [ExportEntry, ...ExportEntry[]] {
  const { path } = home;
  const refuse = (message: string): never => {
    throw new MortiseError("E_INVALID_ARGUMENT", message, { path });
  };
  const symbol = target && declarationOf(target);
  const own = home.exports.filter(({ exported }) => (exported === "default") === toNamed && !/^[*=]$/.test(exported));
  const isMeant = ({ local, exported }: ExportEntry): boolean =>
    !symbol || (!symbol.container && (local === symbol.name || exported === symbol.name));
  const [first, ...rest] = own.filter(isMeant);
  if (!first) {
    const what = toNamed ? "default export" : "named export";
    return refuse(
      symbol ? `${symbol.qualifiedName} is no ${what} of ${path}. Name one that is.` : `${path} has no ${what}.`,
    );
  }
  if (rest.some(({ exported }) => exported !== first.exported)) {
    if (symbol) return [first, ...rest.filter(({ exported }) => exported === first.exported)];
    refuse(`${path} exports ${listSome([...new Set(own.map(({ exported }) => exported))])}. Pick one with symbol.`);
  }
  if (first.specifier !== undefined)
    refuse(`${path} only passes that on from ${first.specifier}. Convert it where it is declared.`);
  return [first, ...rest];
}

/** A value without a name is called after its file. */
function nameForValue({ path, sourceFile }: Module, { statement }: ExportEntry): string {
  const value = ts.isExportAssignment(statement) ? unwrap(statement.expression) : statement;
  let isCapitalized = ts.isClassLikeDeclaration(value);
  walk(value, (node) => {
    isCapitalized ||= ts.isFunctionLike(value) && (ts.isJsxOpeningLikeElement(node) || ts.isJsxFragment(node));
  });
  const joined = stemOf(path).replace(/[^\p{L}\p{N}$]+(.?)/gu, (_, next: string) => next.toUpperCase());
  const name = isCapitalized ? joined.replace(/^./, (first) => first.toUpperCase()) : joined;
  return freshName(isValidName(name, "type") ? name : "value", sourceFile);
}

function writeNamed(
  context: DraftContext,
  editor: ImportEditor,
  home: Module,
  entries: readonly ExportEntry[],
  name: string,
): void {
  const { changes } = context.draft;
  const { path, sourceFile } = home;
  for (const { node, statement, local } of entries) {
    // The verifier knows a declaration without a name by its start.
    const traced = { text: name, origin: { path, offset: statement.getStart() } };
    if (ts.isExportSpecifier(node)) {
      changes.remove({ path, start: (node.propertyName ?? node.name).end, end: node.end });
    } else if (!ts.isExportAssignment(statement)) {
      changes.remove({ path, ...keywordSpan(statement, ts.SyntaxKind.DefaultKeyword) });
      const head = /\b(?:function\s*\*?|class)(\s*)/.exec(
        sourceFile.text.slice(keywordSpan(statement, ts.SyntaxKind.DefaultKeyword).end),
      );
      if (local !== undefined || !head) continue;
      const end = keywordSpan(statement, ts.SyntaxKind.DefaultKeyword).end + head.index + head[0].length;
      const start = end - head[0].length + head[0].trimEnd().length;
      changes.replace({ path, start, end }, [" ", traced, ts.isClassDeclaration(statement) ? " " : ""]);
    } else if (local === undefined) {
      const span = { path, start: statement.getStart(), end: statement.expression.pos };
      changes.replace(span, ["export const ", traced, " ="]);
    } else {
      const declaring = statementsDeclaring(home, local);
      if (declaring.length > 0 && declaring.every(isExportable)) {
        for (const each of declaring) editor.insertAt(each.getStart(), "export ");
        editor.removeNode(statement);
      } else {
        const isType = home.variable(local)?.kind === "type" || home.bindingOf(home.variable(local))?.isTypeOnly;
        const text = [
          `export ${isType ? "type " : ""}{ `,
          changes.copyOf({ path, ...spanOf(statement.expression) }),
          " }",
        ];
        changes.replace({ path, start: statement.getStart(), end: statement.expression.end }, text);
      }
    }
  }
}

function writeDefault(
  context: DraftContext,
  editor: ImportEditor,
  home: Module,
  entries: readonly [ExportEntry, ...ExportEntry[]],
): void {
  const { changes } = context.draft;
  const { path, sourceFile } = home;
  const [{ node, statement: first, local = "" }] = entries;
  if (ts.isExportSpecifier(node)) {
    changes.replace({ path, start: (node.propertyName ?? node.name).end, end: node.end }, " as default");
    return;
  }
  const statements = entries.map(({ statement }) => statement);
  const canBeDefault =
    ts.isFunctionDeclaration(first) || ts.isClassDeclaration(first) || ts.isInterfaceDeclaration(first);
  const isAmbient = (first.flags & ts.NodeFlags.Ambient) !== 0;
  if (canBeDefault && !isAmbient && statements.every(({ kind }) => kind === first.kind)) {
    for (const each of statements)
      changes.insert({ path, offset: keywordSpan(each, ts.SyntaxKind.ExportKeyword).end }, "default ");
    return;
  }
  for (const entry of entries) unexport(context, editor, entry);
  const variable = home.variable(local);
  const others = statements.flatMap(namesDeclaredBy).filter(({ text }) => text !== local);
  const lines = [
    ...(others.length > 0 ? [`export { ${others.map(({ text }) => text).join(", ")} }`] : []),
    // `export default name` would keep the value that a variable has at that moment.
    variable?.kind === "type"
      ? `export type { ${local} as default }`
      : variable && isReassigned(variable)
        ? `export { ${local} as default }`
        : `export default ${local}`,
  ];
  const { semicolon } = styleOf(sourceFile);
  editor.insertAt(
    commentedSpanOf(statements.at(-1) ?? first).end,
    `\n\n${lines.map((line) => line + semicolon).join("\n")}`,
  );
}

function unexport({ draft }: DraftContext, editor: ImportEditor, { node, statement }: ExportEntry): void {
  if (node !== statement || ts.isExportAssignment(statement)) {
    editor.removeNode(node);
    return;
  }
  for (const kind of [ts.SyntaxKind.ExportKeyword, ts.SyntaxKind.DefaultKeyword])
    draft.changes.remove({ path: editor.path, ...keywordSpan(statement, kind) });
}

/** With the space after it. Empty where there is no such keyword. */
function keywordSpan(statement: ts.Statement, kind: ts.SyntaxKind): { start: number; end: number } {
  const keyword = statement.getModifiers()?.find((each) => each.kind === kind);
  if (!keyword) return { start: statement.end, end: statement.end };
  return { start: keyword.getStart(), end: ts.skipTrivia(statement.getSourceFile().text, keyword.end, false, true) };
}

function statementsDeclaring({ sourceFile }: Module, name: string): ts.Statement[] {
  return sourceFile.statements.filter((each) => namesDeclaredBy(each).some(({ text }) => text === name));
}

/** Whether a keyword can export the one name that a statement declares. */
function isExportable(statement: ts.Statement): boolean {
  return (
    namesDeclaredBy(statement).length === 1 &&
    !statement.getText().startsWith("@") &&
    !ts.isImportEqualsDeclaration(statement)
  );
}
