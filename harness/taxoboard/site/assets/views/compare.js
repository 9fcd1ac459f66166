"use strict";
// Any two methods, side by side.

const REAL_EACH_WAY = 10;
const LEAST_EACH_WAY = 4;

function realFinding(a, b, rows) {
  const [ahead, behind] = [1, -1].map(
    (sign) => rows.filter((row) => row.isReal && sign * row.lead > 0).length,
  );
  if (!ahead && !behind) return "In no single category is the difference more than chance could give.";
  if (!ahead) return `${b.method} is really better on ${Format.categories(behind)}, and ${a.method} on none.`;
  return `${a.method} is really better on ${Format.categories(ahead)}, and ${b.method} on ${behind || "none"}.`;
}

/** `isTested` says whether the site has the tests of this pair by category. */
function showReal(a, b, rows, isTested) {
  const sentence = isTested
    ? realFinding(a, b, rows)
    : "The site has no tests of these two by category; the command compare has any that can be made.";
  byId("real").textContent = a === b || !rows.length ? "" : sentence;
}

/** The real differences each way, or where there are few, the largest others too. */
function drawLeads(a, b, rows) {
  const [ahead, behind] = [1, -1].map((sign) => {
    const own = rows.filter((row) => sign * row.lead > Data.board.tie);
    const real = own.filter((row) => row.isReal).length;
    return own.slice(0, Math.max(LEAST_EACH_WAY, Math.min(real, REAL_EACH_WAY)));
  });
  const bars = [...ahead, ...behind]
    .sort((first, second) => second.lead - first.lead)
    .map((row) => ({ ...row, lead: 100 * row.lead, text: `${Format.signed(row.lead)} points` }));
  byId("leads-figure").hidden = !bars.length;
  if (!bars.length) return;
  Leads.draw("leads", [a, b], bars, "Lead in recall (points)", ({ category }) =>
    View.go(categoryHref(category)),
  );
  const [drawn, real] = [bars, rows].map((some) => some.filter((row) => row.isReal).length);
  if (drawn < real) byId("leads-key").prepend(`These are ${drawn} of ${real} real ones; the table has all. `);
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
  function score([side, result]) {
    const link = Methods.link(result);
    if (a.complete && b.complete) return [measures[rankBy].title, Format.figure(rankBy, result), link];
    return ["Accuracy on common categories", Format.percent(mean(rows.map((row) => row[side]))), link];
  }
  showTiles(byId("tally"), [
    ...wins.map((size, side) => tally(`${name(side)} is better on`, size)),
    tally("They tie on", rows.length - wins[0] - wins[1]),
    ...Object.entries({ a, b }).map(score),
  ]);
}

/** `showLead` may make a link of the lead. */
function leadColumn(a, rows, showLead = (lead) => Format.signed(lead)) {
  const longest = rows.reduce((most, { lead }) => Math.max(most, Math.abs(lead)), 0);
  const show = (lead, row) => [
    realChip(row),
    row.isReal ? " " : "",
    showLead(lead, row),
    Leads.bar(lead, longest),
  ];
  return figureColumn("lead", `Lead of ${Methods.signed(a)}`, (row) => row.lead, show);
}

const errorColumns = (a, b) =>
  Object.entries({ a, b }).map(([side, result]) =>
    figureColumn(
      side,
      `Error of ${Methods.signed(result)}`,
      (row) => 1 - row[side],
      (error) => Format.percent(error, 1),
    ),
  );

/** The items that one method gets right and the other wrong. */
const winsHref = (right, wrong, category) =>
  Items.href({ m: null, right: right.method, wrong: wrong.method, c: Data.board.ids[category] ?? null });

function showItemLinks(a, b) {
  const link = (right, wrong) =>
    element("a", { href: winsHref(right, wrong) }, `only ${right.method} gets right`);
  const hasItems = a !== b && [a, b].every(Items.existFor);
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
    columns: [name, leadColumn(a, rows, showLead), ...errorColumns(a, b), ...[a, b].map(mistakes)],
    rows,
    page: 15,
    className: "unwrapped",
    note: Methods.key([a, b]),
  });
}

function showBranches(a, b, recalls, matches) {
  const all = Branches.chosen(recalls)
    .filter(({ node }) => matches(node.code ?? node.name))
    .map((row) => ({ ...row, a: row.recalls[0], b: row.recalls[1], lead: row.recalls[0] - row.recalls[1] }));
  // A branch that only follows the overall lead tells nothing new, and a small one is mostly noise.
  const overall = mean(recalls[0].map((recall, category) => recall - recalls[1][category]));
  const news = ({ lead, common }) => Math.abs(lead - overall) * Math.sqrt(common);
  const rows = all.sort((first, second) => news(second) - news(first));
  showTable(byId("by-branch"), {
    label: "By branch",
    columns: [
      { ...Branches.nameColumn, key: "name" },
      leadColumn(a, rows),
      ...errorColumns(a, b),
      { ...Branches.sizeColumn, key: "size" },
    ],
    rows,
    page: 15,
    note: Methods.key([a, b]),
  });
}

Page.start(async () => {
  if (!byId("comparison")) return;
  const experiment = View.experiment();
  const results = await Data.results(experiment);
  const places = Leads.choosePair(results);
  const [a, b] = places.map((place) => results[place]);
  const matches = searchFilter();
  const [all, verdict, isReal, ...confusions] = await Promise.all([
    Data.recalls(experiment),
    Data.verdict(experiment, ...places),
    Data.realDifferences(experiment, ...places),
    ...places.map((place) => Confusions.load(experiment, place)),
  ]);
  const recalls = places.map((place) => all[place]);
  // The real differences come first, and the larger before the smaller.
  const rows = Data.board.labels
    .map((name, category) => ({ name, category, a: recalls[0][category], b: recalls[1][category] }))
    .map((row) => ({ ...row, lead: row.a - row.b, isReal: Boolean(isReal?.(row.category)) }))
    .filter((row) => !Number.isNaN(row.lead))
    .sort((first, second) => second.isReal - first.isReal || Math.abs(second.lead) - Math.abs(first.lead));
  Leads.showVerdict(a, b, verdict);
  showReal(a, b, rows, Boolean(isReal));
  showTally(a, b, rows);
  showItemLinks(a, b);
  drawLeads(a, b, rows);
  drawScatter(a, b, rows);

  const found = rows.filter(({ name, category }) => matches(name) || matches(Data.board.ids[category]));
  showCategories(a, b, found, confusions);
  if (Trees.all.length) showBranches(a, b, recalls, matches);
});
