import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { MortiseError } from "../../workspace/errors.js";
import { isRecord } from "../../workspace/jsonc.js";
import { describeIssues, PLAIN_WORDING } from "../../workspace/schema-issues.js";
import { nearestNames } from "../../workspace/wording.js";
import type { Callable } from "../registry.js";

type Fields = Record<string, z.ZodType>;

/** Objects whose fields are lifted to the top. */
const CONTAINERS = new Set(["target", "source", "selector", "position", "options"]);
const MAX_NESTING = 16;

/** By folded name. A synonym counts only where the tool has no argument of that name itself. */
const SYNONYMS = new Map([
  ["filepath", "path"],
  ["uri", "path"],
  ["directory", "path"],
  ["directorypath", "path"],
  ["symbolname", "symbol"],
  ["oldname", "symbol"],
  ["rootdir", "root"],
  ["workspacepath", "root"],
  ["filter", "pattern"],
  ["pattern", "filter"],
]);

export interface ArgumentOptions {
  /** Arguments that the front end takes for itself, such as `root`. */
  extra?: Fields;
  /** Values for arguments that the caller left out. */
  defaults?: Record<string, unknown> | undefined;
}

export interface ParsedArguments {
  /** Valid for the tool, with its defaults filled in. */
  args: Record<string, unknown>;
  extra: Record<string, unknown>;
  /** The arguments that the caller gave, by their advertised names. */
  named: string[];
}

/** Brings any accepted spelling of the arguments into the flat form, and validates it. */
export function parseArguments(
  { tool, alias }: Callable,
  given: unknown,
  { extra = {}, defaults = {} }: ArgumentOptions = {},
): ParsedArguments {
  const own: Fields = tool.input.shape;
  const flat = new FlatArguments(tool.name, { ...extra, ...own });
  for (const [name, value] of Object.entries(alias?.fixed ?? {})) flat.set(name, value, `the alias's ${name}`);
  const record = asRecord(given ?? {});
  if (!record) throw invalid(`The arguments of ${tool.name} must be a JSON object, such as {"path": "src/a.ts"}.`);
  flat.lift(record, []);

  const entries = Object.entries({ ...defaults, ...flat.values() });
  const ownValues = Object.fromEntries(entries.filter(([name]) => name in own));
  return {
    args: validate(tool.name, tool.input, ownValues),
    extra: validate(tool.name, z.object(extra), Object.fromEntries(entries.filter(([name]) => !(name in own)))),
    named: Object.keys(flat.values()),
  };
}

/** Collects arguments under their advertised names. It reads names only, and never looks inside a tool's data. */
class FlatArguments {
  readonly #tool: string;
  readonly #fields: Fields;
  readonly #names: Map<string, string>;
  readonly #found = new Map<string, { value: unknown; spelling: string }>();

  constructor(tool: string, fields: Fields) {
    this.#tool = tool;
    this.#fields = fields;
    this.#names = new Map(Object.keys(fields).map((name) => [fold(name), name]));
  }

