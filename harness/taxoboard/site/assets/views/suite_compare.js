"use strict";
// Any two methods of a suite, board by board.

/** A row for each board on which both have a score. Its `difference` is the first's score less the second's. */
function boardRows(a, b, verdict) {
  const { sign } = Charts.ranking;
  return Data.board.boards
    .map((board, place) => {
      const [interval, isReal] = verdict?.boards[place] ?? [null, false];
      const difference = a.boards[place] - b.boards[place];
      return {
        ...board,
        a: a.boards[place],
        b: b.boards[place],
        difference,
        lead: sign * difference,
        interval,
        isReal,
      };
    })
    .filter((row) => row.a !== null && row.b !== null);
}

function drawBoards(a, b, rows) {
  const { rankBy, measures } = Data.board;
  const { scale, sign } = Charts.ranking;
  const bars = rows
    .toSorted((first, second) => second.lead - first.lead)
    .map((row) => ({
      ...row,
      lead: scale * row.lead,
      interval: row.interval?.map((end) => sign * scale * end).sort((low, high) => low - high),
      text: Format.number(rankBy, row.lead),
    }));
  const unit = measures[rankBy].percent ? " (points)" : "";
  Leads.draw("leads", [a, b], bars, `Lead in ${Charts.text(measures[rankBy].name)}${unit}`);
}

function showBoards(a, b, rows) {
  const { rankBy } = Data.board;
  const number = (value) => Format.number(rankBy, value);
  const href = ({ folder }) => View.link(`${folder}/compare`, { a: a.method, b: b.method, m: null });
  showTable(byId("by-board"), {
    label: "By board",
    columns: [
      {
        key: "name",
        title: "Board",
        value: (row) => row.name,
        show: (row) => element("a", { href: href(row) }, row.name),
      },
      figureColumn(
        "difference",
        "Difference",
        (row) => row.difference,
        (value, row) => [number(value), realChip(row)],
      ),
      { title: "95% interval", number: true, show: (row) => Format.span(rankBy, row.interval) },
      figureColumn("a", Methods.signed(a), (row) => row.a, number),
      figureColumn("b", Methods.signed(b), (row) => row.b, number),
    ],
    rows,
    note: Methods.key([a, b]),
    empty: "They have entered no board in common.",
  });
}

Page.start(async () => {
  if (!byId("comparison")) return;
  const results = await Data.results(View.experiment());
  const places = Leads.choosePair(results);
  const [a, b] = places.map((place) => results[place]);
  const verdict = await Data.verdict(View.experiment(), ...places);
  Leads.showVerdict(a, b, verdict);
  byId("across").textContent = verdict?.acrossBoards ?? "";
  const rows = boardRows(a, b, verdict);
  drawBoards(a, b, rows);
  showBoards(a, b, rows);
});
