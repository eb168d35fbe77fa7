import path from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { API, TypeFlags } from "typescript/sync";
import { z } from "zod";
import { makeTree } from "./workspace.js";

const MAX_DEPTH = 4;

/** All that a program may rely on in a built package, a fact to a line: tools, arguments, results, flags and exports. */
export async function publicInterfaceOf(root) {
  const load = (file) => import(pathToFileURL(path.join(root, "dist", file)).href);
  const tools = await (await load("tools/registry.js")).allTools();
  const { COMMANDS } = await load("cli/commands/index.js");
  const lines = [
    ...tools.flatMap(({ name, input }) => [
      `tool ${name}`,
      ...argumentsIn(z.toJSONSchema(input, { io: "input", unrepresentable: "any" }), `argument ${name}`),
    ]),
    ...typedFacts(root, tools),
  ];
  for (const { name, load: loadCommand } of Object.values(COMMANDS).flat()) {
    const command = new Command(name);
    await (await loadCommand())(command);
    lines.push(...flagsOf(command, "command"));
  }
  return [...new Set(lines)].sort();
}

function argumentsIn(schema, place) {
  const { properties = {}, required = [], items, anyOf = [], oneOf = [], enum: values = [] } = schema;
  return [
    ...values.map((value) => `${place} = ${value}`),
    ...[...anyOf, ...oneOf, items ?? []].flat().flatMap((each) => argumentsIn(each, place)),
    ...Object.entries(properties).flatMap(([name, each]) => [
      `${place}.${name}`,
      ...(required.includes(name) ? [] : [`${place}.${name} is optional`]),
      ...argumentsIn(each, `${place}.${name}`),
    ]),
  ];
}

function flagsOf(command, parent) {
  const place = `${parent} ${command.name()}`;
  return [
    place,
    ...command.options.flatMap(({ long, short, argChoices = [] }) => [
      ...[long ?? [], short ?? []].flat().map((flag) => `${place} ${flag}`),
      ...argChoices.map((choice) => `${place} ${long} ${choice}`),
    ]),
    ...command.commands.flatMap((each) => flagsOf(each, place)),
  ];
}

/** The exports and the fields of results, as the package's own typings give them. */
function typedFacts(root, tools) {
  const results = tools.map(({ name }) => `${name}: api.ToolResult<"${name}">;`).join("\n");
  const source = `import type * as api from ${JSON.stringify(path.join(root, "dist/index.js"))};
export declare const probe: { Mortise: api.Mortise; MortiseError: api.MortiseError; Plan: api.Plan; ${results} };`;
  const folder = makeTree({ "probe.mts": source, "tsconfig.json": '{ "compilerOptions": { "module": "nodenext" } }' });
  const api = new API({ cwd: folder });
  try {
    const { fileNames, options } = api.parseConfigFile(path.join(folder, "tsconfig.json"));
    const snapshot = api.createSnapshot({ createPrograms: [{ rootFiles: fileNames, compilerOptions: options }] });
    const [{ program, checker }] = snapshot.getProjects();
    const [imported, declared] = program.getSourceFile(fileNames[0]).statements;
    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(imported.moduleSpecifier));
    const probe = checker.getTypeAtLocation(declared.declarationList.declarations[0].name);
    const known = new Map();
    const fieldsOf = (type, depth) => {
      const key = `${type.id} ${depth}`;
      if (!known.has(key)) known.set(key, readFields(type, depth));
      return known.get(key);
    };
    const readFields = (type, depth) => {
      if (type.isUnionType()) return type.getTypes().flatMap((each) => fieldsOf(each, depth));
      if (depth === 0 || !(type.flags & (TypeFlags.Object | TypeFlags.Intersection))) return [];
      const element = type.getNumberIndexType();
      if (element) return fieldsOf(element, depth);
      return type.getProperties().flatMap((property) => {
        if (/^(#|__)/.test(property.name)) return [];
        const inner = fieldsOf(checker.getTypeOfSymbol(property), depth - 1);
        return [property.name, ...inner.map((each) => `${property.name}.${each}`)];
      });
    };
    return [
      ...exported.map(({ name }) => `export ${name}`),
      ...fieldsOf(probe, MAX_DEPTH).map((each) => `result ${each}`),
    ];
  } finally {
    api.close();
  }
}
