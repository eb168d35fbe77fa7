import { expect, test } from "vitest";
import { openSession } from "../../support/cases.js";

const LIBRARY = {
  "package.json": '{ "type": "module" }\n',
  "tsconfig.json": JSON.stringify({
    compilerOptions: {
      strict: true,
      module: "nodenext",
      lib: ["es2022"],
      types: [],
      experimentalDecorators: true,
      jsx: "react",
    },
  }),
  "node_modules/kit/package.json": '{ "name": "kit", "types": "index.d.ts" }',
  "node_modules/kit/index.d.ts": `
    export declare class View { draw(): void }
    export declare function send(body: unknown): void;
    export declare function json<Body>(body: Body): void;
    export declare function spy(object: object, key: string): void;
    export declare function test(title: string, body: () => void): void;
    export declare function lazy(load: () => Promise<{ default: unknown }>): void;
    export declare function Part(meta: { tag: string; template?: string; host?: Record<string, string> }): ClassDecorator;
    export declare function Table(name?: string): ClassDecorator;
    export declare function Column(type?: string): PropertyDecorator;
    export declare function Get(path?: string): MethodDecorator;
    export declare function Query(): MethodDecorator;
    export declare function Body(): ParameterDecorator;
    export declare function post<Data>(url: string, data: Data): void;
    export declare function put<Action>(action: Action): { action: Action };
    export declare function sheet<Row>(rows: Row[]): string;
    export declare function csv(rows: any[]): string;
    export declare function sum<Row>(rows: Row[], of: (row: Row) => number): number;
    export declare function effect(run: () => void, dependencies: readonly unknown[]): void;
    export declare function request(options: Options): void;
    export interface Options { json?: unknown; retry?: { context?: any }; first?: object[] }
    export declare class Outbox<Data> { add(data: Data): Promise<Data>; keep(data: Data): void }
    export declare function hear<Message>(channel: string, listener: (message: Message) => void): void;
    export declare function pick<State, Part>(selector: (state: State) => Part): Part;
    export declare function answer(channel: string, listener: (event: View, ...values: any[]) => void): void;
    export declare function Arg(): ParameterDecorator;
    export declare function Req(): ParameterDecorator;
    export declare function Rpc(): MethodDecorator;
    export declare function serve<Result>(path: string, handler: () => Result): void;
    export declare function fetch(url: string): Promise<{ json(): Promise<any> }>;
    export declare function select(sql: string): { rows: any[] };
    export declare function verify(token: string): string | { [claim: string]: any };
    export declare function useParams<T>(): T;
    export declare function useSlot<T>(): T | undefined;
    export declare function useRoom<T>(): { current?: T };
    export declare function keep(value: unknown[] | (() => Record<string, any>)): void;
    export declare function persist<State>(make: () => State, options?: { partialize?(state: State): unknown }): void;
    export declare const config: { get(path: string): any };
    export declare function decorator(make: () => unknown): () => ParameterDecorator;
    export declare function instanceOf<Input, Result = Input>(token: new () => Input): Result;
    export declare function resolve(token: string): any;
    export declare function byId<T>(all: T[]): Record<string, T>;
    export declare const socket: { on(event: string, listener: (...values: any[]) => void): void };
    export interface Request<Params> { params: Params }`,
};

const IMPORTS = 'import * as kit from "kit";\n';

