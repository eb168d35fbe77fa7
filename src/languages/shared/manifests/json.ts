import { findNodeAtLocation, getNodeValue, type Node as JsonNode, parseTree } from "jsonc-parser";
import { MortiseError } from "../../../workspace/errors.js";
import { isRecord } from "../../../workspace/jsonc.js";
import type { Span } from "../../../workspace/text-file.js";
import { indentAt, indentUnitOf, startsLine } from "../text/indentation.js";
import { appendItem, type List } from "./lists.js";
import { ManifestText } from "./manifest-text.js";

type Keys = readonly string[];

/** JSON as people save it: with comments and trailing commas. */
export class JsonFile extends ManifestText {
  #read: { text: string; root: JsonNode | undefined } | undefined;

  node(...keys: Keys): JsonNode | undefined {
    const { text } = this;
    if (this.#read?.text !== text) this.#read = { text, root: parseTree(text, [], { allowTrailingComma: true }) };
    return this.#read.root && findNodeAtLocation(this.#read.root, [...keys]);
  }

  get(...keys: Keys): unknown {
    const node = this.node(...keys);
    return node && getNodeValue(node);
  }

  /** Empty where there is none. */
  table(...keys: Keys): Record<string, unknown> {
    const value = this.get(...keys);
    return isRecord(value) ? value : {};
  }

  set(keys: Keys, value: unknown): void {
    const [parentKeys, key] = [keys.slice(0, -1), keys.at(-1)];
    const [node, parent] = [this.node(...keys), this.node(...parentKeys)];
    if (node) {
      const text = this.#spell(value, node.parent ?? node);
      this.splice({ ...spanOfJson(node), text });
    } else if (key === undefined || (parent && parent.type !== "object")) {
      const { path } = this;
      throw new MortiseError("E_INVALID_CONFIG", `${path} has no object where ${key} belongs. Mend it first.`, {
        path,
      });
    } else if (!parent?.children?.length && !this.#holdsComment(parent)) this.set(parentKeys, { [key]: value });
    else if (parent)
      this.#append(parent, `${JSON.stringify(key)}: ${this.#spell(value, parent.children?.at(-1) ?? parent)}`);
  }

  /** Adds an item to an array, and the array if there is none. */
  push(keys: Keys, value: unknown): void {
    const node = this.node(...keys);
    if (node?.type === "array") this.#append(node, onOneLine(value));
    else this.set(keys, [value]);
  }

  #append(node: JsonNode, item: string): void {
    this.splice(...appendItem(this.text, listOfJson(node), item));
  }

  #holdsComment(node: JsonNode | undefined): boolean {
    return node !== undefined && this.text.slice(node.offset, node.offset + node.length).includes("/");
  }

  /** Over several lines, where its neighbour starts one. */
  #spell(value: unknown, neighbour: JsonNode): string {
    if (!startsLine(this.text, neighbour.offset) || Array.isArray(value)) return onOneLine(value);
    const indent = indentAt(this.text, neighbour.offset);
    return JSON.stringify(value, null, indentUnitOf(this.text) ?? "  ").replaceAll("\n", `\n${indent}`);
  }
}

export function spanOfJson({ offset, length }: JsonNode): Span {
  return { start: offset, end: offset + length };
}

export function listOfJson(node: JsonNode): List {
  return { ...spanOfJson(node), items: (node.children ?? []).map(spanOfJson) };
}

function onOneLine(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(onOneLine).join(", ")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  return `{ ${Object.entries(value)
    .map(([key, each]) => `${JSON.stringify(key)}: ${onOneLine(each)}`)
    .join(", ")} }`;
}
