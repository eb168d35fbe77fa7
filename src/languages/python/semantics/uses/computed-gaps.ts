import { findWord } from "../../../../workspace/mentions.js";
import { baseName } from "../../../../workspace/paths.js";
import { stemOf } from "../../modules/modules.js";
import type { SourceFile } from "../../projects/project.js";
import { calledNameOf, classOf, statementOf } from "../../syntax/nodes.js";
import { annotationOf } from "../effects/values.js";
import { ancestryOf, classesNamedBy } from "../scopes/classes.js";
import { isTarget } from "../scopes/members.js";
import { holdersOf, isField } from "./declared.js";
import { classesReaching } from "./inference.js";
import type { Doubt, Inquiry } from "./inquiry.js";
import { fits, isOpen } from "./key-patterns.js";
import { mayCallThirdParty, thirdPartyBasesOf } from "./libraries.js";
import { type Interest, type LookUp, lookUpsIn, mayBuild, mayLoadByName, moduleAt, pathLoadersIn } from "./look-ups.js";
import { escapesOf } from "./module-escapes.js";

/** `getattr(self, f"visit_{kind}")`, `globals()[command]`, `vars(till)`, `eval(text)` */
export const computedKeys: Doubt = (inquiry) => {
  const { file, name, exposure, subject, isGone, report } = inquiry;
  if ((exposure !== "export" && exposure !== "member") || (!isGone && subject.change !== "signature")) return;
  if (subject.breaksCalls === false) return;
  for (const lookUp of lookUpsIn(file.project, (user) => interestIn(inquiry, user))) {
    const { keys, node } = lookUp;
    // A cached property is stored under its own name.
    const isStored = isField(inquiry) || keys?.includes(name);
    if (lookUp.seesOnlyFields && exposure === "member" && !isStored && !isClassItself(lookUp)) continue;
    const fitting = (keys ?? ["*"]).filter((key) => [name, subject.newName ?? name].some((each) => fits(key, each)));
    if (fitting.length === 0 || (!isGone && /^(has|set|del)attr$/.test(calledNameOf(node)))) continue;
    // A key that is spelled in the look-up itself is followed, or reported as a string.
    if (fitting.every((key) => key === name) && inquiry.search.isEdited(lookUp.file.span(spellingIn(lookUp, name))))
      continue;
    const reach = reachOf(inquiry, lookUp);
    // An object that passes attributes on to a module hides their uses, as one that holds settings does.
    const isNeutral = exposure === "member" && onlyCopies(lookUp);
    if (reach === "other" || (fitting.every(isOpen) && (reach === "unknown" || isNeutral))) continue;
    const verb = keys ? "looked up by a name that is computed" : "among the names that are listed";
    report(keys ? "computed_key" : "enumerated", lookUp.file, node, `${name} may be ${verb} here.`);
  }
};

/** A global is found on its module, by a key that may be its name, or among the globals of a file that imports it. */
function interestIn({ file, name, exposure, subject }: Inquiry, user: SourceFile): ReturnType<Interest> {
  const homes = [file.path, subject.destination ?? file.path];
  if (exposure === "member" || homes.includes(user.path)) return "all";
  const loads = mayLoadByName(user);
  const mentions = (word: string): boolean => findWord(user.text, word).length > 0;
  const mayHold = (stem: string): boolean => mentions(baseName(stem)) && (loads || user.mayBindModule(stem));
  const mayBuildKey = [name, subject.newName ?? name].some(
    (each) => (loads || escapesOf(file).length > 0) && mayBuild(user, each),
  );
  if (mayBuildKey || homes.map(stemOf).some(mayHold)) return "all";
  return mentions(name) ? "globals" : "none";
}

function spellingIn({ node }: LookUp, name: string): { start: number; end: number } {
  const start = node.source.indexOf(name, node.start);
  return start < 0 ? node : { start, end: start + name.length };
}

function isClassItself({ receiver }: LookUp): boolean {
  return /^(cls|type\(\w+\)|\w+\.__class__|[A-Z]\w*)$/.test(receiver?.text ?? "");
}

/** Copying, comparing and passing on attributes works alike under any names. */
function onlyCopies({ node }: LookUp): boolean {
  const method = node.closest("function_definition")?.field("name")?.text ?? "";
  if (/^(__((get|set|del)attr(ibute)?|(deep)?copy|[gs]etstate|reduce(_ex)?|eq|hash|dir)__|copy)$/.test(method))
    return true;
  return isTarget(node) || /__dict__.*__dict__/s.test(statementOf(node).text);
}

