import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { openSession } from "../../support/cases.js";

// scripts/install-servers.sh installs the real frameworks in an environment of their own.
const PYTHON = "python-with-frameworks";
const environment = spawnSync(PYTHON, ["-c", "import sys; print(sys.prefix)"], { encoding: "utf8" }).stdout?.trim();

function open(name) {
  const text = fs.readFileSync(new URL(`../../../fixtures/python/${name}.txtar`, import.meta.url), "utf8");
  const [, ...parts] = text.split(/^-- (.+) --\n/m);
  const files = Object.fromEntries(parts.flatMap((part, at) => (at % 2 === 0 ? [[part, parts[at + 1]]] : [])));
  const { root, call } = openSession({ ...files, ".gitignore": ".venv\n", ".venv": { link: environment } });
  const run = () => {
    const { status, stdout, stderr } = spawnSync(PYTHON, ["-B", "main.py"], { cwd: root, encoding: "utf8" });
    expect(status, stderr).toBe(0);
    return stdout;
  };
  return { call, run, files, read: (file) => fs.readFileSync(path.join(root, file), "utf8") };
}

const rename = (path, symbol, new_name) => ["rename_plan", { path, symbol, new_name }];
const move = (path, destination, symbol) => [
  "move_plan",
  { path, destination, ...(symbol ? { symbol } : { kind: "file" }) },
];
const OUTSIDE = ["database_changed", "wire_format_changed", "task_name_changed", "kept_for_migration"];

/** The error of a call, or else the plan's gaps, its errors and its warnings about outside names. */
async function outcomeOf(call, [tool, args]) {
  const plan = await call(tool, args).catch((error) => error);
  if (!plan.verification) return { codes: [plan.name], details: plan.cause?.stack ?? plan.message };
  const { gaps, new_errors } = plan.verification;
  const found = [...gaps, ...new_errors, ...plan.warnings.filter(({ code }) => OUTSIDE.includes(code))];
  return { plan, codes: found.map(({ code }) => code), details: JSON.stringify(found, null, 1) };
}

/** Each row is a step and its outcome. Those that pass are applied as one recipe, so the checker reads the frameworks once. */
async function follow(call, rows) {
  const passing = rows.filter(([, ...expected]) => expected.every((code) => OUTSIDE.includes(code)));
  for (const [step, ...expected] of rows.filter((row) => !passing.includes(row))) {
    const { codes, details } = await outcomeOf(call, step);
    expect.soft([...new Set(codes)], `${JSON.stringify(step)}\n${details}`).toEqual(expected);
  }
  const steps = passing.map(([[tool, args]]) => ({ tool, args }));
  const { plan, codes, details } = await outcomeOf(call, ["recipe_plan", { steps }]);
  expect(codes.sort(), details).toEqual(passing.flatMap(([, ...expected]) => expected).sort());
  await call("workspace_apply_edit", { plan_id: plan.plan_id });
}

