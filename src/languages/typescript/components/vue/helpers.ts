// The types and functions that a Vue component's virtual code is written with. Each file gets those that it uses.

import { LOOK_UP } from "../list-keys.js";

const ANY = (type: string): string => `0 extends 1 & ${type} ? any`;

/** Enough to follow names before Vue is installed. */
const WITHOUT_VUE: Record<string, string> = {
  __Instance: "type __Instance = { [key: `$${string}`]: any };",
  __Globals: "type __Globals = {};",
  __Unwrapped: "type __Unwrapped<T> = T;",
  __Exposed: "type __Exposed<T> = T;",
  __defineComponent: `function __defineComponent<P, D, C, M, S>(_: { props?: P; data?(): D; computed?: C; methods?: M; setup?(...a: any): S; [key: string]: unknown } & ThisType<__Self<P, D, C, M, S>>): new () => __Self<P, D, C, M, S> & { $props: Partial<__Declared<P>> } { throw 0; }`,
  __Self:
    "type __Self<P, D, C, M, S> = __Declared<P> & D & M & S & { [K in keyof C]: C[K] extends () => infer R ? R : any } & __Instance;",
  __Declared: "type __Declared<P> = P extends readonly unknown[] ? Record<string, any> : { [K in keyof P]: any };",
  defineProps: "declare function defineProps<T>(): T; declare function defineProps<P>(_: P): __Declared<P>;",
  defineEmits: "declare function defineEmits<T>(_?: unknown): any;",
  defineSlots: "declare function defineSlots<T>(): T;",
  defineModel: "declare function defineModel<T = any>(..._: unknown[]): { value: T };",
  defineOptions: "declare function defineOptions(_: unknown): void;",
};

const WITH_VUE: Record<string, string> = {
  __Instance: 'type __Instance = import("vue").ComponentPublicInstance;',
  __Globals: 'type __Globals = import("vue").GlobalComponents;',
  __Unwrapped: 'type __Unwrapped<T> = T extends import("vue").Ref<any> ? T & T["value"] : T;',
  __Exposed: 'type __Exposed<T> = import("vue").ShallowUnwrapRef<T>;',
  __defineComponent: 'declare const __defineComponent: typeof import("vue").defineComponent;',
  ...Object.fromEntries(
    ["defineProps", "defineEmits", "defineSlots", "defineModel", "defineOptions"].map((macro) => [
      macro,
      `declare const ${macro}: typeof import("vue").${macro};`,
    ]),
  ),
};

const ALWAYS: Record<string, string> = {
  defineExpose: "function defineExpose<T = {}>(_?: T): T { throw 0; }",
  // Vue's own type ties a prop with a default to the key of that default, and not to the prop's declaration.
  withDefaults:
    "declare function withDefaults<T, K extends keyof T>(_: T, __: Record<K, unknown> & { [P in keyof T]?: T[P] | ((props: T) => T[P]) }): { [P in keyof T]: P extends K ? Exclude<T[P], undefined> : T[P] };",
  __any: "declare const __any: any;",
  __lookUp: LOOK_UP,
  __globals: "declare const __globals: __Globals & Record<string, any>;",
  __registered: "function __registered<C>(_: unknown): C { throw 0; }",
  __unwrap: "function __unwrap<T>(_: T): asserts _ is __Unwrapped<T> {}",
  __each: `function __each<T>(_: T): (${ANY("T")}[] : T extends number ? [number, number, number] : T extends Iterable<infer V> ? [V, number, number] : T extends object ? [T[keyof T], keyof T, number] : never)[] { throw 0; }`,
  // A library's generic component is a function, whose type parameters the second signature passes on.
  __use: `function __use<C extends new (...a: any) => any>(_: C): __Tag<C>;
function __use<P, R>(_: (props: P, ...a: any[]) => R): (props: P & __Attributes) => __Rendered<R>;
function __use<C>(_: C): __Tag<C>;
function __use(_: any): any {}`,
  __Tag: "type __Tag<C> = (props: __PropsOf<C> & __Attributes) => __InstanceOf<C>;",
  __Attributes: `type __Attributes = Record<\`\${any}\`, unknown>;`,
  __Rendered:
    'type __Rendered<R> = "__ctx" extends keyof R ? (NonNullable<R["__ctx"]> extends { props: infer P; slots: infer S } ? { $props: P; $slots: S } : any) : any;',
  __propsOf: "function __propsOf<C>(_: C): __PropsOf<C> & Record<string, any> { throw 0; }",
  __PropsOf: `type __PropsOf<C> = ${ANY("C")} : [C] extends [new (...a: any) => { $props: infer P }] ? P : [C] extends [(props: infer P, ...a: any) => any] ? P : any;`,
  __InstanceOf: `type __InstanceOf<C> = ${ANY("C")} : [C] extends [new (...a: any) => infer I] ? I : any;`,
  __SlotsOf: `type __SlotsOf<I> = ${ANY("I")} : (I extends { $slots: infer S } ? S : {}) & Record<string, any>;`,
  __EventsOf: `type __EventsOf<I, F> = ${ANY("I")} : I extends { __events: infer E } ? E & Record<string, any> : F;`,
  __Listener:
    "type __Listener<I, K> = I extends { $props: infer P } ? (K extends keyof P ? NonNullable<P[K]> : any) : any;",
  __Listeners:
    "type __Listeners<E> = [keyof E] extends [never] ? any : { [K in keyof E]: E[K] extends unknown[] ? { h(...a: E[K]): unknown }['h'] : any };",
  __Native:
    'type __Native<K> = { h(event: K extends keyof HTMLElementEventMap ? HTMLElementEventMap[K] : any): unknown }["h"];',
  __first: `function __first<F>(_: F): ${ANY("F")} : NonNullable<F> extends (first: infer A, ...a: any) => any ? (unknown extends A ? any : A) : any { throw 0; }`,
  __on: "function __on<F>(_: F): (handler: F | null | undefined) => void { throw 0; }",
  __Slots: "type __Slots<S> = { [K in keyof S]?: (props: S[K]) => any };",
  __Optional: "type __Optional<P, K> = Omit<P, __Lenient<P, K>> & Partial<Pick<P, __Lenient<P, K>>>;",
  __Lenient:
    "type __Lenient<P, K> = { [N in keyof P]-?: N extends K ? N : undefined extends P[N] ? N : P[N] extends boolean ? N : never }[keyof P] & keyof P;",
};

/** The declarations that `text` needs, unless the script has `declared` such a name itself. */
export function helpersFor(text: string, hasVue: boolean, declared: { has(name: string): boolean }): string {
  const helpers = new Map(Object.entries({ ...ALWAYS, ...(hasVue ? WITH_VUE : WITHOUT_VUE) }));
  const names = new Set(text.match(/\b(__|define|with)\w+/g));
  const needed: string[] = [];
  for (const name of names) {
    const helper = declared.has(name) ? undefined : helpers.get(name);
    if (helper === undefined) continue;
    needed.push(helper);
    for (const used of helper.match(/\b__\w+/g) ?? []) names.add(used);
  }
  return needed.map((helper) => `${helper}\n`).join("");
}
