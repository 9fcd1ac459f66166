"use strict";
// Methods within slices. The tables are in the page already; this draws a curve for each numeric one.

function drawCurve(id, { column, values, rows }, results) {
  const { scale, title } = Charts.ranking;
  const shown = rows
    .slice(0, Charts.markers.length)
    .map((row) => results.find(({ method }) => method === row.method));
  const traces = rows.slice(0, shown.length).map(({ method, scores }, index) => ({
    ...Charts.series(index),
    name: Charts.name(shown[index], 30),
    x: [...values.keys()],
    y: scores.map((score) => (score === null ? null : scale * score)),
    hovertext: scores.map(
      (score, place) =>
        `${Charts.text(method)}<br>${Format.number(Data.board.rankBy, score)} at ${Charts.text(values[place])}`,
    ),
  }));
  const step = Math.ceil(values.length / (byId(id).clientWidth / 50));
  const tickvals = [...values.keys()].filter((place) => place % step === 0);
  Charts.showKey(id, shown);
  Charts.draw(id, traces, {
    ...Charts.withLegend(id, traces.length),
    xaxis: Charts.axis(Charts.text(column, 40), {
      tickvals,
      ticktext: tickvals.map((place) => values[place]),
    }),
    yaxis: Charts.axis(title),
  });
}

Page.start(async () => {
  const experiment = View.experiment();
  for (const [index, slice] of (Data.board.slices[experiment] ?? []).entries()) {
    if (slice.areOrdered) drawCurve(`curve-${experiment}-${index}`, slice, await Data.results(experiment));
  }
});
