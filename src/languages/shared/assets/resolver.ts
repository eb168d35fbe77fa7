// Where a path in a style sheet or a page leads, as browsers, bundlers and preprocessors read it.

import {
  ancestorsOf,
  baseName,
  extensionOf,
  isWithin,
  joinPaths,
  parentOf,
  withoutExtension,
} from "../../../workspace/paths.js";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Alias, Context } from "../../api/language.js";
import { languagesPresent, optionalCapability } from "../../api/lookup.js";
import { translate } from "../text/patterns.js";
import { isRelative, relativePath } from "../text/relative-paths.js";
import type { AssetKind } from "./style-sheets.js";

const STYLE_EXTENSIONS = [".scss", ".sass", ".less", ".styl", ".css", ".pcss"];
const SCRIPT_EXTENSIONS = [".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs", ".cjs"];
/** Their files are served from the root of the site as they are. */
const SERVED_FOLDERS = ["public", "static"];

export interface AssetRequest {
  /** The file that it is written in. */
  path: string;
  kind: AssetKind;
  /** Decoded, and without a query. */
  written: string;
  /** Whether it may start from the folder of its file. */
  mayBeRelative: boolean;
}

export interface Resolved {
  target: string;
  /** The alias or served folder that it goes through. Undefined for a relative path. */
  route: Alias | undefined;
  /** What it spells, from the root. */
  spelled: string;
}

export class AssetResolver {
  readonly #snapshot: Snapshot;
  readonly #aliases: readonly ((file: string) => readonly Alias[])[];

  constructor(snapshot: Snapshot, aliases: readonly ((file: string) => readonly Alias[])[]) {
    this.#snapshot = snapshot;
    this.#aliases = aliases;
  }

  static async of(context: Context): Promise<AssetResolver> {
    const aliases = [];
    for (const language of languagesPresent(context)) {
      const own = await optionalCapability(language, "aliases");
      if (own) aliases.push(await own(context));
    }
    return new AssetResolver(context.snapshot, aliases);
  }

  resolve(request: AssetRequest): Resolved | undefined {
    const { path, written, mayBeRelative } = request;
    const near = mayBeRelative && !written.startsWith("/") ? [undefined] : [];
    for (const route of [...near, ...(isRelative(written) ? [] : this.#routesFrom(path))]) {
      const spelled = route ? translate(written, route.key, route.target) : joinPaths(parentOf(path), written);
      if (spelled === undefined || spelled.startsWith("..")) continue;
      const target = filesMeant(joinPaths(spelled), request).find((file) => this.#snapshot.isFile(file));
      if (target !== undefined) return { target, route, spelled: joinPaths(spelled) };
    }
    return undefined;
  }

  /** The path, written as `old` was, by which a request leads to `target`. */
  spell(request: AssetRequest, old: Resolved, target: string): string | undefined {
    const { path, written } = request;
    const forms = formsOf(target);
    const spellings = [
      forms[formsOf(old.target).indexOf(old.spelled)] ?? target,
      ...(request.kind === "url" ? [] : forms),
      target,
    ];
    const isFromSite = old.route?.key === "/*";
    // A bundler copies what is served as it is, so a file is named in other ways on the two sides of that folder.
    if (isFromSite && servedFolderOf(old.target) !== servedFolderOf(target)) return undefined;
    const routes = this.#routesFrom(path).filter((each) =>
      isFromSite ? each.key === "/*" && each.target === old.route?.target : each.key === old.route?.key,
    );
    const routed = spellings.flatMap((each) =>
      routes.flatMap((route) => translate(each, route.target, route.key) ?? []),
    );
    const relative = spellings
      .map((each) => relativePath(parentOf(path), each))
      .flatMap((each) => (old.route || written.startsWith("./") ? each : [each.replace(/^\.\//, ""), each]));
    const candidates = [...routed, ...(isFromSite ? [] : relative)];
    return candidates.find((each) => this.resolve({ ...request, written: each })?.target === target);
  }

  #routesFrom(path: string): Alias[] {
    const aliases = this.#aliases.flatMap((each) => each(path));
    const home = this.#homeOf(path);
    // A page is served from its own folder, or from one above it.
    const own = /\.html?$/i.test(path) ? [...ancestorsOf(path)].filter((each) => isWithin(each, home)) : [home];
    const served = [...own, ...SERVED_FOLDERS.map((folder) => joinPaths(home, folder))];
    return [
      ...served.map((folder) => ({ key: "/*", target: joinPaths(folder, "*") })),
      ...aliases,
      // For webpack, a tilde makes a module's name of a URL.
      ...aliases.map(({ key, target }) => ({ key: `~${key}`, target })),
    ];
  }

  #homeOf(path: string): string {
    return [...ancestorsOf(path)].find((folder) => this.#snapshot.isFile(joinPaths(folder, "package.json"))) ?? "";
  }
}

function servedFolderOf(file: string): string | undefined {
  return [...ancestorsOf(file)].find((folder) => SERVED_FOLDERS.includes(baseName(folder)));
}

/** The files that a path may mean, in the order in which they are tried. */
function filesMeant(place: string, { kind, path }: AssetRequest): string[] {
  if (kind === "url") return [place];
  if (kind === "script") {
    const sources = ["ts", "tsx"].map((ending) => place.replace(/jsx?$/, ending));
    return [
      place,
      ...sources,
      ...["", "/index"].flatMap((index) => SCRIPT_EXTENSIONS.map((each) => place + index + each)),
    ];
  }
  const partial = (file: string): string => joinPaths(parentOf(file), `_${baseName(file)}`);
  const own = STYLE_EXTENSIONS.filter((each) => each === extensionOf(path));
  const endings = [...new Set([...own, ...STYLE_EXTENSIONS])];
  const files = [place, ...["", "/index"].flatMap((index) => endings.map((each) => place + index + each))];
  return files.flatMap((file) => (/\.s[ac]ss$/.test(file) ? [file, partial(file)] : file));
}

/** The ways to write a file, in an order that is the same for every file. */
function formsOf(file: string): string[] {
  const stem = withoutExtension(file);
  const plain = (path: string): string => path.replace(/(^|\/)_(?=[^/]*$)/, "$1");
  const folder = baseName(plain(stem)) === "index" ? parentOf(stem) : plain(stem);
  return [plain(file), folder, plain(stem), file, stem, file.replace(/\.([cm]?)tsx?$/, ".$1js")];
}
