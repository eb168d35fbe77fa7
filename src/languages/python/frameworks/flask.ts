import type { Framework } from "./framework.js";

export const flask: Framework = {
  name: "Flask",
  docs: [
    "https://flask.palletsprojects.com/en/stable/api/",
    "https://flask.palletsprojects.com/en/stable/blueprints/",
    "https://wtforms.readthedocs.io/en/stable/forms/",
  ],
  packages: "flask flask_limiter flask_login flask_wtf wtforms quart",
  decorators: [
    {
      names: "route get post put patch delete",
      effect: "registers",
      isUnordered: true,
      label: { kind: "endpoint", keyword: "endpoint" },
      parameters: "pattern",
    },
    {
      names: "*template_filter *template_global *template_test",
      effect: "registers",
      isUnordered: true,
      label: { kind: "template", keyword: "name", isPositional: true },
    },
    { names: "*errorhandler *_loader *_handler", effect: "registers", isUnordered: true },
    {
      names: "command",
      effect: "registers",
      keywords: "*",
      isUnordered: true,
      label: { kind: "public", keyword: "name", isPositional: true },
    },
    {
      names: "before_* after_* teardown_* *_processor *url_defaults *_preprocessor",
      effect: "registers",
    },
    { names: "limit shared_limit exempt", effect: "wraps" },
    { names: "*login_required stream_with_context copy_current_request_context with_appcontext", effect: "wraps" },
  ],
  bases: [
    { names: "*Form", effect: "builds", hooks: "Meta", fieldHooks: "validate_* filter_*", stores: "wire" },
    { names: "View MethodView", effect: "builds", hooks: "get post put patch delete head options" },
    { names: "*UserMixin", effect: "builds", hooks: "id" },
  ],
  values: "Blueprint LoginManager *Field",
  importers: "from_object import_string",
  proxies: "current_user g",
  dataFolders: [{ names: "static templates" }, { names: "translations", unspelled: /./ }],
  folders: { Flask: "templates static", Quart: "templates static", Blueprint: "" },
  routes: "add_url_rule",
  links: "url_for",
  rendersTemplates: true,
};
