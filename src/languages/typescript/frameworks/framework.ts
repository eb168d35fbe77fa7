// What is known of a tool that finds code by its place or name. Each tool is one file of data in this folder, and
// docs/reference/frameworks.md is generated from them.

export interface Framework {
  name: string;
  /** The page of its docs that says so. */
  docs: string;
  /** A package that depends on one of these uses it. A closing `*` stands for any text. */
  dependencies: readonly string[];
  /** So does a folder that holds one of these files. A script's name has no extension, and a folder's ends in `/`. */
  configs: readonly string[];
  /** Further files that hold its settings, and do not switch it on. */
  settings?: readonly string[];
  /** The programs by which a package's scripts run it. */
  commands?: readonly string[];
  /** The extensions that it loads besides those of scripts. */
  extensions?: readonly string[];
  /** The key of its config that lists further extensions. */
  extensionsKey?: string;
  /** The keys of its config that move a folder, with their defaults. A glob spells one as `<key>` or `<outer.key>`. */
  folders?: Readonly<Record<string, readonly string[]>>;
  /** Folders that may lie in several places, of which it takes the first that exists. Globs spell them alike. */
  firstOf?: Readonly<Record<string, readonly string[]>>;
  collects?: Collection;
  /** The first rule that matches a file speaks for it. */
  loads: readonly LoadRule[];
  /** It runs the application, and loads nothing by place that `loads` and `autoImports` leave out. */
  isComplete?: boolean;
  /** The keys of its config that add to what it loads, so that with one of them it is not complete. */
  extensibleBy?: readonly string[];
  /** The key that lists its plugins, and those that load nothing beyond `loads`. With another it is not complete. */
  plugins?: { key: string; known: readonly string[] };
  /** It loads nothing else by place either, but something else may run the application. */
  isAuxiliary?: boolean;
  serverOnly?: ServerOnly;
  /** Globs of the modules that it builds in another way because of their names. */
  marked?: readonly { role: string; files: readonly string[] }[];
  classes?: ClassRule;
  /** Its standard aliases, as in tsconfig's `paths`, from its folder. The first target that exists is meant. */
  aliases?: Readonly<Record<string, readonly string[]>>;
  generated?: Generated;
  /** Globs of the files whose exports, or which as components, any file may use without an import. */
  autoImports?: { modules: readonly string[]; components: readonly string[] };
}

/** How a runner chooses its test files. All but `files` are keys of its config. */
export interface Collection {
  /** Globs of what it takes by default, without extensions. */
  files: readonly string[];
  /** It looks only in these folders. */
  folders?: readonly string[];
  /** Globs that take the place of `files`. */
  include?: string;
  exclude?: string;
  /** Regular expressions that do the same. */
  includeRegex?: string;
  excludeRegex?: string;
  failsWithoutTest?: boolean;
}

export interface LoadRule {
  /** What such a file is, as in "a page". */
  role: string;
  /** Globs from the tool's folder, without extensions. */
  files?: readonly string[];
  /** They are no scripts, so the globs have extensions. */
  isAsset?: boolean;
  /** The file must be named as its folder is. */
  isNamedAfterFolder?: boolean;
  /** Or its config names each file. */
  named?: NamedFiles;
  /** The exports that it reads by name. A closing `*` stands for any text. Without a list, any export may be used. */
  exports?: readonly string[] | undefined;
  /** Where any export may be used, those that certainly are. */
  knownExports?: readonly string[];
  /** Those that it reads from the file's own text, so that a re-export does not do. */
  inPlace?: readonly string[];
  /** Any other export is an error. */
  forbidsOthers?: boolean;
  /** But for these, which it ignores. */
  allows?: readonly string[];
  /** The methods that it calls by name on the classes of such a file. */
  methods?: readonly string[] | undefined;
  /** The exports whose result it hands to the project's own code, and reads no key of. */
  handsOn?: readonly string[];
  /** How its path becomes a URL. */
  route?: RouteRule;
  /** Every such file is a route, also one that exports nothing that the router reads. */
  forbidsHelpers?: boolean;
  /** It applies to all routes in its folder and below. */
  wraps?: boolean;
  /** Its name among its kind means something, such as its key or its turn. */
  goesByName?: boolean;
  /** The place is only the usual one, so it raises doubt about a file that nothing imports, and refuses nothing. */
  isUsual?: boolean;
  /** A runner collects such files, and nothing else depends on one, so it may be renamed or deleted. */
  isCollected?: boolean;
}

export interface NamedFiles {
  /** The keys whose values are paths. Without them, every string that is a script's path. */
  keys?: readonly string[];
  /** Globs of the files that hold them, without extensions. Default: the tool's configs. */
  in?: readonly string[];
  /** The key whose values are folders that the paths start from. Default: the folder of the file. */
  from?: string;
  /** A value is `path.export`. */
  isHandler?: boolean;
  /** Finds the further files that a config includes. Its first group is the path. */
  includes?: RegExp;
}

export interface RouteRule {
  /** A glob of the folder that the URL starts from. */
  from: string;
  prefix?: string;
  /** `folder`: the file's own name is no part of the URL. `dots`: a dot in a name parts segments too. */
  by: "folder" | "file" | "dots";
}

/** The modules that its build keeps out of the browser. */
export interface ServerOnly {
  files: readonly string[];
  /** A module that imports one of these is such a module too. */
  modules?: readonly string[];
  /** Globs of the files that the browser starts from. */
  entries: readonly string[];
  /** The exports of an entry that are cut out of what the browser gets, with the imports that only they use. */
  strippedExports?: readonly string[];
  /** Globs of the files in whose place the browser gets a stub. */
  stubbed?: readonly string[];
}

export interface ClassRule {
  /** The packages that `decorators` come from. */
  packages: readonly string[];
  /** They do not go by the name of what they decorate, and lead to no call by name but those below. */
  decorators: readonly string[];
  /** Those of `decorators` that only describe: if nothing uses what they decorate, they have no effect. */
  describing?: readonly string[];
  /** Its functions that are given a class, and that call only `hooks` and `calls` on it. */
  injectors?: readonly string[];
  /** The methods that it calls by name on every decorated class. A `*` stands for any text. */
  hooks: readonly string[];
  /** Those that it calls on a class that serves as a guard, a pipe or the like. On any other they are ordinary. */
  calls: readonly string[];
}

export interface Generated {
  /** The folder that a fresh clone lacks, with the tsconfig in it. */
  folder: string;
  command: string;
  /** The specifiers that only the generated files declare. A `*` stands for any text. */
  modules: readonly string[];
}

export const HTTP_METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

/** Whether a name is in a list, in which a `*` stands for any text. */
export function isListed(name: string, list: readonly string[] = []): boolean {
  return list.some((entry) => {
    const [start = "", end] = entry.split("*");
    return end === undefined ? name === entry : name.startsWith(start) && name.endsWith(end);
  });
}
