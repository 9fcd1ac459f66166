"use strict";
// All categories against all methods, or one category in detail.

const HARDEST_DRAWN = 12;
const MOST_DOTS = 40;

/** Whose recalls the overview is about: the method that it is sorted by, or else the mean of all. */
function chooseSubject(results, recalls, means) {
  const { key } = chosenOrder("recalls", usualOrder(results));
  const place = results.findIndex(({ method }) => key === `of ${method}`);
  const result = results[results.length > 1 ? place : 0];
  View.keep({ m: result?.method, mean: result ? null : 1, b: View.get("b") });
  return { result, recalls: result ? recalls[results.indexOf(result)] : means };
}

/** By the method that the visitor came with, if any. */
const usualOrder = (results) =>
  results.some(({ method }) => method === View.get("m")) ? `of ${View.get("m")}` : "mean";

/** The categories that have a recall, the hardest first. */
const hardestFirst = (recalls) =>
  [...recalls.keys()]
    .filter((category) => !Number.isNaN(recalls[category]))
    .sort((a, b) => recalls[a] - recalls[b]);

function showFinding({ result, recalls }, tested) {
  if (!tested.length) return Page.say("No complete entry has a figure for any category.");
  const ends = [tested[0], tested.at(-1)];
  const [hardest, easiest] = ends.map(categoryLink);
  const [lowest, highest] = ends.map(
    (category) => Format.percent(recalls[category], 1) + Format.ties(recalls, recalls[category]),
  );
  const opening = result
    ? [`${result.method} does worst on `, hardest, `, with a recall of ${lowest}, and best on `]
    : ["The hardest category is ", hardest, `, with a mean recall of ${lowest}, and the easiest is `];
  Page.say(opening, easiest, `, with ${highest}.`);
}

function drawHardest({ result, recalls: own }, tested, results, recalls) {
  byId("hardest-figure").hidden = !tested.length;
  if (!tested.length) return;
  const shown = tested.slice(0, HARDEST_DRAWN);
  const dots = (name, values, marker) => ({
    mode: "markers",
    x: shown.map((category) => 100 * values[category]),
    y: [...shown.keys()],
    marker,
    hovertext: shown.map((category) => `${Charts.text(name)}<br>${Format.percent(values[category], 1)}`),
  });
  const small = { color: Charts.colour("muted"), size: 5, opacity: 0.6 };
  const traces = [
    ...results.slice(0, MOST_DOTS).map(({ method }, place) => dots(method, recalls[place], small)),
    dots(result?.method ?? "Mean", own, { color: Charts.colour("contrast"), size: 11, symbol: "diamond" }),
  ];
  byId("hardest-key").textContent = `The large one is ${result ? Methods.inWords(result) : "their mean"}.`;
  const layout = {
    height: 70 + 22 * Math.max(shown.length, 3),
    xaxis: Charts.axis("Recall (%)"),
    yaxis: Charts.rowAxis(shown.map((category) => Charts.text(Data.board.labels[category], 22))),
  };
  Charts.draw("hardest", traces, layout, ({ y }) => View.go(categoryHref(shown[y])));
}

function showOverview(results, recalls, means) {
  const { ids, labels } = Data.board;
  const subject = chooseSubject(results, recalls, means);
  const tested = hardestFirst(subject.recalls);
  showFinding(subject, tested);
  drawHardest(subject, tested, results, recalls);
  const matches = searchFilter();
  const lowest = recalls.reduce(
    (least, own) => own.reduce((low, recall) => (recall < low ? recall : low), least),
    1,
  );
  const hardness = (recall) => ((1 - recall) / (1 - lowest)) ** 2;
  const cell = (recall) => tinted(hardness(recall), Format.points(recall, 0), { isHardness: true });
  const figure = (key, title, values) => ({
    ...figureColumn(key, title, (category) => values[category], cell),
    isLowestFirst: true,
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
      ...results.map((result, place) =>
        figure(`of ${result.method}`, Methods.signed(result, 28), recalls[place]),
      ),
    ],
    rows: [...ids.keys()].filter((category) => matches(labels[category], ids[category])),
    order: usualOrder(results),
    note: Methods.key(results),
    page: results.length > 50 ? 25 : 50,
  });
}

