// Declarations that code outside the workspace may call or find by name.

import { findWord } from "../../../../workspace/mentions.js";
import { baseName } from "../../../../workspace/paths.js";
import type { TreeNode } from "../../../shared/tree/tree.js";
import { type DecoratorRule, isAmong } from "../../frameworks/framework.js";
import { decoratorRuleOf } from "../../frameworks/frameworks.js";
import { isTestFile, stemOf } from "../../modules/modules.js";
import { libraryNameOf } from "../../projects/library-name.js";
import type { SourceFile } from "../../projects/project.js";
import { calledNameOf, classOf, decoratorsOf } from "../../syntax/nodes.js";
import { hasReceiver, parametersOf } from "../../syntax/signature.js";
import { ancestryOf, classesNamedBy, heirsOf, libraryBaseWith } from "../scopes/classes.js";
import {
  hasRole,
  isReadInPlace,
  keywordOf,
  labelsOf,
  readerOfGlobal,
  ruleOfBase,
  ruleOfDecorator,
  SETTINGS_FILE,
  storedFieldOf,
} from "./conventions.js";
import { declaredAt, holdersOf, isField } from "./declared.js";
import { codeOfDecorator, offsetsAsOption } from "./decorator-code.js";
import { fixtureNamedAfter } from "./fixtures.js";
import type { Doubt, Inquiry } from "./inquiry.js";
import { fits, isOpen } from "./key-patterns.js";
import { isThirdParty, originOf, type ThirdPartyBase, thirdPartyBasesOf } from "./libraries.js";
import { ancestryOfBase, libraryBaseCalling, mayUseName, metaclassOf } from "./library-calls.js";
import { loadersIn } from "./look-ups.js";
import { type DottedPath, dottedPathsWith } from "./named/dotted-paths.js";
import { inStrings } from "./named/named-use.js";
import { isPlaceholder, isPlaceholderOfView } from "./named/routes.js";
import { isFrameworkSetting } from "./named/settings.js";
import { findUses } from "./search.js";
import { isOnlyTest } from "./test-runner.js";
import { allUsesOf } from "./users.js";
import { packageVocabularyOf, passesByPosition } from "./vocabulary.js";

/** Decorators that only wrap or mark what they are given. */
export const INERT_DECORATORS =
  /^(property|[gs]etter|deleter|(static|class|abstract)method|cached_property|(lru_)?cache|dataclass|overload|override|final|wraps|total_ordering|(async)?contextmanager|unique|runtime_checkable)$/;
const KEEPS_SUBCLASSES = /__init_subclass__|__subclasses__|metaclass=(?!(abc\.)?ABCMeta)/;

/** A decorator that may keep what it is given. `code` is the workspace's source of it, if there is one. */
interface Registrar {
  decorator: TreeNode;
  code: string | undefined;
  /** What its framework is known to do. */
  rule?: DecoratorRule;
}

export function registrarsOf(file: SourceFile, definition: TreeNode): Registrar[] {
  return decoratorsOf(definition).flatMap((decorator): Registrar[] => {
    const name = calledNameOf(decorator);
    const origin = originOf(file, decorator);
    if (INERT_DECORATORS.test(name) || /^(pytest|mock|attrs?)\./.test(origin ?? "") || name === "fixture") return [];
    const rule = ruleOfDecorator(file, decorator);
    if (rule)
      return rule.effect === "wraps" && !rule.label && !rule.keywords ? [] : [{ decorator, code: undefined, rule }];
    if (isThirdParty(origin)) return [{ decorator, code: undefined }];
    if (libraryNameOf(file, decorator.child("call")?.parts[0] ?? decorator.parts[0]))
      return name === "register" ? [{ decorator, code: "" }] : [];
    return [{ decorator, code: codeOfDecorator(file.project, name) ?? (name === "register" ? "" : undefined) }];
  });
}

