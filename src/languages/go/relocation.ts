import { DefinitionRequest } from "vscode-languageserver-protocol";
import { openServer } from "../../lsp/server-view.js";
import type { FileSymbol } from "../../model/file-symbols.js";
import type { Place } from "../../plan/change-set.js";
import type { Citation } from "../../plan/draft.js";
import type { Splice } from "../../plan/replay.js";
import { findMentions } from "../../workspace/mentions.js";
import { parentOf } from "../../workspace/paths.js";
import type { Span } from "../../workspace/text-file.js";
import type { DraftContext } from "../api/language.js";
import { symbolsOf } from "../api/symbols.js";
import { readLocations } from "../shared/server/answers.js";
import { objectToTakenNames, textWith } from "../shared/server/declaration-text.js";
import { guardMentions } from "../shared/text/sources.js";
import { contains, type TreeNode } from "../shared/tree/tree.js";
import { editImports, type Import, importsOf, qualifiersIn, type WrittenImport } from "./imports.js";
import {
  type GoPackage,
  goFilesOf,
  goTreeOf,
  importPathOf,
  isExported,
  type Modules,
  modulesOf,
  packageNameIn,
  packageNameOf,
} from "./packages.js";
import { gopls } from "./server.js";

/** Code that leaves its file. */
export interface Relocation {
  path: string;
  spans: readonly Span[];
  /** The file that it ends up in, which is `path` where the whole file moves. */
  landsIn: string;
  to: GoPackage;
}

/** What must change in one file, or in the code that leaves. */
interface Mending {
  splices: Splice[];
  needs: Map<string, Import>;
}

/**
 * Qualifies and unqualifies the names that a move of code puts into another package than their uses, and mends the
 * imports of every file. Returns the text of each span, and the imports that a new file for them needs.
 */
export async function relocate(
  context: DraftContext,
  relocation: Relocation,
): Promise<{ texts: string[]; imports: Import[] }> {
  const { snapshot, draft } = context;
  const { path: source, spans, landsIn } = relocation;
  const mender = new Mender(context, relocation);
  await mender.requalify();

  const { moved, modules } = mender;
  const isWholeFile = landsIn === source;
  const staysQualifier = (path: string, node: TreeNode): boolean =>
    ![...mender.of(path).splices, ...(path === source ? moved.splices : [])].some(
      (splice) => splice.start < splice.end && contains(splice, node),
    );
  const isMoved = (path: string, node: Span): boolean =>
    !isWholeFile && path === source && spans.some((span) => contains(span, node));
  const leaving = qualifiersIn(goTreeOf(snapshot, source)).filter(
    (node) => isMoved(source, node) && staysQualifier(source, node),
  );
  const embeds =
    !isWholeFile && spans.some(({ start, end }) => snapshot.text(source).slice(start, end).includes("//go:embed"));
  if (embeds && parentOf(source) !== relocation.to.folder) {
    draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: "The code embeds files of its folder, which another package cannot reach.",
      remedy: "Leave that variable in its package.",
      places: [
        { path: source, offset: snapshot.text(source).indexOf("//go:embed"), reason: "a file is embedded here" },
      ],
    });
  }
  for (const each of importsOf(snapshot, modules, source)) {
    const isForEmbedding = embeds && each.importPath === "embed" && each.name === "_";
    if (isForEmbedding || leaving.some(({ text }) => text === each.name)) moved.needs.set(each.importPath, each);
  }
  for (const [key, each] of moved.needs) mender.of(landsIn).needs.set(key, each);
  if (isWholeFile) mender.of(source).splices.push(...moved.splices);

  for (const path of new Set([source, ...mender.files.keys()].filter((file) => snapshot.isFile(file)))) {
    const { splices, needs } = mender.of(path);
    for (const { start, end, text } of splices) draft.changes.replace({ path, start, end }, text);
    const written = importsOf(snapshot, modules, path);
    const qualifiers = qualifiersIn(goTreeOf(snapshot, path));
    const isNeeded = (each: Import): boolean => needs.get(each.importPath)?.name === each.name;
    const lostItsUses = (each: WrittenImport): boolean => {
      const uses = qualifiers.filter(({ text }) => text === each.name);
      const isStillUsed = (node: TreeNode): boolean =>
        staysQualifier(path, node) && !isMoved(path, node) && !mender.locals.has(`${path}:${node.start}`);
      return uses.length > 0 && !isNeeded(each) && !uses.some(isStillUsed);
    };
    const added = [...needs.values()].filter(
      (need) => !written.some((each) => each.importPath === need.importPath && each.name === need.name),
    );
    editImports(draft.changes, path, added, written.filter(lostItsUses));
  }
  return {
    texts: spans.map((span) => textWith(snapshot.text(source), span, moved.splices)),
    imports: [...moved.needs.values()],
  };
}

