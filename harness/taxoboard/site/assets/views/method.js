"use strict";
// One method: who made it, and how it errs.

function showMaker(result) {
  const { team, url, description, settings, facts } = Data.board.methods.find(
    (method) => method.name === result.method,
  );
  document.querySelector("h1").replaceChildren(...breakable(result.method), ...Methods.chips(result));
  Page.entitle(result.method);
  const credits = [team && `By ${team}`, url && element("a", { href: url, rel: "noopener" }, url)].filter(
    Boolean,
  );
  const record = () => element("dl", { className: "terms" }, termsOf(settings));
  byId("maker").replaceChildren(
    element("p", { className: "intro" }, description),
    element("p", {}, joined([...credits, ...facts.map(([key, value]) => `${key}: ${value}`)], " · ")),
    settings.length ? disclosure("settings", "Settings of the run", record) : "",
  );
}

/** A measure that often says just what another does, and is then left out. */
const SAME_AS = {
  item_accuracy: "accuracy",
  ordinary_similarity: "accuracy",
  weighted_kappa: "kappa",
  hierarchical_precision: "hierarchical_f1",
  hierarchical_recall: "hierarchical_f1",
};

function showFinding(result, ranked, confusions) {
  const { rankBy, measures } = Data.board;
  const score =
    result[rankBy] === null ? "" : `, with ${measures[rankBy].name} ${Format.score(rankBy, result[rankBy])}`;
  const standing = `${result.method} ${result.rank ? `ranks ${result.rank} of ${ranked}` : "is not ranked"}${score}`;
  const [truth, answer] = confusions?.costliest[0] ?? [];
  if (truth === undefined) return Page.say(`${standing}.`);
  const kind = Trees.all.length ? "costliest" : "commonest";
  const mistake =
    answer < 0
      ? ["giving no answer for ", categoryLink(truth)]
      : ["taking ", categoryLink(truth), " for ", categoryLink(answer)];
  Page.say(`${standing}; its ${kind} mistake is `, mistake, ".");
}

function showFigures(result, ranked) {
  const { rankBy, measures } = Data.board;
  const [best, worst] = result.rank_range ?? [];
  const interval = result.ranking_interval;
  Object.assign(byId("unranked"), {
    hidden: !result.unranked_reason,
    textContent: `Not ranked, as ${result.unranked_reason}.`,
  });
  showTiles(byId("figures"), [
    result[rankBy] !== null && [
      measures[rankBy].title,
      Format.figure(rankBy, result),
      interval ? `95% interval: ${Format.span(rankBy, interval)}` : "",
    ],
    result.rank && [
      "Rank",
      `${result.rank} of ${ranked}`,
      best < worst ? `the tests allow ${best} to ${worst}` : "",
    ],
    result.runs > 1 && ["Runs", String(result.runs), "± is their standard deviation"],
    ...(Data.board.slices[View.experiment()] ?? []).map((slice) => worstSlice(slice, result)),
  ]);
}

function showMeasures(result) {
  const { rankBy, measures, tie } = Data.board;
  const intervals = {
    accuracy: result.interval,
    hierarchical_similarity: result.hierarchical_interval,
    [rankBy]: result.ranking_interval,
  };
  const isEcho = (key) =>
    key !== rankBy && key in SAME_AS && Math.abs(result[key] - result[SAME_AS[key]]) <= tie;
  const tellsSomething = (key) =>
    key === "coarse_share" ? result[key] > 0 : result[key] !== null && !isEcho(key);
  const span = (key) =>
    element("small", { className: "below" }, intervals[key] ? Format.span(key, intervals[key]) : "");
  showTable(byId("measures"), {
    label: "Every measure",
    className: "explained",
    columns: [
      { title: "Measure", show: (key) => measures[key].title },
      { title: "Score", number: true, show: (key) => [Format.score(key, result[key]), span(key)] },
      {
        title: "What it means",
        show: (key) => measures[key].meaning + (measures[key].better === "lower" ? " Lower is better." : ""),
      },
    ],
    rows: Object.keys(measures).filter(tellsSomething),
    page: 50,
  });
}

function worstSlice({ column, values, rows }, { method, rank_by }) {
  const row = rows.find((each) => each.method === method);
  if (!row) return null;
  const where = element("a", { href: View.link("slices") }, `${column} ${values[row.worst]}`);
  return ["Worst slice", Format.score(rank_by, row.scores[row.worst]), where];
}

function showCostliest(confusions, result) {
  const rows = confusions.costliest.map(([truth, answer, cost]) => ({
    truth,
    answer,
    cost,
    rate: confusions.rate(truth, answer),
  }));
  const columns = [
    { title: "True category", show: (row) => categoryLink(row.truth) },
    { title: "Taken for", show: (row) => categoryLink(row.answer) },
    {
      title: "Share",
      number: true,
      show: (row) => itemsLink(Items.cellHref(row.truth, row.answer), Format.percent(row.rate, 1), result),
    },
    ...(Trees.all.length ? [{ title: "Cost", number: true, show: (row) => Format.fixed(row.cost) }] : []),
  ];
  showTable(byId("costliest"), {
    label: "Confusions",
    columns,
    rows,
    empty: "It makes no mistakes.",
  });
}

function showLeads(result, recalls) {
  const link = (share) => categoryLink(categoryWithId(share.category));
  showTable(byId("alone"), {
    label: "Categories that it leads",
    columns: [
      { title: "Category", show: link },
      {
        title: "Its recall",
        number: true,
        show: (row) => Format.percent(recalls[categoryWithId(row.category)], 1),
      },
      { title: "Lead on the next", number: true, show: (row) => Format.signed(row.value) },
    ],
    rows: result.originality_categories,
    empty:
      result.originality === null
        ? "This needs two complete entries."
        : "On every category, another method does at least as well.",
  });
  const categories = result.credit_categories.slice(0, 5).map(link);
  byId("credit").replaceChildren(
    ...(categories.length ? ["Its credit is highest on ", ...joined(categories, ", "), "."] : []),
  );
}

