// A key in a config can reach a parameter only where some call unpacks data, or where outside code has the function.

import { findMentions } from "../../../../workspace/mentions.js";
import type { Context } from "../../../api/language.js";
import { fileKindOf } from "../../../shared/text/file-kinds.js";
import { calledNameOf, classOf, decoratorsOf } from "../../syntax/nodes.js";
import { argumentsOf } from "../../syntax/signature.js";
import { heirsOf, libraryBasesOf } from "../scopes/classes.js";
import { callableOf } from "./callable.js";
import type { Declared } from "./declared.js";
import { fits, isOpen } from "./key-patterns.js";
import { thirdPartyBasesOf } from "./libraries.js";
import { lookUpsIn, mayBuild } from "./look-ups.js";
import { inStrings } from "./named/named-use.js";
import { INERT_DECORATORS } from "./outside-gaps.js";

/** Whether it is a parameter of a function that only plain calls in the sources run, and that nothing else names. */
export async function isPassedOnlyInSight(context: Context, declared: Declared): Promise<boolean> {
  const { file, name, exposure, definition } = declared;
  if (exposure !== "parameter" || !definition?.is("function_definition")) return false;
  const { project } = file;
  const others = project.snapshot.files().filter((path) => !/\.pyi?$/.test(path));
  const configs = others.filter((path) => fileKindOf(path) === "config");
  if (findMentions(project.snapshot, configs, name).size === 0) return false;

  const own = definition.field("name")?.text ?? "";
  const owner = classOf(definition);
  const heirs = owner ? heirsOf({ file, node: owner }) : [];
  const labels = own === "__init__" ? heirs.map(({ node }) => node.field("name")?.text ?? "") : [own];
  const isNamed = (label: string): boolean =>
    label.startsWith("__") ||
    findMentions(project.snapshot, others, label).size > 0 ||
    inStrings(project, label).some(({ content }) => !/\s/.test(content.text)) ||
    lookUpsIn(project, (user) => (mayBuild(user, label) ? "all" : "none")).some(({ keys = [] }) =>
      keys.some((key) => !isOpen(key) && fits(key, label)),
    );
  const isDecorated = [definition, ...heirs.map(({ node }) => node)]
    .flatMap(decoratorsOf)
    .some((each) => !INERT_DECORATORS.test(calledNameOf(each)));
  const hasLibraryBase = heirs.some((site) => libraryBasesOf(site).length + thirdPartyBasesOf(site).length > 0);
  if (isDecorated || hasLibraryBase || labels.some(isNamed)) return false;

  const { calls, obstacles, untyped } = await callableOf(context, file, definition, { byName: true });
  const unpacks = [...calls, ...untyped].some(({ node }) =>
    argumentsOf(node).some((each) => each.is("dictionary_splat")),
  );
  return calls.length > 0 && obstacles.length === 0 && !unpacks;
}
