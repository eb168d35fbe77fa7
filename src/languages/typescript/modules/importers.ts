import { findMentions } from "../../../workspace/mentions.js";
import { baseName, parentOf } from "../../../workspace/paths.js";
import type { Context } from "../../api/language.js";
import { viewOf } from "../compiler/compiler.js";
import type { Module, Modules } from "./modules.js";
import { MODULE_ENDING } from "./specifiers.js";

/** The word that a specifier of a file most likely ends with: its name, or for an index that of its folder. */
export function stemOf(path: string): string {
  const stem = baseName(path).replace(MODULE_ENDING, "");
  return stem === "index" && parentOf(path) !== "" ? baseName(parentOf(path)) : stem;
}

/** The modules that import a file, and those that may mock it, which the graph of imports does not show. */
export function modulesNaming(context: Context, modules: Modules, path: string): Module[] {
  const { snapshot } = context;
  const mockers = [...findMentions(snapshot, modules.layout.sources, "mock").keys()].filter(
    (file) => snapshot.text(file).includes(stemOf(path)) || /\/index\.\w+$/.test(`/${path}`),
  );
  return modules.findAll([...new Set([...viewOf(context).graph.importersOf(path), ...mockers])]);
}
