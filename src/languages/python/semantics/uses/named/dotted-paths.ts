// Strings and config values that are the whole dotted path of a module, or of something in one:
// `"shop.timing.Timer"`, `include("shop.urls")`, `gunicorn shop.wsgi:app`.

import { findMentions } from "../../../../../workspace/mentions.js";
import { baseName, joinPaths } from "../../../../../workspace/paths.js";
import { isProseInConfig } from "../../../../shared/gaps/names-in-configs.js";
import { fileKindOf } from "../../../../shared/text/file-kinds.js";
import { textAround } from "../../../../shared/text/word-search.js";
import type { TreeNode } from "../../../../shared/tree/tree.js";
import type { Module } from "../../../modules/modules.js";
import type { Project, SourceFile } from "../../../projects/project.js";
import { calledNameOf, callGiven, contentOf, statementOf } from "../../../syntax/nodes.js";
import { classesNamedBy } from "../../scopes/classes.js";
import { originsOf } from "../../scopes/origins.js";
import { hasRole, isMigration, ruleOfDecorator, SETTINGS_FILE } from "../conventions.js";
import { inherits } from "../models.js";
import { inStrings, type NameFinder, namedUse } from "./named-use.js";

export interface DottedPath {
  path: string;
  start: number;
  /** The longest start of it that names a module, as it is spelled. */
  spelled: string;
  module: Module;
  /** The names after that. */
  rest: string[];
  /** In a source, the string's content. */
  content?: TreeNode;
}

const DOTTED = /^[A-Za-z_]\w*(\.\w+)*(:[A-Za-z_][\w.]*)?$/;
const LOADS = /^(import_\w+|locate|resolve_name|load_\w+|run|\w*[cC]onfig)$/;
const NAMES_CODE =
  /settings_module|class|backend|handler|factory|callable|middleware|task|module|plugin|\bapp\b|_app\b/i;
const TAKES_FILE = /^(open|join\w*|\w*Path|connect|render\w*|get_template|send_file)$/;
const FILE_ENDING =
  /^(py[ic]?|txt|json|html|db|sqlite3?|log|ini|cfg|conf|toml|ya?ml|md|csv|js|css|xml|sh|env|sql|com|org|io)$/;

/** The dotted paths that hold a word. */
export function dottedPathsWith(project: Project, word: string): DottedPath[] {
  return project.remember(`dotted paths ${word}`, () => {
    const found = [...inSources(project, word), ...inOtherFiles(project, word)];
    return [...new Map(found.map((each) => [`${each.start}:${each.path}`, each])).values()];
  });
}

function inSources(project: Project, word: string): DottedPath[] {
  return inStrings(project, word).flatMap(({ file, content }) => {
    const [, scheme = "", text = ""] = /^(ext:\/\/)?(.*?)(\(\)|\.\*)?$/s.exec(content.text) ?? [];
    const isWhole = contentOf(content.parent) && !content.parent?.parent?.is("concatenated_string");
    const found = isWhole ? read(project, file.path, content.start + scheme.length, text) : undefined;
    const called = calledNameOf(callGiven(content));
    if (!found || hasRole(project, "links", called) || TAKES_FILE.test(called)) return [];
    if (isMigration(project, file.path) || isGivenLabel(project, text)) return [];
    // Two names may as well be a key of some data, a permission or a route.
    const isTelling = scheme !== "" || text.split(/[.:]/).length > 2 || /[.:][A-Z]/.test(text);
    return isTelling || isLoadedFrom(file, content, found) ? { ...found, content } : [];
  });
}

function isLoadedFrom(file: SourceFile, content: TreeNode, { spelled, rest }: DottedPath): boolean {
  const call = callGiven(content);
  const holder = content.closest("pair", "keyword_argument", "assignment")?.parts[0]?.text ?? "";
  const key = holder.replace(/.*\./, "").replace(/\W/g, "");
  const isImported = hasRole(file.project, "importers", key) || /^(INSTALLED_APPS|\w*_IMPORTS)$/.test(key);
  // In `path("shop.urls", …)` the first string is the URL.
  const isArgument = call && !hasRole(file.project, "routes", calledNameOf(call));
  if (isArgument && hasRole(file.project, "importers", calledNameOf(call)) && content.parent?.parent === call.parts[1])
    return true;
  const items = content.parent?.parent?.is("list", "tuple") ? content.parent.parent.parts : [];
  const [program, flag] = items.slice(0, items.indexOf(content.parent ?? content)).slice(-2);
  if (contentOf(flag)?.text === "-m" && /executable|python/.test(program?.text ?? "")) return true;
  if (!spelled.includes(".") && rest.length === 0) return isImported;
  const lead = statementOf(content).text.slice(0, content.start - statementOf(content).start);
  const isSetting = SETTINGS_FILE.test(file.path) && /^[A-Z_]+\b/.test(lead) && !/_(URL|MODEL)\b/.test(lead);
  return (
    isImported || isSetting || LOADS.test(calledNameOf(call)) || NAMES_CODE.test(holder) || /SETTINGS_MODULE/.test(lead)
  );
}

