// The one search for the uses of a declaration. Scopes and imports decide for variables, and types for members.

import type { Context } from "../../../api/language.js";
import type { Declared } from "./declared.js";
import { Family } from "./family.js";
import { allUsesOf, type Use } from "./users.js";

export interface FoundUse extends Use {
  /**
   * `assumed`: the receiver's type is unknown, and nothing else in sight has the name. `mixed`: it may be a library's
   * object too. `unknown`: it may as well be another class's.
   */
  verdict: "ours" | "assumed" | "mixed" | "unknown";
}

export interface FoundUses {
  /** With overrides, and the members that some code uses alike. */
  declarations: Use[];
  /** Each is the name, `holder.name`, or the content of a string. */
  uses: FoundUse[];
  /** The items of import statements. */
  imports: Use[];
}

export async function findUses(
  context: Context,
  { file, node, variable, member }: Pick<Declared, "file" | "node" | "variable" | "member">,
): Promise<FoundUses> {
  const scoped = variable ? allUsesOf(file, variable) : { uses: [], imports: [] };
  const found: FoundUses = {
    declarations: variable?.writes.map((write) => ({ file, node: write.node })) ?? [],
    uses: scoped.uses.map((use) => ({ ...use, verdict: "ours" })),
    imports: scoped.imports.map((each) => ({ file: each.file, node: each.entry.node })),
  };
  if (!member) return found;
  const family = await Family.of(context, file.project, node);
  for (const { file: home, name } of family.members)
    if (!found.declarations.some((each) => each.node === name)) found.declarations.push({ file: home, node: name });
  for (const access of family.accesses) {
    const verdict = family.judge(access);
    const whole = access.name.fills("attribute", "attribute") ? (access.name.parent ?? access.name) : access.name;
    if (verdict !== "other") found.uses.push({ file: access.file, node: whole, verdict });
  }
  return found;
}

/** The last name of a use. */
export function nameIn({ node }: Use): Use["node"] {
  return node.field("attribute") ?? node.field("name") ?? node;
}
