// Where the name of a parameter or a field counts though no call of the function spells it.

import type { TreeNode } from "../../../shared/tree/tree.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { SourceFile } from "../../projects/project.js";
import { assignedValueOf, calledNameOf, callTaking, classOf } from "../../syntax/nodes.js";
import { parametersOf } from "../../syntax/signature.js";
import { identifiersIn, isTarget, membersNamed } from "../scopes/members.js";
import { Callees } from "./callees.js";
import { storedFieldOf } from "./conventions.js";
import { codeGiven } from "./decorator-code.js";
import type { Doubt } from "./inquiry.js";
import { inStrings } from "./named/named-use.js";
import { allUsesOf } from "./users.js";

/** What gives the fields of an object as a dictionary. */
export const DUMPS = /\.(model_dump|dict|_asdict)\(|\b(asdict|vars)\(|\.(__dict__|cleaned_data|validated_data)\b/;
const READS_SIGNATURE = /\b(signature|getfullargspec|get_type_hints)\(|\.co_varnames\b/;
const COMPARES_CALL = /^(call|assert_(called|awaited|any|has)_\w+)$/;

/** The expressions that a `**x` may spread. */
export function valuesSpreadBy(file: SourceFile, { parts }: TreeNode): (TreeNode | undefined)[] {
  return file.names.at(parts[0])?.variable.writes.map(({ node }) => assignedValueOf(node)) ?? [...parts];
}

/** `Order(**form.model_dump())`, for a field of the form that `Order` takes too. */
export const dumpedFields: Doubt = async ({ search, subject, file: { project }, name, member, isGone, report }) => {
  if (!isGone || !storedFieldOf(member)) return;
  const callees = new Callees(search);
  for (const file of project.holding("**").filter(({ text }) => DUMPS.test(text))) {
    for (const spread of file.root.descendants("dictionary_splat")) {
      const call = spread.parent?.parent;
      if (!call?.is("call") || !valuesSpreadBy(file, spread).some((value) => DUMPS.test(value?.text ?? ""))) continue;
      const takesName = (await callees.of(file, call.parts[0])).some(({ file: home, node }) => {
        const own = node.is("class_definition")
          ? membersNamed(project, name).find(({ owner }) => owner === node)?.name
          : parametersOf(node).find((each) => each.name === name)?.node;
        return own !== undefined && !search.isSettled(subject, home.span(own)) && own !== member?.name;
      });
      if (takesName) report("computed_key", file, spread, `This may pass the field ${name} as a keyword.`);
    }
  }
};

/** `inspect.signature(total)`, also in a function that it is given to. */
export const inspectedParameters: Doubt = ({ file, name, exposure, definition, isGone, report }) => {
  if (exposure !== "parameter" || !definition || !isGone) return;
  const holder = definition.field("name")?.text === "__init__" ? classOf(definition) : definition;
  const variable = file.names.at(holder?.field("name"))?.variable;
  for (const use of variable ? allUsesOf(file, variable).uses : []) {
    const call = use.node.fills("call", "function") ? undefined : callTaking(use.node);
    const code = codeGiven(use) ?? `${libraryNameOf(use.file, call?.parts[0])}(`;
    if (READS_SIGNATURE.test(code))
      report("handed_on", use.file, use.node, `This may read the names of its parameters, with ${name}.`);
  }
};

/** `sent.assert_called_with(retries=2)`, and a stand-in that takes `retries`, once a call passes the new keyword. */
export const keywordsOnMocks: Doubt = ({ search, subject, file: { project }, name, exposure, definition, report }) => {
  if (exposure !== "parameter" || !definition || subject.change !== "renamed") return;
  const own = definition.field("name")?.text ?? "";
  const called = own === "__init__" ? (classOf(definition)?.field("name")?.text ?? own) : own;
  const files = project.mentioning(name);
  const isKeyword = (node: TreeNode): boolean => node.fills("keyword_argument", "name");
  const isPassedAnew = (file: SourceFile): boolean =>
    identifiersIn(file, name).some((node) => isKeyword(node) && search.isEdited(file.span(node)));
  const testers = project.mentioning(called).filter((file) => files.includes(file) && /mock|patch/i.test(file.text));
  if (testers.length === 0 || !files.some(isPassedAnew)) return;
  const message = `A stand-in for ${called} may expect the keyword ${name}.`;
  for (const file of testers) {
    const isReplaced =
      inStrings(project, called).some((each) => each.file === file && each.after === "" && !/\s/.test(each.before)) ||
      identifiersIn(file, called).some(
        ({ parent }) => parent && (isTarget(parent) || /^side_effect$/.test(calledNameOf(parent.parent))),
      );
    for (const node of identifiersIn(file, name)) {
      const taker = node.closest("parameters", "lambda_parameters")?.parent;
      const isTaken =
        isReplaced &&
        taker &&
        !/^test/.test(taker.field("name")?.text ?? "") &&
        file.names.at(node)?.access === "write";
      if (isTaken || (isKeyword(node) && COMPARES_CALL.test(calledNameOf(node.closest("call")))))
        report("untyped_use", file, node, message);
    }
    for (const { content } of inStrings(project, name).filter((each) => each.file === file)) {
      const table = content.closest("subscript", "call", "comparison_operator")?.text ?? "";
      if (content.text === name && /kw|call_args|await_args/.test(table)) report("untyped_use", file, content, message);
    }
  }
};
