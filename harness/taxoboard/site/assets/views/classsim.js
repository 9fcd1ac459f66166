"use strict";
// Which categories look alike to a method.

const MOST_MEMBERS = 60;

function showNearest(confusions, method, pairLink) {
  const { ids, labels } = Data.board;
  const { nearest } = confusions;
  const matches = searchFilter();
  const neighbour = (title, rank) => ({
    title,
    show: (category) => {
      const found = nearest[category][rank];
      return found
        ? [
            categoryLink(found.item, method),
            " ",
            element("small", {}, pairLink(category, found.item, found.value)),
          ]
        : "";
    },
  });
  showTable(byId("nearest"), {
    label: "The three most similar",
    columns: [
      {
        key: "name",
        title: "Category",
        value: (category) => labels[category],
        show: (category) => categoryLink(category, method),
      },
      { ...neighbour("First", 0), key: "first", value: (category) => nearest[category][0]?.value },
      neighbour("Second", 1),
      neighbour("Third", 2),
    ],
    rows: [...ids.keys()].filter((category) => matches(labels[category], ids[category])),
    order: "-first",
    page: 12,
  });
}

function showGroups(confusions, method) {
  const slider = byId("threshold");
  slider.value = View.get("above") ?? 0.1;
  slider.oninput = () => View.set({ above: slider.value }, { replace: true });
  byId("threshold-value").value = Format.fixed(slider.valueAsNumber);
  const groups = confusions.mergeGroups(slider.valueAsNumber);
  const members = Format.count(groups.flat().length, "category", "categories");
  byId("group-count").textContent =
    `${members} in ${Format.count(groups.length, "group")}, each linked by pairs above the threshold.`;
  const listed = (group) => [
    ...joined(
      group.slice(0, MOST_MEMBERS).map((category) => categoryLink(category, method)),
      ", ",
    ),
    group.length > MOST_MEMBERS ? ` and ${group.length - MOST_MEMBERS} more` : "",
  ];
  const columns = [
    { title: "Group", show: listed },
    { title: "Size", number: true, show: (group) => String(group.length) },
  ];
  showTable(byId("groups"), {
    label: "Candidates for merging",
    columns,
    rows: groups,
    page: 10,
    empty: "No pair is that similar. Lower the threshold.",
  });
}

function showDisagreements(id, label, rows, method, pairLink) {
  const columns = [
    {
      title: "Pair",
      show: ({ a, b }) =>
        joined(
          [a, b].map((each) => categoryLink(categoryWithId(each), method)),
          ", ",
        ),
    },
    {
      title: "ClassSim",
      number: true,
      show: (row) => pairLink(categoryWithId(row.a), categoryWithId(row.b), row.classsim),
    },
    { title: "Distance", number: true, show: (row) => String(row.distance) },
  ];
  showTable(byId(id), { label, columns, rows, empty: "There is no such pair." });
}

let mapShown = null;

View.start(async () => {
  const experiment = View.experiment();
  if (experiment < 0) return;
  const results = await Data.results(experiment);
  const place = chooseMethod("m", results, { withMean: results.length > 1 });
  const method = results[place]?.method ?? null;
  const kinds = await Confusions.load(experiment, place);
  const kind = kinds["one-vs-rest"] && View.get("kind") !== "multi-class" ? "one-vs-rest" : "multi-class";
  byId("kind-control").hidden = !kinds["one-vs-rest"];
  Object.assign(byId("kind"), { value: kind, onchange: (event) => View.set({ kind: event.target.value }) });

  const confusions = kinds[kind];
  const pairHref = (a, b) => Items.cellHref(a, b, { m: method, both: 1, kind });
  const pairLink = (a, b, value) => itemsLink(pairHref(a, b), Format.fixed(value, 3), results[place]);
  showNearest(confusions, method, pairLink);
  showGroups(confusions, method);
  if (Trees.all.length) {
    showDisagreements("far", "Confused, though far apart", confusions.confusedButFar, method, pairLink);
    showDisagreements(
      "close",
      "Siblings, yet seldom confused",
      confusions.closeButDistinct,
      method,
      pairLink,
    );
  }

  // The slider and the search leave the heat map as it is.
  const map = [
    experiment,
    place,
    kind,
    View.get("map-rows"),
    View.get("map-columns"),
    byId("map").clientWidth,
    Charts.colour("ink"),
  ].join();
  if (map === mapShown) return;
  mapShown = map;
  const bothWays = (visit) =>
    confusions.forEachPair((a, b, value) => [visit(a, b, value), visit(b, a, value)]);
  await HeatMap.draw("map", {
    values: HeatMap.fromCells(bothWays, (highest, value) => Math.max(highest, value)),
    format: (value) => Format.fixed(value, 3),
    href: Items.exist() && !results[place]?.self_scored ? pairHref : null,
    scale: "ClassSim",
    axes: ["Category", "Category"],
    blocks: "A cell shows the most similar pair from two groups.",
  });
});
