// What opens under a row of the matrix.

function groupsTable(groups) {
  const row = (group) =>
    html("tr", {},
      html("td", {}, group.name),
      html("td", {}, badge(group.verdict)),
      html("td", { class: "number" }, points(group)),
      html("td", { class: "message" }, group.message));
  return html("table", { class: "groups" },
    html("tr", {}, ["group", "verdict", "points", "message"].map((title) => html("th", {}, title))), groups.map(row));
}

/** Solutions against groups, if there are any. */
function groupsCard(rows) {
  const scored = rows.filter((row) => row.score?.groups.length);
  const cell = (group) => html("td", { title: group.message }, badge(group.verdict), ` ${number(group.points)}`);
  const line = (row) =>
    html("tr", {}, html("td", {}, row.name), row.score.groups.map(cell), html("td", { class: "number" }, points(row.score)),
      html("td", {}, row.is_as_expected ? row.expected : html("span", { class: "badge fault" }, `≠ ${row.expected}`)));
  const titles = scored.length > 0 && ["solution", ...scored[0].score.groups.map((group) => group.name), "score", "expected"];
  return titles && card("Solutions by group", html("div", { class: "scroll" },
    html("table", { class: "by-group" }, html("tr", {}, titles.map((title) => html("th", {}, title))), scored.map(line))));
}

/** `chosen` is the index of a test to show first, if one was clicked. */
function detail(row, tests, chosen) {
  const { message, failures, cpu, memory } = JSON.parse(row.element.nextElementSibling.textContent);
  const test = ({ at, message, evidence }) =>
    html("div", { class: "failure" },
      html("h4", {}, badge(VERDICT_OF[row.verdicts[at]]), ` test ${tests[at]} `,
        html("span", { class: "dim" }, `· ${time(cpu[at])} · ${size(memory[at])}`)),
      message ? html("p", { class: "message" }, message) : null,
      evidence && evidencePanes(evidence));
  const first = chosen == null ? [] : [failures.find(({ at }) => at === chosen) ?? { at: chosen }];
  const shown = [...first, ...failures.filter(({ at }) => at !== chosen)];
  const unlisted = row.ran - row.passed - shown.filter(({ at }) => row.verdicts[at] !== "A").length;
  return html("div", {},
    html("p", { class: "dim" }, `${row.name} · ${row.language} · isolation: ${row.isolation}`),
    row.score?.groups.length ? groupsTable(row.score.groups) : null,
    message ? pane(row.verdict === "CE" ? "the compiler's words" : "message", message) : null,
    shown.map(test),
    unlisted > 0 && html("p", { class: "dim" }, `And ${counted(unlisted, "more failure")}; --json has every message.`),
    row.ran > 0 && html("div", { class: "panes" },
      testsPlot("CPU time", cpu, row.verdicts, row.time_limit, time),
      testsPlot("memory", memory, row.verdicts, row.memory_limit, size)));
}
