const statusOf = (rule) => [...new Set([rule.own && mixed && "yours", rule.status, ...rule.flags])].filter(Boolean).join(", ");
const total = (rule, key) => Object.values(rule.elsewhere).reduce((sum, it) => sum + it[key], 0);
const mixed = data.rules.some((rule) => !rule.own);
const interval = (ends) => ends.map((end) => Math.round(end * 100)).join("–");

const COLUMNS = [
  { title: "Rule", value: (rule) => rule.name, show: (_, rule) => ruleLink(rule) },
  { title: "Task", value: (rule) => rule.task, when: () => !view.task },
  { title: "Gives", value: (rule) => rule.label },
  { title: "Cases", number: true, value: (rule) => rule.applied },
  { title: "Accuracy", number: true, value: (rule) => rule.accuracy, show: percent, absent: "no data" },
  {
    title: "95%",
    hint: "The Wilson interval of the accuracy; it sorts by its lower end",
    number: true,
    value: (rule) => rule.interval && rule.interval[0],
    show: (_, rule) => interval(rule.interval),
  },
  { title: "Coverage", hint: "Its share of the task's cases", number: true, value: (rule) => rule.coverage, show: finePercent },
  { title: "Decides", hint: "The cases that no better rule takes", number: true, value: (rule) => rule.decided },
  {
    title: "Gain",
    hint: "Right answers on the cases that it decides, less those of the features-only SVM",
    number: true,
    value: (rule) => rule.gain,
    show: (gain) => html("span", { class: gain < 0 ? "bad" : gain > 0 ? "good" : "" }, signed(gain)),
  },
  { title: "Pairs", hint: "Precision among all candidate pairs", number: true, value: (rule) => rule.candidate_precision, show: percent },
  {
    title: "Wins/loses",
    hint: "The answers that an overriding rule mends, and those that it breaks",
    number: true,
    value: (rule) => (rule.wins === null ? null : rule.wins - rule.loses),
    show: (net, rule) => html("span", { class: net < 0 ? "bad" : "" }, `${rule.wins}/${rule.loses}`),
  },
  {
    title: "Elsewhere",
    hint: "Its accuracy on the other corpora that the model was trained on",
    number: true,
    value: (rule) => total(rule, "applied") ? total(rule, "correct") / total(rule, "applied") : null,
    show: (share, rule) => `${percent(share)} of ${total(rule, "applied")}`,
  },
  { title: "Status", value: statusOf, show: (text, rule) => html("span", { class: inTrouble(rule) ? "bad" : "" }, text) },
];

const view = { task: null, column: null, descending: false, chosen: null };

const gateEffect = () => view.task && view.task.gates[find("#gate").value];

// A rule as it would stand with the gate where the slider is.
function atGate(rule) {
  const effect = gateEffect();
  if (!effect || effect.accuracy === data.gate.accuracy) return rule;
  const active = Object.hasOwn(effect.rules, rule.name);
  const [decided, gain] = active ? effect.rules[rule.name] : [0, null];
  const status = ["passes", "below gate"].includes(rule.status) ? (active ? "passes" : "below gate") : rule.status;
  return { ...rule, active, decided, gain, status, flags: gain < 0 ? ["loses"] : [] };
}

// "days.tr:20" finds the rule that holds that line, and so does a source that was pasted from an answer.
function hasWord(rule, text, word) {
  const [, file, line] = word.match(/^\(?(.*):(\d+)\)?,?$/) || [];
  const inFile = file !== undefined && rule.file.toLowerCase().includes(file);
  return (inFile && rule.line <= line && line <= rule.last_line) || text.includes(word);
}

function shownRules() {
  const words = find("#search").value.toLowerCase().split(/\s+/);
  const rules = data.rules.filter((rule) => !view.task || rule.task === view.task.name).map(atGate).filter((rule) => {
    const text = ["rule", rule.name, rule.task, rule.file, statusOf(rule), rule.description, rule.source].join(" ").toLowerCase();
    return words.every((word) => hasWord(rule, text, word));
  });
  if (!view.column) return rules;
  return rules.sort((one, other) => {
    const [a, b] = [view.column.value(one), view.column.value(other)];
    if (a === null || b === null) return (a === null) - (b === null);
    return (view.column.number ? a - b : a.localeCompare(b)) * (view.descending ? -1 : 1);
  });
}

function heading(column) {
  const button = html("button", { title: column.hint || "" }, column.title);
  button.addEventListener("click", () => {
    view.descending = view.column === column ? !view.descending : Boolean(column.number);
    view.column = column;
    draw();
    find("th[aria-sort] button").focus();
  });
  const sorted = view.column === column ? { "aria-sort": view.descending ? "descending" : "ascending" } : {};
  return html("th", { class: column.number ? "number" : "", scope: "col", ...sorted }, button);
}

