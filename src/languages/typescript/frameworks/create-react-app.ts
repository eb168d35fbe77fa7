import type { Framework } from "./framework.js";

export const createReactApp: Framework = {
  name: "Create React App",
  docs: "https://create-react-app.dev/docs/folder-structure",
  dependencies: ["react-scripts"],
  configs: [],
  commands: ["react-scripts"],
  isComplete: true,
  loads: [
    { role: "its entry", files: ["src/index"], exports: [] },
    { role: "its service worker", files: ["src/service-worker"], exports: [] },
    { role: "the setup of its tests", files: ["src/setupTests"], exports: [] },
    { role: "its proxy", files: ["src/setupProxy"], exports: ["default"] },
  ],
};
