import { angular } from "./angular.js";
import { astro } from "./astro.js";
import { cloudflare } from "./cloudflare.js";
import { createReactApp } from "./create-react-app.js";
import { electron, electronVite } from "./electron.js";
import { expo, expoRouter, reactNative } from "./expo.js";
import { type Framework, isListed } from "./framework.js";
import { sam, serverless } from "./lambda.js";
import { nest } from "./nest.js";
import { netlify } from "./netlify.js";
import { next, nextIntl } from "./next.js";
import { nuxt } from "./nuxt.js";
import { reactRouter } from "./react-router.js";
import { storybook } from "./storybook.js";
import { svelteKit } from "./sveltekit.js";
import { tanStackRouter } from "./tanstack.js";
import { cypress, jest, mocha, playwright, vitest } from "./test-runners.js";
import { vercel } from "./vercel.js";

export const FRAMEWORKS: readonly Framework[] = [
  ...[next, nextIntl, reactRouter, tanStackRouter, createReactApp, svelteKit, nuxt, astro, angular, nest],
  ...[expoRouter, expo, reactNative, electron, electronVite],
  ...[serverless, sam, vercel, netlify, cloudflare],
  ...[storybook, vitest, jest, mocha, playwright, cypress],
];

/** The tools that a package with these dependencies uses. */
export function frameworksOf(dependencies: Iterable<string>): Framework[] {
  const names = [...dependencies];
  return FRAMEWORKS.filter((framework) => names.some((name) => isListed(name, framework.dependencies)));
}
