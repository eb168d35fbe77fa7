import { baseName, joinPaths, parentOf } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import { generatedFor } from "./generated-configs.js";
import { layoutOf } from "./layouts.js";

export async function setupNotes(context: Context): Promise<string[]> {
  const { snapshot } = context;
  const layout = layoutOf(context);
  const notes: string[] = [];
  const explained: string[] = [];
  for (const { directory } of layout.packages) {
    const where = directory === "" ? "" : ` in ${directory}`;
    if ([".pnp.cjs", ".pnp.js"].some((name) => snapshot.isFile(joinPaths(directory, name))))
      notes.push(
        `Yarn Plug'n'Play${where} is not supported: workspace packages resolve, but dependencies have no types. Set nodeLinker to node-modules in .yarnrc.yml, and install again.`,
      );
    const generated = generatedFor(layout, joinPaths(directory, "package.json"));
    if (!generated || snapshot.isDirectory(generated.folder)) continue;
    const { framework, folder, command } = generated;
    notes.push(
      `${folder} is missing, so only the standard aliases of ${framework.name} are known. Run ${command}${where}.`,
    );
    explained.push(baseName(folder));
  }
  for (const { path, missing } of layout.configs) {
    for (const written of missing.filter((each) => !explained.includes(baseName(parentOf(each)))))
      notes.push(`${path} extends ${written}, which is missing. Install or generate it.`);
  }
  for (const { path, key } of layout.aliases.filter(({ targets, key }) => !targets && key.includes("*")))
    notes.push(`The target of the alias ${key} in ${path} could not be read. Declare it in a tsconfig's paths too.`);
  return notes;
}
