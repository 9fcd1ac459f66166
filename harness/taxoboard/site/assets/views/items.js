"use strict";
// A gallery of suspected labels and hard items, where a visitor can mark corrections.

const PAGE = 24;

function showMarkCount() {
  byId("marks").hidden = !Marks.size();
  byId("mark-count").textContent = `${Format.count(Marks.size(), "item")} marked`;
}

function markControls(items, item) {
  const { ids, labels } = Data.board;
  const [id, rival] = [items.ids[item], items.rivals[item]];
  const state = element("p", { className: "state", role: "status" });
  const toggle = (text, label) =>
    element(
      "button",
      { type: "button", label, onclick: () => mark(Marks.get(id) === label ? undefined : label) },
      text,
    );
  const toggles = [
    ...(rival < 0 ? [] : [toggle(`It is ${labels[rival]}`, ids[rival])]),
    toggle("Drop it", null),
  ];
  const other = element("input", {
    type: "text",
    placeholder: "Another category",
    ariaLabel: "Another category",
  });
  const own = items.labels[item];
  askCategory(other, (category) => mark(category < 0 || category === own ? undefined : ids[category]));

  function show() {
    const label = Marks.get(id);
    const name = labels[categoryWithId(label)];
    for (const each of toggles) each.ariaPressed = each.label === label;
    other.value = name && label !== ids[rival] ? name : "";
    state.textContent =
      label === undefined ? "" : label === null ? "Marked to be dropped" : `Marked as ${name}`;
  }

  function mark(label) {
    Marks.set(id, label);
    show();
    showMarkCount();
  }

  show();
  return element(
    "div",
    { className: "marking", role: "group", ariaLabel: `Mark ${id}` },
    toggles,
    other,
    state,
  );
}

function answerLinks(answers) {
  const each = ([answer, times]) => [categoryLink(answer), answers.length > 1 ? ` ×${times}` : ""];
  return joined(tallied(answers).map(each), ", ").flat();
}

/** Every method's answers are loaded only when a visitor asks. */
function allAnswers(items, item, results) {
  const list = element("dl", { className: "answers" });
  async function fill() {
    const places = Items.answering(results);
    list.replaceChildren("Loading…");
    try {
      const all = await Promise.all(places.map((place) => items.answers(place)));
      const row = (place, index) => [
        element("dt", {}, results[place].method, Methods.chips(results[place])),
        element("dd", {}, answerLinks(all[index].of(item))),
      ];
      list.replaceChildren(...places.flatMap(row));
    } catch (error) {
      list.replaceChildren(
        element("dt", {}, error.message),
        element("dd", {}, element("button", { type: "button", onclick: fill }, "Try again")),
      );
    }
  }
  return disclosure(String(item), "Every method’s answer", () => {
    fill();
    return list;
  });
}

function card(items, item, results, shown) {
  const [label, rival] = [items.labels[item], items.rivals[item]];
  const share = (value) => element("small", {}, ` ${Format.percent(value, 0)}`);
  const lines = [
    ["Label", [categoryLink(label), share(items.shareRight[item])]],
    ...(rival < 0 ? [] : [["Rival", [categoryLink(rival), share(items.rivalShare[item])]]]),
    ...shown.map(({ method, answers }) => [method, answerLinks(answers.of(item))]),
  ];
  return element(
    "li",
    { className: "item" },
    items.pictures[item] < 0 ? null : thumbnail(items.pictures[item], `The item ${items.ids[item]}`),
    element("h2", {}, items.ids[item]),
    items.texts ? element("blockquote", {}, items.texts[item]) : null,
    element(
      "dl",
      { className: "answers" },
      lines.flatMap(([term, value]) => [element("dt", {}, term), element("dd", {}, value)]),
    ),
    allAnswers(items, item, results),
    markControls(items, item),
  );
}

