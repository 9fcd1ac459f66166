"use strict";
// A suite's methods on each of its boards.

const MOST_RANKS = 40;

function drawRanks(results) {
  const shown = results
    .filter((result) => result.rank)
    .toSorted((a, b) => a.mean_rank - b.mean_rank)
    .slice(0, MOST_RANKS);
  const trace = {
    mode: "markers",
    x: shown.map((result) => result.mean_rank),
    y: [...shown.keys()],
    marker: { color: Charts.colour("accent"), size: 8 },
    hovertext: shown.map(
      (result) => `${Charts.text(Methods.inWords(result))}<br>${Format.fixed(result.mean_rank)}`,
    ),
  };
  Charts.showKey("ranks", shown);
  Charts.draw("ranks", [trace], {
    height: Charts.rowsHigh(shown.length),
    xaxis: Charts.axis("Mean rank"),
    yaxis: Charts.methodAxis("ranks", shown),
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
