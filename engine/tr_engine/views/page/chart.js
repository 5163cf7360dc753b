// The drawn timelines. Each shows a window of days, in which day N is the stretch from N to N + 1.

const MILLISECONDS_A_DAY = 86400000;
const DAY_OF_1970 = 719163;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const SPANS = { years: 3650, months: 240, days: 12 };
const [FEWEST_DAYS, MOST_DAYS] = [4, 80000];
const PIXELS_A_LABEL = { calendar: 33, yearless: 33, other: 44 };
const windows = new WeakMap();
// In pixels. To ask each chart as it is drawn would lay out a long page again and again.
const widths = new WeakMap();

const all = (root, selector) => [...root.querySelectorAll(selector)];
const dateOf = (day) => new Date((day - DAY_OF_1970) * MILLISECONDS_A_DAY);
const daysOf = (shapes) => shapes.flatMap(({ dataset }) => [+dataset.first, +dataset.last]).sort((a, b) => a - b);

function show(chart, middle, span) {
  span = Math.min(Math.max(span, FEWEST_DAYS), MOST_DAYS);
  windows.set(chart, { first: middle - span / 2, span });
  draw(chart);
}

// Show these days, and those of admission, discharge and writing.
function fit(chart, days) {
  days = [...days, ...all(chart, ".key-day").map((mark) => +mark.dataset.day)].sort((a, b) => a - b);
  const [first, last] = [days[0], days.at(-1) + 1];
  show(chart, (first + last) / 2, (last - first) * 1.08 + 1);
}

// At first, past history and a stray day far from the rest lie out of view, so that they do not squeeze the story.
function fitStory(chart) {
  const days = daysOf(all(chart, ".shape:not(.old, .range)"));
  if (!days.length) return zoom(chart, "all");
  const strays = Math.floor(days.length / 8);
  const [first, last] = [days[strays], days.at(-1 - strays)];
  const reach = 2 * (last - first) + 30;
  fit(chart, days.filter((day) => day >= first - reach && day <= last + reach));
}

function zoom(chart, how) {
  if (how === "all") return fit(chart, daysOf(all(chart, ".shape")));
  const { first, span } = windows.get(chart);
  const middle = first + span / 2;
  if (how === "earlier" || how === "later") return show(chart, middle + (how === "later" ? span : -span) / 2, span);
  // It closes in on what is selected, or else on the nearest thing drawn, so that the view is never empty.
  const [selected] = daysOf(all(chart, ".shape.selected"));
  const nearest = daysOf(all(chart, ".shape")).reduce((a, b) => (Math.abs(a - middle) <= Math.abs(b - middle) ? a : b));
  const wanted = SPANS[how] ?? (how === "in" ? span / 2 : span * 2);
  show(chart, wanted < span ? (selected ?? nearest) + 0.5 : middle, wanted);
}

// Move the window to the selected entry, if none of it shows.
function reveal(chart) {
  const days = daysOf(all(chart, ".shape.selected"));
  const { first, span } = windows.get(chart);
  if (days.length && (days.at(-1) + 0.5 < first || days[0] + 0.5 > first + span)) show(chart, days[0] + 0.5, span);
}

// The labelled days of a window: each with its label, and the larger unit in which it lies.
function* ticksOf(axis, first, span, most) {
  const isCalendar = axis === "calendar" || axis === "yearless";
  const stepOf = (steps, count) => steps.find((step) => count / step <= most);
  const yearOf = (date) => (axis === "calendar" ? `${date.getUTCFullYear()}` : "");
  const days = stepOf(isCalendar ? [1, 2, 7, 14] : [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000, 50000], span);
  if (days) {
    for (let day = Math.ceil((first - 0.5) / days) * days; day + 0.5 < first + span; day += days) {
      const date = dateOf(day);
      yield isCalendar ? [day, date.getUTCDate(), `${MONTHS[date.getUTCMonth()]} ${yearOf(date)}`] : [day, day, "Day"];
    }
    return;
  }
  const months = stepOf([1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200], span / 30.4) ?? 2400;
  const start = dateOf(first);
  for (let month = Math.floor((start.getUTCFullYear() * 12 + start.getUTCMonth()) / months) * months; ; month += months) {
    const date = new Date(0);
    const day = date.setUTCFullYear(0, month, 1) / MILLISECONDS_A_DAY + DAY_OF_1970;
    if (!(day + 0.5 < first + span)) return;
    if (day + 0.5 >= first) yield months < 12 ? [day, MONTHS[date.getUTCMonth()], yearOf(date)] : [day, yearOf(date), ""];
  }
}

