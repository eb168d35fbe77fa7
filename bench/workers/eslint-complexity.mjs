import parser from "@typescript-eslint/parser";
import { ESLint } from "eslint";
import { input } from "./measure.mjs";

const eslint = new ESLint({
  cwd: input.root,
  overrideConfigFile: true,
  allowInlineConfig: false,
  overrideConfig: { files: ["**/*.ts"], languageOptions: { parser }, rules: { complexity: ["warn", 15] } },
});
const results = await eslint.lintFiles("src/**/*.ts");
if (results.some(({ fatalErrorCount }) => fatalErrorCount > 0)) throw new Error("ESLint could not parse a file");
console.log(JSON.stringify({ files: results.length }));
