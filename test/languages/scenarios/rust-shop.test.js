import { expect, test } from "vitest";
import { describeWith, shareProgram } from "./suite.js";

describeWith("Rust", "harder Rust", () => {
  const run = "cargo check -q --offline --all-targets && cargo run -q --offline";
  const { plans, refusalOf } = shareProgram("rust-shop", run, "shop 6 of 3 0 8");
  const cart = "src/cart.rs";

  test("a rename spells out a shorthand, and reaches into macro_rules", async () => {
    const field = await plans("rename_plan", { path: cart, symbol: "Cart.items", new_name: "prices" });
    expect(field.tree[cart]).toContain("Cart { prices: items }");
    const local = await plans("rename_plan", { path: cart, symbol: "Cart.new.items", new_name: "all" });
    expect(local.tree[cart]).toContain("Cart { items: all }");
    const method = await plans("rename_plan", { path: cart, symbol: "Cart.count", new_name: "size" });
    expect(method.tree["src/lib.rs"]).toContain("$cart.size()");
  });

  test("a duplicate function is a conflict", async () => {
    const error = await refusalOf("rename_plan", { path: "src/cart/price.rs", symbol: "clamp", new_name: "round" });
    expect(error.name).toBe("E_NAME_CONFLICT");
  });

  test("a module leaves its parent, with its doc comment, and what it used is opened up", async () => {
    const { tree } = await plans("move_plan", {
      kind: "file",
      path: "src/cart/price.rs",
      destination: "src/money/cost.rs",
    });
    expect(tree["src/money.rs"]).toBe("/// Prices.\npub mod cost;\n");
    expect(tree[cart]).toContain("pub(crate) const LIMIT");
    expect(tree["src/lib.rs"]).toContain("$crate::money::cost::round");
  });

  test("a module's file and its folder move together", async () => {
    for (const [kind, path, destination] of [
      ["file", cart, "src/basket.rs"],
      ["directory", "src/cart", "src/basket"],
    ]) {
      const { tree } = await plans("move_plan", { kind, path, destination });
      expect(Object.keys(tree)).toEqual(expect.arrayContaining(["src/basket.rs", "src/basket/price.rs"]));
    }
    const { plan } = await plans("move_plan", { kind: "file", path: cart, destination: "src/cart/mod.rs" });
    expect(plan.summary.total_edits).toBe(0);
  });

  test("an included file stays in reach", async () => {
    const { tree } = await plans("move_plan", { kind: "file", path: "src/text.rs", destination: "src/cart/text.rs" });
    expect(tree["src/cart/text.rs"]).toContain('include_str!("../banner.txt")');
  });

  test("a private function moves with its comment and the trait that it needs", async () => {
    const { tree } = await plans("move_plan", { path: cart, symbol: "describe", destination: "src/text.rs" });
    expect(tree["src/text.rs"]).toContain("// For people.\npub(crate) fn describe");
    expect(tree["src/text.rs"]).toContain("use std::fmt::Write;");
  });

  test("a type moves with its impl blocks, and a function into a module that imported it", async () => {
    const { tree } = await plans("move_plan", { path: cart, symbol: "Cart", destination: "src/cart/model.rs" });
    expect(tree[cart]).not.toContain("impl");
    const up = await plans("move_plan", { path: "src/cart/price.rs", symbol: "round", destination: cart });
    expect(up.tree[cart]).toContain("pub fn round");
  });

  test("arguments are reordered inside a macro", async () => {
    const order = { kind: "parameters", path: "src/cart/price.rs", symbol: "clamp", order: ["most", "n"] };
    expect((await plans("reorder_plan", order)).tree["src/main.rs"]).toContain("price::clamp(8, price::round(10))");
  });
});