/** A test of each item, from the view's filters. `chosen` has the answers of the methods that it names. */
async function itemFilter(items, results, chosen) {
  const matches = searchFilter();
  const [truth, answer] = [chooseCategory("c"), chooseCategory("as", { none: null, both: null })];
  const hasAnswer = answer >= 0 || View.get("none");
  const everyone = () => Promise.all(Items.answering(results).map((place) => items.answers(place)));
  const givers = !hasAnswer ? [] : chosen.m ? [chosen.m.answers] : await everyone();
  const isCell = (item, row, column) =>
    (row < 0 || items.labels[item] === row) &&
    (!hasAnswer || givers.some((each) => each.gives(item, column, View.get("kind"))));
  const isPair = Boolean(truth >= 0 && answer >= 0 && View.get("both"));
  byId("both").parentElement.hidden = truth < 0 || answer < 0 || truth === answer;
  Object.assign(byId("both"), { checked: isPair, onchange: () => View.set({ both: isPair ? null : 1 }) });
  byId("as").placeholder = View.get("none") ? "no answer" : "any";
  return (item) =>
    (isCell(item, truth, answer) || (isPair && isCell(item, answer, truth))) &&
    (!chosen.right || chosen.right.answers.isRight(item)) &&
    (!chosen.wrong || !chosen.wrong.answers.isRight(item)) &&
    matches(items.ids[item], items.texts?.[item] ?? "");
}

async function chosenMethods(items, results) {
  const places = Items.answering(results);
  const names = places.map((place) => results[place].method);
  const texts = places.map((place) => Methods.inWords(results[place]));
  const chosen = {};
  for (const [key, any] of Object.entries({ m: "all methods", right: "any", wrong: "any" })) {
    const index = chooseName(key, names, { any, texts });
    if (index >= 0) chosen[key] = { method: names[index], answers: await items.answers(places[index]) };
    else if (View.get(key) !== null)
      Page.tell(`“${View.get(key)}” has no answers by item here, so it filters nothing.`);
  }
  const [m, b] =
    chosen.right && chosen.wrong ? [chosen.right, chosen.wrong] : [chosen.m ?? chosen.right ?? chosen.wrong];
  View.keep({ m: m?.method, b: b?.method, mean: m ? null : 1 });
  Page.entitle(Data.board.labels[categoryWithId(View.get("c"))], m?.method);
  return chosen;
}

function showLimits(items, list) {
  const held = items.ids.length;
  const pictures = items.pictures.filter((picture) => picture >= 0).length;
  const suspects = Format.count(items.totalSuspects, "suspect");
  byId("held").textContent = [
    held < items.total
      ? `The site holds the ${held.toLocaleString("en")} hardest and most suspect of ${Format.count(items.total, "test item")}, with ${items.suspects.length.toLocaleString("en")} of the ${suspects}, so a list may lack easy items.`
      : `The site holds all ${Format.count(held, "item")} that these splits test, with ${suspects}.`,
    Data.board.hasPictures && pictures < held
      ? `The first ${pictures.toLocaleString("en")} have a picture.`
      : "",
  ].join(" ");
  Object.assign(byId("weakness"), {
    textContent: items.weakness,
    hidden: !items.weakness || list !== "suspects",
  });
}

let settled = null;

Page.start(async () => {
  const experiment = View.experiment();
  byId("gallery-part").hidden = !Items.exist(experiment);
  if (!Items.exist(experiment))
    return Page.tell("Every entry here is a confusion matrix, and those have no answers by item.");
  const [results, items] = await Promise.all([Data.results(experiment), Items.load(experiment)]);
  if (settled !== items) Marks.settle((settled = items));
  const lists = {
    suspects: () => [...items.suspects],
    hardest: () => [...items.ids.keys()],
    marked: () => [...items.ids.keys()].filter((item) => Marks.get(items.ids[item]) !== undefined),
  };
  const list = Object.keys(lists)[chooseName("show", Object.keys(lists))];
  const chosen = await chosenMethods(items, results);
  const kept = lists[list]().filter(await itemFilter(items, results, chosen));
  const shown = [...new Map(Object.values(chosen).map((each) => [each.method, each])).values()];

  showLimits(items, list);
  showMarkCount();
  byId("found").textContent = kept.length ? `${Format.count(kept.length, "item")}.` : "No item fits.";
  const gallery = element("ul", { className: "gallery" });
  const more = paged("gallery", gallery, kept, PAGE, (item) => card(items, item, results, shown));
  byId("gallery").replaceChildren(gallery, more);
  byId("download").onclick = Marks.download;
  byId("clear").onclick = () => {
    if (!confirm("Take off every mark?")) return;
    Marks.clear();
    Page.redraw();
  };
});
