// Tells the strings by which something could find a name from those that only talk about it.

import type { GapCode } from "../../../../plan/gap.js";
import { findWord } from "../../../../workspace/mentions.js";
import { baseName } from "../../../../workspace/paths.js";
import type { Span } from "../../../../workspace/text-file.js";
import { COMMENT, DOCSTRING, type Surroundings } from "../../../api/gaps.js";
import { contains, type TreeNode } from "../../../shared/tree/tree.js";
import { frameworkOf, onlyMakesValue } from "../../frameworks/frameworks.js";
import { isTestFile, stemOf } from "../../modules/modules.js";
import type { SourceFile } from "../../projects/project.js";
import { calledNameOf, callGiven, classOf, DEFINITIONS, isBareString, statementOf } from "../../syntax/nodes.js";
import { CONTAINER_MUTATORS } from "../effects/built-ins.js";
import { ancestryOf, type ClassSite, libraryBasesOf } from "../scopes/classes.js";
import { identifiersIn } from "../scopes/members.js";
import { originsOf } from "../scopes/origins.js";
import { reachOf } from "./computed-gaps.js";
import { hasRole, ruleOfBase } from "./conventions.js";
import { holdersOf, isField } from "./declared.js";
import { codeGiven } from "./decorator-code.js";
import type { Doubt, Inquiry } from "./inquiry.js";
import { fits, isOpen } from "./key-patterns.js";
import { isThirdParty, mayCallThirdParty, originOf, thirdPartyBasesOf } from "./libraries.js";
import { loadersIn, lookUpsIn, moduleAt } from "./look-ups.js";
import { Doctest, isExpectedOutput } from "./named/doctests.js";
import { dottedPathsWith, isGivenLabel } from "./named/dotted-paths.js";
import { type InString, inStrings, templatesOf } from "./named/named-use.js";
import { isImported, registrarsOf } from "./outside-gaps.js";
import { findUses } from "./search.js";
import { TAKES_ATTRIBUTE_NAME } from "./spelled-uses.js";
import { allUsesOf } from "./users.js";

/** One mention of the name in a string. */
interface Spelling {
  file: SourceFile;
  content: TreeNode;
  /** Its line of the string, before and after the name. */
  before: string;
  after: string;
  /** It is in what a doctest is expected to print. */
  isOutput: boolean;
  /** The call that the string is given to, also inside a list or by keyword. */
  call: TreeNode | undefined;
}

type Rule = (inquiry: Inquiry, spelling: Spelling) => boolean;

interface StringRule {
  holds: Rule;
  where: string;
  code: GapCode;
  always?: true;
  /** What finds a function in this way may go on to call it. */
  leadsToCall?: true;
}