/** Each row is a symbol, the gap code or refusal that its rename must give ("passed" for none), and its module. */
const RENAMES = [
  ["a.open", "computed_key", 'const a = { open() {} };\nexport const f = (k: string) => (a as any)[k + "en"]();'],
  [
    "Desk.enrol",
    "passed",
    "class Desk { enrol() {} }\nclass Club { enrol() {} }\nkit.keep([Club]);\nkit.instanceOf<Desk>(Desk).enrol();",
  ],
  [
    "Pass.renew",
    "passed",
    "class Pass { renew() {} }\nkit.keep([new Pass()]);\nexport const flags = kit.resolve('a') as { all: Flags };\ninterface Flags { renew: boolean }",
  ],
  [
    "Probe.poll",
    "passed",
    "class Probe { poll() {} }\nclass Pump { poll() {} }\nlet fake: Partial<Record<keyof Pump, () => void>>;\nfake = { poll() {} };\nfake.poll?.();",
  ],
  ["b.shut", "passed", 'const b = { shut() {} };\nexport const f = (k: string) => (b as any)["on" + k]();'],
  ["c.tilt", "passed", "const c = { tilt: 1, x: 2 };\nexport const f = (k: keyof typeof c) => c[k];"],
  ["table.ping", "handed_on", "export const table: Record<string, () => void> = { ping() {} };"],
  ["d.depth", "enumerated", "const d = { depth: 1 };\nexport const text = JSON.stringify({ all: [d] });"],
  ["e.wide", "enumerated", "const e = { wide: 1 };\nconst list = (o: object) => Object.keys(o);\nlist(e);"],
  ["g.tall", "passed", "const g = { tall: 1 };\nexport const all = Object.values(g);"],
  ["Ship.sail", "passed", "class Ship { sail() {} }\nexport const text = JSON.stringify(new Ship());"],
  [
    "Gate.lift",
    "enumerated",
    "class Gate { lift() {} }\nexport const all = Object.getOwnPropertyNames(Gate.prototype);",
  ],
  ["greet", "name_in_string", "function greet() {}\nexport const label = greet.name;"],
  ["Tide.Ebb", "computed_key", "enum Tide { Ebb }\nexport const label = (tide: Tide) => Tide[tide];"],
  ["Row.cost", "untyped_use", "interface Row { cost: number }\nexport const row: Row = JSON.parse('{}');"],
  ["Note.body", "handed_on", "interface Note { body: string }\nexport const post = (note: Note) => kit.send(note);"],
  [
    "Memo.topic",
    "handed_on",
    "interface Memo { topic: string }\nconst ask = (_: { body?: unknown }) => 1;\nexport const put = (memo: Memo) => ask({ body: { memo } });",
  ],
  [
    "Slip.owner",
    "passed",
    "interface Slip { owner: string }\nconst ask = (_: { slip: Slip }) => 1;\nexport const put = (slip: Slip) => ask({ slip });",
  ],
  [
    "User.email",
    "untyped_use",
    'interface User { email: string }\ndeclare const http: { get<T>(url: string): T };\nexport const all = http.get<{ users: User[] }>("/users");',
  ],
  [
    "Pool.size",
    "passed",
    'interface Pool { size: number }\ndeclare const parts: { get<T>(key: string): T };\nexport const pool = parts.get<Pool>("pool");',
  ],
  [
    "Skip.skipId",
    "untyped_use",
    'interface Skip { skipId: string }\ndeclare function api<T>(route: string): Promise<T>;\nexport const one = api<Skip>("me");',
  ],
  [
    "Yawl.yawlId",
    "untyped_use",
    'interface Yawl { yawlId: string }\nfunction stored<T>(text: string): T { return JSON.parse(text); }\nexport const one: Yawl = stored("");',
  ],
  [
    "Ketch.ketchId",
    "untyped_use",
    'interface Ketch { ketchId: string }\nconst stored = (text: string) => JSON.parse(text);\nexport const one: Ketch = stored("");',
  ],
  [
    "Sloop.sloopId",
    "untyped_use",
    'interface Sloop { sloopId: string }\nconst raw = JSON.parse("");\nexport const one = raw.first as Sloop;',
  ],
  [
    "Barge.bargeId",
    "untyped_use",
    "interface Barge { bargeId: string }\nexport const read = (request: { body: any }): Barge => request.body;",
  ],
  [
    "Punt.puntId",
    "passed",
    "interface Punt { puntId: string }\nconst retry = async <T,>(get: () => T) => get();\nconst list = <T,>(n: number): T[] => new Array(n);\nexport const all = retry<Punt[]>(() => list<Punt>(1));",
  ],
  [
    "Junk.junkId",
    "enumerated",
    "interface Junk { junkId: string }\nconst emit = (...parts: unknown[]) => JSON.stringify(parts);\nexport const f = (one: Junk) => emit(one);",
  ],
  [
    "Dhow.dhowId",
    "enumerated",
    "interface Dhow { dhowId: string }\nconst emit = (value: unknown) => JSON.stringify({ value });\nexport const f = (one: Dhow) => emit(one);",
  ],
  [
    "Raft.raftId",
    "enumerated",
    "interface Raft { raftId: string }\nclass Box { constructor(readonly data: object) {} keys() { return Object.keys(this.data); } }\nexport const f = (one: Raft) => new Box(one);",
  ],
  ["Scow.scowId", "enumerated", "interface Scow { scowId: string }\nexport const f = (one: Scow) => kit.json(one);"],
  [
    "Brig.brigId",
    "computed_key",
    "interface Brig { brigId: string }\nexport const f = (one: Brig, key: string) => key in one;",
  ],
  [
    "Hoy.hoyId",
    "computed_key",
    "interface Hoy { hoyId: string }\nexport function f(one: Hoy, key: string) { const { [key]: value } = one as any; return value; }",
  ],
  [
    "Hatch",
    "name_in_string",
    "class Part { kind() { return this.constructor.name; } }\nexport class Hatch extends Part {}",
  ],
  ["Cleat", "name_in_string", "class Cleat {}\nexport const kind = new Cleat().constructor.name;"],
  ["Winch", "passed", "class Mast {}\nexport class Winch {}\nexport const kind = new Mast().constructor.name;"],
  ["h.mass", "untyped_use", 'export const h = { mass: 1 };\nexport const f = (x: object) => "mass" in x && x.mass;'],
  ["secret", "name_in_string", 'const secret = 1;\nexport const value = eval("secret + 1");'],
  ["Pump.drain", "name_in_string", 'class Pump { drain() {} }\nkit.spy(new Pump(), "drain");'],
  ["Fan.whirl", "passed", 'class Fan { whirl() {} }\nkit.test("whirl", () => new Fan().whirl());'],
  ["Dial.mounted", "library_member", "export class Dial extends kit.View { mounted() {} }"],
  ["Knob.twist", "passed", "export class Knob extends kit.View { twist() {} override draw() { this.twist(); } }"],
  [
    "Bell.ring",
    "name_in_template",
    '@kit.Part({ tag: "b", template: `<i (tap)="ring()"></i>` })\nexport class Bell { ring() {} f() { this.ring(); } }',
  ],
  [
    "Horn.honk",
    "name_in_string",
    '@kit.Part({ tag: "h", host: { "(tap)": "honk()" } })\nexport class Horn { honk() {} f() { this.honk(); } }',
  ],
  [
    "Door.swing",
    "passed",
    '@kit.Part({ tag: "swing", template: `<i class="swing">swing</i>` })\nexport class Door { swing() {} f() { this.swing(); } }',
  ],
  ["Lamp", "passed", '@kit.Part({ tag: "lamp" })\nexport class Lamp {}'],
  ["Crew", "registered", "@kit.Table()\nexport class Crew {}"],
  ["Deck", "passed", '@kit.Table("decks")\nexport class Deck {}'],
  ["Berth.number", "registered", 'export class Berth { @kit.Column("int") number = 0; }'],
  ["Routes.index", "passed", "export class Routes { @kit.Get() index() {} }"],
  ["Graph.ports", "registered", "export class Graph { @kit.Query() ports() {} }"],
  [
    "Skiff.skiffId",
    "untyped_use",
    'interface Skiff { skiffId: string }\nexport async function read(): Promise<Skiff> { return (await kit.fetch("/")).json(); }',
  ],
  [
    "Canoe.canoeId",
    "untyped_use",
    'interface Canoe { canoeId: string }\nexport const read = (): Promise<Canoe> => kit.fetch("/").then((reply) => reply.json());',
  ],
  [
    "Kayak.kayakId",
    "untyped_use",
    'interface Kayak { kayakId: string }\ndeclare function show(one: Kayak): void;\nkit.fetch("/").then((reply) => reply.json()).then(show);',
  ],
  [
    "Dory.doryId",
    "untyped_use",
    'interface Dory { doryId: string }\ndeclare function show(one: Dory): void;\nkit.fetch("/").then((reply) => reply.json()).then((one) => show(one));',
  ],
  [
    "Cutter.cutterId",
    "untyped_use",
    'interface Cutter { cutterId: string }\nexport const all: Cutter[] = kit.select("select *").rows;',
  ],
  [
    "Galley.galleyId",
    "untyped_use",
    'interface Galley { galleyId: string }\nexport const one = kit.verify("") as Galley;',
  ],
  [
    "Cog.cogId",
    "untyped_use",
    'interface Cog { cogId: string }\nexport const one = Object.fromEntries([["a", "b"]]) as unknown as Cog;',
  ],
  ["Brig.brigId", "untyped_use", "interface Brig { brigId: string }\nexport const one = kit.useParams<Brig>();"],
  [
    "Smack.smackId",
    "untyped_use",
    'interface Smack { smackId: string }\nkit.socket.on("message", (one: Smack) => one);',
  ],
  [
    "Lugger.luggerId",
    "untyped_use",
    "interface Lugger { luggerId: string }\nexport const serve = (request: kit.Request<Lugger>) => request.params;",
  ],
  [
    "Trawler.trawlerId",
    "untyped_use",
    "interface Trawler { trawlerId: string }\nexport class Api { create(@kit.Body() one: Trawler) {} }",
  ],
  [
    "Ferry.ferryId",
    "enumerated",
    "interface Ferry { ferryId: string }\nexport class Api { @kit.Get() async list(): Promise<Ferry[]> { return []; } }",
  ],
  [
    "Ark.arkId",
    "untyped_use",
    'interface Ark { arkId: string }\ndeclare const api: { process<T>(route: string): Promise<T> };\nexport const one = api.process<Ark>("me");',
  ],
  ["Wherry.wherryId", "passed", "interface Wherry { wherryId: string }\nexport const one = kit.useSlot<Wherry>();"],
  [
    "Coble.cobleId",
    "passed",
    "interface Coble { cobleId: string }\nexport const index = (all: Coble[]): Record<string, Coble> => kit.byId(all);",
  ],
  [
    "Pinnace",
    "passed",
    "export class Pinnace { sink() { throw new Error(`${this.constructor.name} has sunk now`); } }",
  ],
  ["dinghyLabel", "passed", "export const dinghyLabel = 1;\ndinghyLabel: { console.log(dinghyLabel); }"],
  ["Gig.gigId", "untyped_use", "interface Gig { gigId: string }\nexport const first = (all: any[]): Gig => all[0];"],
  [
    "Depot.stock",
    "passed",
    'class Depot { stock = 1; count() { return this.stock; } }\nexport const one: Depot = kit.resolve("depot");',
  ],
  [
    "Launch.launchId",
    "enumerated",
    'interface Launch { launchId: string }\nexport const save = (one: Launch) => kit.post("/boats", { one });',
  ],
  [
    "Tender.tenderId",
    "passed",
    "interface Tender { tenderId: string }\nexport const save = (one: Tender) => kit.put(one);",
  ],
  [
    "Packet.packetId",
    "handed_on",
    'interface Packet { packetId: string }\nexport const start = (one: Packet) => kit.serve("/boat", () => one);',
  ],
  [
    "Caique.caiqueId",
    "computed_key",
    'interface Caique { caiqueId: string }\nexport const set = (one: Caique, key: string): Caique => ({ ...one, [key]: "" });',
  ],
  [
    "Dinghy.dinghyId",
    "passed",
    'interface Dinghy { dinghyId: string }\nexport const set = (one: Dinghy, key: keyof Dinghy): Dinghy => ({ ...one, [key]: "" });',
  ],
  [
    "Sampan.sampanId",
    "untyped_use",
    'interface Sampan { sampanId: string }\nexport function make(key: string) { const all: any = {}; all[key] = ""; return all as Sampan; }',
  ],
  [
    "Proa.proaId",
    "computed_key",
    "interface Proa { proaId: string }\nexport const column = (all: Proa[], key: string) => all.map((one: any) => one[key]);",
  ],
  [
    "Umiak.umiakId",
    "enumerated",
    "interface Umiak { umiakId: string }\nconst heads = (rows: object[]) => rows.map((row) => Object.keys(row));\nexport const show = (all: Umiak[]) => heads(all);",
  ],
  [
    "Scow.scowId",
    "passed",
    "interface Scow { scowId: string }\nconst count = <Row,>(rows: Row[]) => rows.length;\nexport const show = (all: Scow[]) => count(all);",
  ],
  [
    "Xebec.xebecId",
    "passed",
    'interface Xebec { xebecId: string }\nclass Base<State> { state!: State }\nexport class Boat extends Base<Xebec> { state = { xebecId: "" }; }',
  ],
  [
    "Frame.children",
    "E_UNSAFE_REFACTORING",
    "type ReactNode = string;\nexport interface Frame { children?: ReactNode }",
  ],
];

