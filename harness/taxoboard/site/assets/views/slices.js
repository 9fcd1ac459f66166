"use strict";
// Methods within slices. The tables are in the page already; this says the finding, and draws the charts.

/** The chosen method's worst slice, in whichever column that lies. */
function showFinding(slices, { result }) {
  const { rankBy, measures } = Data.board;
  const { sign } = Charts.ranking;
  const [worst] = slices
    .map((slice) => ({ ...slice, row: slice.rows.find(({ method }) => method === result.method) }))
    .filter(({ row }) => row)
    .sort((a, b) => sign * (a.row.scores[a.row.worst] - b.row.scores[b.row.worst]));
  if (!worst) return Page.say(`${result.method} has no answers by item, and so cannot be scored in slices.`);
  const { column, values, row } = worst;
  const score = (place) => Format.score(rankBy, row.scores[place]);
  const best = row.best === row.worst ? "" : `, against ${score(row.best)} at ${values[row.best]}`;
  Page.say(
    `${result.method} does worst at ${column} ${values[row.worst]}, ` +
      `where its ${measures[rankBy].name} is ${score(row.worst)}${Format.ties(row.scores, row.scores[row.worst])}${best}.`,
  );
}

function drawSlices(id, { column, values, rows, areOrdered }, results, chosen) {
  const { scale, title } = Charts.ranking;
  const scoresOf = new Map(rows.map(({ method, scores }) => [method, scores]));
  const sliced = results.filter(({ method }) => scoresOf.has(method));
  const lines = Charts.lines(id, sliced, chosen);
  const traces = lines.map(({ result, look }) => ({
    ...look,
    ...(!areOrdered && { mode: "markers" }),
    x: [...values.keys()],
    y: scoresOf.get(result.method).map((score) => (score === null ? null : scale * score)),
    hovertext: scoresOf
      .get(result.method)
      .map(
        (score, place) =>
          `${Charts.text(result.method)}<br>${Format.number(Data.board.rankBy, score)} at ${Charts.text(values[place])}`,
      ),
  }));
  const step = Math.ceil(values.length / (byId(id).clientWidth / (areOrdered ? 50 : 18)));
  const tickvals = [...values.keys()].filter((place) => place % step === 0);
  const ticktext = tickvals.map((place) => Charts.text(values[place], 20));
  Charts.draw(id, traces, {
    ...Charts.withLegend(id, traces.length),
    xaxis: Charts.axis(Charts.text(column, 40), { tickvals, ticktext, range: [-0.5, values.length - 0.5] }),
    yaxis: Charts.axis(title),
  });
}

Page.start(async () => {
  const experiment = View.experiment();
  if (experiment < 0) return;
  const results = await Data.results(experiment);
  const chosen = Methods.choose(results, { withMean: false });
  const names = chosen.map(({ name }) => name);
  const slices = Data.board.slices[experiment];
  Page.entitle(names.join(" and "));
  showFinding(slices, chosen[0]);
  for (const row of document.querySelectorAll("tr[data-method]"))
    row.classList.toggle("chosen", names.includes(row.dataset.method));
  slices.forEach((slice, index) => drawSlices(`curve-${experiment}-${index}`, slice, results, names));
});
