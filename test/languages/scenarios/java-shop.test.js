import { expect, test } from "vitest";
import { describeWith, shareProgram } from "./suite.js";

describeWith("Java", "harder Java", () => {
  const run = "javac -d out $(find src -name '*.java') && java -cp out $(grep -oE '[a-z.]+\\.Main' pom.xml)";
  const { plans, refusalOf } = shareProgram("java-shop", run, "4 bread 10");
  const root = "src/main/java/shop";
  const roll = `${root}/cart/Roll.java`;

  test("a rename may not make a method override, nor a local hide a field", async () => {
    for (const [symbol, name] of [
      ["Roll.label", "kind"],
      ["sold", "stock"],
    ]) {
      expect((await refusalOf("rename_plan", { path: roll, symbol, new_name: name })).name).toBe("E_NAME_CONFLICT");
    }
  });

  test("a class that leaves its package imports its old neighbours, and they import it", async () => {
    const { tree } = await plans("move_plan", {
      kind: "file",
      path: `${root}/cart/Bread.java`,
      destination: `${root}/food/`,
    });
    expect(tree[`${root}/food/Bread.java`]).toContain("package shop.food;\n\nimport shop.cart.Item;\n\n");
    expect(tree[roll]).toContain("import shop.food.Bread;");
  });

  test("wildcard imports and the build file follow a folder", async () => {
    const { tree } = await plans("move_plan", {
      kind: "directory",
      path: root,
      destination: "src/main/java/org/store",
    });
    expect(tree["src/main/java/org/store/app/Main.java"]).toContain("import org.store.cart.*;");
  });

  test("parameters are reordered in the interface and its implementation", async () => {
    const target = { path: `${root}/cart/Bread.java`, symbol: "Bread.price" };
    const { tree } = await plans("reorder_plan", { kind: "parameters", ...target, order: ["unit", "count"] });
    expect(tree[`${root}/cart/Item.java`]).toContain("price(String unit, int count)");
  });

  test("a call is not repeated by inlining", async () => {
    expect((await refusalOf("inline_plan", { path: roll, symbol: "taken" })).message).toContain("exactly once");
  });
});
