import { expect, test } from "vitest";
import { requestsFor } from "./requests.js";
import { describeWith, shareProgram } from "./suite.js";

describeWith("Java", "Java that compiles when it is refactored wrongly", () => {
  const { plansAll, refusalOf } = shareProgram(
    "java-traps",
    "javac -d out $(find src -name '*.java') && java -cp out app.Main",
  );
  const main = "src/app/Main.java";
  const { inline, extract, reorder, move, moveFile } = requestsFor(main);

  test.each([
    ["after next()", inline("old")],
    ["after xs.add(1)", inline("length.size")],
    ["after the next one", inline("minus")],
    ["before calls", extract("part", "next()", { kind: "variable", line: 61 })],
    ["in another order", reorder("pair", ["b", "a"])],
    ["only in a file of its name", moveFile("src/app/Tools.java", "src/lib/Tools.java")],
  ])("refuses: %s", async (reason, request) => {
    expect((await refusalOf(...request)).message).toContain(reason);
  });

  test("what a package shared becomes public when it is parted, and new lines are indented as the file is", async () => {
    const { tree } = await plansAll([
      extract("most", "large.peek()", { kind: "variable" }),
      extract("scaled", "total * LIMIT"),
      reorder("join", ["times", "sep", "parts"]),
      move("Extra", "src/app/Tools.java", "src/app/Extra.java"),
      moveFile("src/app/Box.java", "src/lib/Box.java"),
    ]);
    expect(tree[main]).not.toContain("\t");
    expect(tree["src/lib/Box.java"]).toContain("public class Box {\n    public int size;");
  });
});
