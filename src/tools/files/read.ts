import { z } from "zod";
import { splitLines } from "../../review/hunks.js";
import { MortiseError } from "../../workspace/errors.js";
import { matcherFor } from "../../workspace/globs.js";
import { ancestorsOf, isWithin, parentOf, rebase, STATE_DIRECTORY } from "../../workspace/paths.js";
import { pageOf, pagingArguments } from "../definition/arguments.js";
import { defineTool } from "../definition/define.js";

export const readFile = defineTool({
  name: "read_file",
  title: "Read a file",
  description: "Gives a file's text, decoded and without a BOM, with its line ends as they are.",
  toolset: "files",
  effect: "read",
  input: z.strictObject({
    path: z.string().min(1).describe("The file."),
    limit: z.number().int().min(1).optional().describe("The most lines to return. Default: all."),
    offset: z.number().int().min(0).default(0).describe("How many lines to skip."),
  }),
  mcp: { paged: ["content"] },
  async run({ path: given, limit = Number.POSITIVE_INFINITY, offset }, { snapshot }) {
    const path = snapshot.resolveFile(given);
    if (path.split("/").some((part) => [".git", STATE_DIRECTORY].includes(part.toLowerCase()))) {
      const message = `${path} is in .git or .mortise, which can hold secrets and are not read out.`;
      throw new MortiseError("E_PERMISSION_DENIED", message, { path });
    }
    const { text, encoding } = snapshot.document(path);
    const { items, ...page } = pageOf(splitLines(text), { limit, offset });
    return { success: true, path, content: items.join(""), encoding: encoding.charset, ...page };
  },
});

export const listFiles = defineTool({
  name: "list_files",
  title: "List files",
  description: "Lists the files of a folder by their paths from the root, without those that .gitignore names.",
  toolset: "files",
  effect: "read",
  input: z.strictObject({
    path: z.string().default(".").describe("The folder."),
    recursive: z.boolean().default(false).describe("Also list the folders below it."),
    pattern: z.string().min(1).optional().describe("A glob: *.ts matches names, and src/**/*.ts paths at any depth."),
    ...pagingArguments(1000),
  }),
  mcp: { paged: ["files"] },
  async run({ path: given, recursive, pattern, ...paging }, { snapshot }) {
    const path = snapshot.resolveExisting(given);
    const below = snapshot.filesIn(path);
    const isDeep = recursive || /[\\/]|\*\*/.test(pattern ?? "");
    const matches = matcherFor(snapshot.root, pattern ?? "**");
    const inFolder = (file: string): string => rebase(file, path, "") || file;
    const isWanted = (file: string): boolean =>
      pattern?.startsWith("!") ? matches(file) && matches(inFolder(file)) : matches(file) || matches(inFolder(file));
    const files = below.filter((file) => (isDeep || parentOf(file) === path || file === path) && isWanted(file));
    const folders = below.flatMap(
      (file) => [...ancestorsOf(file)].find((each) => each !== path && parentOf(each) === path) ?? [],
    );
    const { items, ...page } = pageOf(files, paging);
    const warnings = [
      ...snapshot.disk.listing.unreadable
        .filter((each) => isWithin(each, path))
        .map((each) => `${each} could not be read.`),
      ...(below.length === 0 && snapshot.unlisted().some((each) => isWithin(path, each))
        ? [`${path} is empty or ignored.`]
        : []),
    ];
    return {
      success: true,
      path,
      files: items,
      directories: [...new Set(folders)],
      ...page,
      ...(warnings.length > 0 && { warnings }),
    };
  },
});
