"use strict";
// Any two methods, side by side.

function showVerdict(a, b, verdict) {
  const { measures, rankBy, intervalMethods } = Data.board;
  const groups = a.groups ? ` in ${Format.count(a.groups, "group")}` : "";
  byId("verdict").textContent = verdict?.sentence ?? "Only a lead between two ranked methods is tested.";
  byId("test").textContent =
    verdict?.test && a !== b
      ? `${a.method} minus ${b.method} is ${Format.number(rankBy, verdict.difference)} ${measures[rankBy].lead_suffix}; ` +
        `its 95% interval, from ${intervalMethods[verdict.test]}${groups}, is ${Format.span(rankBy, verdict.interval)}.`
      : "";
}

function showTally(a, b, rows) {
  const { tie, measures, rankBy } = Data.board;
  const wins = [1, -1].map((sign) => rows.filter((row) => sign * row.lead > tie).length);
  const [most, fewest] = wins[0] >= wins[1] ? [0, 1] : [1, 0];
  const name = (side) => [a, b][side].method;
  const share = (side) => Format.percent(wins[side] / rows.length, 0);
  byId("share").textContent = rows.length
    ? `${name(most)} is better on ${share(most)} of categories, and ${name(fewest)} on ${share(fewest)}.`
    : "";
  const tally = (title, size) => [title, String(size), size === 1 ? "category" : "categories"];
  const score = (result, side) =>
    a.complete && b.complete
      ? [measures[rankBy].title, Format.figure(rankBy, result), Methods.link(result)]
      : [
          "Accuracy on common categories",
          Format.percent(mean(rows.map((row) => row["ab"[side]]))),
          Methods.link(result),
        ];
  showTiles(byId("tally"), [
    ...wins.map((size, side) => tally(`${name(side)} is better on`, size)),
    tally("They tie on", rows.length - wins[0] - wins[1]),
    ...[a, b].map(score),
  ]);
}

/** `showLead` may make a link of the lead. */
const figureColumns = (a, b, showLead = Format.signed) => [
  figureColumn("lead", `Lead of ${Methods.signed(a)}`, (row) => row.lead, showLead),
  figureColumn(
    "a",
    `Error of ${Methods.signed(a)}`,
    (row) => 1 - row.a,
    (error) => Format.percent(error, 1),
  ),
  figureColumn(
    "b",
    `Error of ${Methods.signed(b)}`,
    (row) => 1 - row.b,
    (error) => Format.percent(error, 1),
  ),
];

/** The items that one method gets right and the other wrong. */
const winsHref = (right, wrong, category) =>
  Items.href({ m: null, right: right.method, wrong: wrong.method, c: Data.board.ids[category] ?? null });

function showItemLinks(a, b) {
  const link = (right, wrong) =>
    element("a", { href: winsHref(right, wrong) }, `only ${right.method} gets right`);
  const hasItems = Items.exist() && a !== b && !a.self_scored && !b.self_scored;
  byId("to-items").replaceChildren(
    ...(hasItems ? ["See the items that ", link(a, b), ", or that ", link(b, a), "."] : []),
  );
}

function showCategories(a, b, rows, confusions) {
  const showLead = (lead, { category }) =>
    itemsLink(
      winsHref(...(lead < 0 ? [b, a] : [a, b]), category),
      Format.signed(lead),
      a.self_scored ? a : b,
    );
  const mistakes = (result, side) => ({
    title: `${Methods.signed(result)} takes it for`,
    show: ({ category }) => {
      const commonest = confusions[side]["multi-class"].mistakes(category).slice(0, 2);
      return joined(
        commonest.map(({ answer, rate }) => [categoryLink(answer), ` ${Format.percent(rate, 0)}`]),
        ", ",
      ).flat();
    },
  });
  const name = {
    key: "name",
    title: "Category",
    value: (row) => row.name,
    show: (row) => categoryLink(row.category),
  };
  showTable(byId("by-category"), {
    label: "By category",
    columns: [name, ...figureColumns(a, b, showLead), ...[a, b].map(mistakes)],
    rows,
    order: "lead",
    page: 15,
    className: "unwrapped",
    note: Methods.key([a, b]),
  });
}

function showBranches(a, b, recalls, isMatch) {
  const rows = Branches.chosen(recalls)
    .filter(({ node }) => isMatch(node.lineage))
    .map((row) => ({ ...row, a: row.recalls[0], b: row.recalls[1], lead: row.recalls[0] - row.recalls[1] }));
  showTable(byId("by-branch"), {
    label: "By branch",
    columns: [
      { ...Branches.nameColumn, key: "name" },
      ...figureColumns(a, b),
      { ...Branches.sizeColumn, key: "size" },
    ],
    rows,
    order: "-size",
    page: 15,
    note: Methods.key([a, b]),
  });
}

/** The places of the two methods. Other pages call the first `m`. */
function choosePair(results) {
  const asked = [View.get("a") ?? View.get("m"), View.get("b")].map((name) => Methods.find(results, name));
  const bestBut = (place) => Number(results.length > 1 && place === 0);
  const first = asked[0] < 0 ? bestBut(asked[1]) : asked[0];
  const places = [first, asked[1] < 0 ? bestBut(first) : asked[1]];
  const [a, b] = places.map((place) => results[place].method);
  const set = (a, b) => View.set({ a, b, m: null, mean: null, spot: null });
  ["a", "b"].forEach((key, side) => {
    fillMenu(byId(key), Methods.choices(results), places[side]);
    byId(key).onchange = () => set(results[byId("a").value].method, results[byId("b").value].method);
  });
  byId("swap").onclick = () => set(results[byId("b").value].method, results[byId("a").value].method);
  View.keep({ m: a, b });
  Page.entitle(`${a} against ${b}`);
  return places;
}

Page.start(async () => {
  if (!byId("comparison")) return;
  const experiment = View.experiment();
  const results = await Data.results(experiment);
  const places = choosePair(results);
  const [a, b] = places.map((place) => results[place]);
  const matches = searchFilter();
  const [all, verdict, ...confusions] = await Promise.all([
    Data.recalls(experiment),
    Data.verdict(experiment, ...places),
    ...places.map((place) => Confusions.load(experiment, place)),
  ]);
  const recalls = places.map((place) => all[place]);
  const rows = Data.board.labels
    .map((name, category) => ({ name, category, a: recalls[0][category], b: recalls[1][category] }))
    .map((row) => ({ ...row, lead: row.a - row.b }))
    .filter((row) => !Number.isNaN(row.lead));
  showVerdict(a, b, verdict);
  showTally(a, b, rows);
  showItemLinks(a, b);
  drawScatter(a, b, rows);

  const isMatch = (lineage) => lineage.some((node) => matches(node.code ?? node.name));
  const isKept = ({ name, category }) =>
    matches(name, Data.board.ids[category]) || Trees.all.some((tree) => isMatch(tree.lineages[category]));
  showCategories(a, b, rows.filter(isKept), confusions);
  if (Trees.all.length) showBranches(a, b, recalls, isMatch);
});
