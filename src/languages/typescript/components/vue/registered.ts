// The components that an application registers for all of its templates, as in `app.component("AppLink", AppLink)`.

import { joinPaths, parentOf } from "../../../../workspace/paths.js";
import { relativePath } from "../../../shared/text/relative-paths.js";
import type { Host } from "../framework.js";
import { componentImportsIn } from "../imports.js";
import { pascalCase } from "../spellings.js";

const REGISTRATION = /\.component\(\s*["']([\w-]+)["']\s*,\s*([\w$]+)\s*\)/g;

/** A path from the root, or an alias. */
interface Registered {
  target: string;
  isPath: boolean;
}

/** How `user` would import the component. Undefined unless exactly one has that name. */
export function specifierOfRegistered(host: Host, user: string, name: string): string | undefined {
  const [first, ...rest] = host.lookUp(registeredComponents, name) ?? [];
  if (!first || rest.some(({ target }) => target !== first.target)) return undefined;
  return first.isPath ? relativePath(parentOf(user), first.target) : first.target;
}

function registeredComponents(files: readonly string[], host: Host): Map<string, Registered[]> {
  const table = new Map<string, Registered[]>();
  for (const path of files.filter((file) => /\.[cm]?[jt]sx?$/.test(file))) {
    const text = host.read(path) ?? "";
    if (!text.includes(".component(")) continue;
    const imports = componentImportsIn(text);
    for (const [, name = "", local = ""] of text.matchAll(REGISTRATION)) {
      const specifier = imports.get(local);
      if (specifier === undefined) continue;
      const isPath = specifier.startsWith(".");
      const entry = { target: isPath ? joinPaths(parentOf(path), specifier) : specifier, isPath };
      table.set(pascalCase(name), [...(table.get(pascalCase(name)) ?? []), entry]);
    }
  }
  return table;
}
