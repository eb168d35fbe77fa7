const ERROR_CODES = {
  E_INTERNAL: "E1000",
  E_APPLY_FAILED: "E1000",
  E_ROLLBACK_CONFLICT: "E1000",
  E_INVALID_ARGUMENT: "E1001",
  E_INVALID_NODE_ID: "E1001",
  E_INVALID_NAME: "E1001",
  E_INVALID_DIRECTION: "E1001",
  E_AMBIGUOUS_SYMBOL: "E1001",
  E_NO_WORKSPACE: "E1001",
  E_SYMBOL_NOT_METHOD: "E1001",
  E_NOT_CALLABLE: "E1001",
  E_NOT_IMPLEMENTABLE: "E1001",
  E_BODY_EXTRACTION_FAILED: "E1001",
  E_RENAME_REJECTED: "E1001",
  E_NAME_CONFLICT: "E1001",
  E_UNSAFE_REFACTORING: "E1001",
  E_STILL_REFERENCED: "E1001",
  E_ALREADY_EXISTS: "E1001",
  E_STALE_PLAN: "E1001",
  E_VERIFICATION_FAILED: "E1001",
  E_VALIDATION_FAILED: "E1001",
  E_LIMIT_EXCEEDED: "E1001",
  E_FILE_NOT_FOUND: "E1002",
  E_NO_LANGUAGE_SERVER: "E1003",
  E_LANGUAGE_SERVER: "E1003",
  E_TIMEOUT: "E1004",
  E_WORKSPACE_LOCKED: "E1004",
  E_CANCELLED: "E1004",
  E_PERMISSION_DENIED: "E1005",
  E_OUTSIDE_WORKSPACE: "E1005",
  E_SYMBOL_NOT_FOUND: "E1006",
  E_PLAN_NOT_FOUND: "E1006",
  E_NOT_FOUND: "E1006",
  E_NOT_SUPPORTED: "E1007",
  E_NO_CALL_HIERARCHY: "E1007",
  E_INVALID_PLAN: "E1008",
  E_INVALID_CONFIG: "E1008",
  E_UNSUPPORTED_ENCODING: "E1008",
} as const;

export type ErrorName = keyof typeof ERROR_CODES;

export interface ErrorBody {
  code: string;
  name: ErrorName;
  message: string;
  details: Record<string, unknown>;
}

/** The only error that leaves the engine. Its message names the cause and the remedy. */
export class MortiseError extends Error {
  override readonly name: ErrorName;
  readonly code: string;
  readonly details: Record<string, unknown>;

  constructor(name: ErrorName, message: string, details: Record<string, unknown> = {}, options?: ErrorOptions) {
    super(message, options);
    this.name = name;
    this.code = ERROR_CODES[name];
    this.details = details;
  }

  /** The same error, with more to say. */
  adding(sentences: string, details: Record<string, unknown>): MortiseError {
    const { name, message, cause } = this;
    return new MortiseError(name, `${message} ${sentences}`, { ...this.details, ...details }, cause ? { cause } : {});
  }

  toJSON(): ErrorBody {
    return { code: this.code, name: this.name, message: this.message, details: this.details };
  }
}

/** The `ENOENT`-style code of a failed system call. */
export function systemErrorCode(error: unknown): string | undefined {
  if (error instanceof MortiseError) return undefined;
  const code = (error as { code?: unknown } | null | undefined)?.code;
  return typeof code === "string" ? code : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What the machine has run out of, by the code of the system call that found out. */
const SHORTAGES: Record<string, string> = {
  ENOSPC: "The disk is full. Free some space",
  EDQUOT: "The disk quota is used up. Free some space",
  EFBIG: "A file would be larger than the system allows. Raise that limit",
  EMFILE: "Too many files are open. Raise that limit (ulimit -n)",
  ENFILE: "Too many files are open on this machine. Close some programs",
  ENOMEM: "The machine is out of memory. Close some programs",
};

export function toMortiseError(error: unknown): MortiseError {
  if (error instanceof MortiseError) return error;
  const message = messageOf(error);
  const wrap = (name: ErrorName, text: string): MortiseError => new MortiseError(name, text, {}, { cause: error });
  if (["EACCES", "EPERM", "EROFS"].includes(systemErrorCode(error) ?? "")) {
    return wrap("E_PERMISSION_DENIED", `${message}. Check the permissions of that path.`);
  }
  const shortage = SHORTAGES[systemErrorCode(error) ?? ""];
  if (shortage) return wrap("E_LIMIT_EXCEEDED", `${shortage}, and try again. The system said: ${message}.`);
  if (error instanceof RangeError && message.includes("call stack")) {
    return wrap(
      "E_LIMIT_EXCEEDED",
      'The input is nested too deeply to analyse. Simplify it, or list it under "ignore".',
    );
  }
  return wrap("E_INTERNAL", `Unexpected failure: ${message}. Set MORTISE_DEBUG=1 for a stack trace to report.`);
}
