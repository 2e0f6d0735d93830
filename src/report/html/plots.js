// Time and memory against the limits.

const markOf = (verdict) => (verdict === "AC" ? "○" : verdict[0]);

/** A mark for each submission, at its peaks. Limits differ by language, so the axes are shares of the limit. */
function peaksPlot(rows, choose) {
  const ran = rows.filter((row) => row.ran > 0);
  if (ran.length === 0) return html("p", { class: "dim" }, "Nothing was run.");
  const [width, height, left, right, top, bottom] = [1300, 290, 64, 1290, 8, 246];
  const [least, most, ticks] = [0.001, 3, [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]];
  const scale = (from, to) => (share) =>
    from + (to - from) * Math.log(Math.min(Math.max(share, least), most) / least) / Math.log(most / least);
  const [x, y] = [scale(left + 12, right - 12), scale(bottom - 10, top + 10)];
  const label = (share) => (share === 1 ? "limit" : `${share === least ? "≤" : ""}${number(share * 100)}%`);
  const limit = (field, show) =>
    ran.every((row) => row[field] === ran[0][field]) ? show(ran[0][field]) : "its language's limit";
  const rules = ticks.map((share) => {
    const style = share === 1 ? "limit" : "grid";
    return [
      svg("line", { class: style, x1: x(share), x2: x(share), y1: top, y2: bottom }),
      svg("line", { class: style, x1: left, x2: right, y1: y(share), y2: y(share) }),
      svg("text", { x: x(share), y: bottom + 16, "text-anchor": "middle" }, label(share)),
      svg("text", { x: left - 4, y: y(share) + 4, "text-anchor": "end" }, label(share)),
    ];
  });
  const mark = (row) =>
    svg("text",
      { class: `mark ${row.verdict}`, x: x(row.cpu / row.time_limit), y: y(row.memory / row.memory_limit), click: () => choose(row) },
      markOf(row.verdict),
      svg("title", {}, `${row.name}: ${row.verdict}, ${time(row.cpu)}, ${size(row.memory)}`));
  const present = VERDICTS.filter((verdict) => ran.some((row) => row.verdict === verdict));
  return [
    svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Peak time and memory of each submission" },
      rules,
      svg("text", { x: (left + right) / 2, y: height - 6, "text-anchor": "middle" }, `CPU time, of ${limit("time_limit", time)}`),
      svg("text", { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" },
        `memory, of ${limit("memory_limit", size)}`),
      // Failures are drawn last, so that a crowd of accepted submissions does not hide them.
      present.map((verdict) => ran.filter((row) => row.verdict === verdict).map(mark))),
    legend(present.map((verdict) => [markOf(verdict), verdict]), "Both scales are logarithmic. Choose a mark to open its row."),
  ];
}

/** A bar for each test of one submission. The bars of one verdict are one path, however many tests there are. */
function testsPlot(title, values, verdicts, limit, show) {
  const [width, top, bottom] = [600, 18, 84];
  const peak = values.reduce((a, b) => Math.max(a, b), 0);
  const [step, y] = [width / values.length, (value) => bottom - (bottom - top) * value / Math.max(limit, peak)];
  const paths = { A: "" };
  [...verdicts].forEach((letter, at) => {
    if (letter === "-") return;
    const bar = `M${at * step} ${bottom}V${Math.min(y(values[at]), bottom - 1.5)}h${Math.max(step * 0.85, 1)}V${bottom}z`;
    paths[letter] = (paths[letter] ?? "") + bar;
  });
  const caption = `${title} by test, at most ${show(peak)}`;
  return html("figure", {}, html("figcaption", {}, caption),
    svg("svg", { viewBox: `0 0 ${width} ${bottom}`, role: "img", "aria-label": caption },
      Object.entries(paths).map(([letter, d]) => svg("path", { class: `bars ${VERDICT_OF[letter]}`, d })),
      svg("line", { class: "limit", x1: 0, x2: width, y1: y(limit), y2: y(limit) }),
      svg("text", { x: width, y: y(limit) - 5, "text-anchor": "end" }, `limit ${show(limit)}`)));
}
