"use strict";
// A challenge's attempts over time.

const timeText = (time) => time?.replace("T", " ").slice(0, 16) ?? "not on record yet";

/** Of an attempt that still stands. A name that several teams use is followed by the team's. */
const resultOf = ({ method, team, status }, results) =>
  status === "entered" &&
  results.find((each) => each.team === team && [method, `${method} (${team})`].includes(each.method));

const counts = ({ score, status }) => score !== null && status !== "late";

function showFinding(attempts) {
  const { rankBy, measures, share } = Data.board;
  const { sign } = Charts.ranking;
  const [best] = attempts.filter(counts).sort((a, b) => sign * (b.score - a.score));
  if (!best) return Page.say("No attempt has a score.");
  Page.say(
    `In ${Format.count(attempts.length, "attempt")}, the best ${share ? "public " : ""}${measures[rankBy].name} is ` +
      `${Format.score(rankBy, best.score)}, by ${best.team ? `${best.team} with ` : ""}${best.method}.`,
  );
}

/** For each attempt, the best score up to it. */
function records(attempts) {
  const best = Charts.ranking.sign > 0 ? Math.max : Math.min;
  const scores = [];
  for (const { score } of attempts) scores.push(best(score, scores.at(-1) ?? score));
  return scores;
}

function drawProgress(attempts) {
  const { scale, title } = Charts.ranking;
  const dated = attempts.filter((each) => each.time && counts(each));
  const x = dated.map(({ time }) => time.slice(0, -1));
  const line = {
    mode: "lines",
    x,
    y: records(dated).map((score) => scale * score),
    line: { color: Charts.colour("accent"), shape: "hv" },
    hoverinfo: "skip",
  };
  const dots = {
    mode: "markers",
    x,
    y: dated.map(({ score }) => scale * score),
    marker: {
      color: Charts.colour("muted"),
      size: 7,
      opacity: 0.8,
      symbol: dated.map(({ result }) => (result ? Charts.symbol(result) : "circle")),
    },
    hovertext: dated.map(
      ({ team, method, score, time }) =>
        `${Charts.text([team, method].filter(Boolean).join(": "), 60)}<br>${Format.score(Data.board.rankBy, score)}, ${timeText(time)}`,
    ),
  };
  const results = dated.map(({ result }) => result).filter(Boolean);
  Charts.showKey("progress", results, { hollow: true });
  Charts.draw("progress", [line, dots], {
    height: 320,
    xaxis: Charts.axis("Time (UTC)", {
      type: "date",
      // About one instant, the ticks would count milliseconds.
      ...(new Set(x).size === 1 && { tickvals: x.slice(0, 1), tickformat: "%Y-%m-%d %H:%M" }),
      nticks: Math.max(4, Math.floor(byId("progress").clientWidth / 110)),
    }),
    yaxis: Charts.axis(title),
  });
}

function showAttempts(attempts) {
  const { rankBy, measures, share } = Data.board;
  const text = (key, title) => ({ key, title, value: (row) => row[key], show: (row) => row[key] });
  const score = (key, title) => ({
    ...text(key, title),
    number: true,
    show: (row) => Format.score(rankBy, row[key]),
  });
  const name = ({ method, result }) => (result ? Methods.link(result) : method);
  showTable(byId("attempts"), {
    label: "Attempts",
    columns: [
      { ...text("method", "Method"), show: name },
      score("score", share ? `Public ${measures[rankBy].name}` : measures[rankBy].title),
      ...(share === "final" ? [score("final_score", `Final ${measures[rankBy].name}`)] : []),
      ...(attempts.some(({ team }) => team) ? [text("team", "Team")] : []),
      { ...text("time", "Time (UTC)"), show: ({ time }) => timeText(time) },
      ...(attempts.some(({ time }) => time && Times.local(time))
        ? [{ title: "Your time", show: ({ time }) => (time ? (Times.local(time) ?? timeText(time)) : "") }]
        : []),
      text("status", "Status"),
    ],
    rows: attempts.toReversed(),
    order: "-time",
    className: "unwrapped",
  });
}

Page.start(async () => {
  if (View.experiment() < 0) return;
  const [history, results] = await Promise.all([
    Data.load(`history-${View.experiment()}`),
    Data.results(View.experiment()),
  ]);
  const all = history.map((attempt) => ({ ...attempt, result: resultOf(attempt, results) }));
  const teams = [...new Set(all.map(({ team }) => team).filter(Boolean))].sort((a, b) => compareValues(a, b));
  const team = teams[chooseName("team", teams, { any: "all teams" })];
  Page.entitle(team);
  const attempts = all.filter((each) => team === undefined || each.team === team);
  showFinding(attempts);
  showAttempts(attempts);
  drawProgress(attempts);
});
