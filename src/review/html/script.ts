/** Runs in the page. The page can be read without it: it adds only the switches, the filter and the keys. */
export const SCRIPT = `
const page = document.documentElement;
const byId = (id) => document.getElementById(id);
const files = [...document.querySelectorAll(".file")];
const entries = [...byId("files").children];
const notes = [...document.querySelectorAll(".note")];
let currentFile;
let currentNote;

function setView(view) {
  page.dataset.view = view;
  for (const name of ["split", "unified"]) byId(name).setAttribute("aria-pressed", name === view);
  currentFile?.scrollIntoView();
}

function switchTheme() {
  const isDark = page.dataset.theme ? page.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  page.dataset.theme = isDark ? "light" : "dark";
}

function mark(file) {
  if (currentFile) entries[files.indexOf(currentFile)].removeAttribute("aria-current");
  currentFile = file;
  const entry = entries[files.indexOf(file)];
  entry.setAttribute("aria-current", "true");
  entry.scrollIntoView({ block: "nearest" });
}

function neighbour(all, current, step) {
  const shown = all.filter((each) => !each.closest("[hidden]"));
  const index = shown.indexOf(current);
  return shown[index < 0 ? 0 : Math.min(Math.max(index + step, 0), shown.length - 1)];
}

function goToFile(file) {
  if (!file) return;
  mark(file);
  file.scrollIntoView();
  file.firstElementChild.focus({ preventScroll: true });
}

function goToNote(note) {
  if (!note) return;
  const file = note.closest(".file");
  if (file.hidden) filter((byId("filter").value = ""));
  currentNote = note;
  file.open = true;
  mark(file);
  note.scrollIntoView({ block: "center" });
  note.focus({ preventScroll: true });
}

function filter(text) {
  page.classList.toggle("filtered", text !== "");
  files.forEach((file, index) => {
    const path = file.querySelector(".path").textContent.toLowerCase();
    file.hidden = entries[index].hidden = !path.includes(text.toLowerCase());
  });
}

const keys = new Map([
  ["j", () => goToFile(neighbour(files, currentFile, 1))],
  ["k", () => goToFile(neighbour(files, currentFile, -1))],
  ["n", () => goToNote(neighbour(notes, currentNote, 1))],
  ["p", () => goToNote(neighbour(notes, currentNote, -1))],
  ["x", () => currentFile?.toggleAttribute("open")],
  ["v", () => setView(page.dataset.view === "split" ? "unified" : "split")],
  ["t", switchTheme],
  ["/", () => byId("filter").focus()],
]);

addEventListener("keydown", (event) => {
  if (event.target === byId("filter")) {
    if (event.key === "Enter") goToFile(neighbour(files, undefined, 0));
    if (event.key === "Enter") event.preventDefault();
    if (event.key === "Escape") event.target.blur();
  } else if (keys.has(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    keys.get(event.key)();
  }
});

addEventListener("click", (event) => {
  const target = byId(event.target.closest("a")?.hash.slice(1));
  const file = event.target.closest(".file");
  if (target) event.preventDefault();
  if (target) (files.includes(target) ? goToFile : goToNote)(target);
  else if (file) mark(file);
});

byId("split").addEventListener("click", () => setView("split"));
byId("unified").addEventListener("click", () => setView("unified"));
byId("theme").addEventListener("click", switchTheme);
byId("filter").addEventListener("input", (event) => filter(event.target.value));
if (innerWidth < 1000) setView("unified");
`;