/** Each row is the gap code that renaming a member of `Cargo` must give, and what is done with `one: Cargo`. */
const CARGOES = [
  ["handed_on", "const options: kit.Options = {};\noptions.json = one;\nkit.request(options);"],
  ["handed_on", "const options: kit.Options = { json: one };\nkit.request({ ...options });"],
  ["handed_on", "const options = { retry: { context: one } };\nkit.request(options);"],
  ["handed_on", "const all: Record<string, unknown> = {};\nall.first = one;\nkit.request({ json: all });"],
  ["handed_on", "const all = { first: one };\nkit.request({ json: all });"],
  ["handed_on", "let json: unknown;\njson = one;\nkit.request({ json });"],
  ["handed_on", "class Client { all: any = {}; send() { this.all.first = one; kit.request({ json: this.all }); } }"],
  ["handed_on", "export const serve = (context: { body: unknown }) => { context.body = one; };"],
  ["handed_on", "const all: unknown[] = [];\nall.push(one);\nkit.request({ json: all });"],
  ["handed_on", "const options = { json: one };\nkit.request({ ...options });"],
  ["handed_on", "export const options = (): kit.Options => ({ json: one });"],
  ["passed", "export const outcome = (): { cause: unknown } => ({ cause: one });"],
  ["untyped_use", "const all: any[] = [{ weight: 1 }];\nexport const first: Cargo = all[0];"],
  ["passed", "const other: any = { weight: 1 };\nexport const tons: number = other.tonnage;"],
  ["passed", "const copy: any = { ...one };\nexport const same: Cargo = copy;"],
  ["passed", "const seen: Record<string, unknown> = {};\nseen.first = one;\nObject.keys(seen);"],
  ["passed", "const options = { json: 1, other: one };\nkit.request(options);"],
  ["handed_on", "kit.sheet([one]);"],
  ["handed_on", "const all = [one];\nkit.csv(all);"],
  ["handed_on", "new kit.Outbox<Cargo>().add(one);"],
  ["passed", "new kit.Outbox<Cargo>().keep(one);"],
  ["passed", "kit.sum([one], () => 1);"],
  ["passed", "kit.effect(() => {}, [one]);"],
  ["untyped_use", 'kit.hear("cargo", (message: Cargo) => message);'],
  ["untyped_use", 'const take = (event: kit.View, message: Cargo) => message;\nkit.answer("cargo", take);'],
  ["passed", "kit.pick((state: Cargo) => 1);"],
  ["untyped_use", "class Api { load(@kit.Arg() cargo: Cargo) {} }"],
  ["passed", "class Api { load(@kit.Req() request: { cargo: Cargo }) {} }"],
  ["enumerated", "@kit.Table() class Api { @kit.Rpc() load() { return one; } }"],
  ["passed", "class Api { @kit.Rpc() load() { return one; } }"],
  ["name_in_string", 'kit.keep(() => ({ cargo: one }));\nkit.config.get("cargo.weight");'],
  ["passed", 'kit.config.get("cargo.weight");'],
  ["untyped_use", "kit.keep(() => one);\nkit.useSlot<{ weight: number }>();"],
  ["passed", "kit.keep(() => one);\nkit.useRoom<{ weight: number }>();"],
  ["enumerated", "const { persist } = kit;\npersist(() => ({ one }));"],
  ["passed", "const { persist } = kit;\npersist(() => ({ one, id: 1 }), { partialize: ({ id }) => ({ id }) });"],
  ["passed", "const Mine = kit.decorator((): Cargo => one);\nclass Api { load(@Mine() cargo: Cargo) {} }"],
  ["untyped_use", "const Mine = kit.decorator((): any => 1);\nclass Api { load(@Mine() cargo: Cargo) {} }"],
  ["computed_key", '"{a}".replace(/a/, (_, key: keyof Cargo) => String(one[key]));'],
].map(([expected, code], index) => [
  `Cargo.weight${index}`,
  expected,
  `interface Cargo { weight${index}: number }\ndeclare const one: Cargo;\n${code.replace("weight", `weight${index}`)}`,
]);

