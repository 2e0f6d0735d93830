// Reads the records that follow <main>, and lays out the page.

function readProblems() {
  const problems = [];
  const begin = (about) => problems.push({ tests: [], judged: [], skipped: [], checked: [], stressed: [], hardened: [], ...about });
  for (const element of document.querySelectorAll("script[data-record]")) {
    const [kind, record] = [element.dataset.record, JSON.parse(element.textContent)];
    if (kind === "problem") begin(record);
    else {
      if (problems.length === 0) begin({ name: record.name?.split("/").at(-1) });
      problems.at(-1)[kind].push({ ...record, element });
    }
  }
  return problems;
}

function checkRow(check) {
  // Findings in a row with the same advice share it.
  const alike = [];
  for (const finding of check.findings) {
    if (alike.at(-1)?.[0].advice !== finding.advice) alike.push([]);
    alike.at(-1).push(finding);
  }
  const list = (findings) => [
    html("ul", {}, findings.map(({ severity, message }) =>
      html("li", { class: "message" }, severity !== check.severity && `${severity}: `, message))),
    html("p", { class: `advice ${findings[0].severity}` }, html("b", {}, "What to do: "), findings[0].advice),
  ];
  return html("div", { class: "check" },
    badge(check.severity), html("b", {}, check.name), html("div", {}, html("p", { class: "dim" }, check.summary), alike.map(list)));
}

function stressCard(run) {
  const isUnjudged = run.verdict !== "AC" && run.verdict !== "incomplete" && !run.evidence;
  return card([badge(run.verdict), ` ${run.name}`],
    isUnjudged ? pane("message", run.message) : html("p", { class: "message" }, run.message),
    facts({
      [run.evidence ? "found at case" : "cases"]: number(run.cases),
      distinct: run.distinct == null ? null : number(run.distinct),
      "the generator has": run.space,
      shrunk: run.first_size > run.size ? `from ${number(run.first_size)} to ${counted(run.size, "byte")}` : null,
      seed: run.seed,
      time: time(run.elapsed),
      isolation: run.isolation,
    }),
    run.evidence && [
      evidencePanes(run.evidence),
      html("div", { class: "replay" }, pane("the whole input is in", run.path), pane("replay", run.replay)),
    ]);
}

function skippedCard(files) {
  const item = (file) => html("li", {}, file.is_error && [badge("fault"), " "], file.name, html("span", { class: "dim" }, `: ${file.reason}`));
  return card(`Skipped ${counted(files.length, "file")}`, html("ul", { class: "skips" }, files.map(item)));
}

function summary({ name, origin, tests, judged, skipped, checked }) {
  const findings = checked.flatMap((check) => check.findings);
  const count = (severity) => counted(findings.filter((finding) => finding.severity === severity).length, severity);
  return [
    origin !== name && origin,
    tests.length > 0 && counted(tests.length, "test"),
    judged.length > 0 && counted(judged.length, checked.length > 0 ? "solution" : "submission"),
    skipped.length > 0 && `${number(skipped.length)} skipped`,
    checked.length > 0 && `${count("fault")}, ${count("warning")}`,
  ].filter(Boolean).join(" · ");
}

function article(problem) {
  const { name, title, tests, judged, skipped, checked, stressed, hardened } = problem;
  return html("article", {},
    html("h2", {}, name, title && title !== name ? html("span", { class: "dim" }, ` ${title}`) : null),
    html("p", { class: "dim" }, summary(problem)),
    stressed.map(stressCard),
    hardened.map(hardenCards),
    checked.length > 0 && card("Checks", checked.map(checkRow)),
    checked.length > 0 && groupsCard(judged),
    judged.length > 0 && new Matrix(judged, tests).cards,
    skipped.length > 0 && skippedCard(skipped));
}

function link({ name, checked }, target) {
  const worst = ["fault", "warning"].find((severity) => checked.some((check) => check.severity === severity));
  return html("button", { click: () => target.scrollIntoView() }, badge(worst ?? "ok"), ` ${name}`);
}

const problems = readProblems();
const articles = problems.map(article);
refill(document.querySelector("main"),
  html("h1", {}, `hardcase ${document.body.dataset.command}`),
  document.getElementById("interrupted") && html("p", { class: "banner warning" }, "The run was interrupted: these results are incomplete."),
  problems.length > 1 && html("nav", {}, problems.map((problem, at) => link(problem, articles[at]))),
  articles);
if (problems.length === 1) document.title = `${problems[0].name} · ${document.title}`;
