// Libraries that wrap an object and hand it back under a type with the same keys, as `ref`, `reactive`,
// `defineComponent` and `defineStore` do. The checker follows each key through them.

const PACKAGES =
  /\/node_modules\/(@vue\/(reactivity|runtime-core)|pinia|nuxt\/dist\/app\/composables\/(state|asyncData))[/.]/;

/** The keys of these options name something else, which no type says. */
const KEYED_OPTIONS = /^(watch|directives|provide|inject|filters)$/;

/** `fileName` declares the function that is called, and `option` is the key that the object is given under. */
export function keepsKeysTyped(fileName: string, option = ""): boolean {
  return PACKAGES.test(fileName) && !KEYED_OPTIONS.test(option);
}