  values(): Record<string, unknown> {
    return Object.fromEntries([...this.#found].map(([name, { value }]) => [name, value]));
  }

  lift(record: Record<string, unknown>, parents: readonly string[]): void {
    if (parents.length > MAX_NESTING) throw invalid(`The arguments nest over ${MAX_NESTING} deep. Give them flat.`);
    for (const [key, value] of Object.entries(record)) {
      if (value !== null && value !== undefined) this.#take(key, value, parents);
    }
  }

  set(name: string, given: unknown, spelling: string): void {
    const value = conform(this.#fields[name], given, spelling);
    const earlier = this.#found.get(name);
    if (earlier && !isDeepStrictEqual(earlier.value, value)) {
      throw invalid(`${earlier.spelling} and ${spelling} both give ${name}, and they disagree. Give only one.`, {
        argument: name,
      });
    }
    this.#found.set(name, { value, spelling });
  }

  #take(key: string, value: unknown, parents: readonly string[]): void {
    const folded = fold(key);
    const trail = [...parents, key];
    const name = this.#nameOf(key, parents.at(-1));
    const isContainer = name === undefined ? CONTAINERS.has(folded) : name === "scope" || name === "destination";
    const nested =
      isContainer || (name === undefined && ["item", "scope"].includes(folded)) ? asRecord(value) : undefined;

    if (nested) this.lift(folded === "item" ? targetOfItem(nested) : nested, trail);
    else if (name !== undefined) this.set(name, value, trail.join("."));
    else if (!this.#isSpareHint(folded, parents.at(-1))) throw this.#unknown(trail);
  }

  #nameOf(key: string, parent = ""): string | undefined {
    const folded = fold(key);
    const synonym = SYNONYMS.get(folded) ?? "";
    if (fold(parent) === "scope" && folded === "type") return this.#names.get("scope");
    if (fold(parent) === "destination") return [folded, synonym].includes("path") ? "destination" : undefined;
    return this.#names.get(folded) ?? this.#names.get(synonym);
  }

  /** A hint that this tool has no use for changes nothing, so it is not worth a refusal. */
  #isSpareHint(folded: string, parent = ""): boolean {
    if (folded === "symbolkind") return this.#names.has("symbol");
    return folded === "type" && fold(parent) === "scope" && this.#names.has("path");
  }

  #unknown(trail: readonly string[]): MortiseError {
    const names = Object.keys(this.#fields);
    const key = (trail.at(-1) ?? "").slice(0, 100);
    const [nearest] = nearestNames(key, names);
    const advice = CONTAINERS.has(fold(key)) ? `${key} must be an object, or left out.` : `Did you mean ${nearest}?`;
    const argument = [...trail.slice(0, -1), key].join(".");
    return invalid(`${this.#tool} has no argument ${argument}. ${advice} It takes ${names.join(", ")}.`, {
      argument,
      nearest,
    });
  }
}

/** Makes camelCase and snake_case spellings equal. */
function fold(name: string): string {
  return name.replace(/[_-]/g, "").toLowerCase();
}

function targetOfItem(item: Record<string, unknown>): Record<string, unknown> {
  if (typeof item.nodeId === "string") return { nodeId: item.nodeId };
  const position = isRecord(item.selectionRange) ? item.selectionRange.start : undefined;
  return { uri: item.uri ?? item.file, ...(position ? { position } : { symbol: item.name }) };
}

function asRecord(value: unknown): Record<string, unknown> | undefined {
  const decoded = typeof value === "string" ? decodeJson(value) : value;
  return isRecord(decoded) ? decoded : undefined;
}

/** The names inside an argument, such as `validation.timeoutSeconds`, are read as those at the top are. */
function conform(schema: z.ZodType | undefined, given: unknown, spelling: string): unknown {
  const value = decodeIfWanted(schema, given);
  const inner = unwrapped(schema);
  if (inner instanceof z.ZodArray && Array.isArray(value))
    return value.map((item, index) => conform(inner.element as z.ZodType, item, `${spelling}.${index}`));
  // Only a closed object has nothing but names in it. The keys of any other are data.
  if (!(inner instanceof z.ZodObject && inner.def.catchall instanceof z.ZodNever && isRecord(value))) return value;
  const fields: Fields = inner.shape;
  const names = new Map(Object.keys(fields).map((name) => [fold(name), name]));
  const found = new Map<string, unknown>();
  for (const [key, item] of Object.entries(value).filter(([, each]) => each !== null)) {
    const name = names.get(fold(key)) ?? names.get(SYNONYMS.get(fold(key)) ?? "");
    const conformed = name === undefined ? item : conform(fields[name], item, `${spelling}.${key}`);
    if (name !== undefined && found.has(name) && !isDeepStrictEqual(found.get(name), conformed))
      throw invalid(`${spelling} gives ${name} twice, and the two disagree. Give only one.`, { argument: name });
    found.set(name ?? key, conformed);
  }
  return Object.fromEntries(found);
}

/**
 * Some clients send every value as a string, and a fixed choice may come in another case. A string that the schema
 * takes as it is stays as it is.
 */
function decodeIfWanted(schema: z.ZodType | undefined, value: unknown): unknown {
  if (typeof value !== "string" || !schema || schema.safeParse(value).success) return value;
  const choice = choicesOf(schema).find((each) => fold(each) === fold(value));
  if (choice !== undefined) return choice;
  const decoded = decodeJson(value);
  return decoded === undefined || decoded === null || typeof decoded === "string" ? value : decoded;
}

function choicesOf(schema: unknown): string[] {
  const inner = unwrapped(schema);
  return inner instanceof z.ZodEnum ? inner.options.map(String) : [];
}

function unwrapped(schema: unknown): unknown {
  return schema instanceof z.ZodOptional || schema instanceof z.ZodDefault ? unwrapped(schema.unwrap()) : schema;
}

function decodeJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function validate(tool: string, schema: z.ZodObject, values: Record<string, unknown>): Record<string, unknown> {
  const parsed = schema.safeParse(values, PLAIN_WORDING);
  if (parsed.success) return parsed.data;
  const argument = parsed.error.issues[0]?.path[0];
  throw new MortiseError(
    argument === "direction" ? "E_INVALID_DIRECTION" : "E_INVALID_ARGUMENT",
    `The arguments of ${tool} are invalid: ${describeIssues(parsed.error)}.`,
    { argument },
  );
}

function invalid(message: string, details: Record<string, unknown> = {}): MortiseError {
  return new MortiseError("E_INVALID_ARGUMENT", message, details);
}
