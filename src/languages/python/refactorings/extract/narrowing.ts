// A type checker knows what the tests around a selection show, and forgets it in a new function. For an attribute or
// a global, which arrives with its declared type, an assertion says it again.
//
//   if self.name is None:          def shout(self):
//       return ""                      assert self.name is not None
//   print(self.name.upper())           print(self.name.upper())

import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { effectsOf, firstClash } from "../../semantics/effects/effects.js";
import { membersNamed } from "../../semantics/scopes/members.js";
import { calledNameOf, withoutBrackets } from "../../syntax/nodes.js";
import { argumentsOf } from "../../syntax/signature.js";
import type { Region } from "./data-flow.js";

const JUMPS = ["return_statement", "raise_statement", "continue_statement", "break_statement"];

interface Fact {
  subject: TreeNode;
  claim: string;
}

/** Only those that cannot fail: nothing that runs after the test can change its subject. */
export function assertionsFor({ file, selection, frame }: Region): string[] {
  const used = new Set(
    selection.nodes.flatMap((node) => node.descendants("attribute", "identifier")).map(({ text }) => text),
  );
  const claims = new Set<string>();
  const passed: TreeNode[] = [];
  const note = (test: TreeNode | undefined, holds: boolean): void => {
    if (test) passed.push(test);
    for (const { subject, claim } of test ? factsOf(file, test, holds) : []) {
      const isShared = subject.is("attribute") || file.names.at(subject)?.variable.scope === file.names.module;
      if (!isShared || !used.has(subject.text) || !/^[\p{ID_Continue}.]+$/u.test(subject.text)) continue;
      const effects = effectsOf(file, subject);
      const since = passed.flatMap((node) => effectsOf(file, node));
      if (!effects.some(({ changes }) => changes) && !firstClash(effects, since)) claims.add(`assert ${claim}`);
    }
  };
  const lineage = selection.first.lineage();
  for (const node of lineage.slice(0, lineage.indexOf(frame.node))) {
    const { parent } = node;
    if (!parent || parent.is("lambda", "generator_expression")) break;
    const earlier = parent.parts.filter((each) => each.end <= node.start).reverse();
    if (parent.is("conditional_expression") && node !== parent.parts[1])
      note(parent.parts[1], node === parent.parts[0]);
    else if (parent.is("boolean_operator")) note(earlier[0], parent.child("and") !== undefined);
    else if (parent.is("if_statement", "elif_clause")) {
      for (const test of earlier.flatMap((each) =>
        each.is("elif_clause") ? each.parts.slice(0, 1) : each.is("block") ? [] : [each],
      ))
        note(test, node.is("block"));
    } else if (parent.is("block", "module")) {
      for (const statement of earlier) {
        const isGuard =
          statement.is("if_statement") &&
          statement.parts.length === 2 &&
          statement.parts[1]?.parts.at(-1)?.is(...JUMPS);
        if (isGuard || statement.is("assert_statement")) note(statement.parts[0], !isGuard);
        else passed.push(statement);
      }
    } else if (parent !== frame.node && !parent.is("else_clause")) passed.push(parent);
  }
  return [...claims].reverse();
}

function factsOf(file: SourceFile, test: TreeNode, holds: boolean): Fact[] {
  const node = withoutBrackets(test);
  const [first, second] = node.parts;
  if (node.is("not_operator")) return first ? factsOf(file, first, !holds) : [];
  if (node.is("boolean_operator"))
    return node.child(holds ? "and" : "or") ? node.parts.flatMap((part) => factsOf(file, part, holds)) : [];
  if (first && node.parts.length === 2 && second?.is("none") && node.child(holds ? "is not" : "is"))
    return [{ subject: first, claim: `${first.text} is not None` }];
  if (!holds) return [];
  const [subject, type] = node.is("call") && calledNameOf(node) === "isinstance" ? argumentsOf(node) : [];
  if (subject && type) {
    const isGlobal = file.names.within(type).every(({ variable }) => variable.scope === file.names.module);
    return isGlobal && !node.text.includes("\n") ? [{ subject, claim: node.text }] : [];
  }
  return mayBeNone(file, node) ? [{ subject: node, claim: `${node.text} is not None` }] : [];
}

/** Whether a declaration of an attribute, or of the parameter that fills it, speaks of None. */
function mayBeNone({ project }: SourceFile, node: TreeNode): boolean {
  return (node.is("attribute") ? membersNamed(project, calledNameOf(node)) : []).some(({ file, name }) => {
    const assignment = name.closest("assignment");
    const source = file.names.at(assignment?.field("right"))?.variable.writes[0]?.node.parent;
    const declarations = [assignment, source?.is("parameters") ? undefined : source];
    return declarations.some((each) => /\b(None|Optional)\b/.test(each?.text ?? ""));
  });
}
