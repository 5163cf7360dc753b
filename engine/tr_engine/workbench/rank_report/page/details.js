function caseItem(found, remarks) {
  const pieces = found.pieces.map((piece, at) => (at % 2 ? html("mark", {}, piece) : piece));
  const remark = `${remarks.filter((it) => it).join("; ")} (${found.document})`;
  return html("li", { class: `case ${found.right ? "right" : "wrong"}` }, pieces, html("small", {}, remark));
}

function caseList(rule, right) {
  const total = right ? rule.correct : rule.applied - rule.correct;
  const shown = rule.cases.filter((found) => found.right === right);
  const items = shown.map((found) =>
    caseItem(found, [
      right ? `gives ${found.gave}` : `gives ${found.gave}, but gold is ${found.gold}`,
      found.decided_by && found.decided_by !== rule.name && `${found.decided_by} decides`,
      found.svm && found.svm !== found.gave && `the SVM says ${found.svm}`,
    ]),
  );
  const sample = shown.length < total ? `, of which ${shown.length} are shown` : "";
  return total ? [html("h3", {}, `${right ? "Right" : "Wrong"}: ${total}${sample}`), html("ul", {}, items)] : [];
}

function named(task, name) {
  const rule = data.rules.find((it) => it.name === name && it.task === task);
  return rule ? ruleLink(rule) : name;
}

function rivals(rule) {
  const own = data.conflicts.filter((it) => it.task === rule.task && [it.winner, it.loser].includes(rule.name));
  const conflicts = own.slice(0, 10).map((it) => {
    const scores = ` in ${counted(it.cases, "case")}, right in ${it.winner_correct} against ${it.loser_correct}`;
    return html("li", {}, named(rule.task, it.winner), " overrules ", named(rule.task, it.loser), scores);
  });
  const takers = Object.entries(rule.decided_instead)
    .sort((one, other) => other[1] - one[1])
    .map(([name, count]) => html("li", {}, named(rule.task, name), ` decides ${count} of its cases`));
  return takers.length + conflicts.length ? [html("h3", {}, "Other rules"), html("ul", {}, takers, conflicts)] : [];
}

function ruleDetails(rule) {
  const figures = rule.applied
    ? `Right in ${rule.correct} of ${counted(rule.applied, "case")}. It decides ${rule.decided}` +
      (rule.gain === null ? "." : `, with a gain of ${signed(rule.gain)} over the SVM.`)
    : "It has no cases in this corpus.";
  return [
    html("button", { class: "close", "data-rule": "" }, "Close"),
    html("h2", {}, rule.name),
    html("p", { class: "quiet" }, `${rule.file}:${rule.line} · ${rule.task} · ${rule.status}`),
    html("p", {}, rule.description),
    html("pre", {}, rule.source),
    html("p", {}, figures),
    ...rivals(rule),
    ...caseList(rule, false),
    ...caseList(rule, true),
  ];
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
    caseItem(it, [`${it.task}: was ${by(it.was, it.was_decided_by)}, now ${by(it.gave, it.decided_by)}`, `gold is ${it.gold}`]),
  );
  return html("details", {}, html("summary", {}, html("b", {}, `${title}: ${changes.length}`)), html("ul", {}, items));
}
