import { expect, test } from "vitest";
import { requestsFor } from "./requests.js";
import { describeWith, shareProgram } from "./suite.js";

describeWith("Go", "Go that compiles when it is refactored wrongly", () => {
  const { call, plansAll, refusalOf } = shareProgram("go-traps", "go run . && GOOS=windows go build -o out .");
  const { inline, extract, reorder, rename, move, moveFile } = requestsFor("main.go");
  const [lim, linux, parts] = ["lim/lim.go", "lim/os_linux.go", { path: "parts.go" }];

  test.each([
    ["after next()", inline("old")],
    ["after delete(m, 1)", inline("size")],
    ["after *p = 5", inline("seen")],
    ["needs the variable itself", inline("copied.d")],
    ["calls itself", inline("fact")],
    ["when the new function ends", extract("part", 'defer fmt.Println("bye")')],
    ["cuts through", extract("part", "prev := 0\n\tfor i")],
    ["means something else", extract("prev", "prev = i * 2")],
    ["allows no unused variable", extract("part", "fmt.Println(prev)", { kind: "variable" })],
    ["must stay last", reorder("sum", ["xs", "label", "scale"])],
    ["order of their names", move("first", "a.go", "z.go")],
    ["order of their names", moveFile("a.go", "n.go")],
    ["is built for linux, and lim/other.go always", move("Sep", linux, "lim/other.go")],
    ["is built always", move("Other", "lim/other.go", linux)],
    ["only for tests", move("zed", "z.go", "z_test.go")],
    ["ends in _test.go", move("TestZ", "z_test.go", "z.go")],
    ["can embed only", moveFile("lim/banner.txt", "banner.txt")],
  ])("refuses: %s", async (reason, request) => {
    expect((await refusalOf(...request)).message).toContain(reason);
  });

  test("an extracted function passes on what it changes, and how it ends", async () => {
    const { tree } = await plansAll([
      extract("write", "for _, w := range words {\n\t\tb.WriteString(w)\n\t}"),
      extract("step", "fmt.Println(prev)\n\t\tprev = i * 2"),
      extract("check", 'if n < 0 {\n\t\treturn 0, fmt.Errorf("neg")\n\t}'),
      extract("add", "if i == 2 {\n\t\t\tcontinue\n\t\t}\n\t\tt += i"),
      extract("getter", "get := func() int { return x }"),
      extract("weigh", "width*a + b*3"),
      extract("fields", 'strings.Fields("a b")', { kind: "variable" }),
      [
        "extract_plan",
        { ...parts, name: "parse", range: { start: { line: 21, character: 0 }, end: { line: 29, character: 0 } } },
      ],
      extract("scan", "for _, item := range items {\n\t\tbest = max(best, item)\n\t}", parts),
      extract("prepare", "total += n\n\t\torigin := point{x: n}\n\t\tnote := `a\n\tb`", parts),
    ]);
    expect(tree["main.go"]).toContain("\twrite(words, &b)\n");
    expect(tree["main.go"]).toContain("\t\tprev = step(prev, i)\n");
    expect(tree["main.go"]).toContain("func weigh(width int, a int, b int) int {\n\treturn width*a + b*3\n}");
    expect(tree["parts.go"]).toContain("(int, point, error, bool, bool) {\n\t// A dot ends the list.\n");
  });

  test("inlining and replacing keep types, and mend imports", async () => {
    const { tree } = await plansAll([
      ...["seven", "width"].map((name) => inline(name)),
      ...["Max", "Wait"].map((name) => inline(name, lim)),
      inline("wrap", "w.go"),
      [
        "replace_method_plan",
        { path: "w.go", symbol: "show", mode: "replace-body", replacement: "return strconv.Itoa(n)" },
      ],
    ]);
    expect(tree["use.go"]).toContain("(lim.Base * 5) + 1");
    expect(tree["w.go"]).toMatch(/^package main\n\nimport "strconv"\n\nfunc show/);
  });

  test("all implementations of an interface change together, as do the variants for each platform", async () => {
    const { tree } = await plansAll([
      reorder("sum", ["scale", "label", "xs"]),
      reorder("cat.Name", ["k", "p"]),
      rename("cat.Name", "Title"),
      reorder("Sep", ["n", "a"], linux),
      rename("Sep", "Divide", linux),
      move("Divide", linux, "lim/divide.go"),
      move("most", "use.go", "most.go"),
      move("Banner", lim, "lim/other.go"),
      moveFile("lim/banner.txt", "lim/art/top.txt"),
      ["move_plan", { kind: "directory", path: "lim", destination: "limits" }],
    ]);
    expect(tree["limits/lim.go"]).toContain("func (Dog) Title(n int, prefix string)");
    expect(tree["use.go"]).toBe("package main\n");
    expect(tree["limits/divide.go"]).toMatch(/^\/\/go:build linux\n/);
  });

  test("a name for another platform, or for tests alone, is a gap", async () => {
    expect((await call(...moveFile(lim, "lim/lim_linux.go"))).verification.status).toBe("partial");
    const { gaps } = (await call(...moveFile(lim, "lim/lim_test.go"))).verification;
    expect(gaps).toContainEqual(expect.objectContaining({ code: "loaded_by_convention", path: "lim/lim_test.go" }));
  });
});
