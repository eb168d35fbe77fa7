// What a test puts in the place of a function or an object, where no type ties the two.

import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import { isTestFile } from "../../modules/modules.js";
import { calledNameOf, callGiven, classOf } from "../../syntax/nodes.js";
import { identifiersIn, isTarget, membersNamed } from "../scopes/members.js";
import { holdersOf } from "./declared.js";
import type { Doubt } from "./inquiry.js";
import { inStrings } from "./named/named-use.js";

const READS_ARGUMENTS = /\b(assert_(\w+_with|any_\w+|has_\w+)|(call|await)_args(_list)?|mock_calls)\b/;
const FAKE = /^_?(Fake|Stub|Mock|Dummy|Spy|InMemory)|(Fake|Stub|Mock|Spy)$/;

/** `users.remove.assert_called_with(1, 2)` and `patch("shop.Till")`, once a call passes other arguments. */
export const argumentsOnMocks: Doubt = ({ search: { changes }, subject, file, name, exposure, definition, report }) => {
  if (subject.change !== "signature" || !definition || (exposure !== "member" && exposure !== "export")) return;
  const isCallEdited = (path: string): boolean =>
    changes.editedSpans(path).some((span) => path !== file.path || !contains(definition, span));
  if (!changes.editedFiles().some(isCallEdited)) return;
  const called = name === "__init__" ? (classOf(definition)?.field("name")?.text ?? name) : name;
  const message = `A mock of ${called} gets the new arguments, and its test may expect the old ones.`;
  for (const user of file.project.mentioning(called).filter(({ text }) => /mock/i.test(text)))
    for (const node of identifiersIn(user, called).filter(isAskedForArguments))
      report("untyped_use", user, node, message);
  for (const { file: user, content, after } of inStrings(file.project, called)) {
    const isPatched = after === "" && /patch|setattr/.test(callGiven(content)?.parts[0]?.text ?? "");
    if (isPatched && READS_ARGUMENTS.test(user.text)) report("untyped_use", user, content, message);
  }
};

function isAskedForArguments(name: TreeNode): boolean {
  const access = name.fills("attribute", "attribute") ? name.parent : undefined;
  if (!access) return false;
  if (isTarget(access)) {
    // A mock that is made on the spot is asked through this name, and one from a variable through that.
    const value = access.parent?.field("right");
    return value?.is("lambda") || (value?.is("identifier") === true && READS_ARGUMENTS.test(name.source));
  }
  const asked = access.fills("attribute", "object") ? access.parent : undefined;
  const given = asked?.fills("assignment", "left") ? asked.parent?.field("right") : undefined;
  const isFaked =
    calledNameOf(asked) === "side_effect" && given?.is("lambda", "identifier") && !/^[A-Z]/.test(given.text);
  return isFaked || READS_ARGUMENTS.test(calledNameOf(asked)) || calledNameOf(access.parts[0]) === "call";
}

/** `class FakeUsers:` in a test, which is injected for `Users` and has a method of the same name. */
export const methodsOfFakes: Doubt = (inquiry) => {
  const { search, subject, file, name, member, isGone, report } = inquiry;
  if (member?.role !== "method" || name.startsWith("__") || subject.change === "removed") return;
  if (!(isGone || subject.breaksCalls) || subject.change === "searched") return;
  const holders = holdersOf(inquiry);
  const ours = holders.map(({ node }) => node.field("name")?.text ?? "");
  const isFake = (owner: TreeNode, path: string): boolean =>
    isTestFile(path) && FAKE.test(owner.field("name")?.text ?? "");
  const isOwnFake = member.owner !== undefined && isFake(member.owner, file.path);
  for (const { file: user, name: node, owner } of membersNamed(file.project, name)) {
    if (!owner || holders.some((each) => each.node === owner) || isFake(owner, user.path) === isOwnFake) continue;
    const isFollowed = search.changes.editedSpans(user.path).some((span) => contains(node.parent ?? node, span));
    // The fake's file has at least the last word of the class's name.
    const [fake, real] = isOwnFake ? [file, [owner.field("name")?.text ?? ""]] : [user, ours];
    if (!isFollowed && real.some((each) => fake.text.includes(each.replace(/^.*(?=[A-Z][a-z]+$)/, ""))))
      report("untyped_use", user, node, `A test may put one of two classes with ${name} in the place of the other.`);
  }
};
