import type { Framework } from "./framework.js";

const DOCS = "https://docs.djangoproject.com/en/stable";
const APP = "apps.py migrations";

export const django: Framework = {
  name: "Django",
  docs: [
    `${DOCS}/ref/forms/validation/`,
    `${DOCS}/ref/models/querysets/`,
    `${DOCS}/ref/contrib/admin/`,
    `${DOCS}/topics/http/urls/`,
    `${DOCS}/topics/migrations/`,
    `${DOCS}/howto/custom-management-commands/`,
    `${DOCS}/howto/custom-template-tags/`,
  ],
  packages: "django rest_framework",
  decorators: [
    {
      names: "filter tag",
      effect: "registers",
      isUnordered: true,
      label: { kind: "template", keyword: "name", isPositional: true },
      keywords: "autoescape",
    },
    {
      names: "simple_tag simple_block_tag inclusion_tag",
      effect: "registers",
      isUnordered: true,
      label: { kind: "template", keyword: "name" },
      keywords: "context content",
    },
    // A system check is a function, and gets its arguments by keyword.
    { names: "register register_lookup", effect: "registers", isUnordered: true, keywords: "app_configs databases" },
    { names: "receiver", effect: "registers", keywords: "*" },
    {
      names: "action",
      effect: "wraps",
      label: { kind: "public", keyword: "url_path" },
      routeName: "url_name",
      keywords: "*",
      takesRequest: true,
    },
    {
      names: `*_required user_passes_test require_* csrf_* *_csrf_* cache_* *_cache vary_on_* gzip_page condition etag
        last_modified xframe_* sensitive_* method_decorator atomic non_atomic_requests cached_property classproperty
        display stringfilter keep_lazy* override_settings modify_settings skip*DBFeature api_view *_classes`,
      effect: "wraps",
    },
  ],
  bases: [
    {
      names: "Model AbstractUser AbstractBaseUser PermissionsMixin",
      effect: "registers",
      isUnordered: true,
      hooks: "Meta objects get_absolute_url natural_key USERNAME_FIELD REQUIRED_FIELDS EMAIL_FIELD",
      fieldHooks: "get_*_display get_next_by_* get_previous_by_* *_id",
      stores: "database",
      storedAs: "db_column",
      tableAs: "db_table",
      derives: "permissions, reverse relations, default templates and their variables",
    },
    { names: "*Form", effect: "builds", hooks: "Meta Media", fieldHooks: "clean_*", stores: "wire" },
    { names: "*Serializer", effect: "builds", hooks: "Meta", fieldHooks: "validate_* get_*", stores: "wire" },
    {
      names: "*ViewSet",
      effect: "builds",
      hooks: "list create retrieve update partial_update destroy *_fields",
      takesRequest: true,
      dispatchesByName: true,
    },
    {
      names: "*View *Mixin",
      effect: "builds",
      hooks: "get post put patch delete head options trace *_fields",
      takesRequest: true,
    },
    { names: "ModelAdmin UserAdmin *Inline", effect: "builds", hooks: "Media" },
    { names: "BasePermission IsAuthenticated* IsAdminUser Django*Permissions", effect: "builds" },
    { names: "*Choices", effect: "builds", labelsMembers: true },
    { names: "*TestCase *Manager QuerySet AppConfig BaseCommand Migration", effect: "builds" },
  ],
  values: `gettext_lazy ngettext_lazy pgettext_lazy format_lazy reverse_lazy lazy Q F Value Library Signal path re_path
    *Field ForeignKey *Validator *Constraint Index`,
  importers: "include import_string path re_path",
  routes: "path re_path",
  links: "reverse reverse_lazy redirect resolve_url url",
  queries: `filter exclude get aget create acreate *get_or_create *update_or_create update aupdate order_by values
    values_list only defer distinct select_related prefetch_related dates datetimes earliest latest in_bulk bulk_update
    get_object_or_404 get_list_or_404 create_user create_superuser get_field save refresh_from_db annotate aggregate alias`,
  fetches: {
    one: "get aget create acreate first last earliest latest get_object_or_404 create_user create_superuser",
    many: "all filter exclude order_by distinct select_related prefetch_related annotate only defer get_list_or_404",
  },
  proxies: "get_user_model get_user authenticate get_model",
  relations: "ForeignKey OneToOneField ManyToManyField",
  memberLists: `fields exclude ordering unique_together index_together indexes constraints get_latest_by
    order_with_respect_to widgets labels help_texts error_messages field_classes field_order list_display
    list_display_links list_editable list_filter list_select_related search_fields readonly_fields fieldsets
    add_fieldsets raw_id_fields autocomplete_fields filter_horizontal filter_vertical prepopulated_fields radio_fields
    date_hierarchy sortable_by actions fk_name slug_field date_field initial USERNAME_FIELD REQUIRED_FIELDS EMAIL_FIELD
    default_manager_name base_manager_name read_only_fields extra_kwargs ordering_fields filterset_fields`,
  globals: "urlpatterns app_name handler400 handler403 handler404 handler500",
  readsSettings: true,
  modules: [
    { path: /(^|\/)management\/commands\/(?!_)\w+\.py$/, role: "a management command", reads: "Command" },
    { path: /(^|\/)templatetags\/(?!__init__)\w+\.py$/, role: "a library of template tags", reads: "register" },
    { path: /(^|\/)migrations\/\d\w*\.py$/, role: "a migration", reads: "Migration", isMigration: true },
    { path: /(^|\/)models(\/__init__)?\.py$/, role: "the models of an app", beside: APP, labelsApp: true },
    {
      path: /(^|\/)admin(\/__init__)?\.py$/,
      role: "the admin pages of an app",
      beside: `${APP} models.py`,
      labelsApp: true,
    },
    {
      path: /(^|\/)apps\.py$/,
      role: "the configuration of an app",
      findsHeirsOf: "AppConfig *Config",
      labelsApp: true,
    },
  ],
  dataFolders: [
    { names: "static" },
    { names: "fixtures locale", unspelled: /./ },
    {
      names: "templates jinja2",
      // The defaults of generic views and error pages, and what overrides a library's own.
      unspelled:
        /_(list|detail|form|confirm_delete|archive\w*)\.html$|^\d{3}\w*\.html$|^(admin|registration|django|rest_framework|allauth|(social)?account)\//,
    },
  ],
  setUp: {
    package: "django",
    starts: "setup get_wsgi_application get_asgi_application execute_from_command_line",
    settings: "INSTALLED_APPS",
    namesEarlyCode: "LOGGING",
    modules: `django.contrib.*.models django.contrib.auth.admin django.contrib.auth.backends django.contrib.auth.base_user
      django.contrib.auth.forms django.contrib.auth.mixins django.contrib.auth.views django.contrib.contenttypes.fields
      rest_framework.authtoken.models rest_framework.authtoken.views`,
    calls: `django.contrib.auth.get_user_model django.apps.apps.get_model django.utils.translation.gettext
      django.urls.reverse`,
  },
  rendersTemplates: true,
};
