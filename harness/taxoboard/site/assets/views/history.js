"use strict";
// A challenge's attempts over time.

const timeText = (time) => time?.replace("T", " ").slice(0, 16) ?? "not on record yet";

function drawProgress(attempts) {
  const { scale, title, better } = Charts.ranking;
  const dated = attempts.filter((each) => each.time && each.score !== null && each.status !== "late");
  const best = better === "lower" ? Math.min : Math.max;
  let soFar;
  const x = dated.map(({ time }) => time.slice(0, -1));
  const line = {
    mode: "lines",
    x,
    y: dated.map(({ score }) => scale * (soFar = best(score, soFar ?? score))),
    line: { color: Charts.colour("accent"), shape: "hv" },
    hoverinfo: "skip",
  };
  const dots = {
    mode: "markers",
    x,
    y: dated.map(({ score }) => scale * score),
    marker: { color: Charts.colour("muted"), size: 7, opacity: 0.8 },
    hovertext: dated.map(
      ({ team, method, score, time }) =>
        `${Charts.text([team, method].filter(Boolean).join(": "), 60)}<br>${Format.score(Data.board.rankBy, score)}, ${timeText(time)}`,
    ),
  };
  return Charts.draw("progress", [line, dots], {
    height: 320,
    xaxis: Charts.axis("Time (UTC)", {
      type: "date",
      nticks: Math.floor(byId("progress").clientWidth / 110),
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
  showTable(byId("attempts"), {
    label: "Attempts",
    columns: [
      text("method", "Method"),
      ...(attempts.some(({ team }) => team) ? [text("team", "Team")] : []),
      score("score", share ? `Public ${measures[rankBy].name}` : measures[rankBy].title),
      ...(share === "final" ? [score("final_score", `Final ${measures[rankBy].name}`)] : []),
      { ...text("time", "Time (UTC)"), show: ({ time }) => timeText(time) },
      text("status", "Status"),
    ],
    rows: attempts.toReversed(),
    order: "-time",
    className: "unwrapped",
  });
}

View.start(async () => {
  if (View.experiment() < 0) return;
  const all = await Data.load(`history-${View.experiment()}`);
  const teams = [...new Set(all.map(({ team }) => team).filter(Boolean))].sort((a, b) => compareValues(a, b));
  const team = teams[chooseName("team", teams, -1, "all teams")];
  const attempts = all.filter((each) => team === undefined || each.team === team);
  showAttempts(attempts);
  await drawProgress(attempts);
});
