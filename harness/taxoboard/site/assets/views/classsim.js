"use strict";
// Which categories look alike to a method.

const MEMBERS_AT_FIRST = 40;

/** The pairs of each category and its nearest others, each once, the most similar first. */
function nearestPairs(confusions) {
  const { nearest } = confusions;
  return nearest
    .flatMap((others, a) =>
      others.filter((b) => a < b || !nearest[b].includes(a)).map((b) => [a, b].sort((x, y) => x - y)),
    )
    .map(([a, b]) => ({ a, b, value: confusions.classSim(a, b) }))
    .sort((first, second) => second.value - first.value);
}

function showFinding(name, [closest]) {
  if (!closest) return Page.say(`For ${name}, no category is taken for another.`);
  Page.say(
    `For ${name}, the most confused pair is `,
    categoryLink(closest.a),
    " and ",
    categoryLink(closest.b),
    `: on average, ${Format.percent(closest.value, 1)} of each is taken for the other.`,
  );
}

const pairColumns = (pairLink) => [
  { title: "Pair", show: ({ a, b }) => categoryLinks([a, b]) },
  { title: "ClassSim", number: true, show: ({ a, b }) => pairLink(a, b) },
];

function showNearest(pairs, pairLink) {
  const { ids, labels } = Data.board;
  const matches = searchFilter();
  showTable(byId("nearest"), {
    label: "The most similar pairs",
    columns: pairColumns(pairLink),
    rows: pairs.filter(({ a, b }) => matches(labels[a], labels[b], ids[a], ids[b])),
    page: 12,
    className: "narrow",
  });
}

function showGroups(confusions) {
  const slider = byId("threshold");
  slider.value = View.get("above") ?? 0.1;
  slider.oninput = () => View.set({ above: slider.value }, { replace: true });
  byId("threshold-value").value = Format.fixed(slider.valueAsNumber);
  const groups = confusions.mergeGroups(slider.valueAsNumber);
  byId("group-count").textContent =
    `${Format.categories(groups.flat().length)} in ${Format.count(groups.length, "group")}, each linked by pairs above the threshold.`;

  function listed(group) {
    const rest = group.slice(MEMBERS_AT_FIRST);
    const more = () => element("div", {}, categoryLinks(rest));
    return [
      ...categoryLinks(group.slice(0, MEMBERS_AT_FIRST)),
      rest.length ? disclosure(String(group[0]), `and ${Format.whole(rest.length)} more`, more) : null,
    ];
  }
  showTable(byId("groups"), {
    label: "Candidates for merging",
    columns: [
      { title: "Group", show: listed },
      { title: "Size", number: true, show: (group) => String(group.length) },
    ],
    rows: groups,
    page: 10,
    className: "narrow",
    empty: "No pair is that similar. Lower the threshold.",
  });
}

function showDisagreements(id, label, rows, pairLink) {
  const columns = [
    ...pairColumns(pairLink),
    { title: "Distance", number: true, show: ({ distance }) => String(distance) },
  ];
  showTable(byId(id), {
    label,
    columns,
    rows,
    page: 10,
    className: "narrow",
    empty: "There is no such pair.",
  });
}

function chooseKind(kinds) {
  const kind = kinds["one-vs-rest"] && View.get("kind") !== "multi-class" ? "one-vs-rest" : "multi-class";
  byId("kind-control").hidden = byId("kinds").hidden = !kinds["one-vs-rest"];
  Object.assign(byId("kind"), { value: kind, onchange: (event) => View.set({ kind: event.target.value }) });
  return kind;
}

Page.start(async () => {
  const experiment = View.experiment();
  if (experiment < 0) return;
  const [{ place, result, name }] = Methods.choose(await Data.results(experiment));
  Page.entitle(name);
  if (result?.complete === false)
    Page.tell(`“${name}” is incomplete. A pair reads low if it did not answer one of the two.`);
  const kinds = await Confusions.load(experiment, place);
  const kind = chooseKind(kinds);
  const confusions = kinds[kind];
  const pairHref = (a, b) => Items.cellHref(a, b, { both: 1, kind });
  function pairLink(a, b) {
    const value = confusions.classSim(a, b);
    return value ? itemsLink(pairHref(a, b), Format.fixed(value, 3), result) : "0";
  }
  const pairs = (confusions.pairs ??= nearestPairs(confusions));
  showFinding(name, pairs);
  showNearest(pairs, pairLink);
  showGroups(confusions);
  if (Trees.all.length) {
    showDisagreements("far", "Confused, though far apart", confusions.far, pairLink);
    showDisagreements("close", "Siblings, yet seldom confused", confusions.close, pairLink);
  }
  HeatMap.draw("map", {
    source: confusions,
    values: (rows, columns) => Blocks.highestClassSims(confusions, rows, columns),
    number: (value) => (value ? Format.fixed(value) : "0"),
    describe: (value, isPair) =>
      Number.isNaN(value)
        ? "the same category"
        : `${isPair ? "" : "highest "}ClassSim ${Format.fixed(value, 3)}`,
    itemsHref: Items.existFor(result) && pairHref,
    isSymmetric: true,
    scale: "ClassSim",
    axes: ["Category", "Category"],
  });
});
