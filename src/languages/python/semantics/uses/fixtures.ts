// Which fixture pytest gives to a parameter, and which parameters and strings ask for a fixture.

import { ancestorsOf, baseName, joinPaths } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { parameterNameOf } from "../../syntax/names.js";
import { calledNameOf, classOf, contentOf, decoratorsOf } from "../../syntax/nodes.js";
import { isDecoratedWith } from "../../syntax/signature.js";
import { ancestryOf, heirsOf } from "../scopes/classes.js";
import { originsOf } from "../scopes/origins.js";
import { keywordOf } from "./conventions.js";

export interface Fixture {
  file: SourceFile;
  /** Its function. */
  node: TreeNode;
  /** What tests call it. Undefined where that is computed. */
  name: string | undefined;
}

export function fixtureGivenTo(file: SourceFile, parameter: TreeNode): Fixture | undefined {
  const name = parameterNameOf(parameter)?.text;
  const user = parameter.parent?.parent;
  if (!name || !user || !(user.field("name")?.text.startsWith("test") || isDecoratedWith(user, "fixture")))
    return undefined;
  const isTable = (call: TreeNode): boolean =>
    tableNamesOf(call)?.text.split(/\W+/).includes(name) === true && !isIndirect(call, name);
  const marks = [user, classOf(user)].flatMap((each) => (each ? decoratorsOf(each) : []));
  if (parameter.field("value") || marks.some(({ parts: [call] }) => call && isTable(call))) return undefined;
  return fixturesSeenFrom(file, user, name).find(({ node }) => node !== user);
}

/** The first argument of `parametrize`. */
export function tableNamesOf(call: TreeNode): TreeNode | undefined {
  return call.is("call") && calledNameOf(call) === "parametrize" ? call.parts[1]?.parts[0] : undefined;
}

/** Whether `parametrize` hands the values of a name to its fixture. */
export function isIndirect(call: TreeNode, name: string): boolean {
  const given = keywordOf(call, "indirect");
  return given !== undefined && (given.is("true") || given.text.split(/\W+/).includes(name));
}

/** Nearest first: in the class and its kin, the module, each conftest.py above it, and then any plugin. */
export function fixturesSeenFrom(file: SourceFile, place: TreeNode, name: string): Fixture[] {
  const all = fixturesNamed(file.project, name);
  if (all.length === 0) return [];
  const classes = place
    .lineage()
    .filter((each) => each.is("class_definition"))
    .flatMap((node) => [...ancestryOf({ file, node }), ...heirsOf({ file, node })]);
  const conftests = [...ancestorsOf(file.path)]
    .sort((a, b) => b.length - a.length)
    .map((folder) => joinPaths(folder, "conftest.py"))
    .filter((path) => file.project.snapshot.tryDocument(path));
  const inModules = all.filter(({ node }) => !classOf(node));
  const seen = [
    ...classes.flatMap((site) => all.filter(({ node }) => classOf(node) === site.node)),
    ...[file, ...conftests.map((path) => file.project.file(path))].flatMap((home) =>
      inModules.filter((each) => isOfferedBy(home, each)),
    ),
    ...inModules.filter((each) => !/^(conftest|test_.*|.*_test)\.py$/.test(baseName(each.file.path))),
  ];
  return [...new Set(seen)];
}

/** A module offers the fixtures that it imports too. */
function isOfferedBy(home: SourceFile, { file, node }: Fixture): boolean {
  const own = node.field("name");
  if (home === file || !own) return home === file;
  return originsOf(home, home.names.resolve(home.names.module, own.text)).some(
    (origin) => typeof origin === "object" && origin.path === file.path && origin.offset === own.start,
  );
}

export function fixturesNamed(project: Project, name: string): Fixture[] {
  return project.mentioning(name).flatMap((file) => fixturesIn(file).filter((each) => each.name === name));
}

export function fixtureMarkOf(definition: TreeNode): TreeNode | undefined {
  return decoratorsOf(definition).find((each) => calledNameOf(each) === "fixture");
}

export function fixturesIn(file: SourceFile): Fixture[] {
  return file.remember("fixtures", () =>
    (file.root.source.includes("fixture") ? file.root.descendants("function_definition") : []).flatMap((node) => {
      const marker = fixtureMarkOf(node);
      const given = keywordOf(marker?.child("call"), "name");
      return marker ? { file, node, name: (given ? contentOf(given) : node.field("name"))?.text } : [];
    }),
  );
}

/** The fixture that a function is, if that goes by the function's own name. */
export function fixtureNamedAfter(file: SourceFile, definition: TreeNode | undefined): Fixture | undefined {
  const marker = definition && fixtureMarkOf(definition);
  if (!marker || keywordOf(marker.child("call"), "name")) return undefined;
  return fixturesIn(file).find(({ node }) => node === definition);
}