function thumbnails(title, pictures) {
  const figure = ({ picture, id, caption = [] }) =>
    element(
      "figure",
      {},
      thumbnail(picture, ""),
      element("figcaption", {}, element("div", {}, caption), element("small", {}, breakable(id))),
    );
  const list = element("div", { className: "thumbnails" }, pictures.slice(0, 6).map(figure));
  return pictures.length ? element("section", {}, element("h2", {}, title), list) : "";
}

/** Those of a category's items with a picture that a method, or the mean of all, most often gets wrong. */
async function mistakenItems(category, experiment, { place, result }) {
  if (!Items.existFor(result)) return [];
  const items = await Items.load(experiment);
  const answers = result && (await items.answers(place));
  function commonestMistake(item) {
    if (!answers) return { item, answer: items.rivals[item], share: items.rivalShare[item] };
    const [answer, times = 0] = tallied(answers.of(item)).find(([each]) => each !== category) ?? [];
    return { item, answer, share: times / answers.of(item).length };
  }
  return [...items.ids.keys()]
    .filter((item) => items.labels[item] === category && items.pictures[item] >= 0)
    .map(commonestMistake)
    .filter(({ share }) => share > 0)
    .sort((a, b) => b.share - a.share)
    .map(({ item, answer }) => ({
      picture: items.pictures[item],
      id: items.ids[item],
      caption: ["as ", categoryLink(answer)],
    }));
}

/** `sides` are the chosen methods, each with its `mistakes`. */
async function showExamples(own, sides, experiment) {
  if (!Data.board.hasPictures) return;
  const [{ ids, labels, pictures }, ...mistaken] = await Promise.all([
    Data.load("examples"),
    ...sides.map((side) => mistakenItems(own, experiment, side)),
  ]);
  const examplesOf = (category) =>
    pictures.flatMap((picture, i) => (labels[i] === category ? [{ picture, id: ids[i] }] : []));
  const lookalikes = ({ mistakes }) =>
    mistakes.slice(0, 6).flatMap(({ answer }) =>
      examplesOf(answer)
        .slice(0, 1)
        .map((each) => ({ ...each, caption: [categoryLink(answer)] })),
    );
  const who = ({ result }, verb) => (result ? `${result.method} ${verb}s` : `the methods ${verb}`);
  byId("examples").replaceChildren(
    thumbnails("Examples", examplesOf(own)),
    ...sides.map((side, index) =>
      thumbnails(`Its items that ${who(side, "most often mistake")}`, mistaken[index]),
    ),
    ...sides.map((side) => thumbnails(`What ${who(side, "take")} it for`, lookalikes(side))),
  );
}

function showPlaces(category) {
  function place(tree) {
    const node = tree.lineages[category].at(-1);
    const groups = tree.forksAbove(node).map((each) => Trees.link(each));
    const siblings = (node.lineage.at(-2) ?? tree.root).children
      .map((each) => each.category)
      .filter((each) => each !== null && each !== category);
    const beside = [
      " Beside ",
      ...categoryLinks(siblings.slice(0, 12)),
      siblings.length > 12 ? " and more." : ".",
    ];
    return [
      element("dt", {}, tree.title),
      element("dd", {}, joined([...groups, Trees.link(node)], " › "), ".", siblings.length ? beside : null),
    ];
  }
  byId("places")?.replaceChildren(...Trees.all.flatMap(place));
}

