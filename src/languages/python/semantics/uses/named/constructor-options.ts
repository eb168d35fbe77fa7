// The keywords that reach a constructor through code that was handed its class.
//
//   class Edit(FormView):
//       form_class = TopicForm
//       def get_form_kwargs(self): return {"user": self.request.user}

import type { TreeNode } from "../../../../shared/tree/tree.js";
import type { SourceFile } from "../../../projects/project.js";
import { assignedValueOf, calledNameOf, classOf } from "../../../syntax/nodes.js";
import { parametersOf } from "../../../syntax/signature.js";
import { ancestryOf, type ClassSite, classesNamedBy, heirsOf } from "../../scopes/classes.js";
import { identifiersIn, membersNamed } from "../../scopes/members.js";
import { constructorsOf } from "../callees.js";
import { constructionsOf } from "../constructions.js";
import type { Declared } from "../declared.js";
import { inherits } from "../models.js";
import { dottedPathsWith } from "./dotted-paths.js";
import { inStrings, type NameFinder, namedUse, type Verdict } from "./named-use.js";

const GIVES_CLASS = /class|^(import_\w+|locate|resolve_name)$/;

export const constructorOptions: NameFinder = (_, declared) => {
  const { file, name, exposure, definition } = declared;
  const owner = exposure === "parameter" && definition?.field("name")?.text === "__init__" && classOf(definition);
  if (!owner) return [];
  const { project } = file;
  const keywords = project
    .mentioning(name)
    .flatMap((user) =>
      identifiersIn(user, name).flatMap((node) => (node.fills("keyword_argument", "name") ? { user, node } : [])),
    );
  const keys = inStrings(project, name).flatMap(({ file: user, content: node }) =>
    node.text === name && isKey(node) ? { user, node } : [],
  );
  const found = [...keywords, ...keys].flatMap(({ user, node }) => {
    const verdict = judge(declared, owner, user, node);
    return verdict ? namedUse(declared, user.span(node), verdict, "the options of a class", "name_in_string") : [];
  });
  const isHandedOn = (): boolean =>
    heirsOf({ file, node: owner }).some(
      (site) =>
        constructionsOf(site, true).obstacles.length > 0 ||
        dottedPathsWith(project, site.node.field("name")?.text ?? "").length > 0,
    );
  return found.length > 0 && isHandedOn() ? found : [];
};

function isKey({ parent: string }: TreeNode): boolean {
  const isDefault = calledNameOf(string?.parent?.parent) === "setdefault" && string?.previous?.is("(") === true;
  return isDefault || string?.fills("pair", "key") === true || string?.fills("subscript", "subscript") === true;
}

function judge(declared: Declared, owner: TreeNode, file: SourceFile, key: TreeNode): Verdict | undefined {
  const callee = key.is("identifier") ? key.closest("call")?.parts[0] : undefined;
  // `self.get_form_class()(user=user)` and `import_string(path)(user=user)`
  const values = file.names.at(callee)?.variable.writes.map(({ node }) => assignedValueOf(node)) ?? [callee];
  if (values.some((value) => value?.is("call") && GIVES_CLASS.test(calledNameOf(value)))) return "unknown";
  if (callee && !/^(dict|update)$/.test(calledNameOf(callee))) return undefined;
  const holders = key.lineage().map((each) => each.field(each.is("assignment") ? "left" : "name"));
  const made = holders.map((each) => /^(?:self\.|get_)?(\w+)_kwargs$/.exec(each?.text ?? "")?.[1]).find(Boolean);
  if (made === undefined || /^(extra|url|view)$/.test(made)) return undefined;
  const view = key.closest("class_definition");
  const classes = view ? classesMadeBy({ file, node: view }, `${made}_class`) : [];
  const verdicts = classes.map((site): Verdict => {
    if (!inherits(site, owner)) return "other";
    const [nearest] = constructorsOf(site);
    if (nearest?.node === declared.definition) return "ours";
    return nearest && parametersOf(nearest.node).some(({ name }) => name === declared.name) ? "other" : "unknown";
  });
  // A key of some dictionary inside the options is no option.
  const isNested = key.closest("dictionary")?.parent?.closest("pair") !== undefined;
  if (new Set(verdicts).size !== 1) return "unknown";
  return isNested && verdicts[0] === "ours" ? "unknown" : verdicts[0];
}

/** The classes that a view and its heirs give as `option`. Empty where one of them is computed. */
function classesMadeBy(view: ClassSite, option: string): ClassSite[] {
  const { project } = view.file;
  const related = heirsOf(view).flatMap(ancestryOf);
  const among = (name: string) =>
    membersNamed(project, name).filter(({ owner }) => related.some(({ node }) => node === owner));
  const given = among(option).map(({ file, name }) => classesNamedBy(file, assignedValueOf(name)));
  return among(`get_${option}`).length > 0 || given.some((each) => each.length === 0) ? [] : given.flat();
}
