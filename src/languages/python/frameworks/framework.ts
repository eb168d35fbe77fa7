// What a framework loads, calls and finds by name. Each `Names` is a list of words, in which `*` stands for any text.

export type Names = string;

export interface Framework {
  name: string;
  /** The pages of its docs that state these conventions. */
  docs: readonly string[];
  /** The top-level packages that the entry covers, its usual extensions among them. */
  packages: Names;
  /** By the last name of each, as `route` in `@app.route("/")`. The first rule that fits holds. */
  decorators?: readonly DecoratorRule[];
  bases?: readonly BaseRule[];
  /** Calls that only make a value, so that it does not matter when they run. */
  values?: Names;
  /** Calls and keywords whose string is the dotted path of a module, or of something in one. */
  importers?: Names;
  /** Calls that take a module's `__name__` only to find these folders beside it, or those that `*_folder` names. */
  folders?: Readonly<Record<string, Names>>;
  /** Calls that call their first argument with the keywords that follow. */
  forwarders?: Names;
  /** Calls that pair a URL pattern with a view. */
  routes?: Names;
  /** Calls and template tags that build a URL from the label of a route and its parameters. */
  links?: Names;
  /** Calls whose keywords and strings are paths of a model's fields, as `author__name`. */
  queries?: Names;
  /** Calls that set the fields of a model from the keys of a dictionary. */
  updates?: Names;
  /** Calls that give instances of the model at the head of the expression, or in their first argument. */
  fetches?: { one: Names; many: Names };
  /** Names that stand for objects of the application, such as its user. */
  proxies?: Names;
  /** Fields that refer to another model, which a string may name. */
  relations?: Names;
  /** Attributes of a class whose strings name its members, or those of its model. */
  memberLists?: Names;
  /** Top-level names that it reads from any module that has the first of them. */
  globals?: Names;
  /** It reads each name in capitals from a module of settings. */
  readsSettings?: true;
  /** The modules that it finds by their place. */
  modules?: readonly ModuleRule[];
  /** The folders of a package in which it finds other files. */
  dataFolders?: readonly DataFolder[];
  setUp?: SetUpRule;
  /** Its templates read the members of what they are given. */
  rendersTemplates?: true;
}

export interface DecoratorRule {
  names: Names;
  /** `wraps` only gives a new object. `registers` keeps the definition, so its module must still be loaded. */
  effect: "wraps" | "registers";
  /** It keeps definitions under their own keys, so their order does not matter. */
  isUnordered?: true;
  /** The function's name becomes a label, unless the decorator is given one by `keyword`, or else by position. */
  label?: { kind: LabelKind; keyword: string; isPositional?: true };
  /** Its first argument is a URL pattern that spells parameters. With `request`, clients send the others by name. */
  parameters?: "pattern" | "request";
  /** The parameters that it may pass by name. It passes the others by position. */
  keywords?: Names;
  /** It passes the request first and by position, whatever `keywords` says. */
  takesRequest?: true;
  /** The name of a route ends in that of the function, unless this keyword gives another. */
  routeName?: string;
  /** Each of its keywords fills the parameter of that name, and its other arguments fill the last parameters. */
  fillsParameters?: true;
  /** Its strings name fields of the class around it. */
  namesFields?: true;
}

/** A task's label holds its module's name too. `public` is one that only outsiders use, such as a command. */
export type LabelKind = "endpoint" | "task" | "template" | "fixture" | "public";

export interface BaseRule {
  names: Names;
  /** The rule holds only for a class that passes this keyword, as in `class Hero(SQLModel, table=True)`. */
  option?: string;
  /** `builds` only makes the class. `registers` keeps it, so its module must still be loaded. */
  effect: "builds" | "registers";
  /** It keeps classes under their own keys, so their order does not matter. */
  isUnordered?: true;
  /** Members that it finds by name, besides those that it declares. */
  hooks?: Names;
  /** It passes its hooks, and `dispatch`, the request first and by position. */
  takesRequest?: true;
  /** It calls any method whose name it is given, and tells its code which one by that name. */
  dispatchesByName?: true;
  /** Members whose names it builds from a field's, which `*` stands for. */
  fieldHooks?: Names;
  /** Where the names of its fields live on: as columns, or in what is sent and received. */
  stores?: "database" | "wire";
  /** Whatever else it is, its fields are sent and received, and are filled from the attributes of any object. */
  isSchema?: true;
  /** The keywords by which a field gives its stored name itself. */
  storedAs?: Names;
  /** The class's own name gives that of a table, unless it sets one of these. */
  tableAs?: Names;
  /** It fills each field from the environment variable of that name, in capitals. */
  readsEnvironment?: true;
  /** It is an enumeration that makes a label of each member's name, unless the member gives one. */
  labelsMembers?: true;
  /** What else it names after the class. */
  derives?: string;
}

export interface DataFolder {
  names: Names;
  /** The paths in it that are found although no code spells them. */
  unspelled?: RegExp;
}

/** It imports some modules before it is ready, and some code cannot run until then. */
export interface SetUpRule {
  package: string;
  /** Its functions that set it up. */
  starts: Names;
  /** A name that marks a module of settings. */
  settings: string;
  /** A setting whose dotted paths it imports first. */
  namesEarlyCode: string;
  /** Its own modules that cannot be imported before. */
  modules: Names;
  /** Its functions that cannot be called before. */
  calls: Names;
}

export interface ModuleRule {
  /** Matches the end of a path. */
  path: RegExp;
  /** What it is to the framework, as "a management command". */
  role: string;
  /** The top-level names that are read from it. */
  reads?: Names;
  /** It is searched for the classes that have one of these bases. */
  findsHeirsOf?: Names;
  /** Its place counts only in a folder that holds one of these too. */
  beside?: Names;
  /** The folder around it gives an app its label. */
  labelsApp?: true;
  /** It records the past, and so is never edited for a new name. */
  isMigration?: true;
}

const patterns = new Map<Names, RegExp>();

export function isAmong(names: Names | undefined, name: string): boolean {
  if (!names) return false;
  const source = (): string => names.trim().replaceAll(".", "\\.").replaceAll("*", ".*").replace(/\s+/g, "|");
  const pattern = patterns.get(names) ?? new RegExp(`^(${source()})$`);
  patterns.set(names, pattern);
  return pattern.test(name);
}
