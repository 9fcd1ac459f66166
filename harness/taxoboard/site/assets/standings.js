"use strict";
// The table of standings, which is in the page already: its order, and which of its rows show.

function sortStandings(table) {
  const order = chosenOrder("sort", "rank");
  const headers = [...table.tHead.rows[0].cells];
  for (const header of headers.filter((each) => each.dataset.key)) {
    makeSortable(header, "sort", header.dataset.key, order, header.dataset.order === "descending");
  }
  const column = Math.max(
    0,
    headers.findIndex((header) => header.dataset.key === order.key),
  );
  const value = (row) => (order.key === "method" ? String : parseFloat)(row.cells[column].dataset.value);
  table.ranked ??= [...table.tBodies[0].rows];
  const sorted = table.ranked.toSorted((a, b) => compareValues(value(a), value(b), order.descending));
  // Moving a row would take the focus from a link in it.
  if (sorted.some((row, place) => row.sectionRowIndex !== place)) table.tBodies[0].append(...sorted);
}

function showRows(section, shown, all) {
  const names = new Set(shown.map((result) => result.method));
  for (const row of section.querySelector(".standings tbody").rows)
    row.hidden = !names.has(row.cells[1].dataset.value);
  section.querySelector("[data-shown]").textContent =
    shown.length < all.length
      ? `${shown.length} of ${Format.count(all.length, "method")} shown. Ranks are among all of them.`
      : "";
}

/** In the tables of every N_train, a name leads to the chosen one, or else to the last that the method entered. */
function linkNames() {
  const chosen = View.experiments[View.experiment()];
  for (const row of document.querySelectorAll(".by-n-train tbody tr")) {
    const figure = row.querySelector(`[data-n="${chosen}"]`) ?? [...row.querySelectorAll("[data-n]")].at(-1);
    if (figure) row.querySelector("th a").href = figure.href;
  }
}
