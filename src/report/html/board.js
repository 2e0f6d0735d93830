// The scoreboard of a class: a row for each contestant, and under it the cell that was opened.

const recordsOf = (kind) => [...document.querySelectorAll(`script[data-record="${kind}"]`)];
const outline = JSON.parse(recordsOf("class")[0]?.textContent ?? '{"title": "", "problems": [], "remarks": []}');
const contestants = recordsOf("graded").map((element) => ({ ...JSON.parse(element.textContent), element }));
const folded = (text) => text.normalize("NFC").toLowerCase();
const collator = new Intl.Collator(undefined, { numeric: true });

function attemptCard({ name, verdict, counts, source, message, score, test, evidence, cpu, memory }, _, all) {
  return html("div", { class: "failure" },
    html("h4", {}, badge(verdict), ` ${name} `,
      html("span", { class: "dim" }, [score && points(score), test && `test ${test}`, cpu != null && `${time(cpu)} · ${size(memory)}`,
        counts && all.length > 1 && "this one counts"].filter(Boolean).map((fact) => `· ${fact} `))),
    score?.groups.length ? groupsTable(score.groups) : null,
    message ? pane(verdict === "CE" ? "the compiler's words" : "message", message) : null,
    evidence && evidencePanes(evidence),
    source ? pane("source", source) : null);
}

/** The one cell that is open: its button, and the row that shows it. */
let opened = null;

function close() {
  opened?.button.setAttribute("aria-expanded", "false");
  opened?.row.remove();
  opened = null;
}

function toggle(contestant, at, button) {
  const wasOpen = opened?.button === button;
  close();
  if (wasOpen) return;
  let element = contestant.element;
  for (let step = 0; step <= at; step++) element = element.nextElementSibling;
  const attempts = JSON.parse(element.textContent).map(attemptCard);
  const row = html("tr", { class: "detail" }, html("td", { colspan: outline.problems.length + 3 }, html("div", {}, attempts)));
  contestant.row.after(row);
  button.setAttribute("aria-expanded", "true");
  opened = { button, row };
}

const mark = (value) => (value == null ? "not graded" : number(value, 4));

function rowOf(contestant) {
  const cell = (cell, at) => html("td", { class: "number" }, cell
    ? html("button", { class: `badge ${cell.verdict}`, "aria-expanded": "false", click: (event) => toggle(contestant, at, event.currentTarget) },
      `${mark(cell.points)} ${cell.verdict}${cell.attempts > 1 ? ` ×${cell.attempts}` : ""}`)
    : html("span", { class: "dim" }, "–"));
  return html("tr", { class: "contestant" },
    html("td", { class: "number dim" }, contestant.rank),
    html("td", {}, html("span", { class: "who" }, contestant.name), contestant.is_unlisted && [" ", html("span", { class: "badge warning" }, "not on the roster")]),
    contestant.cells.map(cell),
    html("td", { class: "number" }, html("b", {}, mark(contestant.total))));
}

/** What is not graded sorts below every score, and no attempt below that. */
const worth = (value) => value ?? -Number.MAX_SAFE_INTEGER;
const byPoints = (of) => (a, b) => of(a) - of(b);
const byTotal = byPoints((contestant) => worth(contestant.total));
const columns = [
  { title: "contestant", compare: (a, b) => collator.compare(a.name, b.name), first: 1 },
  ...outline.problems.map(({ name, title }, at) =>
    ({ title: name, hint: title, compare: byPoints(({ cells }) => (cells[at] ? worth(cells[at].points) : -Number.MAX_VALUE)), first: -1 })),
  { title: "total", compare: byTotal, first: -1 },
];
const order = { column: columns.at(-1), direction: -1 };

contestants.toSorted((a, b) => byTotal(b, a)).forEach((contestant, at, all) => {
  contestant.rank = contestant.total == null ? "" : all[at - 1]?.total === contestant.total ? all[at - 1].rank : at + 1;
  contestant.row = rowOf(contestant);
});

const FILTERS = {
  everyone: () => true,
  "not graded": ({ total }) => total == null,
  "nothing handed in": ({ cells }) => cells.every((cell) => !cell),
  "not on the roster": ({ is_unlisted }) => is_unlisted,
  ...Object.fromEntries(VERDICTS.map((verdict) => [`with ${verdict}`, ({ cells }) => cells.some((cell) => cell?.verdict === verdict)])),
};
const search = html("input", { type: "search", placeholder: "Filter by name", "aria-label": "Filter by name", input: show });
const choice = html("select", { "aria-label": "Show", change: show },
  Object.keys(FILTERS).filter((name) => contestants.some(FILTERS[name])).map((name) => html("option", {}, name)));
const count = html("span", { class: "dim" });
const body = html("tbody");

function sortBy(column) {
  order.direction = order.column === column ? -order.direction : column.first;
  order.column = column;
  show();
}

function show() {
  close();
  const shown = contestants.filter(FILTERS[choice.value] ?? FILTERS.everyone).filter(({ name }) => folded(name).includes(folded(search.value)));
  shown.sort((a, b) => order.direction * order.column.compare(a, b));
  refill(body, shown.map(({ row }) => row));
  count.textContent = `${number(shown.length)} of ${counted(contestants.length, "contestant")}`;
  for (const column of columns) column.heading.removeAttribute("aria-sort");
  order.column.heading.setAttribute("aria-sort", order.direction > 0 ? "ascending" : "descending");
}

for (const column of columns) {
  column.heading = html("th", { class: column.first < 0 && "number", title: column.hint || null }, html("button", { click: () => sortBy(column) }, column.title));
}
refill(document.querySelector("main"),
  html("h1", {}, "hardcase judge"),
  html("h2", {}, outline.title),
  document.getElementById("interrupted") && html("p", { class: "banner warning" }, "The run was interrupted: these results are incomplete."),
  html("section", {},
    html("div", { class: "bar" }, search, choice, count),
    html("div", { class: "scroll" }, html("table", { class: "matrix board" },
      html("thead", {}, html("tr", {}, html("th", { class: "number" }, "#"), columns.map(({ heading }) => heading))), body))),
  outline.remarks.length > 0 && card("To look over", html("ul", {}, outline.remarks.map((remark) => html("li", { class: "message" }, remark)))));
show();
document.title = `${outline.title} · ${document.title}`;