/** `@task(name="shop.tasks.send")` and `path(…, name="toasts.close")` keep that name wherever the function goes. */
export function isGivenLabel(project: Project, text: string): boolean {
  return inStrings(project, text).some(({ file, content }) => {
    const keyword = content.text === text ? content.parent?.parent : undefined;
    if (!keyword?.is("keyword_argument") || keyword.parts[0]?.text !== "name") return false;
    if (hasRole(project, "routes", calledNameOf(callGiven(content)))) return true;
    const decorator = keyword.closest("decorator");
    return Boolean(decorator && (ruleOfDecorator(file, decorator)?.label || calledNameOf(decorator).includes("task")));
  });
}

function inOtherFiles(project: Project, word: string): DottedPath[] {
  const { snapshot } = project;
  const paths = project.remember("configs and scripts", () =>
    snapshot.files().filter((path) => ["config", "script"].includes(fileKindOf(path))),
  );
  return [...findMentions(snapshot, paths, word)].flatMap(([path, offsets]) => {
    const document = snapshot.document(path);
    return offsets.flatMap((offset) => {
      const { before, after } = textAround(document.text, offset, word.length);
      const [head = "", tail = ""] = [/(\w+[.:])*$/.exec(before)?.[0], /^([.:]\w+)*/.exec(after)?.[0]];
      const lead = before.slice(0, before.length - head.length);
      const isAlone = !/[/@$.\\-]$/.test(lead.replace(/ext:\/\/$/, "")) && !/^[/@-]/.test(after.slice(tail.length));
      if (!isAlone || isProseInConfig({ document, offset, before })) return [];
      const text = head + word + tail;
      const found = read(project, path, offset - head.length, text);
      const isRun = /(\s-m|\s-A|--app|\bgunicorn|\bFLASK_APP|_MODULE|--settings)["']?[\s=:,]+["']?$/.test(lead);
      // A key such as `shop.tax: 3` belongs to whatever reads the file.
      const isKey = /^[\s"'-]*$/.test(lead) && /^["']?\s*[:=]/.test(after.slice(tail.length));
      const isTelling =
        text.split(".").length > 2 || /:|\.[A-Z]/.test(text) || (text.includes(".") && NAMES_CODE.test(lead));
      return found && !isKey && (isRun || isTelling) ? found : [];
    });
  });
}

/** Undefined unless the text leads to a module of the workspace, or to a name that one has. */
function read(project: Project, path: string, start: number, text: string): DottedPath | undefined {
  if (!DOTTED.test(text)) return undefined;
  const { modules, snapshot } = project;
  const names = text.split(/[.:]/);
  for (let count = text.replace(/:.*/, "").split(".").length; count > 0; count--) {
    const spelled = names.slice(0, count).join(".");
    const module = modules.resolve(path, spelled);
    // The folder of the file that holds the text is no root, if it is a package.
    if (!module?.file || snapshot.isFile(joinPaths(module.root ?? "", "__init__.py"))) continue;
    const rest = names.slice(count);
    const isFileName = names.length === 2 && !text.includes(":") && FILE_ENDING.test(names[1] ?? "");
    const home = snapshot.tryDocument(module.file) && project.file(module.file);
    if (!home || isFileName || baseName(path) === text) return undefined;
    const variable = rest[0] === undefined ? undefined : home.names.resolve(home.names.module, rest[0]);
    const exists = !variable || originsOf(home, variable).some((origin) => origin !== `builtins.${variable.name}`);
    return exists ? { path, start, spelled, module, rest } : undefined;
  }
  return undefined;
}

export const inDottedPaths: NameFinder = (_, declared) => {
  const { file: home, name, exposure, member, variable } = declared;
  const { project } = home;
  if (exposure !== "export" && exposure !== "member") return [];
  return dottedPathsWith(project, name).flatMap(({ path, start, spelled, module, rest: [first = "", second] }) => {
    if (!module.file || (exposure === "export" ? first : second) !== name) return [];
    const file = project.file(module.file);
    const named = file.names.resolve(file.names.module, first);
    const isOurs = member
      ? classesNamedBy(file, named.writes[0]?.node).some((site) => inherits(site, member.owner))
      : originsOf(file, named).some(
          (origin) =>
            typeof origin === "object" &&
            origin.path === home.path &&
            variable?.writes.some((write) => write.start === origin.offset),
        );
    const at = start + spelled.length + 1 + (member ? first.length + 1 : 0);
    const code = fileKindOf(path) === "code" ? "name_in_string" : "name_in_config";
    return isOurs ? namedUse(declared, { path, start: at }, "ours", "a dotted path", code) : [];
  });
};
