import { outputOf } from "../support/cases.js";

const MODULE = `MOTTO = "be kind"


def greet(name: str, mark: str) -> str:
    return f"hello {name}{mark}"


class Door:
    def knock(self) -> str:
        return "who is there"


def _unused() -> None:
    pass
`;

const MAIN = {
  all: 'from shop.greeter import MOTTO, Door, greet\n\nprint(greet("Ann", "!"), Door().knock(), MOTTO)\n',
  module: "from shop.greeter import MOTTO, Door\n\nprint(isinstance(Door(), Door), MOTTO)\n",
  none: 'print("alone")\n',
};

/** Runs each numbered folder's program in a fork of one process. */
const DRIVER = `import contextlib, io, json, os, runpy, sys
for index in range(int(sys.argv[1])):
    if os.fork():
        os.wait()
        continue
    os.chdir(str(index))
    sys.path[:0] = [os.getcwd(), os.path.abspath("site-packages")]
    result = {}
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            runpy.run_path("main.py", run_name="__main__")
            runpy.run_path("outside.py")
        except Exception as error:
            result["error"] = repr(error)
    print(json.dumps({**result, "output": output.getvalue()}))
    break
`;

const HELPERS = "import importlib, os, re\nread = lambda file: open(file).read()\nload = importlib.import_module\n";

const amending = (old, text) => (program) => ({
  ...program,
  files: { ...program.files, [program.module]: program.files[program.module].replace(old, text) },
});

const VARIANTS = {
  // Callers may pass any parameter by its name.
  keywords: (program) => program,
  unusedParameter: amending("{name}", ""),
  repeats: amending(/return f"hello.*/, 'print(mark + mark)\n    return f"hello {name}" + (mark + mark)'),
};

export const python = {
  variants: VARIANTS,

  program({ files = {}, amend, module }, uses) {
    const path = module ?? "shop/greeter.py";
    const destination = "shop/welcome.py";
    const load = "hazard.py" in files ? "import hazard  # noqa: F401\n" : "";
    return {
      module: path,
      destination,
      places: [...Object.keys(files), ...(amend || module ? [path, destination] : [])],
      files: {
        "shop/__init__.py": "",
        [path]: amend?.(MODULE) ?? MODULE,
        "main.py": load + MAIN[module ? "none" : uses],
        ...files,
      },
    };
  },

  run(trees, { outside = "", installed, prepare = (text) => text }) {
    const files = trees.flatMap((tree, index) =>
      Object.entries({ ...tree, ...installed, "outside.py": HELPERS + outside }).map(([name, text]) => [
        `${index}/${name}`,
        prepare(text),
      ]),
    );
    const output = outputOf(
      { ...Object.fromEntries(files), "driver.py": DRIVER },
      `python3 -B driver.py ${trees.length}`,
    );
    return output.split("\n").map((line) => JSON.parse(line));
  },
};
