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
    const fitting = (fits) => [...labels.keys()].filter((place) => fits(folded(labels[place]), folded(text)));
    const exact = [labels.indexOf(text), ids.indexOf(text)].filter((place) => place >= 0).slice(0, 1);
    const found =
      [exact, fitting((name, typed) => name === typed), fitting((name, typed) => name.includes(typed))].find(
        (places) => places.length,
      ) ?? [];
    if (!text || found.length === 1) return choose(text ? found[0] : -1);
    box.setCustomValidity(
      `${found.length ? "Several categories fit" : "There is no such category"}. Choose one from the list.`,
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

/** Tie the search box to the view, and return a test of whether any of some texts matches it. */
function searchFilter(box = byId("search"), more = {}) {
  const query = View.get("q") ?? "";
  if (box.value !== query) box.value = query;
  box.oninput = () => View.set({ q: box.value, ...more }, { replace: true });
  const wanted = folded(query).trim();
  return (...texts) => !wanted || texts.some((text) => folded(text).includes(wanted));
}
