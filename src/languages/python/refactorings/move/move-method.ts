// Makes a method a function, which takes `self` only if it uses it.
//
//   class Till:                              class Till:
//       def round_up(self, n): ...     →         def ring(self): round_up(4.2)
//       def ring(self): self.round_up(4.2)
//                                            def round_up(n): ...

import { declarationOf } from "../../../../model/target.js";
import type { Citation } from "../../../../plan/draft.js";
import { refusal } from "../../../../plan/refusal.js";
import type { DraftContext } from "../../../api/language.js";
import type { MoveMethodRequest } from "../../../api/refactorings.js";
import { commentedSpanOf, endOfLineComment } from "../../../shared/syntactic/trivia.js";
import { guardMentions } from "../../../shared/text/sources.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import { stemOf } from "../../modules/modules.js";
import { projectOf, type SourceFile } from "../../projects/project.js";
import { basedpyright } from "../../projects/server.js";
import { ImportEditors } from "../../rewrite/import-editor.js";
import { copyIndented, indentOf, type Replacement } from "../../rewrite/layout.js";
import { objectAsUnsafe, objectIfTaken, objectIfUnparsed } from "../../rewrite/objections.js";
import { spellModule } from "../../rewrite/supply.js";
import { effectsOf } from "../../semantics/effects/effects.js";
import { ancestryOf, libraryBaseWith } from "../../semantics/scopes/classes.js";
import { isTarget, membersNamed } from "../../semantics/scopes/members.js";
import { reflectionIn } from "../../semantics/scopes/reflection.js";
import { isClass } from "../../semantics/uses/callable.js";
import { declaredAt } from "../../semantics/uses/declared.js";
import { type FoundUse, findUses } from "../../semantics/uses/search.js";
import { isRunByName } from "../../semantics/uses/test-runner.js";
import { pythonDescription } from "../../syntax/description.js";
import { isMangled } from "../../syntax/names.js";
import {
  calledNameOf,
  classOf,
  decoratorsOf,
  docstringOf,
  ownDescendants,
  statementOf,
  topLevelOf,
} from "../../syntax/nodes.js";
import { argumentsOf, hasReceiver, isDecoratedWith, parametersOf } from "../../syntax/signature.js";
import { writeBestLayout } from "./layout.js";
import { Rounds } from "./rounds.js";

interface Method {
  file: SourceFile;
  node: TreeNode;
  owner: TreeNode;
  name: string;
  /** The function still takes `self` or `cls`. */
  takesReceiver: boolean;
}

export async function moveMethod(context: DraftContext, request: MoveMethodRequest): Promise<void> {
  const { destination, keepExportedName } = request;
  const { path, nameSpan, name } = declarationOf(request.target);
  const file = projectOf(context.snapshot).file(path);
  const node = file.root.covering(nameSpan).parent ?? file.root;
  const receiver = hasReceiver(node)
    ? file.names.scopeAt(node.field("body") ?? node).variables.get(parametersOf(node)[0]?.name ?? "")
    : undefined;
  const method = {
    file,
    node,
    owner: classOf(node) ?? node,
    name,
    takesReceiver: (receiver?.occurrences.length ?? 0) > 1,
  };
  objectIfUnparsed(context, file, node);
  const found = await findUses(context, declaredAt(context.snapshot, file.span(nameSpan)));
  const rivals = found.declarations.filter((each) => each.node.parent !== node && !keepExportedName);
  const places = [
    ...obstaclesIn(method, keepExportedName),
    ...rivals.map((each) => each.file.cite(each.node, "a call may run this one instead")),
  ];
  if (places.length > 0) {
    const problem = `${name} would not do the same as a function.`;
    throw refusal(context.snapshot, {
      name: "E_UNSAFE_REFACTORING",
      problem,
      remedy: "Keep the method, or change these places first.",
      places,
    });
  }

  const uses = keepExportedName ? [] : found.uses.filter(({ verdict }) => verdict !== "unknown");
  const rounds = new Rounds(context, file.span(nameSpan));
  await rounds.run((round) => writeFunction(round, method, uses, keepExportedName));
  if (destination !== path) await rounds.move([name], { destination, keepsNames: false });
  const users = [...new Set(uses.map((use) => use.file.path))].filter((each) => each !== path && each !== destination);
  const importEverywhere = async (round: DraftContext): Promise<void> => {
    await writeBestLayout(round, [{}], (attempt) => importFunction(attempt, name, destination, users));
  };
  await rounds.run(importEverywhere, { bindsNames: true });
  rounds.finish();
  guardMentions(context, basedpyright, [name]);
}