describe.skipIf(!environment && !process.env.CI)("with the real frameworks", () => {
  test("Django", async () => {
    const { call, run, read, files } = open("django");
    const before = run();
    const references = await call("find_references", { path: "shop/models.py", symbol: "Book.is_cheap" });
    expect(JSON.stringify(references)).toContain("shop/templates/book.html");
    await follow(call, [
      [rename("shop/views.py", "Books.get_queryset", "rows"), "E_UNSAFE_REFACTORING"],
      [rename("shop/views.py", "Books.heading", "dispatch"), "E_NAME_CONFLICT"],
      [rename("shop/settings.py", "ROOT_URLCONF", "ROUTES"), "E_UNSAFE_REFACTORING"],
      [rename("shop/urls.py", "urlpatterns", "routes"), "E_UNSAFE_REFACTORING"],
      [rename("shop/forms.py", "Signup.clean_town", "tidy"), "E_UNSAFE_REFACTORING"],
      [rename("shop/management/commands/restock.py", "Command", "Restock"), "E_UNSAFE_REFACTORING"],
      [["delete_plan", { path: "shop/models.py", symbol: "Book.price_tag" }], "E_STILL_REFERENCED"],
      [move("shop/management/commands/restock.py", "shop/management/commands/fill.py"), "loaded_by_convention"],
      [rename("shop/views.py", "Books.heading", "caption")],
      [rename("shop/settings.py", "SHOP_HEADING", "SHOP_CAPTION")],
      [move("shop/settings.py", "shop/hosts.py", "ALLOWED_HOSTS")],
      [rename("shop/views.py", "show.code", "number")],
      [rename("shop/views.py", "Shelf.get.row", "level")],
      [rename("shop/models.py", "Book.is_cheap", "is_bargain")],
      [rename("shop/models.py", "Book.price_tag", "label_of_price")],
      [rename("shop/models.py", "first_price", "opening_price"), "kept_for_migration"],
      [rename("shop/forms.py", "Signup.town", "city"), "wire_format_changed"],
      [rename("shop/templatetags/shouting.py", "shout", "yell")],
      [rename("shop/timing.py", "Timer", "Clock")],
      [move("shop/timing.py", "shop/middle/timing.py")],
      [move("shop/urls.py", "shop/routes.py")],
      [move("shop/views.py", "shop/lists.py", "Books")],
    ]);
    expect(run()).toBe(before);

    // With the migration that the plan asks for, the renamed field works everywhere.
    const { plan, codes } = await outcomeOf(call, rename("shop/models.py", "Author.surname", "family_name"));
    expect(codes).toEqual(["needs_migration", "database_changed"]);
    await call("workspace_apply_edit", { plan_id: plan.plan_id });
    await call("create_file", { path: "shop/migrations/0002_rename.py", content: files["next_migration.txt"] });
    expect(run()).toBe(before);
    expect(read("shop/migrations/0001_initial.py")).toBe(files["shop/migrations/0001_initial.py"]);
  }, 600_000);

  test("Flask, FastAPI, SQLAlchemy, pydantic and Celery", async () => {
    const { call, run, read } = open("services");
    const before = run();
    await follow(call, [
      [rename("shop/safe.py", "Marked.make_globals", "globals_for"), "E_UNSAFE_REFACTORING"],
      [rename("shop/pages.py", "Login.validate_csrf", "validate"), "E_NAME_CONFLICT"],
      [rename("shop/pages.py", "Config.SQLALCHEMY_DATABASE_URI", "URI"), "loaded_by_convention"],
      [rename("shop/pages.py", "Config.SHOP_STEP", "SHOP_STRIDE")],
      [rename("shop/tables.py", "Pet.name", "called"), "database_changed"],
      [rename("shop/pages.py", "basket", "show_basket")],
      [rename("shop/pages.py", "parcel.code", "number")],
      [rename("shop/pages.py", "shout", "yell")],
      [rename("shop/tables.py", "Owner.pets", "animals")],
      [rename("shop/tables.py", "Owner.nickname", "handle"), "database_changed"],
      [rename("shop/tables.py", "Pet", "Animal")],
      [rename("shop/api.py", "item.item_id", "key")],
      [rename("shop/api.py", "item.limit", "most"), "name_in_string", "wire_format_changed"],
      [rename("shop/api.py", "Guest.nick", "short_name"), "wire_format_changed"],
      [rename("shop/jobs.py", "send", "deliver"), "task_name_changed"],
      [rename("shop/jobs.py", "fixed", "pinned")],
      [move("shop/jobs.py", "shop/work.py"), "task_name_changed"],
    ]);
    expect(run()).toBe(before);
    expect(read("shop/work.py")).toContain('name="shop.jobs.fixed"');
    expect(read("Procfile")).toBe("worker: celery -A shop.work worker\n");
  }, 600_000);
});
