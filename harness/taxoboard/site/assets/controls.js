"use strict";
// Menus and text boxes, each tied to a key of the view.

/** `choices` are [value, text]. They are left alone if they are the same, since the menu may be in use. */
function fillMenu(menu, choices, value) {
  const signature = JSON.stringify(choices);
  if (menu.signature !== signature)
    menu.replaceChildren(...choices.map(([value, text]) => element("option", { value }, text)));
  Object.assign(menu, { signature, value });
}

/** Fill a menu that the view calls `key`, and return the chosen name's place. `any` is a choice of none, −1. */
function chooseName(key, names, { any = null, fallback = any ? -1 : 0, texts = names } = {}) {
  const place = names.includes(View.get(key)) ? names.indexOf(View.get(key)) : fallback;
  fillMenu(byId(key), [...(any ? [[-1, any]] : []), ...texts.entries()], place);
  byId(key).onchange = ({ target }) => View.set({ [key]: names[target.value] });
  return place;
}

const folded = (text) => text.toLowerCase().replace(/[\s_-]+/g, " ");

/** The places that a typed text may mean: an exact name or id, or else the names like it, or else those that hold it. */
function placesNamed(text, names) {
  const exact = names.includes(text) ? names.indexOf(text) : categoryWithId(text);
  if (exact >= 0) return [exact];
  const typed = folded(text);
  const holding = [...names.keys()].filter((place) => folded(names[place]).includes(typed));
  const alike = holding.filter((place) => folded(names[place]) === typed);
  return alike.length ? alike : holding;
}

/**
 * Make a text box suggest categories, and then the names of any `others`. `choose` is given the place among
 * them all of the one that is typed, or −1 if the box is emptied.
 */
function askCategory(box, choose, others = []) {
  const { labels } = Data.board;
  const names = others.length ? [...labels, ...others] : labels;
  const list = others.length ? "category-and-branch-names" : "category-names";
  if (!byId(list)) {
    const options = names.map((value) => element("option", { value }));
    document.body.append(element("datalist", { id: list }, options));
  }
  box.setAttribute("list", list);
  box.autocomplete = "off";
  box.oninput = () => box.setCustomValidity("");
  box.onchange = () => {
    const text = box.value.trim();
    const found = placesNamed(text, names);
    if (!text || found.length === 1) return choose(text ? found[0] : -1);
    box.setCustomValidity(
      `${found.length ? "Several names fit" : "There is no such name"}. Choose one from the list.`,
    );
    box.reportValidity();
  };
}

/** The category that the view calls `key`, or −1. The page owns up to one that it does not know. */
function categoryInView(key) {
  const category = categoryWithId(View.get(key));
  if (category < 0 && View.get(key) !== null) Page.tell(`There is no category “${View.get(key)}”.`);
  return category;
}

/** Tie a text box to the category that the view calls `key`, and return that, or −1. */
function chooseCategory(key, more = {}) {
  const category = categoryInView(key);
  byId(key).value = Data.board.labels[category] ?? "";
  askCategory(byId(key), (chosen) => View.set({ [key]: Data.board.ids[chosen] ?? null, ...more }));
  return category;
}

/** On a phone, a page's filters are behind a button, which says how many are set. */
function showFilters(host, active) {
  const button = host.querySelector("[data-filter-button]");
  button.hidden = !host.querySelector(".filters :is(select, input)");
  button.textContent = active ? `Filters (${active})` : "Filters";
  button.onclick = () => (button.ariaExpanded = button.ariaExpanded !== "true");
}

/**
 * Tie the search box to the view, and return a test of whether some texts hold every word of it. Separators
 * do not count, so that "resnet 50" and "resnet50" each find both resnet50 and ResNet-50.
 */
function searchFilter(box = byId("search"), more = {}) {
  const query = View.get("q") ?? "";
  if (box.value !== query) box.value = query;
  box.oninput = () => View.set({ q: box.value, ...more }, { replace: true });
  const words = folded(query).split(" ").filter(Boolean);
  return (...texts) => {
    if (!words.length) return true;
    const text = folded(texts.join(" "));
    const joinedUp = text.replace(/(?<=\D) (?=\d)/g, "");
    return words.every((word) => text.includes(word) || joinedUp.includes(word));
  };
}
