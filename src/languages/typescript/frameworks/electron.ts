import type { Framework } from "./framework.js";

export const electron: Framework = {
  name: "Electron",
  docs: "https://www.electronjs.org/docs/latest/tutorial/tutorial-preload",
  dependencies: ["electron"],
  configs: [],
  commands: ["electron", "electron-builder", "electron-forge"],
  // The main process names a preload script by its built file, which no import leads to.
  loads: [{ role: "a preload script", files: ["{,src/}{,electron/,main/}preload{,/index}"], isUsual: true }],
};

export const electronVite: Framework = {
  name: "electron-vite",
  docs: "https://electron-vite.org/guide/dev",
  dependencies: ["electron-vite"],
  configs: ["electron.vite.config"],
  commands: ["electron-vite"],
  loads: [{ role: "an entry", files: ["src/main/{index,main}", "src/preload/{index,preload}"], isUsual: true }],
};
