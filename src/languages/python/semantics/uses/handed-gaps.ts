// A plain class or function that outside code is given, and then calls by the names that it expects.
//
//   MIDDLEWARE = ["shop.timing.Timer"]          Django looks for `process_view`
//   post_save.connect(on_save)                  Django passes `created=`

import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import { isAmong } from "../../frameworks/framework.js";
import { frameworkOf } from "../../frameworks/frameworks.js";
import { isTestFile } from "../../modules/modules.js";
import { hasStandardMember, isStandardModule } from "../../modules/standard-library.js";
import type { Project, SourceFile } from "../../projects/project.js";
import { calledNameOf, callTaking, classOf } from "../../syntax/nodes.js";
import { hasReceiver, parametersOf } from "../../syntax/signature.js";
import { heirsOf } from "../scopes/classes.js";
import { identifiersIn } from "../scopes/members.js";
import { frameworksOf, hasRole } from "./conventions.js";
import { type Declared, declaredAt, isField } from "./declared.js";
import type { Doubt, Inquiry } from "./inquiry.js";
import { isThirdParty, mayCallThirdParty, originOf, thirdPartyBasesOf } from "./libraries.js";
import { dottedPathsWith } from "./named/dotted-paths.js";
import { inStrings } from "./named/named-use.js";
import { namedUsesOf } from "./named/named-uses.js";
import { isFrameworkSetting } from "./named/settings.js";
import { findUses } from "./search.js";
import { moduleStringsIn } from "./spelled-uses.js";
import { allUsesOf, type Use } from "./users.js";
import { packageVocabularyOf, type Vocabulary } from "./vocabulary.js";

/** These keep no hold of what they are given, or are followed elsewhere. */
const ONLY_LOOKS = /^(assert\w*|raises|\w*Mock|create_autospec|object|patch|cast|TypeVar|Depends|Security|wraps)$/;

interface Handover {
  /** The packages that may receive it. Empty if unknown. */
  libraries: string[];
  /** A dotted path names it, or it is itself an argument, and no part of some data. */
  isDirect: boolean;
  /** The value that is given. Undefined for a dotted path. */
  use?: Use;
  /** The file that spells the dotted path. */
  namedIn?: string;
}

function handoversOf(file: SourceFile, definition: TreeNode): Handover[] {
  return file.remember(`handovers ${definition.start}`, () => {
    const { project } = file;
    const name = definition.field("name");
    const variable = file.names.at(name)?.variable;
    if (!name || !variable) return [];
    const loaded = dottedPathsWith(project, name.text).find(
      ({ path, rest, content }) =>
        rest.join() === name.text && !(content && moduleStringsIn(project.file(path)).includes(content)),
    );
    const given = allUsesOf(file, variable).uses.flatMap(({ file: user, node }) => {
      const isMade = definition.is("class_definition") && node.fills("call", "function");
      const value = (isMade && node.parent) || node;
      const holder = value.fills("assignment", "right") ? user.names.at(value.parent?.parts[0]) : undefined;
      const later = holder?.variable.occurrences.filter(({ access }) => access === "read") ?? [];
      return [value, ...later.map((each) => each.node)].flatMap((each) => handoverAt(user, each) ?? []);
    });
    const libraries = frameworksOf(project).flatMap(({ packages }) => packages.split(" ", 1));
    return loaded
      ? [{ libraries: libraries.filter((each) => each !== "pytest"), isDirect: true, namedIn: loaded.path }, ...given]
      : given;
  });
}

/** As an argument, as an attribute of a library's object, or as an option of a class with a library's base. */
function handoverAt(file: SourceFile, value: TreeNode): Handover | undefined {
  const call = callTaking(value);
  if (call) {
    const [origin, called] = [originOf(file, call), calledNameOf(call)];
    const isFollowed = ONLY_LOOKS.test(called) || hasRole(file.project, "routes", called);
    if (isFollowed || origin?.startsWith("pytest.") || !(origin || mayCallThirdParty(file, call))) return undefined;
    const isData = value.parent?.is("pair") === true || /^render|Template|^jsonify$/.test(called);
    return { libraries: origin ? [origin] : [], isDirect: !isData, use: { file, node: value } };
  }
  const held = value.parent?.is("list", "tuple") ? value.parent : value;
  const target = held.fills("assignment", "right") ? held.parent?.parts[0] : undefined;
  const owner = target?.is("identifier") ? classOf(target) : undefined;
  // `handler404 = views.missing`
  const reader = frameworksOf(file.project).find(
    ({ globals }) => held === value && isAmong(globals, target?.text ?? ""),
  );
  if (reader) return { libraries: reader.packages.split(" ", 1), isDirect: true };
  const libraries = owner
    ? thirdPartyBasesOf({ file, node: owner }).map(({ name }) => name)
    : [target?.is("attribute") ? originOf(file, target.parts[0]) : undefined].filter((each) => each !== undefined);
  return libraries.length > 0 ? { libraries, isDirect: true, use: { file, node: value } } : undefined;
}

/** Undefined where a library is unknown, or its source cannot be read. */
function spells(project: Project, { libraries }: Handover, holds: (words: Vocabulary) => boolean): boolean | undefined {
  const all = libraries.filter(isThirdParty).map((library) => packageVocabularyOf(project, library));
  if (all.some((words) => words && holds(words))) return true;
  return libraries.length === 0 || all.includes(undefined) ? undefined : false;
}

