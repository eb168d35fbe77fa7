import * as ts from "typescript/ast";
import type { Context } from "../../api/language.js";
import { isRelative } from "../../shared/text/relative-paths.js";
import { parseFile } from "../compiler/parse.js";
import { packageNameIn } from "../projects/dependencies.js";
import { constantValueOf, freeUsesIn, variableOf } from "../scopes/variables.js";
import { isSourceFile } from "../syntax/file-types.js";
import { importBindingsOf } from "./import-bindings.js";

/**
 * What a config gives a plugin, in its calls and the constants that they use.
 * All the config where that is unclear, and undefined where it may be anything.
 */
export function optionsOf(context: Context, config: string, plugin: string): string | undefined {
  if (!isSourceFile(config)) return context.snapshot.text(config);
  const sourceFile = parseFile(context, config);
  const bindings = importBindingsOf(sourceFile).filter(({ specifier }) => packageNameIn(specifier) === plugin);
  const uses = bindings.flatMap(({ name }) => variableOf(name)?.uses ?? []);
  if (uses.length === 0) return sourceFile.text;
  const given = new Set<ts.Node>();
  for (const { node } of uses) {
    const { parent } = ts.isPropertyAccessExpression(node.parent) ? node.parent : node;
    if (!ts.isCallExpression(parent) && !ts.isNewExpression(parent)) return sourceFile.text;
    for (const argument of parent.arguments ?? []) given.add(argument);
  }
  for (const value of given) {
    for (const { node, variable } of freeUsesIn(value)) {
      const constant = constantValueOf(node);
      if (constant) given.add(constant);
      // Options that come from another file of the project may name any folder.
      else if (variable && !bindsPackage(sourceFile, node)) return undefined;
    }
  }
  return [...given].map((each) => each.getText()).join("\n");
}

function bindsPackage(sourceFile: ts.SourceFile, name: ts.Node): boolean {
  const binding = importBindingsOf(sourceFile).find(({ local }) => local === name.getText());
  return binding ? !isRelative(binding.specifier) : variableOf(name)?.kind === "parameter";
}
