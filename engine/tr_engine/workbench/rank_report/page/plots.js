const PLOT = { width: 520, height: 270, left: 52, right: 508, top: 28, bottom: 228 };

function scale(low, high, from, to) {
  return (value) => from + ((value - low) / (high - low)) * (to - from);
}

function frame(title, across, up) {
  const { width, height, left, right, top, bottom } = PLOT;
  return svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title },
    across.map(([x, label]) => [
      svg("line", { class: "grid", x1: x, x2: x, y1: top, y2: bottom }),
      svg("text", { x, y: bottom + 17, "text-anchor": x === right ? "end" : "middle" }, label),
    ]),
    up.map(([y, label]) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y, y2: y }),
      svg("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, label),
    ]),
    svg("text", { x: (left + right) / 2, y: height - 5, "text-anchor": "middle" }, title),
  );
}

function legend(entries, symbol) {
  let x = PLOT.left;
  return entries.flatMap(([kind, label]) => {
    const parts = [symbol(kind, x), svg("text", { x: x + 20, y: 14 }, label)];
    x += 36 + 6 * label.length;
    return parts;
  });
}

function scatter(rules, gate) {
  const measured = rules.filter((rule) => rule.applied);
  const lowest = Math.floor(Math.log10(Math.min(0.01, ...measured.map((rule) => rule.coverage || 1))));
  const x = scale(lowest, 0, PLOT.left, PLOT.right);
  const y = scale(0, 1, PLOT.bottom, PLOT.top);
  const powers = Array.from({ length: 1 - lowest }, (_, at) => lowest + at);
  const plot = frame(
    "share of the task's cases",
    powers.map((power) => [x(power), `${Number((10 ** (power + 2)).toPrecision(1))}%`]),
    [0, 0.25, 0.5, 0.75, 1].map((share) => [y(share), percent(share)]),
  );
  const dots = measured.map((rule) =>
    svg(
      "circle",
      {
        class: `dot ${rule.active ? "active" : ""} ${inTrouble(rule) ? "trouble" : ""}`,
        cx: x(Math.max(lowest, Math.min(0, Math.log10(rule.coverage)))),
        cy: y(rule.accuracy),
        r: 4.5,
        "data-rule": rule.number,
      },
      svg("title", {}, `${rule.name}: ${rule.correct} of ${rule.applied}`),
    ),
  );
  const kinds = [["active", "active"], ["active trouble", "poor, or worse than the SVM"], ["", "not active"]];
  const key = legend(kinds, (kind, at) => svg("circle", { class: `dot ${kind}`, cx: at + 10, cy: 10, r: 4.5 }));
  const line = svg("line", { class: "gate", x1: PLOT.left, x2: PLOT.right, y1: y(gate), y2: y(gate) });
  return fill(plot, {}, [line, dots, key]);
}

function gateCurve(task, gate) {
  const lines = [
    ["held-out", "held out", (effect) => effect.right_held_out],
    ["in-sample", "on the cases that ranked them", (effect) => effect.right],
    ["alone", "SVM alone", () => task.svm_correct],
  ];
  const shares = lines.flatMap(([, , right]) => task.gates.map((effect) => (100 * right(effect)) / task.cases));
  const [least, most] = [Math.min(...shares), Math.max(...shares)];
  const step = [0.5, 1, 2, 5, 10, 20].find((size) => most - least <= 5 * size);
  const low = Math.min(100 - step, Math.floor(least / step) * step);
  const high = Math.max(low + step, Math.ceil(most / step) * step);
  const x = scale(0, 1, PLOT.left, PLOT.right);
  const y = scale(low, high, PLOT.bottom, PLOT.top);
  const ticks = Array.from({ length: (high - low) / step + 1 }, (_, at) => low + at * step);
  const plot = frame(
    "right answers of rules and SVM together, by the gate",
    [0, 0.25, 0.5, 0.75, 1].map((share) => [x(share), percent(share)]),
    ticks.map((tick) => [y(tick), `${tick}%`]),
  );
  const curves = lines.map(([kind, , right]) => {
    const points = task.gates.map((effect) => `${x(effect.accuracy)},${y((100 * right(effect)) / task.cases)}`);
    return svg("polyline", { class: `curve ${kind}`, points: points.join(" ") });
  });
  const key = legend(lines, (kind, at) => svg("line", { class: `curve ${kind}`, x1: at, x2: at + 15, y1: 10, y2: 10 }));
  const line = svg("line", { class: "gate", x1: x(gate), x2: x(gate), y1: PLOT.top, y2: PLOT.bottom });
  return fill(plot, {}, [curves.reverse(), line, key]);
}