function draw(chart) {
  const { first, span } = windows.get(chart);
  const percent = (day) => ((day + 0.5 - first) / span) * 100;
  const inView = (place) => Math.min(Math.max(place, 0), 100);
  const line = (day, colour) => `linear-gradient(var(--${colour}) 0 0) ${percent(day)}% 0 / 1px 100% no-repeat`;
  const lines = [];
  for (const shape of all(chart, ".shape")) {
    // A range covers the whole of its first and last days.
    const margin = shape.matches(".range") ? 0.45 : 0;
    const [left, right] = [percent(+shape.dataset.first - margin), percent(+shape.dataset.last + margin)];
    shape.style.left = `${inView(left)}%`;
    shape.style.setProperty("--length", `${inView(right) - inView(left)}%`);
    shape.classList.toggle("off-left", right < 0);
    shape.classList.toggle("off-right", left > 100);
  }
  for (const mark of all(chart, ".key-day")) {
    const place = percent(+mark.dataset.day);
    mark.hidden = place !== inView(place);
    mark.style.left = `${place}%`;
    if (!mark.hidden && mark.matches(":not([data-note]), .open")) lines.push(line(+mark.dataset.day, mark.classList[1]));
  }
  const ticks = chart.querySelector(".ticks");
  const labels = [];
  let earlier;
  const most = Math.max(widths.get(chart) ?? 0, 200) / (PIXELS_A_LABEL[chart.dataset.axis] ?? PIXELS_A_LABEL.other);
  for (const [day, words, unit] of ticksOf(chart.dataset.axis, first, span, most)) {
    const [label, above] = [document.createElement("span"), document.createElement("b")];
    if (unit !== earlier) {
      above.textContent = earlier = unit;
      if (labels.length === 1) labels[0].firstChild.remove();
    }
    label.append(above, words);
    label.style.left = `${percent(day)}%`;
    labels.push(label);
    lines.push(line(day, "grid"));
  }
  ticks.replaceChildren(...labels);
  chart.style.setProperty("--lines", lines.join(", "));
}

function startChart(chart) {
  const axis = chart.querySelector(".axis");
  fitStory(chart);
  new ResizeObserver(([{ contentRect }]) => {
    widths.set(chart, contentRect.width);
    draw(chart);
  }).observe(axis);
  chart.addEventListener("click", ({ target }) => target.dataset.zoom && zoom(chart, target.dataset.zoom));
  chart.addEventListener("pointermove", ({ target, buttons, movementX }) => {
    const { first, span } = windows.get(chart);
    if (buttons === 1 && target.closest(".track, .axis")) show(chart, first + span * (0.5 - movementX / axis.clientWidth), span);
  });
  const zoomAt = (event, factor) => {
    const [{ first, span }, box] = [windows.get(chart), axis.getBoundingClientRect()];
    const share = (event.clientX - box.left) / box.width;
    if (share < 0) return;
    event.preventDefault();
    show(chart, first + span * (share + factor * (0.5 - share)), span * factor);
  };
  chart.addEventListener("dblclick", (event) => zoomAt(event, 1 / 3));
  chart.addEventListener("wheel", (event) => event.ctrlKey && zoomAt(event, event.deltaY < 0 ? 0.8 : 1.25), { passive: false });
}
