// Functions move to the class's file as any function does, and there become static methods.
//
//   export function net(n: number) {}       →       export class Prices {
//                                                     static net(n: number) {}
//                                                   }
//   import { net } from "./prices.js";              import { Prices } from "./prices.js";
//   net(2);                                         Prices.net(2);

import * as ts from "typescript/ast";
import { declarationOf, type Target } from "../../../../../model/target.js";
import type { DraftContext } from "../../../../api/language.js";
import type { MoveIntoClassRequest } from "../../../../api/refactorings.js";
import { viewOf } from "../../../compiler/compiler.js";
import { type Module, Modules } from "../../../modules/modules.js";
import { indentOf, reindentCode } from "../../../rewrite/indentation.js";
import { checkLoading } from "../../../rewrite/load-changes.js";
import { joinText, Rewriter } from "../../../rewrite/rewriter.js";
import { styleOf } from "../../../rewrite/style.js";
import { code } from "../../../rewrite/values.js";
import { isInside } from "../../../scopes/nesting.js";
import { freeUsesIn, usesIn } from "../../../scopes/variables.js";
import { eagerUsesOf } from "../../../semantics/effects/eager-uses.js";
import { cannot, objectTo } from "../../../semantics/objections.js";
import { inEvaluationOrder } from "../../../semantics/uses/calls.js";
import { findUses } from "../../../semantics/uses/symbol-uses.js";
import { commentedSpanOf } from "../../../syntax/comments.js";
import { declaringNodeOf } from "../../../syntax/declarations.js";
import { assertValidName } from "../../../syntax/names.js";
import { hasModifier, spanOf } from "../../../syntax/nodes.js";
import { moveSymbols } from "../symbols/move-symbols.js";
import { ClassLinks } from "./class-links.js";
import { targetsIn } from "./follow-ups.js";
import { reportMockFactories } from "./new-exports.js";
import { checkUse, methodText, readFunction, type StaticMethod } from "./static-method.js";

export async function moveIntoClass(context: DraftContext, request: MoveIntoClassRequest): Promise<void> {
  const { targets, className, destination, keepExportedName } = request;
  const { draft } = context;
  assertValidName(className, "type");
  const { path, sourceFile } = viewOf(context).open(declarationOf(targets[0] as Target).path);
  const functions = targets.map((target) => readFunction(context, declaringNodeOf(sourceFile, declarationOf(target))));
  if (path === destination)
    return makeStatic(context, path, [...new Map(functions.map((each) => [each.name, each])).values()], request);

  await moveSymbols(context, { targets, destination, keepExportedName });
  draft.followUps.push(async (next) => {
    const names = functions.map(({ name }) => name);
    await moveIntoClass(next, { ...request, targets: await targetsIn(next, destination, names) });
  });
}