class Mender {
  readonly modules: Modules;
  readonly files = new Map<string, Mending>();
  readonly moved: Mending = { splices: [], needs: new Map() };
  /** The qualifiers, as `path:offset`, that are variables with a package's name. */
  readonly locals = new Set<string>();
  readonly #context: DraftContext;
  readonly #relocation: Relocation;
  readonly #from: GoPackage;
  readonly #hidden: Citation[] = [];

  constructor(context: DraftContext, relocation: Relocation) {
    const { snapshot } = context;
    const folder = parentOf(relocation.path);
    this.#context = context;
    this.#relocation = relocation;
    this.modules = modulesOf(snapshot);
    this.#from = {
      folder,
      name: packageNameOf(snapshot, folder) ?? "",
      importPath: importPathOf(this.modules, folder),
    };
  }

  of(path: string): Mending {
    const mending = this.files.get(path) ?? { splices: [], needs: new Map() };
    this.files.set(path, mending);
    return mending;
  }

  async requalify(): Promise<void> {
    const context = this.#context;
    const { path: source, to } = this.#relocation;
    if (to.folder === this.#from.folder) return;
    const files = goFilesOf(context.snapshot);
    const neighbours = files.filter((file) => parentOf(file) === to.folder);
    const declared: FileSymbol[] = [];
    for (const file of files.filter((each) => [to.folder, this.#from.folder].includes(parentOf(each)))) {
      declared.push(...(await symbolsOf(context, file)).all.filter(({ isLocal, isImport }) => !isLocal && !isImport));
    }
    const leaves = ({ path, nameSpan }: FileSymbol): boolean => this.#isMoved({ path, offset: nameSpan.start });
    const names = declared
      .filter((symbol) => leaves(symbol) && !symbol.parent && symbol.name !== "init")
      .map(({ qualifiedName }) => qualifiedName);
    await objectToTakenNames(context, neighbours, names);
    guardMentions(
      context,
      gopls,
      names.filter((name) => !name.includes(".")),
    );

    for (const symbol of declared) {
      const owner = declared.find(
        ({ qualifiedName, path }) => qualifiedName === symbol.owner && parentOf(path) === parentOf(symbol.path),
      );
      const isParted = owner ? leaves(owner) !== leaves(symbol) : leaves(symbol) && symbol.name === "init";
      const reason = owner
        ? `${symbol.qualifiedName} must be in the package of its type`
        : "init would run at another time, or never";
      if (isParted) this.#hidden.push({ path: symbol.path, offset: symbol.nameSpan.start, reason });
      // An exported member is reached the same way from any package.
      if (symbol.container && isExported(symbol.name)) continue;
      for (const [path, offsets] of findMentions(context.snapshot, leaves(symbol) ? files : [source], symbol.name)) {
        for (const offset of offsets) {
          if (leaves(symbol) !== this.#isMoved({ path, offset }))
            await this.#mend(symbol, { path, offset }, leaves(symbol));
        }
      }
    }
    await this.#findLocals();
    if (this.#hidden.length === 0) return;
    context.draft.object({
      name: "E_UNSAFE_REFACTORING",
      problem: `The code is too closely tied to package ${this.#from.name} to leave it.`,
      remedy: "Export those names first with rename_plan, or move what belongs together.",
      places: this.#hidden,
    });
  }

  #isMoved({ path, offset }: Place): boolean {
    const { path: source, spans } = this.#relocation;
    return path === source && spans.some(({ start, end }) => start <= offset && offset < end);
  }

  async #definitionOf(place: Place): Promise<Place | undefined> {
    const server = await openServer(this.#context, gopls);
    const { items } = readLocations(server, await server.tryRequest(DefinitionRequest.type, server.at(place)));
    return items[0] && { path: items[0].path, offset: items[0].start };
  }

  /** One of the symbol and this mention of its name moves, and the other stays. */
  async #mend(symbol: FileSymbol, place: Place, symbolMoves: boolean): Promise<void> {
    const { snapshot } = this.#context;
    const { to } = this.#relocation;
    const root = goTreeOf(snapshot, place.path);
    const node = root.at(place.offset);
    const definition = node.kind.endsWith("identifier") ? await this.#definitionOf(place) : undefined;
    if (definition?.path !== symbol.path || definition.offset !== symbol.nameSpan.start) return;

    const home = symbolMoves || parentOf(symbol.path) === to.folder ? to : this.#from;
    const isExternalTest = packageNameIn(root)?.text.endsWith("_test") ?? false;
    const isAtHome = !isExternalTest && (symbolMoves ? parentOf(place.path) : to.folder) === home.folder;
    const mending = symbolMoves ? this.of(place.path) : this.moved;
    const isSelected = node.parent?.is("selector_expression", "qualified_type") && node.parent.parts[0] !== node;
    const start = isSelected ? (node.parent?.start ?? node.start) : node.start;
    if (isAtHome) {
      if (isSelected && !symbol.container) mending.splices.push({ start, end: node.start, text: "" });
    } else if (!isExported(symbol.name) || home.name === "main" || home.importPath === undefined) {
      const why = isExported(symbol.name) ? `is in package ${home.name}, which cannot be imported` : "is not exported";
      this.#hidden.push({ ...place, reason: `${symbol.qualifiedName} ${why}` });
    } else if (!isSelected || symbolMoves) {
      const needed = await this.#importOf(
        symbolMoves ? place.path : this.#relocation.landsIn,
        home.importPath,
        home.name,
        place,
      );
      mending.needs.set(needed.importPath, needed);
      mending.splices.push({ start, end: node.start, text: `${needed.name}.` });
    }
  }

  /** The file's own import of a package, or a new one under a name that nothing in the file has. */
  async #importOf(path: string, importPath: string, name: string, use: Place): Promise<Import> {
    const { snapshot } = this.#context;
    const written = snapshot.isFile(path) ? importsOf(snapshot, this.modules, path) : [];
    const known = written.find((each) => each.importPath === importPath && !["_", "."].includes(each.name));
    if (known) return known;
    const symbols = (await symbolsOf(this.#context, use.path)).all.filter(
      ({ isLocal, container }) => isLocal || !container,
    );
    const isTaken = [...written, ...symbols].some((each) => each.name === name);
    return { importPath, name: isTaken ? `${name}pkg` : name, isAliased: isTaken };
  }

  /** `pond := pond.New(); pond.Fill()` has one use of the package, and not two. */
  async #findLocals(): Promise<void> {
    const { snapshot } = this.#context;
    for (const path of new Set([this.#relocation.path, ...this.files.keys()])) {
      const imported = new Set(importsOf(snapshot, this.modules, path).map(({ name }) => name));
      const locals = (await symbolsOf(this.#context, path)).all.filter(
        ({ isLocal, name }) => isLocal && imported.has(name),
      );
      for (const { text, start } of qualifiersIn(goTreeOf(snapshot, path))) {
        const definition = locals.some(({ name }) => name === text)
          ? await this.#definitionOf({ path, offset: start })
          : undefined;
        if (definition?.path === path && locals.some(({ nameSpan }) => nameSpan.start === definition.offset))
          this.locals.add(`${path}:${start}`);
      }
    }
  }
}
