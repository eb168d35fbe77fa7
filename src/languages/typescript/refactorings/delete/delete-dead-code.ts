// Removes what no entry point reaches, and says what it was not sure of.
//
//   import { pad } from "./text.js";
//   function ping() { return pad(pong()); }
//   function pong() { return ping(); }
//   const first = queue.shift();                const first = queue.shift();

import { baseName, joinPaths } from "../../../../workspace/paths.js";
import type { DraftContext } from "../../../api/language.js";
import type { CleanUpRequest } from "../../../api/refactorings.js";
import { findDeadCode } from "../../dead-code/dead-code.js";
import { importBindingsOf } from "../../modules/import-bindings.js";
import { guardMentions, guardProjectsOf } from "../../projects/guards.js";
import { layoutOf } from "../../projects/layouts.js";
import { removeCode } from "./remove-code.js";

/** Each guard searches every source, on planning and on apply. Past this many names, the rest go unguarded. */
const MAX_GUARDED_NAMES = 500;

export async function deleteDeadCode(context: DraftContext, request: CleanUpRequest): Promise<void> {
  const { draft } = context;
  const { dead, kept, graph, effects } = await findDeadCode(context, request);
  const visibleNames = new Set<string>();
  for (const file of graph.files.values()) {
    const { path, sourceFile, units } = file;
    const own = dead.filter((unit) => unit.path === path);
    if (own.length === 0) continue;
    const isWhole = own.includes(units.file);
    if (isWhole) {
      draft.changes.delete(path);
      visibleNames.add(baseName(path).replace(/\..*/, ""));
    } else {
      const nodes = own.filter(({ kind }) => kind !== "import").map(({ node }) => node);
      const imports = importBindingsOf(sourceFile).filter(({ name }) => own.some(({ node }) => node === name));
      removeCode(context, effects, file, { nodes, imports });
      for (const [name, givers] of units.exports) if (givers.some((unit) => own.includes(unit))) visibleNames.add(name);
    }
    guardProjectsOf(context, [path]);
    const home = layoutOf(context).packageOf(path);
    if (home) draft.guards.push({ kind: "checksum", path: joinPaths(home.directory, "package.json") });
  }
  guardMentions(context, [...visibleNames].slice(0, MAX_GUARDED_NAMES));
  if (visibleNames.size > MAX_GUARDED_NAMES) {
    const message = `Of the ${visibleNames.size} exports and files that go, a new use makes this plan stale only for ${MAX_GUARDED_NAMES}. Apply it at once, or with a validation.`;
    draft.warn("partly_guarded", message);
  }
  for (const { unit, reason } of kept) {
    const offset = unit.kind === "file" ? 0 : unit.node.getStart();
    draft.warn("kept_uncertain", `${unit.name.replace(/\s+/g, " ")} is kept: ${reason}.`, { path: unit.path, offset });
  }
}
