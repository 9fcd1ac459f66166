"use strict";
// The leaderboard. Its tables are in the page already; this sorts and filters them, and draws the charts.

const MOST_INTERVALS = 40;

function drawIntervals(results) {
  const { rankBy } = Data.board;
  const { scale, title } = Charts.ranking;
  const shown = results.filter((result) => result.rank).slice(0, MOST_INTERVALS);
  byId("intervals-figure").hidden = !shown.length;
  const reach = (end) =>
    shown.map((each) => each.ranking_interval && scale * Math.abs(each.ranking_interval[end] - each[rankBy]));
  const color = Charts.colour("accent");
  const trace = {
    mode: "markers",
    x: shown.map((result) => scale * result[rankBy]),
    y: [...shown.keys()],
    error_x: { array: reach(1), arrayminus: reach(0), symmetric: false, color, width: 3 },
    marker: { color, size: 7 },
    hovertext: shown.map(
      (result) =>
        `${Charts.text(Methods.inWords(result))}<br>` +
        `${Format.figure(rankBy, result)} (${Format.span(rankBy, result.ranking_interval)})`,
    ),
  };
  const rows = shown.length < MOST_INTERVALS ? "Method" : `The first ${MOST_INTERVALS} methods`;
  const layout = {
    height: Charts.rowsHigh(shown.length),
    xaxis: Charts.axis(title),
    yaxis: Charts.methodAxis("intervals", shown, rows),
  };
  Charts.showKey("intervals", shown);
  Charts.draw("intervals", [trace], layout, ({ y }) => View.go(Methods.href(shown[y].method)));
}

/** A level's rows in the form of results, if it is ranked as the board is. */
function asResults({ rankBy, rows }) {
  if (rankBy !== Data.board.rankBy) return [];
  return rows.map((row) => ({ ...row, [rankBy]: row.score, ranking_interval: row.interval }));
}

async function drawLearningCurves(leaders) {
  const { experiments } = View;
  const { rankBy } = Data.board;
  const { scale, title } = Charts.ranking;
  const shown = leaders.filter((result) => result.rank).slice(0, Charts.markers.length);
  const all = (await Promise.all(experiments.map((_, index) => Data.results(index)))).flat();
  const traces = shown.map(({ method }, index) => {
    const own = all.filter((result) => result.method === method && result.rank);
    const color = Charts.colour(`series-${index}`);
    return {
      ...Charts.series(index),
      name: Charts.name(shown[index], 26),
      x: own.map((result) => result.n_train),
      y: own.map((result) => scale * result[rankBy]),
      error_y: {
        array: own.map(({ ranking_bar: bar }) => bar && scale * bar),
        color,
        thickness: 1,
        width: 5,
      },
      hovertext: own.map((result) => `${Charts.text(method)}<br>${Format.figure(rankBy, result)}`),
    };
  });
  Charts.showKey("curves", shown);
  Charts.draw("curves", traces, {
    ...Charts.withLegend("curves", traces.length),
    xaxis: Charts.axis("Training items per category", { type: "log", tickvals: experiments }),
    yaxis: Charts.axis(title),
  });
}

Page.start(async () => {
  const { experiments } = View;
  if (!experiments.length) return;
  linkNames();
  const section = Page.section();
  sortStandings(section.querySelector(".standings"));
  const results = await Data.results(View.experiment());
  const shown = Facts.filter(section.querySelector("[data-filters]"), results);
  showRows(section, shown, results);
  Page.entitle();
  const level = await Levels.showStandings(Levels.chosen(), results);

  // Charts take their widths from the layout, so that is settled first. Those of all categories go with them.
  byId("trade-off").hidden = Boolean(level) || !Facts.hasNumbers(results);
  for (const part of document.querySelectorAll("#curves-figure, #by-n-train")) part.hidden = Boolean(level);
  if (!Data.board.overallOnly) drawIntervals(level ? asResults(level) : shown);
  if (byId("roc")) await Curves.draw(results, level ? [] : shown);
  await Levels.drawAccuracies(results);
  if (level) return;
  Facts.drawFront(results, shown);
  if (experiments.length > 1) await drawLearningCurves(shown);
});