function showRecalls(category, results, recalls, chosen) {
  const recall = (place) => recalls[place][category];
  showTable(byId("by-method"), {
    label: "Recall by method",
    columns: [
      {
        key: "method",
        title: "Method",
        value: (place) => results[place].method,
        show: (place) => Methods.link(results[place]),
      },
      figureColumn("recall", "Recall", recall, (value) =>
        tinted(1 - value, Format.percent(value, 1), { isHardness: true }),
      ),
    ],
    rows: [...results.keys()],
    order: "-recall",
    page: 12,
    className: "narrow",
    isChosen: (place) => chosen.some((each) => each.place === place),
  });
}

function showMistakes(id, category, side, recall) {
  byId(`${id}-part`).hidden = !side;
  if (!side) return;
  const { result, name, view, mistakes } = side;
  byId(`${id}-title`).replaceChildren(
    `By ${name}`,
    ...(result ? Methods.chips(result) : []),
    element("small", {}, Number.isNaN(recall) ? "" : ` recall ${Format.percent(recall, 1)}`),
  );
  const share = ({ answer, rate }) =>
    itemsLink(Items.cellHref(category, answer, view), Format.percent(rate, 1), result);
  const cost = {
    title: "Cost",
    number: true,
    show: ({ answer }) => Format.fixed(Trees.cost(category, answer)),
  };
  const unanswered =
    result?.complete === false ? "It did not answer this category." : "This category is not tested.";
  showTable(byId(id), {
    label: `Mistakes by ${name}`,
    columns: [
      { title: "Taken for", show: ({ answer }) => categoryLink(answer) },
      { title: "Share", number: true, show: share },
      ...(Trees.all.length ? [cost] : []),
    ],
    rows: mistakes,
    page: 10,
    className: "narrow",
    empty: Number.isNaN(recall) ? unanswered : "It is never mistaken.",
  });
}

/** How hard a category is for a method, or for the mean of all, given their `recalls`. */
function showDifficulty(category, { result }, recalls) {
  if (Number.isNaN(recalls[category]))
    return Page.say(
      `${result ? `${result.method} has no` : "No complete entry has a"} figure for this category.`,
    );
  const harder = recalls.filter((recall) => recall < recalls[category] - Data.board.tie).length;
  const recall = Format.percent(recalls[category], 1);
  const opening = result ? `For ${result.method}, its recall is` : "Its mean recall is";
  const rest = harder ? Format.count(harder, "category is", "categories are") : "no category is";
  Page.say(`${opening} ${recall}, and ${rest} harder.`);
}

async function showDetail(category, experiment, results, recalls, means) {
  const chosen = Methods.choose(results);
  showDifficulty(category, chosen[0], recalls[chosen[0].place] ?? means);
  Page.entitle(Data.board.labels[category], chosen.map(({ name }) => name).join(" and "));
  showRecalls(category, results, recalls, chosen);
  showPlaces(category);
  const href = Items.href({ c: Data.board.ids[category], ...(chosen[0].result?.self_scored && { m: null }) });
  byId("to-items").replaceChildren(
    Items.exist() ? element("a", { href }, "See its items, the hardest first") : "",
  );

  const kinds = await Promise.all(chosen.map(({ place }) => Confusions.load(experiment, place)));
  const sides = chosen.map((each, index) => ({
    ...each,
    mistakes: kinds[index]["multi-class"].mistakes(category),
  }));
  ["mistaken-for", "mistaken-for-b"].forEach((id, index) =>
    showMistakes(id, category, sides[index], (recalls[sides[index]?.place] ?? means)[category]),
  );
  await showExamples(category, sides, experiment);
}

Page.start(async () => {
  const experiment = View.experiment();
  if (experiment < 0) return;
  const category = categoryInView("c");
  document.querySelector("h1").textContent = Data.board.labels[category] ?? "Categories";
  byId("overview").hidden = category >= 0;
  byId("detail").hidden = category < 0;
  Page.entitle(Data.board.labels[category]);
  const [results, recalls] = await Promise.all([Data.results(experiment), Data.recalls(experiment)]);
  const means = meanRecalls(results, recalls);
  if (category < 0) showOverview(results, recalls, means);
  else await showDetail(category, experiment, results, recalls, means);
});
