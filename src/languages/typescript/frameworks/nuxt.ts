import type { Framework } from "./framework.js";

/** Nuxt 4 keeps the application in app/, and Nuxt 3 at the top. A layer is laid out like the project. */
const SOURCE = "{,layers/*/}<srcDir>";
const SERVER = "{,layers/*/}<srcDir>/<serverDir>";
const exports = ["default"];
const inBoth = (folder: string): string[] => [`${SOURCE}/${folder}/{*,*/index}`, `${SERVER}/${folder}/**/*`];

export const nuxt: Framework = {
  name: "Nuxt",
  docs: "https://nuxt.com/docs/4.x/directory-structure",
  dependencies: ["nuxt", "nuxt-nightly"],
  configs: ["nuxt.config"],
  commands: ["nuxt", "nuxi"],
  extensions: [".vue"],
  folders: {
    srcDir: ["app", ""],
    serverDir: ["server"],
    "dir.pages": ["pages"],
    "dir.layouts": ["layouts"],
    "i18n.langDir": ["locales"],
    "i18n.restructureDir": ["i18n"],
  },
  isComplete: true,
  extensibleBy: ["buildModules", "extends", "hooks", "dir", "imports", "components", "scanDirs"],
  plugins: {
    key: "modules",
    known: [
      "@nuxt/devtools",
      "@nuxt/eslint",
      "@nuxt/fonts",
      "@nuxt/icon",
      "@nuxt/image",
      "@nuxt/test-utils/module",
      "@nuxt/ui",
      "@nuxtjs/color-mode",
      "@nuxtjs/html-validator",
      "@nuxtjs/i18n",
      "@unocss/nuxt",
      "@vueuse/nuxt",
    ],
  },
  loads: [
    {
      role: "a page",
      files: [`${SOURCE}/<dir.pages>/**/*`],
      exports,
      route: { from: `${SOURCE}/<dir.pages>`, by: "file" },
    },
    { role: "a layout", files: [`${SOURCE}/<dir.layouts>/**/*`], exports, goesByName: true },
    { role: "a middleware", files: inBoth("middleware"), exports, goesByName: true },
    { role: "a plugin", files: inBoth("plugins"), exports, goesByName: true },
    {
      role: "a module",
      files: ["{,layers/*/}modules/{*,*/index}", `${SERVER}/modules/**/*`],
      exports,
      goesByName: true,
    },
    { role: "a task", files: [`${SERVER}/tasks/**/*`], exports, goesByName: true },
    {
      role: "a server route",
      files: [`${SERVER}/api/**/*`],
      exports,
      route: { from: `${SERVER}/api`, prefix: "/api", by: "file" },
    },
    {
      role: "a server route",
      files: [`${SERVER}/routes/**/*`],
      exports,
      route: { from: `${SERVER}/routes`, by: "file" },
    },
    { role: "a part of the application", files: [`${SOURCE}/{app,error,app.config,{,app/}router.options}`], exports },
    {
      role: "a global component",
      files: [`${SOURCE}/components/{global,islands}/**/*`, `${SOURCE}/components/**/*.{global,island}`],
      isUsual: true,
    },
    {
      role: "a part of its translations",
      files: [`${SOURCE}/{<i18n.langDir>,<i18n.restructureDir>}/**/*`],
      isUsual: true,
    },
    { role: "a part of a module", files: ["{,layers/*/}modules/*/runtime/**/*"], isUsual: true },
  ],
  autoImports: {
    modules: [`${SOURCE}/{composables,utils}/*`, `${SERVER}/utils/**/*`, "{,layers/*/}shared/{utils,types}/*"],
    components: [`${SOURCE}/components/**/*`],
  },
  aliases: {
    "~/*": ["app/*", "*"],
    "@/*": ["app/*", "*"],
    "~~/*": ["*"],
    "@@/*": ["*"],
    "#shared/*": ["shared/*"],
    "#server/*": ["server/*"],
  },
  generated: {
    folder: ".nuxt",
    command: "npx nuxt prepare",
    modules: ["#app", "#app/*", "#imports", "#components", "#build/*", "#internal/*", "#vue-router"],
  },
};
