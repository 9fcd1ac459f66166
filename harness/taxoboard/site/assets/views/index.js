"use strict";
// The leaderboard. Its tables are in the page already; this sorts and filters them, and draws the charts.

const MOST_INTERVALS = 40;

function drawIntervals(results) {
  const { rankBy } = Data.board;
  const { scale, title } = Charts.ranking;
  const shown = results.filter((result) => result.rank).slice(0, MOST_INTERVALS);
  byId("intervals-figure").hidden = !shown.length;
  const points = shown.map((result) => ({
    value: scale * result[rankBy],
    interval: result.ranking_interval?.map((end) => scale * end),
  }));
  const color = Charts.colour("accent");
  const trace = {
    mode: "markers",
    x: points.map(({ value }) => value),
    y: [...shown.keys()],
    error_x: Charts.errorBars(points, { color, width: 3 }),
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

async function drawLearningCurves(shown) {
  const { experiments } = View;
  const { rankBy } = Data.board;
  const { scale, title } = Charts.ranking;
  const all = (await Promise.all(experiments.map((_, index) => Data.results(index)))).flat();
  const ranked = shown.filter((result) => result.rank);
  const traces = Charts.lines("curves", ranked).map(({ result: { method }, look }) => {
    const own = all.filter((result) => result.method === method && result.rank);
    const bars = own.map(({ ranking_bar: bar }) => bar && scale * bar);
    return {
      ...look,
      x: own.map((result) => result.n_train),
      y: own.map((result) => scale * result[rankBy]),
      error_y: { array: bars, color: look.line.color, thickness: 1, width: 5 },
      hovertext: own.map((result) => `${Charts.text(method)}<br>${Format.figure(rankBy, result)}`),
    };
  });
  Charts.draw("curves", traces, {
    ...Charts.withLegend("curves", traces.length),
    xaxis: Charts.axis("Training items per category", { type: "log", tickvals: experiments }),
    yaxis: Charts.axis(title),
  });
}

/** The charts of the `shown` results. At a `level`, those that are of all categories are hidden. */
async function drawCharts(section, results, shown, level) {
  // Charts take their widths from the layout, so that is settled first.
  const hasTradeOff = !level && Facts.numericKeys(results).length > 0;
  byId("trade-off").hidden = !hasTradeOff;
  for (const part of document.querySelectorAll("#curves-figure, #by-n-train")) part.hidden = Boolean(level);
  if (byId("roc")) await Curves.draw(results, level ? [] : shown);

  const isRankedAlike = !level || level.rankBy === Data.board.rankBy;
  if (!Data.board.overallOnly) drawIntervals(isRankedAlike ? (level?.rows ?? shown) : []);
  Standings.markFront(section, hasTradeOff ? Pareto.draw(results, shown) : {});
  await Levels.drawAccuracies(results, shown);
  if (!level && View.experiments.length > 1) await drawLearningCurves(shown);
}

Page.start(async () => {
  if (!View.experiments.length) return;
  const section = Page.section();
  Page.entitle();
  Standings.linkNames();
  Standings.sort(section.querySelector(".standings"));
  const results = await Data.results(View.experiment());
  const shown = Facts.filter(section.querySelector("[data-filters]"), results);
  Standings.showRows(section, shown, results);
  if (shown.length < results.length) Standings.linkMenu(shown);
  Standings.linkRivals(section, shown);
  const level = await Levels.showStandings(section, shown);
  await Standings.showHeadline(section, shown, results, level);
  section.querySelector("[data-download]").onclick = () =>
    level ? Levels.download(level) : Standings.download(section, results);
  await drawCharts(section, results, shown, level);
});
