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
    : element("a", { href: categoryHref(category, method) }, Data.board.labels[category]);

const categoryWithId = (id) => Data.board.ids.indexOf(id);

/** A figure on a tint as strong as `fraction`. */
function tinted(fraction, text) {
  const node = element("span", { className: "tint" }, text);
  if (!Format.absent(fraction)) node.style.setProperty("--strength", fraction);
  return node;
}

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

/** Fill a menu that the view calls `key`, and return the place of the chosen name. */
function chooseName(key, names, fallback = 0) {
  const place = names.includes(View.get(key)) ? names.indexOf(View.get(key)) : fallback;
  const menu = byId(key);
  menu.replaceChildren(...names.map((name, index) => element("option", { value: index }, name)));
  menu.value = place;
  menu.onchange = () => View.set({ [key]: names[menu.value] });
  return place;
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
