import { type Framework, HTTP_METHODS } from "./framework.js";

const SEGMENT_CONFIG = [
  "dynamic",
  "dynamicParams",
  "revalidate",
  "fetchCache",
  "runtime",
  "preferredRegion",
  "maxDuration",
  "config",
  "experimental_*",
  "unstable_*",
  "instant",
  "prefetch",
  "ensureStatic",
];
const METADATA = ["metadata", "generateMetadata", "viewport", "generateViewport"];
const VIEW = {
  exports: ["default", ...METADATA, "generateStaticParams", ...SEGMENT_CONFIG],
  inPlace: SEGMENT_CONFIG,
};
const APP = "<app>";
const MIDDLEWARE = "{middleware,proxy}";
const PAGE_EXPORTS = ["default", "getStaticProps", "getStaticPaths", "getServerSideProps", ...SEGMENT_CONFIG];
const IMAGE = "{icon,apple-icon,opengraph-image,twitter-image}{,[0-9]}";
/** A folder whose name starts with `_` is private. */
const inApp = (names: string): string[] => [`${APP}/**/${names}`, `!${APP}/**/_*/**`];

export const next: Framework = {
  name: "Next.js",
  docs: "https://nextjs.org/docs/app/api-reference/file-conventions",
  dependencies: ["next"],
  configs: ["next.config"],
  commands: ["next"],
  extensions: [".mdx"],
  extensionsKey: "pageExtensions",
  firstOf: { app: ["app", "src/app"], pages: ["pages", "src/pages"] },
  isComplete: true,
  loads: [
    { role: "a page", files: inApp("page"), ...VIEW, forbidsOthers: true, route: { from: APP, by: "folder" } },
    { role: "a layout", files: inApp("layout"), ...VIEW, forbidsOthers: true, wraps: true },
    {
      role: "a route handler",
      files: inApp("route"),
      exports: [...HTTP_METHODS, "generateStaticParams", ...SEGMENT_CONFIG],
      inPlace: SEGMENT_CONFIG,
      forbidsOthers: true,
      route: { from: APP, by: "folder" },
    },
    {
      role: "a part of its routes",
      files: inApp("{template,default,loading,error,not-found,forbidden,unauthorized,global-error,global-not-found}"),
      ...VIEW,
      wraps: true,
    },
    {
      role: "a metadata route",
      files: [`${APP}/{,\\(*\\)/}{robots,manifest}`, ...inApp(`{sitemap,${IMAGE}}`)],
      exports: ["default", "alt", "size", "contentType", "generate*", ...SEGMENT_CONFIG],
      inPlace: SEGMENT_CONFIG,
      wraps: true,
    },
    {
      role: "a metadata file",
      files: [
        `${APP}/{favicon.ico,robots.txt,manifest.{json,webmanifest}}`,
        ...inApp(`{sitemap.xml,${IMAGE}.{ico,jpg,jpeg,png,svg,gif,alt.txt}}`),
      ],
      isAsset: true,
    },
    {
      role: "the frame of its pages",
      files: ["<pages>/{_app,_document,_error,404,500}"],
      exports: ["default", "reportWebVitals", "getStaticProps", "config"],
      inPlace: ["config"],
    },
    {
      role: "an API route",
      files: ["<pages>/api/**/*"],
      exports: PAGE_EXPORTS,
      inPlace: SEGMENT_CONFIG,
      route: { from: "<pages>", by: "file" },
    },
    {
      role: "a page",
      files: ["<pages>/**/*"],
      exports: PAGE_EXPORTS,
      inPlace: SEGMENT_CONFIG,
      route: { from: "<pages>", by: "file" },
      forbidsHelpers: true,
    },
    {
      role: "its middleware",
      files: [`<app>/../${MIDDLEWARE}`, `<pages>/../${MIDDLEWARE}`],
      exports: ["default", "middleware", "proxy", "config", "runtime"],
      inPlace: ["config", "runtime"],
    },
    {
      role: "its instrumentation",
      files: ["{,src/}instrumentation{,-client}"],
      exports: ["register", "onRequestError", "onRouterTransitionStart"],
    },
    // Versions differ in where they look, when a project has both src/ and folders at the top.
    { role: "its middleware", files: [`{,src/}${MIDDLEWARE}`], isUsual: true },
    { role: "its MDX components", files: ["{,src/}mdx-components"], exports: ["useMDXComponents"] },
  ],
};

export const nextIntl: Framework = {
  name: "next-intl",
  docs: "https://next-intl.dev/docs/usage/configuration",
  dependencies: ["next-intl"],
  configs: [],
  loads: [{ role: "its request config", files: ["{,src/}i18n{,/request}"], exports: ["default"], isUsual: true }],
};
