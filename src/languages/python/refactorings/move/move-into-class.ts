// Makes functions static methods of a class, new or not.
//
//   def round_up(n): ...          class Money:
//   round_up(4.2)           →         @staticmethod
//                                     def round_up(n): ...
//                                 Money.round_up(4.2)

import { declarationOf } from "../../../../model/target.js";
import { MortiseError } from "../../../../workspace/errors.js";
import type { DraftContext } from "../../../api/language.js";
import type { MoveIntoClassRequest } from "../../../api/refactorings.js";
import { assertValidName } from "../../../shared/server/names.js";
import { commentedSpanOf, endOfLineComment } from "../../../shared/syntactic/trivia.js";
import type { Pieces } from "../../../shared/text/indentation.js";
import { startsLine } from "../../../shared/text/indentation.js";
import { guardMentions } from "../../../shared/text/sources.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import { pythonProfile } from "../../projects/profile.js";
import { projectOf, type SourceFile } from "../../projects/project.js";
import { basedpyright } from "../../projects/server.js";
import { ImportEditors } from "../../rewrite/import-editor.js";
import { copyIndented, indentOf, indentUnitIn, type Replacement } from "../../rewrite/layout.js";
import { objectAsUnsafe, objectIfTaken } from "../../rewrite/objections.js";
import { providesAlready } from "../../rewrite/supply.js";
import { runsWhileLoading } from "../../semantics/effects/import-run.js";
import { loadActionOf } from "../../semantics/effects/loading.js";
import { areRelated, libraryBaseWith } from "../../semantics/scopes/classes.js";
import { membersNamed } from "../../semantics/scopes/members.js";
import { gapsOfNewName } from "../../semantics/uses/listing-gaps.js";
import { isRunByName } from "../../semantics/uses/test-runner.js";
import { allUsesOf } from "../../semantics/uses/users.js";
import { pythonDescription } from "../../syntax/description.js";
import { isMangled } from "../../syntax/names.js";
import { contentOf, exportEntriesOf, topLevelOf } from "../../syntax/nodes.js";
import { MovedCode, readMovedCode } from "./moved-code.js";
import { Rounds } from "./rounds.js";

export async function moveIntoClass(context: DraftContext, request: MoveIntoClassRequest): Promise<void> {
  const { targets, className, destination, keepExportedName: keepsNames } = request;
  assertValidName(pythonProfile, className);
  const declarations = targets.map(declarationOf);
  const other = declarations.find(({ kind }) => kind !== "Function");
  const [first] = declarations;
  if (other || !first)
    throw new MortiseError(
      "E_INVALID_ARGUMENT",
      `${other?.name} is no function. Only functions can become static methods.`,
    );
  const { source } = readMovedCode(context, projectOf(context.snapshot).file(first.path), targets);
  const names = declarations.map(({ name }) => name);
  for (const { name, nameSpan } of keepsNames ? [] : declarations)
    if (isRunByName(source, source.root.covering(nameSpan).parent ?? source.root))
      objectAsUnsafe(
        context,
        `The test runner would no longer find ${name}.`,
        "Leave it at the top level, or pass keep_exported_name.",
        source.cite(nameSpan, "it is declared here"),
      );
  const rounds = new Rounds(context, source.span(first.nameSpan));
  if (destination !== source.path) await rounds.move(names, { destination, keepsNames });
  await rounds.run((round) => {
    const file = projectOf(round.snapshot).file(destination);
    const statements = names.flatMap(
      (name) => file.names.global(name)?.writes.map(({ node }) => topLevelOf(node)) ?? [],
    );
    writeClass(round, new MovedCode(file, statements), className, keepsNames);
  });
  rounds.finish();
  guardMentions(context, basedpyright, [...names, className]);
}

function writeClass(context: DraftContext, code: MovedCode, className: string, keepsNames: boolean): void {
  const { source: file, statements, variables } = code;
  const { changes } = context.draft;
  const [declared, again] = file.names.global(className)?.writes ?? [];
  const existing = declared?.node.fills("class_definition", "name") && !again ? declared.node.parent : undefined;
  if (!existing) objectIfTaken(context, file, className, file.names.module, file.names.module);
  const place = existing ?? code.turn;
  objectToEntry(context, code, existing, place);
  context.draft.gaps.push(...gapsOfNewName(file, existing ? (variables[0]?.name ?? "") : className, existing));

  const editors = new ImportEditors(changes);
  const inner = keepsNames ? [] : qualifyUses(context, code, className, editors);
  const member = existing?.field("body")?.parts[0];
  const indent = member ? indentOf(file, member) : indentUnitIn(file);
  const methods = statements.flatMap((statement, index): Pieces => {
    const span = commentedSpanOf(pythonDescription, statement);
    const mark = { start: statement.start, end: statement.start, text: `@staticmethod\n${indent}` };
    const edits = [mark, ...inner.filter((each) => contains(span, each)).sort((a, b) => a.start - b.start)];
    return [index > 0 ? `\n\n${indent}` : "", ...copyIndented(changes, file, span, { from: "", to: indent }, edits)];
  });
  const aliases = variables.map(({ name }) => `\n${name} = ${className}.${name}`).join("");
  const text = [...methods, keepsNames ? `\n\n${aliases}` : ""];
  if (!existing)
    changes.replace(file.span(commentedSpanOf(pythonDescription, place)), [`class ${className}:\n${indent}`, ...text]);
  else if (member?.is("pass_statement") && existing.field("body")?.parts.length === 1)
    changes.replace(file.span(member), text);
  else
    changes.insert({ path: file.path, offset: endOfLineComment(file.root, existing.end) }, [`\n\n${indent}`, ...text]);
  editors.of(file).remove(...statements.filter((each) => each !== place));
  editors.commit();
}