/** Where outside code gets a class whose member it may look for. That only tests use it is a sign of such a caller. */
async function handoverOfHook(inquiry: Inquiry, declared: Declared): Promise<Handover | undefined> {
  const { file, name, member, variable } = declared;
  if (!member?.owner || !variable || name.startsWith("_") || isFrameworkSetting(declared)) return undefined;
  // A library's base is a doubt of its own.
  const heirs = heirsOf({ file, node: member.owner }).filter((site) => thirdPartyBasesOf(site).length === 0);
  const handovers = heirs.flatMap((site) => handoversOf(site.file, site.node));
  if (handovers.length === 0) return undefined;
  const { uses } = await findUses(inquiry.search, declared);
  const isUnused =
    uses.every((use) => isTestFile(use.file.path) && use.file !== file) &&
    !(await namedUsesOf(inquiry.search, declared)).some(({ verdict }) => verdict === "ours");
  const isData = isField(declared) && member.name.parent?.field("type") !== undefined;
  return handovers.find((handover) => {
    const modules = handover.libraries.filter(isStandardModule).map((each) => each.replace(/\..*/, ""));
    if (modules.includes("argparse")) return isField(declared);
    if (modules.length > 0) return isUnused && !isData && hasStandardMember([...modules, "_typeshed"], name);
    const isSpelled = spells(file.project, handover, ({ members }) => members.has(name));
    if (isUnused) return (isSpelled ?? true) || handover.isDirect;
    // Any name may be a hook of a library that is neither installed nor known.
    const isStrange = handover.libraries.some((library) => !frameworkOf(library));
    return handover.isDirect && !isData && (isSpelled ?? isStrange);
  });
}

/** `process_view` of a middleware, `to_python` of a converter. */
export const membersOfHandedClass: Doubt = async (inquiry) => {
  const { name, member, subject, isGone } = inquiry;
  const handover = isGone || subject.change === "signature" ? await handoverOfHook(inquiry, inquiry) : undefined;
  if (!handover) return;
  const message = `${member?.owner?.field("name")?.text} is handed to outside code, which may use ${name} by its name.`;
  if (handover.use) inquiry.report("library_member", handover.use.file, handover.use.node, message);
  else inquiry.reportHere("library_member", message);
};

/** `created` of a receiver, `token` of a backend's `authenticate`. */
export const parametersOfCallback: Doubt = async (inquiry) => {
  const { search, file, name, exposure, definition, isGone } = inquiry;
  const callee = exposure === "parameter" && isGone ? definition?.field("name") : undefined;
  if (!definition || !callee) return;
  const { project } = file;
  const parameters = parametersOf(definition).slice(Number(hasReceiver(definition)));
  const own = parameters.find((each) => each.name === name);
  const takesAny = parameters.some(({ kind }) => kind === "keywords");
  // Callers pass the first argument by position, unless they pass all by name.
  if (!own || !/^(plain|keyword-only)$/.test(own.kind) || (own === parameters[0] && !takesAny)) return;
  const owner = classOf(definition);
  if (owner && !(await handoverOfHook(inquiry, declaredAt(search.snapshot, file.span(callee))))) return;
  const handovers = owner
    ? heirsOf({ file, node: owner }).flatMap((site) => handoversOf(site.file, site.node))
    : handoversOf(file, definition);
  const isPassedOn = (user: SourceFile): boolean =>
    identifiersIn(user, name).some((node) => {
      const call = node.fills("keyword_argument", "name") ? node.closest("call") : undefined;
      return call && !search.isEdited(user.span(node)) && mayCallThirdParty(user, call);
    });
  // A library may spread data that the function's own module has made, as in `render(**token["attrs"])`.
  const isKey = inStrings(project, name).some(
    ({ file: user, content }) =>
      user === file &&
      content.text === name &&
      content.parent?.fills("pair", "key") &&
      !contains(definition, content) &&
      !search.isEdited(file.span(content)),
  );
  const mayPass = (handover: Handover): boolean =>
    (handover.libraries.length === 0 || handover.libraries.some(isThirdParty)) &&
    ((spells(project, handover, ({ keywords }) => keywords.has(name)) ?? (takesAny || !handover.use)) ||
      (isKey && !handover.libraries.some(frameworkOf)) ||
      ((takesAny || own.fallback !== undefined) && project.mentioning(name).some(isPassedOn)));
  const handover = handovers.find(mayPass);
  const way = handover?.namedIn ? ` through ${handover.namedIn}` : "";
  if (handover)
    inquiry.reportHere("handed_on", `Outside code calls ${callee.text}${way}, and may pass ${name} by its name.`);
};

/** `{"()": "shop.logs.make", "width": 3}`: the options beside a dotted path are the keywords of what it names. */
export const optionsBesidePath: Doubt = ({ search, subject, file, name, exposure, definition, isGone }) => {
  if (exposure !== "parameter" || !definition || !isGone) return;
  const isConstructor = definition.field("name")?.text === "__init__";
  const called = (isConstructor ? classOf(definition) : definition)?.field("name")?.text ?? "";
  for (const { path, content, rest } of dottedPathsWith(file.project, called)) {
    const table = rest.at(-1) === called && content?.parent?.fills("pair", "value") && content.closest("dictionary");
    for (const key of table ? table.descendants("string_content") : [])
      if (key.text.toLowerCase() === name && key.parent?.fills("pair", "key"))
        search.mention(
          subject,
          { path, start: key.start, end: key.end },
          "the options of a dotted path",
          "name_in_string",
        );
  }
};
