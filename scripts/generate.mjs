// Writes the references of tools and codes, and the JSON Schemas from the built definitions. With --check it only reports drift.
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { GAP_KINDS } from "../dist/plan/gap.js";
import { planSchema } from "../dist/plan/schema.js";
import { WARNING_KINDS } from "../dist/plan/warning.js";
import { noteOn } from "../dist/tools/definition/argument-notes.js";
import { inputSchemaOf } from "../dist/tools/definition/json-schema.js";
import { TOOLSETS } from "../dist/tools/definition/toolsets.js";
import { recipeSchema } from "../dist/tools/plans/recipe.js";
import { allTools } from "../dist/tools/registry.js";
import { ALIASES } from "../dist/tools/session/aliases.js";
import { configSchema } from "../dist/workspace/config.js";
import { frameworksPage } from "./frameworks-page.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));

const AVAILABILITY = {
  listed: "An MCP server lists these tools by default.",
  callable: "An MCP server always accepts calls of these tools, but lists them only if `--toolsets` names this set.",
  off: "An MCP server offers these tools only if `--toolsets` names this set.",
};
const EFFECTS = { read: "Writes no file.", plan: "Writes only to `.mortise/`.", write: "Writes to the workspace." };

/** Arguments that many tools take together. The reference describes each group once. */
const COMMON_GROUPS = [
  {
    title: "Target arguments",
    names: ["path", "symbol", "line", "character", "nodeId", "symbol_kind"],
    purpose:
      "These [name the symbol](calls.md#targets-and-selections) that a tool acts on. Give only those that you need, such as `path` and `symbol`.",
  },
  {
    title: "Planning arguments",
    names: ["verify", "force", "base_plan_id"],
    purpose: "Every `*_plan` tool takes these.",
  },
  {
    title: "Writing arguments",
    names: ["dry_run", "verify", "force"],
    purpose: "The tools that plan and apply in one call take these.",
  },
];

/** The pages that explain a tool, or each tool of a toolset. */
const PAGES = {
  rename_plan: "refactorings/rename.md",
  replace_method_plan: "refactorings/authored.md#replacing-a-function",
  move_plan: "refactorings/move.md",
  delete_plan: "refactorings/delete.md",
  extract_plan: "refactorings/extract.md",
  inline_plan: "refactorings/inline.md",
  reorder_plan: "refactorings/reorder.md",
  signature_plan: "refactorings/signature.md",
  transform_plan: "refactorings/transform.md",
  rewrite_plan: "refactorings/authored.md#rewriting-by-pattern",
  recipe_plan: "refactorings/chains.md",
  text_edit_plan: "refactorings/authored.md#editing-text",
  workspace_apply_edit: "guarantees.md",
  workspace_undo: "guarantees.md",
  codebase_overview: "../guides/navigation.md",
  search_symbol_search: "../guides/navigation.md",
  symbol_navigate: "../guides/navigation.md",
  symbol_calls: "../guides/navigation.md",
  get_diagnostics: "../guides/navigation.md",
  analyze: "../guides/analysis.md",
  files: "../guides/files.md",
  packages: "../guides/packages.md",
  debug: "../guides/debugging.md",
  web: "../guides/web.md",
  tenants: "../guides/server.md",
};

const code = (text) => `\`${text}\``;
const row = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
const table = (heads, rows) => [row(heads), `|${"---|".repeat(heads.length)}`, ...rows.map(row)].join("\n");

function typeOf(schema) {
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.anyOf ?? schema.oneOf) return (schema.anyOf ?? schema.oneOf).map(typeOf).join(" or ");
  if (schema.type === "array") return `list of ${typeOf(schema.items ?? {})}`;
  const fields = Object.keys(schema.properties ?? {});
  return fields.length > 0 ? code(`{${fields.join(", ")}}`) : (schema.type ?? "any");
}

const seeAlso = (name) => (PAGES[name] ? ` See the [full description](${PAGES[name]}).` : "");

function argumentTable(tool, names) {
  const { properties, required = [] } = inputSchemaOf(tool.input);
  const rows = names.map((name) => {
    const schema = properties[name];
    const fallback = schema.default === undefined ? "" : code(JSON.stringify(schema.default));
    return [code(name), typeOf(schema), required.includes(name) ? "required" : fallback, noteOn(name, schema)];
  });
  return table(["Argument", "Type", "Default", "Meaning"], rows);
}

/** An argument that a tool requires, or describes in its own words, is not the common one. */
function takesGroup(tool, { names }) {
  const { properties = {}, required = [] } = inputSchemaOf(tool.input);
  return names.every((name) => properties[name] && !properties[name].description && !required.includes(name));
}

