import { type Command, Option } from "commander";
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
