import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { makeTree, readTree } from "../support/workspace.js";
import { applyAndUndo, describeWithProgram, refusalOf, run } from "./support.js";

const manifest = (name, rest = "") =>
  `[package]\nname = "${name}"\nversion = "0.1.0"\nedition.workspace = true\n${rest}`;

const SAMPLE = {
  "Cargo.toml": `[workspace]
resolver = "2"
members = [
    "app", # the program
    'crates/engine',
    "crates/unit-kit", # soon to go
    "libs/*",
]

[workspace.package]
edition = "2021"

[workspace.dependencies]
unit-kit = { path = "crates/unit-kit" }
`,
  "libs/text/Cargo.toml": manifest("text"),
  "libs/text/src/lib.rs": 'pub fn pad(n: u32) -> String { format!("{n:03}") }\n',
  "crates/unit-kit/Cargo.toml": manifest(
    "unit-kit",
    '\n[features]\nwide = []\n\n[dependencies.text]\npath = "../../libs/text"\n',
  ),
  "crates/unit-kit/README.md": "Units.\n",
  "crates/unit-kit/src/lib.rs": `#![doc = include_str!("../README.md")]
extern crate alloc;
pub mod scale;
pub struct Metre(pub u32);
#[macro_export]
macro_rules! metre { ($n:expr) => { $crate::Metre($n) }; }
/// Like [crate::scale::double].
pub fn show(m: Metre) -> alloc::string::String { text::pad(crate::scale::double(m).0) }
#[cfg(feature = "wide")]
pub const WIDTH: u32 = 9;
`,
  "crates/unit-kit/src/scale.rs":
    "use crate::{metre, Metre};\npub(in crate::scale) const BY: u32 = 2;\npub fn double(m: Metre) -> Metre { metre!(m.0 * BY) }\n",
  "crates/unit-kit/tests/show.rs": '#[test]\nfn shows() { assert_eq!(unit_kit::show(unit_kit::Metre(1)), "002"); }\n',
  "crates/engine/Cargo.toml": manifest("engine", "\n[dependencies]\n# Lengths.\nunit-kit.workspace = true\n"),
  "crates/engine/src/lib.rs": `mod gears;
pub mod report;
use unit_kit::{self, Metre};
pub fn run() -> String { ::unit_kit::show(Metre(gears::ratio() + crate::gears::teeth::COUNT)) }
`,
  "crates/engine/src/gears.rs": `pub mod teeth;
pub(crate) fn ratio() -> u32 { unit_kit::Metre(crate::gears::teeth::COUNT).0 }
/// See engine::gears::Gear.
pub struct Gear { pub(crate) size: u32 }
impl Gear { pub(crate) fn new() -> Self { Gear { size: 1 } } }
#[cfg(test)]
mod tests { use super::*; #[test] fn works() { assert_eq!(ratio(), 3); } }
`,
  "crates/engine/src/gears/teeth.rs": "pub const COUNT: u32 = 3;\npub fn twice() -> u32 { super::ratio() * 2 }\n",
  "crates/engine/src/report.rs": `use crate::gears::{self, Gear};
pub fn size() -> u32 { Gear::new().size + gears::teeth::twice() + clamp(1) }
pub fn clamp(n: u32) -> u32 { n.min(5) }
`,
  "app/Cargo.toml": manifest(
    "app",
    '\n[dependencies]\nengine = { path = \'../crates/engine\' } # the core\nunits = { package = "unit-kit", path = "../crates/unit-kit", features = ["wide"] }\n',
  ),
  "app/src/main.rs": `use units::{metre, scale::double};
fn main() { println!("{} {} {} {} {}", engine::run(), double(metre!(2)).0, units::WIDTH, engine::report::size(), engine::report::clamp(7)); }
`,
};
const PRINTS = "012 4 9 8 5";

const cargo = (root, ...args) => run(root, "cargo", ...args, "--offline", "--quiet");

