import { isWithin, parentOf } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { identifiersIn } from "../../semantics/scopes/members.js";
import { calledNameOf, contentOf, decoratorsOf } from "../../syntax/nodes.js";
import { isDecoratedWith } from "../../syntax/signature.js";
import type { Renaming } from "./renaming.js";

/** pytest gives a fixture to the tests and fixtures that have a parameter of its name, or spell it. */
export function renameFixtureRequests(renaming: Renaming, home: SourceFile, definition: TreeNode): void {
  const { name } = renaming;
  const marker = decoratorsOf(definition).find((each) => calledNameOf(each) === "fixture");
  if (!marker || /\bname\s*=/.test(marker.text)) return;
  const isBelow = (path: string): boolean => home.path.endsWith("conftest.py") && isWithin(path, parentOf(home.path));
  for (const file of home.project.mentioning(name)) {
    const variable = file.names.global(name);
    // A fixture of that name in the file hides this one, unless it is this one, imported.
    if (file !== home && !(variable ? renaming.hasRenamed(variable) : isBelow(file.path))) continue;
    for (const node of identifiersIn(file, name)) {
      const user = node.closest("parameters")?.parent;
      const requested = file.names.at(node)?.variable;
      if (!user || requested?.scope.node !== user) continue;
      const isTable = decoratorsOf(user).some(
        (each) => calledNameOf(each) === "parametrize" && each.parts[0]?.parts[1]?.parts[0]?.text.includes(name),
      );
      if (!isTable && (user.field("name")?.text.startsWith("test") || isDecoratedWith(user, "fixture")))
        renaming.renameVariable(file, requested);
    }
    for (const string of file.root.descendants("string")) {
      const content = contentOf(string);
      if (content?.text === name && /^(usefixtures|getfixturevalue)$/.test(calledNameOf(string.parent?.parent)))
        renaming.rename(file, content);
    }
  }
}
