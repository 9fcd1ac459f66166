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
    hovertext: shown.map((result) => `${Charts.text(result.method)}<br>${Format.fixed(result.mean_rank)}`),
  };
  return Charts.draw("ranks", [trace], {
    height: Charts.rowsHigh(shown.length),
    xaxis: Charts.axis("Mean rank"),
    yaxis: Charts.methodAxis("ranks", shown),
  });
}

function drawScatter(results) {
  const { boards, rankBy } = Data.board;
  const names = boards.map((board) => board.name);
  const [across, up] = [chooseName("x", names, 0), chooseName("y", names, 1)];
  const { scale } = Charts.ranking;
  const shown = results.filter((result) => result.boards[across] !== null && result.boards[up] !== null);
  const score = (result, board) =>
    `${Charts.text(names[board])} ${Format.number(rankBy, result.boards[board])}`;
  const colour = (result) => Charts.colour(result.method === View.get("m") ? "contrast" : "accent");
  const trace = {
    mode: "markers",
    x: shown.map((result) => scale * result.boards[across]),
    y: shown.map((result) => scale * result.boards[up]),
    marker: { color: shown.map(colour), size: 9, opacity: 0.8 },
    hovertext: shown.map(
      (each) => `${Charts.text(each.method)}<br>${score(each, across)}<br>${score(each, up)}`,
    ),
  };
  const axis = (board) => Charts.axis(`${Charts.text(names[board], 30)}${scale > 1 ? " (%)" : ""}`);
  return Charts.draw("scatter", [trace], { height: 380, xaxis: axis(across), yaxis: axis(up) });
}

let markedMethod = null;

/** Mark the row of the method that the visitor came for, and bring it into sight once. */
function markRow() {
  for (const row of View.section().querySelectorAll("[data-method]")) {
    const isChosen = row.classList.toggle("chosen", row.dataset.method === View.get("m"));
    if (isChosen && markedMethod !== View.get("m")) row.scrollIntoView({ block: "nearest" });
  }
  markedMethod = View.get("m");
}

View.start(async () => {
  if (View.experiment() < 0) return;
  markRow();
  const results = await Data.results(View.experiment());
  await drawRanks(results);
  await drawScatter(results);
});