function objectToEntry(context: DraftContext, code: MovedCode, existing: TreeNode | undefined, place: TreeNode): void {
  const { source: file, statements, variables, needs } = code;
  const cite = (spans: readonly { start: number; end: number }[], reason: string): ReturnType<SourceFile["cite"]>[] =>
    spans.map((each) => file.cite(each, reason));
  const site = existing && { file, node: existing };
  const body = existing?.field("body");
  const early = variables
    .flatMap((each) => each.occurrences)
    .filter((use) => runsWhileLoading(file, use) && (use.start < place.end || code.holds(use)));
  const late = needs
    .filter((need) => code.usesInside(need).some((use) => runsWhileLoading(file, use)))
    .flatMap(({ writes }) => writes.slice(0, 1))
    .filter(({ start }) => start > place.start);
  const places = [
    ...cite(
      statements.flatMap((each) => loadActionOf(file, each) ?? []),
      "this would run at another time",
    ),
    ...cite(
      statements.flatMap((each) => each.descendants("identifier")).filter(({ text }) => isMangled(text)),
      "a __name means something else in a class",
    ),
    ...cite(early, "this runs before the class exists"),
    ...cite(late, "the function needs this, which is defined only after the class begins"),
    ...cite(body && !startsLine(file.root.source, body.start) ? [body] : [], "the class is written on one line"),
  ];
  if (places.length > 0)
    objectAsUnsafe(
      context,
      "The functions would not do the same in the class.",
      "Change these places first.",
      ...places,
    );
  const taken = variables.flatMap(({ name }) => [
    ...cite(site && libraryBaseWith(site, name) ? [site.node] : [], `it inherits ${name}`),
    ...membersNamed(file.project, name)
      .filter(({ file: home, owner }) => site && owner && areRelated(site, { file: home, node: owner }))
      .map((each) => each.file.cite(each.name, `${name} is declared here`)),
  ]);
  if (taken.length > 0)
    context.draft.object({
      name: "E_NAME_CONFLICT",
      problem: "The class already has a member of that name.",
      remedy: "Rename one of them first.",
      places: taken,
    });
}

/** Reaches each function through the class. Returns the edits that lie in the functions themselves. */
function qualifyUses(context: DraftContext, code: MovedCode, className: string, editors: ImportEditors): Replacement[] {
  const { source: home, variables } = code;
  const inner: Replacement[] = [];
  const supplied = new Set<SourceFile>();
  const listed = new Set<SourceFile>();
  const ours = home.names.global(className);
  const hasClass = (file: SourceFile): boolean => {
    const theirs = file.names.global(className);
    return !!ours && !!theirs && providesAlready(home, ours, file, theirs);
  };
  for (const variable of variables) {
    const { name } = variable;
    const { uses, imports } = allUsesOf(home, variable);
    for (const { file, entry } of imports) {
      const isRepeat = hasClass(file) || (supplied.has(file) && entry.statement.parent === file.root);
      if (!hasClass(file)) objectIfTaken(context, file, className, file.names.module, file.names.module);
      editors
        .of(file)
        .change(
          entry,
          isRepeat ? undefined : { ...entry, imported: className, alias: entry.alias === name ? className : undefined },
        );
      if (entry.statement.parent === file.root) supplied.add(file);
    }
    const listings = exportEntriesOf(home.root, name).flatMap((entry) => contentOf(entry) ?? []);
    for (const { file, node } of [...uses, ...listings.map((each) => ({ file: home, node: each }))]) {
      const last = node.field("attribute") ?? node;
      if (node.parent && exportEntriesOf(file.root, node.text).includes(node.parent)) {
        if (listed.has(file) || exportEntriesOf(file.root, className).length > 0) editors.of(file).remove(node.parent);
        else context.draft.changes.replace(file.span(node), className);
        listed.add(file);
      } else if (node.is("string_content") && !node.text.endsWith(`.${name}`))
        objectAsUnsafe(
          context,
          `${name} is looked up in its module by name.`,
          "Use it directly first.",
          file.cite(node, "here"),
        );
      else {
        const edit = {
          start: node.is("string_content") ? node.end - name.length : last.start,
          end: node.end,
          text: `${className}.${name}`,
        };
        if (node.is("identifier") && file.names.resolve(file.names.scopeAt(node), className).scope.kind === "function")
          objectIfTaken(context, file, className, file.names.module, file.names.scopeAt(node));
        if (file === home && code.holds(node)) inner.push(edit);
        else context.draft.changes.replace(file.span(edit), edit.text);
      }
    }
  }
  return inner;
}