async function makeStatic(
  context: DraftContext,
  path: string,
  given: readonly StaticMethod[],
  request: MoveIntoClassRequest,
): Promise<void> {
  const { className, keepExportedName: keeps } = request;
  const { draft } = context;
  const methods = given.toSorted((a, b) => a.statements[0].pos - b.statements[0].pos);
  const modules = new Modules(context);
  const [home] = modules.adopt(new Map([[path, viewOf(context).open(path).sourceFile]])) as [Module];
  const existing = classIn(context, home, className, methods);
  const moved = methods.flatMap(({ statements }) => statements);
  const rewriter = new Rewriter(context);
  const inner = rewriter.fork();
  const links = new ClassLinks(context, home, className, existing);

  for (const { name, nameNode } of keeps ? [] : methods) {
    const found = await findUses(context, { path, start: nameNode.getStart(), end: nameNode.end });
    for (const link of found.links) links.replace(link);
    for (const use of inEvaluationOrder(found.uses)) {
      checkUse(context, name, use);
      const key = ts.isPropertyAccessExpression(use) ? use.name : ts.isQualifiedName(use) ? use.right : use;
      const copy = draft.changes.copyOf({ path: rewriter.pathOf(use), ...spanOf(key) });
      const member = copy.text === name ? copy : name;
      const editor = isInside(use, moved) ? inner : rewriter;
      const concern = {
        problem: `Not every use of ${name} can name the class.`,
        remedy: "Import it by name there first.",
      };
      if (key !== use) editor.replace(key, [`${links.exportedName()}.`, member]);
      else if (!ts.isIdentifier(use) || (ts.isBindingElement(use.parent) && use.parent.initializer !== use))
        objectTo(context, concern, [use, "takes it in another way"]);
      else
        editor.replace(use, [
          ...(ts.isShorthandPropertyAssignment(use.parent) ? [copy, ": "] : []),
          `${links.nameAt(use)}.`,
          member,
        ]);
    }
    draft.boundNames.add(name);
  }
  for (const { node } of freeUsesIn(moved))
    if (!methods.some(({ name }) => name === node.text)) draft.bindVariable(node.text);

  const { sourceFile } = home;
  const { indentUnit, semicolon } = styleOf(sourceFile);
  const members = joinText(
    methods.map((method) => methodText(inner, method, keeps)),
    "\n\n",
  );
  const isExported = moved.some((each) => hasModifier(each, ts.SyntaxKind.ExportKeyword));
  if (isExported && !keeps) links.exportedName();
  const aliases = (keeps ? methods : []).map(
    ({ name, statements: [first] }) =>
      `${hasModifier(first, ts.SyntaxKind.ExportKeyword) ? "export " : ""}const ${name} = ${className}.${name}${semicolon}`,
  );
  const tail = aliases.length > 0 ? `\n\n${aliases.join("\n")}` : "";
  const editor = links.editorOf(sourceFile);
  let removed = moved;
  if (existing) {
    const last = existing.members.at(-1);
    const indent = last && indentOf(last) !== "" ? indentOf(last) : indentUnit;
    const text = [indent, ...reindentCode(context, path, members, { from: "", to: indent })];
    const start = existing.getStart() + existing.getText().slice(0, -1).trimEnd().length;
    draft.changes.replace({ path, start, end: existing.end - 1 }, [last ? "\n\n" : "\n", ...text, "\n"]);
    editor.insertAt(commentedSpanOf(existing).end, tail);
  } else {
    const text = code`${links.needsKeyword ? "export " : ""}class ${className} ${rewriter.block([members], sourceFile)}${tail}`;
    const first = moved[0] as ts.Statement;
    // A function can be called from above its declaration, and a class cannot.
    const caller = sourceFile.statements.find(
      (each) =>
        each.pos < first.pos &&
        eagerUsesOf(modules, home, each).some(
          ({ declared }) => declared?.module === home && methods.some(({ name }) => name === declared.variable.name),
        ),
    );
    if (caller) editor.insertAt(commentedSpanOf(caller).start, [...text, "\n\n"]);
    else draft.changes.replace({ path, ...commentedSpanOf(first) }, text);
    removed = caller ? moved : moved.slice(1);
  }
  for (const statement of removed) editor.removeNode(statement);
  links.commit();
  if (!keeps)
    reportMockFactories(
      context,
      draft.changes.editedFiles().filter((file) => links.exportsClass(file)),
      className,
    );
  rewriter.commit();
  if (keeps) draft.bindVariable(className);
  checkLoading(
    context,
    draft.changes.editedFiles(),
    `Move ${className} above the code that needs it, or break the cycle of imports, first.`,
  );
}

/** Undefined where the class is to be made. */
function classIn(
  context: DraftContext,
  home: Module,
  name: string,
  methods: readonly StaticMethod[],
): ts.ClassDeclaration | undefined {
  const variable = home.variable(name);
  const found = variable?.declarations.map(({ parent }) => parent).find(ts.isClassDeclaration);
  const rival =
    variable?.declarations[0] ?? usesIn(home.sourceFile).find((use) => !use.variable && use.node.text === name)?.node;
  if (rival && !found) {
    const remedy = home.bindingOf(variable) ? "Give the file that declares it as destination." : "Choose another name.";
    throw cannot(context, { name: "E_NAME_CONFLICT", problem: `${name} is no class of ${home.path}.`, remedy }, [
      rival,
      `is another ${name}`,
    ]);
  }
  const { checker } = viewOf(context).projectOf(home.path);
  const symbol = found?.name && checker.getSymbolAtLocation(found.name);
  for (const { name: member, nameNode } of methods) {
    if (
      /^(name|length|prototype|call|apply|bind|toString)$/.test(member) ||
      (symbol && checker.getTypeOfSymbol(symbol).getProperty(member))
    ) {
      const concern = {
        name: "E_NAME_CONFLICT",
        problem: `${name} already has a static ${member}.`,
        remedy: "Rename one of the two first.",
      } as const;
      throw cannot(context, concern, [nameNode, "would take its place"]);
    }
  }
  return found;
}
