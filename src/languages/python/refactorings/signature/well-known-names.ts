const words = (list: string): string[] => list.trim().split(/\s+/);

/** By name, the standard module that a type or value of that name is commonly imported from. */
export const STANDARD_NAMES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    typing: "Annotated Any Callable Dict FrozenSet IO List Literal Optional Set TextIO Tuple Type Union",
    "collections.abc": "Awaitable Collection Generator Iterable Iterator Mapping MutableMapping Sequence",
    datetime: "timedelta timezone",
    decimal: "Decimal",
    pathlib: "Path",
    uuid: "UUID",
  }).flatMap(([module, names]) => words(names).map((name) => [name, module] as const)),
);