/** Whether code that keeps a definition would notice the change. Any that keeps it notices that it is gone. */
function notices({ subject }: Inquiry, code: string | undefined): boolean {
  if (code === undefined) return true;
  const read = code.replace(/^.*\.__\w+__ = .*$/gm, "");
  // It may hand the function on to a library that names a task, a route or a command after it.
  if (subject.change === "renamed") return /\.__(qual)?name__|(\.|shared_)(\w*task|route|command)\(/.test(read);
  return (
    code === "" ||
    /\]\s*=[^=]|\.\w+ = |\.(append|add|\w*register\w*|connect|setdefault)\w*\(|setattr|\bprint\(/.test(read)
  );
}

/** Whether a framework's decorator would notice a change in a way that is not followed. */
function escapesRule(
  { file, name, exposure, subject, definition }: Inquiry,
  rule: DecoratorRule,
  decorator: TreeNode,
  isPart: boolean,
): boolean {
  const isRequest =
    rule.takesRequest && definition && parametersOf(definition)[Number(hasReceiver(definition))]?.name === name;
  if (isPart) return exposure === "parameter" && isAmong(rule.keywords, name) && !isRequest;
  if (subject.change !== "renamed") return true;
  const labels = definition ? labelsOf(file, definition) : [];
  return labels.some((each) => each.decorator === decorator && each.kind === "public" && !each.given);
}

/** Whether the source of a decorator's package shows that it cannot notice a new name for a function or its parameter. */
function isIndifferent(inquiry: Inquiry, decorator: TreeNode): boolean {
  const { file, name, exposure, definition, subject } = inquiry;
  const origin = originOf(file, decorator);
  const words = isThirdParty(origin) ? packageVocabularyOf(file.project, origin) : undefined;
  if (!words || subject.change !== "renamed" || !definition?.is("function_definition")) return false;
  if (exposure !== "parameter") return !words.readsNames && !words.members.has(name);
  return !words.readsSignatures && !words.keywords.has(name) && !isGivenByName(inquiry);
}

/** A library may pass on the keywords and keys that the workspace gives it. */
function isGivenByName({ search, file, name }: Inquiry): boolean {
  if (name.includes("_") && file.project.holding(`-${name.replaceAll("_", "-")}`).length > 0) return true;
  return file.project.mentioning(name).some((user) =>
    findWord(user.root.source, name).some((start) => {
      const node = user.root.at(start);
      const isKey = node.fills("keyword_argument", "name") || (node.is("string_content") && !/\s/.test(node.text));
      return isKey && !search.isEdited(user.span({ start, end: start + name.length }));
    }),
  );
}

/** `view(request, mode="r")` and `options["mode"] = "r"` in a decorator. Its own defaults and a library's options are none. */
function passesByName(code: string, name: string): boolean {
  const wrapped = [...code.matchAll(/def \w+\(\s*(\w+)/g)].map(([, first]) => first).join("|");
  const options = code.matchAll(/["'](-[^"'\n]*)["']|(?:argument|option|param)\w*\(\s*["']([^"'\n]*)/gi);
  if ([...options].some(([, flag, word]) => offsetsAsOption(flag ?? word ?? "", name).length > 0)) return true;
  return new RegExp(
    `\\b(${wrapped})\\([^)]*\\b${name}=|kw\\w*(\\[|\\.\\w+\\()["']${name}["']|kw\\w*\\.update\\([^)]*\\b${name}\\b`,
  ).test(code);
}

/** `@app.route("/")`, `@register` */
export const registeringDecorators: Doubt = (inquiry) => {
  const { file, name, exposure, definition, isGone } = inquiry;
  const holder = isField(inquiry) ? inquiry.member?.owner : definition;
  if (!holder || !isGone || inquiry.subject.change === "moved") return;
  const isPart = exposure === "parameter" || isField(inquiry);
  if (!isPart && inquiry.subject.change === "renamed" && isOnlyTest(file, holder)) return;
  // A class's decorator may read the signature of its constructor.
  const made = exposure === "parameter" && holder.field("name")?.text === "__init__" ? classOf(holder) : undefined;
  const found = [...registrarsOf(file, holder), ...(made ? registrarsOf(file, made) : [])].find(
    ({ code, rule, decorator }) => {
      if (rule) return escapesRule(inquiry, rule, decorator, isPart);
      if (code === undefined && isIndifferent(inquiry, decorator)) return false;
      return isPart
        ? code === undefined ||
            /signature\(|getfullargspec|__annotations__/.test(code) ||
            (exposure === "parameter" && passesByName(code, name))
        : notices(inquiry, code);
    },
  );
  const verb = isPart ? "go by the name" : "register";
  if (found) inquiry.reportHere("registered", `The decorator ${calledNameOf(found.decorator)} may ${verb} ${name}.`);
};

/** `app.command()(seed)` and `app.task(seed)` do what the decorators would. */
export const appliedDecorators: Doubt = ({ file, name, definition, variable, exposure, subject, report }) => {
  if (subject.change !== "renamed" || exposure === "parameter" || !variable || !definition) return;
  for (const { file: user, node } of allUsesOf(file, variable).uses) {
    const call =
      node.parent?.fills("call", "arguments") && node.parent.parts[0] === node ? node.parent.parent : undefined;
    const origin = originOf(user, call);
    const callee = call?.parts[0];
    if (!call || !callee || !isThirdParty(origin)) continue;
    const rule = decoratorRuleOf(origin, calledNameOf(call));
    const options = callee.is("call") ? callee : call;
    // Whatever names a filter is in a template, and is a gap there. Sessions and clients have a `get` too.
    const label = rule?.label?.kind === "template" || (rule?.parameters && options === call) ? undefined : rule?.label;
    const isGiven =
      label && (keywordOf(options, label.keyword) ?? (label.isPositional && options.parts[1]?.child("string")));
    const mayRead = !rule && options === callee && (packageVocabularyOf(file.project, origin)?.readsNames ?? true);
    if (definition.is("function_definition") && (mayRead || (label && !isGiven)))
      report("registered", user, call, `${calledNameOf(call)} may register ${name} under its own name.`);
  }
};

function mayKeepSubclasses(base: ThirdPartyBase): boolean {
  const ancestry = ancestryOfBase(base);
  if (!ancestry.isComplete) return true;
  return ancestry.classes.some(
    ({ node }) =>
      KEEPS_SUBCLASSES.test(node.text) ||
      findWord(node.text, "__name__").some((offset) => !isOnlyShown(node.at(node.start + offset))),
  );
}

/** A `repr` and the message of an error show a class's name to people. */
function isOnlyShown(name: TreeNode): boolean {
  const method = name.closest("function_definition")?.field("name")?.text;
  return method === "__repr__" || name.closest("raise_statement", "assert_statement") !== undefined;
}

/** Whether a metaclass does more with the name that it is given than to pass it on, or to report an error. */
function readsClassName(code: string): boolean {
  const rest = code.replace(/\b__(new|init|prepare)__\([^)]*|(\braise\b|\bassert\b|#).*/g, "");
  return [...code.matchAll(/def __(?:new|init)__\(\s*\w+,\s*(\w+)/g)].some(([, name = ""]) =>
    new RegExp(`(?<![.\\w])${name}\\b`).test(rest),
  );
}

/** `class Csv(Format)`, where `Format` keeps track of its subclasses. */
export const registeringBases: Doubt = (inquiry) => {
  const { file, name, definition, exposure, isGone, subject } = inquiry;
  if (!definition?.is("class_definition") || !definition.field("superclasses") || !isGone) return;
  if (subject.change === "moved") return;
  const site = { file, node: definition };
  const report = (base: string): void =>
    inquiry.reportHere("registered", `${base} may keep track of its subclass ${name}, or go by its name.`);
  for (const base of exposure === "local" ? [] : thirdPartyBasesOf(site)) {
    const rule = ruleOfBase(base);
    // What a rename does to a model is told by `storedNames`.
    const isLost = subject.change !== "renamed";
    if (rule ? rule.effect === "registers" && isLost : mayKeepSubclasses(base)) return report(base.name);
  }
  const isListed = file.project.mentioning("__subclasses__").length > 0;
  for (const { file: home, node } of ancestryOf(site)) {
    const hook = node === definition ? [] : node.descendants("function_definition");
    const keepers = [
      ...classesNamedBy(home, metaclassOf(node)).map((each) => each.node.text),
      ...hook.filter((each) => each.field("name")?.text === "__init_subclass__").map(({ text }) => text),
    ];
    const isMissed = subject.change !== "renamed";
    const isNamed = (code: string): boolean => isMissed || notices(inquiry, code) || readsClassName(code);
    const base = node.field("name")?.text ?? "";
    const lists = (user: SourceFile): boolean =>
      user === home || findWord(user.root.source, `${base}.__subclasses__`).length > 0;
    const isEnumerated = isListed && node !== definition && file.project.mentioning("__subclasses__").some(lists);
    if (keepers.some(isNamed) || isEnumerated) return report(base);
  }
};

/** `get_queryset` in a class whose base is a library's. */
export const libraryMembers: Doubt = async (inquiry) => {
  const { search, subject, file, definition, exposure, isGone } = inquiry;
  const method = exposure === "parameter" ? definition : undefined;
  const owner = method && classOf(method);
  const name = (method ? method.field("name")?.text : inquiry.name) ?? "";
  // No caller can name `*args` or `**options`.
  if (inquiry.node.parent?.is("list_splat_pattern", "dictionary_splat_pattern")) return;
  if (name === "__init__" || (!isGone && subject.change !== "signature") || subject.breaksCalls === false) return;
  // A mixin's method overrides that of each base which an heir puts after it.
  const holders = owner ? heirsOf({ file, node: owner }) : holdersOf(inquiry);
  const report = (base: string): void => inquiry.reportHere("library_member", `${base} may use ${name} by its name.`);
  const standard = method ? undefined : holders.map((site) => libraryBaseWith(site, name)).find(Boolean);
  if (standard && subject.change === "searched") return report(standard);
  // The options of a library's class often stand in a class inside it, such as `Meta`.
  const outer = holders.flatMap((site) => {
    const node = classOf(site.node);
    return node ? { file: site.file, node } : [];
  });
  // Callers of Python's own classes pass the first argument by position, and may pass the others by name.
  const overridden =
    method && subject.change === "renamed" && holders.map((site) => libraryBaseWith(site, name)).find(Boolean);
  const first = method && parametersOf(method)[Number(hasReceiver(method))];
  if (overridden && !name.startsWith("__") && (first?.name !== inquiry.name || first.kind === "keyword-only"))
    return inquiry.reportHere(
      "library_member",
      `A caller of ${overridden}.${name} may pass ${inquiry.name} by its name.`,
    );
  const bases = [...holders, ...outer].flatMap(thirdPartyBasesOf);
  if (bases.length === 0) return;
  // A route passes it. A generic view may read it too, as it does `pk`, but a plain one does not.
  const isPlain = (base: ThirdPartyBase): boolean =>
    /\.(Method|API)?View$/.test(base.name) || mayUseName(base, inquiry.name) === false;
  if (method && subject.change === "renamed" && isPlaceholderOfView(inquiry) && bases.every(isPlain)) return;
  const caller = libraryBaseCalling(holders, name);
  const isRenamed = subject.change === "renamed";
  const isPositional = (base: ThirdPartyBase): boolean =>
    isAmong(ruleOfBase(base)?.fieldHooks, name) || passesByPosition(file.project, base.name, name, inquiry.name);
  if (caller && method && isRenamed && bases.every(isPositional)) return;
  const isFirst = first?.name === inquiry.name && first.kind === "plain";
  if (method && isRenamed && isNeverPassedByName(inquiry, name, bases, isFirst)) return;
  if (caller && subject.breaksCalls) {
    const message = `${caller.name} calls ${name} with the parameters that it has now.`;
    const gap = { code: "library_member", message, remedy: "Keep its parameters.", path: file.path } as const;
    return search.refuse(subject, gap, inquiry.node.start);
  }
  if (caller) return report(caller.name);
  // The test runner's names are a doubt of their own, and so are those that are stored.
  if (isRenamed && ((isTestFile(file.path) && name.startsWith("test")) || storedFieldOf(inquiry.member))) return;
  const isPrivate = name.startsWith("_");
  const isDeclaredField = isField(inquiry) && inquiry.variable !== undefined && !isPrivate && !/^[A-Z_]+$/.test(name);
  const isUnused = !method && (await findUses(search, inquiry)).uses.length === 0;
  for (const base of bases) {
    const rule = ruleOfBase(base);
    const isSpelled = mayUseName(base, name) ?? !isPrivate;
    // A metaclass or a hook of the base sees each attribute of the class.
    const isListed = isDeclaredField && (!isRenamed || (!rule?.stores && mayListFields(base)));
    if (isSpelled || isListed || (isUnused && !isPrivate && !(rule && isRenamed) && subject.change !== "signature"))
      return report(base.name);
  }
};

/** For a method's parameter. A library that passes it by name spells it, or has it from the workspace. */
function isNeverPassedByName(
  inquiry: Inquiry,
  method: string,
  bases: readonly ThirdPartyBase[],
  isFirst: boolean,
): boolean {
  const takesRequest = (base: ThirdPartyBase): boolean => {
    const rule = ruleOfBase(base);
    return rule?.takesRequest === true && (method === "dispatch" || isAmong(rule.hooks, method));
  };
  const isSilent = (base: ThirdPartyBase): boolean => {
    const words = packageVocabularyOf(inquiry.file.project, base.name);
    return words !== undefined && !words.keywords.has(inquiry.name) && !words.quoted.has(inquiry.name);
  };
  if (isFirst && bases.some(takesRequest)) return true;
  // An unknown library may take the later names from data, such as a schema or a request.
  return (isFirst || bases.every(ruleOfBase)) && bases.every(isSilent) && !isGivenByName(inquiry);
}

function mayListFields(base: ThirdPartyBase): boolean {
  const ancestry = ruleOfBase(base) && ancestryOfBase(base);
  return !ancestry || ancestry.classes.length === 0 || ancestry.classes.some(({ node }) => metaclassOf(node));
}

/** `add_url_rule("/parcel/<int:code>", view_func=show)`, for the parameter `code` of `show`. */
export const patternsBesideFunction: Doubt = async ({ search, subject, file, name, exposure, definition }) => {
  if (exposure !== "parameter" || !definition) return;
  const named = (classOf(definition) ?? definition).field("name");
  const variable = file.names.at(named)?.variable;
  // A bound method may be a view too.
  const own = classOf(definition) && definition.field("name");
  const mayBeView =
    own &&
    !own.text.startsWith("__") &&
    inStrings(file.project, name).some(({ before, after }) => isPlaceholder(before, after));
  const bound = mayBeView ? (await findUses(search, declaredAt(search.snapshot, file.span(own)))).uses : [];
  for (const { file: user, node } of [...(variable ? allUsesOf(file, variable).uses : []), ...bound]) {
    const call = node.fills("call", "function") ? undefined : node.closest("argument_list", "tuple");
    for (const string of call?.descendants("string_content") ?? []) {
      const { start, text } = string;
      for (const offset of /\s/.test(text) ? [] : findWord(text, name)) {
        // In a framework's route only a placeholder is a parameter, and not a segment or a label of that name.
        const isRoute = hasRole(file.project, "routes", calledNameOf(call?.parent));
        if (
          isRoute &&
          !isPlaceholder(text.slice(0, offset), text.slice(offset + name.length)) &&
          !string.parent?.fills("pair", "key")
        )
          continue;
        const span = user.span({ start: start + offset, end: start + offset + name.length });
        search.mention(subject, span, "a pattern that its function is handed on with", "name_in_string");
      }
    }
  }
};

/** A name that nothing uses, in a module that a tool reads or that is loaded by its name. */
export const loadedByConvention: Doubt = (inquiry) => {
  const { file, name, exposure, variable, isGone, subject, definition } = inquiry;
  const report = (reason: string): void => inquiry.reportHere("loaded_by_convention", reason);
  if (exposure !== "export" || !variable || !isGone || name.startsWith("_")) return;
  // The old module goes on offering it.
  if (subject.change === "moved" && isReadInPlace(file, variable)) return;
  const reader = readerOfGlobal(file, name);
  if (reader) return report(`${reader} reads ${name} from this file.`);
  if (isFrameworkSetting(inquiry) && subject.change !== "moved") return;
  if (subject.change !== "renamed" && isReadInPlace(file, variable))
    return report(`A framework finds ${name} in this file by its base class.`);
  const isServed = ({ module, rest }: DottedPath): boolean => module.file === file.path && rest.length === 0;
  if (name === "application" && dottedPathsWith(file.project, baseName(stemOf(file.path))).some(isServed))
    return report("A server that is given only this module looks for application in it.");
  // The decorator is how such a function is found.
  if (definition && registrarsOf(file, definition).some((each) => each.rule)) return;
  if (subject.change === "renamed" && fixtureNamedAfter(file, definition)) return;
  if (allUsesOf(file, variable).uses.length > 0 && !(SETTINGS_FILE.test(file.path) && /^[A-Z_\d]+$/.test(name))) return;
  if (SETTINGS_FILE.test(file.path) && !isImported(file)) return report(`A tool may read ${name} from this file.`);
  const dotted = file.project.modules.nameOf(stemOf(file.path));
  const isLoaded = loadersIn(file.project).some(({ keys }) => keys.some((key) => !isOpen(key) && fits(key, dotted)));
  if (isLoaded || (!isImported(file) && isSpelledWhole(file, dotted)))
    report(`Its module is loaded by name, so what loads it may look for ${name}.`);
};

export function isImported(file: SourceFile): boolean {
  return file.remember("is imported", () =>
    file.project
      .mentioning(baseName(stemOf(file.path)))
      .some((other) => other.imports.some((entry) => other.filesOf(entry).includes(file.path))),
  );
}

/** As in `include("shop.urls")`. `import_module("shop.till").total` shows which name it takes. */
function isSpelledWhole({ project }: SourceFile, dotted: string): boolean {
  const spelling = new RegExp(`["']${dotted.replace(/\W/g, "\\$&")}["'](?!\\)\\.)`);
  return dotted.includes(".") && project.holding(dotted).some(({ root }) => spelling.test(root.source));
}
