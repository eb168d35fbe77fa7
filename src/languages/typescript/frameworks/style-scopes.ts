// The class names and attributes that a build makes up to scope styles. A test's snapshot records them.

export interface StyleScope {
  tool: string;
  files: RegExp;
  /** Code that gets such a name. */
  declared: RegExp;
  /** The name, as a snapshot has it. */
  printed: RegExp;
  /** What it is made from: the file's path, the variable's name, or its place among the others of its kind. */
  madeFrom: readonly ("path" | "name" | "order")[];
}

const SCRIPT = /\.[cm]?[jt]sx?$/;
const STYLED = /\bstyled[.(]/;

export const STYLE_SCOPES: readonly StyleScope[] = [
  {
    tool: "The plugin of styled-components",
    files: SCRIPT,
    declared: STYLED,
    printed: /(?:\w+-)?\bsc-\w{5,8}-\d+\b/g,
    madeFrom: ["path", "name", "order"],
  },
  {
    tool: "styled-components",
    files: SCRIPT,
    declared: STYLED,
    printed: /\bsc-[a-zA-Z]{5,7}(?=[ "\\])/g,
    madeFrom: ["order"],
  },
  {
    tool: "Emotion",
    files: SCRIPT,
    declared: /\bstyled[.(]|\bcss[`(]/,
    printed: /\bcss-\w+-[\w-]+/g,
    madeFrom: ["name"],
  },
  {
    tool: "Vue",
    files: /\.vue$/,
    declared: /<style[^>]*\bscoped\b/,
    printed: /\bdata-v-[\da-f]{8}\b/g,
    madeFrom: ["path"],
  },
  { tool: "Svelte", files: /\.svelte$/, declared: /<style\b/, printed: /\bsvelte-[a-z\d]{5,7}\b/g, madeFrom: ["path"] },
  {
    tool: "The loader of CSS modules",
    files: /\.module\.\w+ss$/,
    declared: /\./,
    printed: /\b_[a-zA-Z][\w-]*_[\da-z]{5,6}(?:_\d+)?\b/g,
    madeFrom: ["path"],
  },
];
