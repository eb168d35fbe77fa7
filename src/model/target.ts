import { MortiseError } from "../workspace/errors.js";
import type { FileSpan } from "../workspace/text-file.js";
import type { SymbolKind } from "./declaration.js";
import type { FileSymbol } from "./file-symbols.js";

/** The symbol that a call is about. */
export interface Target {
  name: string;
  kind: SymbolKind;
  /** The name that the caller pointed at: a use, or the declaration. */
  site: FileSpan;
  /** Undefined where it is declared outside the workspace, or nowhere. */
  symbol: FileSymbol | undefined;
  atDeclaration: boolean;
  resolvedVia: "flowspaceId" | "symbolName" | "position";
}

/** For refactorings that edit the declaration. */
export function declarationOf({ name, symbol }: Target): FileSymbol {
  if (symbol) return symbol;
  throw new MortiseError(
    "E_UNSAFE_REFACTORING",
    `${name} is not declared in this workspace, so it cannot be changed here. Refactor it where it is declared.`,
  );
}
