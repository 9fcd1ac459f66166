"use strict";
// Small builders of page parts. Text only ever enters as text nodes.

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child !== null && child !== ""));
  return node;
}

const pushButton = (text, onclick, more = {}) =>
  element("button", { type: "button", onclick, ...more }, text);

/** The children of a description list, from pairs of a term and its value. */
const termsOf = (pairs) =>
  pairs.flatMap(([term, value]) => [element("dt", {}, term), element("dd", {}, value)]);

const joined = (nodes, separator) => nodes.flatMap((node, index) => (index ? [separator, node] : [node]));

/** A name that may break after any of its separators, and so never needs to within a word. */
const breakable = (name) =>
  name.split(/(?<=[_/+])(?=\w)/).flatMap((part, index) => (index ? [element("wbr"), part] : [part]));

const realChip = ({ isReal }) => (isReal ? element("span", { className: "mark real" }, "real") : null);

const categoryHref = (category) => View.link("categories", { c: Data.board.ids[category] });

/** A negative category stands for no answer. */
function categoryLink(category) {
  if (category < 0) return element("i", {}, "no answer");
  const label = Data.board.labels[category];
  return Data.board.overallOnly ? label : element("a", { href: categoryHref(category) }, breakable(label));
}

const categoryLinks = (categories) => joined(categories.map(categoryLink), ", ");

const categoryWithId = (id) => Data.board.ids.indexOf(id);

/** A figure on a tint as strong as `fraction`. Where that is how hard something is, the tint is a warm one. */
function tinted(fraction, text, { isHardness = false } = {}) {
  const node = element("span", { className: isHardness ? "tint hard" : "tint" }, text);
  if (!Format.absent(fraction)) node.style.setProperty("--strength", fraction);
  return node;
}

/** A figure that leads to the items behind it, where the site has them. */
const itemsLink = (href, text, result = null) =>
  Items.existFor(result) ? element("a", { href, title: "See the items" }, text) : text;

function showTiles(list, tiles) {
  function tile([title, value, note = ""]) {
    const figure = element("dd", {}, value, note && element("small", {}, note));
    return element("div", {}, element("dt", {}, title), figure);
  }
  list.replaceChildren(...tiles.filter(Boolean).map(tile));
}

/**
 * A part that opens, and is filled by `content()` when it does. The view lists by `key` those that a
 * visitor has opened or shut.
 */
function disclosure(key, summary, content, startsOpen = false) {
  const listed = (name) => new Set(View.get(name)?.split("."));
  let isOpen = startsOpen ? !listed("shut").has(key) : listed("open").has(key);
  const heading = element("summary", {}, summary);
  const details = element("details", { open: isOpen }, heading, isOpen ? content() : null);
  details.ontoggle = () => {
    if (details.open === isOpen) return;
    isOpen = details.open;
    while (heading.nextSibling) heading.nextSibling.remove();
    if (isOpen) details.append(content());
    const name = startsOpen ? "shut" : "open";
    const keys = listed(name);
    keys[isOpen === startsOpen ? "delete" : "add"](key);
    View.note({ [name]: [...keys].join(".") });
  };
  return details;
}
