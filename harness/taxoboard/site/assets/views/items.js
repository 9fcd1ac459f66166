"use strict";
// A gallery of suspected labels and hard items, where a visitor can mark corrections.

const PAGE = 24;
const NAMES_ON_A_CARD = 3;

function showMarkCount() {
  byId("marks").hidden = !Marks.size();
  byId("mark-count").textContent = `${Format.count(Marks.size(), "item")} marked`;
}

function markControls(items, item, rival) {
  const { ids, labels } = Data.board;
  const id = items.ids[item];
  const state = element("p", { className: "state", role: "status" });
  const toggle = (text, label) =>
    pushButton(text, () => mark(Marks.get(id) === label ? undefined : label), { label });
  const toggles = [
    ...(rival < 0 ? [] : [toggle(`It is ${labels[rival]}`, ids[rival])]),
    toggle("Drop it", null),
  ];
  const other = element("input", {
    type: "text",
    placeholder: "Another category",
    ariaLabel: "Another category",
  });
  // The bar of downloads comes after all the cards, which is too far for a keyboard.
  const download = pushButton("Download the marks", Marks.download, { className: "download" });
  const own = items.labels[item];
  askCategory(other, (category) => mark(category < 0 || category === own ? undefined : ids[category]));

  function show() {
    const label = Marks.get(id);
    const name = labels[categoryWithId(label)];
    for (const each of toggles) each.ariaPressed = each.label === label;
    other.value = name && label !== ids[rival] ? name : "";
    state.textContent =
      label === undefined ? "" : label === null ? "Marked to be dropped" : `Marked as ${name}`;
    download.hidden = label === undefined;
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
    download,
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
      const name = (result) => [result.method, ...Methods.chips(result)];
      const lines = places.map((place, index) => [name(results[place]), answerLinks(all[index].of(item))]);
      list.replaceChildren(...termsOf(lines));
    } catch (error) {
      list.replaceChildren(...termsOf([[error.message, pushButton("Try again", fill)]]));
    }
  }
  return disclosure(String(item), "Every method’s answer", () => {
    fill();
    return list;
  });
}

/** Who is right and who wrong, as terms of a list. */
function verdictsOn(items, item, results) {
  const names = Items.answering(results).map((place) => results[place].method);
  return Object.entries({ Right: true, Wrong: false }).map(([term, wanted]) => {
    const own = names.filter((_, index) => items.right[index](item) === wanted);
    if (own.length <= NAMES_ON_A_CARD) return [term, breakable(own.join(", ") || "none")];
    if (own.length === names.length) return [term, `all ${own.length} methods`];
    const first = own.slice(0, NAMES_ON_A_CARD - 1);
    return [term, breakable(`${first.join(", ")} and ${own.length - first.length} more`)];
  });
}

/** It is headed by the item's label and one `mistake`, or by its label alone if that is −1. */
function card(items, item, mistake, results, shown) {
  const [label, rival] = [items.labels[item], items.rivals[item]];
  const { labels } = Data.board;
  const shares = [`${Format.percent(items.shareRight[item], 0)} say ${labels[label]}`];
  if (rival >= 0) shares.push(`${Format.percent(items.rivalShare[item], 0)} ${labels[rival]}`);
  const lines = [
    ["Answers", shares.join(", ")],
    ...verdictsOn(items, item, results),
    ...shown.map(({ method, answers }) => [breakable(method), answerLinks(answers.of(item))]),
  ];
  return element(
    "li",
    { className: "item" },
    element("h2", {}, categoryLink(label), ...(mistake < 0 ? [] : [" → ", categoryLink(mistake)])),
    items.pictures[item] < 0 ? null : thumbnail(items.pictures[item], `The item ${items.ids[item]}`),
    items.texts ? element("blockquote", {}, items.texts[item]) : null,
    element("dl", { className: "answers" }, termsOf(lines)),
    element("small", { className: "id" }, breakable(items.ids[item])),
    allAnswers(items, item, results),
    markControls(items, item, mistake),
  );
}

/** Tie a box to a key of the view that is set to `value` or not at all. It shows only where it `applies`. */
function checkBox(id, key, value, applies) {
  const checked = applies && View.get(key) === value;
  byId(id).parentElement.hidden = !applies;
  Object.assign(byId(id), { checked, onchange: () => View.set({ [key]: checked ? null : value }) });
  return checked;
}

/**
 * The view's filters: whether they `keep` an item, the `mistakeOf` an item that they are about, and the `words`
 * for each. `chosen` has the answers of the methods that the view names.
 */