async function outcomeOf(call, tool, args) {
  try {
    const { verification } = await call(tool, args);
    return verification.status === "partial" ? verification.gaps.map(({ code }) => code) : [verification.status];
  } catch (error) {
    if (!error.name.startsWith("E_")) throw error;
    return [error.name];
  }
}

test("a rename is doubted where something goes by the name, and nowhere else", async () => {
  const rows = [...RENAMES, ...CARGOES];
  const files = rows.map(([, , source], index) => [`m${index}.ts`, `${IMPORTS}${source}\n`]);
  const { call } = openSession({ ...LIBRARY, ...Object.fromEntries(files) });
  for (const [index, [symbol, expected]] of rows.entries()) {
    const outcome = await outcomeOf(call, "rename_plan", { path: `m${index}.ts`, symbol, new_name: "fresh" });
    expect.soft(outcome, symbol).toContain(expected);
  }
});

test("a module that is used as one object notices each key that it loses or gains", async () => {
  const { call } = openSession({
    ...LIBRARY,
    "tools.ts": "export function hoist(a: 1, b: 2) {}\n",
    "barrel.ts": 'export * as tools from "./tools.js";\n',
    "list.ts": 'import { tools as all } from "./barrel.js";\nexport const names = Object.keys(all);\n',
    "jobs.ts": "export function sweep(a: 1, b: 2) {}\n",
    "run.ts": 'export const run = async (job: "sweep") => ((await import("./jobs.js")) as any)[job](1, 2);\n',
    "page.ts": "export function helper() {}\nexport function spare() {}\nexport default 1;\n",
    "routes.ts": `${IMPORTS}import { helper } from "./page.js";\nkit.lazy(() => import("./page.js"));\nhelper();\n`,
  });
  const rename = (symbol) => outcomeOf(call, "rename_plan", { symbol, new_name: "fresh" });
  expect.soft(await rename("hoist")).toContain("enumerated");
  expect.soft(await rename("sweep")).toContain("computed_key");
  expect.soft(await rename("helper")).toEqual(["passed"]);
  expect
    .soft(await outcomeOf(call, "move_plan", { symbol: "helper", destination: "tools.ts" }))
    .toContain("enumerated");
  expect.soft(await outcomeOf(call, "delete_plan", { symbol: "hoist" })).toEqual(["E_STILL_REFERENCED"]);
  const { gaps } = await call("find_references", { symbol: "sweep" });
  expect.soft(gaps.map(({ code }) => code)).toContain("computed_key");
});

