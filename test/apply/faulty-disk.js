import path from "node:path";
import { callbackify } from "node:util";
import { createFsFromVolume, Volume } from "memfs";

export const ROOT = "/work";

const CHANGES_NAMES = new Set(["mkdirSync", "renameSync", "unlinkSync", "rmdirSync", "rmSync", "writeFileSync"]);
const CHANGES_BYTES = new Set(["writeSync", "fchmodSync", "fchownSync", "fsyncSync"]);

/** `populate` receives a memfs with an empty ROOT. */
export function memoryDisk(populate) {
  const fs = createFsFromVolume(new Volume());
  fs.mkdirSync(ROOT);
  populate(fs);
  return fs;
}

export function isWrite(name, args) {
  return CHANGES_NAMES.has(name) || CHANGES_BYTES.has(name) || (name === "openSync" && args[1] !== "r");
}

/** Passes each call to `around(name, args, proceed)`, which may throw. One with a callback goes by its Sync name. */
export function intercepted(fs, around) {
  const call = (name, args) => around(name, args, () => fs[name](...args));
  return new Proxy(fs, {
    get(target, name) {
      if (typeof target[name] !== "function") return target[name];
      if (name.endsWith("Sync")) return (...args) => call(name, args);
      return callbackify(async (...args) => call(`${name}Sync`, args));
    },
  });
}

/** A file system on which the calls that `shouldFail(name, args)` picks fail with EIO. */
export function failing(fs, shouldFail) {
  return intercepted(fs, (name, args, proceed) => {
    if (!shouldFail(name, args)) return proceed();
    throw Object.assign(new Error(`EIO: i/o error, ${name}`), { code: "EIO" });
  });
}

/** A file system that, like those of macOS and Windows, keeps the case of names but ignores it. */
export function ignoringCase(fs) {
  const respell = (given) =>
    given.split("/").reduce((folder, name) => {
      const names = fs.statSync(folder || "/", { throwIfNoEntry: false })?.isDirectory()
        ? fs.readdirSync(folder || "/")
        : [];
      return `${folder}/${names.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name}`;
    });
  return intercepted(fs, (name, args, proceed) => {
    const [given] = args;
    for (const [index, arg] of args.entries())
      if (typeof arg === "string" && arg.startsWith(ROOT)) args[index] = respell(arg);
    const result = proceed();
    // Node's realpathSync resolves links, and leaves the case as it was given.
    return name === "realpathSync" ? given : result;
  });
}

/**
 * Records what a power cut could leave after each write. A file's bytes last once the file is flushed, and a change
 * of names once a folder that it touches is. Until then each change may be lost by itself, except that a rename is
 * atomic and that changes to one name keep their order.
 */
export class CrashRecorder {
  #memory;
  #nodes = new Map();
  #root;
  #changes = [];
  /** One per write: what had been done, and flushed, by then. */
  moments = [];

  constructor(memory) {
    this.#memory = memory;
    this.#root = this.#nodeAt(ROOT);
    this.#noteNames().isFlushed = true;
    for (const node of this.#nodes.values()) node.flushed = node.state;
    this.fs = intercepted(memory, (name, args, proceed) => {
      const result = proceed();
      if (!isWrite(name, args)) return result;
      if (name === "fsyncSync") this.#flush(this.#nodes.get(memory.fstatSync(args[0]).ino));
      else this.#noteNames();
      this.moments.push({
        label: `${this.moments.length}: ${name} ${typeof args[0] === "string" ? args[0] : ""}`,
        changes: this.#changes.map((change) => [change, change.isFlushed]),
        states: new Map([...this.#nodes.values()].map((node) => [node, node.state])),
        flushed: new Map(this.#changes.flatMap(({ edits }) => edits.map(({ node }) => [node, node?.flushed]))),
      });
      return result;
    });
  }

  /** The disk after a crash. `survives()` is asked about each unflushed change of names. */
  imageAt(moment, { survives, keepsBytes }) {
    const kept = new Set();
    const keep = (change) => {
      if (kept.has(change)) return;
      kept.add(change);
      change.after.forEach(keep);
    };
    for (const [change, isFlushed] of moment.changes) if (isFlushed || survives()) keep(change);
    const folders = new Map();
    for (const [change] of moment.changes) {
      for (const { folder, name, node } of kept.has(change) ? change.edits : []) {
        folders.set(folder, (folders.get(folder) ?? new Map()).set(name, node));
      }
    }
    const write = (fs, folder, at) => {
      for (const [name, node] of folders.get(folder) ?? []) {
        if (!node) continue;
        // The lock's owner did not survive: whatever has its pid now started at another time.
        const entry = path.posix.join(at, name.replace(/^(v1\.\d+)\.\w+\./, "$1.0."));
        const { mode, bytes, link } = (keepsBytes && moment.states.get(node)) || moment.flushed.get(node) || node.born;
        if (link) fs.symlinkSync(link, entry);
        else if (bytes) fs.writeFileSync(entry, bytes, { mode });
        else {
          fs.mkdirSync(entry, { mode });
          write(fs, node, entry);
        }
      }
    };
    return memoryDisk((fs) => write(fs, this.#root, ROOT));
  }

  #nodeAt(entry) {
    const fs = this.#memory;
    const stats = fs.lstatSync(entry);
    const state = {
      mode: stats.mode & 0o7777,
      bytes: stats.isFile() ? Buffer.from(fs.readFileSync(entry)) : undefined,
      link: stats.isSymbolicLink() ? fs.readlinkSync(entry) : undefined,
    };
    const born = { ...state, bytes: state.bytes && Buffer.alloc(0) };
    const node = this.#nodes.get(stats.ino) ?? { born, names: new Map(), ino: stats.ino };
    this.#nodes.set(stats.ino, Object.assign(node, { state }));
    return node;
  }

  #noteNames() {
    const edits = [];
    const seen = new Set([this.#root]);
    const visit = (folder, at) => {
      const names = new Map(this.#memory.readdirSync(at).map((name) => [name, this.#nodeAt(`${at}/${name}`)]));
      for (const name of new Set([...names.keys(), ...folder.names.keys()])) {
        if (names.get(name) !== folder.names.get(name)) edits.push({ folder, name, node: names.get(name) });
      }
      folder.names = names;
      for (const [name, node] of names) {
        seen.add(node);
        if (!node.state.bytes && !node.state.link) visit(node, `${at}/${name}`);
      }
    };
    visit(this.#root, ROOT);
    const gone = new Set([...this.#nodes.values()].filter((node) => !seen.has(node)));
    for (const node of gone) this.#nodes.delete(node.ino);
    const precedes = (old) =>
      gone.has(old.folder) || edits.some(({ folder, name }) => folder === old.folder && name === old.name);
    const change = { edits, isFlushed: false, after: this.#changes.filter((old) => old.edits.some(precedes)) };
    if (edits.length > 0) this.#changes.push(change);
    return change;
  }

  #flush(node) {
    node.flushed = node.state;
    for (const change of this.#changes) change.isFlushed ||= change.edits.some(({ folder }) => folder === node);
  }
}