async function locked(files) {
  const root = makeTree(files);
  await cargo(root, "generate-lockfile");
  return readTree(root);
}

/** All targets compile, the program prints what it did, and Cargo finds nothing to change in the lock file. */
async function expectSound(files) {
  const root = makeTree(files);
  await cargo(root, "check", "--workspace", "--all-targets", "--locked");
  expect(await cargo(root, "run", "--package", "app")).toBe(PRINTS);
  expect(readTree(root)).toEqual(files);
}

describeWithProgram("cargo", "Cargo workspaces", () => {
  beforeEach(() => {
    vi.stubEnv("CARGO_TARGET_DIR", makeTree());
    onTestFinished(() => vi.unstubAllEnvs());
  });

  test("a crate that moves out of a glob stays a member, and its users find it", async () => {
    const { after } = await applyAndUndo(await locked(SAMPLE), "rename_directory", {
      old_path: "libs/text",
      new_path: "base/deep/text",
    });
    expect(after["Cargo.toml"]).toBe(SAMPLE["Cargo.toml"].replace("libs/*", "base/deep/text"));
    await expectSound(after);
  });

  test("a moved crate is respelled after comments, and in either kind of quotes", async () => {
    const { after } = await applyAndUndo(await locked(SAMPLE), "rename_directory", {
      old_path: "crates/engine",
      new_path: "core",
    });
    expect(after["Cargo.toml"]).toBe(SAMPLE["Cargo.toml"].replace("'crates/engine'", "'core'"));
    expect(after["app/Cargo.toml"]).toContain("{ path = '../core' } # the core");
    await expectSound(after);
  });

  describe("consolidate", () => {
    const merge = { old_path: "crates/unit-kit", new_path: "crates/engine/src/measures", consolidate: true };

    test("merges a crate into one that uses it, and leaves nothing to do", async () => {
      const { result, after } = await applyAndUndo(await locked(SAMPLE), "rename_directory", merge, { check: true });
      expect(result.verification.status).toBe("passed");
      expect(Object.keys(after).filter((path) => path.includes("unit-kit"))).toEqual([]);
      expect(after["Cargo.toml"]).toContain('    "app", # the program\n    \'crates/engine\',\n    "libs/*",\n]');
      expect(after["crates/engine/src/lib.rs"]).toContain("pub mod report;\npub mod measures;\n");
      expect(after["crates/engine/Cargo.toml"]).toContain('text = { path = "../../libs/text" }');
      expect(after["app/Cargo.toml"]).toContain(
        "engine = { path = '../crates/engine', features = [\"wide\"] } # the core\n",
      );
      expect(after["crates/engine/src/measures/mod.rs"]).toContain("[crate::measures::scale::double]");
      await expectSound(after);
    });

    test("merges a crate into one that it uses, with CRLF line ends", async () => {
      const files = Object.fromEntries(
        Object.entries(SAMPLE).map(([path, text]) => [path, text.replaceAll("\n", "\r\n")]),
      );
      const { after } = await applyAndUndo(await locked(files), "rename_directory", {
        ...merge,
        new_path: "libs/text",
      });
      expect(after["libs/text/src/unit_kit/mod.rs"]).toContain("{ crate::pad(crate::unit_kit::scale::double(m).0) }");
      expect(Object.keys(after).filter((path) => /(?<!\r)\n/.test(after[path]))).toEqual(["Cargo.lock"]);
      await expectSound(after);
    });

    test.each([
      [
        "a version conflict",
        {
          "crates/engine/Cargo.toml": 'rand = "0.8"\n',
          "crates/unit-kit/Cargo.toml": '[dependencies.rand]\nversion = "0.9"\n',
        },
        merge,
        /rand has a version conflict/,
      ],
      ["a cycle", {}, { ...merge, old_path: "libs/text" }, /cycle: engine → unit-kit → text/],
      ["a build script", { "crates/unit-kit/build.rs": "fn main() {}\n" }, merge, /build script/],
      ["a module that exists", {}, { ...merge, new_path: "crates/engine/src/report" }, /already exists/],
    ])("refuses %s", async (_name, additions, args, message) => {
      const changed = Object.entries(additions).map(([path, text]) => [path, (SAMPLE[path] ?? "") + text]);
      expect(
        (await refusalOf({ ...SAMPLE, ...Object.fromEntries(changed) }, "rename_directory", args)).message,
      ).toMatch(message);
    });
  });

  describe("extract_module_to_package", () => {
    test("makes a crate of a module and those below it", async () => {
      const args = { source_module: "crates/engine/src/gears.rs", target_package: "gear-box" };
      const { result, after } = await applyAndUndo(await locked(SAMPLE), "extract_module_to_package", args);
      expect(result).toMatchObject({
        package_created: true,
        package_path: "crates/gear-box",
        verification: { status: "passed" },
      });
      expect(result.files_updated).toEqual([
        "Cargo.lock",
        "Cargo.toml",
        "crates/engine/Cargo.toml",
        "crates/engine/src/lib.rs",
        "crates/engine/src/report.rs",
      ]);
      expect(after["crates/gear-box/Cargo.toml"]).toBe(
        manifest("gear-box", "\n[dependencies]\nunit-kit = { workspace = true }\n"),
      );
      expect(result.symbols_moved).not.toContain("new");
      expect(after["crates/gear-box/src/lib.rs"]).toContain("/// See gear_box::Gear.");
      expect(after["crates/engine/src/report.rs"]).toContain("use gear_box as gears;");
      await expectSound(after);
    });

    test("makes a crate of named symbols, and mends users in other crates", async () => {
      const args = { source_module: "crates/engine/src/report.rs", target_package: "libs/limits", symbols: ["clamp"] };
      const { result, after } = await applyAndUndo(await locked(SAMPLE), "extract_module_to_package", args);
      expect(result.symbols_moved).toEqual(["clamp"]);
      expect(after["libs/limits/src/lib.rs"]).toBe("pub fn clamp(n: u32) -> u32 { n.min(5) }\n");
      expect(after["app/src/main.rs"]).toContain("limits::clamp(7)");
      expect(after["crates/engine/src/lib.rs"]).toBe(SAMPLE["crates/engine/src/lib.rs"]);
      await expectSound(after);
    });

    test("turns a lone package into a workspace", async () => {
      const files = {
        "Cargo.toml": '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"',
        "src/main.rs": 'mod words;\nfn main() { println!("{}", words::all()); }\n',
        "src/words.rs": `pub fn all() -> &'static str { "${PRINTS}" }\n`,
      };
      const { after } = await applyAndUndo(await locked(files), "extract_module_to_package", {
        source_module: "src/words.rs",
        target_package: "words",
      });
      expect(after["Cargo.toml"]).toContain('[workspace]\nmembers = ["crates/words"]');
      await expectSound(after);
    });

    test("takes a path through an extern crate for no cycle", async () => {
      const files = {
        "Cargo.toml": '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n',
        "src/main.rs": 'extern crate alloc;\nmod words;\nfn main() { println!("{}", words::all()); }\n',
        "src/words.rs": `use crate::alloc::string::String;\nuse super::alloc;\npub fn all() -> String { super::alloc::format!("{}", alloc::format!("${PRINTS}")) }\n`,
      };
      const args = { source_module: "src/words.rs", target_package: "words" };
      const { after } = await applyAndUndo(await locked(files), "extract_module_to_package", args);
      expect(after["crates/words/src/lib.rs"]).toContain("extern crate alloc;\n");
      await expectSound(after);
    });

    test("refuses a dependency cycle, and says where it is", async () => {
      const error = await refusalOf(SAMPLE, "extract_module_to_package", {
        source_module: "crates/engine/src/report.rs",
        target_package: "report",
      });
      expect(error.message).toMatch(/dependency cycle[\s\S]*report.rs:1:5 uses crate::gears/);
    });
  });
});