function cell(column, rule) {
  const value = column.value(rule);
  const content = value === null ? column.absent : (column.show || String)(value, rule);
  return html("td", { class: column.number ? "number" : "" }, content);
}

function drawTable(rules) {
  const filled = (column) => column.absent || rules.some((rule) => column.value(rule) !== null);
  const columns = COLUMNS.filter((column) => (column.when ? column.when() : !rules.length || filled(column)));
  const row = (rule) =>
    html("tr", { class: rule.active ? "" : "inactive", "data-rule": rule.number }, columns.map((it) => cell(it, rule)));
  find("#rules thead").replaceChildren(html("tr", {}, columns.map(heading)));
  find("#rules tbody").replaceChildren(...rules.map(row));
  find("#count").textContent = counted(rules.length, "rule");
}

function drawPlots(rules) {
  const { task } = view;
  const effect = gateEffect();
  const gate = effect ? effect.accuracy : data.gate.accuracy;
  find("#scatter div").replaceChildren(scatter(rules, gate));
  find("#gate-line").hidden = !effect;
  find("#curve").hidden = !effect || effect.right === null;
  if (!effect) return;
  const own = data.rules.filter((rule) => rule.task === task.name && Object.hasOwn(effect.rules, rule.name)).length;
  const others = Object.keys(effect.rules).length > own ? " with those that are not listed here" : "";
  let text = `At ${percent(gate)}, ${counted(own, "rule")} would be active, deciding ${counted(effect.decided, "case")}${others}.`;
  if (effect.right !== null) {
    text += ` With the SVM, ${finePercent(effect.right_held_out / task.cases)} of held-out cases come out right.`;
    find("#curve div").replaceChildren(gateCurve(task, gate));
  }
  find("#gate-effect").textContent = text;
}

function markChosen() {
  for (const node of document.querySelectorAll("tr[data-rule], .dot[data-rule]")) {
    node.classList.toggle("chosen", data.rules[node.dataset.rule] === view.chosen);
  }
}

function draw() {
  const rules = shownRules();
  drawTable(rules);
  drawPlots(rules);
  markChosen();
}

const addressOf = (rule) => `#${encodeURIComponent(rule.task)}/${encodeURIComponent(rule.name)}`;

// With a `winner`, only the cases that this rule takes from the chosen one.
function choose(rule, winner) {
  const closed = view.chosen;
  view.chosen = rule;
  find("#details").hidden = !rule;
  find("#details").replaceChildren(...(rule ? ruleDetails(rule, winner) : []));
  find("#details").scrollTop = 0;
  markChosen();
  const focus = rule ? find("#details h2") : closed && find(`#rules button[data-rule="${closed.number}"]`);
  if (focus) focus.focus();
}

function followAddress() {
  const [task, name, winner] = location.hash.split("/");
  choose(data.rules.find((rule) => addressOf(rule) === `${task}/${name}`), winner);
}

function go(rule, winner) {
  location.hash = rule ? addressOf(rule) + (winner ? `/${winner}` : "") : "#/";
  followAddress();
}

function openTask(task, tab) {
  view.task = task;
  for (const other of find("#tasks").children) other.setAttribute("aria-pressed", other === tab);
  find("#summary").textContent = task ? task.summary : "Choose a task to see the effect of moving its gate.";
  const gates = task ? task.gates : [];
  find("#gate").max = gates.length - 1;
  find("#gate").value = gates.findIndex((effect) => effect.accuracy === data.gate.accuracy);
  const constraints = data.constraints.filter((it) => !task || it.task === task.name);
  find("#constraints").hidden = !constraints.length;
  find("#constraints div").replaceChildren(...constraints.map(constraintItem));
  draw();
}

for (const task of data.tasks.length === 1 ? data.tasks : [null, ...data.tasks]) {
  const tab = html("button", {}, task ? task.name : "all tasks");
  tab.addEventListener("click", () => openTask(task, tab));
  find("#tasks").append(tab);
}
find("#concerns").append(...(data.concerns.length ? data.concerns.map(concernItem) : ["Nothing."]));
if (data.changes) {
  const { broken, mended } = data.changes;
  find("#changes").append(html("h2", {}, "Against the old rules"), changeList("Broken", broken), changeList("Mended", mended));
  find("#changes").hidden = false;
}
find("#search").addEventListener("input", draw);
find("#gate").addEventListener("input", draw);
document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-rule]");
  if (target) go(data.rules[target.dataset.rule], target.dataset.winner);
});
document.addEventListener("keydown", (event) => event.key === "Escape" && view.chosen && go());
window.addEventListener("hashchange", followAddress);
find("#tasks button").click();
followAddress();
