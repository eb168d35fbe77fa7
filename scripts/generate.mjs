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
  listed: "Listed by default.",
  callable: "Callable over MCP by default, and listed once `--toolsets` names it.",
  off: "Off over MCP until `--toolsets` names it.",
};
const EFFECTS = { read: "Reads only.", plan: "Writes only to `.mortise/`.", write: "Writes to the workspace." };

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

function toolSection(tool) {
  const { properties = {}, required = [] } = inputSchemaOf(tool.input);
  const rows = Object.entries(properties).map(([name, schema]) => {
    const fallback = schema.default === undefined ? "" : code(JSON.stringify(schema.default));
    return [code(name), typeOf(schema), required.includes(name) ? "required" : fallback, noteOn(name, schema)];
  });
  const parameters = rows.length > 0 ? table(["Argument", "Type", "Default", "Meaning"], rows) : "No arguments.";
  return [`### ${code(tool.name)}`, `${tool.description} ${EFFECTS[tool.effect]}`, parameters];
}

function reference(tools) {
  const toolsets = Object.entries(TOOLSETS).flatMap(([toolset, availability]) => {
    const own = tools.filter((tool) => tool.toolset === toolset);
    const note = toolset === "tenants" ? "Served over HTTP only." : AVAILABILITY[availability];
    return own.length === 0 ? [] : [`## Toolset ${code(toolset)}`, note, ...own.flatMap(toolSection)];
  });
  const aliases = Object.entries(ALIASES)
    .filter(([, alias]) => tools.some(({ name }) => name === alias.tool))
    .map(([name, { tool, fixed }]) => [code(name), code(tool), fixed ? code(JSON.stringify(fixed)) : ""]);
  const blocks = [
    "# Tool reference",
    "<!-- Generated from the tool definitions by `npm run generate`. -->",
    "Each tool can be called over MCP, with `mortise tool NAME JSON`, and from the [library](../guides/library.md). Each also takes `root`. [Using Mortise from an agent](../guides/agents.md) explains targets, paths, other spellings of arguments, and errors.",
    ...toolsets,
    "## Aliases",
    "An alias is callable wherever its tool is, and is never listed. A `.` or `-` in any name reads as `_`.",
    table(["Alias", "Tool", "Fixed arguments"], aliases),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function codes() {
  const gaps = Object.entries(GAP_KINDS);
  const sources = [...new Set(gaps.map(([, { source }]) => source))].flatMap((source) => {
    const rows = gaps.flatMap(([name, kind]) =>
      kind.source === source ? [[code(name), kind.meaning, kind.remedy]] : [],
    );
    return [`### What is ${source}`, table(["Code", "Meaning", "Usual remedy"], rows)];
  });
  const warnings = Object.entries(WARNING_KINDS).map(([name, meaning]) => [code(name), meaning]);
  const blocks = [
    "# Gap and warning codes",
    "<!-- Generated from src/plan/gap.ts and src/plan/warning.ts by `npm run generate`. -->",
    "## Gaps",
    "A gap is a place that may depend on a change, and that no check could settle. It makes a plan [`partial`](verification.md), and a delete refuses.",
    ...sources,
    "## Warnings",
    "A warning is something for a person to know. It does not change a plan's status.",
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
