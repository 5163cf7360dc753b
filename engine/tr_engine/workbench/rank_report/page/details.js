function caseItem(found, remarks) {
  const pieces = found.pieces.map((piece, at) => (at % 2 ? html("mark", {}, piece) : piece));
  const remark = `${remarks.filter((it) => it).join("; ")} (${found.document})`;
  return html("li", { class: `case ${found.right ? "right" : "wrong"}` }, pieces, html("small", {}, remark));
}

const FIRST_CASES = 20;

function caseList(rule, cases, title) {
  const item = (found) =>
    caseItem(found, [
      found.right ? `gives ${found.gave}` : `gives ${found.gave}, but the right answer is ${found.gold}`,
      found.decided_by && found.decided_by !== rule.name && `${found.decided_by} decides, and gives ${found.decided_as}`,
      found.svm && found.svm !== found.gave && `the SVM says ${found.svm}`,
    ]);
  const list = html("ul", {}, cases.slice(0, FIRST_CASES).map(item));
  const more = html("button", { class: "link" }, `Show all ${cases.length}`);
  more.addEventListener("click", () => {
    list.append(...cases.slice(FIRST_CASES).map(item));
    more.remove();
  });
  return cases.length ? [html("h3", {}, title), list, ...(cases.length > FIRST_CASES ? [more] : [])] : [];
}

function caseLists(rule, winner) {
  if (winner) {
    const lost = rule.cases.filter((found) => found.decided_by === winner && found.decided_as !== found.gave);
    const all = html("button", { class: "link", "data-rule": rule.number }, "All its cases");
    return [...caseList(rule, lost, `Overruled by ${winner}: ${lost.length}`), html("p", {}, all)];
  }
  const [wrong, right] = [false, true].map((wanted) => rule.cases.filter((found) => found.right === wanted));
  const sample = right.length < rule.correct ? `, of which ${right.length} are here` : "";
  return [...caseList(rule, wrong, `Wrong: ${wrong.length}`), ...caseList(rule, right, `Right: ${rule.correct}${sample}`)];
}

function named(task, name) {
  const rule = data.rules.find((it) => it.name === name && it.task === task);
  return rule ? ruleLink(rule) : name;
}

function rivals(rule) {
  const own = data.conflicts.filter((it) => it.task === rule.task && [it.winner, it.loser].includes(rule.name));
  const conflicts = own.map((it) => {
    const loser = data.rules.find((other) => other.name === it.loser && other.task === it.task);
    const cases = html("button", { class: "link", "data-rule": loser.number, "data-winner": it.winner }, counted(it.cases, "case"));
    const scores = `, right in ${it.winner_correct} against ${it.loser_correct}`;
    return html("li", {}, named(rule.task, it.winner), " overrules ", ruleLink(loser), " in ", cases, scores);
  });
  const takers = Object.entries(rule.decided_instead)
    .sort((one, other) => other[1] - one[1])
    .map(([name, count]) => html("li", {}, named(rule.task, name), ` decides ${count} of its cases`));
  return takers.length + conflicts.length ? [html("h3", {}, "Other rules"), html("ul", {}, takers, conflicts)] : [];
}

function ruleDetails(rule, winner) {
  const figures = rule.applied
    ? `Right in ${rule.correct} of ${counted(rule.applied, "case")}. It decides ${rule.decided}` +
      (rule.gain === null ? "." : `, with a gain of ${signed(rule.gain)} over the SVM.`)
    : "It has no cases in this corpus.";
  return [
    html("button", { class: "close", "data-rule": "" }, "Close"),
    html("h2", { tabindex: -1 }, rule.name),
    html("p", { class: "quiet" }, `${rule.file}:${rule.line} · ${rule.task} · ${rule.status}`),
    html("p", {}, rule.description),
    html("pre", {}, rule.source),
    html("p", {}, figures),
    html("p", {}, rule.wins !== null && `By overriding ${rule.overrides.join(", ")} it wins ${counted(rule.wins, "answer")} and loses ${rule.loses}.`),
    ...Object.entries(rule.elsewhere).map(([name, it]) =>
      html("p", {}, `On ${name}, which trained the model, it was right in ${it.correct} of ${it.applied}.`),
    ),
    ...(winner ? [] : rivals(rule)),
    ...caseLists(rule, winner),
  ];
}

function constraintItem(it) {
  const figures = ` (${it.task}) changed ${counted(it.changed, "answer")}, ${it.correct} rightly. `;
  const title = html("summary", {}, html("b", {}, it.name), figures, html("span", { class: "quiet" }, it.description));
  const cases = it.cases.map((found) => caseItem(found, [`gave ${found.gave} in place of ${found.instead_of}`]));
  return html("details", {}, title, html("ul", {}, cases));
}

function concernItem({ heading, items }) {
  const links = (some) => some.map(([number, why], at) => [at ? ", " : "", ruleLink(data.rules[number]), why && ` (${why})`]);
  const first = html("summary", {}, html("b", {}, `${heading}: ${items.length}. `), links(items.slice(0, 3)));
  if (items.length > 3) first.append(` and ${items.length - 3} more`);
  return html("details", {}, first, html("p", {}, links(items)));
}

function changeList(title, changes) {
  const by = (answer, rule) => (rule ? `${answer} by ${rule}` : answer);
  const items = changes.map((it) =>
    caseItem(it, [`${it.task}: was ${by(it.was, it.was_decided_by)}, now ${by(it.gave, it.decided_by)}`, `the right answer is ${it.gold}`]),
  );
  return html("details", {}, html("summary", {}, html("b", {}, `${title}: ${changes.length}`)), html("ul", {}, items));
}
