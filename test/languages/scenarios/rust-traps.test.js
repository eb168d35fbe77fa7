import { expect, test } from "vitest";
import { requestsFor } from "./requests.js";
import { describeWith, shareProgram } from "./suite.js";

describeWith("Rust", "Rust that compiles when it is refactored wrongly", () => {
  const run = "cargo run -q --offline && cargo test -q --offline --doc >&2";
  const { call, plansAll, refusalOf } = shareProgram("rust-traps", run);
  const { inline, extract, reorder, rename, move, moveFile } = requestsFor("src/main.rs");
  const geo = "src/geo.rs";

  test.each([
    ["would leave its caller", inline("sign")],
    ["would leave its caller", inline("parse")],
    ["after v.push(2)", inline("size")],
    ["a means another variable", inline("early")],
    ["under #[cfg(test)]", move("is_one", "src/checks.rs", geo)],
    ["_g would be dropped sooner", extract("part", 'let _g = Guard("a");')],
    ["say is declared in the function", extract("part", "say!(a + 1);")],
  ])("refuses: %s", async (reason, request) => {
    expect((await refusalOf(...request)).message).toContain(reason);
  });

  test("inlining and extracting reach into formatting macros, and numbers keep their types", async () => {
    const { tree } = await plansAll([
      extract("doubled", "total * 2", { kind: "variable" }),
      ...["less", "invert", "LOW", "mask", "shown"].map((name) => inline(name)),
      extract("step", 'println!("{}", prev);\n        prev = i * 2;'),
    ]);
    expect(tree["src/main.rs"]).toContain('println!("{}", a + 2);');
  });

  test("doc tests follow a rename and moves, and a macro follows the code that uses it", async () => {
    const { tree } = await plansAll([
      rename("area", "surface", geo),
      move("rim", geo, "src/other.rs"),
      move("is_one", "src/checks.rs", "src/more.rs"),
      moveFile(geo, "src/shapes.rs"),
    ]);
    expect(tree["src/shapes.rs"]).toContain("/// assert_eq!(p::shapes::surface(2, 3), 6);");
    expect(tree["src/other.rs"]).toMatch(/^use crate::shapes::twice;\n\n/);
    expect(tree["src/other.rs"]).toContain("twice!(w) + crate::shapes::SIDES");
  });

  test("a doc test that is left as it was makes the plan partial", async () => {
    const { verification } = await call(...reorder("area", ["h", "w"], geo));
    expect(verification.status).toBe("partial");
    expect(JSON.stringify(verification)).toContain("src/geo.rs:8");
  });
});