/** Trials have numbers. Runs have none, and so lie along one line. */
function drawRepeats(id, result) {
  const { rankBy } = Data.board;
  const { scale, title } = Charts.ranking;
  const areRuns = result.runs > 1;
  const scores = result.repeats.map((score) => scale * score);
  const places = scores.map((_, index) => (areRuns ? index % 3 : index + 1));
  const trace = {
    mode: "markers",
    ...(areRuns ? { x: scores, y: places } : { x: places, y: scores }),
    marker: { color: Charts.colour("accent"), size: 8 },
    hovertext: result.repeats.map(
      (score, index) => (areRuns ? "" : `Trial ${index + 1}: `) + Format.score(rankBy, score),
    ),
  };
  const middle = scale * result[rankBy];
  const ends = areRuns
    ? { yref: "paper", y0: 0, y1: 1, x0: middle, x1: middle }
    : { xref: "paper", x0: 0, x1: 1, y0: middle, y1: middle };
  const trials = Charts.axis("Trial", { dtick: Math.ceil(scores.length / 10), showgrid: false });
  Charts.draw(id, [trace], {
    height: areRuns ? 130 : 230,
    shapes: [{ type: "line", ...ends, line: { color: Charts.colour("muted"), width: 1 } }],
    xaxis: areRuns ? Charts.axis(title) : trials,
    yaxis: areRuns ? { visible: false, fixedrange: true, range: [-2, 4] } : Charts.axis(title),
  });
}

function drawReliability(bins) {
  const trace = {
    mode: "lines+markers",
    x: bins.map((bin) => 100 * bin.confidence),
    y: bins.map((bin) => 100 * bin.accuracy),
    line: { color: Charts.colour("accent"), width: 1 },
    marker: { size: bins.map((bin) => 4 + 20 * Math.sqrt(bin.share)), opacity: 1, line: { width: 0 } },
    cliponaxis: false,
    hovertext: bins.map(
      ({ confidence, accuracy, share }) =>
        `${Format.percent(share, 1)} of answers<br>` +
        `${Format.percent(confidence, 1)} sure, ${Format.percent(accuracy, 1)} right`,
    ),
  };
  const line = { color: Charts.colour("muted"), width: 1 };
  Charts.draw("reliability", [trace], {
    height: 230,
    shapes: [{ type: "line", layer: "below", x0: 0, y0: 0, x1: 100, y1: 100, line }],
    xaxis: Charts.axis("Confidence (%)", { range: [-3, 103] }),
    yaxis: Charts.axis("Right (%)", { range: [-5, 105] }),
  });
}

function drawSeverity(shares) {
  const values = Object.values(shares);
  const trace = {
    type: "bar",
    x: Object.keys(shares),
    y: values.map((share) => 100 * share),
    marker: { color: Charts.colour("contrast") },
    hovertext: values.map((share) => Format.percent(share, 1)),
  };
  Charts.draw("severity", [trace], {
    height: 230,
    xaxis: Charts.axis("Kind of mistake"),
    yaxis: Charts.axis("Share of mistakes (%)"),
  });
}

function drawConsistency(recalls) {
  Charts.draw("consistency", [Charts.histogram(recalls, "accent")], {
    height: 230,
    xaxis: Charts.axis("Error rate (%)", { range: [0, 100], showgrid: false }),
    yaxis: Charts.axis("Categories"),
  });
}

function drawMatrix(confusions, result) {
  function describe(share) {
    if (Number.isNaN(share)) return result.complete ? "not tested" : "not answered";
    return `${Format.percent(share, share > 0 && share < 0.001 ? 3 : 1)} of its items`;
  }
  HeatMap.draw("matrix", {
    source: confusions,
    values: (rows, columns) => Blocks.shares(confusions, rows, columns),
    number: (share) => Format.points(share, share > 0 && share < 0.0095 ? 1 : 0),
    describe,
    scale: "Share of the row (%)",
    itemsHref: Items.existFor(result) && Items.cellHref,
    axes: ["True", "Predicted"],
  });
}

Page.start(async () => {
  const experiment = View.experiment();
  if (experiment < 0) return;
  const results = await Data.results(experiment);
  const [{ place, result }] = Methods.choose(results, { withMean: false });
  showMaker(result);
  const ranked = results.filter((each) => each.rank).length;
  showFigures(result, ranked);
  showMeasures(result);
  if (Data.board.overallOnly) return showFinding(result, ranked, null);
  const [recalls, kinds] = await Promise.all([Data.recalls(experiment), Confusions.load(experiment, place)]);
  const confusions = kinds["multi-class"];
  showFinding(result, ranked, confusions);
  showCostliest(confusions, result);
  showLeads(result, recalls[place]);

  // Charts take their widths from the layout, so that is settled first.
  const { repeats, runs, reliability, mistake_shares } = result;
  const charts = {
    trials: repeats.length > 1 && runs === 1 && (() => drawRepeats("trials", result)),
    runs: repeats.length > 1 && runs > 1 && (() => drawRepeats("runs", result)),
    reliability: reliability.length > 0 && (() => drawReliability(reliability)),
    severity: mistake_shares && (() => drawSeverity(mistake_shares)),
  };
  for (const [id, draw] of Object.entries(charts)) byId(`${id}-figure`)?.toggleAttribute("hidden", !draw);
  await Curves.draw(results, [result]);
  for (const draw of Object.values(charts).filter(Boolean)) draw();
  drawConsistency(recalls[place]);
  drawMatrix(confusions, result);
});