test("a new name may not be one that code uses without declaring it", async () => {
  const { call } = openSession({
    ...LIBRARY,
    "view.tsx":
      "/** @jsx h */\ndeclare const h: any;\nexport function draw(height: number) { return <p>{height}</p>; }\n",
    "old.cjs": "function load() { const part = 1; module.exports.a = part; }\nload();\n",
    "row.js": 'const row = { 0: "a", size: 1 };\nexport const items = Array.from(row);\n',
  });
  const rename = (args, name) => outcomeOf(call, "rename_plan", { ...args, new_name: name });
  expect.soft(await rename({ path: "view.tsx", symbol: "height" }, "h")).toEqual(["E_NAME_CONFLICT"]);
  expect.soft(await rename({ path: "old.cjs", symbol: "part" }, "module")).toEqual(["E_NAME_CONFLICT"]);
  expect.soft(await rename({ path: "row.js", symbol: "row.size" }, "length")).toEqual(["E_NAME_CONFLICT"]);
});

test("a change of a class is refused where its subclasses or bases would notice", async () => {
  const { call } = openSession({
    ...LIBRARY,
    "count.ts": "export class Tally { sum(..._: number[]) { return arguments.length; } }\n",
    "super.ts":
      "class Boat { static tag = 1; static make() { return this.tag; } }\nexport class Tug extends Boat { static other() { return super.make(); } }\n",
    "typed.ts":
      "class Net { static tag = 1; static cast() { return this.tag; } }\nexport const all = (kinds: (typeof Net)[]) => { for (const kind of kinds) kind.cast(); };\n",
    "early.ts":
      "class Hull { constructor() { this.init(); } init() {} }\nexport class Keel extends Hull { override init() { this.lay(); } private lay() {} }\n",
    "clone.ts":
      "class Rope { copy() { return new (this.constructor as any)(1, 2); } }\nexport class Line extends Rope { constructor(a: number, b: number) { super(); } }\n",
  });
  const move = (symbol, more) => ["move_plan", { symbol, destination: "free.ts", ...more }];
  for (const request of [
    move("Tally.sum", { keep_exported_name: true }),
    move("Boat.make"),
    move("Net.cast"),
    ["rename_plan", { symbol: "Keel.lay", new_name: "#lay" }],
    ["signature_plan", { symbol: "Line", order: ["b", "a"] }],
  ])
    expect.soft(await outcomeOf(call, ...request), request[1].symbol).toEqual(["E_UNSAFE_REFACTORING"]);
});
