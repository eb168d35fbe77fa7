import { type Command, InvalidArgumentError, Option } from "commander";
import { noteOn } from "../tools/definition/argument-notes.js";
import type { Tool } from "../tools/definition/define.js";
import { inputSchemaOf, type JsonSchema } from "../tools/definition/json-schema.js";

const PLACEHOLDERS: Record<string, string> = { integer: "n", number: "n", object: "json" };

/** Gives a command one flag for each argument of a tool. The returned function reads the flags that were given. */
export function addToolFlags(command: Command, tool: Tool): () => Record<string, unknown> {
  const properties = Object.entries(inputSchemaOf(tool.input).properties ?? {});
  const flags = properties.map(([name, schema]) => ({ name, option: optionFor(name, schema as JsonSchema) }));
  for (const { option } of flags) command.addOption(option);
  return () =>
    Object.fromEntries(
      flags
        .filter(({ option }) => command.getOptionValueSource(option.attributeName()) === "cli")
        .map(({ name, option }) => [name, command.getOptionValue(option.attributeName())]),
    );
}

function optionFor(name: string, schema: JsonSchema): Option {
  const flag = name.replace(/_|(?=[A-Z])/g, "-").toLowerCase();
  const note = noteOn(name, schema)
    .replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase())
    .replace(/\.$/, "");
  if (schema.type === "boolean") {
    if (schema.default === true) return new Option(`--no-${flag}`, note && `do not ${note}`);
    // Where leaving it out means something of its own, false must be sayable too.
    return new Option(schema.default === false ? `--${flag}` : `--${flag} [true|false]`, note);
  }
  const items = schema.items as JsonSchema | undefined;
  if (items && isFlatRecord(items)) {
    const option = new Option(
      `--${flag} <key=value,…>`,
      `${note}; keys: ${Object.keys(items.properties ?? {}).join(", ")}`,
    );
    return option.argParser((text, earlier: unknown[] = []) => [...earlier, ...[readRecord(text, items)].flat()]);
  }
  if (isFlatRecord(schema)) {
    const option = new Option(
      `--${flag} <key=value,…>`,
      `${note}; keys: ${Object.keys(schema.properties ?? {}).join(", ")}`,
    );
    return option.argParser((text) => readRecord(text, schema));
  }
  if (schema.type === "array") {
    return new Option(`--${flag} <a,b>`, note).argParser((value, earlier: string[] = []) => [
      ...earlier,
      ...value.split(/,(?![^{]*\})/).map((item) => item.trim()),
    ]);
  }
  const placeholder = schema.enum ? "name" : (PLACEHOLDERS[String(schema.type)] ?? "text");
  const parts = [note, schema.enum && `one of ${schema.enum.join(", ")}`].filter(Boolean).join("; ");
  // A command works out the kind from its words.
  const shownDefault = schema.default && name !== "kind" ? ` (default: ${schema.default})` : "";
  return new Option(`--${flag} <${placeholder}>`, `${parts}${shownDefault}`.trim());
}

/** An object that holds only strings and lists. */
function isFlatRecord({ properties }: JsonSchema): boolean {
  const fields = Object.values(properties ?? {}) as JsonSchema[];
  return fields.length > 0 && fields.every(({ type }) => type === "string" || type === "array");
}

/** Reads JSON, or `name=a,value=f(1, 2)`, in which only a comma before a known key ends a value. */
function readRecord(text: string, { properties = {} }: JsonSchema): unknown {
  const keys = Object.keys(properties);
  const refusal = new InvalidArgumentError(
    `Give JSON, or key=value pairs with commas between them. The keys are ${keys.join(", ")}.`,
  );
  if (/^\s*[[{]/.test(text)) {
    try {
      return JSON.parse(text);
    } catch {
      throw refusal;
    }
  }
  const pairs = text.split(new RegExp(`,(?=(?:${keys.join("|")})=)`)).map((pair) => {
    const [, key = "", value = ""] = /^(\w+)=(.*)$/s.exec(pair) ?? [];
    if (!keys.includes(key)) throw refusal;
    return [
      key,
      (properties[key] as JsonSchema).type === "array" ? value.split(",").map((item) => item.trim()) : value,
    ];
  });
  return Object.fromEntries(pairs);
}
