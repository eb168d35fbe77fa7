import type { Framework } from "./framework.js";

export const storybook: Framework = {
  name: "Storybook",
  docs: "https://storybook.js.org/docs/configure",
  dependencies: ["storybook", "@storybook/*"],
  configs: [".storybook/"],
  commands: ["storybook", "start-storybook", "build-storybook", "test-storybook"],
  loads: [
    {
      role: "its config",
      files: [".{storybook,rnstorybook}/{main,preview,manager,test-runner}"],
      knownExports: ["default", "decorators", "parameters", "globalTypes", "initialGlobals", "loaders", "tags"],
    },
    { role: "stories", files: ["**/*.{stories,story}"], inPlace: ["default"], isCollected: true },
  ],
};
