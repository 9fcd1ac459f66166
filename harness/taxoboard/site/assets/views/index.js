"use strict";
// The leaderboard. Its tables are in the page already; this sorts them and draws the charts.

const MOST_INTERVALS = 40;
const MARKERS = ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x", "star"];

function sortStandings(table) {
  const order = chosenOrder("sort", "rank");
  const headers = [...table.tHead.rows[0].cells];
  for (const header of headers.filter((each) => each.dataset.key)) {
    makeSortable(header, "sort", header.dataset.key, order, header.dataset.order === "descending");
  }
  const column = Math.max(
    0,
    headers.findIndex((header) => header.dataset.key === order.key),
  );
  const value = (row) => (order.key === "method" ? String : parseFloat)(row.cells[column].dataset.value);
  table.ranked ??= [...table.tBodies[0].rows];
  table.tBodies[0].append(
    ...table.ranked.toSorted((a, b) => compareValues(value(a), value(b), order.descending)),
  );
}

function drawIntervals(results) {
  const { rankBy, measures } = Data.board;
  const { title, percent } = measures[rankBy];
  const scale = percent ? 100 : 1;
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
        `${Charts.text(result.method)}<br>${Format.figure(rankBy, result)} (${Format.span(rankBy, result.ranking_interval)})`,
    ),
  };
  const names = shown.map((result) =>
    Charts.text(result.method, byId("intervals").clientWidth < 450 ? 18 : 30),
  );
  const layout = {
    height: Math.max(140, 60 + shown.length * (shown.length > 12 ? 18 : 36)),
    xaxis: Charts.axis(percent ? `${title} (%)` : title),
    yaxis: Charts.axis(shown.length < MOST_INTERVALS ? "Method" : `The first ${MOST_INTERVALS} methods`, {
      tickvals: trace.y,
      ticktext: names,
      range: [shown.length - 0.5, -0.5],
    }),
  };
  return Charts.draw(
    "intervals",
    [trace],
    layout,
    ({ y }) => (location.href = View.link("method", { m: shown[y].method })),
  );
}

async function drawCurves(leaders) {
  const { experiments } = Data.board;
  const all = (await Promise.all(experiments.map((_, index) => Data.results(index)))).flat();
  const traces = leaders.slice(0, MARKERS.length).map(({ method }, index) => {
    const own = all.filter((result) => result.method === method && result.complete);
    const color = Charts.colour(`series-${index}`);
    return {
      name: Charts.text(method, 26),
      mode: "lines+markers",
      x: own.map((result) => result.n_train),
      y: own.map((result) => 100 * result.accuracy),
      error_y: { array: own.map(({ sem }) => sem && 100 * sem), color, thickness: 1, width: 5 },
      line: { color, width: 1.5 },
      marker: { symbol: MARKERS[index], size: 7 },
      hovertext: own.map(
        (result) => `${Charts.text(method)}<br>${Format.withBar(result.accuracy, result.sem)}`,
      ),
    };
  });
  await Charts.draw("curves", traces, {
    height: byId("curves").clientWidth < 450 ? 300 + 20 * traces.length : 360,
    showlegend: true,
    legend: { orientation: "h", y: 1.02, yanchor: "bottom" },
    xaxis: Charts.axis("Training items per category", { type: "log", tickvals: experiments }),
    yaxis: Charts.axis(`${Data.board.measures.accuracy.title} (%)`),
  });
}

View.start(async () => {
  const { experiments } = Data.board;
  if (!experiments.length) return;
  for (const section of document.querySelectorAll("section[data-n]")) {
    const chosen = section.dataset.n === String(experiments[View.experiment()] ?? "");
    section.classList.toggle("unchosen", !chosen);
    if (chosen) sortStandings(section.querySelector("table"));
  }
  const results = await Data.results(View.experiment());
  await drawIntervals(results);
  if (experiments.length > 1) await drawCurves(results);
});
