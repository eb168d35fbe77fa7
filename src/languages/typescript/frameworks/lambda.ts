import type { Framework } from "./framework.js";

export const serverless: Framework = {
  name: "Serverless Framework",
  docs: "https://www.serverless.com/framework/docs/providers/aws/guide/functions",
  dependencies: ["serverless"],
  configs: ["serverless", "serverless.yml", "serverless.yaml", "serverless.json"],
  commands: ["serverless", "sls"],
  isAuxiliary: true,
  loads: [{ role: "a function", named: { keys: ["handler"], isHandler: true, includes: /\$\{file\(([^()$]+)\)/g } }],
};

export const sam: Framework = {
  name: "AWS SAM",
  docs: "https://docs.aws.amazon.com/serverless-application-model/latest/developerguide/sam-resource-function.html",
  dependencies: [],
  configs: ["template.yml", "template.yaml", "template.json"],
  commands: ["sam"],
  isAuxiliary: true,
  loads: [{ role: "a function", named: { keys: ["Handler"], from: "CodeUri", isHandler: true } }],
};
