"use strict";
// Any two methods, side by side.

function showVerdict(a, b, test) {
  const { verdicts, measures, rankBy, unit, largestLead } = Data.board;
  const { sentences, oneRun, significance, tie } = verdicts;
  const difference = a[rankBy] - b[rankBy];
  let outcome = "untested";
  if (a[rankBy] === null || b[rankBy] === null) outcome = "unmeasured";
  else if (Math.abs(difference) <= tie) outcome = "tie";
  else if (test?.pHolm <= significance) outcome = "real";
  else if (test) outcome = test.p <= significance ? "uncorrected" : "chance";

  const lead = outcome === "unmeasured" ? 0 : measures[rankBy].better === "lower" ? -difference : difference;
  const [leader, other] = lead >= -tie ? [a.method, b.method] : [b.method, a.method];
  const single = [a, b].filter((each) => each.runs === 1);
  const words = {
    leader,
    other,
    lead: Format.number(rankBy, Math.abs(lead)) + unit,
    p: Format.p(test?.p),
    p_holm: Format.p(test?.pHolm),
    measure: measures[rankBy].name,
    needs: measures[rankBy].needs,
    method: single[0]?.method,
  };
  const sentence = sentences[outcome] + (test && single.length === 1 ? oneRun : "");
  byId("verdict").textContent = sentence.replace(/\{(\w+)\}/g, (_, key) => words[key]);
  byId("test").textContent = "";
  if (test) {
    const byItem = single.length < 2 ? "runs-and-items" : a.trials > 1 ? "trials-and-items" : "items";
    const source =
      Data.board.intervalMethods[[a, b].some((each) => each.kind === "matrices") ? "nadeau-bengio" : byItem];
    const interval = [
      Math.max(difference - test.halfWidth, -largestLead),
      Math.min(difference + test.halfWidth, largestLead),
    ];
    byId("test").textContent =
      `A − B is ${Format.number(rankBy, difference)}${unit}; ` +
      `its 95% interval, from ${source}, is ${Format.span(rankBy, interval)}.`;
  }
}

function showTally(a, b, rows) {
  const { tie } = Data.board.verdicts;
  const wins = [rows.filter((row) => row.lead > tie).length, rows.filter((row) => row.lead < -tie).length];
  const [most, fewest] = wins[0] >= wins[1] ? [0, 1] : [1, 0];
  const [name, share] = [
    (side) => [a, b][side].method,
    (side) => Format.percent(wins[side] / rows.length, 0),
  ];
  byId("share").textContent =
    `${name(most)} is better on ${share(most)} of categories, and ${name(fewest)} on ${share(fewest)}.`;
  showTiles(byId("tally"), [
    ["A is better on", String(wins[0]), "categories"],
    ["B is better on", String(wins[1]), "categories"],
    ["They tie on", String(rows.length - wins[0] - wins[1]), "categories"],
    ...[a, b].map((each, side) => [
      `${Data.board.measures[Data.board.rankBy].title} of ${"AB"[side]}`,
      Format.figure(Data.board.rankBy, each),
      methodLink(each.method),
    ]),
  ]);
}

function drawScatter(a, b, rows) {
  const { tie } = Data.board.verdicts;
  const spot = (row) => `A ${Format.percent(1 - row.a, 1)}, B ${Format.percent(1 - row.b, 1)}`;
  const crowds = Map.groupBy(rows, spot);
  const dots = (kept, colour, symbol) => ({
    mode: "markers",
    x: kept.map((row) => 100 * (1 - row.b)),
    y: kept.map((row) => 100 * (1 - row.a)),
    customdata: kept.map((row) => row.category),
    marker: { color: Charts.colour(colour), symbol, size: rows.length > 400 ? 5 : 8, opacity: 0.7 },
    hovertext: kept.map((row) => {
      const others = crowds.get(spot(row)).length - 1;
      return `${Charts.text(row.name)}${others ? ` (and ${others} more here)` : ""}<br>Error: ${spot(row)}`;
    }),
  });
  const traces = [
    dots(
      rows.filter((row) => row.lead > tie),
      "accent",
      "circle",
    ),
    dots(
      rows.filter((row) => row.lead < -tie),
      "contrast",
      "diamond",
    ),
    dots(
      rows.filter((row) => Math.abs(row.lead) <= tie),
      "muted",
      "square",
    ),
    Charts.histogram(b.error_histogram, "contrast", { yaxis: "y2" }),
    Charts.histogram(a.error_histogram, "accent", { xaxis: "x2", sideways: true }),
  ];
  const side = Math.min(byId("scatter").clientWidth, 600);
  const errors = (letter, { method }) =>
    Charts.axis(`Error of ${letter}${side < 450 ? "" : `, ${Charts.text(method, 36)}`} (%)`, {
      domain: [0, 0.82],
      range: [-3, 103],
      dtick: 20,
    });
  const counts = Charts.axis(side < 450 ? "Count" : "Categories", {
    domain: [0.85, 1],
    nticks: 3,
    tickangle: 0,
    showgrid: false,
  });
  const corner = (text, x, y, colour) => ({
    text,
    x,
    y,
    showarrow: false,
    font: { color: Charts.colour(colour) },
  });
  const layout = {
    width: side,
    height: side,
    xaxis: errors("B", b),
    yaxis: errors("A", a),
    xaxis2: counts,
    yaxis2: structuredClone(counts),
    shapes: [
      {
        type: "line",
        x0: 0,
        y0: 0,
        x1: 100,
        y1: 100,
        layer: "below",
        line: { color: Charts.colour("muted"), width: 1 },
      },
    ],
    annotations: [corner("A is better", 85, 4, "accent"), corner("B is better", 15, 96, "contrast")],
  };
  return Charts.draw("scatter", traces, layout, ({ customdata }) => {
    if (customdata !== undefined) location.href = categoryHref(customdata, a.method);
  });
}