async function itemFilter(items, results, chosen) {
  const { labels } = Data.board;
  const matches = searchFilter();
  const [truth, answer] = [chooseCategory("c"), chooseCategory("as", { none: null, both: null })];
  const hasAnswer = answer >= 0 || View.get("none");
  const everyone = () => Promise.all(Items.answering(results).map((place) => items.answers(place)));
  const givers = !hasAnswer ? [] : chosen.m ? [chosen.m.answers] : await everyone();
  const isPair = checkBox("both", "both", "1", truth >= 0 && answer >= 0 && truth !== answer);
  const byClaims = checkBox(
    "claims",
    "kind",
    "one-vs-rest",
    answer >= 0 && givers.some((each) => each.hasClaims),
  );
  byId("as").placeholder = View.get("none") ? "no answer" : "any";

  const isCell = (item, row, column) =>
    (row < 0 || items.labels[item] === row) &&
    (!hasAnswer || givers.some((each) => each.gives(item, column, byClaims)));
  const keep = (item) =>
    (isCell(item, truth, answer) || (isPair && isCell(item, answer, truth))) &&
    (!chosen.right || chosen.right.isRight(item)) &&
    (!chosen.wrong || !chosen.wrong.isRight(item)) &&
    matches(items.ids[item], items.texts?.[item] ?? "");
  const mistakeOf = (item) => {
    const sought = isPair && items.labels[item] === answer ? truth : answer;
    return sought < 0 || sought === items.labels[item] ? items.rivals[item] : sought;
  };
  const taken = answer < 0 ? "given no answer" : `${byClaims ? "claimed as" : "taken for"} ${labels[answer]}`;
  const words = [
    truth >= 0 && `labelled ${labels[truth]}`,
    hasAnswer && `${taken} by ${chosen.m?.method ?? "some method"}`,
    isPair && "or the other way round",
    chosen.right && `right by ${chosen.right.method}`,
    chosen.wrong && `wrong by ${chosen.wrong.method}`,
    View.get("q")?.trim() && `found by “${View.get("q").trim()}”`,
  ];
  return { keep, mistakeOf, words: words.filter(Boolean) };
}

/** `isPart` says that the site holds only some of the items that the list could have. */
function showFinding(list, found, words, isPart) {
  const noun = { suspects: "suspected label", hardest: "item", marked: "marked item" }[list];
  const order =
    { suspects: "; the likeliest wrong come first", hardest: "; the hardest come first" }[list] ?? "";
  const which = words.length ? `, ${words.join(", ")}` : "";
  const among = isPart ? ", among those that the site holds" : "";
  Page.say(`${found ? Format.count(found, noun) : `No ${noun}`}${which}${among}${found > 1 ? order : ""}.`);
}

async function chosenMethods(items, results) {
  const places = Items.answering(results);
  const names = places.map((place) => results[place].method);
  const texts = places.map((place) => Methods.inWords(results[place]));
  const chosen = {};
  for (const [key, any] of Object.entries({ m: "all methods", right: "any", wrong: "any" })) {
    const index = chooseName(key, names, { any, texts });
    if (index >= 0)
      chosen[key] = {
        method: names[index],
        isRight: items.right[index],
        answers: await items.answers(places[index]),
      };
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
  const holding =
    held < items.total
      ? `The site holds the ${Format.whole(held)} hardest and most suspect of ${Format.count(items.total, "test item")}, ` +
        `with ${Format.whole(items.suspects.length)} of the ${suspects}, so a list may lack easy items.`
      : `The site holds all ${Format.count(held, "item")} that these splits test, with ${suspects}.`;
  const lacksPictures = Data.board.hasPictures && pictures < held;
  byId("held").textContent =
    holding + (lacksPictures ? ` The first ${Format.whole(pictures)} have a picture.` : "");
  Object.assign(byId("weakness"), {
    textContent: items.weakness,
    hidden: !items.weakness || list !== "suspects",
  });
}

Page.start(async () => {
  const experiment = View.experiment();
  byId("gallery-part").hidden = !Items.exist(experiment);
  if (!Items.exist(experiment))
    return Page.tell("Every entry here is a confusion matrix, and those have no answers by item.");
  const [results, items] = await Promise.all([
    Data.results(experiment),
    Items.load(experiment),
    Marks.load(),
  ]);
  const lists = {
    suspects: () => [...items.suspects],
    hardest: () => [...items.ids.keys()],
    marked: () => [...items.ids.keys()].filter((item) => Marks.get(items.ids[item]) !== undefined),
  };
  const list = Object.keys(lists)[chooseName("show", Object.keys(lists))];
  const chosen = await chosenMethods(items, results);
  const { keep, mistakeOf, words } = await itemFilter(items, results, chosen);
  const kept = lists[list]().filter(keep);
  const shown = [...new Map(Object.values(chosen).map((each) => [each.method, each])).values()];

  showLimits(items, list);
  showMarkCount();
  const isPart = {
    suspects: items.suspects.length < items.totalSuspects,
    hardest: items.ids.length < items.total,
  };
  showFinding(list, kept.length, words, isPart[list]);
  showFilters(byId("item-filters"), words.length);
  const gallery = element("ul", { className: "gallery" });
  const more = paged("gallery", gallery, kept, PAGE, (item) =>
    card(items, item, mistakeOf(item), results, shown),
  );
  byId("gallery").replaceChildren(gallery, more);
  byId("download").onclick = Marks.download;
  byId("clear").onclick = () => {
    if (!confirm("Take off every mark?")) return;
    Marks.clear();
    Page.redraw();
  };
});
