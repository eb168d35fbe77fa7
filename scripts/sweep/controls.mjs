// Edits that are wrong on purpose, made without Mortise. A judge that misses them all proves nothing.
import fs from "node:fs";
import path from "node:path";

const splice = (text, at, inserted) => text.slice(0, at) + inserted + text.slice(at);

/** Each gives a file's new text, or `null` to delete it, or nothing where the file has no such site. */
const CONTROLS = {
  async "a declaration renamed without its uses"(file) {
    // A component is named by its file, and no text declares it.
    const declared = (await file.symbols()).filter(({ parent, noun }) => !parent && noun !== "component");
    const symbol = file.choose(declared.filter(({ name }) => file.isMentioned(name)));
    return symbol && { text: splice(file.document.text, symbol.nameSpan.end, "zz") };
  },
  "a file deleted that another names": (file) => file.isMentioned(path.posix.parse(file.path).name) && { text: null },
  // No compiler sees this one: only a test that runs the function does.
  async "a function that throws"(file) {
    const { text } = file.document;
    const symbol = file.choose((await file.symbols()).filter(({ kind }) => kind === "Function" || kind === "Method"));
    if (!symbol) return undefined;
    const isPython = file.language === "python";
    const opening = (isPython ? /:\r?\n([ \t]+)(?=\S)/ : /\)[^(){};]*\{\r?\n/).exec(
      text.slice(symbol.nameSpan.end, symbol.span.end),
    );
    if (!opening) return undefined;
    const statement = isPython ? `raise RuntimeError\n${opening[1]}` : 'if (Date.now()) throw new Error("control");\n';
    return { text: splice(text, symbol.nameSpan.end + opening.index + opening[0].length, statement) };
  },
};

/** Makes `count` wrong edits, one at a time, and prints which of them the judge caught. */
export async function runControls(count, { root, picker, oracle, checkpoints }) {
  const pristine = checkpoints.save();
  const kinds = Object.entries(CONTROLS);
  for (let index = 0; index < count; index++) {
    const [kind, makeEdit] = kinds[index % kinds.length];
    const { found, file } = (await picker.find(makeEdit)) ?? {};
    if (!found) continue;
    if (found.text === null) fs.rmSync(path.join(root, file));
    else fs.writeFileSync(path.join(root, file), found.text);
    console.log(`CONTROL ${oracle.findBreakage() ? "caught" : "missed"}: ${kind}, in ${file}`);
    checkpoints.restore(pristine);
  }
}
