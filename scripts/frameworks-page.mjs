// The page that lists what is known of each framework, from the data in src/languages/typescript/frameworks/.
import { FRAMEWORKS } from "../dist/languages/typescript/frameworks/known.js";

const code = (text) => `\`${text}\``;
const codes = (list) => list.map(code).join(", ");

const INTRODUCTION = [
  "# Frameworks",
  "<!-- Generated from src/languages/typescript/frameworks/ by `npm run generate`. -->",
  "A framework finds files by their place and calls exports by their names, so no import shows the use. Mortise knows the tools on this page, and runs none of your code to learn their settings. [Conventions and twins](conventions.md) says what each operation does about them, and how to declare your own.",
  "Globs start from the tool's folder and leave out the extension of a script. `<key>` is the folder that this key of the tool's config names.",
];

function filesOf({ files, named, isNamedAfterFolder }) {
  if (files) return codes(files) + (isNamedAfterFolder ? ", if named as its folder is" : "");
  const where = named.in ? codes(named.in) : "its config";
  return named.keys ? `Named by ${codes(named.keys)} in ${where}` : `Any script that ${where} names`;
}

function exportsOf({ exports, named, inPlace, forbidsOthers, isAsset, knownExports, methods }) {
  if (isAsset) return "None";
  if (named?.isHandler) return "The one after the last dot";
  const names = exports === undefined ? "Any" : codes(exports) || "None";
  return [
    names + (knownExports ? `, and certainly ${codes(knownExports)}` : ""),
    ...(methods ? [`Methods: ${codes(methods)}`] : []),
    ...(forbidsOthers ? ["Others are errors"] : []),
    ...(inPlace ? [`Not through a re-export: ${codes(inPlace)}`] : []),
  ].join(". ");
}

function sectionOf(framework, table) {
  const { name, docs, dependencies, configs, folders, loads, classes, aliases, generated, autoImports } = framework;
  const switches = [
    ...(dependencies.length > 0 ? [`a dependency (${codes(dependencies)})`] : []),
    ...(configs.length > 0 ? [`a config file (${codes(configs)})`] : []),
  ];
  const defaults = Object.entries(folders ?? {}).map(
    ([key, values]) => `${code(`<${key}>`)} is ${values.map((value) => code(value || ".")).join(" or ")} by default.`,
  );
  const { firstOf = {}, isComplete, isAuxiliary, extensibleBy, collectsIn, serverOnly, marked = [] } = framework;
  for (const [key, places] of Object.entries(firstOf))
    defaults.push(`${code(`<${key}>`)} is the first of ${codes(places)} that exists.`);
  const { plugins } = framework;
  const others = plugins ? `, or its \`${plugins.key}\` go beyond ${codes(plugins.known)}` : "";
  const unless = extensibleBy ? `, unless its config sets one of ${codes(extensibleBy)}${others}` : "";
  const complete = isComplete || isAuxiliary ? [`It is taken to load nothing else by place${unless}.`] : [];
  return [
    `## ${name}`,
    [`It is switched on by ${switches.join(" or ")}. See [its docs](${docs}).`, ...defaults, ...complete].join(" "),
    table(
      ["Loaded as", "Files", "Exports that it reads"],
      loads.map((rule) => [
        rule.role + (rule.route ? ", with a URL" : rule.isUsual ? ", unless it is imported" : ""),
        filesOf(rule),
        exportsOf(rule),
      ]),
    ),
    classes &&
      `On a class with one of its decorators it calls ${codes(classes.hooks)}. It may call ${codes(classes.calls)}.`,
    collectsIn && `It collects tests only from the folders of ${codes(collectsIn)}, where that is set.`,
    serverOnly &&
      `It keeps ${codes([...serverOnly.files, ...(serverOnly.modules ?? [])])} from the browser, which starts from ${codes(serverOnly.entries)}.`,
    ...marked.map(({ role, files }) => `It builds ${codes(files)} as ${role}.`),
    autoImports && `It imports ${codes([...autoImports.modules, ...autoImports.components])} automatically.`,
    aliases && `Its standard aliases are ${codes(Object.keys(aliases))}.`,
    generated && `${code(generated.command)} generates ${code(generated.folder)}, which a fresh clone lacks.`,
  ].filter(Boolean);
}

export function frameworksPage(table) {
  return `${[...INTRODUCTION, ...FRAMEWORKS.flatMap((each) => sectionOf(each, table))].join("\n\n")}\n`;
}
