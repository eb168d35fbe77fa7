import { type Declaration, kebabKind } from "./declaration.js";

/** A declaration with its address. */
export interface FileSymbol extends Omit<Declaration, "children" | "shorthands"> {
  path: string;
  /** Such as `Users.find`. */
  qualifiedName: string;
  /** The qualified name of what holds it. */
  container: string | undefined;
  /** `kind:path:qualifiedName`, and `#n` among equal names. It resolves back to this symbol. */
  nodeId: string;
  parent: FileSymbol | undefined;
  children: FileSymbol[];
}

/** The symbols of one file. */
export class FileSymbols {
  readonly roots: FileSymbol[];
  /** In source order, each parent before its children. */
  readonly all: FileSymbol[] = [];
  /** See `Declaration.shorthands`. They are in no other list. */
  readonly shorthands: FileSymbol[] = [];
  readonly #byQualifiedName = new Map<string, FileSymbol[]>();

  constructor(path: string, outline: readonly Declaration[]) {
    this.roots = outline.map((declaration) => this.#add(path, declaration, undefined));
    for (const equals of this.#byQualifiedName.values()) {
      if (equals.length > 1) number(equals);
    }
  }

  /** What `name` can mean: the best tier that has a match, where a whole qualified name beats its ending. */
  named(name: string): FileSymbol[] {
    return bestMatches(this.matching(name), name);
  }

  /** Each symbol whose qualified name is `name` or ends with it. */
  matching(name: string, among = this.all): FileSymbol[] {
    return among.filter(({ qualifiedName }) => qualifiedName === name || qualifiedName.endsWith(`.${name}`));
  }

  withQualifiedName(name: string): readonly FileSymbol[] {
    return this.#byQualifiedName.get(name) ?? [];
  }

  /** The symbol whose name covers or ends at the offset. */
  withNameAt(offset: number): FileSymbol | undefined {
    return this.all.find(({ nameSpan }) => nameSpan.start <= offset && offset <= nameSpan.end);
  }

  /** The innermost symbol around the offset that passes the test. */
  enclosing(offset: number, accepts: (symbol: FileSymbol) => boolean = () => true): FileSymbol | undefined {
    return this.all.findLast((symbol) => symbol.span.start <= offset && offset < symbol.span.end && accepts(symbol));
  }

  #add(path: string, declaration: Declaration, parent: FileSymbol | undefined, isShorthand = false): FileSymbol {
    const container =
      parent && declaration.owner
        ? `${parent.qualifiedName}.${declaration.owner}`
        : (declaration.owner ?? parent?.qualifiedName);
    const qualifiedName = container === undefined ? declaration.name : `${container}.${declaration.name}`;
    const nodeId = `${kebabKind(declaration.kind)}:${path}:${qualifiedName}`;
    const { name, kind, span, nameSpan, detail, noun, isLocal, isImport, owner, mergeKey } = declaration;
    // Spelled out, since a spread takes ten times as long.
    const symbol: FileSymbol = {
      name,
      kind,
      span,
      nameSpan,
      detail,
      noun,
      isLocal,
      isImport,
      owner,
      mergeKey,
      path,
      qualifiedName,
      container,
      nodeId,
      parent,
      children: [],
    } satisfies Record<keyof FileSymbol, unknown>;
    if (isShorthand) return symbol;
    this.all.push(symbol);
    for (const member of declaration.shorthands ?? []) this.shorthands.push(this.#add(path, member, symbol, true));
    const equals = this.#byQualifiedName.get(qualifiedName);
    if (equals) equals.push(symbol);
    else this.#byQualifiedName.set(qualifiedName, [symbol]);
    symbol.children = declaration.children.map((child) => this.#add(path, child, symbol));
    return symbol;
  }
}

/** Locals come last and leave the others' IDs alone, so an outline without them gives the same IDs. */
function number(equals: FileSymbol[]): void {
  equals.sort((a, b) => Number(a.isLocal === true) - Number(b.isLocal === true));
  const isAlone = equals.filter(({ isLocal }) => !isLocal).length === 1;
  for (const [index, symbol] of equals.entries()) if (symbol.isLocal || !isAlone) symbol.nodeId += `#${index + 1}`;
}

/** Of the symbols that match `name`, those that a user means most plainly. */
export function bestMatches(matches: readonly FileSymbol[], name: string): FileSymbol[] {
  const tierOf = ({ qualifiedName, isImport, isLocal }: FileSymbol): number => {
    if (isImport) return 1;
    return qualifiedName === name && (!isLocal || name.includes(".")) ? 0 : 2;
  };
  const best = matches.reduce((lowest, symbol) => Math.min(lowest, tierOf(symbol)), 2);
  return matches.filter((symbol) => tierOf(symbol) === best);
}
