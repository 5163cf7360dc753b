// A reviewer's answers, which stay in the page's memory until they are saved as a corrections file.

const REVIEWED_FIELDS = ["date", "end_date", "status"];
const FORMULA = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/;
// By the hidden section of an entry. Those of earlier runs are here from the start, so that a saved file is whole.
const answers = new Map();
let hasUnsavedAnswers = false;

const aboutOf = (article, number) => article.lastElementChild.children[number];
const asWritten = (about) => JSON.parse(about.dataset.correction);

function isDate(text) {
  if (/^(|unknown|\d{4}(-(0[1-9]|1[0-2]))?)$/.test(text)) return true;
  const day = text.replace(/^XXXX/, "2000");
  return /^\d{4}-\d\d-\d\d$/.test(day) && new Date(day).toJSON()?.startsWith(day);
}

// The form for an entry. A guess is offered as its date, which to confirm is to make it a fact.
function reviewForm(article, about, afterAnswer) {
  const form = article.querySelector("[hidden] > .review").cloneNode(true);
  const written = asWritten(about);
  const offered = answers.get(about) ?? { ...written, date: written.date ?? about.dataset.guess };
  const { date, end_date: end } = form.elements;
  const [confirm, undo] = all(form, "button");
  const typed = (name) => form.elements[name].value.trim();
  for (const name of REVIEWED_FIELDS) form.elements[name].value = offered[name] ?? "";
  undo.hidden = !answers.has(about);
  form.addEventListener("input", () => {
    confirm.textContent = REVIEWED_FIELDS.some((name) => typed(name) !== (offered[name] ?? "")) ? "Correct" : "Confirm";
    for (const it of [date, end]) it.setCustomValidity(isDate(typed(it.name)) ? "" : "Write 2024-03-14, 2024-03, 2024 or unknown.");
    const [first, last] = [typed("date"), typed("end_date")];
    if (/^\d/.test(first) && /^\d/.test(last) && last < first.slice(0, last.length)) end.setCustomValidity("The end is before the start.");
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // To clear a date is to say that it is not known. A cell left blank pins nothing.
    const cells = REVIEWED_FIELDS.map((name) => [name, typed(name) || (offered[name] ? "unknown" : "")]);
    answer(article, about, { ...written, ...Object.fromEntries(cells) });
    afterAnswer();
  });
  undo.addEventListener("click", () => {
    answer(article, about);
    afterAnswer();
  });
  return form;
}

// Record the cells of an entry's correction or, with none, take them back.
function answer(article, about, cells) {
  if (cells) answers.set(about, cells);
  else answers.delete(about);
  hasUnsavedAnswers = true;
  const written = asWritten(about);
  const changes = REVIEWED_FIELDS.filter((name) => cells && cells[name] !== (written[name] ?? ""));
  for (const item of all(article, `.timeline [data-item="${about.dataset.about}"]`)) {
    item.classList.toggle("reviewed", Boolean(cells));
    item.dataset.change = changes.map((name) => `${name === "end_date" ? "until " : ""}${cells[name]}`).join(", ");
  }
  countAnswers(article);
}

const stillToReview = (article) =>
  article.querySelector("[data-queue]").dataset.queue.split(" ").filter((it) => it && !answers.has(aboutOf(article, it)));

function countAnswers(article) {
  const entries = all(article, "[hidden] > [data-correction]");
  const count = entries.filter((about) => answers.has(about)).length;
  article.querySelector(".review-bar [role=status]").textContent = `${count} of ${entries.length} reviewed`;
}

function saveAnswers() {
  const names = Object.keys(asWritten(document.querySelector("[data-correction]")));
  const cell = (value) => `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
  const rows = [names, ...[...answers.values()].map((cells) => names.map((name) => cell(cells[name] ?? "")))];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", ...rows.map((row) => `${row.join(",")}\r\n`)], { type: "text/csv" }));
  link.download = "corrections.csv";
  link.click();
  hasUnsavedAnswers = false;
}

function startReview(article) {
  for (const about of all(article, "[data-reviewed]")) answers.set(about, asWritten(about));
  countAnswers(article);
}

addEventListener("beforeunload", (event) => hasUnsavedAnswers && event.preventDefault());
