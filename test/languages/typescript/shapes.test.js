import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";
import { TS_PROJECT, treeAfter } from "../../support/workspace.js";

// Each row is a module. Its first NOTE is renamed, and each row has another name in that word's place.
const OPTIONS = "interface Options { id: number; NOTE?: string }";
const VALUE = 'const value = { id: 1, NOTE: "n" };';
const USER = 'interface User { NOTE: string }\nconst user: User = { NOTE: "n" };';
const JOB = "class Backup { NOTE() {} }\ninterface Job { NOTE(): void }";

const fluent = (name) => [..."abcdefgh"].map((each) => `${each}() { return new ${name}<[T, "${each}"]>(); }`).join(" ");

/** Every NOTE must change, though the checker holds them apart. */
const FOLLOWED = {
  "an override's result": `${OPTIONS} ${VALUE}
    abstract class Base { abstract make(): Options }
    class Heir extends Base { make() { return value; } }`,
  "the constraint of a base class": `${OPTIONS}
    interface Mine { id: number; NOTE: string }
    class Store<T extends Options> { all: T[] = [] }
    class MyStore extends Store<Mine> {}`,
  "the constraint of an alias": `${OPTIONS} type List<T extends Options> = T[]; let all: List<{ id: 1; NOTE: "n" }>;`,
  "an overload": `${OPTIONS}
    function show(options: Options): void;
    function show(given: { id: number; NOTE?: string } | string) {}`,
  "a spread argument": `${OPTIONS} ${VALUE} const run = (n: number, o: Options) => o; run(...([1, value] as const));`,
  "a spread set": `${OPTIONS} ${VALUE} const all: Options[] = []; all.push(...new Set([value]));`,
  "a generic class inside itself": `${OPTIONS} ${VALUE}
    class Cell<T> { constructor(public held: T) {} show() {} } interface Box<T> { held: T; show(): void }
    const cells = new Cell(new Cell(value)); const boxes: Box<Box<Options>> = cells;`,
  "a tagged template": `${OPTIONS} ${VALUE} const tag = (_: unknown, o: Options) => o; tag\`\${value}\`;`,
  "a default in a pattern": `${OPTIONS} ${VALUE} function run({ o = value }: { o?: Options }) {}`,
  "a declared this": `${OPTIONS} function run(this: Options, n: number) {} ({ id: 1, NOTE: "n", run }).run(1);`,
  "two dictionaries": `${OPTIONS} ${VALUE}
    declare const mine: Record<string, typeof value>;
    const all: { [key: string]: Options } = mine;`,
  "fluent classes that make new types without end": `${OPTIONS} ${VALUE}
    class Base<T> { ${fluent("Base")} get(): Options { return { id: 1 }; } }
    class Heir<T> extends Base<T> { ${fluent("Heir")} get() { return value; } }`,
  "a choice of keys": `const all = { NOTE: 1, other: 2 }; all[Date.now() > 0 ? "NOTE" : "other"];`,
  "a shape that picks from a union": `type Shape = { NOTE: 1; side: 2 } | { size: 3 };
    type Square = Extract<Shape, { NOTE: 1 }>;`,
};

const DOUBTED = {
  "a type guard on unknown": `${JOB} const all: unknown[] = [new Backup()];
    const isJob = (value: unknown): value is Job => value !== null;`,
  "a registry with a generic getter": `${JOB} const all = new Map<string, unknown>(); all.set("a", new Backup());
    const get = <T>(key: string) => all.get(key) as T; get<Job>("a").NOTE();`,
  "a class that is kept as any": `${JOB} const all: Record<string, any> = { a: Backup }; const job: Job = new all.a();`,
  "an untyped bus": `${USER} declare const emit: (value: any) => void, on: (hear: (value: any) => void) => void;
    emit(user); on((heard: { NOTE: string }) => heard.NOTE);`,
  "a thrown value": `class Refusal { NOTE = 1 } interface Failure { NOTE?: number }
    try { throw new Refusal(); } catch (error) { (error as Failure).NOTE; }`,
  "a cast from a base": `class Leaf extends Part { NOTE = 1 } interface Weighed { kind: 1; NOTE?: number }
    const parts: Part[] = [new Leaf()]; parts.map((each) => (each as Weighed).NOTE);`,
  "an event's detail": `${USER} dispatchEvent(new CustomEvent("a", { detail: user }));
    addEventListener("a", (event) => (event as CustomEvent<{ NOTE: string }>).detail.NOTE);`,
  "a dictionary": `const mine = { NOTE: 1 }; const all: { [key: string]: number } = mine; all.NOTE;`,
  "a record": `const mine = { NOTE: 1 }; const all: Record<string, number> = mine; all.NOTE;`,
  "a base that lists its keys": "class Heir extends Listed { NOTE = 1 }",
  "a narrower type that is serialized": `${VALUE} const all: { id: number }[] = []; all.push(value); JSON.stringify(all);`,
  "a generic class that serializes": `${USER}
    class Cache<T> { all: T[] = []; dump() { return JSON.stringify(this.all); } } new Cache<User>().all.push(user);`,
  "an interface that takes anything": `${USER} declare const store: { put(value: unknown): void }; store.put(user);`,
  "a result without a type": `${USER} export function load(): unknown { return user; }`,
  "an untyped callback": `${USER} const dump = (value: unknown) => JSON.stringify(value); [user].map(dump);`,
  "a callback of the platform": `${USER} [user].map(Object.keys);`,
  "a list of anything": `${USER} const all: unknown[] = []; all.push(user); JSON.stringify(all);`,
  "a wrapper that is returned": `${USER} const wrap = (data: unknown) => ({ data }); JSON.stringify(wrap(user));`,
  "a variable that is cast to any": `${USER} const raw = user as any; JSON.stringify({ raw });`,
  "two calls of one untyped function": `${USER}
    const same = (value: any) => value; const mine = user, a = same(mine), b = same(mine); JSON.stringify(a);`,
  "a fallback": `${USER} const send = (body?: object) => JSON.stringify(body ?? {}); send(user);`,
  "a spread of a dictionary": `${USER}
    const query = (all: Record<string, string>) => Object.keys({ page: "1", ...all }); query({ ...user });`,
  "the elements of a generic list": `${USER}
    const heads = <T extends object>(rows: T[]) => rows.map((row) => Object.keys(row)); heads([user]);`,
  "a walk to any depth": `${USER}
    const keys = (all: any): string[] => Object.keys(all).flatMap((key) => keys(all[key])); keys({ a: { user } });`,
  "the result of toJSON": "class Money { toJSON() { return { NOTE: 1 }; } }",
  "a proxy": "interface Api { NOTE(): void } new Proxy({} as Api, { get: (_, key) => () => key }).NOTE();",
  "the groups of a match": 'interface Date { NOTE: string } /(?<NOTE>.)/.exec("")?.groups as unknown as Date;',
  "defaults under parsed data": 'const defaults = { NOTE: 1 }; const all = { ...defaults, ...JSON.parse("") };',
  "fields that parsed data fills": 'class Settings { NOTE = 1; load() { Object.assign(this, JSON.parse("")); } }',
  "a guard for data that is made elsewhere": `${USER} const isUser = (value: unknown): value is User => value !== null;`,
  "a cast of an untyped parameter": `${USER} const read = (value: unknown) => (value as User).NOTE;`,
  "a key that is shown": `${USER} const label = (key: keyof User | "id") => \`field \${key}\`; label("NOTE");`,
  "a list of keys that is joined": `${OPTIONS} const columns: (keyof Options)[] = ["NOTE"]; columns.join();`,
  "a key that is sent": `${OPTIONS}
    const sort: { by: keyof Options } = { by: "NOTE" }; new URLSearchParams({ sort: sort.by });`,
  "a key that comes from outside": `const LABELS = { NOTE: 1, other: 2 };
    LABELS[(JSON.parse("") as { status: keyof typeof LABELS }).status];`,
};