function obstaclesIn({ file, node, owner, name }: Method, staysBehind: boolean): Citation[] {
  const cite = (nodes: readonly { start: number; end: number }[], reason: string): Citation[] =>
    nodes.map((each) => file.cite(each, reason));
  const isHook = /^__\w+__$/.test(name) || libraryBaseWith({ file, node: owner }, name) !== undefined;
  const inside = file.names.within(node).filter((each) => each.node !== node.field("name"));
  const isAsyncGenerator = node.child("async") && ownDescendants(node.field("body") ?? node, "yield").length > 0;
  return [
    ...cite(isHook && !staysBehind ? [node] : [], "Python or its library calls it"),
    ...cite(
      isRunByName(file, node) && (name.startsWith("test") || !staysBehind) ? [node] : [],
      "the test runner calls it",
    ),
    ...cite(isAsyncGenerator && staysBehind ? [node] : [], "an async generator cannot pass on its yields"),
    ...cite(owner.closest("function_definition") ? [owner] : [], "its class is local to a function"),
    ...cite(hasReceiver(node) && parametersOf(node)[0]?.kind === "rest" ? [node] : [], "it has no self of its own"),
    ...cite(
      decoratorsOf(node).filter((each) => !/^(staticmethod|classmethod|final)$/.test(calledNameOf(each))),
      "this decorator is made for a method",
    ),
    ...cite(
      inside.filter(
        (each) =>
          /^(super|__class__)$/.test(each.name) ||
          (each.variable.scope.node === owner && each.variable.scope !== file.names.module),
      ),
      "this works only in its own class",
    ),
    ...cite(
      node.descendants("identifier").filter(({ text }) => isMangled(text) && text !== name),
      "a __name means something else outside its class",
    ),
    ...cite(attributesDeclaredIn(file, node, owner), "the class would no longer declare this attribute"),
    ...reflectionIn(file, node),
  ];
}

/** The attributes that no other code of the class or its bases assigns. */
function attributesDeclaredIn(file: SourceFile, method: TreeNode, owner: TreeNode): TreeNode[] {
  const ancestry = ancestryOf({ file, node: owner }).map(({ node }) => node);
  return method.descendants("attribute").filter((each) => {
    const all = isTarget(each) ? membersNamed(file.project, calledNameOf(each)) : [];
    const own = all.filter((member) => member.owner && ancestry.includes(member.owner));
    return own.length > 0 && own.every((member) => member.file === file && contains(method, member.name));
  });
}

/** Writes the function below its class, and respells the uses. */
function writeFunction(context: DraftContext, method: Method, uses: readonly FoundUse[], staysBehind: boolean): void {
  const { file, node, owner, name } = method;
  const { changes } = context.draft;
  objectIfTaken(context, file, name, file.names.module, file.names.module);
  const inner: Replacement[] = [];
  for (const use of uses) {
    if (use.file !== file || use.file.names.resolve(use.file.names.scopeAt(use.node), name).scope.kind === "function")
      objectIfTaken(context, use.file, name, use.file.names.module, use.file.names.scopeAt(use.node));
    const edits = editsOfUse(method, use);
    if (typeof edits === "string")
      objectAsUnsafe(
        context,
        `This use of ${name} cannot become a use of a function.`,
        "Make it a plain call first.",
        use.file.cite(use.node, edits),
      );
    else if (use.file === file && contains(node, use.node)) inner.push(...edits);
    else for (const { text, ...span } of edits) changes.replace(use.file.span(span), text);
    if (use.verdict === "assumed")
      context.draft.warn("assumed_use", `This is taken for a use of ${name}, since nothing else has the name.`, {
        path: use.file.path,
        offset: use.node.start,
      });
  }
  const statement = statementOf(node);
  const { start, end } = commentedSpanOf(pythonDescription, statement);
  const undecorated = { start: statement.start, end: node.start, text: "" };
  const edits = [undecorated, ...receiverEdits(method), ...inner].sort((a, b) => a.start - b.start || a.end - b.end);
  const span = { start: staysBehind ? statement.start : start, end };
  const text = copyIndented(changes, file, span, { from: indentOf(file, statement), to: "" }, edits);
  const editors = new ImportEditors(changes);
  if (staysBehind) writeDelegation(context, method);
  else editors.of(file).remove(statement);
  const top = topLevelOf(owner);
  const next = file.root.parts[file.root.parts.indexOf(top) + 1];
  if (next) editors.of(file).insertCode(commentedSpanOf(pythonDescription, next).start, [...text, "\n\n\n"]);
  else editors.of(file).insertCode(file.root.end, [/\n$/.test(file.root.source) ? "\n\n" : "\n\n\n", ...text, "\n"]);
  editors.commit();
}

