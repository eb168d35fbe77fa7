import { ancestorsOf, joinPaths } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { parameterNameOf } from "../../syntax/names.js";
import { calledNameOf, classOf, contentOf, decoratorsOf } from "../../syntax/nodes.js";
import { isDecoratedWith } from "../../syntax/signature.js";
import { keywordOf } from "./conventions.js";

/** The fixture that pytest gives to a parameter: that of its class, its module, or the nearest conftest.py. */
export function fixtureGivenTo(
  file: SourceFile,
  parameter: TreeNode,
): { file: SourceFile; node: TreeNode } | undefined {
  const name = parameterNameOf(parameter)?.text;
  const user = parameter.parent?.parent;
  if (!name || !user || !(user.field("name")?.text.startsWith("test") || isDecoratedWith(user, "fixture")))
    return undefined;
  const isTable = (decorator: TreeNode): boolean =>
    calledNameOf(decorator) === "parametrize" && decorator.parts[0]?.parts[1]?.parts[0]?.text.includes(name) === true;
  if (decoratorsOf(user).some(isTable)) return undefined;
  const { project } = file;
  const shared = [...ancestorsOf(file.path)]
    .sort((a, b) => b.length - a.length)
    .map((folder) => joinPaths(folder, "conftest.py"))
    .filter((path) => project.snapshot.tryDocument(path));
  for (const home of [file, ...shared.map((path) => project.file(path))]) {
    const offered = fixturesIn(home).filter((each) => each.name === name && each.node !== user);
    const found = [classOf(user), undefined].flatMap((owner) =>
      offered.filter(({ node }) => classOf(node) === owner),
    )[0];
    if (found) return { file: home, node: found.node };
  }
  return undefined;
}

export function fixturesIn(file: SourceFile): { name: string | undefined; node: TreeNode }[] {
  return file.remember("fixtures", () =>
    (file.root.source.includes("fixture") ? file.root.descendants("function_definition") : []).flatMap((node) => {
      const marker = decoratorsOf(node).find((each) => calledNameOf(each) === "fixture");
      const given = keywordOf(marker?.child("call"), "name");
      return marker ? { name: (given ? contentOf(given) : node.field("name"))?.text, node } : [];
    }),
  );
}
