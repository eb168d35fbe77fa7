import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { identifiersIn } from "../../semantics/scopes/members.js";
import {
  type Fixture,
  fixtureGivenTo,
  fixtureNamedAfter,
  fixturesNamed,
  fixturesSeenFrom,
  isIndirect,
  tableNamesOf,
} from "../../semantics/uses/fixtures.js";
import { inStrings } from "../../semantics/uses/named/named-use.js";
import { parameterNameOf } from "../../syntax/names.js";
import { calledNameOf, callGiven } from "../../syntax/nodes.js";
import type { Renaming } from "./renaming.js";

const TAKES_FIXTURE_NAME = /^(usefixtures|getfixturevalue|lazy_fixture|lf)$/;

/** pytest gives a fixture to the tests and fixtures that have a parameter of its name, or spell it. */
export function renameFixtureRequests(renaming: Renaming, home: SourceFile, definition: TreeNode | undefined): void {
  const { name, context } = renaming;
  const { project } = home;
  const fixture = fixtureNamedAfter(home, definition);
  if (!fixture) return;
  const doubt = (file: SourceFile, { start, end }: TreeNode, message: string): void => {
    context.draft.gaps.push({ code: "loaded_by_convention", message, path: file.path, span: { start, end } });
  };
  const askers: TreeNode[] = [];
  for (const file of project.mentioning(name)) {
    for (const node of identifiersIn(file, name)) {
      const parameter = parameterAt(node);
      const requested = file.names.at(node)?.variable;
      const given = parameter && fixtureGivenTo(file, parameter);
      if (given && requested) askers.push(requested.scope.node);
      if (given === fixture && requested) renaming.renameVariable(file, requested);
    }
  }
  const isComputed = project.holding("getfixturevalue(").some(({ text }) => /getfixturevalue\(\s*[^\s"']/.test(text));
  for (const { file, content, start } of inStrings(project, name)) {
    const call = callGiven(content);
    if (fixturesSeenFrom(file, content, name)[0] !== fixture) continue;
    const isInTable =
      call &&
      isIndirect(call, name) &&
      content.lineage().some((each) => each === tableNamesOf(call) || each.field("name")?.text === "indirect");
    if (isInTable || TAKES_FIXTURE_NAME.test(calledNameOf(call))) renaming.rename(file, { start });
    else if (
      content.text === name &&
      (isComputed || content.closest("comparison_operator")?.text.includes("fixturenames"))
    )
      doubt(file, content, `This may ask for the fixture ${name}.`);
  }
  // One fixture takes the place of another only while the two have one name.
  const hides = (inner: Fixture, outer: Fixture): boolean =>
    fixturesSeenFrom(inner.file, inner.node, name).includes(outer);
  for (const other of fixturesNamed(project, name)) {
    if (other === fixture || !(hides(other, fixture) || hides(fixture, other))) continue;
    const isAskedByFixture = askers.some(
      (node) => node !== other.node && node !== fixture.node && !node.field("name")?.text.startsWith("test"),
    );
    const isShared = [fixture, other].some(
      ({ node }) => node.closest("class_definition") || /autouse/.test(node.parent?.text ?? ""),
    );
    if (isAskedByFixture || isShared)
      doubt(other.file, other.node.field("name") ?? other.node, `One fixture ${name} overrides the other by its name.`);
  }
}

/** The parameter that an identifier declares. */
export function parameterAt(name: TreeNode): TreeNode | undefined {
  const parameter = name.lineage().find((each) => each.parent?.is("parameters"));
  return parameter && parameterNameOf(parameter) === name ? parameter : undefined;
}