/** `self` goes if it is unused. In a typed method it gets the type that was implied. */
function receiverEdits({ file, node, owner, takesReceiver }: Method): Replacement[] {
  const [first, second, third] = node.field("parameters")?.parts ?? [];
  if (!first || !hasReceiver(node)) return [];
  if (!takesReceiver) {
    const next = second?.is("positional_separator") ? third : second;
    return [{ start: first.start, end: next?.start ?? (first.parent?.end ?? first.end) - 1, text: "" }];
  }
  if (!first.is("identifier") || !node.field("return_type") || classOf(owner)) return [];
  const className = owner.field("name")?.text;
  const type = isDecoratedWith(node, "classmethod") ? `type[${className}]` : className;
  return [{ start: first.end, end: first.end, text: `: ${file.defersAnnotations ? type : `"${type}"`}` }];
}

/** A clause instead, where there is no such use of a function. */
function editsOfUse(
  { node: definition, name, takesReceiver }: Method,
  { file, node, verdict }: FoundUse,
): Replacement[] | string {
  const receiver = node.field("object");
  if (verdict === "mixed") return "this may also be an object of a library";
  if (!receiver || node.fills("assignment", "left")) return "it is assigned, or named in a string or a class body";
  const isOnClass = isClass(file, receiver);
  const isClassMethod = isDecoratedWith(definition, "classmethod");
  const isUnbound = hasReceiver(definition) && isOnClass && !isClassMethod;
  const call = node.fills("call", "function") ? node.parent : undefined;
  const [first, second] = call ? argumentsOf(call) : [];
  const dropped =
    takesReceiver && !isUnbound ? [] : [receiver, ...(isUnbound && !takesReceiver && first ? [first] : [])];
  if (dropped.some((each) => effectsOf(file, each).some(({ changes }) => changes)))
    return "what it is called on has an effect";
  const plain = { start: node.start, end: node.end, text: name };
  if (isUnbound === takesReceiver) return [plain];
  const list = call?.field("arguments");
  if (!list) return "it is used as a value";
  if (isUnbound) {
    if (!first || first.is("list_splat", "keyword_argument", "dictionary_splat"))
      return "its object is not passed plainly";
    return [plain, { start: first.start, end: second?.start ?? list.end - 1, text: "" }];
  }
  // The receiver stays where it is, since it may hold another call of the method.
  const [open, close] = isClassMethod && !isOnClass ? ["type(", ")"] : ["", ""];
  const isGenerator = !list.is("argument_list");
  const comma = !first ? "" : /[\r\n]/.test(node.source.charAt(list.start + 1)) ? "," : ", ";
  return [
    { start: node.start, end: node.start, text: `${name}(${open}` },
    { start: receiver.end, end: isGenerator ? list.start : list.start + 1, text: close + comma },
    ...(isGenerator ? [{ start: list.end, end: list.end, text: ")" }] : []),
  ];
}

function writeDelegation({ draft }: DraftContext, { file, node, name, takesReceiver }: Method): void {
  const body = node.field("body") ?? node;
  const passed = parametersOf(node)
    .slice(hasReceiver(node) && !takesReceiver ? 1 : 0)
    .map(
      (each) =>
        ({ rest: "*", keywords: "**", "keyword-only": `${each.name}=`, plain: "", "positional-only": "" })[each.kind] +
        each.name,
    );
  const { start } = body.parts[docstringOf(body) ? 1 : 0] ?? body;
  const call = `return ${node.child("async") ? "await " : ""}${name}(${passed.join(", ")})`;
  draft.changes.replace({ path: file.path, start, end: endOfLineComment(file.root, body.end) }, call);
}

function importFunction(
  { snapshot, draft }: DraftContext,
  name: string,
  home: string,
  users: string[],
): { entries: string[] } {
  const project = projectOf(snapshot);
  const editors = new ImportEditors(draft.changes);
  for (const file of users.map((path) => project.file(path))) {
    const from = spellModule(project, { stem: stemOf(home), file: home }, file.path, file);
    const [use] = file.names.module.variables.get(name)?.occurrences ?? [];
    editors.of(file).add({ from, imported: name, alias: undefined }, use && topLevelOf(use.node).start);
  }
  editors.commit();
  return { entries: users };
}
