// A setting, where code reads it from its framework's object: `settings.PAGE_SIZE`, `app.config["PAGE_SIZE"]`.

import { baseName } from "../../../../../workspace/paths.js";
import type { TreeNode } from "../../../../shared/tree/tree.js";
import { stemOf } from "../../../modules/modules.js";
import type { Project, SourceFile } from "../../../projects/project.js";
import { calledNameOf, callGiven } from "../../../syntax/nodes.js";
import { identifiersIn } from "../../scopes/members.js";
import { frameworksOf, isLoadedAsConfig, isSetting } from "../conventions.js";
import type { Declared } from "../declared.js";
import { fits } from "../key-patterns.js";
import { isThirdParty, originOf } from "../libraries.js";
import { packageVocabularyOf } from "../vocabulary.js";
import { inStrings, inTemplates, type NameFinder, namedUse } from "./named-use.js";

const LOADS_CONFIG = ["from_object", "from_pyfile", "from_envvar"];

/** A name in capitals in Django's settings, or in a module or class of Flask's configuration. */
export function isFrameworkSetting({ file, name, exposure, member, variable }: Declared): boolean {
  const { project, path } = file;
  if (!variable || !/^[A-Z][A-Z_\d]*$/.test(name) || (exposure !== "export" && exposure !== "member")) return false;
  if (!member && isSetting(path, name) && frameworksOf(project).some(({ readsSettings }) => readsSettings)) return true;
  if (isLoadedAsConfig(project, member?.owner?.field("name")?.text ?? baseName(stemOf(path)))) return true;
  const holder = member ? `${member.owner?.field("name")?.text} ${baseName(path)}` : path;
  return /config|settings/i.test(holder) && project.mentioning(...LOADS_CONFIG).length > 0;
}

/** Whether a framework, one of its extensions or an installed app may read a setting. True if one cannot be read. */
export function mayLibraryRead(project: Project, name: string): boolean {
  const frameworks = frameworksOf(project)
    .filter(({ readsSettings, importers }) => readsSettings || importers?.includes("from_object"))
    .flatMap(({ packages }) => packages.split(" ", 1));
  const imported = frameworks
    .flatMap((framework) => project.holding(framework).flatMap(({ imports }) => imports.map(({ module }) => module)))
    .filter((module) => frameworks.some((framework) => module.includes(framework)));
  const listed = project
    .mentioning("INSTALLED_APPS", "MIDDLEWARE")
    .flatMap((file) =>
      file.root
        .descendants("string_content")
        .filter((each) => /^\w*(_APPS|MIDDLEWARE)\b/.test(each.closest("expression_statement")?.text ?? "")),
    );
  const packages = [...frameworks, ...imported, ...listed.map(({ text }) => text)].map((each) =>
    each.replace(/\..*/, ""),
  );
  return [...new Set(packages)]
    .filter((each) => /^\w+$/.test(each) && isThirdParty(each) && !project.modules.resolve("", each))
    .some((each) => {
      const words = packageVocabularyOf(project, each);
      // Celery reads `CELERY_BROKER_URL` as its `broker_url`.
      const isPrefixed = name.startsWith(`${each.replace(/^(django|flask)_/, "").toUpperCase()}_`);
      return !words || isPrefixed || words.members.has(name) || [...words.built].some((key) => fits(key, name));
    });
}

function isSettingsObject(file: SourceFile, node: TreeNode | undefined): boolean {
  const isGiven = node?.text === "settings" && file.names.at(node)?.variable.writes[0]?.node.closest("parameters");
  return originOf(file, node) === "django.conf.settings" || Boolean(isGiven) || /\.config$/.test(node?.text ?? "");
}

export const settingsByName: NameFinder = (_, declared) => {
  const { file: home, name } = declared;
  if (!isFrameworkSetting(declared)) return [];
  const { project } = home;
  const asNames = project.mentioning(name).flatMap((file) =>
    identifiersIn(file, name).flatMap((node) => {
      const call = node.fills("keyword_argument", "name") ? node.closest("call") : undefined;
      const isOurs = call
        ? /^(override_)?settings$/.test(calledNameOf(call)) || isSettingsObject(file, call.parts[0]?.field("object"))
        : node.fills("attribute", "attribute") && isSettingsObject(file, node.parent?.parts[0]);
      return isOurs ? namedUse(declared, file.span(node), "ours", "the settings", "untyped_use") : [];
    }),
  );
  const asKeys = inStrings(project, name).flatMap((place) => {
    const { file, content } = place;
    if (content.text !== name) return [];
    const call = callGiven(content);
    const isAsked = /^(get|has|set)attr$/.test(calledNameOf(call));
    const table = call
      ? isAsked
        ? call.parts[1]?.parts[0]
        : call.parts[0]?.field("object")
      : content.closest("subscript")?.parts[0];
    const isVariable = /environ|^env\b|getenv/.test((call?.parts[0] ?? table)?.text ?? "");
    const isKey = !content.parent?.fills("pair", "value") && isSettingsObject(file, table);
    return namedUse(declared, place, isKey ? "ours" : isVariable ? "other" : "unknown", "the key of a setting");
  });
  const inPages = inTemplates(project, name).flatMap((place) =>
    /\b(config|settings)(\.|\[["']|\.get\(["'])$/.test(place.before)
      ? namedUse(declared, place, "ours", "a template")
      : [],
  );
  return [...asNames, ...asKeys, ...inPages];
};
