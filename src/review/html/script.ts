/** Runs in the page. The page can be read without it: it adds only the switches, the filter and the keys. */
export const SCRIPT = `
const page = document.documentElement;
const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const files = all(".file");
const entries = all("#files li");
const links = all("#files a");
const notes = all(".note");
const narrow = matchMedia("(max-width: 999px)");
/** The height of a file's title, which sticks to the top. */
const TITLE = 36;
let wideView = "split";
let currentFile;
/** What a key or click last chose. It holds until the reader scrolls on. */
let chosen;

const boxOf = (element) => element.getBoundingClientRect();
const isShown = (element) => !element.closest("[hidden]");
const isOnScreen = (element) => boxOf(element).bottom > 0 && boxOf(element).top < innerHeight;
const holdsChoice = () => chosen && Math.abs(scrollY - chosen.scrollY) < 50 && isOnScreen(chosen.element);

function mark(file) {
  if (file === currentFile) return;
  if (currentFile) entries[files.indexOf(currentFile)].removeAttribute("aria-current");
  currentFile = file;
  if (!file) return;
  const index = files.indexOf(file);
  entries[index].setAttribute("aria-current", "true");
  setTabStop(links[index]);
  // Only the list scrolls. In a narrow window scrollIntoView would take the page along.
  const [list, entry] = [boxOf(byId("files")), boxOf(entries[index])];
  byId("files").scrollTop += Math.min(entry.top - list.top - 30, 0) + Math.max(entry.bottom - list.bottom, 0);
}

/** The list is one stop for Tab, and the arrows move within it. */
function setTabStop(link) {
  for (const other of all('#files a[tabindex="0"]')) other.tabIndex = -1;
  if (link) link.tabIndex = 0;
}

function followScroll() {
  if (holdsChoice()) return;
  chosen = undefined;
  const first = files.find((file) => !file.hidden && boxOf(file).bottom > TITLE / 2);
  mark(first && isOnScreen(first) ? first : undefined);
}

function choose(element) {
  chosen = { element, scrollY };
  mark(element.closest(".file"));
}

function goTo(element) {
  if (!element) return;
  const file = element.closest(".file");
  if (file.hidden) filter((byId("filter").value = ""));
  if (element === file) {
    file.scrollIntoView();
    file.firstElementChild.focus({ preventScroll: true });
  } else {
    for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    element.scrollIntoView({ block: "center" });
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }
  choose(element);
}

function stepFile(step) {
  const shown = files.filter(isShown);
  const index = shown.indexOf(currentFile);
  const isAhead = step > 0 && !chosen && index === 0 && boxOf(currentFile).top > TITLE * 3;
  if (index < 0) goTo(shown.find((file) => boxOf(file).top > 0) ?? shown.at(-1));
  else goTo(shown[isAhead ? 0 : Math.min(Math.max(index + step, 0), shown.length - 1)]);
}

function stepNote(step) {
  const shown = notes.filter(isShown);
  const index = shown.indexOf(chosen?.element);
  if (index >= 0) return goTo(shown[index + step]);
  const isAhead = (note) => {
    const file = note.closest(".file");
    if (!currentFile) return boxOf(file).top > 0;
    return file === currentFile ? !file.open || boxOf(note).top > 0 : files.indexOf(file) > files.indexOf(currentFile);
  };
  goTo(step > 0 ? shown.find(isAhead) : shown.findLast((note) => !isAhead(note)));
}

function toggleFile() {
  const file = currentFile;
  if (!file) return;
  const isCutOff = boxOf(file).top < 0;
  file.open = !file.open;
  if (isCutOff) file.scrollIntoView();
  choose(file);
}

/** The line at the top of the window stays there. */
function setView(view) {
  if (view === page.dataset.view) return;
  const lines = currentFile?.open ? all(".line:not(.twin)", currentFile) : [];
  const anchor = (holdsChoice() && chosen.element) || lines.find((line) => boxOf(line).top >= TITLE) || currentFile;
  const top = scrollY > 0 && anchor && boxOf(anchor).top;
  page.dataset.view = view;
  for (const name of ["split", "unified"]) byId(name).setAttribute("aria-pressed", name === view);
  if (typeof top === "number") scrollBy(0, boxOf(anchor).top - top);
  if (chosen) chosen.scrollY = scrollY;
}

function chooseView(view) {
  if (!narrow.matches) wideView = view;
  setView(view);
}

function switchTheme() {
  const isDark = page.dataset.theme ? page.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  page.dataset.theme = isDark ? "light" : "dark";
}

function filter(text) {
  files.forEach((file, index) => {
    const path = file.querySelector(".path").textContent.toLowerCase();
    file.hidden = entries[index].hidden = !path.includes(text.toLowerCase());
  });
  for (const chapter of all(".chapter")) {
    chapter.hidden = !chapter.querySelector(":is(.file, li):not([hidden])");
    let above = "./";
    for (const folder of all("li:not([hidden]) .folder", chapter)) {
      folder.hidden = folder.textContent === above;
      above = folder.textContent;
    }
  }
  const left = links.filter(isShown);
  const verdict = left.length === 0 ? "No file matches “" + text + "”." : "The filter shows " + left.length + " of " + files.length + " files.";
  Object.assign(byId("filtered"), { hidden: text === "", textContent: verdict });
  byId("files").dataset.verdict = left.length === 0 && text !== "" ? verdict : "";
  setTabStop(left[0]);
  chosen = undefined;
  followScroll();
}

function labelFoldButtons() {
  for (const button of all(".fold-all")) {
    button.hidden = false;
    button.textContent = button.closest(".chapter").querySelector(".file:not([open])") ? "Unfold all" : "Fold all";
  }
}

async function copyCommand() {
  const code = byId("copy").previousElementSibling;
  getSelection().selectAllChildren(code);
  // The clipboard's API is missing where the page is served without TLS.
  const isCopied = await navigator.clipboard?.writeText(code.textContent).then(() => true, () => false);
  if (isCopied || document.execCommand("copy")) byId("copy").textContent = "Copied";
}

const keys = new Map([
  ["j", () => stepFile(1)],
  ["k", () => stepFile(-1)],
  ["n", () => stepNote(1)],
  ["p", () => stepNote(-1)],
  ["x", toggleFile],
  ["v", () => chooseView(page.dataset.view === "split" ? "unified" : "split")],
  ["t", switchTheme],
  ["/", () => byId("filter").focus()],
]);

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const arrow = links.includes(event.target) && { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.target === byId("filter")) {
    if (event.key === "Escape") event.target.blur();
    if (event.key !== "Enter") return;
    goTo(files.find(isShown));
  } else if (arrow) {
    const shown = links.filter(isShown);
    const next = shown[shown.indexOf(event.target) + arrow] ?? event.target;
    setTabStop(next);
    next.focus();
  } else if (keys.has(event.key)) {
    followScroll();
    keys.get(event.key)();
  } else return;
  event.preventDefault();
});

addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const target = link && byId(link.hash.slice(1));
  if (target) {
    event.preventDefault();
    target.closest(".file").open = true;
    goTo(("authored" in link.dataset && (target.querySelector(".added.authored") ?? target.querySelector(".authored"))) || target);
  } else if (event.target.matches(".fold-all")) {
    const own = all(".file", event.target.closest(".chapter"));
    const opens = own.some((file) => !file.open);
    for (const file of own) file.open = opens;
  } else if (event.target.closest(".file")) {
    event.target.closest(".elided")?.classList.remove("elided");
    choose(event.target.closest(".file"));
  }
});

// A selection stays in the column that it starts in.
addEventListener("mousedown", (event) => {
  const line = event.target.closest(".line");
  if (line) page.dataset.column = line.matches(".added, .twin") ? "right" : "left";
  else if (event.button === 0) delete page.dataset.column;
});

new MutationObserver(labelFoldButtons).observe(document.body, { subtree: true, attributeFilter: ["open"] });
addEventListener("scroll", followScroll, { passive: true });
narrow.addEventListener("change", () => setView(narrow.matches ? "unified" : wideView));
byId("split").addEventListener("click", () => chooseView("split"));
byId("unified").addEventListener("click", () => chooseView("unified"));
byId("theme").addEventListener("click", switchTheme);
byId("filter").addEventListener("input", (event) => filter(event.target.value));
byId("copy")?.addEventListener("click", copyCommand);
byId("copy")?.removeAttribute("hidden");
for (const link of links) link.tabIndex = link === links[0] ? 0 : -1;
labelFoldButtons();
if (narrow.matches) setView("unified");
followScroll();
`;