/** Whether a look-up is made on what holds the name. */
export function reachOf(inquiry: Inquiry, { file, receiver }: LookUp): "ours" | "other" | "unknown" {
  const homes = [inquiry.file.path, inquiry.subject.destination];
  const isExport = inquiry.exposure === "export";
  if (!receiver) {
    const sees = homes.includes(file.path) || file.imports.some(({ imported }) => imported === inquiry.name);
    return isExport && sees ? "ours" : "other";
  }
  const module = moduleAt(file, receiver);
  if (module)
    return !isExport ? "other" : module === "any" ? "unknown" : homes.includes(module.file) ? "ours" : "other";
  const own = /^(self|cls|type\(self\)|self\.__class__)$/.test(receiver.text) && receiver.closest("class_definition");
  if (isExport) return own || escapesOf(inquiry.file).length === 0 ? "other" : "unknown";
  const holders = holdersOf(inquiry);
  if (own) return holders.some(({ node }) => node === own) ? "ours" : "other";
  const classes = file.remember(`classes at ${receiver.start} ${receiver.end}`, () => {
    const variable = file.names.at(receiver)?.variable;
    const written = variable && annotationOf(variable)?.parts[0];
    return [...(written ? classesNamedBy(file, written) : []), ...classesReaching(file, receiver)];
  });
  const owner = inquiry.member?.owner;
  if (classes.some((site) => site !== "library" && ancestryOf(site).some(({ node }) => node === owner))) return "ours";
  // The flow of values shows some of the classes that arrive, and never that no other does.
  return "unknown";
}

/** `import_string(f"shop.backends.{kind}Backend")` and `from_object("config." + mode.title())` */
export const computedPaths: Doubt = ({ file, name, exposure, isGone, report }) => {
  if (exposure !== "export" || !isGone) return;
  const dotted = `${file.project.modules.nameOf(stemOf(file.path))}.${name}`;
  for (const { file: user, node, keys } of pathLoadersIn(file.project))
    if (keys.some((key) => fits(key, dotted)))
      report("computed_key", user, node, `${name} may be loaded by a dotted path that is computed here.`);
};

/** `app.config.from_object(settings)` */
export const handedModules: Doubt = ({ file, name, exposure, isGone, report }) => {
  if (exposure !== "export" || !isGone || name.startsWith("_")) return;
  for (const { file: user, node } of escapesOf(file)) {
    const call = node.closest("argument_list")?.parent;
    if (call?.is("call") && mayCallThirdParty(user, call))
      report("handed_on", user, node, `The module of ${name} is handed to a library, which may look the name up.`);
  }
};

/** `visit_Circle` goes with the class `Circle`, and `clean_town` with the field `town`. */
export const derivedNames: Doubt = (inquiry) => {
  const { file, name, definition, subject, report } = inquiry;
  if (subject.change !== "renamed" || !(definition?.is("class_definition") || isField(inquiry))) return;
  const forms = new Set([name, name.toLowerCase(), name.replace(/(?<=[a-z\d])[A-Z]/g, "_$&").toLowerCase()]);
  const patternsFor = (derived: string): string[] =>
    lookUpsIn(file.project, (user) => (mayBuild(user, derived) ? "all" : "none"))
      .flatMap(({ keys }) => keys ?? [])
      .filter((key) => key.includes("*") && !/^\*+$/.test(key));
  for (const form of forms) {
    for (const user of file.project.holding(`_${form}`)) {
      for (const { index, 0: derived } of user.text.matchAll(new RegExp(`(?<=def )\\w*_${form}\\w*`, "g"))) {
        const node = user.root.at(index);
        const owner = node.parent && classOf(node.parent);
        const isRelated = isField(inquiry) ? holdersOf(inquiry).some((each) => each.node === owner) : form === name;
        const isForLibrary =
          owner && isRelated && derived.endsWith(form) && thirdPartyBasesOf({ file: user, node: owner }).length > 0;
        const inner = user.span({ start: index + derived.lastIndexOf(form), end: node.end });
        if (inquiry.search.isSettled(subject, inner)) continue;
        if (isForLibrary || patternsFor(derived).some((key) => key.replace(/\*+/, form) === derived))
          report("computed_key", user, node, `${derived} may be found by a name that is built from ${name}.`);
      }
    }
  }
};
