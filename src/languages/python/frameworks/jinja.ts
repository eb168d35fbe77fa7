import type { Framework } from "./framework.js";

export const jinja: Framework = {
  name: "Jinja",
  docs: ["https://jinja.palletsprojects.com/en/stable/templates/#variables"],
  packages: "jinja2",
  decorators: [{ names: "pass_context pass_eval_context pass_environment", effect: "wraps" }],
  values: "Environment SandboxedEnvironment *Loader select_autoescape Template",
  importers: "PackageLoader add_extension extensions",
  rendersTemplates: true,
};
