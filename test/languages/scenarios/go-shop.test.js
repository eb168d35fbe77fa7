import { expect, test } from "vitest";
import { describeWith, shareProgram } from "./suite.js";

describeWith("Go", "harder Go", () => {
  const { plans, refusalOf } = shareProgram("go-shop", "go vet ./... && go run .", "0 ITEMS3 A3 0 items 12 6\n2cm");
  const cart = "cart/cart.go";

  test("a rename reaches a file for another platform", async () => {
    const { tree } = await plans("rename_plan", { path: cart, symbol: "Shout", new_name: "Yell" });
    expect(tree["cart/label_windows.go"]).toContain("Yell");
  });

  test("String keeps its name", async () => {
    const error = await refusalOf("rename_plan", { path: cart, symbol: "Cart.String", new_name: "Text" });
    expect(error.name).toBe("E_UNSAFE_REFACTORING");
  });

  test("a renamed package keeps its old name where a variable has it too", async () => {
    const { tree } = await plans("move_plan", { kind: "directory", path: "cart", destination: "store/basket" });
    expect(tree["till/till.go"]).toContain('import cart "example.test/shop/store/basket"');
    expect(tree["main.go"]).toContain("basket.Label(basket.New())");
    expect(tree["store/basket/cart.go"]).toContain("// Package basket holds items.\npackage basket");
  });

  test("a file joins a package that it used, or that used it", async () => {
    const { tree } = await plans("move_plan", { kind: "file", path: "cart/label.go", destination: "till/" });
    expect(tree["till/label.go"]).toContain("func Label(c *cart.Cart) string { return cart.Shout(c.String()) }");
    const back = await plans("move_plan", { kind: "file", path: "till/till.go", destination: "cart/till.go" });
    expect(back.tree["cart/till.go"]).not.toContain("import");
  });

  test("a symbol takes its imports along", async () => {
    const { tree } = await plans("move_plan", { path: cart, symbol: "Shout", destination: "cart/label.go" });
    expect(tree[cart]).not.toContain("strings");
    const both = await plans("move_plan", { path: cart, symbols: ["Shout", "Limit"], destination: "loud/loud.go" });
    expect(both.tree["cart/cart_test.go"]).toContain('\t"example.test/shop/loud"\n)');
  });

  test("what is not exported cannot be left behind", async () => {
    const { message } = await refusalOf("move_plan", { path: cart, symbol: "Next", destination: "count/count.go" });
    expect(message).toContain("calls is not exported");
  });

  test("parameters that share a type are reordered, in nested calls too", async () => {
    const { tree } = await plans("reorder_plan", {
      kind: "parameters",
      path: cart,
      symbol: "Span",
      order: ["unit", "high", "low"],
    });
    expect(tree["main.go"]).toContain('cart.Span("cm", len(cart.Span("m", 30, 2)), 1)');
  });

  test("inlining keeps grouping, and refuses to repeat an effect or to read a changed value", async () => {
    const path = "till/till.go";
    expect((await plans("inline_plan", { path, symbol: "total" })).tree[path]).toContain("return (n + 1) * 2");
    for (const symbol of ["first", "old"])
      expect((await refusalOf("inline_plan", { path, symbol })).name).toBe("E_UNSAFE_REFACTORING");
    expect((await plans("inline_plan", { path: cart, symbol: "Limit" })).tree[cart]).toContain("fmt.Sprint(3)");
  });

  test("an expression under a guard is not hoisted", async () => {
    const error = await refusalOf("extract_plan", {
      kind: "variable",
      path: "till/till.go",
      text: "len(c.Items)",
      name: "size",
    });
    expect(error.message).toContain("only under a condition");
  });
});
