import { type Message, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver-protocol/node";
import type { ServerProcess } from "../lsp/server-process.js";
import { MortiseError } from "../workspace/errors.js";

type DapMessage =
  | { type: "request"; seq: number; command: string; arguments: unknown }
  | { type: "response"; request_seq: number; success: boolean; message?: string; body: unknown }
  | { type: "event"; event: string; body: unknown };

/** Speaks the Debug Adapter Protocol, whose messages are framed as a language server's are. */
export class DapClient {
  readonly #writer: StreamMessageWriter;
  readonly #pending = new Map<number, { resolve(body: unknown): void; reject(error: Error): void }>();
  readonly #listeners = new Map<string, (body: unknown) => void>();
  #sequence = 0;
  #failure: MortiseError | undefined;

  constructor(adapter: ServerProcess) {
    this.#writer = new StreamMessageWriter(adapter.input);
    const reader = new StreamMessageReader(adapter.output);
    reader.partialMessageTimeout = 0;
    reader.listen((message) => this.#receive(message as unknown as DapMessage));
    void adapter.ended.then(() => {
      this.#failure = failure(`it ended with ${adapter.ending}. ${adapter.stderr}`);
      for (const { reject } of this.#pending.values()) reject(this.#failure);
    });
  }

  request<Body>(command: string, args: object = {}): Promise<Body> {
    if (this.#failure) return Promise.reject(this.#failure);
    return new Promise((resolve, reject) => {
      const sequence = this.#send({ type: "request", command, arguments: args });
      this.#pending.set(sequence, { resolve: (body) => resolve(body as Body), reject });
    });
  }

  /** Listens for an event, or for a request from the adapter, which is then answered with success. */
  on<Body>(name: string, listener: (body: Body) => void): void {
    this.#listeners.set(name, (body) => listener(body as Body));
  }

  next<Body>(name: string): Promise<Body> {
    return new Promise((resolve) => this.on(name, resolve));
  }

  #receive(message: DapMessage): void {
    if (message.type === "event") {
      this.#listeners.get(message.event)?.(message.body);
    } else if (message.type === "request") {
      const { seq, command } = message;
      this.#listeners.get(command)?.(message.arguments);
      this.#send({ type: "response", request_seq: seq, command, success: this.#listeners.has(command), body: {} });
    } else {
      const pending = this.#pending.get(message.request_seq);
      this.#pending.delete(message.request_seq);
      if (message.success) pending?.resolve(message.body);
      else pending?.reject(failure(message.message ?? "it refused a request"));
    }
  }

  #send(message: object): number {
    const seq = ++this.#sequence;
    // A failed write means that the adapter has gone, which its end reports.
    this.#writer.write({ seq, ...message } as unknown as Message).catch(() => undefined);
    return seq;
  }
}

function failure(reason: string): MortiseError {
  return new MortiseError("E_LANGUAGE_SERVER", `The debugger failed: ${reason.trim()}`);
}
