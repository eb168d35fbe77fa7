import type { TreeNode } from "../../../tree-sitter/tree.js";
import { ancestryOf, classesNamedBy } from "../../behaviour/classes.js";
import { identifiersIn } from "../../behaviour/members.js";
import type { SourceFile } from "../../project.js";
import { parameterNameOf } from "../../syntax/names.js";
import { assignedValueOf, calledNameOf, classOf, contentOf } from "../../syntax/nodes.js";
import { objectAsUnsafe } from "../objections.js";
import { definitionsAt } from "./definitions.js";
import { Family } from "./family.js";
import type { Renaming } from "./renaming.js";

/** They call their first argument with the keywords that follow. */
const FORWARDERS = /^(partial|partialmethod|submit|to_thread|callback)$/;

interface Definition {
  file: SourceFile;
  node: TreeNode;
}

/** Renames a parameter in its function's overloads and overrides, and where a caller passes it by name. */
export async function renameParameter(renaming: Renaming, file: SourceFile, definition: TreeNode): Promise<void> {
  const { project } = file;
  const declaration = definition.field("name");
  if (!declaration) return;
  const isMethod = classOf(definition) !== undefined && !/^__(init|new)__$/.test(declaration.text);
  const family = isMethod ? await Family.of(renaming.context, project, declaration) : undefined;
  const names = family
    ? [...family.members]
    : (file.names.at(declaration)?.variable.writes ?? []).map(({ node }) => ({ file, name: node }));
  const definitions = names.flatMap((each) =>
    each.name.parent?.is("function_definition") ? { file: each.file, node: each.name.parent } : [],
  );
  for (const { file: home, node } of definitions) {
    const parameter = node
      .field("parameters")
      ?.parts.map(parameterNameOf)
      .find((each) => each?.text === renaming.name);
    const variable = home.names.at(parameter)?.variable;
    if (variable) renaming.renameVariable(home, variable);
  }

  const callsIt = async (caller: SourceFile, callee: TreeNode | undefined): Promise<boolean> => {
    const last = callee?.field("attribute") ?? callee;
    const access = family?.accesses.find(({ name }) => name === last);
    // `handler = change`, then `handler(due=2)`
    const held = caller.names.at(callee)?.variable.writes.flatMap(({ node }) => assignedValueOf(node) ?? []) ?? [];
    if (held.length === 1 && held[0]?.is("identifier", "attribute") && held[0].end < (callee?.start ?? 0))
      return callsIt(caller, held[0]);
    if (family && access) return !["other", "unknown"].includes(family.judge(access));
    return last !== undefined && (await leadsTo(renaming, caller, last, definitions));
  };
  for (const caller of project.mentioning(renaming.name)) {
    for (const keyword of identifiersIn(caller, renaming.name).filter((each) =>
      each.fills("keyword_argument", "name"),
    )) {
      const [callee, list] = keyword.parent?.parent?.parent?.parts ?? [];
      const called = FORWARDERS.test(calledNameOf(callee)) ? list?.parts[0] : callee;
      if (!renaming.isRenamed(caller, keyword) && (await callsIt(caller, called))) renaming.rename(caller, keyword);
    }
  }
  await objectToSpreadKeywords(
    renaming,
    file,
    (!isMethod && classOf(definition)?.field("name")?.text) || declaration.text,
    callsIt,
  );
}

async function leadsTo(
  renaming: Renaming,
  caller: SourceFile,
  name: TreeNode,
  definitions: readonly Definition[],
): Promise<boolean> {
  const owners = definitions.flatMap(({ node }) => classOf(node) ?? []);
  const named =
    name.text === "cls"
      ? name.closest("class_definition")?.field("name")
      : name.fills("attribute", "attribute")
        ? name.parent
        : name;
  const isConstructor = definitions.some(({ node }) => /^__(init|new)__$/.test(node.field("name")?.text ?? ""));
  const constructs =
    isConstructor &&
    classesNamedBy(caller, named).some((site) => {
      const nearest = ancestryOf(site).find(({ node }) =>
        node
          .field("body")
          ?.descendants("function_definition")
          .some(
            (each) =>
              /^__(init|new)__$/.test(each.field("name")?.text ?? "") &&
              (owners.includes(node) || !passesKeywordsOn(each)),
          ),
      );
      return nearest !== undefined && owners.includes(nearest.node);
    });
  if (constructs) return true;
  const isAlias = caller.names.at(name)?.variable.writes.some(({ node }) => node.parent?.is("aliased_import"));
  if (!isAlias && !definitions.some(({ node }) => node.field("name")?.text === name.text)) return false;
  const found = await definitionsAt(renaming.context, caller, name);
  return definitions.some(({ file, node }) =>
    found.some(({ path, start }) => path === file.path && start === node.field("name")?.start),
  );
}

/** A constructor that takes `**kwargs` hands them on to its base. */
function passesKeywordsOn(definition: TreeNode): boolean {
  return definition.field("parameters")?.text.includes("**") === true;
}

/** `f(**options)` passes keys that are data. It is a danger only where something spells the old name as a key. */
async function objectToSpreadKeywords(
  renaming: Renaming,
  { project }: SourceFile,
  called: string,
  callsIt: (caller: SourceFile, callee: TreeNode | undefined) => Promise<boolean>,
): Promise<void> {
  for (const caller of project.mentioning(called)) {
    const spreads = caller.root
      .descendants("dictionary_splat")
      .filter((each) => calledNameOf(each.parent?.parent) === called);
    if (spreads.length === 0) continue;
    const spelled = [
      ...caller.root
        .descendants("string")
        .filter((each) => contentOf(each)?.text === renaming.name && each.parent?.is("pair", "subscript")),
      ...identifiersIn(caller, renaming.name).filter((each) => each.fills("keyword_argument", "name")),
    ].filter((key) => !renaming.isRenamed(caller, contentOf(key) ?? key));
    for (const spread of spreads) {
      const keys = spelled.filter((key) => mayFeed(key, spread));
      if (keys.length === 0 || !(await callsIt(caller, spread.parent?.previous))) continue;
      objectAsUnsafe(
        renaming.context,
        `${renaming.name} may be passed as a key of a dictionary, which would keep the old name.`,
        "Pass it as a plain keyword first.",
        caller.cite(spread, "the dictionary is passed here"),
        ...keys.map((key) => caller.cite(key, "the key")),
      );
    }
  }
}

/** A keyword gets into a dictionary only through `dict`, `update`, or the `**kwargs` of the function around the spread. */
function mayFeed(key: TreeNode, spread: TreeNode): boolean {
  const around = spread.closest("function_definition");
  if (key.is("identifier"))
    return ["dict", "update", around?.field("name")?.text].includes(calledNameOf(key.closest("call")));
  const home = key.closest("function_definition");
  return key.parent?.is("pair") === true || home === undefined || home === around;
}
