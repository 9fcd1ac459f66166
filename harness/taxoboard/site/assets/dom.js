"use strict";
// Small builders of page parts. Text only ever enters as text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child !== null && child !== ""));
  return node;
}

const joined = (nodes, separator) => nodes.flatMap((node, index) => (index ? [separator, node] : [node]));

const methodLink = (name) => element("a", { href: View.link("method", { m: name }) }, name);

const categoryHref = (category, method = null) =>
  View.link("categories", { c: Data.board.ids[category], m: method });

/** A negative category is the answer "none". */
const categoryLink = (category, method = null) =>
  category < 0
    ? element("i", {}, "none")
    : Data.board.overallOnly
      ? Data.board.labels[category]
      : element("a", { href: categoryHref(category, method) }, Data.board.labels[category]);

const categoryWithId = (id) => Data.board.ids.indexOf(id);

/** A figure on a tint as strong as `fraction`. */
function tinted(fraction, text) {
  const node = element("span", { className: "tint" }, text);
  if (!Format.absent(fraction)) node.style.setProperty("--strength", fraction);
  return node;
}

/** A figure that leads to the items behind it, where the site has them. */
const itemsLink = (href, text, result = null) =>
  Items.exist() && !result?.self_scored ? element("a", { href, title: "See the items" }, text) : text;

function showTiles(list, tiles) {
  const tile = ([title, value, note = ""]) =>
    element(
      "div",
      {},
      element("dt", {}, title),
      element("dd", {}, value, note && element("small", {}, note)),
    );
  list.replaceChildren(...tiles.filter(Boolean).map(tile));
}

/**
 * Fill the menu of methods that the view calls `key`, and return the chosen method's place.
 * With `withMean`, the mean over all methods can be chosen too, and its place is "mean".
 */
function chooseMethod(key, results, { fallback = 0, withMean = false } = {}) {
  const wanted = View.get(key);
  let place = results.findIndex((result) => result.method === wanted);
  if (place < 0) {
    place = withMean && View.get("mean") ? "mean" : fallback;
    if (wanted !== null) View.tell(`“${wanted}” has no entry here, so another is shown.`);
  }
  const menu = byId(key);
  const options = results.map((result, index) => element("option", { value: index }, result.method));
  menu.replaceChildren(
    ...(withMean ? [element("option", { value: "mean" }, "The mean of all methods")] : []),
    ...options,
  );
  menu.value = place;
  menu.onchange = () =>
    View.set({ [key]: results[menu.value]?.method ?? null, mean: menu.value === "mean" ? 1 : null });
  return place;
}

/** Fill a menu that the view calls `key`, and return the chosen name's place. `any` is a choice of none. */
function chooseName(key, names, fallback = 0, any = null) {
  const place = names.includes(View.get(key)) ? names.indexOf(View.get(key)) : fallback;
  const menu = byId(key);
  const options = names.map((name, index) => element("option", { value: index }, name));
  menu.replaceChildren(...(any ? [element("option", { value: -1 }, any)] : []), ...options);
  menu.value = place;
  menu.onchange = () => View.set({ [key]: names[menu.value] ?? null });
  return place;
}

/** Make a text box suggest categories. `choose` is given the one that is typed, or −1 if it is emptied. */
function askCategory(box, choose) {
  const { ids, labels } = Data.board;
  if (!byId("category-names")) {
    const options = labels.map((value) => element("option", { value }));
    document.body.append(element("datalist", { id: "category-names" }, options));
  }
  box.setAttribute("list", "category-names");
  box.autocomplete = "off";
  box.oninput = () => box.setCustomValidity("");
  box.onchange = () => {
    const text = box.value.trim();
    const alike = (name) => name.toLowerCase() === text.toLowerCase();
    const found = [labels.indexOf(text), ids.indexOf(text), labels.findIndex(alike)].find(
      (place) => place >= 0,
    );
    if (!text || found !== undefined) return choose(found ?? -1);
    box.setCustomValidity("There is no such category. Choose one from the list.");
    box.reportValidity();
  };
}

/** Tie a text box to the category that the view calls `key`, and return that, or −1. */
function chooseCategory(key, more = {}) {
  const category = categoryWithId(View.get(key));
  if (category < 0 && View.get(key) !== null) View.tell(`There is no category “${View.get(key)}”.`);
  byId(key).value = Data.board.labels[category] ?? "";
  askCategory(byId(key), (chosen) => View.set({ [key]: Data.board.ids[chosen] ?? null, ...more }));
  return category;
}

/** Fill `list` with the first of `rows`, and return a button for more. The view keeps how many show. */
function paged(name, list, rows, page, make) {
  const more = element("button", { type: "button", className: "more" });
  function extend(size) {
    list.append(...rows.slice(list.children.length, size).map(make));
    const left = rows.length - list.children.length;
    Object.assign(more, { hidden: !left, textContent: `Show more (${left.toLocaleString("en")} left)` });
  }
  more.onclick = () => {
    const first = list.children.length;
    extend(first + 4 * page);
    View.note({ [`${name}-shown`]: list.children.length });
    Object.assign(list.children[first], { tabIndex: -1 }).focus({ preventScroll: true });
  };
  extend(Math.max(page, Number(View.get(`${name}-shown`)) || 0));
  return more;
}

/** Tie the search box to the view, and return a test of whether any of some texts matches it. */
function searchFilter(box = byId("search")) {
  const query = View.get("q") ?? "";
  if (box.value !== query && document.activeElement !== box) box.value = query;
  box.oninput = () => View.set({ q: box.value }, { replace: true });
  const fold = (text) => text.toLowerCase().replace(/[\s_-]+/g, " ");
  const wanted = fold(query).trim();
  return (...texts) => !wanted || texts.some((text) => fold(text).includes(wanted));
}
