import { type Framework, HTTP_METHODS } from "./framework.js";

const APP = "{,src/}<root>";
const SCREEN = ["default", "ErrorBoundary", "SuspenseFallback", "unstable_*", "generate*", "loader", "getNavOptions"];

export const expoRouter: Framework = {
  name: "Expo Router",
  docs: "https://docs.expo.dev/router/basics/notation/",
  dependencies: ["expo-router"],
  configs: [],
  settings: ["app.json", "app.config"],
  folders: { root: ["app"] },
  isComplete: true,
  loads: [
    { role: "a layout", files: [`${APP}/**/_layout{,.*}`], exports: SCREEN, wraps: true },
    {
      role: "a part of its router",
      files: [`${APP}/**/+*`],
      knownExports: ["default", "redirectSystemPath", "legacy_subscribe", "unstable_settings"],
    },
    { role: "an API route", files: [`${APP}/**/*+api`], exports: HTTP_METHODS, route: { from: APP, by: "file" } },
    { role: "a screen", files: [`${APP}/**/*`], exports: SCREEN, route: { from: APP, by: "file" } },
  ],
};

export const expo: Framework = {
  name: "Expo",
  docs: "https://docs.expo.dev/versions/latest/sdk/expo/",
  dependencies: ["expo"],
  configs: [],
  commands: ["expo", "eas"],
  loads: [
    { role: "its root component", files: ["App{,.ios,.android,.native,.web}"], exports: ["default"], isUsual: true },
  ],
};

export const reactNative: Framework = {
  name: "React Native",
  docs: "https://reactnative.dev/docs/platform-specific-code",
  dependencies: ["react-native"],
  configs: [],
  commands: ["react-native"],
  loads: [
    { role: "its entry", files: ["index{,.ios,.android,.native,.web}"], isUsual: true },
    { role: "a spec for its code generator", files: ["**/specs/{Native*,*NativeComponent}"], goesByName: true },
  ],
};

/** Metro tries these before the plain file, each on its platform. */
export const PLATFORM_SUFFIXES = [
  ...[".native", ".ios", ".android", ".web"],
  ...[".windows", ".macos", ".tv", ".tvos", ".visionos", ".electron"],
];
