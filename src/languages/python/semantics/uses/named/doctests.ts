// The examples after `>>>`, in docstrings and in text files.

import { findMentions, findWord } from "../../../../../workspace/mentions.js";
import { fileKindOf } from "../../../../shared/text/file-kinds.js";
import { type TreeNode, treeOfText } from "../../../../shared/tree/tree.js";
import { type PythonImport, readImports } from "../../../modules/read-imports.js";
import type { Project, SourceFile } from "../../../projects/project.js";
import { Names } from "../../../syntax/names.js";
import { calledNameOf, classOf } from "../../../syntax/nodes.js";
import { originsOf } from "../../scopes/origins.js";
import type { Declared } from "../declared.js";
import { isOnlyOwner } from "./in-templates.js";
import { inStrings, type NameFinder, namedUse, type Verdict } from "./named-use.js";

/** The examples of one docstring or file, as a program. */
export class Doctest {
  readonly path: string;
  /** The module whose names the examples start with. */
  readonly file: SourceFile | undefined;
  readonly root: TreeNode;
  readonly names: Names;
  readonly imports: PythonImport[];
  /** For each line of the program, where it starts there and in the file. */
  readonly #lines: [number, number][] = [];

  constructor(path: string, file: SourceFile | undefined, text: string, start: number) {
    this.path = path;
    this.file = file;
    let code = "";
    for (const { 0: line, index } of text.matchAll(/(?<=^[ \t]*(?:>>>|\.\.\.) )[^\r\n]*/gm)) {
      this.#lines.push([code.length, start + index]);
      code += `${line}\n`;
    }
    this.root = treeOfText("python", code);
    this.names = new Names(this.root);
    this.imports = readImports(this.root);
  }

  offsetInFile(offset: number): number {
    const [inCode = 0, inFile = 0] = this.#lines.findLast(([start]) => start <= offset) ?? [];
    return inFile + offset - inCode;
  }
}

export function doctestsWith(project: Project, word: string): Doctest[] {
  const { snapshot } = project;
  const docstrings = new Map(inStrings(project, word).map(({ file, content }) => [content, file]));
  const texts = project.remember("texts with doctests", () =>
    snapshot
      .files()
      .filter((path) => fileKindOf(path) === "prose" && snapshot.tryDocument(path)?.text.includes(">>> ")),
  );
  return [
    ...[...docstrings]
      .filter(([content]) => content.text.includes(">>> "))
      .map(([content, file]) => new Doctest(file.path, file, content.text, content.start)),
    ...[...findMentions(snapshot, texts, word).keys()].map(
      (path) => new Doctest(path, undefined, snapshot.text(path), 0),
    ),
  ];
}

export const inDoctests: NameFinder = async (context, declared) => {
  const { file, name, exposure } = declared;
  const doctests = exposure === "local" ? [] : doctestsWith(file.project, name);
  const isSole = doctests.length > 0 && exposure === "member" && (await isOnlyOwner(context, declared));
  return doctests.flatMap((doctest) =>
    doctest.root.descendants("identifier").flatMap((node) => {
      const verdict = node.text === name ? judge(declared, doctest, node, isSole) : undefined;
      const place = { path: doctest.path, start: doctest.offsetInFile(node.start) };
      return verdict ? namedUse(declared, place, verdict, "a doctest") : [];
    }),
  );
};

/** A class shows its name in a `repr` and a traceback. The strings of the sources have a rule of their own for that. */
export const inExpectedOutput: NameFinder = (_, declared) => {
  const { file, name, definition } = declared;
  if (!definition?.is("class_definition")) return [];
  return doctestsWith(file.project, name).flatMap(({ path, file: source }) => {
    const text = source ? "" : file.project.snapshot.text(path);
    return findWord(text, name)
      .filter((start) => isExpectedOutput(text.slice(0, start)))
      .map((start) => namedUse(declared, { path, start }, "unknown", "what a doctest expects"));
  });
};

