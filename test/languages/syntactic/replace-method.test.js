import { expect, test } from "vitest";
import { rejectionOf } from "../../support/workspace.js";
import { edited } from "./support.js";

async function replaced(path, text, symbol, replacement, mode) {
  return (await edited({ [path]: text }, "replace_method_plan", { path, symbol, replacement, mode })).files[path];
}

const TILL =
  'class T:\n    @cache\n    def f(self):  # why\n        """Doc."""\n        return 1  # old\n\n    x = 1\n';
const tillWith = (body) => TILL.replace("        return 1  # old\n", body);

test.each([
  [
    "python statements",
    "a.py",
    TILL,
    "if a:\n  return 2\nreturn 3",
    tillWith("        if a:\n            return 2\n        return 3\n"),
  ],
  [
    "python cut from a file",
    "a.py",
    TILL,
    "if a:\n            b()\n        else:\n            c()",
    tillWith("        if a:\n            b()\n        else:\n            c()\n"),
  ],
  ["python string", "a.py", TILL, 'return """a\n b"""', tillWith('        return """a\n b"""\n')],
  [
    "python docstring",
    "a.py",
    'def f():\n\t"""Old."""\n\tpass\n',
    '"""New.\n\nMore.\n"""\nreturn 1',
    'def f():\n\t"""New.\n\n\tMore.\n\t"""\n\treturn 1\n',
  ],
  [
    "python on one line",
    "a.py",
    "def f(a: dict = {1: 2}): return 1",
    "a = 1\nreturn a",
    "def f(a: dict = {1: 2}):\n    a = 1\n    return a",
  ],
  [
    "python emptied, with CRLF",
    "a.py",
    "def f():\r\n    # old\r\n    return 1\r\n",
    "# later",
    "def f():\r\n    # later\r\n    pass\r\n",
  ],
  [
    "go",
    "a.go",
    "package a\n\nfunc f(x interface{}) int {\n\treturn 1\n}\n",
    "if x {\n    return `a\n b`\n}\nreturn 2",
    "package a\n\nfunc f(x interface{}) int {\n\tif x {\n\t\treturn `a\n b`\n\t}\n\treturn 2\n}\n",
  ],
  [
    "rust with braces",
    "a.rs",
    "fn f() -> i32 {\n    1\n}\n",
    "{\n    let a = 2;\n    a\n}",
    "fn f() -> i32 {\n    let a = 2;\n    a\n}\n",
  ],
  [
    "java",
    "A.java",
    "class A {\n  int f() { return 1; }\n}\n",
    "int a = 2;\nreturn a;",
    "class A {\n  int f() {\n    int a = 2;\n    return a;\n  }\n}\n",
  ],
  ["c# expression", "A.cs", "class A\n{\n    int f() => 1;\n}\n", "2 + 3;", "class A\n{\n    int f() => 2 + 3;\n}\n"],
  [
    "c# expression to statements",
    "A.cs",
    "class A\n{\n    int f() => 1;\n}\n",
    "return 2;",
    "class A\n{\n    int f()\n    {\n        return 2;\n    }\n}\n",
  ],
  [
    "swift",
    "a.swift",
    "struct A {\n    var f: Int {\n        1\n    }\n}\n",
    "{ return 2 }",
    "struct A {\n    var f: Int {\n        return 2\n    }\n}\n",
  ],
])("replaces a body: %s", async (_, path, text, replacement, expected) => {
  expect(await replaced(path, text, "f", replacement, "replace-body")).toBe(expected);
});

test.each([
  [
    "python keeps decorator and docstring",
    "a.py",
    TILL,
    "def f(self, n):\n    return n",
    'class T:\n    @cache\n    def f(self, n):\n        """Doc."""\n        return n\n\n    x = 1\n',
  ],
  [
    "python brings its own",
    "a.py",
    TILL,
    '@property\n    def f(self):\n        """New."""',
    'class T:\n    @property\n    def f(self):\n        """New."""\n\n    x = 1\n',
  ],
  [
    "go brings a comment and a helper",
    "a.go",
    "package a\n\n// Old.\nfunc f() {}\n",
    "func g() {}\n\n// New.\nfunc f() { g() }",
    "package a\n\nfunc g() {}\n\n// New.\nfunc f() { g() }\n",
  ],
  [
    "rust keeps pub",
    "a.rs",
    "/// Doc.\n#[inline]\npub fn f() {}\n",
    "fn f(a: u8) {\n  g();\n}",
    "/// Doc.\n#[inline]\npub fn f(a: u8) {\n    g();\n}\n",
  ],
  [
    "java keeps annotations",
    "A.java",
    "class A {\n  /** Doc. */\n  @Override\n  public int f() { return 1; }\n}\n",
    "public int f() {\n    return 2;\n}",
    "class A {\n  /** Doc. */\n  @Override\n  public int f() {\n    return 2;\n  }\n}\n",
  ],
  [
    "c# brings attributes",
    "A.cs",
    "class A\n{\n    /// Doc.\n    [Old]\n    public int f() => 1;\n}\n",
    "[New]\nprivate int f() => 2;",
    "class A\n{\n    /// Doc.\n    [New]\n    private int f() => 2;\n}\n",
  ],
  ["swift", "a.swift", "@inlinable public func f() {}\n", "func f(a: Int) {}", "@inlinable public func f(a: Int) {}\n"],
])("replaces a declaration: %s", async (_, path, text, replacement, expected) => {
  expect(await replaced(path, text, "f", replacement, "replace-node")).toBe(expected);
});

test.each([
  ["E_SYMBOL_NOT_METHOD", "a.py", TILL, "T", "pass", "replace-body"],
  ["E_SYMBOL_NOT_METHOD", "a.py", TILL, "T.f.self", "pass", "replace-body"],
  ["E_INVALID_ARGUMENT", "a.py", TILL, "f", "def f(self):\n    pass", "replace-body"],
  ["E_INVALID_ARGUMENT", "a.py", TILL, "f", "return 2", "replace-node"],
  ["E_BODY_EXTRACTION_FAILED", "A.java", "interface A { int f(); }", "f", "return 1;", "replace-body"],
  ["E_UNSAFE_REFACTORING", "a.go", "package a\n\nfunc f() {}\n", "f", "}\nfunc g() {", "replace-body"],
])("refuses with %s: %s, case %#", async (name, ...request) => {
  expect((await rejectionOf(replaced(...request))).name).toBe(name);
});
