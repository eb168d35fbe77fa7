// A type checker knows what the tests around a selection show, and forgets it in a new function. For an attribute or
// a global, which arrives with its declared type, an assertion says it again. So does one after the call, for
// what a guard in the selection showed.
//
//   if self.name is None:          def shout(self):
//       return ""                      assert self.name is not None
//   print(self.name.upper())           print(self.name.upper())

import { contains, type TreeNode } from "../../../shared/tree/tree.js";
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
        if (isGuard(statement)) note(statement.parts[0], statement.is("assert_statement"));
        else passed.push(statement);
      }
    } else if (parent !== frame.node && !parent.is("else_clause")) passed.push(parent);
  }
  return [...claims].reverse();
}

/** What the guards in the selection show to the code after it. `isOptional` says that a local's type has None. */
export function assertionsAfter({ file, selection }: Region, isOptional: (name: string) => boolean): string[] {
  const later = file.names
    .within(selection.last.parent ?? selection)
    .filter(({ start, access }) => start >= selection.end && access === "read");
  const claims = selection.nodes.flatMap((statement, index) => {
    const test = isGuard(statement) ? statement.parts[0] : undefined;
    const rest = selection.nodes.slice(index + 1);
    return (test ? factsOf(file, test, statement.is("assert_statement"), isOptional) : []).flatMap(
      ({ subject, claim }) => {
        const { variable } = file.names.at(file.root.at(subject.start)) ?? {};
        const isNeeded = later.some(
          (each) => each.variable === variable && file.root.source.startsWith(subject.text, each.start),
        );
        if (!variable || !isNeeded || !/^[\p{ID_Continue}.]+$/u.test(subject.text)) return [];
        if (subject.is("identifier") && claim.endsWith(" is not None") && !isOptional(subject.text)) return [];
        const effects = effectsOf(file, subject);
        const since = [test ?? statement, ...rest].flatMap((node) => effectsOf(file, node));
        const isWritten = variable.writes.some((write) => contains(selection, write));
        return isWritten || effects.some(({ changes }) => changes) || firstClash(effects, since)
          ? []
          : `assert ${claim}`;
      },
    );
  });
  return [...new Set(claims)];
}

/** The names whose truth the guards in the selection test. */
export function testedLocalsIn({ file, selection }: Region): TreeNode[] {
  return selection.nodes
    .filter(isGuard)
    .flatMap((guard) => (guard.parts[0] ? factsOf(file, guard.parts[0], guard.is("assert_statement"), () => true) : []))
    .flatMap(({ subject }) => (subject.is("identifier") ? subject : []));
}

/** After it, its test is known to hold, or for an `if`, to fail. */
function isGuard(statement: TreeNode): boolean {
  const { parts } = statement;
  const leaves = statement.is("if_statement") && parts.length === 2 && parts[1]?.parts.at(-1)?.is(...JUMPS) === true;
  return leaves || statement.is("assert_statement");
}

function factsOf(file: SourceFile, test: TreeNode, holds: boolean, isOptional?: (name: string) => boolean): Fact[] {
  const node = withoutBrackets(test);
  const [first, second] = node.parts;
  if (node.is("not_operator")) return first ? factsOf(file, first, !holds, isOptional) : [];
  if (node.is("boolean_operator"))
    return node.child(holds ? "and" : "or") ? node.parts.flatMap((part) => factsOf(file, part, holds, isOptional)) : [];
  if (first && node.parts.length === 2 && second?.is("none") && node.child(holds ? "is not" : "is"))
    return [{ subject: first, claim: `${first.text} is not None` }];
  if (!holds) return [];
  const [subject, type] = node.is("call") && calledNameOf(node) === "isinstance" ? argumentsOf(node) : [];
  if (subject && type) {
    const isGlobal = file.names.within(type).every(({ variable }) => variable.scope === file.names.module);
    return isGlobal && !node.text.includes("\n") ? [{ subject, claim: node.text }] : [];
  }
  return mayBeNone(file, node) || isOptional?.(node.text) ? [{ subject: node, claim: `${node.text} is not None` }] : [];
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