function toolSection(tool) {
  const groups = COMMON_GROUPS.filter((group) => takesGroup(tool, group));
  const common = groups.flatMap(({ names }) => names);
  const own = Object.keys(inputSchemaOf(tool.input).properties ?? {}).filter((name) => !common.includes(name));
  const links = groups
    .map(({ title }) => title.toLowerCase())
    .map((title) => `the [${title}](#${title.replace(" ", "-")})`);
  return [
    `### ${code(tool.name)}`,
    `${tool.description} ${EFFECTS[tool.effect]}${seeAlso(tool.name)}`,
    own.length > 0 && argumentTable(tool, own),
    links.length > 0 && `It ${own.length > 0 ? "also takes" : "takes"} ${links.join(" and ")}.`,
    own.length + links.length === 0 && "It takes no arguments.",
  ].filter(Boolean);
}

function groupSection(group, tools) {
  const example = tools.find((tool) => takesGroup(tool, group));
  return [`### ${group.title}`, group.purpose, argumentTable(example, group.names)];
}

function reference(tools) {
  const toolsets = Object.entries(TOOLSETS).flatMap(([toolset, availability]) => {
    const own = tools.filter((tool) => tool.toolset === toolset);
    const note = toolset === "tenants" ? "These tools are served only over HTTP." : AVAILABILITY[availability];
    return own.length === 0
      ? []
      : [`## Toolset ${code(toolset)}`, note + seeAlso(toolset), ...own.flatMap(toolSection)];
  });
  const aliases = Object.entries(ALIASES)
    .filter(([, alias]) => tools.some(({ name }) => name === alias.tool))
    .map(([name, { tool, fixed }]) => [code(name), code(tool), fixed ? code(JSON.stringify(fixed)) : ""]);
  const blocks = [
    "# Tool reference",
    "<!-- Generated from the tool definitions by `npm run generate`. -->",
    "This page lists every tool and its arguments. You can call a tool over MCP, with `mortise tool NAME JSON`, or from the [library](../guides/library.md). [Calling the tools](calls.md) explains paths, other spellings of arguments, replies and errors.",
    "## Common arguments",
    "Every tool takes `root`, the workspace to work in. Many also take these groups of arguments.",
    ...COMMON_GROUPS.flatMap((group) => groupSection(group, tools)),
    ...toolsets,
    "## Aliases",
    "An alias is another name for a tool, sometimes with fixed arguments. You can call it wherever you can call its tool, but an MCP server never lists it. In any tool's name, `.` and `-` are read as `_`.",
    table(["Alias", "Tool", "Fixed arguments"], aliases),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function codes() {
  const gaps = Object.entries(GAP_KINDS);
  const commonRemedy = GAP_KINDS.name_in_string.remedy;
  const sources = [...new Set(gaps.map(([, { source }]) => source))].flatMap((source) => {
    const rows = gaps.flatMap(([name, kind]) =>
      kind.source === source ? [[code(name), kind.meaning, kind.remedy.replace(commonRemedy, "").trim()]] : [],
    );
    return [`### Code that is ${source}`, table(["Code", "Meaning", "Other remedy"], rows)];
  });
  const warnings = Object.entries(WARNING_KINDS).map(([name, meaning]) => [code(name), meaning]);
  const blocks = [
    "# Gap and warning codes",
    "<!-- Generated from src/plan/gap.ts and src/plan/warning.ts by `npm run generate`. -->",
    "## Gaps",
    "These are the codes in a plan's `verification.gaps`. If a [gap](verification.md#how-gaps-are-found) points at a real use of what you changed, [add a step](refactorings/chains.md) that fixes that use. The tables give any other remedy.",
    ...sources,
    "## Warnings",
    "A warning tells you about something to review. It does not change a plan's status.",
    table(["Code", "Meaning"], warnings),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function jsonSchema(title, schema) {
  const { $schema, ...body } = inputSchemaOf(schema, { target: "draft-7" });
  return `${JSON.stringify({ $schema, title, ...body }, null, 2)}\n`;
}

const generated = {
  "docs/reference/tools.md": reference(await allTools()),
  "docs/reference/codes.md": codes(),
  "docs/reference/frameworks.md": frameworksPage(table),
  "schemas/plan.schema.json": jsonSchema("Mortise plan", planSchema),
  "schemas/recipe.schema.json": jsonSchema("Mortise recipe", recipeSchema),
  "schemas/config.schema.json": jsonSchema("Mortise config", configSchema),
};

for (const [name, content] of Object.entries(generated)) {
  const file = path.join(root, name);
  if (fs.existsSync(file) && fs.readFileSync(file, "utf8") === content) continue;
  if (process.argv.includes("--check")) {
    console.error(`${name} is out of date. Run "npm run generate".`);
    process.exitCode = 1;
  } else {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
    console.log(`Wrote ${name}`);
  }
}
