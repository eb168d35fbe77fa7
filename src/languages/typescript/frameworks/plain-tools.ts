// The tools that are known to load nothing by its place, so that they need not be installed to be ruled out.

/** Packages that check or build code, and load none of it by its place. */
export const PLAIN_TOOLING =
  /^(typescript|tslib|tsx|ts-node|jiti|unbuild|tsdown|tsup|esbuild|rimraf|husky|lint-staged|mocha|chai|ava|c8|nyc)$|^@(types|tsconfig|biomejs)\/|eslint|prettier|jest|vitest/;
/** Libraries and bundlers that load only what an import or their config names. */
const PLAIN_LIBRARY =
  /^(react(-dom)?|preact|vue|svelte|express|koa|hono|zod|lodash(-es)?|axios|rxjs|dotenv|vite|webpack(-cli|-dev-server)?|rollup|postcss|autoprefixer|tailwindcss|sass|nodemon)$|^@(vitejs|rollup|babel|swc|tailwindcss|testing-library|angular|angular-devkit|nestjs|sveltejs|astrojs|next)\//;
/** Tools for commits, releases, scaffolds and schemas, of which the same holds. */
const PLAIN_CHORE =
  /commitlint|stylelint|release-it|semantic-release|changeset|sitemap|^(simple-git-hooks|lefthook|knip|hygen|plop|typedoc|patch-package|is-ci|coveralls|codecov|ncu|npm-check(-updates)?|wait-on|prisma|drizzle-kit|typeorm(-ts-node-\w+)?)$/;
/** Plugins of bundlers that measure, check or pack what is imported. */
const PLAIN_PLUGIN =
  /(plugin|vite|webpack).*-(analyzer|visualizer|compression\d?|checker|inspect|devtools|svgr|tsconfig-paths|dts|mkcert|istanbul|pwa|svg-loader)\b|^unocss$|^@sentry\/.*-plugin$/;
export const PLAIN_COMMAND =
  /^(node|bun|deno|npm|pnpm|yarn|tsc|vue-tsc|tsgo|biome|oxlint|knip|turbo|docker(-compose)?|curl|git|cd|cp|mv|rm|mkdir|echo|true|exit|test|sh|bash|cat|chmod|run-[sp]|npm-run-all|concurrently)$/;

export function isPlain(name: string): boolean {
  return [PLAIN_TOOLING, PLAIN_LIBRARY, PLAIN_CHORE, PLAIN_PLUGIN].some((each) => each.test(name));
}
