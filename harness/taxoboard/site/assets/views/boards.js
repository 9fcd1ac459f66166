"use strict";
// A suite's methods on each of its boards.

const MOST_RANKS = 40;

/** The critical-difference diagram: a line from each name up to its mean rank, below bars that join some. */
function drawRanks(results) {
  const ranked = results.filter((result) => result.rank).toSorted((a, b) => a.mean_rank - b.mean_rank);
  const shown = ranked.slice(0, MOST_RANKS);
  const rankOf = new Map(shown.map((result) => [result.method, result.mean_rank]));
  const alike = Data.board.alike[View.experiment()];
  const sets = (alike?.sets ?? [])
    .map((methods) => methods.filter((method) => rankOf.has(method)))
    .filter((methods) => methods.length > 1);
  const lane = 0.5;
  const top = -0.5 - lane * (sets.length + 0.5);
  const left = 1 - 0.04 * ranked.length;
  const lines = shown.map((result, row) => ({
    mode: "lines",
    x: [result.mean_rank, result.mean_rank, left],
    y: [top, row, row],
    line: { color: Charts.colour(result.method === View.get("m") ? "contrast" : "muted"), width: 1 },
    hovertext: `${Charts.text(Methods.inWords(result))}<br>${Format.fixed(result.mean_rank)}`,
  }));
  const bars = sets.map((methods, number) => ({
    mode: "lines+markers",
    x: methods.map((method) => rankOf.get(method)),
    y: methods.map(() => top + lane * (number + 1)),
    line: { color: Charts.colour("accent"), width: 3 },
    hovertext: methods.map((method) => Charts.text(method)),
  }));
  Charts.showKey("ranks", shown);
  if (alike?.meaning) byId("ranks-key").prepend(`${alike.meaning}. `);
  Charts.draw("ranks", [...lines, ...bars], {
    height: Charts.rowsHigh(shown.length - top),
    xaxis: Charts.axis("Mean rank", {
      side: "top",
      showgrid: false,
      showline: true,
      range: [left, ranked.length + 1 - left],
    }),
    yaxis: { ...Charts.methodAxis("ranks", shown), showgrid: false, range: [shown.length - 0.5, top] },
  });
}

function drawScatter(results) {
  const { boards, rankBy } = Data.board;
  const names = boards.map((board) => board.name);
  const [across, up] = [chooseName("x", names), chooseName("y", names, { fallback: 1 })];
  const { scale } = Charts.ranking;
  const shown = results.filter((result) => result.boards[across] !== null && result.boards[up] !== null);
  const score = (result, board) =>
    `${Charts.text(names[board])} ${Format.number(rankBy, result.boards[board])}`;
  const colour = (result) => Charts.colour(result.method === View.get("m") ? "contrast" : "accent");
  const trace = {
    mode: "markers",
    x: shown.map((result) => scale * result.boards[across]),
    y: shown.map((result) => scale * result.boards[up]),
    marker: { color: shown.map(colour), symbol: shown.map(Charts.symbol), size: 9, opacity: 0.8 },
    hovertext: shown.map(
      (each) => `${Charts.text(Methods.inWords(each))}<br>${score(each, across)}<br>${score(each, up)}`,
    ),
  };
  const axis = (board) => Charts.axis(`${Charts.text(names[board], 30)}${scale > 1 ? " (%)" : ""}`);
  Charts.showKey("scatter", shown, { hollow: true });
  Charts.draw("scatter", [trace], { height: 380, xaxis: axis(across), yaxis: axis(up) });
}

/** Mark the row of the method that the visitor came for. */
function markRow() {
  for (const row of document.querySelectorAll("[data-method]")) {
    const isChosen = row.dataset.method === View.get("m") && Page.section().contains(row);
    row.className = isChosen ? "chosen sought" : "";
  }
}

Page.start(async () => {
  if (View.experiment() < 0) return;
  markRow();
  const results = await Data.results(View.experiment());
  drawRanks(results);
  drawScatter(results);
});
