// The page that lists what is known of each framework, from the data in src/languages/typescript/frameworks/.
import { FRAMEWORKS } from "../dist/languages/typescript/frameworks/known.js";

const code = (text) => `\`${text}\``;
const codes = (list) => list.map(code).join(", ");
const either = (list) => new Intl.ListFormat("en-GB", { type: "disjunction" }).format(list.map(code));

const INTRODUCTION = [
  "# Frameworks",
  "<!-- Generated from src/languages/typescript/frameworks/ by `npm run generate`. -->",
  "This page lists the JavaScript and TypeScript frameworks and tools that Mortise knows, with the files and exports that each uses without an import. [Conventions and twins](conventions.md) explains how each operation treats them, and how to declare your own. Python's frameworks are on [its own page](python.md#frameworks).",
  "## How to read the tables",
  [
    "- Globs start from the folder of the tool's package or config, and omit the extension of a script. A leading `!` excludes files.",
    "- `<key>` stands for the path that this key of the tool's config gives. Mortise reads the config without running it.",
    "- *Literal exports* are read from the file's text, so they must be declared in that file and cannot be re-exported.",
    "- *Usual location* marks a path that is only customary. A file there that nothing imports is a gap, but no change is refused.",
    "- A *complete* list means that Mortise assumes that the tool loads no other file by its path. Otherwise it also looks for the [signs of an unknown framework](conventions.md#unknown-frameworks).",
  ].join("\n"),
];

function roleOf({ role, route, isUsual }) {
  return role[0].toUpperCase() + role.slice(1) + (route ? ", with a URL" : isUsual ? " (usual location)" : "");
}

function filesOf({ files, named, isNamedAfterFolder }) {
  if (files) return codes(files) + (isNamedAfterFolder ? ", if it has the same name as its folder" : "");
  const where = named.in ? codes(named.in) : "its config";
  return named.keys ? `Named by ${codes(named.keys)} in ${where}` : `Any script that ${where} names`;
}

/** The long list of literal exports that several rules have, which the section gives only once. */
function sharedLiteralsOf(loads) {
  const lists = loads.flatMap(({ inPlace }) => (inPlace?.length > 2 ? [codes(inPlace)] : []));
  return lists.find((list, index) => lists.indexOf(list) !== index);
}

function exportsOf({ exports, named, inPlace = [], forbidsOthers, isAsset, knownExports, methods }, sharedLiterals) {
  if (isAsset) return "None";
  if (named?.isHandler) return "The name after the last dot of that value";
  const names = exports === undefined ? "Any" : codes(exports.filter((name) => !inPlace.includes(name)));
  const literals = codes(inPlace);
  const parts = [
    names + (knownExports ? `, and certainly ${codes(knownExports)}` : ""),
    literals && (literals === sharedLiterals ? "The literal exports below" : `Literal exports: ${literals}`),
    methods && `Methods: ${codes(methods)}`,
    forbidsOthers && "Other exports are errors",
  ];
  return parts.filter(Boolean).join(". ") || "None";
}

function detectionOf({ dependencies, configs, docs }) {
  const signs = [
    dependencies.length > 0 && `a dependency on ${either(dependencies)}`,
    configs.length > 0 && `the presence of ${either(configs)}`,
  ];
  return `Mortise detects it by ${signs.filter(Boolean).join(", or by ")}. See [its docs](${docs}).`;
}

function defaultsOf({ folders = {}, firstOf = {} }) {
  return [
    ...Object.entries(folders)
      .filter(([, values]) => values.length > 0)
      .map(([key, values]) => `${code(`<${key}>`)} is ${either(values.map((value) => value || "."))} by default.`),
    ...Object.entries(firstOf).map(
      ([key, places]) => `${code(`<${key}>`)} is ${either(places)}, whichever exists first.`,
    ),
  ];
}

function completenessOf({ isComplete, isAuxiliary, extensibleBy, plugins }) {
  const others = plugins ? `, or its ${code(plugins.key)} include others than ${codes(plugins.known)}` : "";
  const unless = extensibleBy ? `, unless its config sets ${either(extensibleBy)}${others}` : "";
  return isComplete || isAuxiliary ? [`This list is complete${unless}.`] : [];
}

function sectionOf(framework, table) {
  const { name, loads, classes, aliases, generated, autoImports, collects, serverOnly, marked = [] } = framework;
  const sharedLiterals = sharedLiteralsOf(loads);
  return [
    `## ${name}`,
    [detectionOf(framework), ...defaultsOf(framework), ...completenessOf(framework)].join(" "),
    table(
      ["Loaded as", "Files", "Exports that it reads"],
      loads.map((rule) => [roleOf(rule), filesOf(rule), exportsOf(rule, sharedLiterals)]),
    ),
    sharedLiterals && `The literal exports are ${sharedLiterals}.`,
    classes &&
      `On a class with one of its decorators, it calls ${codes(classes.hooks)}. Depending on the class's role, it may also call ${codes(classes.calls)}.`,
    collects && `If its config sets ${either(collects.folders)}, it collects tests only from those folders.`,
    serverOnly &&
      `These modules are server-only: ${codes([...serverOnly.files, ...(serverOnly.modules ?? [])])}. The browser's code starts from ${codes(serverOnly.entries)}.`,
    ...marked.map(({ role, files }) => `It builds a file that matches ${either(files)} as ${role}.`),
    autoImports && `It imports ${codes([...autoImports.modules, ...autoImports.components])} automatically.`,
    aliases && `Its standard aliases are ${codes(Object.keys(aliases))}.`,
    generated && `${code(generated.command)} generates ${code(generated.folder)}, which a fresh clone lacks.`,
  ].filter(Boolean);
}

export function frameworksPage(table) {
  return `${[...INTRODUCTION, ...FRAMEWORKS.flatMap((each) => sectionOf(each, table))].join("\n\n")}\n`;
}
