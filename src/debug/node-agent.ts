// Loaded into the debugged program before its own code. A session on the program's own thread is answered at once,
// so all of this is synchronous, and the program never runs on between a pause and its note.
import fs from "node:fs";
import { type Debugger, type Runtime, Session } from "node:inspector";
import { fileURLToPath, pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { type Frame, localsOf, MAX_FRAMES } from "./debugger.js";
import type { AgentNote, AgentOrders } from "./node.js";

const COMMONJS_PARAMETERS = ["exports", "require", "module", "__filename", "__dirname"];
const BLOCK_SCOPES = ["block", "catch"];
const OUTERMOST_SCOPES = ["local", "module"];
/** Neither getters nor custom inspectors are called, so looking changes nothing. */
const PRINTING = {
  depth: 2,
  breakLength: Number.POSITIVE_INFINITY,
  compact: true,
  customInspect: false,
  maxStringLength: 1000,
};

// The program may replace these, as a test's mocks do.
const { openSync, readFileSync, writeSync } = fs;

class Agent {
  readonly #session = new Session();
  readonly #orders: AgentOrders;
  readonly #notes: number;
  readonly #urls = new Map<string, string>();
  readonly #breakpointIds: (string | undefined)[];
  readonly #printerId: string | undefined;
  #pauses = 0;

  constructor(orders: AgentOrders) {
    this.#orders = orders;
    this.#notes = openSync(orders.notesFile, "a");
    this.#session.connect();
    this.#session.on("Debugger.scriptParsed", ({ params }) => this.#urls.set(params.scriptId, params.url));
    this.#session.on("Debugger.breakpointResolved", ({ params: { breakpointId, location } }) =>
      this.#note({ stop: this.#breakpointIds.indexOf(breakpointId), boundLine: location.lineNumber + 1 }),
    );
    this.#session.on("Debugger.paused", ({ params }) => this.#onPause(params));
    this.#ask("Debugger.enable");
    this.#printerId = this.#handleOf(printScope);
    this.#breakpointIds = orders.stops.map(({ file, line, condition }) => {
      const params = { urlRegex: patternFor(file), lineNumber: line - 1, condition };
      return this.#ask<Debugger.SetBreakpointByUrlReturnType>("Debugger.setBreakpointByUrl", params)?.breakpointId;
    });
  }

  #onPause({ callFrames, hitBreakpoints = [] }: Debugger.PausedEventDataType): void {
    try {
      const [top] = callFrames;
      // A debugger statement pauses too.
      if (!top || hitBreakpoints.length === 0) return;
      const frames = callFrames.map((frame) => this.#frameOf(frame)).filter(({ file }) => !file.startsWith("node:"));
      this.#note({ pause: { frames: frames.slice(0, MAX_FRAMES), locals: localsOf(this.#variablesOf(top)) } });
      if (++this.#pauses >= this.#orders.maxPauses) this.#ask("Debugger.setBreakpointsActive", { active: false });
    } finally {
      this.#ask("Debugger.resume");
    }
  }

  #frameOf({ functionName, location }: Debugger.CallFrame): Frame {
    const url = this.#urls.get(location.scriptId) ?? "";
    const file = url.startsWith("file:") ? fileURLToPath(url) : url;
    return { name: functionName || "<anonymous>", file, line: location.lineNumber + 1 };
  }

  #variablesOf({ scopeChain }: Debugger.CallFrame): [string, string][] {
    const outside = scopeChain.findIndex(({ type }) => !BLOCK_SCOPES.includes(type));
    const scopes = scopeChain.slice(0, outside + Number(OUTERMOST_SCOPES.includes(scopeChain[outside]?.type ?? "")));
    return scopes.flatMap(({ object: { objectId } }) => {
      const answer = this.#ask<Runtime.CallFunctionOnReturnType>("Runtime.callFunctionOn", {
        objectId,
        functionDeclaration: "function (print) { return print(this); }",
        arguments: [{ objectId: this.#printerId }],
        returnByValue: true,
        silent: true,
      });
      return Array.isArray(answer?.result.value) ? (answer.result.value as [string, string][]) : [];
    });
  }

  /** The inspector's id for one of our own values. It can only be named through a global, which goes again. */
  #handleOf(value: unknown): string | undefined {
    Reflect.set(globalThis, "mortiseHandle", value);
    const answer = this.#ask<Runtime.EvaluateReturnType>("Runtime.evaluate", { expression: "mortiseHandle" });
    Reflect.deleteProperty(globalThis, "mortiseHandle");
    return answer?.result.objectId;
  }

  #ask<Answer>(method: string, params: object = {}): Answer | undefined {
    let answer: Answer | undefined;
    this.#session.post(method, params, (error, result) => {
      if (!error) answer = result as Answer;
    });
    return answer;
  }

  #note(note: AgentNote): void {
    writeSync(this.#notes, `${JSON.stringify(note)}\n`);
  }
}

function printScope(scope: Record<string, unknown>): [string, string][] {
  const names = Object.keys(scope);
  const isCommonJs = COMMONJS_PARAMETERS.every((name) => names.includes(name));
  return names.flatMap((name): [string, string][] => {
    try {
      return isCommonJs && COMMONJS_PARAMETERS.includes(name) ? [] : [[name, inspect(scope[name], PRINTING)]];
    } catch {
      // Its declaration has not run yet.
      return [];
    }
  });
}

/** Node's two loaders escape different characters of a file's URL, and an import may add a query. */
function patternFor(file: string): string {
  const characters = [...decodeURIComponent(pathToFileURL(file).pathname)].map((character) => {
    if (/[\w/]/.test(character)) return character;
    const escaped = Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&");
    return `(?:${character.replace(/[\\^$.*+?()[\]{}|]/, "\\$&")}|${escaped})`;
  });
  return `^(?:file://)?${characters.join("")}(?:[?#].*)?$`;
}

const ordersFile = process.env.MORTISE_DEBUG_ORDERS;
// What the program starts in turn runs as it would without a debugger.
delete process.env.MORTISE_DEBUG_ORDERS;
process.execArgv = process.execArgv.filter((flag) => flag !== `--import=${import.meta.url}`);

/** Exported to keep it from being collected. */
export const agent = ordersFile ? new Agent(JSON.parse(readFileSync(ordersFile, "utf8"))) : undefined;
