import type { Framework } from "./framework.js";

export const pytest: Framework = {
  name: "pytest",
  docs: [
    "https://docs.pytest.org/en/stable/how-to/fixtures.html",
    "https://docs.pytest.org/en/stable/how-to/mark.html",
  ],
  packages: "pytest pytest_asyncio",
  decorators: [
    // It finds a fixture among the names of a test module or a conftest.py, and keeps no list of them.
    { names: "fixture", effect: "wraps", label: { kind: "fixture", keyword: "name" } },
    { names: "*", effect: "wraps" },
  ],
  values: "param approx skipif xfail parametrize",
  importers: "importorskip pytest_plugins",
};
