const MENTIONS_EXPLAINED = 20;
const all = (root, selector) => [...root.querySelectorAll(selector)];
const numbersOf = (element) => element.dataset.mention.split(" ");
const hints = new WeakMap();

// Show why `chosen` is there, and mark its other places and all that it is linked to. With none, clear.
function select(article, chosen) {
  const numbers = chosen ? numbersOf(chosen) : [];
  const panel = article.querySelector(".details");
  const cameFromPanel = panel.contains(document.activeElement);
  if (!hints.has(panel)) hints.set(panel, [...panel.children]);
  const sections = numbers
    .slice(0, MENTIONS_EXPLAINED)
    .map((number) => article.querySelector(`[hidden] > [data-about="${number}"]`).cloneNode(true));
  panel.replaceChildren(...(chosen ? sections : hints.get(panel)));
  panel.scrollTop = 0;

  const selected = new Set(numbers);
  const related = new Set(all(panel, "[data-mention]").flatMap(numbersOf));
  for (const element of all(article, "[data-keys] [data-mention]")) {
    const own = numbersOf(element);
    const isSelected = own.some((number) => selected.has(number));
    element.classList.toggle("selected", isSelected);
    element.classList.toggle("related", !isSelected && own.some((number) => related.has(number)));
  }

  const note = article.querySelector(".note");
  const mark = note.querySelector(".selected");
  if (!note.contains(chosen) && mark) note.scrollTop = mark.offsetTop - note.clientHeight / 2;
  if (note.contains(chosen)) note.scrollTop = Math.max(note.scrollTop, chosen.offsetTop + 40 - note.clientHeight);
  const timeline = article.querySelector(".timeline");
  const sideBySide = getComputedStyle(article).display === "grid";
  if (sideBySide && !timeline.contains(chosen)) timeline.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
  if (cameFromPanel) (mark ?? note.querySelector("[tabindex='0']"))?.focus({ preventScroll: true });
}

// The note and the timeline are one stop of the Tab key each; arrow keys move within them.
function makeTabStop(pane, item) {
  for (const earlier of all(pane, "[tabindex='0']")) earlier.tabIndex = -1;
  if (item) item.tabIndex = 0;
}

const visibleItems = (pane) => all(pane, "[data-mention]").filter((item) => item.offsetParent);

function move(pane, item, key) {
  const items = visibleItems(pane);
  const at = items.indexOf(item);
  const places = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: items.length - 1 };
  return items[places[key]];
}

document.addEventListener("click", ({ target }) => {
  const chosen = target.closest("[data-mention]") ?? target.closest("tr.event")?.querySelector("[data-mention]");
  if (chosen) select(chosen.closest("article"), chosen);
});

document.addEventListener("focusin", ({ target }) => {
  const pane = target.closest("[data-keys]");
  if (pane && target.dataset.mention) makeTabStop(pane, target);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const article = target.closest("article");
  const pane = target.closest("[data-keys]");
  if (key === "Escape") return (article ? [article] : all(document, "article:has(.selected)")).forEach((it) => select(it));
  if (!pane || !target.dataset.mention || event.altKey || event.ctrlKey || event.metaKey) return;
  const next = key === "Enter" || key === " " ? target : move(pane, target, key);
  if (!next) return;
  event.preventDefault();
  next.focus();
  select(article, next);
});

document.addEventListener("change", ({ target }) => {
  if (target.type !== "checkbox") return;
  const pane = target.closest(".timeline").querySelector("[data-keys]");
  for (const row of all(pane, `.event.${target.value}`)) row.hidden = !target.checked;
  makeTabStop(pane, visibleItems(pane)[0]);
});

function addNotePicker(articles) {
  const picker = document.createElement("select");
  picker.ariaLabel = "Go to a note";
  picker.append(...articles.map((it, at) => new Option(`${at + 1} of ${articles.length}: ${it.querySelector("h1").textContent}`)));
  picker.addEventListener("change", () => articles[picker.selectedIndex].scrollIntoView());
  const follow = new IntersectionObserver(
    (entries) => entries.forEach((it) => it.isIntersecting && (picker.selectedIndex = articles.indexOf(it.target))),
    { rootMargin: "-50% 0px -50% 0px" },
  );
  articles.forEach((it) => follow.observe(it));
  const bar = document.createElement("nav");
  bar.append(picker);
  document.body.prepend(bar);
  document.documentElement.classList.add("several");
}

for (const item of all(document, "[data-keys] [data-mention]")) item.tabIndex = -1;
for (const pane of all(document, "[data-keys]")) makeTabStop(pane, pane.querySelector("[data-mention]"));
const articles = all(document, "article");
if (articles.length > 1) addNotePicker(articles);
