import { findWord } from "../../../../workspace/mentions.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { objectAsUnsafe } from "../../rewrite/objections.js";
import { callableOf, type FunctionSite } from "../../semantics/uses/callable.js";
import { ruleOfDecorator } from "../../semantics/uses/conventions.js";
import { offsetsAsOption } from "../../semantics/uses/decorator-code.js";
import { originOf } from "../../semantics/uses/libraries.js";
import { isRunByName } from "../../semantics/uses/test-runner.js";
import { parameterNameOf } from "../../syntax/names.js";
import { calledNameOf, contentOf, decoratorsOf } from "../../syntax/nodes.js";
import { argumentsOf, isByName, isDecoratedWith, parametersOf } from "../../syntax/signature.js";
import { KeywordRenamer } from "./keywords.js";
import type { Renaming } from "./renaming.js";

/** Renames a parameter in its function's overloads and overrides, and where a caller passes it by name. */
export async function renameParameter(renaming: Renaming, file: SourceFile, definition: TreeNode): Promise<void> {
  const { definitions } = definition.is("lambda")
    ? { definitions: [{ file, node: definition }] }
    : await callableOf(renaming.context, file, definition);
  for (const site of definitions) {
    const parameter = site.node
      .field("parameters")
      ?.parts.map(parameterNameOf)
      .find((each) => each?.text === renaming.name);
    const variable = site.file.names.at(parameter)?.variable;
    if (!parameter || !variable) continue;
    renaming.renameVariable(site.file, variable);
    followDecorators(renaming, site, parameter);
  }
  await new KeywordRenamer(renaming, file.project, definitions).renameAll();
}

/** A framework passes arguments by the names in a decorator, as `@route("/<name>")`, and pytest by a fixture's name. */
function followDecorators(renaming: Renaming, { file, node }: FunctionSite, parameter: TreeNode): void {
  const { name, context } = renaming;
  let isSupplied = false;
  for (const decorator of decoratorsOf(node)) {
    const given = argumentsOf(decorator.parts[0] ?? decorator);
    const [first] = given;
    const rule = ruleOfDecorator(file, decorator);
    if (rule?.fillsParameters) {
      const keyword = given.map((each) => each.field("name")).find((each) => each?.text === name);
      if (keyword) renaming.rename(file, keyword);
      const last = given.some(isByName) ? [] : parametersOf(node).slice(-given.length);
      isSupplied ||= keyword !== undefined || (given.length > 0 && last.some((each) => each.name === name));
      continue;
    }
    const isTable = calledNameOf(decorator) === "parametrize";
    // A patch passes its mock by position.
    const isPatch =
      /^(unittest\.)?mock\./.test(originOf(file, decorator) ?? "") && calledNameOf(decorator) !== "multiple";
    if (
      isPatch ||
      (rule?.effect === "wraps" && !rule.keywords && !isTable && !originOf(file, decorator)?.startsWith("pytest"))
    )
      continue;
    const holders = isTable ? (first ? [first] : []) : [decorator];
    for (const content of holders
      .flatMap((each) => each.descendants("string"))
      .flatMap((each) => contentOf(each) ?? [])) {
      const offsets = isTable ? findWord(content.text, name) : offsetsAsOption(content.text, name);
      // A label such as `description="Name"` is no option, whatever its case.
      const isLabel =
        content.parent?.parent?.is("keyword_argument") && !content.text.replaceAll("-", "_").includes(name);
      if (offsets.length === 0 || isLabel) continue;
      isSupplied = true;
      const isFollowed = (offset: number): boolean => renaming.isRenamed(file, { start: content.start + offset });
      // A route passes only its placeholders by name.
      if (offsets.every(isFollowed) || rule?.parameters) continue;
      if (isTable) for (const offset of offsets) renaming.rename(file, { start: content.start + offset });
      else
        objectAsUnsafe(
          context,
          `A decorator spells ${name}, and may pass it by that name.`,
          "Pass force, and change the decorator in a chained text_edit_plan.",
          file.cite(content, "it is spelled here"),
        );
    }
  }
  const isRunByPytest = node.field("name")?.text.startsWith("test") || isDecoratedWith(node, "fixture");
  const mayBeMock = decoratorsOf(node).some(({ text }) => /\bpatch\b/.test(text));
  // pytest collects a `tests.py` only where it is told to.
  if (/(^|\/)tests?\.py$/.test(file.path) && !/\bpytest\b|\bassert /.test(file.root.source)) return;
  if (isSupplied || mayBeMock || !isRunByPytest || !isRunByName(file, node) || parameter.parent?.field("value")) return;
  objectAsUnsafe(
    context,
    `pytest finds the fixture ${name} by this name.`,
    "Rename the fixture instead.",
    file.cite(parameter, "it is asked for here"),
  );
}
