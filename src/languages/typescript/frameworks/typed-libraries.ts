// Libraries that wrap an object and hand it back under a type with the same keys, as `ref`, `reactive`,
// `defineComponent` and `defineStore` do. The checker follows each key through them.

const PACKAGES =
  /\/node_modules\/(@vue\/(reactivity|runtime-core)|pinia|nuxt\/dist\/app\/composables\/(state|asyncData))[/.]/;

/** Of packages whose other functions do go by keys. */
const FUNCTIONS: readonly (readonly [file: RegExp, name: RegExp])[] = [
  [/\/node_modules\/(svelte|@sveltejs\/kit)\/types\//, /^(writable|readable|fail|\$state(\.raw)?|\$derived)$/],
  [/\/node_modules\/@angular\/core\//, /^(signal|model|input)$/],
  [/\/node_modules\/rxjs\//, /^(of|BehaviorSubject|startWith)$/],
];

/** These only pass their argument to a callback of the program, which may have no type for it. */
const RELAYS: typeof FUNCTIONS = [[/\/node_modules\/@tanstack\/[\w-]*query[\w-]*\//, /\b(mutate|mutateAsync)$/]];

export function passesArgumentOn(fileName: string, callee: string): boolean {
  return RELAYS.some(([file, name]) => file.test(fileName) && name.test(callee));
}

/** The keys of these options name something else, which no type says. */
const KEYED_OPTIONS = /^(watch|directives|provide|inject|filters)$/;

/** `fileName` declares the function `callee`, and `option` is the key that the object is given under. */
export function keepsKeysTyped(fileName: string, callee = "", option = ""): boolean {
  if ([...FUNCTIONS, ...RELAYS].some(([file, name]) => file.test(fileName) && name.test(callee))) return true;
  return PACKAGES.test(fileName) && !KEYED_OPTIONS.test(option);
}

/** By package, the functions that make a reactive value or a component, and start nothing. */
const MAKERS: Record<string, RegExp> = {
  vue: /^(ref|shallowRef|reactive|shallowReactive|computed|useTemplateRef)$/,
  react: /^(forwardRef|memo|lazy|createContext|createRef)$/,
  "class-variance-authority": /^cva$/,
  "svelte/store": /^(writable|readable|derived)$/,
  "@angular/core": /^(signal|computed|linkedSignal|input|output|model|EventEmitter|(view|content)Child(ren)?)$/,
};

export function makesReactiveValue(specifier: string, imported: string): boolean {
  return Object.hasOwn(MAKERS, specifier) && MAKERS[specifier]?.test(imported) === true;
}

/** Whether the members under an option are used only through the typed result. `__dc` is in a component's virtual code. */
export function holdsTypedMembers(callee: string, option: string): boolean {
  if (callee === "defineStore") return /^(state|getters|actions)$/.test(option);
  return takesComponentOptions(callee) && /^(data|computed|methods)$/.test(option);
}

export function takesComponentOptions(callee: string): boolean {
  return /^(defineComponent|__dc)$/.test(callee);
}
