"use strict";
// All categories against all methods, or one category in detail.

function showOverview(results, recalls, means) {
  const { ids, labels } = Data.board;
  const matches = searchFilter();
  const figure = (key, title, values) => ({
    key,
    title,
    number: true,
    value: (category) => values[category],
    show: (category) => tinted(values[category], Format.points(values[category], 0)),
  });
  const name = (category) => [
    categoryLink(category),
    Number.isNaN(means[category]) ? element("small", {}, " not tested") : null,
  ];
  showTable(byId("recalls"), {
    label: "Recall by category and method",
    className: results.length > 8 ? "recalls many" : "recalls",
    columns: [
      { key: "name", title: "Category", value: (category) => labels[category], show: name },
      figure("mean", "Mean", means),
      ...results.map((result, place) => figure(`of ${result.method}`, result.method, recalls[place])),
    ],
    rows: [...ids.keys()].filter((category) => matches(labels[category], ids[category])),
    order: "mean",
    page: results.length > 50 ? 25 : 50,
  });
}

function thumbnails(title, pictures) {
  const figure = ({ picture, id, caption = [] }) =>
    element(
      "figure",
      {},
      thumbnail(picture, ""),
      element("figcaption", {}, element("div", {}, caption), element("small", {}, id)),
    );
  const list = element("div", { className: "thumbnails" }, pictures.slice(0, 6).map(figure));
  return pictures.length ? element("section", {}, element("h2", {}, title), list) : "";
}

/** Those of a category's items with a picture that a method, or the mean of all, most often gets wrong. */
async function mistakenItems(category, experiment, place, result) {
  if (!Items.exist(experiment) || result?.self_scored) return [];
  const items = await Items.load(experiment);
  const answers = result && (await items.answers(place));
  const commonest = (item) => {
    if (!answers) return [items.rivals[item], items.rivalShare[item]];
    const [answer, times = 0] = tallied(answers.of(item)).find(([each]) => each !== category) ?? [];
    return [answer, times / answers.of(item).length];
  };
  return [...items.ids.keys()]
    .filter((item) => items.labels[item] === category && items.pictures[item] >= 0)
    .map((item) => [item, ...commonest(item)])
    .filter(([, , share]) => share > 0)
    .sort((a, b) => b[2] - a[2])
    .map(([item, answer]) => ({
      picture: items.pictures[item],
      id: items.ids[item],
      caption: ["as ", categoryLink(answer)],
    }));
}

async function showExamples(own, mistakes, experiment, place, result) {
  if (!Data.board.hasPictures) return;
  const [{ ids, labels, pictures }, mistaken] = await Promise.all([
    Data.load("examples"),
    mistakenItems(own, experiment, place, result),
  ]);
  const of = (category) =>
    pictures.flatMap((picture, i) => (labels[i] === category ? [{ picture, id: ids[i] }] : []));
  const lookalikes = mistakes.slice(0, 6).flatMap(({ answer }) =>
    of(answer)
      .slice(0, 1)
      .map((each) => ({ ...each, caption: [categoryLink(answer)] })),
  );
  const who = result ? `${result.method} most often mistakes` : "the methods most often mistake";
  byId("examples").replaceChildren(
    thumbnails("Examples", of(own)),
    thumbnails(`Its items that ${who}`, mistaken),
    thumbnails("The categories that it is taken for", lookalikes),
  );
}

function showPlaces(category) {
  const place = (tree) => {
    const groups = tree.lineages[category].slice(0, -1);
    const siblings = (groups.at(-1) ?? tree.root).children.filter(
      (node) => node.category !== null && node.category !== category,
    );
    const beside = siblings.length
      ? [
          " Beside ",
          ...joined(
            siblings.slice(0, 12).map((node) => categoryLink(node.category)),
            ", ",
          ),
          siblings.length > 12 ? " and more." : ".",
        ]
      : [];
    return [
      element("dt", {}, tree.title),
      element(
        "dd",
        {},
        `${groups.map((node) => node.code ?? node.name).join(" › ") || "At the top"}.`,
        beside,
      ),
    ];
  };
  byId("places")?.replaceChildren(...Trees.all.flatMap(place));
}

async function showDetail(category, experiment, results, recalls, means) {
  const harder = means.filter((recall) => recall < means[category] - Data.board.verdicts.tie).length;
  byId("difficulty").textContent = Number.isNaN(means[category])
    ? "This category is not tested."
    : `Its mean recall is ${Format.percent(means[category], 1)}. ${harder ? Format.count(harder, "category is", "categories are") : "No category is"} harder.`;
  const recall = (place) => recalls[place][category];
  showTable(byId("by-method"), {
    label: "Recall by method",
    columns: [
      {
        key: "method",
        title: "Method",
        value: (place) => results[place].method,
        show: (place) => methodLink(results[place].method),
      },
      {
        key: "recall",
        title: "Recall",
        number: true,
        value: recall,
        show: (place) => tinted(recall(place), Format.percent(recall(place), 1)),
      },
    ],
    rows: [...results.keys()],
    order: "-recall",
    page: 12,
  });
  showPlaces(category);

  const place = chooseMethod("m", results, { withMean: results.length > 1 });
  const method = results[place]?.method ?? null;
  const mistakes = (await Confusions.load(experiment, place))["multi-class"].mistakes(category);
  const columns = [
    { title: "Taken for", show: ({ answer }) => categoryLink(answer, View.get("m")) },
    {
      title: "Share",
      number: true,
      show: ({ answer, rate }) =>
        itemsLink(Items.cellHref(category, answer, { m: method }), Format.percent(rate, 1), results[place]),
    },
    ...(Trees.all.length
      ? [{ title: "Cost", number: true, show: ({ answer }) => Format.fixed(Trees.cost(category, answer)) }]
      : []),
  ];
  showTable(byId("mistaken-for"), {
    label: "Mistaken for",
    columns,
    rows: mistakes,
    page: 10,
    empty: "It is never mistaken.",
  });
  const href = Items.href({ c: Data.board.ids[category], m: results[place]?.self_scored ? null : method });
  byId("to-items").replaceChildren(
    Items.exist() ? element("a", { href }, "See its items, the hardest first") : "",
  );
  await showExamples(category, mistakes, experiment, place, results[place]);
}

let categoryShown = null;

View.start(async () => {
  const experiment = View.experiment();
  if (experiment < 0) return;
  const [results, recalls] = await Promise.all([Data.results(experiment), Data.recalls(experiment)]);
  const means = meanRecalls(results, recalls);
  const category = categoryWithId(View.get("c"));
  if (category < 0 && View.get("c") !== null) View.tell(`There is no category “${View.get("c")}”.`);
  document.querySelector("h1").textContent = Data.board.labels[category] ?? "Categories";
  byId("overview").hidden = category >= 0;
  byId("detail").hidden = category < 0;
  if (category < 0) showOverview(results, recalls, means);
  else await showDetail(category, experiment, results, recalls, means);
  // To the browser this is one page, but a visitor has opened another.
  if (categoryShown !== null && categoryShown !== category) {
    byId("main").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  categoryShown = category;
});