const FIGURES = [
  {
    key: "a",
    title: "Error of A",
    number: true,
    value: (row) => 1 - row.a,
    show: (row) => Format.percent(1 - row.a, 1),
  },
  {
    key: "b",
    title: "Error of B",
    number: true,
    value: (row) => 1 - row.b,
    show: (row) => Format.percent(1 - row.b, 1),
  },
  {
    key: "lead",
    title: "A’s lead",
    number: true,
    value: (row) => row.lead,
    show: (row) => Format.signed(row.lead),
  },
];

/** The items that one method gets right and the other wrong. */
const winsHref = (right, wrong, category) =>
  Items.href({ right: right.method, wrong: wrong.method, c: Data.board.ids[category] ?? null });

function showItemLinks(a, b) {
  const link = (right, wrong) =>
    element("a", { href: winsHref(right, wrong) }, `only ${right.method} gets right`);
  const hasItems = Items.exist() && a !== b && !a.self_scored && !b.self_scored;
  byId("to-items").replaceChildren(
    ...(hasItems ? ["See the items that ", link(a, b), ", or that ", link(b, a), "."] : []),
  );
}

function showCategories(rows, [a, b], confusions) {
  const methods = [a.method, b.method];
  const lead = {
    ...FIGURES[2],
    show: (row) =>
      itemsLink(
        winsHref(...(row.lead < 0 ? [b, a] : [a, b]), row.category),
        Format.signed(row.lead),
        a.self_scored ? a : b,
      ),
  };
  const mistakes = (side) => ({
    title: `${"AB"[side]} mistakes it for`,
    show: ({ category }) => {
      const commonest = confusions[side]["multi-class"].mistakes(category).slice(0, 2);
      return joined(
        commonest.map(({ answer, rate }) => [
          categoryLink(answer, methods[side]),
          ` ${Format.percent(rate, 0)}`,
        ]),
        ", ",
      ).flat();
    },
  });
  const name = {
    key: "name",
    title: "Category",
    value: (row) => row.name,
    show: (row) => categoryLink(row.category, methods[0]),
  };
  showTable(byId("by-category"), {
    label: "By category",
    columns: [name, ...FIGURES.with(2, lead), mistakes(0), mistakes(1)],
    rows,
    order: "lead",
    page: 15,
    className: "unwrapped",
  });
}

function showBranches(recallsA, recallsB, matches) {
  const rows = Trees.all.flatMap((tree) =>
    tree
      .branches()
      .filter(({ path }) => matches(...path))
      .map(({ node, path }) => {
        const members = tree.members(node);
        const [a, b] = [recallsA, recallsB].map((recalls) =>
          mean(members.map((category) => recalls[category])),
        );
        return {
          tree: tree.title,
          name: path.slice(-3).join(" / "),
          size: members.length,
          a,
          b,
          lead: a - b,
        };
      }),
  );
  const plain = (key, title, number = false) => ({
    key,
    title,
    number,
    value: (row) => row[key],
    show: (row) => String(row[key]),
  });
  const columns = [
    plain("name", "Branch"),
    plain("tree", "Tree"),
    plain("size", "Categories", true),
    ...FIGURES,
  ];
  showTable(byId("by-branch"), { label: "By branch", columns, rows, order: "-size", page: 15 });
}

let scatterShown = null;

View.start(async () => {
  if (!byId("comparison")) return;
  const experiment = View.experiment();
  const [results, recalls] = await Promise.all([Data.results(experiment), Data.recalls(experiment)]);
  const first = chooseMethod("a", results, {
    fallback: Number(results.length > 1 && View.get("b") === results[0].method),
  });
  const places = [first, chooseMethod("b", results, { fallback: Number(results.length > 1 && first === 0) })];
  const [a, b] = places.map((place) => results[place]);
  for (const key of "ab")
    byId(key).onchange = () =>
      View.set({ a: results[byId("a").value].method, b: results[byId("b").value].method });
  byId("swap").onclick = () => View.set({ a: b.method, b: a.method });

  const [recallsA, recallsB] = places.map((place) => recalls[place]);
  const rows = Data.board.labels
    .map((name, category) => ({
      name,
      category,
      a: recallsA[category],
      b: recallsB[category],
      lead: recallsA[category] - recallsB[category],
    }))
    .filter((row) => !Number.isNaN(row.lead));
  const [test, ...confusions] = await Promise.all([
    Data.test(experiment, ...places),
    ...places.map((place) => Confusions.load(experiment, place)),
  ]);
  showVerdict(a, b, test);
  showTally(a, b, rows);
  showItemLinks(a, b);

  const matches = searchFilter();
  const lineage = (category) =>
    Trees.all.flatMap((tree) => tree.lineages[category].map((node) => node.code ?? node.name));
  showCategories(
    rows.filter(({ name, category }) => matches(name, Data.board.ids[category], ...lineage(category))),
    [a, b],
    confusions,
  );
  if (Trees.all.length) showBranches(recallsA, recallsB, matches);

  // Searching and sorting leave thousands of dots as they are.
  const scatter = [experiment, ...places, byId("scatter").clientWidth, Charts.colour("ink")].join();
  if (scatter !== scatterShown) await drawScatter(a, b, rows);
  scatterShown = scatter;
});
