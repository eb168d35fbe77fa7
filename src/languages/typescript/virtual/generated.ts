import type { SourceFile } from "typescript/ast";
import type { Snapshot } from "../../../workspace/snapshot.js";
import type { Host, Table } from "../components/framework.js";

/** A question that a generator asked, and the answer that it got. */
interface Observation {
  ask(state: State): unknown;
  answer: unknown;
}

interface Entry<Value> {
  value: Value;
  observations: Observation[];
}

/** The disk's entry and that of a plan's result take turns, and a chain adds a few more. */
const ENTRIES_PER_KEY = 4;

/** What generators made, kept for as long as all that they read stays the same. */
export class Generated {
  readonly #entries = new Map<unknown, Entry<unknown>[]>();

  get<Value>(key: unknown, state: State, make: (host: Host, files: () => readonly string[]) => Value): Value {
    const entries = this.#entries.get(key) ?? [];
    const holds = ({ observations }: Entry<unknown>): boolean =>
      observations.every(({ ask, answer }) => ask(state) === answer);
    const entry = entries.find(holds) ?? state.record(make);
    this.#entries.set(key, [entry, ...entries.filter((each) => each !== entry)].slice(0, ENTRIES_PER_KEY));
    return entry.value as Value;
  }
}

/** One snapshot, as generators may ask about it. */
export class State {
  readonly #snapshot: Snapshot;
  readonly #generated: Generated;
  readonly #parse: (text: string, isJsx: boolean) => SourceFile;
  readonly #tables = new Map<Table<unknown>, ReadonlyMap<string, unknown>>();
  #listing: string | undefined;

  constructor(snapshot: Snapshot, generated: Generated, parse: (text: string, isJsx: boolean) => SourceFile) {
    this.#snapshot = snapshot;
    this.#generated = generated;
    this.#parse = parse;
  }

  record<Value>(make: (host: Host, files: () => readonly string[]) => Value): Entry<Value> {
    const observations: Observation[] = [];
    const observe = <Answer>(ask: (state: State) => Answer): Answer => {
      const answer = ask(this);
      observations.push({ ask, answer });
      return answer;
    };
    const host: Host = {
      read: (path) => observe((state) => state.#snapshot.tryDocument(path)?.text),
      parse: (text, isJsx = false) => this.#parse(text, isJsx),
      lookUp: (table, key) => {
        observe((state) => JSON.stringify(state.#tableOf(table).get(key)));
        return this.#tableOf(table).get(key);
      },
    };
    const files = (): readonly string[] => {
      observe((state) => (state.#listing ??= state.#snapshot.files().join("\n")));
      return this.#snapshot.files();
    };
    return { value: make(host, files), observations };
  }

  #tableOf<Value>(table: Table<Value>): ReadonlyMap<string, Value> {
    const entries = this.#tables.get(table) ?? this.#generated.get(table, this, (host, files) => table(files(), host));
    this.#tables.set(table, entries);
    return entries as ReadonlyMap<string, Value>;
  }
}