const UNRELATED = {
  "a cast to a sibling": `class Leaf extends Part { NOTE = 1 } class Twig extends Part { NOTE = 2; buds = 3 }
    const parts: Part[] = [new Leaf()]; parts.map((each) => (each as Twig).NOTE);`,
  "a cast that asks for more": `class Backup { NOTE() {} } interface Job { NOTE(): void; stop(): void }
    const all: unknown[] = [new Backup()]; (all[0] as Job).NOTE();`,
  "a namesake that is never lost": `${JOB} new Backup().NOTE(); declare const value: unknown; (value as Job).NOTE();`,
  "a part of a wrapper that does not hold it": `${USER}
    function note(value: unknown) { const entry = { value, tags: {} }; return Object.keys(entry.tags); } note(user);`,
  "a key that only finds its member": `${OPTIONS}
    const read = (all: Options, key: keyof Options) => all[key]; read({ id: 1 }, "NOTE");`,
  "a value that comes back as it left": `${USER} const all: unknown[] = [user]; (all[0] as User).NOTE;`,
  "a dictionary that it never becomes": `${USER} declare const params: Record<string, string>; params.NOTE;`,
  "a callback that only tests": `${USER} const isSet = (value: unknown) => value !== null; [user].filter(isSet);`,
};

const BASES = `export class Part { kind = 1 as const }
export class Listed { keys() { return Object.keys(this); } }\n`;

async function* renames(rows) {
  const sources = Object.values(rows).map((text, index) => text.replaceAll("NOTE", `note${index}x`));
  const files = { ...TS_PROJECT, "bases.ts": BASES };
  for (const [index, text] of sources.entries())
    files[`row${index}.ts`] = `${text}\nimport { Listed, Part } from "./bases.js";\n`;
  const { root, call } = openSession(files);
  for (const [index, title] of Object.keys(rows).entries()) {
    const [path, name] = [`row${index}.ts`, `note${index}x`];
    const place = { path, line: 1, character: sources[index].indexOf(name) };
    const plan = await call("rename_plan", { ...place, new_name: "fresh" });
    const text = (await treeAfter(root, files, plan))[path];
    yield { title, status: plan.verification.status, isLeft: text.includes(name) };
  }
}

test("a member is followed wherever two types meet", async () => {
  for await (const { title, ...outcome } of renames(FOLLOWED))
    expect.soft(outcome, title).toEqual({ status: "passed", isLeft: false });
});

test("a member that outlives its type is a gap", async () => {
  for await (const { title, status } of renames(DOUBTED)) expect.soft(status, title).toBe("partial");
});

test("an option in a stranger's file bears only on a type that an untyped value reaches", async () => {
  const { call } = openSession({
    ...TS_PROJECT,
    "server.ts": "declare function ask(options: unknown): void;\nask({ accept: 1, retries: 2 });\nexport {};\n",
    "upload.ts": "export interface Upload { accept: string }\n",
    "client.ts": `interface Client { retries: number; start(): void }
      declare const get: (key: string) => any;
      export const client: Client = get("client");`,
  });
  const statusOf = async (symbol) => (await call("rename_plan", { symbol, new_name: "fresh" })).verification.status;
  expect([await statusOf("Upload.accept"), await statusOf("Client.retries")]).toEqual(["passed", "partial"]);
});

test("a lost value casts no doubt where it cannot arrive", async () => {
  for await (const { title, status } of renames(UNRELATED)) expect.soft(status, title).toBe("passed");
});
