// The endpoints that are named after a view, and the parameters that its URL patterns spell.

import { findWord } from "../../../../../workspace/mentions.js";
import { isWithin, parentOf } from "../../../../../workspace/paths.js";
import type { TreeNode } from "../../../../shared/tree/tree.js";
import { stemOf } from "../../../modules/modules.js";
import type { SourceFile } from "../../../projects/project.js";
import {
  assignedValueOf,
  calledNameOf,
  callGiven,
  callTaking,
  classOf,
  contentOf,
  decoratorsOf,
} from "../../../syntax/nodes.js";
import { argumentsOf, isByName, parametersOf } from "../../../syntax/signature.js";
import { ancestryOf, heirsOf } from "../../scopes/classes.js";
import { identifiersIn } from "../../scopes/members.js";
import { originsOf } from "../../scopes/origins.js";
import type { FunctionSite } from "../callable.js";
import { constructionsOf } from "../constructions.js";
import { hasRole, keywordOf, ruleOfDecorator } from "../conventions.js";
import type { Declared } from "../declared.js";
import { allUsesOf, type Use } from "../users.js";
import { inStrings, inTemplates, type NamedUse, type NameFinder, namedUse, type Verdict } from "./named-use.js";

const HANDLERS = /^(get|post|put|patch|delete|head|options|dispatch|setup)$/;
const PASSES_ON_URL = /(\*\*|update\()[\w.]*\.(kwargs|view_args|path_params)\b/;

export interface Route {
  file: SourceFile;
  /** It is given the pattern. */
  call: TreeNode;
  /** What links call it. Undefined where that is computed, or it has no name. */
  label: string | undefined;
  isNamedAfterView: boolean;
  blueprint: { name: string; path: string } | undefined;
  /** Clients send the view's other parameters by name. */
  readsRequest: boolean;
}

export function routesOf(file: SourceFile, view: TreeNode): Route[] {
  const own = view.field("name");
  const routeAt = (home: SourceFile, call: TreeNode, given: TreeNode | undefined, hasDefault: boolean): Route => ({
    file: home,
    call,
    label: given ? contentOf(given)?.text : hasDefault ? own?.text : undefined,
    isNamedAfterView: !given && hasDefault,
    blueprint: blueprintOf(home, call.parts[0]?.parts[0]),
    readsRequest: calledNameOf(call).includes("api_"),
  });
  const decorated = decoratorsOf(view).flatMap((decorator) => {
    const [rule, call] = [ruleOfDecorator(file, decorator), decorator.child("call")];
    if (!rule?.parameters || !call) return [];
    const route = routeAt(file, call, keywordOf(call, rule.label?.keyword ?? ""), true);
    return { ...route, readsRequest: rule.parameters === "request" };
  });
  const variable = file.names.at(own)?.variable;
  const listed = (variable ? allUsesOf(file, variable).uses : []).flatMap(({ file: user, node }) => {
    const call = node.lineage().find((each) => each.is("call") && hasRole(file.project, "routes", calledNameOf(each)));
    if (!call || node.fills("call", "function")) return [];
    const isRule = calledNameOf(call) === "add_url_rule";
    const second = argumentsOf(call)[1];
    const made = calledNameOf(node.parent) === "as_view" ? node.parent?.next?.child("string") : undefined;
    const given = isRule
      ? (keywordOf(call, "endpoint") ?? (second?.is("string") ? second : made))
      : keywordOf(call, "name");
    return routeAt(user, call, given, calledNameOf(call).startsWith("add_"));
  });
  return [...decorated, ...listed];
}

/** The handlers of a class-based view get the parameters of the routes of their class. */
function routesTo(file: SourceFile, definition: TreeNode): Route[] {
  const owner = classOf(definition);
  if (!owner || !HANDLERS.test(definition.field("name")?.text ?? "")) return routesOf(file, definition);
  return heirsOf({ file, node: owner }).flatMap((site) => routesOf(site.file, site.node));
}

/** Whether it is a parameter that each route to its view spells. */
export function isPlaceholderOfView({ file, name, definition, exposure }: Declared): boolean {
  const routes = definition && exposure === "parameter" ? routesTo(file, definition) : [];
  return routes.length > 0 && routes.every((route) => placeholdersIn(route, name).length > 0);
}

function blueprintOf(file: SourceFile, holder: TreeNode | undefined): Route["blueprint"] {
  const variable = file.names.at(holder)?.variable;
  for (const origin of variable ? originsOf(file, variable) : []) {
    if (typeof origin === "string" || origin.offset < 0) continue;
    const value = assignedValueOf(file.project.file(origin.path).root.at(origin.offset));
    const name = value && calledNameOf(value) === "Blueprint" && contentOf(argumentsOf(value)[0])?.text;
    if (name) return { name, path: origin.path };
  }
  return undefined;
}

/** Whether a label, as a file spells it, is a route's. `.show` is in the blueprint that handles the request. */
function judgeLabel(route: Route, spelled: string, path: string): Verdict {
  const { label, blueprint, file } = route;
  if (label === undefined) return "other";
  if (spelled.endsWith(`:${label}`)) return judgeNamespace(file, spelled.split(":").at(-2) ?? "");
  if (!blueprint) return spelled === label ? "ours" : spelled.endsWith(`.${label}`) ? "unknown" : "other";
  if (spelled !== `.${label}`) return `.${spelled}`.endsWith(`.${blueprint.name}.${label}`) ? "ours" : "other";
  const rivals = file.project
    .mentioning(label)
    .flatMap((other) => identifiersIn(other, label).map((node) => ({ other, node })))
    .filter(({ node }) => node.fills("function_definition", "name"))
    .flatMap(({ other, node }) => routesOf(other, node.parent ?? node))
    .filter((each) => each.blueprint && each.blueprint.name !== blueprint.name);
  const isHome = ({ file: home, blueprint: own }: Route): boolean =>
    path === home.path || (own?.path.endsWith("__init__.py") === true && isWithin(path, parentOf(own.path)));
  if (rivals.length === 0) return "ours";
  return isHome(route) === rivals.some(isHome) ? "unknown" : isHome(route) ? "ours" : "other";
}

/** For `blog:year`, whether `blog` is the namespace of the routes in a module. */
function judgeNamespace(file: SourceFile, namespace: string): Verdict {
  const { project } = file;
  const appNameOf = ({ names }: SourceFile): string | undefined =>
    names.global("app_name")?.writes.map(({ node }) => contentOf(assignedValueOf(node))?.text)[0];
  const dotted = project.modules.nameOf(stemOf(file.path));
  const includers = inStrings(project, namespace).filter(
    ({ content }) => content.text === namespace && calledNameOf(callGiven(content)) === "include",
  );
  const isIncluded = includers.some(({ content }) =>
    callGiven(content)
      ?.descendants("string_content")
      .some(({ text }) => text === dotted),
  );
  if (isIncluded || appNameOf(file) === namespace) return "ours";
  const isTaken =
    includers.length === 0 && project.mentioning("app_name").some((each) => appNameOf(each) === namespace);
  return isTaken && appNameOf(file) !== undefined ? "other" : "unknown";
}

function best(verdicts: readonly Verdict[]): Verdict {
  return (["ours", "unknown"] as const).find((each) => verdicts.includes(each)) ?? "other";
}

/** `url_for("shop.basket")` */
export const endpoints: NameFinder = (_, declared) => {
  const { file, name, definition, exposure, variable } = declared;
  const all = definition?.is("function_definition") && exposure !== "parameter" ? routesOf(file, definition) : [];
  if (all.length === 0) return [];
  const { project } = file;
  const routes = all.filter(({ isNamedAfterView }) => isNamedAfterView);
  const judge = (path: string, prefix: string, isLink: boolean, mayBeLink: boolean): Verdict => {
    const verdict = best(routes.map((route) => judgeLabel(route, prefix + name, path)));
    if (isLink || (prefix !== "" && verdict === "ours")) return verdict;
    return verdict === "ours" && mayBeLink ? "unknown" : "other";
  };
  const hasComputedLink = [
    ...project.sources,
    ...new Set(inTemplates(project, "url_for").map(({ path }) => path)),
  ].some((path) => /\burl_(path_)?for\(\s*[^"'\s]/.test(project.snapshot.tryDocument(path)?.text ?? ""));
  const inCode = inStrings(project, name).flatMap((place): NamedUse[] => {
    const { path, content, before, after } = place;
    const inline = /\burl_for\(\s*\\?["']([\w.]*)$/.exec(before)?.[1];
    if (inline === undefined && (after !== "" || !/^([\w.]*\.)?$/.test(before))) return [];
    const call = callGiven(content);
    const lead = content.closest("comparison_operator", "assignment", "keyword_argument")?.parts[0]?.text ?? "";
    const isLink =
      inline !== undefined ||
      (hasRole(project, "links", calledNameOf(call)) && call?.parts[1]?.parts[0] === content.parent) ||
      (/endpoint$|_view$/.test(lead) && !content.closest("decorator")) ||
      content.parent?.parent?.parts[0]?.text.endsWith("view_functions") === true;
    if (/endpoint\.endswith$/.test(call?.parts[0]?.text ?? "") && routes.length > 0)
      return [namedUse(declared, place, "unknown", "the name of an endpoint")];
    const verdict = judge(path, inline ?? before, isLink, hasComputedLink);
    return verdict === "other" && !isLink ? [] : [namedUse(declared, place, verdict, "the name of an endpoint")];
  });
  // A template can call a function only if that is handed to it.
  const isHandedOn =
    variable && allUsesOf(file, variable).uses.length > all.filter(({ call }) => !call.parent?.is("decorator")).length;
  const inPages = inTemplates(project, name).flatMap((place) => {
    const prefix = /^["']/.test(place.after) ? /["']([\w.]*\.)?$/.exec(place.before) : null;
    const isLink = /(\burl_for\(\s*|endpoint\s*[=!]=\s*)["'][\w.]*$/.test(place.before);
    // A library's macro may make a link of its first argument.
    const mayBeLink = hasComputedLink || /(?<!\b(_|gettext|get))\(\s*["']$/.test(place.before);
    const verdict = prefix ? judge(place.path, prefix[1] ?? "", isLink, mayBeLink) : "other";
    return !prefix && isHandedOn ? [] : namedUse(declared, place, verdict, "the name of an endpoint");
  });
  return [...inCode, ...inPages];
};

/** `<int:code>`, `{code}` and `(?P<code>…)` */
export function isPlaceholder(before: string, after: string): boolean {
  return (/<([^<>]+:)?$/.test(before) && after.startsWith(">")) || (before.endsWith("{") && /^[:}]/.test(after));
}

function placeholdersIn({ file, call }: Route, name: string): number[] {
  const pattern =
    argumentsOf(call).find((each) => !isByName(each)) ?? keywordOf(call, "path") ?? keywordOf(call, "rule");
  const { source } = file.root;
  return (pattern?.descendants("string_content") ?? []).flatMap(({ start, end, text }) =>
    findWord(text, name)
      .map((offset) => start + offset)
      .filter((at) => isPlaceholder(source.slice(start, at), source.slice(at + name.length, end))),
  );
}

/** A view's parameter in its patterns, and where a link to the view gives it. */
export const routeParameters: NameFinder = (_, declared) => {
  const { file, name, definition, exposure } = declared;
  const routes = definition?.is("function_definition") && exposure === "parameter" ? routesTo(file, definition) : [];
  const isSent = isRequestParameter(declared);
  if ((routes.length === 0 && !isSent) || !definition) return [];
  const { project } = file;
  const own = routes.flatMap((route) => placeholdersIn(route, name).map((start) => ({ path: route.file.path, start })));
  const found = own.map((place) => namedUse(declared, place, "ours", "a URL pattern"));
  const owner = own.length > 0 ? classOf(definition) : undefined;
  for (const site of owner ? heirsOf({ file, node: owner }).flatMap(ancestryOf) : []) {
    const others = identifiersIn(site.file, name).filter((node) => {
      const method = node.closest("parameters")?.parent;
      return (
        method !== definition && method && classOf(method) === site.node && site.file.names.at(node)?.access === "write"
      );
    });
    found.push(
      ...others.map((node) =>
        namedUse(declared, site.file.span(node), "unknown", "another method of its view", "untyped_use"),
      ),
    );
  }
  const judgeLink = (path: string, labels: readonly string[], isLink: boolean): Verdict | undefined => {
    const verdict = best(labels.flatMap((label) => routes.map((route) => judgeLabel(route, label, path))));
    if (isLink) return labels.length === 0 ? "unknown" : verdict;
    // A helper that is given a qualified endpoint makes a link to that one.
    const isQualified = labels.some((label) => /^\w*\.\w+$/.test(label));
    if (verdict === "ours") return labels.some((label) => label.includes(".")) ? "ours" : "unknown";
    return isQualified && verdict === "other" && !path.endsWith(".py") ? "other" : undefined;
  };
  const inCall = (user: SourceFile, node: TreeNode): Verdict | undefined => {
    const call = node.lineage().find((each) => each.is("call") && calledNameOf(each) !== "dict");
    if (!call) return undefined;
    if (routes.some((route) => route.call === call))
      return node.closest("keyword_argument") === node.parent ? undefined : "ours";
    const label = contentOf(argumentsOf(call)[0])?.text;
    return judgeLink(user.path, label === undefined ? [] : [label], hasRole(project, "links", calledNameOf(call)));
  };
  for (const user of own.length > 0 ? project.mentioning(name) : []) {
    for (const node of identifiersIn(user, name).filter((each) => each.fills("keyword_argument", "name"))) {
      const verdict = inCall(user, node);
      if (verdict) found.push(namedUse(declared, user.span(node), verdict, "a link to its view", "untyped_use"));
    }
    if (routes.some(({ readsRequest }) => readsRequest))
      found.push(
        ...dependenciesTaking(user, declared).map((node) =>
          namedUse(declared, user.span(node), "unknown", "a dependency", "untyped_use"),
        ),
      );
  }
  for (const place of inStrings(project, name)) {
    const { file: user, content, before, after } = place;
    const isKey = content.text === name && content.parent?.fills("pair", "key");
    const isRead =
      content.text === name &&
      /(kwargs|view_args|path_params)\b/.test(content.closest("subscript", "call")?.parts[0]?.text ?? "") &&
      !isOptionOfConstructor(user, content);
    // A dependency takes its parameters from the path of whichever route uses it.
    const patterns = routes.length === 0 ? /["']\// : /include\(|prefix/;
    const isPrefix = isPlaceholder(before, after) && patterns.test(callGiven(content)?.text ?? "");
    const mayBeSent = isSent && (isKey || (/[?&]$/.test(before) && after.startsWith("=")));
    // A dictionary that is made elsewhere may be given to a link.
    const isLoose =
      isKey && own.length > 0 && /kwargs|params|values/.test(content.closest("assignment")?.parts[0]?.text ?? "");
    const verdict =
      (isKey && inCall(user, content)) || (isRead || isPrefix || mayBeSent || isLoose ? "unknown" : undefined);
    if (verdict) found.push(namedUse(declared, place, verdict, "the parameters of a URL"));
  }
  // The header of `x_token` is `X-Token`.
  const header = new RegExp(`(?<=["'])${name.replaceAll("_", "-")}(?=["'])`, "gi");
  const isHeader =
    isSent && declared.node.closest("typed_default_parameter", "typed_parameter")?.text.includes("Header");
  for (const path of isHeader ? project.sources : [])
    for (const { index: start } of project.snapshot.tryDocument(path)?.text.matchAll(header) ?? [])
      found.push(namedUse(declared, { path, start }, "unknown", "the name of a header"));
  for (const place of own.length > 0 ? inTemplates(project, name) : []) {
    if (!/^\s*=[^=]/.test(place.after)) continue;
    const link = /.*(\burl_for\(|\{%-?\s*url\s)\s*(?:["']([^"']*)["'])?/s.exec(place.before);
    const labels = link
      ? link.slice(2).filter(Boolean)
      : [...place.before.matchAll(/["']([\w.:-]+)["']/g)].map(([, each = ""]) => each);
    const verdict = judgeLink(place.path, labels, link !== null);
    if (verdict) found.push(namedUse(declared, place, verdict, "a link to its view"));
  }
  return found;
};

/** `kwargs.pop("user")` in an `__init__`, unless some code passes the parameters of a URL on as keywords. */
function isOptionOfConstructor(file: SourceFile, key: TreeNode): boolean {
  const table = key.closest("subscript", "call");
  const owner = table && file.names.at(file.root.at(table.start))?.variable.scope.node;
  if (
    !owner?.is("function_definition") ||
    owner.field("name")?.text !== "__init__" ||
    !/^kwargs\b/.test(table?.text ?? "")
  )
    return false;
  const made = classOf(owner);
  const isSpread = ({ node }: FunctionSite): boolean =>
    !node.text.startsWith("super(") && argumentsOf(node).some((each) => each.is("dictionary_splat"));
  if (!made || constructionsOf({ file, node: made }, true).calls.some(isSpread)) return false;
  return !file.project.holding("**").some(({ text }) => PASSES_ON_URL.test(text));
}

/** Whether clients send a parameter by its name: in the query, a header or the body. */
export function isRequestParameter({ file, name, definition, exposure }: Declared): boolean {
  if (exposure !== "parameter" || !definition?.is("function_definition")) return false;
  const routes = routesOf(file, definition);
  const parameter = parametersOf(definition).find((each) => each.name === name)?.node;
  // `TokenDep = Annotated[str, Depends(scheme)]`
  const alias = file.names.at(parameter?.field("type")?.parts[0])?.variable;
  const aliased = (alias ? originsOf(file, alias) : []).map((origin) =>
    typeof origin === "string" || origin.offset < 0
      ? undefined
      : assignedValueOf(file.project.file(origin.path).root.at(origin.offset)),
  );
  const text = [parameter, ...aliased].map((each) => each?.text).join(" ");
  if (/\b(Depends|Security|alias=|Request|Response|WebSocket|BackgroundTasks)/.test(text)) return false;
  if (routes.some((route) => placeholdersIn(route, name).length > 0)) return false;
  return routes.some(({ readsRequest }) => readsRequest) || isDependency(file, definition);
}

export function isDependency(file: SourceFile, definition: TreeNode): boolean {
  if (file.project.mentioning("Depends", "Security").length === 0) return false;
  const usesOf = (home: SourceFile, name: TreeNode | undefined): Use[] => {
    const variable = home.names.at(name)?.variable;
    return variable ? allUsesOf(home, variable).uses : [];
  };
  const isGiven = (node: TreeNode): boolean => /^(Depends|Security)$/.test(calledNameOf(callTaking(node)));
  const [name, owner] = [definition.field("name"), classOf(definition)];
  if (!owner) return usesOf(file, name).some(({ node }) => isGiven(node));
  const uses = heirsOf({ file, node: owner }).flatMap((site) => usesOf(site.file, site.node.field("name")));
  // `paging: Paging = Depends()` calls the class of its annotation.
  const isAnnotation = (node: TreeNode): boolean =>
    node.closest("typed_default_parameter", "typed_parameter", "assignment")?.text.includes("Depends()") === true;
  if (name?.text === "__init__") return uses.some(({ node }) => isGiven(node) || isAnnotation(node));
  const isInstanceGiven = ({ file: user, node: { parent: made } }: Use): boolean =>
    made?.is("call") === true &&
    (isGiven(made) || usesOf(user, made.parent?.field("left")).some(({ node }) => isGiven(node)));
  return name?.text === "__call__" && uses.some(isInstanceGiven);
}

/** FastAPI gives a path's parameter to the view's dependencies too. */
function dependenciesTaking(user: SourceFile, { name, node: own }: Declared): TreeNode[] {
  return identifiersIn(user, name).filter((node) => {
    const definition = node.closest("parameters")?.parent;
    return node !== own && definition && user.names.at(node)?.access === "write" && isDependency(user, definition);
  });
}
