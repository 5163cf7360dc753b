// Selecting entries and notes, by mouse and keyboard.

const hints = new WeakMap();
const openNoteOf = (article) => article.querySelector(".note:not([hidden])");

// Explain the item of this number, and mark its places. `from` is what was chosen. With no number, clear.
function select(article, number, from) {
  const panel = article.querySelector(".details");
  const hadFocus = panel.contains(document.activeElement);
  if (!hints.has(panel)) hints.set(panel, [...panel.children]);
  const about = number === undefined ? null : aboutOf(article, number);
  panel.replaceChildren(...(about ? [about.cloneNode(true)] : hints.get(panel)));
  if (about?.dataset.correction) panel.append(reviewForm(article, about, () => select(article, number, panel)));
  panel.scrollTop = 0;

  const related = new Set(all(panel, "section > dl [data-item]").map((it) => it.dataset.item));
  for (const element of all(article, "[data-keys] :is([data-item], [data-of])")) {
    const own = element.dataset.item ?? element.dataset.of;
    element.classList.toggle("selected", own === number);
    element.classList.toggle("related", own !== number && related.has(own));
  }
  all(article, ".chart").forEach(reveal);

  const mark = from?.matches("mark") ? from : openNoteOf(article)?.querySelector(".selected") ?? article.querySelector(".note .selected");
  if (mark) showWords(article, mark);
  const isSideBySide = getComputedStyle(article).display === "grid";
  const listed = all(article, ".timeline [data-item].selected").at(-1);
  if (isSideBySide && !from?.closest(".timeline")) listed?.scrollIntoView({ block: "nearest" });
  if (hadFocus) (panel.querySelector("[data-action=answer]") ?? mark ?? article).focus({ preventScroll: true });
}

function openNote(article, note) {
  if (!note.hidden && article.querySelector(".key-day.open")) return;
  const notes = all(article, ".note");
  const number = notes.indexOf(note);
  for (const other of notes) other.hidden = other !== note;
  for (const picker of all(article, ".notes")) picker.selectedIndex = number;
  for (const mark of all(article, ".key-day[data-note]")) mark.classList.toggle("open", +mark.dataset.note === number);
  all(article, ".chart").forEach(draw);
}

function showWords(article, mark) {
  const note = mark.closest(".note");
  openNote(article, note);
  const top = mark.offsetTop - note.scrollTop;
  if (top < 0 || top + mark.offsetHeight > note.clientHeight) note.scrollTop = mark.offsetTop - note.clientHeight / 2;
}

function reviewNext(article) {
  const queue = stillToReview(article);
  const current = article.querySelector(".details [data-about]")?.dataset.about;
  const next = queue[queue.indexOf(current) + 1] ?? queue[0];
  select(article, next);
  article.querySelector(".details [data-action=answer]")?.focus({ preventScroll: true });
}

// The timeline and the note are one stop of the Tab key each; arrow keys move within them.
function makeTabStop(pane, item) {
  for (const earlier of all(pane, "[tabindex='0']")) earlier.tabIndex = -1;
  if (item) item.tabIndex = 0;
}

const visibleItems = (pane) => all(pane, "[data-item]").filter((item) => item.checkVisibility());

function move(pane, item, key) {
  const items = visibleItems(pane);
  const at = items.indexOf(item);
  const places = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1, Home: 0, End: items.length - 1 };
  return items[places[key]];
}

// Show what a list picks, and give it the focus. While keys run through the list, the focus waits for Enter or Tab.
function follow(picker, open) {
  let isBrowsing = false;
  picker.addEventListener("pointerdown", () => (isBrowsing = false));
  picker.addEventListener("keydown", (event) => {
    const isDone = event.key === "Enter" || (event.key === "Tab" && isBrowsing && !event.shiftKey);
    isBrowsing = !isDone && event.key !== "Tab";
    if (!isDone) return;
    event.preventDefault();
    open(picker.selectedIndex).focus({ preventScroll: true });
  });
  picker.addEventListener("change", () => {
    const opened = open(picker.selectedIndex);
    if (!isBrowsing) opened.focus({ preventScroll: true });
  });
}

document.addEventListener("click", ({ target }) => {
  const article = target.closest("article");
  const cited = target.closest("[data-note]");
  const chosen = target.closest("[data-item], [data-of]") ?? target.closest("tr.event")?.querySelector("[data-item]");
  if (target.dataset.action === "next") reviewNext(article);
  else if (target.dataset.action === "save") saveAnswers();
  else if (chosen) select(article, chosen.dataset.item ?? chosen.dataset.of, chosen);
  else if (cited) {
    const note = all(article, ".note")[cited.dataset.note];
    const mark = note.querySelector(`[data-start="${cited.dataset.start}"]`);
    if (mark) showWords(article, mark);
    else openNote(article, note);
    (mark ?? note).focus({ preventScroll: getComputedStyle(article).display === "grid" });
  }
});

document.addEventListener("focusin", ({ target }) => {
  const pane = target.closest("[data-keys]");
  if (pane && target.dataset.item) makeTabStop(pane, target);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  const article = target.closest("article");
  const pane = target.closest("[data-keys]");
  if (key === "Escape") return (article ? [article] : all(document, "article:has(.selected)")).forEach((it) => select(it));
  if (!pane || !target.dataset.item || event.altKey || event.ctrlKey || event.metaKey) return;
  const next = key === "Enter" || key === " " ? target : move(pane, target, key);
  if (!next) return;
  event.preventDefault();
  next.focus();
  select(article, next.dataset.item, next);
});

document.addEventListener("change", ({ target }) => {
  if (target.type !== "checkbox") return;
  const pane = target.closest(".timeline").querySelector("[data-keys]");
  for (const row of all(pane, `.event.${target.value}`)) row.hidden = !target.checked;
  makeTabStop(pane, visibleItems(pane)[0]);
});

function addPicker(articles) {
  const picker = document.createElement("select");
  picker.ariaLabel = "Go to a note or patient";
  picker.append(...articles.map((it, at) => new Option(`${at + 1} of ${articles.length}: ${it.querySelector("h1").textContent}`)));
  follow(picker, (number) => {
    articles[number].scrollIntoView();
    return articles[number];
  });
  const watcher = new IntersectionObserver(
    (entries) => entries.forEach((it) => it.isIntersecting && (picker.selectedIndex = articles.indexOf(it.target))),
    { rootMargin: "-50% 0px -50% 0px" },
  );
  articles.forEach((it) => watcher.observe(it));
  const bar = document.createElement("nav");
  bar.append(picker);
  document.body.prepend(bar);
  document.documentElement.classList.add("several");
}

function startArticle(article) {
  const notes = all(article, ".note");
  for (const item of all(article, "[data-keys] [data-item]")) item.tabIndex = -1;
  for (const pane of all(article, "[data-keys]")) makeTabStop(pane, pane.querySelector("[data-item]"));
  all(article, ".chart").forEach(startChart);
  if (notes.length) openNote(article, notes[0]);
  if (article.querySelector("[data-queue]")) startReview(article);
  for (const picker of all(article, ".notes")) {
    follow(picker, (number) => {
      openNote(article, notes[number]);
      return notes[number];
    });
  }
}

const articles = all(document, "article");
articles.forEach(startArticle);
if (articles.length > 1) addPicker(articles);
