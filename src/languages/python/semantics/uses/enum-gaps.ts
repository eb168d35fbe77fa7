// What depends on the members of an enumeration without spelling them.

import { findWord } from "../../../../workspace/mentions.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { assignedValueOf, calledNameOf, callTaking, contentOf } from "../../syntax/nodes.js";
import { libraryBasesOf } from "../scopes/classes.js";
import { identifiersIn, membersNamed } from "../scopes/members.js";
import { ruleOfBase } from "./conventions.js";
import { isField } from "./declared.js";
import type { Doubt } from "./inquiry.js";
import { thirdPartyBasesOf } from "./libraries.js";
import { inherits } from "./models.js";
import { allUsesOf } from "./users.js";

/** `RED = auto()` in a `StrEnum` is worth "red", and Django labels `DRAFT = "d"` as "Draft". */
export const namedEnumMembers: Doubt = ({ file, node, name, member, subject, reportHere }) => {
  const value = assignedValueOf(node);
  if (subject.change !== "renamed" || !member?.owner || !value) return;
  const site = { file, node: member.owner };
  const bases = libraryBasesOf(site).map((base) => base.name);
  const isMadeOfName =
    bases.some((base) => /\.(StrEnum|TextChoices)$/.test(base)) ||
    membersNamed(file.project, "_generate_next_value_").some(({ owner }) => inherits(site, owner));
  if (isMadeOfName && /^(\w+\.)?auto\(\)/.test(value.text))
    reportHere("library_member", `The value of ${name} is made from its name.`);
  else if (
    !value.is("tuple", "expression_list") &&
    thirdPartyBasesOf(site).some((each) => ruleOfBase(each)?.labelsMembers)
  )
    reportHere("library_member", `${name} gives no label, so pages show one that is made from its name.`);
};

/** `Mode[text]`, `mode.name` and a column of the enumeration go by names. `Mode(2)` and a loop need every member. */
export const enumsUsedWhole: Doubt = (inquiry) => {
  const { file, name, member, subject, isGone, report } = inquiry;
  const own = member?.owner?.field("name");
  const variable = file.names.at(own)?.variable;
  if (!member?.owner || !own || !variable || !isGone || !isField(inquiry) || !inquiry.variable) return;
  if (!libraryBasesOf({ file, node: member.owner }).some((base) => /^enum\.|Choices$/.test(base.name))) return;
  const isRenamed = subject.change === "renamed";
  for (const { file: user, node } of allUsesOf(file, variable).uses) {
    const taken = node.fills("attribute", "object") ? calledNameOf(node.parent) : undefined;
    const isListed =
      /^(__members__|names)$/.test(taken ?? "") || (!isRenamed && /^(choices|values|labels)$/.test(taken ?? ""));
    const isLookedUp = node.fills("subscript", "value") && !contentOf(node.parent?.parts[1]);
    const isColumn =
      /^(\w*Enum)$/.test(calledNameOf(callTaking(node))) ||
      /^Mapped\[/.test(node.closest("assignment")?.field("type")?.text ?? "");
    const isWhole = !isRenamed && taken === undefined && !node.is("string_content") && !isInSignature(node);
    if (isListed || isLookedUp || isColumn || isWhole)
      report("enumerated", user, node, `${name} may be reached through its enumeration here.`);
  }
  for (const user of isRenamed ? file.project.mentioning("name") : [])
    for (const { parent: read } of identifiersIn(user, "name").filter((each) => each.fills("attribute", "attribute")))
      if (read?.parts[0] && mayBeMember(user, read.parts[0], own.text, name))
        report("enumerated", user, read, `This may read the name of ${name}.`);
};

function isInSignature(node: TreeNode): boolean {
  const holder = node.lineage().findLast((each) => each.is("type"))?.parent;
  return holder?.is("function_definition", "typed_parameter", "typed_default_parameter") === true;
}

/** By the class's name in the annotation, the loop or the assignment that gives an expression its value. */
function mayBeMember(file: SourceFile, value: TreeNode, className: string, name: string): boolean {
  const spells = (node: TreeNode | undefined): boolean => findWord(node?.text ?? "", className).length > 0;
  if (value.is("attribute") && calledNameOf(value.parts[0]) === className) return calledNameOf(value) === name;
  if (value.text === "self") return spells(value.closest("class_definition")?.field("name"));
  const names = value.is("attribute")
    ? membersNamed(file.project, calledNameOf(value)).map((each) => each.name)
    : (file.names.at(value)?.variable.writes.map(({ node }) => node) ?? []);
  const holders = names.map((each) => (each.parent?.is("attribute") ? each.parent : each).parent);
  return (
    spells(value) || holders.some((each) => ["type", "right", "value"].some((field) => spells(each?.field(field))))
  );
}