/** `>>> total(2)` */
const inDoctest: Rule = ({ file: home, exposure, definition, subject }, { file, content, before, after }) => {
  if (!/^\s*(>>>|\.\.\.) [^#]*$/.test(before) || !content.text.includes(">>>")) return false;
  if (exposure === "parameter") {
    const callee = definition?.field("name")?.text ?? "";
    return /^=(?!=)/.test(after) && (callee === "__init__" ? file === home : content.text.includes(callee));
  }
  if (subject.change === "signature" && !after.startsWith("(")) return false;
  if (exposure === "member") return before.endsWith(".");
  if (subject.change === "moved" && definition && contains(definition, content) && !before.includes("import"))
    return usesOtherGlobals(file, content, subject.name);
  const holder = /(\w*)\.$/.exec(before)?.[1];
  if (holder !== undefined) return stemOf(home.path).split("/").includes(holder);
  return exposure === "export" && (file === home || subject.change !== "moved" || before.includes("import"));
};

/** The examples in a docstring start with the names of its module, which a move leaves behind. */
function usesOtherGlobals(file: SourceFile, content: TreeNode, name: string): boolean {
  const { names } = new Doctest(file.path, file, content.text, content.start);
  return [...names.module.variables.values()].some(
    (each) => each.name !== name && each.writes.length === 0 && file.names.global(each.name) !== undefined,
  );
}

/** `eval("total(2)")` */
const inEvaluatedCode: Rule = ({ exposure }, { file, call, before }) =>
  /^(eval|exec|compile|timeit|Timer|runctx)$/.test(calledNameOf(call)) &&
  !/^(re|regex)\./.test(originOf(file, call) ?? "") &&
  (exposure !== "member" || before.endsWith("."));

/** `"from shop.till import total; total()"`, which another process runs. */
const inImportOfProgram: Rule = ({ file: home, exposure, name, subject }, { file, content, before }) => {
  const spelled = /(?:^\s*|; ?|\\n)from ([\w.]+) import [\w, (]*$/.exec(before)?.[1];
  if (spelled === undefined || exposure !== "export" || isBareString(statementOf(content))) return false;
  const path = file.project.modules.resolve(file.path, spelled)?.file;
  if (path === undefined || path === home.path || subject.change === "moved") return path === home.path;
  const other = file.project.file(path);
  return originsOf(other, other.names.resolve(other.names.module, name)).some(
    (each) => typeof each === "object" && each.path === home.path,
  );
};

/** `"{{ loan.is_overdue }}"` and `"{0.size}"` */
const inTemplate: Rule = ({ exposure }, { before }) =>
  exposure === "member" && /(\{[{%][^}]*|\{[\w.[\]]*)\.$/.test(before);

/** `"shop.till.Till"`, `"shop.cli:main"`, and `"shop.Till"` by the name of a package around it. */
const inDottedPath: Rule = (inquiry, { file, content, before, call }) => {
  const prefix = /([\w.]+)[.:]$/.exec(before)?.[1];
  if (prefix === undefined || isInSentence(content)) return false;
  // The name of a file, as in `sqlite:///shop.db`.
  if (before.endsWith(`/${prefix}.`) && !/ext:\/\/[\w.]+$/.test(before)) return false;
  if (isGivenLabel(file.project, content.text) || hasRole(file.project, "links", calledNameOf(call))) return false;
  // `ForeignKey("shop.Book")` names an app, and no module.
  if (inquiry.subject.change === "moved" && hasRole(file.project, "relations", calledNameOf(call))) return false;
  const last = prefix.replace(/.*\./, "");
  if (inquiry.exposure === "member") return holdersOf(inquiry).some(({ node }) => node.field("name")?.text === last);
  if (inquiry.exposure !== "export") return false;
  const path = file.project.modules.resolve(file.path, prefix)?.file;
  if (path === inquiry.file.path) return true;
  if (file.project.modules.resolve(file.path, `${prefix}.${inquiry.name}`)?.file) return false;
  const other = path === undefined ? undefined : file.project.file(path);
  const variable = other?.names.global(inquiry.name);
  // A module that imports the name follows a move, and one with its own is not concerned.
  if (other && variable) {
    const isOurs = originsOf(other, variable).some(
      (each) => typeof each === "object" && each.path === inquiry.file.path,
    );
    return inquiry.subject.change !== "moved" && isOurs;
  }
  return stemOf(inquiry.file.path).split("/").includes(last) && !/^\.?(py|txt|json|html)$/.test(inquiry.name);
};

/** Whether the string has a space, also in a part that stands beside it. */
function isInSentence(content: TreeNode): boolean {
  const joined = content.parent?.parent?.is("concatenated_string") ? content.parent.parent : undefined;
  return (joined?.descendants("string_content") ?? [content]).some(({ text }) => /\s/.test(text));
}

/** `patch("shop.till.total")`: with the calls inlined or moved away, the patch has no hold on them. */
const inPatch: Rule = (inquiry, spelling) => {
  const { call, before, content } = spelling;
  if (!/^(patch|object|setattr|spy)$/.test(calledNameOf(call)) || /\s/.test(content.text)) return false;
  if (inquiry.exposure === "member") return before.endsWith(".") || (before === "" && calledNameOf(call) === "spy");
  return inDottedPath(inquiry, spelling) || askedOfModule(inquiry, spelling);
};

/** `getattr(import_module(name), "total")` */
const askedOfModule: Rule = ({ file: home, exposure, name }, { file, content, call }) => {
  if (exposure !== "export" || content.text !== name || !TAKES_ATTRIBUTE_NAME.test(calledNameOf(call))) return false;
  const module = moduleAt(file, call?.parts[1]?.parts[0]);
  return module === "any" || module?.file === home.path;
};

/** `url_for("basket")`, `field_validator("nick")`, `fields = ["title"]` */
const handedToLibrary: Rule = (inquiry, { file, content, call, before, after }) => {
  if (inquiry.subject.change === "moved" || !/^[-+]?([\w.]+[.:])?$/.test(before) || !/^(\.[\w.]+)?$/.test(after))
    return false;
  if (/\s/.test(content.text)) return false;
  const { definition, file: home } = inquiry;
  const classes = definition?.is("class_definition") ? [{ file: home, node: definition }] : holdersOf(inquiry);
  const isKnownToLibrary =
    classes.flatMap(thirdPartyBasesOf).some((base) => ruleOfBase(base)?.stores ?? !ruleOfBase(base)) ||
    [definition, inquiry.member?.owner].some((each) => each && registrarsOf(home, each).some(({ rule }) => !rule));
  if (!isKnownToLibrary) return false;
  if (/^\.(html?|txt)$/.test(after)) return false;
  // The options of a column say nothing about the fields of a form.
  const maker = call && originOf(file, call);
  const frameworks = classes.flatMap(thirdPartyBasesOf).map((base) => frameworkOf(base.name));
  const isForeign = frameworks.length > 0 && frameworks.every((each) => each && each !== frameworkOf(maker));
  // Nor does a column know a function, and Python's own library knows nothing of what a decorator has kept.
  const isFunction = definition?.is("function_definition") === true && !inquiry.member;
  if ((isForeign || isFunction) && onlyMakesValue(maker, calledNameOf(call))) return false;
  if (isFunction && maker !== undefined && !isThirdParty(maker)) return false;
  if (isFunction && content.parent?.parent?.is("comparison_operator")) return false;
  if (call) return mayCallThirdParty(file, call) || definition !== undefined;
  const owners = content.lineage().filter((each) => each.is("class_definition"));
  return owners.some((node) => thirdPartyBasesOf({ file, node }).length > 0);
};

/** `@method_decorator(cached, name="total")` on its class */
const inDecoratorOfClass: Rule = (inquiry, { content }) => {
  const decorated = content.text === inquiry.name ? content.closest("decorator")?.parent : undefined;
  return decorated !== undefined && holdersOf(inquiry).some(({ node }) => node.parent === decorated);
};

/** `as_view({"get": "summary"})` and `self.action == "summary"`, for a method of a view set. */
const namesAction: Rule = (inquiry, { content }) => {
  if (content.text !== inquiry.name || inquiry.member?.role !== "method") return false;
  const holders = holdersOf(inquiry);
  if (!holders.flatMap(thirdPartyBasesOf).some((base) => ruleOfBase(base)?.dispatchesByName)) return false;
  const isInside = holders.some(({ node }) => node.source === content.source && contains(node, content));
  return (
    isInside ||
    /action|as_view|ViewSet/i.test(statementOf(content).text.slice(0, content.end - statementOf(content).start))
  );
};

/** `run("total")` or `ACTIONS = ["total"]`, in a project that looks up names which it is given. */
const feedsLookUp: Rule = (inquiry, { file, content, call }) => {
  const string = content.parent;
  if (content.text !== inquiry.name || !string || /^__(all|slots)__/.test(statementOf(content).text)) return false;
  const isOnlyData =
    string.parent?.is("subscript", "comparison_operator", "return_statement") ||
    (string.parent?.is("set", "tuple", "list") &&
      string.parent.previous?.is("in", "not in") &&
      string.parent.parent?.is("comparison_operator")) ||
    /^(get|pop|setdefault|print|assert\w*|\w*(Error|Exception))$/.test(calledNameOf(call)) ||
    (call !== undefined && TAKES_ATTRIBUTE_NAME.test(calledNameOf(call)));
  // What a library is given does not come back to the workspace as the name of a global.
  const called = calledNameOf(call);
  const isGivenAway =
    inquiry.exposure === "export" &&
    (call?.parts[0]?.is("attribute") || isThirdParty(originOf(file, call))) &&
    !CONTAINER_MUTATORS.has(called) &&
    !isDeclared(file, called);
  const isLabel =
    string.parent?.fills("call", "arguments") || string.parent?.field("name")?.text === "name"
      ? hasRole(file.project, "routes", called) || hasRole(file.project, "links", called)
      : false;
  if (isOnlyData || isGivenAway || isLabel) return false;
  return lookUpsIn(file.project).some((lookUp) => {
    if (!lookUp.keys?.some(isOpen) || (isTestFile(lookUp.file.path) && lookUp.file !== file)) return false;
    if (inquiry.exposure === "export" && moduleAt(lookUp.file, lookUp.receiver) === "any" && !mayBeLoaded(inquiry.file))
      return false;
    const around = lookUp.node.closest("function_definition")?.field("name")?.text;
    const isNear = lookUp.file === file || (call !== undefined && calledNameOf(call) === around);
    return (isNear || !(isTestFile(file.path) || string.fills("pair", "key"))) && reachOf(inquiry, lookUp) !== "other";
  });
};

/** Whether a string, a config or a pattern could give a computed import the name of a module. */
function mayBeLoaded({ project, path }: SourceFile): boolean {
  const [dotted, last] = [project.modules.nameOf(stemOf(path)), baseName(stemOf(path))];
  return (
    inStrings(project, last).some(({ before, after }) => /^[\w.]*$/.test(before) && /^(:|$)/.test(after)) ||
    dottedPathsWith(project, last).some(({ module, content }) => module.file === path && !content) ||
    loadersIn(project).some(({ keys }) => keys.some((key) => !isOpen(key) && fits(key, dotted))) ||
    !isImported(project.file(path))
  );
}

function isDeclared({ project }: SourceFile, name: string): boolean {
  return project
    .mentioning(name)
    .some((file) => identifiersIn(file, name).some(({ parent }) => parent?.is(...DEFINITIONS)));
}

/** `TABLE["first"]`, after `TABLE = {each.__name__: each for each in (first, second)}` */
const keyedByOwnName: Rule = ({ file: home, name, definition, variable, subject }, { content }) => {
  if (subject.change !== "renamed" || content.text !== name || definition?.field("name")?.text !== name) return false;
  if (!variable || /^__all__/.test(statementOf(content).text)) return false;
  if (content.parent?.closest("return_statement", "pair", "subscript")?.is("return_statement")) return false;
  return allUsesOf(home, variable).uses.some(({ file, node }) => {
    const isListed = node.parent?.is("list", "tuple", "set", "expression_list") === true;
    // Django's admin knows the functions in `actions = [halve]` by their names.
    const option = isListed ? node.closest("assignment")?.field("left") : undefined;
    if (option && classOf(option) && hasRole(file.project, "memberLists", option.text)) return true;
    const isKeyed = /\b\w+\.__name__(\]|\s*:[^\n])|\((\w+)\.__name__, \2\)/.test(file.root.source);
    if (/\w\.__(qual)?name__/.test(codeGiven({ file, node })?.replaceAll("__class__.__name__", "") ?? "")) return true;
    return isKeyed && (isListed || node.parent?.is("argument_list"));
  });
};

/** A class or an enum member shows its name in its `repr`, and any definition in its `__name__`. */
const expectedAsText: Rule = (inquiry, spelling) => {
  const { file: user, content, before, isOutput } = spelling;
  const { file, definition, member, subject, name } = inquiry;
  const statement = statementOf(content).text;
  if (isBareString(statementOf(content)) && !isOutput) return false;
  if (subject.change === "moved") return /<(\w+ \\?['"])?[\w.\\]+\.$/.test(before);
  if (subject.change !== "renamed" || inquiry.exposure === "parameter") return false;
  if (definition && content.text === name && /\.__(qual)?name__/.test(statement.split("\n")[0] ?? "")) return true;
  const readsOwnName = ({ node }: ClassSite): boolean =>
    /(\bcls|__class__|type\(self\))\.__(qual)?name__/.test(node.text);
  const classes = definition?.is("class_definition") ? ancestryOf({ file, node: definition }) : [];
  if (content.text === name && isTestFile(user.path) && !statement.startsWith("__all__") && classes.some(readsOwnName))
    return true;
  const isEnumMember =
    isField(inquiry) &&
    member?.owner !== undefined &&
    libraryBasesOf({ file, node: member.owner }).some((base) => base.name.startsWith("enum."));
  const isExpected =
    /^(self\.)?assert/.test(statement) || isOutput || (isTestFile(user.path) && isComparedLater(spelling));
  const isPrinted = isEnumMember || definition?.is("class_definition") === true;
  return isPrinted && isExpected && (isOutput || !isWordingOfProgram(inquiry, content.text));
};

/** The pattern of an expected error, and a `repr` or a message that a test keeps in a table or a variable. */
function isComparedLater({ content, call, before, after }: Spelling): boolean {
  if (/^(raises|warns|match|assert(Raises|Warns)Regex)$/.test(calledNameOf(call))) return true;
  if (before.endsWith("<") || /^\\?\(/.test(after)) return true;
  const table = content.closest("decorator");
  const holder = table ? table.descendants("string_content")[0] : content.closest("assignment")?.field("left");
  return /expect|match|message|msg|error|repr/i.test(holder?.text ?? "");
}

/** "Post created." owes nothing to the class `Post` if a template or a string of the program says just that. */
function isWordingOfProgram({ search, file: { project }, name }: Inquiry, text: string): boolean {
  if (!/\s/.test(text.trim())) return false;
  const isKept = ({ file, content, start }: InString): boolean =>
    !isTestFile(file.path) &&
    !isBareString(statementOf(content)) &&
    content.text.includes(text) &&
    !search.isEdited(file.span({ start, end: start + name.length }));
  return (
    inStrings(project, name).some(isKept) ||
    templatesOf(project).some((path) => project.snapshot.tryDocument(path)?.text.includes(text))
  );
}

/** Each rule, with where it finds the name. Those that are `always` asked bear on a name that stays, too. */
const RULES: readonly StringRule[] = [
  { holds: inDoctest, where: "a doctest", code: "name_in_string", always: true },
  { holds: inEvaluatedCode, where: "a string that is run as code", code: "name_in_string", always: true },
  { holds: inImportOfProgram, where: "a string that may be run as code", code: "name_in_string", leadsToCall: true },
  { holds: inPatch, where: "the target of a patch", code: "name_in_string" },
  { holds: inTemplate, where: "a template", code: "name_in_template" },
  { holds: inDottedPath, where: "a dotted path", code: "name_in_string", leadsToCall: true },
  { holds: askedOfModule, where: "a look-up in its module", code: "name_in_string", leadsToCall: true },
  { holds: inDecoratorOfClass, where: "a decorator of its class", code: "name_in_string" },
  { holds: namesAction, where: "the name of an action", code: "name_in_string", leadsToCall: true },
  { holds: handedToLibrary, where: "a string that a library is given", code: "name_in_string", leadsToCall: true },
  { holds: feedsLookUp, where: "a string that may be looked up", code: "name_in_string", leadsToCall: true },
  { holds: keyedByOwnName, where: "a key that may be made of its name", code: "name_in_string" },
  { holds: expectedAsText, where: "a string that expects its printed name", code: "name_in_string" },
];

export const strings: Doubt = (inquiry) =>
  judgeStrings(
    inquiry,
    RULES.filter(
      ({ always, holds, leadsToCall }) =>
        inquiry.isGone ||
        (leadsToCall && inquiry.subject.breaksCalls) ||
        (inquiry.subject.change === "inlined" ? holds === inPatch : always),
    ),
  );

/** Only the strings that name it together with its module. */
export const stringsNamingModule: Doubt = (inquiry) =>
  judgeStrings(
    inquiry,
    RULES.filter(({ holds }) => holds === inDottedPath || holds === askedOfModule),
  );

async function judgeStrings(inquiry: Inquiry, rules: readonly StringRule[]): Promise<void> {
  const { search, subject, file: home, name, exposure, variable, isGone } = inquiry;
  const isScoped = exposure === "local" || exposure === "parameter";
  // A query lists these among the uses.
  const listed = subject.change === "searched" ? (await findUses(search, inquiry)).uses : [];
  for (const file of isScoped ? [home] : home.project.mentioning(name)) {
    const { source } = file.root;
    for (const start of findWord(source, name)) {
      const node = file.root.at(start);
      const span = { start, end: start + name.length };
      const isText = node.isComment || node.is("string_content");
      if (!isText || file.names.at(span) || search.isEdited(file.span(span))) continue;
      if (isScoped && variable && !contains(variable.scope.node, span)) continue;
      if (listed.some((use) => use.node === node && use.verdict !== "unknown")) continue;
      const spelling = node.isComment ? undefined : spellingAt(file, node, span);
      const rule = spelling && rules.find(({ holds }) => holds(inquiry, spelling));
      if (rule) search.mention(subject, file.span(span), rule.where, rule.code);
      else if (isGone && subject.change !== "moved") search.mention(subject, file.span(span), kindOfText(node));
    }
  }
}

function kindOfText(node: TreeNode): Surroundings {
  if (node.isComment) return COMMENT;
  return isBareString(statementOf(node)) ? DOCSTRING : "a string";
}

function spellingAt(file: SourceFile, content: TreeNode, { start, end }: Span): Spelling {
  const { source } = content;
  return {
    file,
    content,
    before: source.slice(Math.max(content.start, source.lastIndexOf("\n", start) + 1), start),
    after: /.*/.exec(source.slice(end, content.end))?.[0] ?? "",
    isOutput: isExpectedOutput(source.slice(content.start, start)),
    call: callGiven(content),
  };
}