/** Whether what follows some text is printed by an example. */
export function isExpectedOutput(lead: string): boolean {
  const paragraph = lead.split(/\n\s*\n|```/).at(-1) ?? "";
  return paragraph.includes(">>> ") && !/(^|\n)\s*(>>>|\.\.\.) [^\n]*$/.test(paragraph);
}

function judge(declared: Declared, doctest: Doctest, node: TreeNode, isSole: boolean): Verdict | undefined {
  const { file, exposure, definition, member } = declared;
  const access = node.fills("attribute", "attribute") ? node.parent : undefined;
  const call = node.fills("keyword_argument", "name") ? node.closest("call") : undefined;
  const leads = (use: TreeNode | undefined, to: TreeNode | undefined): boolean =>
    use !== undefined && to !== undefined && leadsTo(doctest, use, file, to);
  if (exposure === "export") {
    if (leads(access ?? node, declared.node)) return "ours";
    return call || (!access && doctest.names.at(node)?.variable.writes.length && !node.closest("import_from_statement"))
      ? "other"
      : undefined;
  }
  const owner = (member?.owner ?? (definition && classOf(definition)))?.field("name");
  if (exposure === "parameter") {
    const own = definition?.field("name");
    if (!call) return undefined;
    if (leads(call.parts[0], own?.text === "__init__" ? owner : own)) return "ours";
    if (!owner || calledNameOf(call) !== own?.text) return undefined;
    return leads(classMaking(doctest, call.parts[0]?.parts[0]), owner) ? "ours" : "unknown";
  }
  if (call) return leads(call.parts[0], owner) ? "unknown" : undefined;
  if (!access) return undefined;
  return isSole || leads(classMaking(doctest, access.parts[0]), owner) ? "ours" : "unknown";
}

/** `Till` for `Till()`, and for a variable that is given only that. */
function classMaking({ names }: Doctest, value: TreeNode | undefined): TreeNode | undefined {
  const [write, ...others] = names.at(value)?.variable.writes ?? [];
  const made =
    write?.node.fills("assignment", "left") && others.length === 0 ? write.node.parent?.field("right") : value;
  return made?.is("call") ? made.parts[0] : made;
}

/** Whether a name or `module.name` in the examples means a top-level declaration, by that declaration's own name. */
export function leadsTo(doctest: Doctest, use: TreeNode, home: SourceFile, declaration: TreeNode): boolean {
  const { project } = home;
  const name = declaration.text;
  const isIn = (file: SourceFile | undefined): boolean =>
    file !== undefined &&
    originsOf(file, file.names.resolve(file.names.module, name)).some(
      (origin) => typeof origin === "object" && origin.path === home.path && origin.offset === declaration.start,
    );
  const moduleNamed = (spelled: string): SourceFile | undefined => {
    const path = project.modules.resolve(doctest.path, spelled)?.file;
    return path === undefined ? undefined : project.file(path);
  };
  if (calledNameOf(use) !== name) return false;
  const item = doctest.imports.find((entry) => entry.node.at(entry.node.start) === use);
  if (item) return item.from !== undefined && isIn(moduleNamed(item.from));
  const head = doctest.root.at(use.start);
  const writes = doctest.names.at(head)?.variable.writes;
  const entry = doctest.imports.find(({ binding }) => writes?.some(({ node }) => node === binding));
  if (use.is("attribute")) {
    const bound = entry?.from ? `${entry.from}.${entry.imported}` : entry?.alias ? entry.imported : head.text;
    return isIn(moduleNamed(bound + (use.parts[0]?.text.slice(head.text.length) ?? "")));
  }
  if (entry) return entry.from !== undefined && entry.alias === undefined && isIn(moduleNamed(entry.from));
  const starred = doctest.imports.filter(({ imported }) => imported === "*").map(({ module }) => moduleNamed(module));
  return writes?.length === 0 && [doctest.file, ...starred].some(isIn);
}
